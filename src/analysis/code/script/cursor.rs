//! A piece of tokenized code, and a position in it.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use super::{
    library::Library,
    tokens::{Kind, Token, tokenize},
    value::{FrameId, UNKNOWN_TEXT},
};
use crate::analysis::code::RUNTIME_VALUE;

/// A file, inline code, or a string that is evaluated.
pub struct Unit {
    pub origin: Origin,
    text: String,
    tokens: Vec<Token>,
    line_ends: OnceCell<Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct Origin {
    /// `None` for inline code.
    pub path: Option<String>,
    /// How many imports lead to it from the entry.
    pub level: usize,
    pub lines_before: usize,
}

impl Unit {
    pub fn new(text: &str, origin: Origin, library: &Library) -> Rc<Self> {
        let text = text.replace("\r\n", "\n");
        let tokens = tokenize(&text, library.dialect.syntax, &library.keywords);
        Rc::new(Self { origin, text, tokens, line_ends: OnceCell::new() })
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len() - 1
    }

    pub fn line_of(&self, token: usize) -> usize {
        let line_ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let offset = self.tokens.get(token).map_or(0, |token| token.range().start);
        self.origin.lines_before + line_ends.partition_point(|&end| end < offset) + 1
    }
}

#[derive(Clone)]
pub struct Cursor<'u> {
    pub unit: &'u Rc<Unit>,
    pub at: usize,
    pub end: usize,
    /// Where names are defined and looked up.
    pub frame: FrameId,
}

impl<'u> Cursor<'u> {
    pub fn new(unit: &'u Rc<Unit>, tokens: Range<usize>, frame: FrameId) -> Self {
        Self { unit, at: tokens.start, end: tokens.end, frame }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    fn token(&self, ahead: usize) -> Option<&'u Token> {
        self.unit.tokens.get(self.at + ahead).filter(|_| self.at + ahead < self.end)
    }

    pub fn kind(&self) -> Kind {
        self.kind_at(0)
    }

    pub fn kind_at(&self, ahead: usize) -> Kind {
        self.token(ahead).map_or(Kind::End, |token| token.kind)
    }

    pub fn previous(&self) -> Kind {
        self.unit.tokens.get(self.at.wrapping_sub(1)).map_or(Kind::Newline, |token| token.kind)
    }

    pub fn word(&self) -> &'u str {
        self.word_at(0)
    }

    pub fn word_at(&self, ahead: usize) -> &'u str {
        self.token(ahead).and_then(|token| self.unit.text.get(token.range())).unwrap_or_default()
    }

    pub fn take_word(&mut self) -> &'u str {
        let word = self.word();
        self.at += 1;
        word
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind() == kind;
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word && !matches!(self.kind(), Kind::Text { .. });
        self.at += usize::from(found);
        found
    }

    /// Moves past one token, or a whole bracket.
    pub fn skip(&mut self) {
        self.at = match self.token(0) {
            Some(Token { kind: Kind::Open(_), partner, .. }) => *partner as usize + 1,
            _ => self.at + 1,
        };
    }

    /// Moves to the end of the statement, or to an earlier token of one of the kinds.
    pub fn skip_to(&mut self, kinds: &[Kind]) {
        while !self.ends_statement() && !kinds.contains(&self.kind()) {
            self.skip();
        }
    }

    pub fn ends_statement(&self) -> bool {
        matches!(self.kind(), Kind::Newline | Kind::Semicolon | Kind::End)
    }

    /// Moves past a bracket, and gives what is inside it.
    pub fn enter(&mut self) -> Self {
        let start = self.at + 1;
        self.skip();
        Self { at: start, end: (self.at - 1).min(self.end), ..*self }
    }

    /// Moves past the rest of this line and the lines that are indented below it.
    pub fn skip_indented(&mut self) {
        // A header is short. Bounding the look back keeps a line full of definitions linear.
        let mut before = self.unit.tokens.iter().take(self.at).rev().take(1024);
        match before.find(|token| token.kind == Kind::Newline) {
            Some(line) => self.at = (line.partner as usize).max(self.at),
            None => self.skip_to(&[]),
        }
        while self.kind() == Kind::Newline && matches!(self.word_at(1), "rescue" | "ensure") {
            self.at = self.token(0).map_or(self.end, |line| line.partner as usize);
        }
        self.at = self.at.min(self.end);
    }

    /// The tokens from `start` to here.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.at.min(self.end)
    }

    pub fn range(&self) -> Range<usize> {
        self.at..self.end
    }

    /// Moves past a string, and gives its value. What the shell put in at run time is a hole.
    pub fn take_text(&mut self) -> String {
        let is_raw = self.kind() != Kind::Text { raw: false };
        let written = self.take_word();
        let text = if is_raw { written.into() } else { unescape(written) };
        if text.contains(RUNTIME_VALUE) { text.replace(RUNTIME_VALUE, UNKNOWN_TEXT) } else { text }
    }
}

fn unescape(written: &str) -> String {
    let (mut text, mut rest) = (String::with_capacity(written.len()), written);
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let mut chars = after.chars();
        let escaped = chars.next();
        rest = chars.as_str();
        match escaped {
            None | Some('\n') => {}
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(letter @ ('x' | 'u')) => {
                let digits = rest.get(..if letter == 'x' { 2 } else { 4 }).unwrap_or_default();
                if let Some(coded) = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32) {
                    text.push(coded);
                    rest = &rest[digits.len()..];
                }
            }
            Some(literal @ ('\\' | '\'' | '"' | '`' | '$' | '@' | '/')) => text.push(literal),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text + rest
}
