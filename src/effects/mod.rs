//! What a call would do: the one vocabulary between analysis and everything that judges, saves or confines.

mod action;
mod call;
mod place;

use std::ops::Range;

pub use action::{Access, Action, Change, Connection, Doubt, GitUse, Purpose};
pub use call::{Call, ShellState};
pub use place::Place;
/// Everything that one call may do, on any path through it.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub list: Vec<Effect>,
    pub steps: Vec<Step>,
    /// Text that the call spells out and puts in a file, for the check that no mask is written back.
    pub texts: Vec<WrittenText>,
    /// Something may go on running after the call has returned.
    pub background: bool,
    /// What a persistent shell holds once the call has run.
    pub shell: Option<ShellState>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub action: Action,
    /// The index of the step that does it. `None` for the shell's own doing, such as a redirection, and for file tools.
    pub step: Option<usize>,
    /// The part of the call's command that leads to it, in bytes. Empty for tools that take no command.
    pub span: Range<usize>,
    /// Where it was found, if not in the command itself.
    pub source: Option<Source>,
}

/// One program that is started.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The program and its arguments after expansion. A word that is only known at run time is as it was written.
    pub words: Vec<String>,
    /// The step that starts this one: a wrapper such as `timeout`, a shell, or a task runner.
    pub parent: Option<usize>,
}

/// A line of a script, a `package.json` or a Makefile, or of inline code.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// `None` for inline code and here-documents.
    pub file: Option<String>,
    pub line: usize,
    /// The construct that was found, such as `requests.get(…)`.
    pub excerpt: String,
    /// True for Python, JavaScript, Ruby and Perl, which are scanned; false for shell, which is analysed.
    pub scanned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenText {
    /// The real path of the file.
    pub path: String,
    pub text: String,
    /// What an edit replaces. `None` if the text is the whole file, and empty if it is only added.
    pub replaces: Option<String>,
}

impl Effect {
    /// Whether `path` is only one of the things that a wildcard in `command` happened to match.
    pub fn matched_by_wildcard(&self, command: &str, path: &str) -> bool {
        // This is asked for each operand, so searching a huge command would take quadratic time.
        let part = command.get(self.span.clone()).filter(|part| part.len() <= 16 << 10).unwrap_or_default();
        let name = crate::paths::name(path);
        part.contains('*') && !part.contains(name.get(..4).unwrap_or(name)) && !part.contains(".git")
    }
}

impl Effects {
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.list.iter().map(|effect| &effect.action)
    }

    /// Whether code runs whose doings cannot be read off the command.
    pub fn runs_code(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::RunCode { .. }))
    }

    /// The step at `index`, then each step that started it.
    pub fn lineage(&self, index: Option<usize>) -> impl Iterator<Item = &Step> {
        let step = |index: Option<usize>| self.steps.get(index?);
        std::iter::successors(step(index), move |child| step(child.parent))
    }
}
