//! One quick pass that finds the few places worth a closer look.

use crate::redact::alphabet::{Alphabet, after};

/// No known kind of token is shorter.
const SHORTEST_TOKEN: u32 = 16;

const BLOCK: usize = 32;
/// So many blocks are classified at a time, in a loop that calls nothing and keeps its tables in registers.
const BATCH: usize = 128;
const CUE_LENGTH: usize = 4;
/// A block, and the bytes after it that a cue at its end reaches into.
type Window = [u8; BLOCK + CUE_LENGTH];

/// The starts of what the rules of name and position look for, in any case. Those in a row share a bit in the tables,
/// so any mix of their letters passes too. The rows are such that few mixes turn up in source code.
const CUES: [&[&[u8]]; 16] = [
    &[b"psk"],
    &[b"secr", b"bear"],
    &[b"hin:", b"conn"],
    &[b"key"],
    &[b"jwt.", b"pdo(", b"pdp "],
    &[b"\"kty"],
    &[b"cred", b"seed", b"ure="],
    &[b"_pat", b"salt", b"sqlp", b"sqli"],
    &[b"pw"],
    &[b"auth", b"qctl"],
    &[b"d by", b"oci:"],
    &[b"priv", b"logi", b"@uni"],
    &[b"pass", b"@tcp", b"pepp"],
    &[b"cook", b"sig=", b"mnem"],
    // With the starts of 密码 and 密钥.
    &[b"toke", b"\xe5\xaf\x86\xe7", b"\xe5\xaf\x86\xe9"],
    &[b"://", b"@//", b":\\/\\"],
];

/// Blanks, quotes and the other bytes up to this one count as it, or a blank would pass for `p`.
const LAST_BLANK: u8 = b'+';

const ESCAPE: u8 = 0x1b;

const fn low_bits(byte: u8) -> usize {
    (if byte < LAST_BLANK { LAST_BLANK } else { byte }) as usize % 16
}

/// For two sets of eight bits and each place in a cue: by a byte's low four bits, the cues that it would fit.
static CUE_TABLES: [[[u8; 16]; CUE_LENGTH]; 2] = {
    let mut tables = [[[0; 16]; CUE_LENGTH]; 2];
    let (mut row, mut cell) = (0, 0);
    while row < CUES.len() {
        let (cue, place, low) = (CUES[row][cell / 16 / CUE_LENGTH], cell / 16 % CUE_LENGTH, cell % 16);
        if place >= cue.len() || low_bits(cue[place]) == low {
            tables[row / 8][place][low] |= 1 << (row % 8);
        }
        cell = (cell + 1) % (CUES[row].len() * CUE_LENGTH * 16);
        row += (cell == 0) as usize;
    }
    tables
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Candidate {
    /// A word starts here, and enough token characters follow.
    Token,
    /// One of `CUES` may start here, or an option after this byte, or it is one that a terminal does not show.
    Cue,
}

/// One bit for each byte of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Bits {
    alnum: u32,
    unbroken: u32,
    cue: u32,
}

/// Calls `visit` for each candidate, in order.
#[inline(always)]
pub fn candidates(text: &[u8], mut visit: impl FnMut(usize, Candidate)) {
    let mut follows_alnum = 0;
    // The last block only tells whether a run goes on.
    let mut batch = [Bits::default(); BATCH + 1];
    for first in (0..text.len()).step_by(BATCH * BLOCK) {
        let count = (text.len() - first).div_ceil(BLOCK).min(BATCH);
        classify_blocks(&text[first..], &mut batch[..=count]);
        for block in 0..count {
            let bits = batch[block];
            let mut long_runs = u64::from(bits.unbroken) | u64::from(batch[block + 1].unbroken) << BLOCK;
            long_runs &= long_runs >> (SHORTEST_TOKEN / 2);
            long_runs &= long_runs >> (SHORTEST_TOKEN / 4);
            long_runs &= long_runs >> (SHORTEST_TOKEN / 8);
            long_runs &= long_runs >> 1;
            let tokens = bits.alnum & !(bits.alnum << 1 | follows_alnum) & long_runs as u32;
            follows_alnum = bits.alnum >> (BLOCK - 1);
            let mut pending = tokens | bits.cue;
            while pending != 0 {
                let offset = pending.trailing_zeros();
                let at = first + block * BLOCK + offset as usize;
                if tokens >> offset & 1 != 0 {
                    visit(at, Candidate::Token);
                }
                if bits.cue >> offset & 1 != 0 && at < text.len() {
                    visit(at, Candidate::Cue);
                }
                pending &= pending - 1;
            }
        }
    }
}

#[inline(never)]
fn classify_blocks(text: &[u8], blocks: &mut [Bits]) {
    #[cfg(target_feature = "simd128")]
    let classify = simd::classifier();
    let mut padded = [0; 4 * BLOCK];
    let (whole, ends) = blocks.split_at_mut(blocks.len().min(text.len().saturating_sub(CUE_LENGTH) / BLOCK));
    let rest = after(text, whole.len() * BLOCK, 2 * BLOCK);
    if !ends.is_empty() {
        padded[..rest.len()].copy_from_slice(rest);
    }
    for (mut text, blocks) in [(text, whole), (&padded, ends)] {
        for bits in blocks {
            let Some(window) = text.first_chunk() else { break };
            *bits = classify(window);
            text = &text[BLOCK..];
        }
    }
}

#[cfg(any(test, not(target_feature = "simd128")))]
fn classify(window: &Window) -> Bits {
    let mut bits = Bits::default();
    for at in 0..BLOCK {
        let fitting = |tables: &[[u8; 16]; CUE_LENGTH]| {
            tables.iter().zip(&window[at..]).fold(u8::MAX, |cues, (table, byte)| cues & table[low_bits(*byte)])
        };
        bits.alnum |= u32::from(Alphabet::ALNUM.has(window[at])) << at;
        bits.unbroken |= u32::from(Alphabet::UNBROKEN.has(window[at])) << at;
        let precedes_option = window[at] <= LAST_BLANK && window[at + 1] == b'-';
        let is_unseen = matches!(window[at], 0 | ESCAPE);
        bits.cue |=
            u32::from(is_unseen || precedes_option || fitting(&CUE_TABLES[0]) | fitting(&CUE_TABLES[1]) != 0) << at;
    }
    bits
}

#[cfg(target_feature = "simd128")]
mod simd {
    use std::arch::wasm32::*;

    use super::{Alphabet, Bits, CUE_LENGTH, CUE_TABLES, ESCAPE, LAST_BLANK, Window};

    static ALNUM: [u8; 16] = columns(Alphabet::ALNUM);
    static UNBROKEN: [u8; 16] = columns(Alphabet::UNBROKEN);
    static ROWS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

    /// By a byte's low four bits, the high four bits with which it is in the alphabet.
    const fn columns(alphabet: Alphabet) -> [u8; 16] {
        let (mut columns, mut byte) = ([0; 16], 0);
        while byte < 128 {
            columns[byte as usize % 16] |= (alphabet.defines(byte) as u8) << (byte / 16);
            byte += 1;
        }
        columns
    }

    pub fn classifier() -> impl Fn(&Window) -> Bits {
        // V8 builds a vector constant anew each time that it is used, but keeps a loaded one.
        let table = |table: &[u8; 16]| load(std::hint::black_box(table));
        let cues = CUE_TABLES.each_ref().map(|places| places.each_ref().map(table));
        let tables = Tables {
            alnum: table(&ALNUM),
            unbroken: table(&UNBROKEN),
            rows: table(&ROWS),
            cues,
            low: table(&[15; 16]),
            blank: table(&[LAST_BLANK; 16]),
            escape: table(&[ESCAPE; 16]),
            dash: table(&[b'-'; 16]),
        };
        #[inline(always)]
        move |window| {
            let (low, high) = (tables.classify(window), tables.classify(&window[16..]));
            Bits {
                alnum: !(low.alnum | high.alnum << 16),
                unbroken: !(low.unbroken | high.unbroken << 16),
                cue: !(low.cue | high.cue << 16),
            }
        }
    }

    struct Tables {
        alnum: v128,
        unbroken: v128,
        rows: v128,
        cues: [[v128; CUE_LENGTH]; 2],
        low: v128,
        blank: v128,
        escape: v128,
        dash: v128,
    }

    impl Tables {
        /// For 16 bytes, with the bits inverted.
        #[inline(always)]
        fn classify(&self, bytes: &[u8]) -> Bits {
            let lows = [
                self.low_bits(bytes),
                self.low_bits(&bytes[1..]),
                self.low_bits(&bytes[2..]),
                self.low_bits(&bytes[3..]),
            ];
            let rows = u8x16_swizzle(self.rows, v128_and(u16x8_shr(load(bytes), 4), self.low));
            let columns = v128_and(load(bytes), self.low);
            let is_blank = u8x16_eq(u8x16_max(load(bytes), self.blank), self.blank);
            let options = v128_and(is_blank, u8x16_eq(load(&bytes[1..]), self.dash));
            let unseen = v128_or(u8x16_eq(load(bytes), self.escape), u8x16_eq(load(bytes), u8x16_splat(0)));
            Bits {
                alnum: zeros(v128_and(u8x16_swizzle(self.alnum, columns), rows)),
                unbroken: zeros(v128_and(u8x16_swizzle(self.unbroken, columns), rows)),
                cue: zeros(v128_or(
                    v128_or(options, unseen),
                    v128_or(fitting(&self.cues[0], &lows), fitting(&self.cues[1], &lows)),
                )),
            }
        }

        #[inline(always)]
        fn low_bits(&self, bytes: &[u8]) -> v128 {
            v128_and(u8x16_max(load(bytes), self.blank), self.low)
        }
    }

    #[inline(always)]
    fn fitting(tables: &[v128; CUE_LENGTH], lows: &[v128; CUE_LENGTH]) -> v128 {
        v128_and(
            v128_and(u8x16_swizzle(tables[0], lows[0]), u8x16_swizzle(tables[1], lows[1])),
            v128_and(u8x16_swizzle(tables[2], lows[2]), u8x16_swizzle(tables[3], lows[3])),
        )
    }

    #[inline(always)]
    fn zeros(lanes: v128) -> u32 {
        u8x16_bitmask(u8x16_eq(lanes, u8x16_splat(0))).into()
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "the intrinsic takes a raw pointer")]
    fn load(bytes: &[u8]) -> v128 {
        // SAFETY: the slice has just been cut to 16 bytes, and `v128_load` needs no alignment.
        unsafe { v128_load(bytes[..16].as_ptr().cast()) }
    }

    #[cfg(test)]
    #[wasm_bindgen_test::wasm_bindgen_test]
    fn the_fast_path_equals_the_plain_one() {
        let mut random = crate::redact::samples::Random::new(1);
        for _ in 0..20_000 {
            let mut window: Window = std::array::from_fn(|_| random.below(256) as u8);
            let (cue, at) = (random.pick(&super::CUES.concat()), random.below(super::BLOCK));
            window[at..at + cue.len()].copy_from_slice(cue);
            let bits = classifier()(&window);
            assert_eq!(bits, super::classify(&window), "{window:?}");
            assert_eq!(bits.cue >> at & 1, 1);
        }
    }
}
