//! Finds the commands of a `sed` program that reach beyond its input and output.

use super::{Commands, Found, Target};
use crate::effects::{Access, Action, Change, Doubt};

/// Where GNU and BSD differ, the program is read in the way that finds more.
pub fn scan(program: &str) -> Vec<Found> {
    let mut reader = Reader { rest: program };
    let (mut found, mut is_valid) = (Vec::new(), true);
    while let Some(command) = reader.next_char() {
        match command {
            '/' => reader.skip_past('/', true),
            '\\' => {
                let delimiter = reader.next_char().unwrap_or('/');
                reader.skip_past(delimiter, true);
            }
            's' | 'y' => {
                let delimiter = reader.next_char().unwrap_or('/');
                reader.skip_past(delimiter, command == 's');
                reader.skip_past(delimiter, false);
                // A `w` flag is then read as the command that it resembles.
                if reader.take_while(|flag| flag.is_ascii_digit() || "gpiImMe".contains(flag)).contains('e') {
                    found.push(runs_input());
                }
            }
            'w' | 'W' => found.push(Found::Write(Target::Path(reader.line().into()), Change::InPlace)),
            'r' | 'R' => found.push(Found::Read(Target::Path(reader.line().into()), Access::Contents)),
            'e' => found.push(match reader.line() {
                "" => runs_input(),
                text => Found::Shell(Commands::new(text, None, false)),
            }),
            'a' | 'i' | 'c' => while reader.line().bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {},
            ':' | 'b' | 't' | 'T' | 'v' => drop(reader.take_while(|next| !matches!(next, ';' | '\n'))),
            '#' => drop(reader.line()),
            '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' | '}' => {
                is_valid &= !reader.rest.trim_start_matches([' ', '\t']).starts_with(char::is_alphanumeric);
            }
            _ => is_valid &= command.is_ascii_digit() || command.is_whitespace() || "$,!~+;{IMlLqQ".contains(command),
        }
    }
    // Text whose lines lack their backslashes is taken for commands. Then sed stops before it runs anything.
    found.retain(|one| is_valid || matches!(one, Found::Read(..) | Found::Write(..)));
    found
}

fn runs_input() -> Found {
    Found::Action(Action::unknown(Doubt::Dynamic, "sed's e, which runs lines of its input"))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len()));
        taken
    }

    fn line(&mut self) -> &'a str {
        let line = self.take_while(|next| next != '\n');
        self.next_char();
        line.trim()
    }

    /// In a regular expression, a bracket may hold the delimiter.
    fn skip_past(&mut self, delimiter: char, is_regex: bool) {
        while let Some(next) = self.next_char().filter(|&next| next != delimiter) {
            if next == '\\' {
                self.next_char();
            } else if next == '[' && is_regex {
                self.skip_bracket();
            }
        }
    }

    fn skip_bracket(&mut self) {
        self.rest = self.rest.strip_prefix('^').unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix(']').unwrap_or(self.rest);
        while let Some(next) = self.next_char().filter(|next| !matches!(next, ']' | '\n')) {
            if next == '[' && self.rest.starts_with(':') {
                self.take_while(|next| next == ':' || next.is_ascii_alphabetic());
                self.rest = self.rest.strip_prefix(']').unwrap_or(self.rest);
            }
        }
    }
}
