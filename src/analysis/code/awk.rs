//! Finds the redirections, pipes and `system` calls of an `awk` program.

use rustc_hash::FxHashMap;

use super::{
    Arg, Commands, Found, Target,
    finding::{HOLE, with_hole},
};
use crate::effects::{Access, Action, Change, Doubt, Place, Purpose};

const LONGEST_TEXT: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Text(&'a str),
    /// A name, number, field or regular expression.
    Word(&'a str),
    Sign(u8),
}

pub fn scan(program: &str, args: &[Arg]) -> Vec<Found> {
    if !program.contains(['>', '|', '<']) && !program.contains("system") {
        return Vec::new();
    }
    let tokens = tokenize(program);
    let mut scan = Scan::default();
    for arg in args {
        if let Some((name, text)) = arg.text.split_once('=') {
            scan.variables.insert(name.strip_prefix("-v").unwrap_or(name), with_hole(&Arg { text, ..*arg }));
        }
    }
    for statement in tokens.split(|token| matches!(token, Token::Sign(b';' | b'\n' | b'{' | b'}'))) {
        scan.statement(statement);
    }
    scan.found
}

#[derive(Default)]
struct Scan<'a> {
    variables: FxHashMap<&'a str, String>,
    found: Vec<Found>,
}

impl<'a> Scan<'a> {
    fn statement(&mut self, tokens: &[Token<'a>]) {
        // In a `print`, a `>` outside brackets redirects. Anywhere else it compares.
        let (mut depth, mut printing_at, mut operand_start) = (0_isize, None, 0);
        for (index, &token) in tokens.iter().enumerate() {
            let after = &tokens[index + 1..];
            match (token, after) {
                (Token::Word("print" | "printf"), _) => printing_at = Some(depth),
                (Token::Word("system"), [Token::Sign(b'('), ..]) => self.run(&self.text(after)),
                (Token::Word("getline"), [Token::Sign(b'<'), file @ ..] | [_, Token::Sign(b'<'), file @ ..]) => {
                    self.open(&self.text(file), false);
                }
                (Token::Word(name), [Token::Sign(b'='), value @ ..]) => {
                    drop(self.variables.insert(name, self.text(value)))
                }
                (Token::Sign(b'|'), [Token::Word("getline"), ..]) => {
                    self.run(&self.text(&tokens[operand_start..index]))
                }
                (Token::Sign(b'|'), _) => self.run(&self.text(after)),
                (Token::Sign(b'>'), _) if printing_at == Some(depth) => self.open(&self.text(after), true),
                (Token::Sign(b'(' | b'['), _) => depth += 1,
                (Token::Sign(b')' | b']'), _) => depth -= 1,
                _ => {}
            }
            let is_grouping = matches!(token, Token::Sign(b'(')) && !matches!(after, [Token::Sign(b'('), ..]);
            if is_grouping || matches!(token, Token::Sign(b'=' | b'&' | b'|')) {
                operand_start = index + 1;
            }
        }
    }

    /// The concatenation with which `tokens` begin.
    fn text(&self, tokens: &[Token]) -> String {
        let (mut text, mut depth, mut is_format) = (String::new(), 0_usize, false);
        for token in tokens.iter().take(64) {
            match *token {
                Token::Word("sprintf") => is_format = true,
                Token::Text(format) if is_format => return text + &with_holes_for_fields(format),
                Token::Text(piece) => text += &piece.replace("\\\"", "\"").replace("\\n", "\n"),
                Token::Word(word) => match self.variables.get(word) {
                    Some(value) if text.len() + value.len() < LONGEST_TEXT => text += value,
                    _ if text.ends_with(HOLE) => {}
                    _ => text.push(HOLE),
                },
                Token::Sign(b'(' | b'[') => depth += 1,
                Token::Sign(b')' | b']') if depth > 1 => depth -= 1,
                Token::Sign(b')' | b']' | b'>' | b'<' | b'|' | b'&' | b',') if depth == 0 => break,
                Token::Sign(b')' | b']') => depth = 0,
                Token::Sign(_) => {}
            }
        }
        text
    }

    fn run(&mut self, command: &str) {
        self.found.push(match command.trim_start().starts_with(HOLE) {
            true => Found::Action(Action::unknown(Doubt::Dynamic, "a command that awk puts together")),
            // A shell would run whatever is printed to it.
            false if matches!(command.trim(), "sh" | "bash" | "/bin/sh" | "/bin/bash") => return self.run("\0"),
            false => Found::Shell(Commands::new(command, None, false)),
        });
    }

    fn open(&mut self, path: &str, writes: bool) {
        let target = match path.split_once(HOLE) {
            _ if path.starts_with("/inet") => return self.found.push(Found::Action(Action::network(Purpose::Request))),
            None => Target::Path(path.into()),
            // A name that is all taken from the input could be any path. `$1 ".txt"` is the usual way to split a file.
            Some(("", "")) if writes => {
                let place = Place::unknown("a file that awk names");
                return self.found.push(Found::Action(Action::Write { place, change: Change::InPlace }));
            }
            Some((start, _)) => Target::Below(start.rfind('/').map_or(".", |slash| &start[..=slash]).into()),
        };
        self.found.push(if writes {
            Found::Write(target, Change::InPlace)
        } else {
            Found::Read(target, Access::Contents)
        });
    }
}

fn with_holes_for_fields(format: &str) -> String {
    let mut pieces = format.split('%');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, field| text + "\0" + field.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest))
}

fn tokenize(program: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at, bytes) = (Vec::new(), 0, program.as_bytes());
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | 0x80..);
    while let Some(&byte) = bytes.get(at) {
        let last = tokens.last().copied();
        let follows_operand = match last {
            Some(Token::Word("print" | "printf" | "return" | "case")) | None => false,
            Some(Token::Sign(sign)) => matches!(sign, b')' | b']'),
            Some(_) => true,
        };
        let (token, length) = match &bytes[at..] {
            [b' ' | b'\t' | b'\r', ..] => (None, 1),
            [b'\\', b'\n', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => (None, 2),
            [b'\n', ..] if matches!(last, Some(Token::Sign(b',' | b'&'))) => (None, 1),
            [b'#', rest @ ..] => (None, 1 + rest.iter().take_while(|&&byte| byte != b'\n').count()),
            [b'"', rest @ ..] => {
                let length = quoted_length(rest, b'"');
                (program.get(at + 1..at + 1 + length).map(Token::Text), length + 2)
            }
            [b'/', rest @ ..] if !follows_operand => (Some(Token::Word("/")), quoted_length(rest, b'/') + 2),
            [b'|', b'|', ..] | [b'&', b'&', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Some(Token::Sign(b'&')), 2),
            [b'>', b'>', ..] | [b'|', b'&', ..] => (Some(Token::Sign(byte)), 2),
            rest => match rest.iter().take_while(is_word).count() {
                0 => (Some(Token::Sign(byte)), 1),
                length => (program.get(at..at + length).map(Token::Word), length),
            },
        };
        tokens.extend(token);
        at += length;
    }
    tokens
}

/// How far it is to the closing `mark`, or to the end of the line.
fn quoted_length(rest: &[u8], mark: u8) -> usize {
    let (mut length, mut in_bracket) = (0, false);
    while let Some(&byte) = rest.get(length).filter(|&&byte| (byte != mark || in_bracket) && byte != b'\n') {
        in_bracket = mark == b'/' && (byte == b'[' || (in_bracket && byte != b']'));
        length += if byte == b'\\' { 2 } else { 1 };
    }
    length.min(rest.len())
}
