//! A text as a terminal shows it. Colour codes may split a name or a secret, as `grep --color` does, and UTF-16
//! puts a zero byte beside each letter.

use super::{
    alphabet::{after, colour_code},
    mask::{self, Finding},
};

/// What `find` finds once those are left out, with its ranges in `text`.
pub fn find(text: &[u8], find: impl FnOnce(&[u8]) -> Vec<Finding>) -> Vec<Finding> {
    let mut plain = Vec::with_capacity(text.len());
    plain.extend(seen_places(text).map(|at| text[at]));
    let mut findings = find(&plain);
    mask::merge(&mut findings);
    let (mut places, mut passed, mut last) = (seen_places(text), 0, 0);
    let mut place_of = |at: usize| {
        if at >= passed {
            (last, passed) = (places.nth(at - passed).unwrap_or(last), at + 1);
        }
        last
    };
    for Finding { range, .. } in &mut findings {
        *range = place_of(range.start)..place_of(range.end - 1) + 1;
    }
    findings
}

fn seen_places(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let length @ 1.. = (at < text.len()).then(|| unseen_length(text, at))? {
            at += length;
        }
        at += 1;
        Some(at - 1)
    })
}

/// A zero byte with no other near it separates fields, as in a process's environment.
pub fn unseen_length(text: &[u8], at: usize) -> usize {
    let is_letter = |at| matches!(after(text, at, 3), [0, 1..=u8::MAX, 0]);
    match text[at] {
        0 => usize::from(is_letter(at) || at >= 2 && is_letter(at - 2)),
        0x1b => colour_code(&text[at..]),
        _ => 0,
    }
}
