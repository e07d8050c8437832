//! Brace expansion: `{a,b}` and `{1..3}`.

use std::ops::Range;

use crate::{analysis::bash::values::holes::NAME, shell::Part};

/// A longer sequence of numbers is one hole.
const LONGEST_SEQUENCE: u64 = 64;

/// The words that `parts` stand for, in order. `spend` is told of the work, and can stop it.
pub fn expand<'a>(parts: &[Part<'a>], spend: &mut dyn FnMut(usize) -> bool) -> Vec<Vec<Part<'a>>> {
    let mut pending = vec![parts.iter().flat_map(split_at_marks).collect::<Vec<_>>()];
    let mut words = Vec::new();
    while let Some(word) = pending.pop() {
        let Some((group, choices)) = first_group(&word) else {
            words.push(word);
            continue;
        };
        for choice in choices.iter().rev() {
            if !spend(word.len() * size_of::<Part>()) {
                return words;
            }
            pending.push([&word[..group.start], choice, &word[group.end..]].concat());
        }
    }
    words
}

/// Makes each unquoted brace and comma a part of its own.
fn split_at_marks<'a>(part: &Part<'a>) -> Vec<Part<'a>> {
    const MARKS: [char; 3] = ['{', ',', '}'];
    let Part::Bare(text) = part else { return vec![part.clone()] };
    let pieces = text.split_inclusive(MARKS).map(|piece| piece.split_at(piece.trim_end_matches(MARKS).len()));
    pieces.flat_map(|(text, mark)| [text, mark]).filter(|piece| !piece.is_empty()).map(Part::Bare).collect()
}

/// The leftmost pair of braces that expands, and what it stands for.
fn first_group<'a>(word: &[Part<'a>]) -> Option<(Range<usize>, Vec<Vec<Part<'a>>>)> {
    // For each brace that is open: its position, then those of its commas.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<Vec<usize>> = None;
    for (at, part) in word.iter().enumerate() {
        match part {
            Part::Bare("{") => open.push(vec![at]),
            Part::Bare(",") => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            Part::Bare("}") => {
                let Some(mut marks) = open.pop() else { continue };
                let is_leftmost = first.as_ref().is_none_or(|first| marks[0] < first[0]);
                if is_leftmost && (marks.len() > 1 || sequence(&word[marks[0] + 1..at]).is_some()) {
                    marks.push(at);
                    first = Some(marks);
                }
            }
            _ => {}
        }
    }
    let marks = first?;
    let (start, end) = (marks[0], *marks.last()?);
    let choices = match sequence(&word[start + 1..end]) {
        Some(items) => items.into_iter().map(|item| vec![Part::Quoted(item.into())]).collect(),
        None => marks.windows(2).map(|pair| word[pair[0] + 1..pair[1]].to_vec()).collect(),
    };
    Some((start..end + 1, choices))
}

fn sequence(inside: &[Part]) -> Option<Vec<String>> {
    let [Part::Bare(text)] = inside else { return None };
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|letter| letter as i64);
    let letters = letter(from).zip(letter(to));
    let (first, last) = letters.or_else(|| from.parse::<i64>().ok().zip(to.parse().ok()))?;
    let step = step.parse::<i64>().ok()?.unsigned_abs().max(1);
    let steps = first.abs_diff(last) / step;
    if steps >= LONGEST_SEQUENCE {
        return Some(vec![NAME.into()]);
    }
    let is_padded = [from, to].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { from.len().max(to.len()).min(255) } else { 0 };
    let item = |count| {
        let value = if first < last {
            first.wrapping_add_unsigned(count * step)
        } else {
            first.wrapping_sub_unsigned(count * step)
        };
        if letters.is_some() { char::from(value as u8).into() } else { format!("{value:0width$}") }
    };
    Some((0..=steps).map(item).collect())
}
