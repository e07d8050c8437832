//! Sets of ASCII characters, and the runs that they form in a text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alphabet(u8);

/// Names and characters. `0`, `f`, `a` and `A` stand for digits, hex digits, small and capital letters.
const DEFINITIONS: [(&str, &[u8]); 15] = [
    ("digit", b"0"),
    ("hex", b"0f"),
    ("uuid", b"0f-"),
    ("letter", b"aA"),
    ("lower", b"0a"),
    ("upper", b"0A"),
    ("alnum", b"0aA"),
    ("word", b"0aA_"),
    ("url", b"0aA_-"),
    ("dotted", b"0aA_-."),
    ("tilde", b"0aA_-.~"),
    ("base64", b"0aA+/="),
    ("token", b"0aA_-.~+/=%"),
    ("unbroken", b"0aA_-.~+/=%:|$!@"),
    ("graphic", b"0aA_-.~+/=%:|$!@#^&*()?"),
];

static MEMBERSHIP: [u16; 256] = {
    let mut table = [0; 256];
    let mut cell = 0;
    while cell < 128 * DEFINITIONS.len() {
        if Alphabet((cell / 128) as u8).defines((cell % 128) as u8) {
            table[cell % 128] |= 1 << (cell / 128);
        }
        cell += 1;
    }
    table
};

impl Alphabet {
    pub const DIGIT: Self = Self(0);
    pub const HEX: Self = Self(1);
    pub const UUID: Self = Self(2);
    pub const LETTER: Self = Self(3);
    pub const LOWER: Self = Self(4);
    pub const UPPER: Self = Self(5);
    pub const ALNUM: Self = Self(6);
    pub const WORD: Self = Self(7);
    pub const URL: Self = Self(8);
    pub const DOTTED: Self = Self(9);
    pub const TILDE: Self = Self(10);
    pub const BASE64: Self = Self(11);
    pub const TOKEN: Self = Self(12);
    /// Every character that the start of a known kind of token may hold.
    pub const UNBROKEN: Self = Self(13);
    pub const GRAPHIC: Self = Self(14);
    pub const COUNT: usize = DEFINITIONS.len();

    pub const fn defines(self, byte: u8) -> bool {
        let mut members = DEFINITIONS[self.0 as usize].1;
        while let [member, rest @ ..] = members {
            let matches = match *member {
                b'0' => byte.is_ascii_digit(),
                b'f' => byte.is_ascii_hexdigit(),
                b'a' => byte.is_ascii_lowercase(),
                b'A' => byte.is_ascii_uppercase(),
                other => byte == other,
            };
            if matches {
                return true;
            }
            members = rest;
        }
        false
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn has(self, byte: u8) -> bool {
        MEMBERSHIP[usize::from(byte)] & (1 << self.0) != 0
    }

    pub fn has_at(self, text: &[u8], at: usize) -> bool {
        text.get(at).is_some_and(|&byte| self.has(byte))
    }

    pub fn spells(self, text: &[u8]) -> bool {
        self.leading(text) == text.len()
    }

    /// How many bytes at the start of `text` belong to the alphabet.
    pub fn leading(self, text: &[u8]) -> usize {
        text.iter().position(|&byte| !self.has(byte)).unwrap_or(text.len())
    }

    pub fn trailing(self, text: &[u8]) -> usize {
        text.iter().rposition(|&byte| !self.has(byte)).map_or(text.len(), |other| text.len() - other - 1)
    }

    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        Self(DEFINITIONS.iter().position(|(known, _)| *known == name).unwrap() as u8)
    }
}

/// At most `length` bytes from `start` on. Bounding each look this way keeps the scan linear.
pub fn after(text: &[u8], start: usize, length: usize) -> &[u8] {
    let rest = text.get(start..).unwrap_or_default();
    &rest[..rest.len().min(length)]
}

/// At most `length` bytes that end at `end`.
pub fn before(text: &[u8], end: usize, length: usize) -> &[u8] {
    text.get(end.saturating_sub(length)..end).unwrap_or_default()
}

/// For short texts, where building a searcher would cost more than the search.
pub fn contains(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window[0] == part[0] && window == part)
}

pub fn starts_with_any_case(text: &[u8], start: &str) -> bool {
    after(text, 0, start.len()).eq_ignore_ascii_case(start.as_bytes())
}

/// The length of the colour code at the start of `text`, or 0.
pub fn colour_code(text: &[u8]) -> usize {
    let Some(code) = after(text, 0, 32).strip_prefix(b"\x1b[") else { return 0 };
    let arguments = code.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
    if Alphabet::LETTER.has_at(code, arguments) { arguments + 3 } else { 0 }
}
