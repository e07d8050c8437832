//! Redirections, and the bodies of here-documents.

use std::{borrow::Cow, cell::Cell, rc::Rc};

use super::{
    HereDocument, Operator, Part, Redirect, Word,
    parser::{Parsed, Parser},
    words::{Position, name_length},
};

impl<'a> Parser<'a> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect<'a>>> {
        let start = self.at;
        let descriptor = self.take(descriptor_length(self.rest()));
        let (length, operator) = match self.ahead() {
            [b'<', b'<', b'<', ..] => (3, Some(Operator::HereString)),
            [b'<', b'<', b'-', ..] => (3, None),
            [b'<', b'<', ..] => (2, None),
            [b'<', b'>', ..] => (2, Some(Operator::ReadWrite)),
            [b'<', b'&', ..] => (2, Some(Operator::CopyInput)),
            [b'>', b'&', ..] => (2, Some(Operator::CopyOutput)),
            [b'>', b'>', ..] => (2, Some(Operator::Append)),
            [b'>', b'|', ..] => (2, Some(Operator::Write)),
            [b'&', b'>', b'>', ..] if descriptor.is_empty() => (3, Some(Operator::Append)),
            [b'&', b'>', ..] if descriptor.is_empty() => (2, Some(Operator::Write)),
            [b'<', ..] if !self.at_word() => (1, Some(Operator::Read)),
            [b'>', ..] if !self.at_word() => (1, Some(Operator::Write)),
            _ => {
                self.at = start;
                return Ok(None);
            }
        };
        self.at += length;
        self.skip_blanks();
        let closes = matches!(operator, Some(Operator::CopyInput | Operator::CopyOutput)) && self.eat("-");
        let target = if closes { Word { text: "-", parts: Vec::new() } } else { self.word(Position::Argument)? };
        let operator = match operator {
            Some(operator) => operator,
            None => self.here_document(&target, length == 3)?,
        };
        Ok(Some(Redirect { descriptor, operator, target, span: start..self.at }))
    }

    fn here_document(&mut self, word: &Word, strips_tabs: bool) -> Parsed<Operator<'a>> {
        let expands = !word.text.replace("\\\n", "").contains(['\'', '"', '\\']);
        let spelled = word.parts.iter().map(|part| match part {
            Part::Bare(text) => Some(*text),
            Part::Quoted(text) => Some(&**text),
            Part::Expansion { .. } => None,
        });
        let delimiter = match spelled.collect::<Option<String>>() {
            Some(delimiter) if !word.parts.is_empty() => delimiter,
            _ if word.text.contains(['\'', '\\']) => return Err(self.unexpected()),
            _ => word.text.replace('"', ""),
        };
        let document = Rc::new(HereDocument { delimiter, expands, strips_tabs, body: Cell::new("") });
        self.pending.push(Rc::clone(&document));
        Ok(Operator::HereDocument(document))
    }

    pub(super) fn read_here_documents(&mut self) {
        for document in std::mem::take(&mut self.pending) {
            let start = self.at;
            let mut end = start;
            while self.peek().is_some() && !self.ends_document(&document) {
                end = self.at;
            }
            document.body.set(&self.text[start..end]);
        }
    }

    /// Takes one line, and tells whether it was the delimiter.
    fn ends_document(&mut self, document: &HereDocument) -> bool {
        if document.strips_tabs {
            self.take_while(|byte| byte == b'\t');
        }
        let start = self.at;
        let mut last = self.line();
        let mut line = Cow::Borrowed(last);
        while document.expands && last.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
            last = self.line();
            line.to_mut().pop();
            line.to_mut().push_str(last);
        }
        // Inside `$(…)`, bash also takes a delimiter that has the closing bracket on its line.
        let shares_line = self.in_substitution
            && self.text[start..].starts_with(&document.delimiter)
            && line.strip_prefix(&document.delimiter).is_some_and(|rest| rest.contains(')'));
        if shares_line {
            self.at = start + document.delimiter.len();
        }
        shares_line || line == document.delimiter
    }

    fn line(&mut self) -> &'a str {
        let line = self.take(memchr::memchr(b'\n', self.ahead()).unwrap_or(self.ahead().len()));
        self.eat("\n");
        line
    }
}

/// The length of the digits or `{name}` with which `text` begins.
fn descriptor_length(text: &str) -> usize {
    match text.strip_prefix('{').map(|rest| rest.split_at(name_length(rest))) {
        Some((name, rest)) if !name.is_empty() && rest.starts_with('}') => name.len() + 2,
        _ => text.bytes().take_while(u8::is_ascii_digit).count(),
    }
}
