//! Compares and merges texts line by line.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

const CONTEXT: usize = 3;

/// The lines `old` of one text became the lines `new` of another.
struct Edit {
    old: Range<usize>,
    new: Range<usize>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Patch {
    /// As in a unified diff.
    pub hunks: String,
    pub added: usize,
    pub removed: usize,
}

/// This Myers gives up on the shortest diff where finding it would take quadratic time.
fn edits(old: &[u8], new: &[u8]) -> Vec<Edit> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widened = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    diff.hunks().map(|hunk| Edit { old: widened(hunk.before), new: widened(hunk.after) }).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// `base` with the edits of both `sides`, unless two different ones touch.
pub fn merge(base: &[u8], sides: [&[u8]; 2]) -> Option<Vec<u8>> {
    let mut replacements = Vec::new();
    for side in sides {
        let lines = lines(side);
        replacements.extend(edits(base, side).into_iter().map(|edit| (edit.old, lines[edit.new].concat())));
    }
    replacements.sort_unstable_by_key(|(old, _)| old.start);
    replacements.dedup();
    if replacements.array_windows().any(|[(one, _), (next, _)]| next.start <= one.end) {
        return None;
    }
    let (base, mut merged, mut done) = (lines(base), Vec::new(), 0);
    for (old, new) in replacements {
        merged.extend(base[done..old.start].concat());
        merged.extend(new);
        done = old.end;
    }
    merged.extend(base[done..].concat());
    Some(merged)
}

pub fn patch(old: &str, new: &str) -> Patch {
    let edits = edits(old.as_bytes(), new.as_bytes());
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut patch = Patch::default();
    for hunk in edits.chunk_by(|one, next| next.old.start - one.old.end <= 2 * CONTEXT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let (above, below) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
        let span = |first: &Range<usize>, last: &Range<usize>| match (first.start - above, last.end + below) {
            (start, end) if start == end => format!("{start},0"),
            (start, end) if start + 1 == end => end.to_string(),
            (start, end) => format!("{},{}", start + 1, end - start),
        };
        patch.hunks += &format!("@@ -{} +{} @@\n", span(&first.old, &last.old), span(&first.new, &last.new));
        let mut done = first.old.start - above;
        for edit in hunk {
            patch.print(" ", &old[done..edit.old.start]);
            patch.print("-", &old[edit.old.clone()]);
            patch.print("+", &new[edit.new.clone()]);
            (patch.added, patch.removed) = (patch.added + edit.new.len(), patch.removed + edit.old.len());
            done = edit.old.end;
        }
        patch.print(" ", &old[done..done + below]);
    }
    patch
}

impl Patch {
    fn print(&mut self, sign: &str, lines: &[&str]) {
        for line in lines {
            self.hunks.extend([sign, line, if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]);
        }
    }
}
