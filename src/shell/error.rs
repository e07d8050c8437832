use super::{MOST_BYTES, MOST_NESTING};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// The byte at which the fault lies.
    pub at: usize,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Unexpected(String),
    UnexpectedEnd,
    /// The text ends before this closes what was opened at the error's position.
    Missing(&'static str),
    TooLong,
    TooDeep,
}

impl ParseError {
    pub fn is_limit(&self) -> bool {
        matches!(self.problem, Problem::TooLong | Problem::TooDeep)
    }

    /// What is wrong and where, given the text that was parsed.
    pub fn describe(&self, text: &str) -> String {
        let what = match &self.problem {
            Problem::TooLong => return format!("the command is longer than {} MiB", MOST_BYTES >> 20),
            Problem::TooDeep => format!("nesting deeper than {MOST_NESTING} levels"),
            Problem::Unexpected(token) => format!("unexpected `{token}`"),
            Problem::UnexpectedEnd => "unexpected end".into(),
            Problem::Missing(closer) => format!("no `{closer}` closes what begins"),
        };
        let before = text.get(..self.at).unwrap_or(text);
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        format!("{what} at line {line}, column {column}")
    }
}
