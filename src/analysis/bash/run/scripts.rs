//! Shells within the shell: `bash -c`, script files, and `source`.

use std::rc::Rc;

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::{Frame, Input, Interpreter, Origin, Script, fingerprint},
        values::{ARGUMENTS, Field, Flow, State, Status, Variable, holes::ANY},
    },
    effects::{Access, Doubt},
    programs::CodeSource,
    shell::MOST_BYTES,
};

/// Set once a project's file has been sourced that cannot be read yet. An unknown name may be a function of it.
pub const UNSEEN_FUNCTIONS: &str = "unseen functions";

/// Wherever these are installed, they only set a toolchain up: `source "$(poetry env info -p)/bin/activate"`.
const SET_UP_SCRIPTS: [&str; 4] = ["/bin/activate", "/conda.sh", "/nvm.sh", "/sdkman-init.sh"];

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

    /// `words` are a shell script and its arguments.
    pub(super) fn run_script(&mut self, words: &[Field], state: &State) -> String {
        let file = &words[0];
        let is_projects = self.is_projects(file, state);
        if !is_projects && file.exact().is_some() && self.kind(file, state).is_none() {
            self.doubt(Doubt::Program, &file.text);
        }
        let replayed = if is_projects { self.replay_script(words, state) } else { None };
        replayed.unwrap_or_else(|| self.follow_script(words, is_projects, state))
    }

    pub fn follow_script(&mut self, words: &[Field], is_projects: bool, state: &State) -> String {
        self.new_shell(words, state, &mut |this, state| {
            let mut flow = this.read_script(&words[..1], is_projects, state);
            // Its traps are the script's own code too.
            this.leniently(is_projects, |this| flow.iter_mut().for_each(|state| this.run_traps(state)));
            flow
        })
    }

    /// `words` are a file, and the arguments that it gets while the current shell runs it.
    pub fn source_file(&mut self, words: &[Field], state: State) -> Flow {
        self.read_script(words, true, state)
    }

    fn read_script(&mut self, words: &[Field], lenient: bool, mut state: State) -> Flow {
        let file = &words[0];
        self.read(file, Access::Load, &state);
        let Some(path) = self.real_path(file, &state) else {
            match self.is_projects(file, &state) || SET_UP_SCRIPTS.iter().any(|name| file.text.ends_with(name)) {
                true => self.run_code(&state),
                false => self.doubt(Doubt::Dynamic, &file.shown()),
            }
            return state.ending(Status::Either);
        };
        if path == "/dev/stdin" || path.starts_with("/dev/fd/") {
            let code = self.disk.written(&path).map(Rc::from).or_else(|| self.input_text());
            return self.evaluate(code.as_deref().unwrap_or(&ANY.to_string()), state);
        }
        // A project's script is read up to the limit. With one byte more, the parser refuses any other.
        let text =
            if self.is_running(&path) { None } else { self.disk.text(&path, MOST_BYTES + usize::from(!lenient)) };
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            let is_unseen = self.is_own(&path) && (self.disk_is_stale || self.disk.lacks(&self.scope.workspace));
            if is_unseen && !self.is_running(&path) {
                state.set_option(UNSEEN_FUNCTIONS, true);
            }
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
        let mut flow = self.run_file(Script::new(path, text.replace("\r\n", "\n")), lenient, state);
        flow.iter_mut().for_each(|state| state.unshadow(shadowed));
        flow
    }

    fn run_file(&mut self, script: Script, lenient: bool, state: State) -> Flow {
        let script = Rc::new(script);
        let flow = self.calling(script.path.clone(), Vec::new(), &mut |this| {
            this.scoped(|this| {
                this.frame.origin = Origin::Script(Rc::clone(&script), 0..0);
                this.frame.document = fingerprint(&script.text);
                this.leniently(lenient, |this| this.returnable(&script.text, Some(0), vec![state.clone()]))
            })
        });
        self.run_inline_code(&state);
        flow
    }
}
