//! What the readers of code, task files and git's arguments take and give back.

use crate::{
    effects::{Access, Action, Change, Source},
    ports::Files,
    settings::Scope,
};

/// Where a program is started.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The real path of its working folder, if that is known.
    pub dir: Option<&'a str>,
    /// The variables that the command itself has exported to it. `None` is a value only known at run time.
    pub exported: &'a [(String, Option<String>)],
    pub scope: &'a Scope,
    pub files: &'a dyn Files,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub what: Found,
    /// `None` if it follows from the command's own words.
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    Action(Action),
    Read(Target, Access),
    Write(Target, Change),
    /// For the caller to analyse, in a shell of its own.
    Shell(Commands),
}

/// A path that is still to be placed. Text is absolute, or relative to the program's working folder, and literal.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Path(String),
    /// Something below this folder.
    Below(String),
    /// The argument at this index, which is only known at run time.
    Argument(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Commands {
    pub text: String,
    /// Where they start, spelt as a [`Target::Path`] is. `None` is the program's own working folder.
    pub dir: Option<String>,
    /// Set for a project's own subprocess calls, which count only for what they plainly do: an unknown program or
    /// a place that cannot be bounded is then no finding.
    pub best_effort: bool,
}

/// The shell variable that stands in [`Commands::text`] for a value that is only known at run time.
pub const RUNTIME_VALUE: &str = "RUNTIME_VALUE";

impl Context<'_> {
    /// The value that the command gave the variable: `Some(None)` if it is only known at run time.
    pub(crate) fn exported(&self, name: &str) -> Option<Option<&str>> {
        self.exported.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_deref())
    }
}

impl From<Found> for Finding {
    fn from(what: Found) -> Self {
        Self { what, source: None }
    }
}
