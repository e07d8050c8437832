//! Works out what a bash command may do, by running it over what is known before it starts.
//!
//! Each way through the command has a [`values::State`] of its own, and what only run time can tell is a hole in a text.

mod builtins;
mod disk;
mod expand;
mod interpreter;
mod replay;
mod run;
mod values;
mod walk;

use interpreter::Interpreter;
pub use replay::Replays;
use values::{State, memory};

use crate::{
    effects::{Effects, ShellState},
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

pub fn analyse(command: &str, start: Start, scope: &Scope, files: &dyn Files, replays: &Replays) -> Effects {
    let fresh = State::new(start.dir);
    let before = match start.shell {
        Some(shell) => memory::recall(shell, &fresh),
        None => vec![fresh.clone()],
    };
    let mut interpreter = Interpreter::new(command, scope, files, Some(replays));
    let mut after = interpreter.source_text(command, Some(0), before);
    after.iter_mut().for_each(|state| interpreter.run_traps(state));
    Effects { shell: start.shell.map(|_| memory::keep(after, &fresh)), ..interpreter.finish() }
}
