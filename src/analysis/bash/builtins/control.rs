//! Builtins that jump, or that run further commands now or later.

use super::Options;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Field, Flow, Jump, State, Status, TRAPS, Variable, holes},
    },
    effects::Doubt,
    paths,
    ports::Files,
    programs::Lookup,
    shell,
};

impl Interpreter<'_> {
    pub(super) fn leave(&mut self, name: &str, arguments: &[Field], mut state: State) -> Flow {
        let number = arguments.first().map(|number| number.text.parse::<usize>().ok());
        let levels = number.flatten().unwrap_or(1).clamp(1, self.frame.loops.max(1));
        let jump = match name {
            "break" if self.frame.loops > 0 => Jump::Break(levels),
            "continue" if self.frame.loops > 0 => Jump::Continue(levels),
            "return" if self.frame.can_return => Jump::Return,
            "exit" => Jump::Exit,
            // Out of place, these only print an error.
            _ => return state.ending(Status::Either),
        };
        if let Some(number) = number {
            state.status = Status::of(number.map(|number| number % 256 == 0));
        }
        self.jump(jump, state)
    }

    pub(super) fn run_further(&mut self, name: &str, arguments: &[Field], mut state: State) -> Flow {
        let options = Options::parse(arguments, "a");
        match (name, options.operands) {
            (_, []) => state.ending(Status::Either),
            ("eval", words) => {
                let code: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
                self.evaluate(&code.join(" "), state)
            }
            ("source" | ".", words) => self.source_file(words, state),
            ("command", [program, ..]) if options.has("vV") => {
                state.print(&self.program_path(program));
                let status = self.finds_program(program, &state);
                state.ending(status)
            }
            ("exec", words) => {
                let printed = self.launch(words, Lookup::Path, &state);
                state.print(&printed);
                self.jump(Jump::Exit, state)
            }
            (_, words) => self.builtin_or_program(&[], words, state),
        }
    }

    /// So that a script's `command -v git || apt install git` is judged by what it does on this machine.
    pub(super) fn finds_program(&self, program: &Field, state: &State) -> Status {
        let dirs = self.scope.env.get("PATH").filter(|_| self.frame.lenient && state.get("PATH").is_none());
        let mut dirs = dirs.into_iter().flat_map(|dirs| dirs.split(':')).filter(|dir| dir.starts_with('/'));
        let name = program.exact().filter(|name| !name.is_empty() && !name.contains('/'));
        let is_found = name.is_some_and(|name| dirs.any(|dir| self.disk.exists(&paths::join(dir, name))));
        Status::of(is_found.then_some(true))
    }

    pub(super) fn trap(&mut self, arguments: &[Field], state: &mut State) {
        let [handler, events @ ..] = Options::parse(arguments, "").operands else { return };
        if handler.text == "-" || events.is_empty() {
            return;
        }
        if events.iter().any(|event| matches!(event.text.to_ascii_uppercase().as_str(), "DEBUG" | "RETURN")) {
            self.evaluate(&handler.text, state.clone());
        }
        if !state.values(TRAPS).contains(&handler.text) {
            let handlers = state.values(TRAPS).iter().chain([&handler.text]).cloned().collect();
            self.set_array(TRAPS, handlers, false, state);
        }
    }

    /// Builtins for people at a prompt. They only list things, unless an option makes them run or write something.
    pub(super) fn interactive(&mut self, fields: &[Field]) {
        let options = Options::parse(&fields[1..], "");
        let is_listing = match fields[0].text.as_str() {
            "compgen" => !options.has("CFW"),
            "history" => !options.has("awrn"),
            "fc" => options.has("l"),
            "jobs" => false,
            _ => options.operands.is_empty(),
        };
        if !is_listing {
            self.begin_step(fields);
            self.doubt(Doubt::Program, &fields[0].text);
        }
    }
}

/// `alias`, `unalias` and `hash -p`, which give a name another meaning.
pub fn rename(builtin: &str, arguments: &[Field], state: &mut State) {
    let options = Options::parse(arguments, if builtin == "hash" { "p" } else { "" });
    for Field { text, .. } in options.operands {
        match (builtin, text.split_once('='), options.value('p')) {
            ("alias", Some((name, value)), _) => state.define("alias", name, Some(Variable::list(vec![value.into()]))),
            ("hash", _, Some(path)) => {
                let path = if holes::is_exact(path) { shell::quote(path) } else { path.into() };
                state.define("alias", text, Some(Variable::list(vec![path.into()])));
            }
            ("unalias", ..) => state.define("alias", text, None),
            _ => {}
        }
    }
}
