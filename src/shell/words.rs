//! Words and their quoting.

use std::borrow::Cow;

use super::{
    Expansion, Part, Word,
    expansions::push_expansion,
    parser::{Parsed, Parser, is_separator, missing},
};

/// Where a word stands, which decides what it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// Before or at the command's name: an assignment may have a subscript with spaces, and an array.
    Command,
    /// After `declare` and its like: an assignment may have an array.
    Declared,
    Argument,
    /// After `=~`: brackets and `|` belong to the word.
    Regex,
}

impl<'a> Parser<'a> {
    pub(super) fn at_word(&self) -> bool {
        matches!(self.ahead(), [b'<' | b'>', b'(', ..]) || self.peek().is_some_and(|byte| !is_separator(byte))
    }

    pub(super) fn word(&mut self, position: Position) -> Parsed<Word<'a>> {
        let start = self.at;
        let bare = self.take_while(|byte| !is_separator(byte) && !is_quoting(byte) && byte != b'[');
        let mut parts = Vec::new();
        if !matches!(self.peek(), None | Some(b' ' | b'\t' | b'\n' | b';' | b'&' | b')')) {
            parts.extend((!bare.is_empty()).then_some(Part::Bare(bare)));
            if position == Position::Command && is_name(bare) && self.peek() == Some(b'[') {
                self.bracketed("[", "]", &mut parts)?;
            }
            self.rest_of_word(start, position, &mut parts)?;
        }
        if self.at == start {
            return Err(self.unexpected());
        }
        let text = &self.text[start..self.at];
        if parts.iter().all(|part| matches!(part, Part::Bare(_))) && !text.contains('\\') {
            parts.clear();
        }
        Ok(Word { text, parts })
    }

    fn rest_of_word(&mut self, start: usize, position: Position, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        loop {
            let so_far = &self.text[start..self.at];
            match self.ahead() {
                [b'<' | b'>', b'(', ..] => {
                    self.process(parts)?;
                }
                [b'(', ..] if position == Position::Regex || so_far.ends_with(['?', '*', '+', '@', '!']) => {
                    self.bracketed("(", ")", parts)?;
                }
                [b'(', ..] if position != Position::Argument && assignment_length(so_far) == Some(so_far.len()) => {
                    push_expansion(parts, Expansion::Array(self.nested(Self::array)?), true);
                }
                [b'|', ..] if position == Position::Regex => parts.push(Part::Bare(self.take(1))),
                [byte, ..] if is_quoting(*byte) => self.quoting(false, parts)?,
                [byte, ..] if !is_separator(*byte) => {
                    parts.push(Part::Bare(self.take_while(|byte| !is_separator(byte) && !is_quoting(byte))));
                }
                _ => return Ok(()),
            }
        }
    }

    fn process(&mut self, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        let is_written = self.take(1) == ">";
        push_expansion(parts, Expansion::Process { list: self.substitution()?, is_written }, true);
        Ok(())
    }

    fn array(&mut self) -> Parsed<Vec<Word<'a>>> {
        let start = self.at;
        self.eat("(");
        let mut words = Vec::new();
        self.skip_lines();
        while self.at_word() {
            words.push(self.word(Position::Argument)?);
            self.skip_lines();
        }
        self.close(")", start)?;
        Ok(words)
    }

    /// A pair of brackets and what is between them, where spaces and operators are plain text.
    fn bracketed(&mut self, open: &str, close: &'static str, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        parts.push(Part::Bare(self.take(1)));
        parts.extend(self.enclosed(open, close, false)?);
        parts.push(Part::Bare(close));
        Ok(())
    }

    /// Reads up to and over the `close` that matches an `open` just taken.
    ///
    /// With `quoted`, single quotes still hide a closer, but not an expansion.
    pub(super) fn enclosed(&mut self, open: &str, close: &'static str, quoted: bool) -> Parsed<Vec<Part<'a>>> {
        let start = self.at - 1;
        let is_bracket = |byte: u8| open.as_bytes() == [byte] || close.as_bytes() == [byte];
        let mut parts = Vec::new();
        let mut depth = 1;
        loop {
            match self.ahead() {
                [] => return Err(missing(close, start)),
                [b'<' | b'>', b'(', ..] if !quoted && close != "]" => {
                    self.process(&mut parts)?;
                }
                [byte, ..] if is_quoting(*byte) => self.quoting(quoted, &mut parts)?,
                [byte, ..] if is_bracket(*byte) => {
                    let bracket = self.take(1);
                    depth += if bracket == close { -1 } else { 1 };
                    if depth == 0 {
                        return Ok(parts);
                    }
                    parts.push(Part::Bare(bracket));
                }
                [b'<' | b'>', ..] => parts.push(Part::Bare(self.take(1))),
                _ => {
                    let is_plain = |byte| !is_quoting(byte) && !is_bracket(byte) && !matches!(byte, b'<' | b'>');
                    parts.push(Part::Bare(self.take_while(is_plain)));
                }
            }
        }
    }

    /// Reads the quotes, escape or expansion that comes next.
    fn quoting(&mut self, quoted: bool, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        let start = self.at;
        match self.ahead() {
            [b'\\', b'\n', ..] => self.at += 2,
            [b'\\', _, ..] => {
                self.at += 1;
                parts.push(Part::Quoted(self.take_letter().into()));
            }
            [b'\\'] => parts.push(Part::Quoted(self.take(1).into())),
            [b'\'', inside @ ..] => {
                let length = memchr::memchr(b'\'', inside).ok_or_else(|| missing("'", start))?;
                let text = self.take(length + 2);
                if quoted {
                    let whole = self.text;
                    (self.text, self.at) = (&whole[..self.at], start);
                    self.template(None, parts)?;
                    self.text = whole;
                } else {
                    parts.push(Part::Quoted(text[1..=length].into()));
                }
            }
            [b'$', b'\'', ..] => parts.push(Part::Quoted(self.ansi_c_string()?.into())),
            [b'"', ..] | [b'$', b'"', ..] => {
                self.eat_any(&["\"", "$\""]);
                let before = parts.len();
                self.template(Some(b'"'), parts)?;
                if !self.eat("\"") {
                    return Err(missing("\"", start));
                }
                if parts.len() == before {
                    parts.push(Part::Quoted("".into()));
                }
            }
            _ => self.expansion(quoted, false, parts)?,
        }
        Ok(())
    }

    /// Reads up to `end`, as between double quotes.
    pub(super) fn template(&mut self, end: Option<u8>, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        let is_special = |byte| matches!(byte, b'$' | b'`' | b'\\') || Some(byte) == end;
        loop {
            let text = match self.ahead() {
                [b'\\', b'\n', ..] => &self.take(2)[2..],
                [b'\\', escaped, ..] if is_special(*escaped) => &self.take(2)[1..],
                [b'\\', ..] => self.take(1),
                [b'$' | b'`', ..] => {
                    self.expansion(true, end.is_some(), parts)?;
                    continue;
                }
                [byte, ..] if Some(*byte) != end => self.take_while(|byte| !is_special(byte)),
                _ => return Ok(()),
            };
            parts.push(Part::Quoted(text.into()));
        }
    }
}

impl Word<'_> {
    /// Whether it has the form `name=…`, `name+=…` or `name[…]=…`.
    pub fn is_assignment(&self) -> bool {
        assignment_length(self.text).is_some()
    }

    /// The items of `name=(…)`.
    pub fn array(&self) -> Option<&[Self]> {
        let Part::Expansion { expansion, .. } = self.parts.last()? else { return None };
        if let Expansion::Array(items) = &**expansion { Some(items) } else { None }
    }
}

fn is_quoting(byte: u8) -> bool {
    matches!(byte, b'\'' | b'"' | b'\\' | b'$' | b'`')
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The variable that `name=…`, `name+=…` or `name[…]=…` sets.
pub fn assigned_name(assignment: &str) -> &str {
    &assignment[..name_length(assignment)]
}

/// The length of the variable name with which `text` begins.
pub(super) fn name_length(text: &str) -> usize {
    if text.starts_with(|letter: char| letter.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// The length of an assignment's start, up to and with its `=`.
pub(super) fn assignment_length(text: &str) -> Option<usize> {
    let mut length = Some(name_length(text)).filter(|&length| length > 0)?;
    if text[length..].starts_with('[') {
        let mut depth = 0;
        length += 1 + text[length..].bytes().position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        })?;
    }
    ["=", "+="].iter().find(|operator| text[length..].starts_with(**operator)).map(|operator| length + operator.len())
}

/// `text` as one shell word.
pub fn quote(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:,+@%".contains(&byte)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}
