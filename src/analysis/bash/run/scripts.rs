//! Shells within the shell: `bash -c`, script files, and `source`.

use std::rc::Rc;

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::{Frame, Input, Interpreter, Origin, Script, fingerprint},
        values::{
            ARGUMENTS, Field, Flow, State, Status, Variable,
            holes::{self, ANY},
        },
    },
    effects::{Access, Doubt, Place},
    paths::{self, Follow},
    programs::{CodeSource, Lookup},
    shell::MOST_BYTES,
};

/// Enough of a file to hold its `#!` line, and to tell a binary.
const HEAD_BYTES: usize = 256;
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ksh", "zsh", "ash"];

impl Interpreter<'_> {
    /// Runs `inner` in a new shell that gets `arguments` as `$0`, `$1` and so on, and gives what it prints.
    pub(super) fn new_shell(
        &mut self,
        arguments: &[Field],
        state: &State,
        inner: &mut dyn FnMut(&mut Self, State) -> Flow,
    ) -> String {
        let mut child = state.child();
        if let Some((name, arguments)) = arguments.split_first() {
            child.set("0", name.text.as_str());
            child.replace(ARGUMENTS, Some(Variable::arguments(arguments)));
        }
        self.scoped(|this| {
            this.frame = Frame { tested: false, can_return: false, in_function: false, loops: 0, ..this.frame.clone() };
            let flow = match child.replace("BASH_ENV", None).and_then(|file| file.at(Some(0))) {
                Some(file) => this.source_file(&[Field::new(file)], child),
                None => vec![child],
            };
            let flow = this.each(flow, inner);
            this.end_shell(flow)
        })
    }

    pub(super) fn run_shell_text(&mut self, code: &str, arguments: &[Field], state: &State) -> String {
        self.new_shell(arguments, state, &mut |this, state| this.evaluate(code, state))
    }

    pub(super) fn run_shell_source(&mut self, source: &CodeSource, arguments: &[Field], run: &Run) -> String {
        let named = |name: Field| [&[name], arguments].concat();
        match (self.code_of(source, run), &run.state) {
            (Input::Nothing, _) => String::new(),
            // Whatever feeds it does so by a way that was not followed.
            (Input::Text(code), state) if code.is_empty() => self.run_shell_text(&ANY.to_string(), &[], state),
            (Input::File(file), state) => self.run_script(&named(file), state),
            (Input::Text(code), state) => self.scoped(|this| {
                this.frame.input = Input::unknown();
                this.run_shell_text(&code, &named(Field::new("bash")), state)
            }),
        }
    }

    /// Runs the file that a command names by its path.
    pub(super) fn execute(&mut self, file: &Field, fields: &[Field], state: &State) -> Option<String> {
        let real = self.real_path(file, state);
        let head = real.as_ref().and_then(|real| self.disk.text(real, HEAD_BYTES)).filter(|head| !head.contains('\0'));
        if !self.is_projects(file, state) {
            // A link to a program, or a copy of one, is that program.
            match real
                .map(|real| self.disk.original(&real))
                .filter(|original| paths::name(original) != paths::name(&file.text))
            {
                Some(original) => {
                    return Some(self.launch(&[&[Field::new(original)], &fields[1..]].concat(), Lookup::Path, state));
                }
                None if file.exact().is_some() => self.doubt(Doubt::Program, &file.text),
                None => self.doubt(Doubt::Dynamic, &file.shown()),
            }
            return None;
        }
        self.run_opaque(&fields[1..], state);
        // Installed tools are no more read than the system's are.
        let is_installed = |path: &&String| path.contains("/node_modules/") || path.contains("venv/bin/");
        let is_written = |path: &String| self.disk.written(path).is_some();
        let head = head.filter(|_| real.as_ref().filter(is_installed).is_none_or(is_written))?;
        let script = [std::slice::from_ref(file), &fields[1..]].concat();
        let line = head.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh");
        let is_name = |word: &&str| paths::name(word) != "env" && !word.starts_with('-') && !word.contains('=');
        let interpreter = paths::name(line.split_whitespace().find(is_name)?);
        if SHELLS.contains(&interpreter) {
            return Some(self.run_script(&script, state));
        }
        let command = [&[Field::new(interpreter)], &script[..]].concat();
        Some(self.launch(&command, Lookup::Project, state))
    }

    /// Whether the file lies where the agent may write, so that running it is running the project's code.
    pub(super) fn is_projects(&self, file: &Field, state: &State) -> bool {
        let is_own = |path: &str| {
            self.scope.protected_root(path).or(self.scope.temp_root(path)).is_some()
                || self.scope.contains(&self.scope.workspace, path)
        };
        match self.place(&holes::absolute(&state.dir, &file.text), Follow::All, file) {
            // Tools that the project installs are often links to a store elsewhere.
            Place::Path { named, real } => {
                is_own(&self.disk.original(&real))
                    || is_own(&named)
                        && ["/node_modules/", "/bin/", "/bazel-"].iter().any(|dir| named.contains(dir))
                        && !self.disk.lacks(&named)
            }
            place => place.bound().is_some_and(is_own),
        }
    }

    /// `words` are a shell script and its arguments.
    fn run_script(&mut self, words: &[Field], state: &State) -> String {
        let file = &words[0];
        if !self.is_projects(file, state) && !file.text.starts_with("/dev/fd/") && file.exact().is_some() {
            self.read(file, Access::Load, state);
            self.doubt(Doubt::Program, &file.text);
        }
        self.new_shell(words, state, &mut |this, state| this.source_file(&words[..1], state))
    }

    /// `words` are a file, and the arguments that it gets while the current shell runs it.
    pub fn source_file(&mut self, words: &[Field], mut state: State) -> Flow {
        let file = &words[0];
        self.read(file, Access::Load, &state);
        let Some(path) = self.real_path(file, &state) else {
            match self.is_projects(file, &state) {
                true => self.run_code(&state),
                false => self.doubt(Doubt::Dynamic, &file.shown()),
            }
            return state.ending(Status::Either);
        };
        if path == "/dev/stdin" || path.starts_with("/dev/fd/") {
            let code = self.disk.written(&path).map(Rc::from).or_else(|| self.input_text());
            return self.evaluate(code.as_deref().unwrap_or(&ANY.to_string()), state);
        }
        let text = if self.is_running(&path) { None } else { self.disk.text(&path, MOST_BYTES) };
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            self.run_inline_code(&state);
            return state.ending(Status::Either);
        };
        if text.lines().any(|line| line.starts_with(ANY)) {
            self.doubt(Doubt::Dynamic, &file.shown());
        }
        let shadowed = state.shadowed.len();
        state.shadow("BASH_SOURCE", Variable::arguments(&words[..1]));
        if words.len() > 1 {
            state.shadow(ARGUMENTS, Variable::arguments(&words[1..]));
        }
        let mut flow = self.run_file(Script::new(path, text.replace("\r\n", "\n")), state);
        flow.iter_mut().for_each(|state| state.unshadow(shadowed));
        flow
    }

    fn run_file(&mut self, script: Script, state: State) -> Flow {
        let script = Rc::new(script);
        let flow = self.calling(script.path.clone(), Vec::new(), &mut |this| {
            this.scoped(|this| {
                this.frame.origin = Origin::Script(Rc::clone(&script), 0..0);
                this.frame.document = fingerprint(&script.text);
                this.leniently(true, |this| this.returnable(&script.text, Some(0), vec![state.clone()]))
            })
        });
        self.run_inline_code(&state);
        flow
    }
}
