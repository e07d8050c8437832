//! The parser's position in the text, and the small steps that every rule takes.

use std::rc::Rc;

use super::{HereDocument, MOST_BYTES, MOST_NESTING, ParseError, Problem};

pub(super) type Parsed<T> = Result<T, ParseError>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Here-documents whose bodies begin after the current line.
    pub pending: Vec<Rc<HereDocument<'a>>>,
    pub in_substitution: bool,
    depth: usize,
}

/// Whether `byte` ends an unquoted word.
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parsed<Self> {
        if text.len() > MOST_BYTES {
            return Err(ParseError { at: 0, problem: Problem::TooLong });
        }
        // Shells disagree on whether a NUL is dropped or ends the text.
        if let Some(at) = memchr::memchr(0, text.as_bytes()) {
            return Err(ParseError { at, problem: Problem::Unexpected(r"\0".into()) });
        }
        Ok(Self { text, at: 0, pending: Vec::new(), in_substitution: false, depth: 0 })
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn ahead(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.ahead().first().copied()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// `keep` must answer alike for all bytes beyond ASCII.
    pub fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.ahead().iter().take_while(|&&byte| keep(byte)).count())
    }

    pub fn take_letter(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.ahead().starts_with(token.as_bytes());
        if found {
            self.at += token.len();
        }
        found
    }

    /// Takes the first of `tokens` that comes next, or nothing.
    pub fn eat_any(&mut self, tokens: &[&'static str]) -> &'static str {
        tokens.iter().find(|token| self.eat(token)).unwrap_or(&"")
    }

    /// Skips spaces, escaped line ends and a comment.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.ahead() {
                [b' ' | b'\t', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                [b'#', ..] => _ = self.take_while(|byte| byte != b'\n'),
                _ => return,
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_here_documents();
            self.skip_blanks();
        }
    }

    /// The next word, if it could be a reserved one.
    pub fn keyword(&self) -> &'a str {
        let length =
            self.ahead().iter().take_while(|byte| byte.is_ascii_lowercase() || b"{}[]!-".contains(byte)).count();
        let (word, rest) = self.rest().split_at(length);
        if rest.trim_start_matches("\\\n").bytes().next().is_none_or(is_separator) { word } else { "" }
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.keyword() == keyword && self.eat(keyword)
    }

    /// Takes the keyword or bracket that belongs to what began at `start`.
    pub fn close(&mut self, closer: &'static str, start: usize) -> Parsed<()> {
        match self.peek() {
            None => Err(missing(closer, start)),
            Some(_) if (closer == ")" || self.keyword() == closer) && self.eat(closer) => Ok(()),
            Some(_) => Err(self.unexpected()),
        }
    }

    pub fn unexpected(&self) -> ParseError {
        let problem = match self.peek() {
            None => Problem::UnexpectedEnd,
            Some(b'\n') => Problem::Unexpected("newline".into()),
            Some(byte) if is_separator(byte) => Problem::Unexpected(char::from(byte).into()),
            Some(_) => {
                let word = self.rest().chars().take_while(|&letter| !u8::try_from(letter).is_ok_and(is_separator));
                Problem::Unexpected(word.take(40).collect())
            }
        };
        ParseError { at: self.at, problem }
    }

    /// Every recursion passes through here, since wasm cannot tell how much stack is left.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err(ParseError { at: self.at, problem: Problem::TooDeep });
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }
}

pub(super) fn missing(closer: &'static str, start: usize) -> ParseError {
    ParseError { at: start, problem: Problem::Missing(closer) }
}
