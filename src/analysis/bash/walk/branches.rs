//! `if` and `case`, and what it takes to follow both sides of a choice.

use std::mem;

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Flow, Jump, State, Status, flow},
    },
    shell::{Arm, Branch, Item, Word},
};

impl Interpreter<'_> {
    /// Like [`flow::split`], but the chosen side is never left without a state to be judged in.
    pub fn split(&mut self, flow: Flow, wanted: Status) -> (Flow, Flow) {
        let (mut chosen, others) = flow::split(flow, wanted);
        if chosen.is_empty() {
            chosen.extend(others.first().and_then(|state| self.stand_in(state)));
        }
        (chosen, others)
    }

    /// A state for commands that seem never to run. A project's script is only judged by those that may.
    fn stand_in(&self, state: &State) -> Option<State> {
        (!self.frame.lenient).then(|| State { unreachable: true, jump: None, ..state.clone() })
    }

    pub fn jump(&mut self, jump: Jump, state: State) -> Flow {
        let stand_in = self.stand_in(&state);
        let state = if jump == Jump::Exit { self.exit(state) } else { State { jump: Some(jump), ..state } };
        [state].into_iter().chain(stand_in).collect()
    }

    /// Of a shell that has ended only its output matters, so all such states merge into one.
    pub fn exit(&mut self, mut state: State) -> State {
        self.run_traps(&mut state);
        State { jump: Some(Jump::Exit), output: state.output, unreachable: state.unreachable, ..State::new("/") }
    }

    /// Runs commands that may be skipped. What they remove may still be there afterwards.
    pub fn maybe(&mut self, inner: &mut dyn FnMut(&mut Self)) {
        let removals = self.disk.removals();
        self.frame.branches += 1;
        inner(self);
        self.frame.branches -= 1;
        self.disk.forget_removals(removals);
    }

    pub fn branch(&mut self, body: &[Item], mut flow: Flow) -> Flow {
        self.maybe(&mut |this| flow = this.list(body, mem::take(&mut flow)));
        flow
    }

    pub fn condition(&mut self, condition: &[Item], flow: Flow) -> Flow {
        self.scoped(|this| {
            this.frame.tested = true;
            this.list(condition, flow)
        })
    }

    pub fn conditional(&mut self, branches: &[Branch], otherwise: &[Item], state: State) -> Flow {
        let (mut done, mut undecided) = (Flow::new(), vec![state]);
        for Branch { condition, body } in branches {
            let tested = self.condition(condition, undecided);
            let (chosen, others) = self.split(tested, Status::Succeeded);
            undecided = others;
            if undecided.iter().all(|state| state.jump.is_some()) {
                undecided.extend(chosen.first().and_then(|state| self.stand_in(state)));
            }
            done.extend(self.branch(body, chosen));
        }
        undecided.iter_mut().for_each(|state| state.status = Status::Either);
        done.extend(self.branch(otherwise, undecided));
        self.merge(done)
    }

    pub fn case(&mut self, subject: &Word, arms: &[Arm], mut state: State) -> Flow {
        let subject = self.text(subject, &mut state);
        let (mut done, mut carried) = (Flow::new(), Flow::new());
        let mut is_decided = false;
        for arm in arms {
            let matches: Vec<_> =
                arm.patterns.iter().map(|pattern| self.matches(pattern, &subject, &mut state)).collect();
            if !is_decided && matches.iter().any(|&matches| matches != Some(false)) {
                carried.push(state.clone());
                is_decided = !arm.goes_on && matches.contains(&Some(true));
            } else if carried.is_empty() {
                carried.extend(self.stand_in(&state));
            }
            let after = self.branch(&arm.body, mem::take(&mut carried));
            if arm.goes_on {
                carried.clone_from(&after);
            }
            done.extend(after);
            done = self.merge(done);
        }
        if !is_decided {
            done.extend(state.ending(Status::Either));
        }
        self.merge(done)
    }
}
