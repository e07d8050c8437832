//! Private keys in lines of base64.
//!
//! The lines may be numbered, diffed, indented, quoted, escaped or joined by spaces, and either end may be cut off.
//! So a block is followed piece by piece, where a piece ends at a real or an escaped line break, and only the base64
//! in each piece is masked.

use std::ops::Range;

use crate::redact::{
    alphabet::{Alphabet, after, before, colour_code, contains},
    judge,
    mask::Finding,
};

pub const KIND: &str = "private-key";

/// The least length of a full line of a key.
const FULL_LINE: usize = 16;
/// How many pieces without base64 may follow a header: `Proc-Type`, `Version`, `Comment`, a blank line.
const MOST_PREAMBLE: usize = 7;
/// Joined string literals end each line twice, with an escape and a real break.
const MOST_GAP: usize = 2;

/// Masks the block whose header or footer has the word `KEY` at `at`, and returns where it ends.
///
/// It looks back no further than `floor`.
pub fn at_marker(text: &[u8], at: usize, floor: usize, findings: &mut Vec<Finding>) -> Option<usize> {
    let label = before(text, at, 40);
    let close = after(text, at + 3, 12);
    let dashes = close.iter().position(|&byte| byte == b'-')?;
    if !(label.ends_with(b"PRIVATE ") || label.ends_with(b"SECRET "))
        || !matches!(&close[..dashes], b"" | b" " | b" BLOCK")
    {
        return None;
    }
    let label = &label[label.iter().rposition(|&byte| byte == b'-')?..];
    if contains(label, b"BEGIN ") {
        let rest = &text[at + 3 + dashes..];
        let body = text.len() - rest.len() + after(rest, 0, 5).iter().take_while(|&&byte| byte == b'-').count();
        Some(follow(text, body, MOST_PREAMBLE, false, findings))
    } else if contains(label, b"END ") {
        let footer = at - label.len();
        let footer = footer - before(text, footer, 5).iter().rev().take_while(|&&byte| byte == b'-').count();
        let mut start = start_of_body(text, footer.max(floor), floor);
        // What reads as a key's last line may be followed by more of it.
        while start <= footer {
            let followed = follow(&text[..at], start, MOST_GAP, false, findings);
            let (piece, next) = piece_at(&text[..at], start);
            start = if followed > start { followed } else { next.unwrap_or(piece.end + 1) };
        }
        Some(at)
    } else {
        None
    }
}

/// Masks the lines after PuTTY's `Private-Lines: 14`, which starts at `at`.
pub fn at_putty_header(text: &[u8], at: usize, findings: &mut Vec<Finding>) -> Option<usize> {
    let count = text[at..].strip_prefix(b"Private-Lines: ").filter(|count| Alphabet::DIGIT.has_at(count, 0))?;
    Some(follow(text, text.len() - count.len(), MOST_GAP, false, findings))
}

/// Masks the lines after a key's first, which ends at `end`.
pub fn after_first_line(text: &[u8], end: usize, findings: &mut Vec<Finding>) -> usize {
    let goes_on = matches!(after(text, end, 1), b"\n" | b"\r" | b"\\" | b"\"" | b"'" | b"\x1b");
    if goes_on { follow(text, end, MOST_GAP, true, findings) } else { end }
}

/// Whether a line ends as a key's lines do.
pub fn could_be_key_line(line: &[u8]) -> bool {
    runs(line, 0..line.len()).last().is_some_and(|run| run.len() >= 40 && is_full_line(&line[run]))
}

fn follow(text: &[u8], start: usize, mut gap: usize, mut has_begun: bool, findings: &mut Vec<Finding>) -> usize {
    let (mut at, mut end) = (start, start);
    loop {
        let (piece, next) = piece_at(text, at);
        let is_last = next.is_none();
        let mut lines: Vec<_> = runs(text, piece.clone()).filter(|run| is_full_line(&text[run.clone()])).collect();
        let short = runs(text, piece.clone()).last().filter(|run| {
            (has_begun || !lines.is_empty() || is_last) && lines.last() != Some(run) && is_last_line(text, run, &piece)
        });
        let is_done = short.is_some();
        lines.extend(short);
        if lines.is_empty() {
            gap = gap.saturating_sub(1);
        }
        for line in lines {
            (end, gap) = (line.end, MOST_GAP);
            findings.push(Finding { range: line, kind: KIND, continues: has_begun });
            has_begun = true;
        }
        match next {
            // A PGP block has a checksum after its last line.
            Some(next) if gap > 0 && (!is_done || contains(after(text, next, 120), b"END PGP")) => at = next,
            _ => return end,
        }
    }
}

/// The piece that starts at `start`, and the start of the next. Dashes, as in a footer, end the block.
fn piece_at(text: &[u8], start: usize) -> (Range<usize>, Option<usize>) {
    // Long stretches of other text end it too, or each header on one long line would be followed to that line's end.
    let mut other = 0;
    for at in start..text.len() {
        match text[at..] {
            [b'\n', ..] => return (start..at, Some(at + 1)),
            [b'\\', b'n', ..] => return (start..at, Some(at + 2)),
            [b'-', b'-', b'-', b'-', ..] => return (start..at, None),
            // A mask may stand where the block ended before it was masked.
            [b'[', ..] if text[at..].starts_with(b"[redacted:") => return (start..at, None),
            [b' ', ..] if Alphabet::BASE64.trailing(before(text, at, 40)) == 40 => other = 0,
            [byte, ..] if !Alphabet::BASE64.has(byte) => other += 1,
            _ => {}
        }
        if other > 160 {
            return (start..at, None);
        }
    }
    (start..text.len(), None)
}

/// Steps back from a footer over the pieces that hold base64.
fn start_of_body(text: &[u8], footer: usize, floor: usize) -> usize {
    let (mut start, mut end, mut gap) = (footer, footer, 2 * MOST_GAP + 1);
    while gap > 0 && end > floor {
        // A mask may stand where the block began before it was masked.
        let is_break = |&at: &usize| {
            matches!(text[at..], [b'\n', ..] | [b'\\', b'n', ..] | [b'-', b'-', b'-', b'-', ..])
                || text[at..].starts_with(b"[redacted:")
        };
        let line_break = (floor..end).rfind(is_break);
        let piece = line_break.map_or(floor, |at| at + if text[at] == b'\\' { 2 } else { 1 }).min(end)..end;
        match runs(text, piece).find(|run| is_full_line(&text[run.clone()])) {
            Some(run) => (start, gap) = (run.start, MOST_GAP),
            None => gap -= 1,
        }
        end = line_break.filter(|&at| !matches!(text[at], b'-' | b'[')).unwrap_or(floor);
    }
    start
}

/// The runs of base64 in a piece, without a diff's `+` and the letters of escapes and colour codes.
fn runs(text: &[u8], piece: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let text = &text[..piece.end];
    let mut at = piece.start;
    std::iter::from_fn(move || {
        while !Alphabet::BASE64.has(*text.get(at)?) {
            at += match text[at..] {
                [b'\\', b'r' | b't', ..] => 2,
                _ => colour_code(&text[at..]).max(1),
            };
        }
        let mut start = at;
        while Alphabet::BASE64.has_at(text, at) || text[at..].starts_with(b"\\/") {
            at += 1;
        }
        let starts_line = matches!(before(text, start, 1), b"" | b"\n" | b"m");
        if text[start] == b'+' && starts_line && !matches!(at - start, 64 | 70 | 76) {
            start += 1;
        }
        Some(start..at)
    })
}

fn is_full_line(run: &[u8]) -> bool {
    // A path before a search hit is in the same alphabet, and a commit's id may be too.
    let is_mixed = run.iter().any(u8::is_ascii_uppercase) && !Alphabet::HEX.spells(run);
    let least_oddness = if run.len() >= 64 { 25 } else { 45 };
    run.len() >= FULL_LINE && is_mixed && judge::oddness(run) >= least_oddness && !contains(run, b"XXXXXX")
}

/// Whether a short run at the end of its piece closes the key: it is padded, a footer follows, or the text is cut.
fn is_last_line(text: &[u8], run: &Range<usize>, piece: &Range<usize>) -> bool {
    let line = &text[run.clone()];
    let rest = after(text, run.end, 200);
    let is_mask = rest.starts_with(b"]") || text[piece.end..].starts_with(b"[redacted:");
    let is_number =
        Alphabet::DIGIT.spells(line) || line.len() >= FULL_LINE && Alphabet::HEX.spells(line) || rest.starts_with(b":");
    if line.len() < 4 || is_mask || is_number || piece.end - run.end > 8 {
        return false;
    }
    let footer = rest.windows(4).position(|window| window == b"----").map(|at| &rest[..at]);
    let meets_footer = footer.is_some_and(|between| between.iter().filter(|&&byte| byte == b'\n').count() <= 1);
    let is_padded = line.len().is_multiple_of(4) && line.ends_with(b"=") || line.len() == 5 && line[0] == b'=';
    let is_odd = judge::oddness(line) >= 45;
    let follows_key = !before(text, run.start, 1).ends_with(b"-");
    is_padded
        || follows_key && meets_footer && line.len().is_multiple_of(4)
        || is_odd && (meets_footer || rest.trim_ascii().is_empty())
}
