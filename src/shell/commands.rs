//! Lists, pipelines, simple commands and function definitions.

use super::{
    Command, Item, Kind, Link, List,
    parser::{Parsed, Parser},
    words::{Position, assignment_length},
};

/// Builtins whose arguments may be array assignments.
const DECLARES: [&str; 8] = ["declare", "typeset", "local", "export", "readonly", "alias", "eval", "let"];

impl<'a> Parser<'a> {
    /// Reads commands up to whatever cannot begin one, which is left for the caller.
    pub(super) fn list(&mut self) -> Parsed<List<'a>> {
        let mut list = List::new();
        let mut link = Link::Next;
        loop {
            self.skip_lines();
            if matches!(link, Link::Next | Link::Background) && self.at_list_end() {
                return Ok(list);
            }
            let (negated, command) = if link == Link::Pipe { (false, self.command()?) } else { self.pipeline_head()? };
            let next = self.link();
            link = next.unwrap_or(Link::Next);
            list.push(Item { negated, command, link });
            if next.is_none() {
                return Ok(list);
            }
        }
    }

    /// A list that may not be empty.
    pub(super) fn body(&mut self) -> Parsed<List<'a>> {
        let list = self.list()?;
        if list.is_empty() { Err(self.unexpected()) } else { Ok(list) }
    }

    fn at_list_end(&self) -> bool {
        matches!(self.ahead(), [] | [b')', ..] | [b';', b';' | b'&', ..])
            || matches!(self.keyword(), "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}")
    }

    fn link(&mut self) -> Option<Link> {
        self.skip_blanks();
        let (length, link) = match self.ahead() {
            [b'&', b'&', ..] => (2, Link::And),
            [b'|', b'|', ..] => (2, Link::Or),
            [b'|', b'&', ..] => (2, Link::Pipe),
            [b'|', ..] => (1, Link::Pipe),
            [b'&', ..] => (1, Link::Background),
            [b';', b';' | b'&', ..] => return None,
            [b';', ..] => (1, Link::Next),
            [b'\n', ..] => (0, Link::Next),
            _ => return None,
        };
        self.at += length;
        Some(link)
    }

    /// The first command of a pipeline, and whether `!` negates the pipeline. `time` changes nothing and is dropped.
    fn pipeline_head(&mut self) -> Parsed<(bool, Command<'a>)> {
        let start = self.at;
        let mut negated = false;
        loop {
            if self.eat_keyword("!") {
                negated = !negated;
            } else if self.eat_keyword("time") {
                for option in ["-p", "--"] {
                    self.skip_blanks();
                    self.eat_keyword(option);
                }
            } else {
                break;
            }
            self.skip_blanks();
        }
        if self.at > start && matches!(self.peek(), None | Some(b';' | b'\n' | b')')) {
            let kind = Kind::Simple { assignments: Vec::new(), words: Vec::new() };
            return Ok((negated, Command { kind, redirects: Vec::new(), span: start..self.at }));
        }
        Ok((negated, self.command()?))
    }

    fn command(&mut self) -> Parsed<Command<'a>> {
        if let Some(command) = self.compound()? {
            return Ok(command);
        }
        let start = self.at;
        match self.keyword() {
            "function" => {
                self.eat("function");
                self.skip_blanks();
                let name = self.word(Position::Argument)?.text;
                self.empty_parentheses();
                self.function(name, start)
            }
            "coproc" => self.nested(Self::coprocess),
            "in" | "!" | "]]" => Err(self.unexpected()),
            _ if self.at_list_end() => Err(self.unexpected()),
            _ => self.simple(),
        }
    }

    fn simple(&mut self) -> Parsed<Command<'a>> {
        let mut span = self.at..self.at;
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let mut position = Position::Command;
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if self.at_word() {
                let word = self.word(position)?;
                if position == Position::Command && assignment_length(word.text).is_some() {
                    assignments.push(word);
                } else {
                    if position == Position::Command {
                        position = if DECLARES.contains(&word.text) { Position::Declared } else { Position::Argument };
                    }
                    words.push(word);
                }
            } else {
                break;
            }
            span.end = self.at;
            self.skip_blanks();
        }
        match words.as_slice() {
            [name] if assignments.is_empty() && redirects.is_empty() && self.empty_parentheses() => {
                self.function(name.text, span.start)
            }
            _ if span.is_empty() => Err(self.unexpected()),
            _ => Ok(Command { kind: Kind::Simple { assignments, words }, redirects, span }),
        }
    }

    fn empty_parentheses(&mut self) -> bool {
        let start = self.at;
        let found = ["(", ")"].iter().all(|bracket| {
            self.skip_blanks();
            self.eat(bracket)
        });
        if !found {
            self.at = start;
        }
        found
    }

    fn function(&mut self, name: &'a str, start: usize) -> Parsed<Command<'a>> {
        self.skip_lines();
        let pending = self.pending.len();
        let span = self.compound()?.ok_or_else(|| self.unexpected())?.span;
        let body = (self.pending.len() <= pending).then(|| &self.text[span.clone()]);
        Ok(Command { kind: Kind::Function { name, body }, redirects: Vec::new(), span: start..span.end })
    }

    fn coprocess(&mut self) -> Parsed<Command<'a>> {
        let start = self.at;
        self.eat("coproc");
        self.skip_blanks();
        let unnamed = self.at;
        // A name is only one if a compound command follows it.
        if !self.at_compound() {
            self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            self.take_while(|byte| matches!(byte, b' ' | b'\t'));
            if !self.at_compound() {
                self.at = unnamed;
            }
        }
        let command = Box::new(self.command()?);
        Ok(Command { span: start..command.span.end, kind: Kind::Coprocess(command), redirects: Vec::new() })
    }
}
