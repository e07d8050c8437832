//! One quick pass that finds the few places worth a closer look.

use crate::redact::alphabet::{Alphabet, after};

/// No known kind of token is shorter.
const SHORTEST_TOKEN: u32 = 16;

const BLOCK: usize = 32;
const CUE_LENGTH: usize = 4;
/// A block, and the bytes after it that a cue at its end reaches into.
type Window = [u8; BLOCK + CUE_LENGTH];

/// The starts of what the rules of name and position look for, in any case.
const CUES: [&[u8]; 16] = [
    b"key", b"secr", b"toke", b"pass", b"pwd", b"auth", b"cred", b"bear", b"cook", b"://", b"curl", b"mysq", b"sig=",
    b"ture", b"priv", b"\"kty",
];

/// For each half of `CUES` and each place in a cue: by a byte's low four bits, the cues that it would fit.
static CUE_TABLES: [[[u8; 16]; CUE_LENGTH]; 2] = {
    let mut tables = [[[0; 16]; CUE_LENGTH]; 2];
    let mut cell = 0;
    while cell < CUES.len() * CUE_LENGTH * 16 {
        let (cue, place, low) = (cell / 16 / CUE_LENGTH, cell / 16 % CUE_LENGTH, cell % 16);
        if place >= CUES[cue].len() || CUES[cue][place] as usize % 16 == low {
            tables[cue / 8][place][low] |= 1 << (cue % 8);
        }
        cell += 1;
    }
    tables
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Candidate {
    /// A word starts here, and enough token characters follow.
    Token,
    /// One of `CUES` may start here.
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
pub fn candidates(text: &[u8], visit: &mut dyn FnMut(usize, Candidate)) {
    let mut follows_alnum = 0;
    let mut next = bits_at(text, 0);
    for start in (0..text.len()).step_by(BLOCK) {
        let bits = std::mem::replace(&mut next, bits_at(text, start + BLOCK));
        let mut long_runs = u64::from(bits.unbroken) | u64::from(next.unbroken) << BLOCK;
        for shift in [SHORTEST_TOKEN / 2, SHORTEST_TOKEN / 4, SHORTEST_TOKEN / 8, 1] {
            long_runs &= long_runs >> shift;
        }
        let tokens = bits.alnum & !(bits.alnum << 1 | follows_alnum) & long_runs as u32;
        follows_alnum = bits.alnum >> (BLOCK - 1);
        let mut pending = tokens | bits.cue;
        while pending != 0 {
            let offset = pending.trailing_zeros();
            let at = start + offset as usize;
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

#[inline(always)]
fn bits_at(text: &[u8], start: usize) -> Bits {
    let mut padded;
    let window = match text.get(start..).and_then(<[u8]>::first_chunk) {
        Some(window) => window,
        None => {
            padded = [0; size_of::<Window>()];
            let rest = after(text, start, padded.len());
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }
    };
    #[cfg(target_feature = "simd128")]
    return simd::classify(window);
    #[cfg(not(target_feature = "simd128"))]
    classify(window)
}

#[cfg(any(test, not(target_feature = "simd128")))]
fn classify(window: &Window) -> Bits {
    let mut bits = Bits::default();
    for at in 0..BLOCK {
        let fitting = |tables: &[[u8; 16]; CUE_LENGTH]| {
            tables.iter().zip(&window[at..]).fold(u8::MAX, |cues, (table, byte)| cues & table[usize::from(byte % 16)])
        };
        bits.alnum |= u32::from(Alphabet::ALNUM.has(window[at])) << at;
        bits.unbroken |= u32::from(Alphabet::UNBROKEN.has(window[at])) << at;
        bits.cue |= u32::from(fitting(&CUE_TABLES[0]) | fitting(&CUE_TABLES[1]) != 0) << at;
    }
    bits
}

#[cfg(target_feature = "simd128")]
mod simd {
    use std::arch::wasm32::*;

    use super::{Alphabet, Bits, CUE_LENGTH, CUE_TABLES, Window};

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

    #[inline(always)]
    pub fn classify(window: &Window) -> Bits {
        let (low, high) = (classify_half(window), classify_half(&window[16..]));
        Bits {
            alnum: low.alnum | high.alnum << 16,
            unbroken: low.unbroken | high.unbroken << 16,
            cue: low.cue | high.cue << 16,
        }
    }

    #[inline(always)]
    fn classify_half(bytes: &[u8]) -> Bits {
        let lows = [low_bits(bytes), low_bits(&bytes[1..]), low_bits(&bytes[2..]), low_bits(&bytes[3..])];
        let rows = look_up(&ROWS, u8x16_shr(load(bytes), 4));
        Bits {
            alnum: not_zero(v128_and(look_up(&ALNUM, lows[0]), rows)),
            unbroken: not_zero(v128_and(look_up(&UNBROKEN, lows[0]), rows)),
            cue: not_zero(v128_or(fitting(&CUE_TABLES[0], &lows), fitting(&CUE_TABLES[1], &lows))),
        }
    }

    #[inline(always)]
    fn fitting(tables: &[[u8; 16]; CUE_LENGTH], lows: &[v128; CUE_LENGTH]) -> v128 {
        v128_and(
            v128_and(look_up(&tables[0], lows[0]), look_up(&tables[1], lows[1])),
            v128_and(look_up(&tables[2], lows[2]), look_up(&tables[3], lows[3])),
        )
    }

    #[inline(always)]
    fn look_up(table: &[u8; 16], indexes: v128) -> v128 {
        u8x16_swizzle(load(table), indexes)
    }

    #[inline(always)]
    fn low_bits(bytes: &[u8]) -> v128 {
        v128_and(load(bytes), u8x16_splat(15))
    }

    #[inline(always)]
    fn not_zero(lanes: v128) -> u32 {
        u32::from(!u8x16_bitmask(u8x16_eq(lanes, u8x16_splat(0))))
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
            let (cue, at) = (random.pick(&super::CUES), random.below(super::BLOCK));
            window[at..at + cue.len()].copy_from_slice(cue);
            let bits = classify(&window);
            assert_eq!(bits, super::classify(&window), "{window:?}");
            assert_eq!(bits.cue >> at & 1, 1);
        }
    }
}
