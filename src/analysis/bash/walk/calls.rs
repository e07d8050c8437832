//! Simple commands: what a name stands for, and calls of aliases, functions and traps.

use crate::{
    analysis::bash::{
        interpreter::{Call, Interpreter},
        values::{ARGUMENTS, Field, Flow, Jump, State, Status, TRAPS, Variable, flow, holes},
    },
    effects::{Action, Doubt},
    programs::{self, Lookup},
    shell::{self, Word},
};

/// Marks a function that a project's script has defined.
const LENIENT: &str = "lenient";

impl Interpreter<'_> {
    pub fn simple(&mut self, assignments: &[Word], words: &[Word], fields: &[Field], mut state: State) -> Flow {
        if fields.is_empty() {
            assignments.iter().for_each(|word| self.assign(word, &mut state));
            return state.ending(Status::Either);
        }
        let shadowed = state.shadowed.len();
        for word in assignments {
            let name = shell::assigned_name(word.text);
            let current = self.variable(name, &state).unwrap_or_default();
            state.shadow(name, Variable { exported: true, ..current });
            self.assign(word, &mut state);
        }
        let mut flow = self.alias(words, fields, &state);
        // Whether aliases are expanded depends on the shell's mode, so the name's own meaning counts too.
        if flow.is_empty() || programs::describe(&[fields[0].arg()], None).is_some() {
            flow.extend(match state.definition("function", &fields[0].text).cloned() {
                Some(function) => self.call_function(&function, fields, state),
                None => self.builtin_or_program(words, fields, state),
            });
        }
        if !assignments.is_empty() {
            flow.iter_mut().for_each(|state| state.unshadow(shadowed));
        }
        flow
    }

    pub fn builtin_or_program(&mut self, words: &[Word], fields: &[Field], state: State) -> Flow {
        self.builtin(words, fields, state).unwrap_or_else(|mut state| {
            let printed = self.launch(fields, Lookup::Path, &state);
            state.print(&printed);
            state.ending(Status::Either)
        })
    }

    fn alias(&mut self, words: &[Word], fields: &[Field], state: &State) -> Flow {
        let name = words.first().map_or("", |word| word.text);
        let Some(text) = state.definition("alias", name).and_then(|alias| alias.at(Some(0))) else {
            return Flow::new();
        };
        let call = format!("alias {name}");
        if self.is_running(&call) {
            return Flow::new();
        }
        let text = fields[1..].iter().fold(text, |text, field| text + " " + &shell::quote(&field.text));
        self.calling(call, Vec::new(), &mut |this| this.source_text(&text, None, vec![state.clone()]))
    }

    /// A function is kept as its text and where that stands, so that its effects point into it.
    pub fn define_function(&mut self, name: &str, body: Option<&str>, end: usize, state: &mut State) {
        let body = body.map_or(holes::ANY.into(), String::from);
        let offset = self.frame.offset.and_then(|offset| (offset + end).checked_sub(body.len()));
        let place = offset.map_or(String::new(), |offset| format!("{} {offset}", self.frame.document));
        let trust = if self.frame.lenient { LENIENT } else { "" };
        let function = Variable::list(vec![body, place, trust.into()]);
        state.define("function", name, Some(function));
    }

    fn call_function(&mut self, function: &Variable, fields: &[Field], mut state: State) -> Flow {
        let name = &fields[0].text;
        let [body, place, trust] = &*function.values else {
            self.doubt(Doubt::Dynamic, &format!("the function {name}"));
            return state.ending(Status::Either);
        };
        let mut arguments: Vec<String> = fields[1..].iter().map(|field| field.text.clone()).collect();
        let mut earlier = self.calls.iter().filter(|call| call.name == *name);
        if let Some(first) = earlier.next() {
            if self.frame.forks > first.forks && self.frame.branches == first.branches {
                self.emit(Action::Catastrophe { what: format!("the fork bomb {name}") });
                return state.ending(Status::Either);
            }
            // Recursion is followed once more, with arguments that stand for those of any depth.
            if earlier.next().is_some() {
                return state.ending(Status::Either);
            }
            for (argument, before) in arguments.iter_mut().zip(&first.arguments) {
                *argument = holes::cover_paths(&[before, argument]);
            }
        }
        let offset = place.strip_prefix(&format!("{} ", self.frame.document)).and_then(|offset| offset.parse().ok());
        let shadowed = state.shadowed.len();
        state.shadow(ARGUMENTS, Variable::list(arguments.clone()));
        let mut flow = vec![state];
        let mut flow = self.calling(name.clone(), arguments, &mut |this| {
            this.frame.in_function = true;
            this.leniently(trust == LENIENT, |this| this.returnable(body, offset, std::mem::take(&mut flow)))
        });
        flow.iter_mut().for_each(|state| state.unshadow(shadowed));
        self.merge(flow)
    }

    /// Runs a function's body or a sourced file, which `return` ends.
    pub fn returnable(&mut self, text: &str, offset: Option<usize>, flow: Flow) -> Flow {
        let mut flow = self.scoped(|this| {
            (this.frame.can_return, this.frame.loops) = (true, 0);
            this.source_text(text, offset, flow)
        });
        flow.iter_mut().for_each(|state| _ = state.jump.take_if(|jump| *jump == Jump::Return));
        flow
    }

    pub fn is_running(&self, name: &str) -> bool {
        self.calls.iter().any(|call| call.name == name)
    }

    pub fn calling(&mut self, name: String, arguments: Vec<String>, inner: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        self.calls.push(Call { name, arguments, branches: self.frame.branches, forks: self.frame.forks });
        let flow = inner(self);
        self.calls.pop();
        flow
    }

    /// Runs the handlers of a shell that ends, when the variables that they use have their values.
    pub fn run_traps(&mut self, state: &mut State) {
        for handler in state.replace(TRAPS, None).unwrap_or_default().values.iter() {
            self.nested(|this| {
                let flow = this.evaluate(handler, State { jump: None, ..state.clone() });
                this.end_shell(flow)
            });
        }
    }

    /// Ends a shell on each of its ways, and gives what it has printed.
    pub fn end_shell(&mut self, mut flow: Flow) -> String {
        flow.iter_mut().for_each(|state| self.run_traps(state));
        flow::output(flow)
    }

    /// Runs shell code that the command has put together.
    pub fn evaluate(&mut self, code: &str, state: State) -> Flow {
        if code.contains(holes::ANY) && !self.frame.is_fed {
            self.doubt(Doubt::Dynamic, "shell code made of a variable or of a command's output");
        }
        self.source_text(code, None, vec![state])
    }
}
