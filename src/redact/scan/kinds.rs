//! Tokens that identify themselves: the table of `data/secrets/`, and its matcher.

use std::ops::Range;

use crate::redact::{
    alphabet::{Alphabet, after, before},
    judge,
    mask::Finding,
};

struct Shape {
    kind: &'static str,
    /// The text by which the shape is looked up.
    mark: &'static [u8],
    mark_at: u8,
    /// The whole shape, or what follows the mark if that is a prefix.
    pieces: &'static [Piece],
}

enum Piece {
    Text(&'static [u8]),
    /// At least and at most so many characters. It takes all that it can and gives none back.
    Run(Alphabet, u16, u16),
    MaskFromHere,
}

const UNBOUNDED: u16 = u16::MAX;

// `PREFIXED` and `MARKED`, sorted by mark.
include!(concat!(env!("OUT_DIR"), "/secret_kinds.rs"));

/// One bit for each hash of three bytes that a prefixed token can start with.
static OPENINGS: [u8; 2048] = {
    let (mut bits, mut cell) = ([0; 2048], 0);
    while cell < PREFIXED.len() * 128 {
        let (mark, third) = (PREFIXED[cell / 128].mark, (cell % 128) as u8);
        if mark.len() == 2 || mark[2] == third {
            let hash = opening_hash(mark[0], mark[1], third);
            bits[hash / 8] |= 1 << (hash % 8);
        }
        cell += 1;
    }
    bits
};

/// For each hash of two bytes, the first of the prefixed shapes that start so.
static FIRST_SHAPES: [u16; 1024] = {
    let (mut firsts, mut index) = ([PREFIXED.len() as u16; 1024], PREFIXED.len());
    while index > 0 {
        index -= 1;
        firsts[opening_hash(PREFIXED[index].mark[0], PREFIXED[index].mark[1], 0) / 16] = index as u16;
    }
    firsts
};

#[inline(always)]
const fn opening_hash(first: u8, second: u8, third: u8) -> usize {
    (u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9e37_79b1) >> 18) as usize
}

#[inline(always)]
pub fn could_start(text: &[u8], start: usize) -> bool {
    has_opening(text, start) || could_be_marked(text, start)
}

#[inline(always)]
fn has_opening(text: &[u8], start: usize) -> bool {
    let Some(&[first, second, third, ..]) = text.get(start..) else { return false };
    let hash = opening_hash(first, second, third);
    OPENINGS[hash / 8] >> (hash % 8) & 1 != 0
}

/// A token with its mark inside is longer than most identifiers, and is no part of one.
#[inline(always)]
fn could_be_marked(text: &[u8], start: usize) -> bool {
    let Some(token) = text.get(start..).and_then(<[u8]>::first_chunk::<33>) else { return false };
    let is_long = Alphabet::TOKEN.has(token[20])
        & Alphabet::TOKEN.has(token[24])
        & Alphabet::TOKEN.has(token[28])
        & Alphabet::TOKEN.has(token[32]);
    is_long && (start == 0 || !matches!(text[start - 1], b'.' | b'_'))
}

/// The places at which a mark may be, each with a bit for every byte that one starts with there.
static MARK_PLACES: [(u8, u64); 16] = {
    let (mut places, mut index) = ([(0, 0); 16], 0);
    while index < MARKED.len() {
        let (shape, mut slot) = (&MARKED[index], 0);
        while places[slot].1 != 0 && places[slot].0 != shape.mark_at {
            slot += 1;
        }
        places[slot] = (shape.mark_at, places[slot].1 | 1 << (shape.mark[0] % 64));
        index += 1;
    }
    places
};

fn could_hold_mark(token: &[u8]) -> bool {
    MARK_PLACES
        .iter()
        .any(|&(at, starts)| token.get(usize::from(at)).is_some_and(|byte| starts >> (byte % 64) & 1 != 0))
}

/// Whether `word` starts as tokens of some kind do, and no ordinary word does.
pub fn has_telling_prefix(word: &[u8]) -> bool {
    PREFIXED.iter().any(|shape| shape.mark.len() >= 3 && word.starts_with(shape.mark) && shape.is_telling())
}

pub struct Matcher<'a> {
    text: &'a [u8],
    /// The last runs that were measured in each alphabet. Without them, repeated prefixes would take quadratic time.
    runs: [[Range<usize>; 3]; Alphabet::COUNT],
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, runs: Default::default() }
    }

    /// The longest token that starts at `start`.
    pub fn token_at(&mut self, start: usize) -> Option<Finding> {
        let prefixed = if has_opening(self.text, start) { self.prefixed_at(start) } else { None };
        prefixed.or_else(|| self.marked_at(start))
    }

    fn prefixed_at(&mut self, start: usize) -> Option<Finding> {
        let rest = &self.text[start..];
        let first = usize::from(FIRST_SHAPES[opening_hash(rest[0], rest[1], 0) / 16]);
        let mut longest: Option<Finding> = None;
        let opening = |text: &[u8]| u16::from_be_bytes([text[0], text[1]]);
        for shape in PREFIXED[first..].iter().take_while(|shape| opening(shape.mark) <= opening(rest)) {
            // A longer prefix sorts later, and so wins a tie.
            if shape.is_marked(rest)
                && let Some(found) = self.follow(shape, start)
                && longest.as_ref().is_none_or(|longest| found.range.end >= longest.range.end)
            {
                longest = Some(found);
            }
        }
        longest
    }

    fn marked_at(&mut self, start: usize) -> Option<Finding> {
        let rest =
            could_be_marked(self.text, start).then(|| &self.text[start..]).filter(|rest| could_hold_mark(rest))?;
        let is_long_with_digits = || {
            let word = &rest[..Alphabet::UNBROKEN.leading(after(rest, 0, judge::SAMPLE))];
            word.len() > 32 && word.iter().any(u8::is_ascii_digit)
        };
        let marked = MARKED.iter().filter(|shape| shape.is_marked(rest));
        marked.take_while(|_| is_long_with_digits()).find_map(|shape| self.follow(shape, start))
    }

    fn follow(&mut self, shape: &Shape, start: usize) -> Option<Finding> {
        let text = self.text;
        let body = if shape.mark_at == 0 { start + shape.mark.len() } else { start };
        let (mut masked, mut at) = (start, body);
        for (index, piece) in shape.pieces.iter().enumerate() {
            match *piece {
                Piece::Text(expected) => at += text[at..].starts_with(expected).then_some(expected.len())?,
                Piece::MaskFromHere => masked = at,
                Piece::Run(alphabet, least, most) => {
                    let length = match most {
                        UNBOUNDED => self.run_length(alphabet, index / 2, at),
                        _ => alphabet.leading(after(text, at, most.into())),
                    };
                    at += (length >= least.into()).then_some(length)?;
                }
            }
        }
        let is_open = matches!(shape.pieces.last(), Some(Piece::Run(_, _, UNBOUNDED)));
        let stands_alone = (is_open || !Alphabet::ALNUM.has_at(text, at)) && !shape.is_chance_in_base64(text, start);
        if !stands_alone || !shape.accepts(&text[body.max(masked)..at]) {
            return None;
        }
        let end = if is_open { end_of_random_tail(text, at) } else { at };
        Some(Finding::new(masked..end - usize::from(text[end - 1] == b'.'), shape.kind))
    }

    fn run_length(&mut self, alphabet: Alphabet, slot: usize, start: usize) -> usize {
        let runs = &mut self.runs[alphabet.index()];
        let run = &mut runs[slot.min(2)];
        if !run.contains(&start) {
            *run = start..start + alphabet.leading(&self.text[start..]);
        }
        run.end - start
    }
}

impl Shape {
    #[inline(always)]
    fn is_marked(&self, token: &[u8]) -> bool {
        let (at, last) = (usize::from(self.mark_at), self.mark.len() - 1);
        token.get(at + last) == Some(&self.mark[last]) && token[at..].starts_with(self.mark)
    }

    /// Whether the mark is unlikely in a word or in base64.
    fn is_telling(&self) -> bool {
        self.mark.len() >= 8 || self.mark.len() >= 4 && !Alphabet::ALNUM.spells(self.mark)
    }

    fn accepts(&self, body: &[u8]) -> bool {
        let sample = after(body, 0, judge::SAMPLE);
        let least_oddness = match (self.is_telling(), Alphabet::ALNUM.spells(sample)) {
            (true, true) => 0,
            (true, false) => 28,
            (false, _) => 38,
        };
        let has_letters = sample.iter().any(u8::is_ascii_alphabetic);
        let is_random = judge::oddness(sample) >= least_oddness || !has_letters && self.is_telling();
        is_random && !judge::is_filler(sample) && !judge::asks_to_be_replaced(sample)
    }

    /// In an image or an archive, `+` and `/` make boundaries, and any short prefix follows one sooner or later.
    fn is_chance_in_base64(&self, text: &[u8], start: usize) -> bool {
        let lead = before(text, start, 24);
        let lead = &lead[lead.len() - Alphabet::BASE64.trailing(lead)..];
        let is_inside = matches!(lead, [.., b'+' | b'/']) && !lead.contains(&b'=');
        is_inside && !self.is_telling() && lead.len() >= 8 && judge::oddness(lead) >= 45
    }
}

/// Formats grow: a token goes on over further random parts, such as a checksum after a dot.
fn end_of_random_tail(text: &[u8], mut end: usize) -> usize {
    end += Alphabet::ALNUM.leading(&text[end..]);
    while matches!(text.get(end), Some(b'.' | b'-' | b'_')) {
        let part = after(text, end + 1, judge::SAMPLE);
        let part = &part[..Alphabet::DOTTED.leading(part)];
        if part.len() < 8 || judge::oddness(part) < 38 {
            break;
        }
        end += 1 + Alphabet::DOTTED.leading(&text[end + 1..]);
    }
    end
}
