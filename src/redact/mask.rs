//! What takes a secret's place.

use std::{borrow::Cow, ops::Range};

use super::alphabet::{Alphabet, after};

const OPENING: &str = "[redacted:";
const LONGEST_MASK: usize = 44;

pub const KNOWN_VALUE: &str = "known-value";

/// In the place of a hidden file's name.
pub const HIDDEN: &str = "[hidden]";
/// In the place of what a hidden file holds.
pub const WITHHELD: &str = "[withheld]";

/// A stretch of text to mask. It never holds a line break, so masking keeps line numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub range: Range<usize>,
    pub kind: &'static str,
    /// It is a further line of the secret before it.
    pub continues: bool,
}

impl Finding {
    pub fn new(range: Range<usize>, kind: &'static str) -> Self {
        Self { range, kind, continues: false }
    }

    pub fn mask(&self) -> String {
        [OPENING, self.kind, "]"].concat()
    }
}

/// Sorts findings and joins those that overlap. Of two that start together, the more exact names the kind.
pub fn merge(findings: &mut Vec<Finding>) {
    let vagueness =
        |kind| ["password", "secret", "url-token", "cookie", KNOWN_VALUE].iter().position(|vague| *vague == kind);
    findings.sort_unstable_by(|a, b| {
        a.range.start.cmp(&b.range.start).then_with(|| vagueness(a.kind).cmp(&vagueness(b.kind)))
    });
    findings.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
}

pub fn apply<'a>(text: &'a str, findings: &[Finding]) -> Cow<'a, str> {
    if findings.is_empty() {
        return text.into();
    }
    let mut masked = String::with_capacity(masked_length(text.len(), findings));
    let mut at = 0;
    for finding in findings {
        masked.push_str(text.get(at..finding.range.start).unwrap_or_default());
        masked.push_str(&finding.mask());
        at = finding.range.end;
    }
    masked.push_str(text.get(at..).unwrap_or_default());
    masked.into()
}

/// How long a text of `length` bytes is once merged findings are masked. Growing a buffer would double it.
pub fn masked_length(length: usize, findings: &[Finding]) -> usize {
    findings.iter().fold(length, |length, found| length + OPENING.len() + found.kind.len() + 1 - found.range.len())
}

/// The masks that a text holds already.
pub fn masks_in(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'[', text).filter(|&start| text[start..].starts_with(OPENING.as_bytes())).filter_map(|start| {
        let kind = start + OPENING.len();
        let end = kind + Alphabet::URL.leading(after(text, kind, 32));
        (text.get(end) == Some(&b']')).then_some(start..end + 1)
    })
}

pub fn is_inside_mask(text: &[u8], at: usize) -> bool {
    let start = at.saturating_sub(LONGEST_MASK);
    masks_in(after(text, start, 2 * LONGEST_MASK)).any(|mask| mask.contains(&(at - start)))
}
