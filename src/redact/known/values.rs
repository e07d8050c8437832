//! A set of values, and the search for all of them at once.

use rustc_hash::FxHashMap;

use super::spellings;
use crate::redact::{
    alphabet::{Alphabet, after, before},
    mask::{self, Finding},
};

const GRAM: usize = 4;
const LONGEST_STRIDE: usize = 12;
/// A shorter piece of a value at a cut gives little away, and turns up by chance.
const SHORTEST_PIECE: usize = 4;

/// The search reads four bytes at every `stride`th place. Each value is indexed by so many of its four-byte
/// grams that one of them falls on such a place, wherever the value lies.
pub struct KnownValues {
    values: Vec<String>,
    /// Each value, and each encoding of it.
    spellings: Vec<String>,
    /// For each gram, the spellings that hold it, and where.
    grams: FxHashMap<u32, Vec<(usize, usize)>>,
    /// One bit for each hash of a gram, which saves nearly all look-ups.
    hashes: Box<[u64; 1024]>,
    stride: usize,
}

impl Default for KnownValues {
    fn default() -> Self {
        let (values, spellings, grams) = Default::default();
        Self { values, spellings, grams, hashes: Box::new([0; 1024]), stride: LONGEST_STRIDE }
    }
}

impl KnownValues {
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// Adds a value of one line, as it is and as JSON, URLs and base64 spell it.
    pub fn learn(&mut self, value: &str) {
        if value.len() < GRAM || value.contains('\n') || !self.index(value.into()) {
            return;
        }
        self.values.push(value.into());
        for spelling in spellings::of(value) {
            self.index(spelling);
        }
    }

    /// False if the spelling was known.
    fn index(&mut self, spelling: String) -> bool {
        let bytes = spelling.as_bytes();
        let last = bytes.len() - GRAM;
        let holders = self.grams.get(&gram_at(bytes, last));
        if holders.is_some_and(|holders| holders.iter().any(|&(index, _)| self.spellings[index] == spelling)) {
            return false;
        }
        self.stride = self.stride.min(last + 1);
        // Values share their starts more often than their ends.
        for offset in last + 1 - self.stride..=last {
            let gram = gram_at(bytes, offset);
            self.hashes[hash(gram) / 64] |= 1 << (hash(gram) % 64);
            self.grams.entry(gram).or_default().push((self.spellings.len(), offset));
        }
        self.spellings.push(spelling);
        true
    }

    pub fn find(&self, text: &[u8], findings: &mut Vec<Finding>) {
        if self.values.is_empty() {
            return;
        }
        let (hashes, stride, mut at) = (&*self.hashes, self.stride, 0);
        while at + GRAM <= text.len() {
            let gram = gram_at(text, at);
            if hashes[hash(gram) / 64] >> (hash(gram) % 64) & 1 != 0 {
                self.confirm(text, at, gram, findings);
            }
            at += stride;
        }
    }

    #[cold]
    fn confirm(&self, text: &[u8], at: usize, gram: u32, findings: &mut Vec<Finding>) {
        for &(index, offset) in self.grams.get(&gram).into_iter().flatten() {
            let spelling = self.spellings[index].as_bytes();
            let Some(start) = at.checked_sub(offset).filter(|&start| text[start..].starts_with(spelling)) else {
                continue;
            };
            let end = start + spelling.len();
            // A password that is a word or a number is not meant where it is part of a longer one.
            let is_part = |alphabet: Alphabet| {
                let follows =
                    alphabet.trailing(before(text, start, 1)) > 0 && !before(text, start, 2).starts_with(b"\\");
                spelling.len() < 12 && (follows || alphabet.has_at(text, end)) && alphabet.spells(spelling)
            };
            if !is_part(Alphabet::LETTER) && !is_part(Alphabet::DIGIT) && !mask::is_inside_mask(text, start) {
                findings.push(Finding::new(start..end, mask::KNOWN_VALUE));
            }
        }
    }

    /// Where the longest start of a value begins that `text` ends with.
    pub fn start_of_unfinished(&self, text: &[u8]) -> Option<usize> {
        let length = self.longest_piece(&|value, length| before(text, text.len(), length) == &value[..length])?;
        Some(text.len() - length)
    }

    /// The length of the longest end of a value that `text` starts with.
    pub fn end_of_beheaded(&self, text: &[u8]) -> Option<usize> {
        self.longest_piece(&|value, length| after(text, 0, length) == &value[value.len() - length..])
    }

    fn longest_piece(&self, fits: &dyn Fn(&[u8], usize) -> bool) -> Option<usize> {
        let longest = |value: &String| (SHORTEST_PIECE..value.len()).rfind(|&length| fits(value.as_bytes(), length));
        self.values.iter().filter_map(longest).max()
    }
}

#[inline(always)]
fn gram_at(text: &[u8], at: usize) -> u32 {
    text[at..].first_chunk().map_or(0, |&gram| u32::from_le_bytes(gram))
}

#[inline(always)]
fn hash(gram: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b1) >> 16) as usize
}
