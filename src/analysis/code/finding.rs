//! What the readers of code, task files and git's arguments take and give back.

use crate::{
    effects::{Access, Action, Change, Source},
    paths,
    ports::Files,
    programs::Arg,
    settings::Scope,
    shell,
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

/// Stands in a text for a part that is only known at run time.
pub(super) const HOLE: char = '\0';

pub(super) fn with_hole(arg: &Arg) -> String {
    if arg.complete { arg.text.into() } else { format!("{}{HOLE}", arg.text) }
}

impl Commands {
    /// `text` may have holes.
    pub(super) fn new(text: &str, dir: Option<String>, best_effort: bool) -> Self {
        Self { text: text.replace(HOLE, &format!("${{{RUNTIME_VALUE}}}")), dir, best_effort }
    }
}

/// `args` as shell text.
pub fn command_line(args: &[Arg]) -> String {
    let word = |arg: &Arg| match arg.complete {
        true => shell::quote(arg.text).into(),
        false => format!("{}\"${RUNTIME_VALUE}\"", shell::quote(arg.text)),
    };
    args.iter().map(word).collect::<Vec<String>>().join(" ")
}

impl Finding {
    /// Commands that stand in a task file.
    pub(super) fn task(commands: Commands, file: &str, line: usize, name: &str) -> Self {
        let source = Source { file: Some(file.into()), line, excerpt: name.into(), scanned: false };
        Self { what: Found::Shell(commands), source: Some(source) }
    }
}

impl Context<'_> {
    pub(super) fn absolute(&self, path: &str) -> Option<String> {
        Some(paths::join(if path.starts_with('/') { "/" } else { self.dir? }, path))
    }

    /// The value that the command gave the variable: `Some(None)` if it is only known at run time.
    pub(in crate::analysis) fn exported(&self, name: &str) -> Option<Option<&str>> {
        self.exported.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_deref())
    }
}

impl From<Found> for Finding {
    fn from(what: Found) -> Self {
        Self { what, source: None }
    }
}
