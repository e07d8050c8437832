//! Compound commands: groups, conditions and loops.

use super::{
    Arm, Branch, Command, Kind, List, Word,
    parser::{Parsed, Parser, missing},
    words::Position,
};

impl<'a> Parser<'a> {
    pub(super) fn at_compound(&self) -> bool {
        self.peek() == Some(b'(')
            || matches!(self.keyword(), "{" | "if" | "while" | "until" | "for" | "select" | "case" | "[[")
    }

    /// The compound command that comes next, if one does, with its redirections.
    pub(super) fn compound(&mut self) -> Parsed<Option<Command<'a>>> {
        if !self.at_compound() {
            return Ok(None);
        }
        let start = self.at;
        let kind = self.nested(|parser| parser.compound_kind(start))?;
        let mut command = Command { kind, redirects: Vec::new(), span: start..self.at };
        loop {
            self.skip_blanks();
            let Some(redirect) = self.redirect()? else { return Ok(Some(command)) };
            command.redirects.push(redirect);
            command.span.end = self.at;
        }
    }

    fn compound_kind(&mut self, start: usize) -> Parsed<Kind<'a>> {
        if let Some(expression) = self.arithmetic()? {
            return Ok(Kind::Arithmetic(expression));
        }
        match self.take(self.keyword().len().max(1)) {
            "(" => self.body_until(")", start).map(Kind::Subshell),
            "{" => self.body_until("}", start).map(Kind::Group),
            "if" => self.conditional(start),
            "for" | "select" => self.for_loop(start),
            "case" => self.case(start),
            "[[" => self.test(start),
            keyword => {
                let branch = Branch { condition: self.body_until("do", start)?, body: self.body_until("done", start)? };
                Ok(Kind::While { until: keyword == "until", branch })
            }
        }
    }

    fn body_until(&mut self, closer: &'static str, start: usize) -> Parsed<List<'a>> {
        let body = self.body()?;
        self.close(closer, start)?;
        Ok(body)
    }

    fn conditional(&mut self, start: usize) -> Parsed<Kind<'a>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat_keyword("elif") {
            branches.push(Branch { condition: self.body_until("then", start)?, body: self.body()? });
        }
        let otherwise = if self.eat_keyword("else") { self.body()? } else { List::new() };
        self.close("fi", start)?;
        Ok(Kind::If { branches, otherwise })
    }

    fn for_loop(&mut self, start: usize) -> Parsed<Kind<'a>> {
        self.skip_blanks();
        if let Some(header) = self.arithmetic()? {
            return Ok(Kind::ArithmeticFor { header, body: self.loop_body(start)? });
        }
        let name = self.word(Position::Argument)?.text;
        self.skip_lines();
        let mut items = self.eat_keyword("in").then(Vec::new);
        if let Some(items) = &mut items {
            self.skip_blanks();
            while self.at_word() {
                items.push(self.word(Position::Argument)?);
                self.skip_blanks();
            }
        }
        Ok(Kind::For { name, items, body: self.loop_body(start)? })
    }

    fn loop_body(&mut self, start: usize) -> Parsed<List<'a>> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        if self.eat_keyword("{") {
            return self.body_until("}", start);
        }
        self.close("do", start)?;
        self.body_until("done", start)
    }

    fn case(&mut self, start: usize) -> Parsed<Kind<'a>> {
        self.skip_blanks();
        let subject = self.word(Position::Argument)?;
        self.skip_lines();
        self.close("in", start)?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines();
            if self.peek().is_none() || self.keyword() == "esac" {
                break;
            }
            self.eat("(");
            let mut patterns = Vec::new();
            while patterns.is_empty() || self.eat("|") {
                self.skip_blanks();
                patterns.push(self.word(Position::Argument)?);
                self.skip_blanks();
            }
            self.close(")", start)?;
            let body = self.list()?;
            let end = self.eat_any(&[";;&", ";;", ";&"]);
            arms.push(Arm { patterns, body, goes_on: end.ends_with('&') });
            if end.is_empty() {
                break;
            }
        }
        self.close("esac", start)?;
        Ok(Kind::Case { subject, arms })
    }

    /// The grammar inside `[[ ]]` is not checked: bash runs nothing of a test that it cannot parse.
    fn test(&mut self, start: usize) -> Parsed<Kind<'a>> {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines();
            if self.eat_keyword("]]") {
                return Ok(Kind::Test(words));
            }
            let word = if self.peek().is_none() {
                return Err(missing("]]", start));
            } else if words.last().is_some_and(|word| word.text == "=~") {
                self.word(Position::Regex)?
            } else if self.at_word() {
                self.word(Position::Argument)?
            } else {
                match self.eat_any(&["&&", "||", "(", ")", "<", ">"]) {
                    "" => return Err(self.unexpected()),
                    text => Word { text, parts: Vec::new() },
                }
            };
            words.push(word);
        }
    }
}
