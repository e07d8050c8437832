//! Places what the readers of code, task files and git's arguments have found.

use std::rc::Rc;

use crate::{
    analysis::{
        bash::{
            interpreter::{Input, Interpreter, Origin},
            values::{
                Field, Flow, State,
                holes::{self, ANY, DIRS},
            },
        },
        code::{Commands, Context, Finding, Found, RUNTIME_VALUE, Target},
    },
    effects::Place,
};

impl Interpreter<'_> {
    /// Puts a question to a reader, for a program that starts in `state`.
    pub(super) fn ask<T>(&self, state: &State, reader: &dyn Fn(&Context) -> T) -> T {
        let here = self.here(state);
        let dir = if let Place::Path { real, .. } = &here { Some(real.as_str()) } else { None };
        let exported = state.variables.iter().filter(|(name, variable)| variable.exported && !name.contains(' '));
        let exported: Vec<_> = exported
            .filter_map(|(name, variable)| {
                Some((name.to_string(), Some(variable.at(Some(0))?).filter(|value| holes::is_exact(value))))
            })
            .collect();
        reader(&Context { dir, exported: &exported, scope: self.scope, files: &self.disk })
    }

    pub(super) fn place_findings(&mut self, findings: Vec<Finding>, arguments: &[Field], state: &State) {
        let field = |target: Target| match target {
            Target::Path(path) => Field::new(path),
            Target::Below(dir) => Field::new(format!("{dir}/{DIRS}")),
            Target::Argument(index) => arguments.get(index).cloned().unwrap_or_else(|| Field::new(ANY)),
        };
        for Finding { what, source } in findings {
            self.scoped(|this| {
                let is_projects = source.as_ref().is_some_and(|source| source.file.is_some());
                let is_in_scanned = matches!(&this.frame.origin, Origin::Found(outer) if outer.scanned);
                if let Some(source) = source.filter(|source| source.scanned || !is_in_scanned) {
                    this.frame.origin = Origin::Found(Rc::new(source));
                }
                match what {
                    Found::Action(action) => this.emit(action),
                    Found::Read(target, access) => this.read(&field(target), access, state),
                    Found::Write(target, change) => {
                        this.maybe(&mut |this| _ = this.write(&field(target.clone()), change, state))
                    }
                    Found::Shell(commands) => {
                        this.leniently(commands.best_effort || is_projects, |this| this.run_found(&commands, state));
                    }
                }
            });
        }
    }

    fn run_found(&mut self, commands: &Commands, state: &State) {
        let mut state = State { output: None, ..state.clone() };
        if let Some(dir) = &commands.dir {
            state.dir = holes::tidy(&holes::absolute(&state.dir, dir)).into();
        }
        let call = format!("{}\0{}", state.dir, commands.text);
        if self.is_running(&call) {
            return;
        }
        self.frame.input = Input::Nothing;
        self.calling(call, Vec::new(), &mut |this| {
            this.maybe(&mut |this| {
                this.new_shell(&[], &state, &mut |this, mut state| {
                    state.set(RUNTIME_VALUE, ANY);
                    this.source_text(&commands.text, None, vec![state])
                });
            });
            Flow::new()
        });
    }
}
