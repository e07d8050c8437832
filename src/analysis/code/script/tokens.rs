//! One tokenizer for all languages. It never fails: what it does not understand is an operator.
//!
//! An interpolated string comes out as a bracket round its pieces of text and its expressions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    Language,
    syntax::{Blocks, Keyword, Syntax},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword(Keyword),
    Number,
    /// The inside of a string.
    Text {
        raw: bool,
    },
    /// An operand whose value does not matter, such as a regular expression.
    Opaque,
    /// Stands before a string that is run as a command.
    Backtick,
    /// A bracket, or `"` for an interpolated string.
    Open(u8),
    Close,
    Dot,
    Plus,
    Slash,
    Percent,
    Or,
    Question,
    Operator,
    Assign,
    Append,
    Arrow,
    Colon,
    Comma,
    Semicolon,
    /// Only one that can end a statement. Its range is the next line's indentation.
    Newline,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// For `Open`, the index of its `Close`. For `Newline`, that of the next one that is indented no deeper.
    pub partner: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub type Keywords = FxHashMap<&'static str, Keyword>;

/// The first token is a `Newline`, and the last is `End`.
pub fn tokenize(text: &str, syntax: &'static Syntax, keywords: &Keywords) -> Vec<Token> {
    let tokens = Vec::with_capacity(text.len() / 6 + 2);
    let mut lexer = Lexer {
        text,
        at: 0,
        syntax,
        keywords,
        tokens,
        open: Vec::new(),
        heredocs_end: 0,
        nested_strings: 0,
        no_regex_before: 0,
    };
    lexer.push(Kind::Newline, 0..0);
    lexer.run(0);
    lexer.push(Kind::End, text.len()..text.len());
    let mut tokens = lexer.tokens;
    let last = tokens.len() as u32 - 1;
    for unclosed in lexer.open {
        tokens[unclosed].partner = last;
    }
    if syntax.blocks == Blocks::Indentation {
        pair_lines(&mut tokens);
    }
    tokens
}

fn pair_lines(tokens: &mut [Token]) {
    let mut waiting: Vec<usize> = Vec::new();
    for index in 0..tokens.len() {
        let token = tokens[index];
        if matches!(token.kind, Kind::Newline | Kind::End) {
            while let Some(line) = waiting.pop_if(|line| tokens[*line].range().len() >= token.range().len()) {
                tokens[line].partner = index as u32;
            }
            waiting.push(index);
        }
    }
}

pub(super) struct Lexer<'a> {
    /// Cut short while a here-document is read.
    pub text: &'a str,
    pub at: usize,
    pub syntax: &'static Syntax,
    keywords: &'a Keywords,
    pub tokens: Vec<Token>,
    /// The indexes of the brackets that are open.
    pub open: Vec<usize>,
    /// Where the here-documents that were opened on this line end.
    pub heredocs_end: usize,
    pub nested_strings: usize,
    /// A line on which a regular expression found no end is not searched again.
    pub no_regex_before: usize,
}

impl Lexer<'_> {
    /// Reads to the end of the text or, inside a string, until only `depth - 1` brackets are left open.
    pub fn run(&mut self, depth: usize) {
        while self.open.len() >= depth
            && let Some(&byte) = self.text.as_bytes().get(self.at)
        {
            match byte {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => self.newline(),
                b'0'..=b'9' => self.take(Kind::Number, self.word_length(self.at)),
                b'(' | b'[' | b'{' => {
                    self.open(byte);
                    self.at += 1;
                }
                b')' | b']' | b'}' => {
                    self.close();
                    self.at += 1;
                }
                b',' => self.take(Kind::Comma, 1),
                _ if self.comment(byte) || self.string(byte) => {}
                _ if byte.is_ascii_alphabetic() || byte >= 0x80 || self.syntax.sigils.as_bytes().contains(&byte) => {
                    self.name();
                }
                _ => self.operator(),
            }
        }
    }

    pub fn rest(&self) -> &[u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    pub fn push(&mut self, kind: Kind, range: Range<usize>) {
        self.tokens.push(Token { kind, start: range.start as u32, end: range.end as u32, partner: 0 });
    }

    pub fn mark(&mut self, kind: Kind) {
        self.push(kind, self.at..self.at);
    }

    pub fn take(&mut self, kind: Kind, length: usize) {
        self.push(kind, self.at..self.at + length);
        self.at += length;
    }

    pub fn open(&mut self, bracket: u8) {
        self.open.push(self.tokens.len());
        self.mark(Kind::Open(bracket));
    }

    pub fn close(&mut self) {
        if let Some(opener) = self.open.pop() {
            self.tokens[opener].partner = self.tokens.len() as u32;
            self.mark(Kind::Close);
        }
    }

    pub fn last(&self) -> Kind {
        self.tokens.last().map_or(Kind::Newline, |token| token.kind)
    }

    pub fn follows_operand(&self) -> bool {
        matches!(self.last(), Kind::Name | Kind::Number | Kind::Text { .. } | Kind::Opaque | Kind::Close)
    }

    pub fn word_length(&self, from: usize) -> usize {
        let rest = self.text.as_bytes().get(from..).unwrap_or_default();
        rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80).count()
    }

    pub fn line_end(&self, from: usize) -> usize {
        let rest = self.text.as_bytes().get(from..).unwrap_or_default();
        memchr::memchr(b'\n', rest).map_or(self.text.len(), |offset| from + offset)
    }

    fn newline(&mut self) {
        let start = (self.at + 1).max(self.heredocs_end).min(self.text.len());
        self.at = start;
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let in_expression = self.open.last().is_some_and(|&opener| {
            self.tokens[opener].kind != Kind::Open(b'{') || self.syntax.language == Language::Python
        });
        let goes_on = matches!(self.last(), Kind::Dot | Kind::Plus | Kind::Or | Kind::Assign | Kind::Arrow);
        let chains = matches!(self.rest(), [b'.', b'a'..=b'z', ..] | [b'-', b'>', ..]);
        // Blank lines and comments say nothing about indentation.
        if self.last() == Kind::Newline && self.tokens.len() > 1 {
            self.tokens.pop();
        }
        if !(in_expression || goes_on || chains) {
            self.push(Kind::Newline, start..self.at);
        }
    }

    fn comment(&mut self, first: u8) -> bool {
        if !b"#/=_?-".contains(&first) || (first == b'#' && self.nested_strings > 0) {
            return false;
        }
        let rest = self.rest();
        let mut comments = self.syntax.block_comments.iter();
        let Some((open, close)) = comments.find(|(open, _)| rest.starts_with(open.as_bytes())) else {
            let is_comment = self.syntax.line_comments.iter().any(|mark| rest.starts_with(mark.as_bytes()));
            if is_comment {
                self.at = self.line_end(self.at);
            }
            return is_comment;
        };
        let starts_line = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
        if matches!(first, b'=' | b'_') && !starts_line {
            return false;
        }
        let length = memchr::memmem::find(&rest[open.len()..], close.as_bytes());
        self.at += length.map_or(rest.len(), |length| open.len() + length + close.len());
        true
    }

    fn name(&mut self) {
        let mut length = 1 + self.word_length(self.at + 1);
        match self.rest() {
            // `$'`, `$#` and their like are variables.
            [b'$', b'\'' | b'"' | b'`' | b'#' | b'/' | b'?' | b'!', ..] if self.syntax.calls_without_parentheses => {
                length = 2;
            }
            rest if self.syntax.language == Language::Ruby && matches!(rest.get(length), Some(b'?' | b'!')) => {
                length += 1
            }
            _ => {}
        }
        let keyword = self.text.get(self.at..self.at + length).and_then(|word| self.keywords.get(word));
        let keyword = keyword.filter(|_| self.last() != Kind::Dot);
        self.take(keyword.map_or(Kind::Name, |&keyword| Kind::Keyword(keyword)), length);
    }

    fn operator(&mut self) {
        let dot_joins = self.syntax.dot_joins;
        let (kind, length) = match self.rest() {
            [b'\\', b'\n', ..] => return self.at += 2,
            // TypeScript's `value!` asserts, and does nothing.
            [b'!', b'.' | b')' | b',' | b';', ..] => return self.at += 1,
            [b'.', b'.', ..] if self.syntax.language == Language::Lua => (Kind::Plus, 2),
            [b':', ..] if self.syntax.language == Language::Lua => (Kind::Dot, 1),
            [b'.', b'.', ..] => (Kind::Operator, self.rest().iter().take_while(|&&byte| byte == b'.').count()),
            [b'.', b'=', ..] | [b'+', b'=', ..] => (Kind::Append, 2),
            [b'.', ..] if dot_joins => (Kind::Plus, 1),
            [b'.', ..] => (Kind::Dot, 1),
            [b'-', b'>', ..] if dot_joins => (Kind::Dot, 2),
            [b'\\', b'A'..=b'Z', ..] if self.last() == Kind::Name => (Kind::Dot, 1),
            [b'?' | b'&', b'.', ..] => (Kind::Dot, 2),
            [b':', b':', ..] if self.syntax.calls_without_parentheses => (Kind::Dot, 2),
            [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] => (Kind::Assign, 3),
            [b'|', b'|', ..] | [b'?', b'?', ..] => (Kind::Or, 2),
            [b'=', b'>', ..] => (Kind::Arrow, 2),
            [b':', b'=', ..] => (Kind::Assign, 2),
            [b'=' | b'!', b'=', b'=', ..] => (Kind::Operator, 3),
            [b'=', b'~', ..] | [_, b'=', ..] if self.rest()[0] != b';' => (Kind::Operator, 2),
            [b'+', b'+', ..] => (Kind::Opaque, 2),
            [b'=', ..] => (Kind::Assign, 1),
            [b'+', ..] => (Kind::Plus, 1),
            [b'/', ..] => (Kind::Slash, 1),
            [b'%', ..] => (Kind::Percent, 1),
            [b'?', ..] => (Kind::Question, 1),
            [b':', ..] => (Kind::Colon, 1),
            [b';', ..] => (Kind::Semicolon, 1),
            _ => (Kind::Operator, 1),
        };
        self.take(kind, length);
    }
}
