//! Project code, whose doings cannot be read off the command.

use std::rc::Rc;

use crate::{
    analysis::bash::{
        interpreter::{Interpreter, Origin},
        values::{Field, State},
    },
    effects::{Access, Action, Source},
    ports::FileKind,
    programs,
};

impl Interpreter<'_> {
    pub(super) fn run_opaque(&mut self, arguments: &[Field], state: &State) {
        arguments.iter().for_each(|argument| self.mention(argument, state));
        self.run_code(state);
    }

    pub(super) fn run_code(&mut self, state: &State) {
        self.emit(Action::RunCode { dir: self.here(state) });
        self.write_output_dirs(state);
        self.contact_addresses(state);
    }

    /// Code that has been read in full may run anywhere: its writes outside are findings of their own.
    pub(super) fn run_inline_code(&mut self, state: &State) {
        let here = self.here(state);
        let is_own = here.bound().is_some_and(|dir| self.is_own(dir));
        self.emit(if is_own { Action::RunCode { dir: here } } else { self.code_in_workspace() });
    }

    /// Whether `path` lies in the workspace, or elsewhere where the agent may write.
    pub(super) fn is_own(&self, path: &str) -> bool {
        let scope = self.scope;
        scope.contains(&scope.workspace, path) || scope.protected_root(path).or(scope.temp_root(path)).is_some()
    }

    /// A word that a program is given. It only matters if it is a hidden file or a web address.
    pub(super) fn mention(&mut self, word: &Field, state: &State) {
        let is_flag = word.text.starts_with('-');
        let value = word.with(if is_flag { word.text.split_once('=').unwrap_or_default().1 } else { &word.text });
        if is_web_address(&value.text) {
            return self.mention_address(&value);
        }
        let could_be_file = value.exact().is_some_and(|text| text.contains(['.', '/', '_']) && !text.contains('\n'));
        if could_be_file && self.kind(&value, state) != Some(FileKind::Dir) {
            self.read(&value, Access::Load, state);
        }
    }

    /// As likely a request as one that a scan finds. In a project's own scripts it is more often a setting.
    pub(super) fn mention_address(&mut self, address: &Field) {
        if self.frame.lenient {
            return;
        }
        self.scoped(|this| {
            this.frame.origin =
                Origin::Found(Rc::new(Source { file: None, line: 1, excerpt: address.shown(), scanned: true }));
            this.emit(Action::Network(programs::connection_to(address.arg())));
        });
    }
}

pub(super) fn is_web_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}
