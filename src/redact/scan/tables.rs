//! Secrets under a column's heading: in CSV, in what database clients print, and in SQL dumps.

use std::ops::Range;

use super::{values, written::Form};
use crate::redact::{
    alphabet::{Alphabet, after, before, starts_with_any_case},
    judge,
    mask::Finding,
    names::{self, Promise},
};

const LONGEST_HEADING: usize = 1000;
const MOST_WORDS: usize = 4;
const SEPARATORS: &[u8] = b",|\t;";

/// Masks the columns of the table whose heading may hold `name`. Returns how far the text has been dealt with.
pub fn at_heading(text: &[u8], name: &Range<usize>, findings: &mut Vec<Finding>) -> usize {
    let is_in_name = |byte: &&u8| Alphabet::DOTTED.has(**byte) || b" \"`".contains(byte);
    let is_in_heading = |byte: &&u8| is_in_name(byte) || SEPARATORS.contains(byte);
    let end = name.end + after(text, name.end, LONGEST_HEADING).iter().take_while(is_in_heading).count();
    let closing = match text.get(end) {
        Some(b')') => b')',
        Some(b'\n' | b'\r') => b'\n',
        _ => return end,
    };
    let start = name.start - before(text, name.start, LONGEST_HEADING).iter().rev().take_while(is_in_heading).count();
    let is_whole = match before(text, start, 1) {
        b"(" => closing == b')',
        // The last byte of a byte order mark.
        [] | [b'\n' | 0xbf] => closing == b'\n',
        _ => false,
    };
    // A line's number may come before a tab.
    let separator = SEPARATORS.iter().find(|separator| is_whole && text[start..end].contains(separator));
    let Some(&separator) = separator else { return end };
    let rest = after(text, end + 1, 40);
    let (first_row, syntax) = match rest.trim_ascii_start() {
        _ if closing == b'\n' => (end, Syntax { separator, closing }),
        sql if starts_with_any_case(sql, "values") => (end + 7 + rest.len() - sql.len(), Syntax { separator, closing }),
        sql if sql.starts_with(b"FROM stdin;") => (end + 13, Syntax { separator: b'\t', closing: b'\n' }),
        _ => return end,
    };
    let (headings, _) = Syntax { separator, closing }.cells(text, start);
    // A list in source code ends with its separator, and a sentence has longer parts.
    let is_heading = |cell: &Range<usize>| text[cell.clone()].iter().filter(|&&byte| byte == b' ').count() < MOST_WORDS;
    if !headings.iter().all(is_heading) || separator != b'|' && headings.last().is_none_or(Range::is_empty) {
        return end;
    }
    let promise = |cell: Range<usize>| names::promise(&text[cell]).filter(|promise| *promise > Promise::BareKey);
    let promises: Vec<_> = headings.into_iter().map(promise).collect();
    if promises.iter().any(Option::is_some) { in_rows(text, first_row, syntax, &promises, findings) } else { end }
}

fn in_rows(
    text: &[u8],
    mut at: usize,
    syntax: Syntax,
    promises: &[Option<Promise>],
    findings: &mut Vec<Finding>,
) -> usize {
    while let Some(start) = syntax.next_row(text, at) {
        let (cells, end) = syntax.cells(text, start);
        let is_rule = text[start..end].iter().all(|byte| b"-+=|: \r".contains(byte)) && end > start + 1;
        if cells.len() != promises.len() && !is_rule {
            // A bracket that is never closed must not be followed from each heading.
            return if syntax.closing == b')' { end } else { at };
        }
        for (cell, promise) in cells.into_iter().zip(promises) {
            let value = after(&text[cell.clone()], 0, judge::SAMPLE);
            let is_secret = |promise: &Promise| match promise {
                Promise::Password => values::is_strong(value),
                _ => values::is_token(value, 16) && values::is_secret(*promise, value, Form::Bare),
            };
            findings.extend(promise.filter(is_secret).map(|promise| Finding::new(cell, promise.kind())));
        }
        at = end + usize::from(syntax.closing == b')');
    }
    at
}

#[derive(Clone, Copy)]
struct Syntax {
    separator: u8,
    /// What ends a row.
    closing: u8,
}

impl Syntax {
    fn next_row(self, text: &[u8], at: usize) -> Option<usize> {
        let (between, opening): (&[u8], u8) = if self.closing == b')' { (b", \t\r\n", b'(') } else { (b"\r", b'\n') };
        let at = at + after(text, at, 40).iter().take_while(|byte| between.contains(byte)).count();
        (text.get(at) == Some(&opening)).then_some(at + 1)
    }

    /// A row's cells without their blanks and quotes, and where it ends.
    fn cells(self, text: &[u8], start: usize) -> (Vec<Range<usize>>, usize) {
        let (mut cells, mut cell, mut at, mut closer) = (Vec::new(), start, start, None);
        let mut is_blank = true;
        loop {
            let byte = text.get(at).copied().filter(|&byte| byte != b'\n' || self.closing != b'\n');
            match byte {
                Some(byte) if closer.is_some() => closer = closer.filter(|&closer| closer != byte),
                Some(quote @ (b'"' | b'\'')) if is_blank || text[at - 1] == quote => closer = Some(quote),
                Some(b'(') if self.closing == b')' => closer = Some(b')'),
                Some(byte) if byte != self.separator && byte != self.closing => {}
                _ => {
                    cells.push(trimmed(text, cell..at));
                    if byte != Some(self.separator) {
                        return (cells, at);
                    }
                    cell = at + 1;
                }
            }
            is_blank = cell == at + 1 || is_blank && text[at].is_ascii_whitespace();
            at += 1;
        }
    }
}

fn trimmed(text: &[u8], cell: Range<usize>) -> Range<usize> {
    let is_around = |byte: &&u8| byte.is_ascii_whitespace() || b"\"'`".contains(byte);
    let start = cell.start + text[cell.clone()].iter().take_while(is_around).count();
    start..cell.end - text[start..cell.end].iter().rev().take_while(is_around).count()
}
