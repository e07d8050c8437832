//! The tokenizer's reading of strings, here-documents and regular expressions.

use super::{
    syntax::{Keyword, Quoted},
    tokens::{Kind, Lexer},
};

/// Strings in expressions in strings. Deeper ones are read as plain text.
const MOST_NESTED: usize = 16;

#[derive(Clone, Copy)]
struct Delimiters<'a> {
    /// Set if the closer is a bracket, which nests.
    open: Option<u8>,
    /// Empty if the string runs to the end of the text.
    close: &'a [u8],
    spans_lines: bool,
    raw: bool,
}

const TO_THE_END: Delimiters = Delimiters { open: None, close: b"", spans_lines: true, raw: false };

impl<'a> Lexer<'a> {
    /// Reads a string if one begins here, with the byte `first`.
    pub(super) fn string(&mut self, first: u8) -> bool {
        match first {
            b'/' => self.regex(),
            b'<' => self.heredoc(),
            _ => self.quoted() || self.quote_operator(first),
        }
    }

    fn quoted(&mut self) -> bool {
        let prefixes = self.syntax.quote_prefixes.as_bytes();
        let letters = self.rest().iter().take(2).take_while(|byte| prefixes.contains(byte)).count();
        let (prefix, rest) = self.rest().split_at(letters);
        if !matches!(rest.first(), Some(b'\'' | b'"' | b'`')) {
            return false;
        }
        let Some(quote) = self.syntax.quotes.iter().find(|quote| rest.starts_with(quote.mark.as_bytes())) else {
            return false;
        };
        let has = |letter: u8| prefix.iter().any(|given| given.eq_ignore_ascii_case(&letter));
        let kind = if has(b'f') { Quoted::Interpolated } else { quote.kind };
        let raw = has(b'r') || (kind == Quoted::Plain && self.syntax.calls_without_parentheses);
        self.at += letters + quote.mark.len();
        self.body(kind, Delimiters { open: None, close: quote.mark.as_bytes(), spans_lines: quote.spans_lines, raw });
        true
    }

    fn quote_operator(&mut self, first: u8) -> bool {
        let rest = self.rest();
        let mut operators = self.syntax.quote_operators.iter();
        let Some(&(word, kind)) = operators.find(|(word, _)| rest.starts_with(word.as_bytes())) else { return false };
        let is_delimiter = rest.get(word.len()).is_some_and(|byte| b"/|!#{([<~@%'\"".contains(byte));
        let is_operator = match first {
            b'%' => word.len() > 1 || !self.follows_operand(),
            _ => !matches!(self.last(), Kind::Dot | Kind::Keyword(Keyword::Function)),
        };
        if !(is_delimiter && is_operator) {
            return false;
        }
        self.at += word.len();
        let delimiters = self.chosen_delimiters();
        self.body(kind, delimiters);
        if kind == Quoted::SkippedTwice {
            let replacement = if delimiters.open.is_some() { self.chosen_delimiters() } else { delimiters };
            self.body(kind, replacement);
        }
        if matches!(kind, Quoted::Skipped | Quoted::SkippedTwice) {
            self.at += self.word_length(self.at);
        }
        true
    }

    fn chosen_delimiters(&mut self) -> Delimiters<'a> {
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let given = self.text.as_bytes().get(self.at..=self.at).unwrap_or_default();
        self.at += given.len();
        match b"([{<".iter().position(|bracket| given == [*bracket]) {
            Some(index) => Delimiters { open: Some(given[0]), close: &b")]}>"[index..=index], ..TO_THE_END },
            None => Delimiters { close: given, ..TO_THE_END },
        }
    }

    fn regex(&mut self) -> bool {
        // After a bare word, as in `split /,/`, a space before but none after tells it from a division.
        let is_argument = self.syntax.calls_without_parentheses
            && self.tokens.last().is_some_and(|last| {
                last.kind == Kind::Name
                    && (last.end as usize) < self.at
                    && self.text.as_bytes()[last.start as usize].is_ascii_lowercase()
            })
            && !matches!(self.rest().get(1), Some(b' ' | b'='));
        let is_closing_tag = self.at > 0 && self.text.as_bytes()[self.at - 1] == b'<';
        let may_begin = (is_argument || !self.follows_operand()) && !is_closing_tag;
        if !self.syntax.has_regex_literals || !may_begin || self.at < self.no_regex_before {
            return false;
        }
        let (mut length, mut in_class) = (1, false);
        loop {
            match self.rest().get(length) {
                None | Some(b'\n') => {
                    self.no_regex_before = self.at + length;
                    return false;
                }
                Some(b'/') if !in_class => break,
                Some(b'\\') => length += 1,
                Some(b'[') => in_class = true,
                Some(b']') => in_class = false,
                Some(_) => {}
            }
            length += 1;
        }
        self.take(Kind::Opaque, length + 1 + self.word_length(self.at + length + 1));
        true
    }

    /// The body's tokens take the place of the opener, and the next line break skips the body.
    fn heredoc(&mut self) -> bool {
        let Some(opener) = self.syntax.heredoc.filter(|opener| self.rest().starts_with(opener.as_bytes())) else {
            return false;
        };
        let text = self.text;
        let mut at = self.at + opener.len();
        let is_marked = matches!(text.as_bytes().get(at), Some(b'~' | b'-'));
        at += usize::from(is_marked);
        let quote = text.as_bytes().get(at).filter(|byte| matches!(byte, b'\'' | b'"' | b'`'));
        at += usize::from(quote.is_some());
        let tag = text.get(at..at + self.word_length(at)).unwrap_or_default();
        if !tag.starts_with(|first: char| first.is_ascii_uppercase() || is_marked || quote.is_some()) {
            return false;
        }
        let after_opener = at + tag.len() + usize::from(quote.is_some());
        let start = if self.heredocs_end > self.at { self.heredocs_end } else { self.line_end(self.at) + 1 };
        let start = start.min(text.len());
        let mut end = start;
        while end < text.len() {
            let rest = text[end..self.line_end(end)].trim_start().strip_prefix(tag);
            if rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_')) {
                break;
            }
            end = (self.line_end(end) + 1).min(text.len());
        }
        (self.text, self.at) = (&text[..end], start);
        let kind = match quote {
            Some(b'\'') => Quoted::Plain,
            Some(b'`') => Quoted::Command,
            _ => Quoted::Interpolated,
        };
        self.body(kind, Delimiters { raw: kind == Quoted::Plain, ..TO_THE_END });
        (self.text, self.at) = (text, after_opener);
        // PHP's statement goes on after the closing tag.
        let closing_tag = text[end..self.line_end(end)].find(tag).map_or(0, |indent| indent + tag.len());
        self.heredocs_end = end + closing_tag;
        true
    }

    /// Reads the inside of a string, and its closer.
    fn body(&mut self, kind: Quoted, delimiters: Delimiters) {
        let interpolates = matches!(kind, Quoted::Interpolated | Quoted::Command) && self.nested_strings < MOST_NESTED;
        let piece = match kind {
            Quoted::Skipped | Quoted::SkippedTwice => Kind::Opaque,
            _ => Kind::Text { raw: delimiters.raw },
        };
        let mut is_wrapped = kind == Quoted::Command;
        if is_wrapped {
            self.mark(Kind::Backtick);
            self.open(b'"');
        }
        let (mut start, mut depth, mut closer) = (self.at, 0_usize, 0);
        let interpolation = self.syntax.interpolation.as_bytes();
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            if delimiters.close.first() == Some(&byte) && self.rest().starts_with(delimiters.close) {
                if depth == 0 {
                    closer = delimiters.close.len();
                    break;
                }
                depth -= 1;
            } else if byte == b'\\' {
                self.at += 1;
            } else if byte == b'\n' && !delimiters.spans_lines {
                break;
            } else if delimiters.open == Some(byte) {
                depth += 1;
            } else if interpolates && byte == interpolation[0] && self.rest().starts_with(b"{{") {
                self.at += 1;
            } else if interpolates && byte == interpolation[0] && self.begins_interpolation() {
                if !std::mem::replace(&mut is_wrapped, true) {
                    self.open(b'"');
                }
                self.push(piece, start..self.at);
                self.interpolation();
                start = self.at;
                continue;
            }
            self.at += 1;
        }
        self.at = self.at.min(self.text.len());
        self.push(piece, start.min(self.at)..self.at);
        self.at += closer;
        if is_wrapped {
            self.close();
        }
    }

    fn begins_interpolation(&self) -> bool {
        let opener = self.syntax.interpolation;
        self.rest().starts_with(opener.as_bytes()) && (opener != "$" || self.word_length(self.at + 1) > 0)
    }

    fn interpolation(&mut self) {
        if self.syntax.interpolation == "$" {
            self.take(Kind::Name, 1 + self.word_length(self.at + 1));
            if self.rest().starts_with(b"{") {
                self.embedded_expression(b'{', 1);
            }
        } else {
            self.embedded_expression(b'(', self.syntax.interpolation.len());
        }
    }

    fn embedded_expression(&mut self, bracket: u8, opener_length: usize) {
        self.open(bracket);
        self.at += opener_length;
        self.nested_strings += 1;
        self.run(self.open.len());
        self.nested_strings -= 1;
    }
}
