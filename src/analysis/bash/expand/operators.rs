//! What `${name#pattern}` and its like make of a value.

use std::ops::Range;

use crate::{
    analysis::bash::values::holes::{self, ANY, DIRS, NAME},
    paths::glob,
    shell,
};

/// Trying a pattern at every position is not linear, so longer values become holes.
const LONGEST_VALUE: usize = 512;

/// Whether matching against `pattern` is exact and quick.
pub fn is_plain(pattern: &str) -> bool {
    pattern.len() <= LONGEST_VALUE / 2 && holes::is_exact(pattern) && !pattern.contains('(')
}

pub fn work(operator: &str, value: &str, pattern: &str, replacement: &str) -> usize {
    let length = value.len().min(LONGEST_VALUE);
    let tries = if operator.starts_with('/') && glob::is_pattern(pattern) { length * length / 8 } else { length };
    tries * (1 + pattern.len() / 8) + length * replacement.len()
}

pub fn apply(operator: &str, value: &str, pattern: &str, replacement: &str) -> String {
    let is_simple = value.len() <= LONGEST_VALUE && is_plain(pattern);
    let result = match (operator, pattern) {
        ("^^", "") | ("@", "U") => Some(value.to_uppercase()),
        (",,", "") | ("@", "L") => Some(value.to_lowercase()),
        ("@", "Q") => Some(shell::quote(value).into()),
        ("@", _) => Some(ANY.into()),
        ("##", "*/") if !holes::is_exact(value) => Some(holes::basename(value)),
        (":", _) if holes::is_exact(value) => {
            let letters: Vec<char> = value.chars().collect();
            range(pattern, letters.len()).map(|range| letters[range].iter().collect())
        }
        _ if !is_simple => None,
        ("#" | "##", _) => remove_start(value, pattern, operator == "##"),
        ("%" | "%%", _) => Some(remove_end(value, pattern, operator == "%%")),
        ("/" | "//" | "/#" | "/%", _) => replace(operator, value, pattern, replacement),
        _ => None,
    };
    result.unwrap_or_else(|| rearranged(value, replacement))
}

/// Some text made of pieces of `value` and `added`.
fn rearranged(value: &str, added: &str) -> String {
    let is_name = |text: &str| !text.contains(['/', ANY, DIRS]) && !text.contains("..");
    match value {
        _ if !is_name(added) || !holes::stays_below(value) => ANY.into(),
        _ if is_name(value) => NAME.into(),
        _ => format!("{DIRS}/{NAME}"),
    }
}

/// The `offset:length` of a substring, if both are plain numbers.
pub fn range(text: &str, total: usize) -> Option<Range<usize>> {
    let position = |number: &str, from: usize| {
        let number: isize = number.trim().parse().ok()?;
        Some((if number < 0 { total } else { from }).saturating_add_signed(number).min(total))
    };
    let (offset, length) = text.split_once(':').map_or((text, None), |(offset, length)| (offset, Some(length)));
    if offset.trim().parse::<isize>().is_ok_and(|offset| offset < 0 && offset.unsigned_abs() > total) {
        return Some(0..0);
    }
    let start = position(offset, 0)?;
    Some(start..length.map_or(Some(total), |length| position(length, start))?.max(start))
}

fn cuts(value: &str) -> impl DoubleEndedIterator<Item = usize> {
    value.char_indices().map(|(at, _)| at).chain([value.len()])
}

fn find_cut(value: &str, from_end: bool, fits: &dyn Fn(&usize) -> bool) -> Option<usize> {
    if from_end { cuts(value).rfind(fits) } else { cuts(value).find(fits) }
}

fn remove_start(value: &str, pattern: &str, longest: bool) -> Option<String> {
    let cut = find_cut(value, longest, &|&at| glob::matches(pattern, &value[..at]));
    let is_sure = holes::is_exact(value) || cut.is_some_and(|cut| holes::is_exact(&value[..cut]) && !longest);
    is_sure.then(|| value[cut.unwrap_or(0)..].into())
}

/// A hole that loses its end is still a hole of its kind, so only a cut through one needs care.
fn remove_end(value: &str, pattern: &str, longest: bool) -> String {
    let cut = find_cut(value, !longest, &|&at| glob::matches(pattern, &value[at..])).unwrap_or(value.len());
    let (kept, removed) = value.split_at(cut);
    match removed.chars().find(|&letter| holes::is_hole(letter)) {
        Some(_) if removed.contains(ANY) && !longest => format!("{value}{ANY}"),
        Some(_) if !removed.starts_with('/') => format!("{kept}{NAME}"),
        _ => kept.into(),
    }
}

fn replace(operator: &str, value: &str, pattern: &str, replacement: &str) -> Option<String> {
    if replacement.contains('&')
        || !holes::is_exact(value) && (glob::is_pattern(pattern) || replacement.contains(['/', ANY]))
    {
        return None;
    }
    let literal = (!glob::is_pattern(pattern)).then(|| glob::unescape(pattern));
    let mut replaced = String::new();
    let mut rest = value;
    loop {
        let length = match &literal {
            Some(literal) => rest.starts_with(&**literal).then_some(literal.len()),
            None => find_cut(rest, true, &|&at| glob::matches(pattern, &rest[..at])),
        };
        let fits =
            |&length: &usize| if operator == "/%" { length == rest.len() } else { length > 0 || operator == "/#" };
        match (length.filter(fits), rest.chars().next()) {
            (Some(length), _) if operator == "//" => {
                replaced.push_str(replacement);
                rest = &rest[length..];
            }
            (Some(length), _) => return Some(replaced + replacement + &rest[length..]),
            (None, Some(letter)) if operator != "/#" => {
                replaced.push(letter);
                rest = &rest[letter.len_utf8()..];
            }
            (None, _) => return Some(replaced + rest),
        }
    }
}
