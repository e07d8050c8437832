//! Programs that are named by their path, and that the table does not describe.

use std::slice;

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Field, State, holes},
    },
    effects::{Doubt, Place},
    paths::{self, Follow},
    programs::Lookup,
};

/// Enough of a file to hold its `#!` line, and to tell a binary.
const HEAD_BYTES: usize = 256;
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ksh", "zsh", "ash"];
/// A project's installed tools lie in these, often as links to a store elsewhere.
const TOOL_FOLDERS: [&str; 3] = ["/node_modules/", "/bin/", "/bazel-"];

impl Interpreter<'_> {
    /// Runs `file` with the arguments in `fields`, and gives what it prints if that is known.
    pub(super) fn execute(&mut self, file: &Field, fields: &[Field], state: &State) -> Option<String> {
        let real = self.real_path(file, state);
        let is_projects = self.is_projects(file, state);
        let interpreter = real.as_ref().and_then(|real| self.interpreter(real, is_projects));
        if !is_projects && interpreter.is_none() {
            return self.execute_foreign(file, real, &fields[1..], state);
        }
        let Some(interpreter) = interpreter else {
            self.run_unread(&file.text, &fields[1..], state);
            return None;
        };
        self.run_opaque(&fields[1..], state);
        let script = [slice::from_ref(file), &fields[1..]].concat();
        Some(match interpreter {
            shell if SHELLS.contains(&shell.as_str()) => self.run_script(&script, state),
            other => {
                let lookup = if is_projects { Lookup::Project } else { Lookup::Path };
                self.launch(&[vec![Field::new(other)], script].concat(), lookup, state)
            }
        })
    }

    /// Whether the file lies where the agent may write, so that running it is running the project's code.
    pub(super) fn is_projects(&self, file: &Field, state: &State) -> bool {
        match self.place(&holes::absolute(&state.dir, &file.text), Follow::All, file) {
            Place::Path { named, real } => {
                let is_tool = || TOOL_FOLDERS.iter().any(|folder| named.contains(folder)) && !self.disk.lacks(&named);
                self.is_own(&self.disk.original(&real)) || self.is_own(&named) && is_tool()
            }
            place => place.bound().is_some_and(|dir| self.is_own(dir)),
        }
    }

    /// The name of the program that runs the script at `path`. Installed tools are not read, nor are binaries.
    fn interpreter(&self, path: &str, is_projects: bool) -> Option<String> {
        let tools = if is_projects { "venv/bin/" } else { "bin/" };
        let is_installed = path.contains("/node_modules/") || self.disk.original(path).contains(tools);
        if is_installed && self.disk.written(path).is_none() {
            return None;
        }
        let head = self.disk.text(path, HEAD_BYTES).filter(|head| !head.contains('\0'))?;
        let line = head.lines().next()?.strip_prefix("#!").or(is_projects.then_some("sh"))?;
        let is_name = |word: &&str| paths::name(word) != "env" && !word.starts_with('-') && !word.contains('=');
        line.split_whitespace().find(is_name).map(|program| paths::name(program).into())
    }

    /// A link to a program, or a copy of one, is that program.
    fn execute_foreign(
        &mut self,
        file: &Field,
        real: Option<String>,
        arguments: &[Field],
        state: &State,
    ) -> Option<String> {
        let original = real.map(|real| self.disk.original(&real));
        match original.filter(|original| paths::name(original) != paths::name(&file.text)) {
            Some(original) => {
                return Some(self.launch(&[&[Field::new(original)], arguments].concat(), Lookup::Path, state));
            }
            None if file.exact().is_some() => self.doubt(Doubt::Program, &file.text),
            None => self.doubt(Doubt::Dynamic, &file.shown()),
        }
        None
    }
}
