//! A saved patch may hold a hidden file as it once was. A search or a partial read shows those lines without the
//! header that says whose they are, so the patch itself is asked.

use rustc_hash::FxHashSet;

use super::{
    LONGEST_SOURCE, Sieve, View,
    diff::{Position, Section},
    hidden_names::HiddenNames,
};
use crate::redact::{alphabet::Alphabet, known};

const ENDINGS: [&str; 4] = [".patch", ".diff", ".rej", ".mbox"];
/// How a patch starts, whatever its name.
const OPENINGS: [&str; 5] = ["diff -", "--- ", "From ", "commit ", "Index: "];
const LONGEST_PATCH: usize = 16 * LONGEST_SOURCE;
const MOST_PATCHES: usize = 256;

/// Lines that patches have only in the sections of hidden files, each with its sign.
#[derive(Default)]
pub struct PatchedLines(FxHashSet<String>);

impl PatchedLines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// If `line` is one of them, the file's name and the line number before it, which may be nothing.
    pub fn lead_of<'a>(&self, line: &'a str) -> Option<&'a str> {
        let starts = [0].into_iter().chain(line.match_indices([':', '-', '\t']).map(|(at, _)| at + 1));
        starts.take(16).find(|&start| self.0.contains(line[start..].trim_end())).map(|start| &line[..start])
    }
}

pub fn is_named_patch(path: &str) -> bool {
    ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether a text has `+NAME=` or `-NAME=`, as a patch of a `.env` file does.
pub fn changes_variable(text: &str) -> bool {
    let text = text.as_bytes();
    memchr::memchr_iter(b'=', text).any(|sign| {
        let name = text[..sign].iter().rev().take_while(|&&byte| byte == b'_' || Alphabet::UPPER.has(byte)).count();
        name > 1 && matches!(text[..sign - name], [b'+' | b'-'] | [.., b'\n' | b'\t' | b':', b'+' | b'-'])
    })
}

impl Sieve<'_> {
    /// For the patches that were read, or that the hits in `text` name.
    pub(super) fn patched_lines(&mut self, text: &str, view: &View) -> PatchedLines {
        let mut paths: Vec<_> = view.read.iter().filter(|path| is_named_patch(path)).cloned().collect();
        if paths.len() < view.read.len() && changes_variable(text) {
            paths.clone_from(&view.read);
        }
        if !view.searched.is_empty() {
            let mut named: Vec<_> = text.lines().filter_map(patch_of_hit).collect();
            named.dedup();
            let names = HiddenNames::new(self.hidden, self.files, &view.bases);
            paths.extend(named.iter().take(MOST_PATCHES).filter_map(|path| names.locate(path)));
        }
        let mut lines = PatchedLines::default();
        for path in paths {
            lines.0.extend(self.read_patch(&path, view).0);
        }
        lines
    }

    /// Its values become known too, for output that has parts of lines.
    pub(super) fn read_patch(&mut self, path: &str, view: &View) -> PatchedLines {
        let text = self.files.read_text(path, LONGEST_PATCH).unwrap_or_default();
        let mut hidden = FxHashSet::default();
        if !is_named_patch(path) && !OPENINGS.iter().any(|opening| text.starts_with(opening)) {
            return PatchedLines(hidden);
        }
        let (mut names, mut position) = (HiddenNames::new(self.hidden, self.files, &view.bases), Position::default());
        let (mut visible, mut contents) = (Vec::new(), String::new());
        for line in text.lines().map(str::trim_end) {
            position.advance(line, false, &mut names);
            let is_header = line.starts_with("--- ") || line.starts_with("+++ ");
            match line.strip_prefix(['+', '-', ' ', '<', '>']) {
                Some(content)
                    if position.section == Section::Hidden && !is_header && content.contains(char::is_alphanumeric) =>
                {
                    hidden.insert(line.to_owned());
                    contents.extend([content, "\n"]);
                }
                _ if position.section == Section::Hidden && line.starts_with("@@") => {
                    _ = hidden.insert(line.to_owned())
                }
                _ => visible.push(line),
            }
        }
        visible.iter().for_each(|line| _ = hidden.remove(*line));
        known::secrets_of_file(".env", &contents).iter().for_each(|secret| self.redactor.recall(secret));
        PatchedLines(hidden)
    }
}

/// The path before a hit or a line of its context, if that may be a patch's.
fn patch_of_hit(line: &str) -> Option<&str> {
    let lead = line.split(':').next()?;
    let named = ENDINGS.iter().find_map(|ending| Some(&lead[..lead.rfind(ending)? + ending.len()]));
    named.or_else(|| changes_variable(line).then_some(lead))
}
