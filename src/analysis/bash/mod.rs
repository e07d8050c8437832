//! Works out what a bash command may do, by running it over what is known before it starts.

use crate::{
    effects::{Action, Doubt, Effect, Effects, ShellState},
    ports::Files,
    settings::Scope,
};

/// Where a command begins.
#[derive(Clone, Copy, Debug)]
pub struct Start<'a> {
    /// The absolute folder in which a new shell starts.
    pub dir: &'a str,
    /// Set for the persistent shell, which then gets its next state in [`Effects::shell`].
    pub shell: Option<&'a ShellState>,
}

pub fn analyse(command: &str, _start: Start, _scope: &Scope, _files: &dyn Files) -> Effects {
    let action = Action::unknown(Doubt::Dynamic, command);
    Effects { list: vec![Effect { action, step: None, span: 0..command.len(), source: None }], ..Effects::default() }
}
