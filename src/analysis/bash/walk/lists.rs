//! Lists, pipelines and subshells.

use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{Flow, State, Status, TRAPS, flow},
    },
    shell::{self, Command, Item, Kind, Link},
};

/// Ways through a command that are followed apart. Beyond that, their states are widened into one.
const MOST_STATES: usize = 16;
const MOST_STATES_IN_SCRIPT: usize = 6;
/// What one command counts as, besides its words and the variables that it may have to copy.
const COMMAND_WORK: usize = 32;

impl Interpreter<'_> {
    /// Parses `text` and runs it in the current shell. `offset` is its place in the current document, if it has one.
    pub fn source_text(&mut self, text: &str, offset: Option<usize>, flow: Flow) -> Flow {
        let list = match self.spend(text.len()).then(|| shell::parse(text)) {
            Some(Ok(list)) => list,
            Some(Err(error)) => {
                self.refuse(&error, text);
                return flow;
            }
            None => return flow,
        };
        let mut flow = flow;
        self.nested(|this| {
            this.frame.offset = offset;
            flow = this.list(&list, std::mem::take(&mut flow));
        });
        flow
    }

    pub fn list(&mut self, list: &[Item], mut flow: Flow) -> Flow {
        for chain in list.split_inclusive(|item| matches!(item.link, Link::Next | Link::Background)) {
            flow = self.each(flow, &mut |this, mut state| {
                if chain.last().is_some_and(|item| item.link == Link::Background) {
                    this.in_background(&mut state, &mut |this, state| this.chain(chain, state));
                    return state.ending(Status::Succeeded);
                }
                this.chain(chain, state)
            });
        }
        flow
    }

    /// Runs `step` in each state that is not skipping commands.
    pub fn each(&mut self, mut flow: Flow, step: &mut dyn FnMut(&mut Self, State) -> Flow) -> Flow {
        let mut next = Flow::new();
        for state in flow.drain(..) {
            match state.jump {
                Some(_) => next.push(state),
                None if next.is_empty() => next = step(self, state),
                None => next.extend(step(self, state)),
            }
        }
        self.merge(next)
    }

    pub fn merge(&mut self, flow: Flow) -> Flow {
        if flow.len() > 1 {
            let size = |state: &State| state.variables.len() + state.output.as_ref().map_or(0, String::len) / 64;
            self.spend(flow.iter().map(size).sum());
        }
        flow::merge(flow, if self.frame.lenient { MOST_STATES_IN_SCRIPT } else { MOST_STATES })
    }

    /// Runs `inner` in a copy of the shell. What it prints goes to `state`.
    pub fn subshell(&mut self, state: &mut State, inner: &mut dyn FnMut(&mut Self, State) -> Flow) {
        let printed = self.in_copy(state, state.output.is_some(), inner);
        state.print(&printed);
    }

    /// Runs `inner` in a copy of the shell, and gives what it prints if that is `wanted`.
    pub fn in_copy(
        &mut self,
        state: &mut State,
        wanted: bool,
        inner: &mut dyn FnMut(&mut Self, State) -> Flow,
    ) -> String {
        let output = state.output.take();
        let mut copy = State { output: wanted.then(String::new), ..state.clone() };
        state.output = output;
        copy.replace(TRAPS, None);
        self.scoped(|this| {
            this.frame.loops = 0;
            let flow = inner(this, copy);
            this.end_shell(flow)
        })
    }

    fn in_background(&mut self, state: &mut State, inner: &mut dyn FnMut(&mut Self, State) -> Flow) {
        self.effects.background = true;
        self.frame.forks += 1;
        self.subshell(state, inner);
        self.frame.forks -= 1;
    }

    /// Pipelines joined by `&&` and `||`.
    fn chain(&mut self, chain: &[Item], state: State) -> Flow {
        let mut pipelines = chain.split_inclusive(|item| item.link != Link::Pipe);
        let Some(mut previous) = pipelines.next() else { return vec![state] };
        let printed = state.output.as_ref().map_or(0, String::len);
        let mut flow = self.pipeline(previous, state);
        if previous.len() == chain.len() {
            return flow;
        }
        self.maybe(&mut |this| {
            for pipeline in pipelines.by_ref() {
                let on_failure = previous.last().is_some_and(|item| item.link == Link::Or);
                let wanted = if on_failure { Status::Failed } else { Status::Succeeded };
                let (mut chosen, others) = this.split(std::mem::take(&mut flow), wanted);
                // What fails has mostly printed nothing: `$(git rev-parse --show-toplevel || pwd)` is one path.
                if on_failure && others.iter().any(|state| state.jump.is_none()) {
                    let outputs = chosen.iter_mut().filter_map(|state| state.output.as_mut());
                    outputs
                        .filter(|output| output.is_char_boundary(printed))
                        .for_each(|output| output.truncate(printed));
                }
                flow = this.each(chosen, &mut |this, state| this.pipeline(pipeline, state));
                flow.extend(others);
                flow = this.merge(std::mem::take(&mut flow));
                previous = pipeline;
            }
        });
        flow
    }

    fn pipeline(&mut self, pipeline: &[Item], mut state: State) -> Flow {
        let Some((last, leading)) = pipeline.split_last() else { return vec![state] };
        self.scoped(|this| {
            this.frame.tested |= pipeline[0].negated || matches!(last.link, Link::And | Link::Or);
            if leading.is_empty() {
                let mut flow = this.command(&last.command, state);
                if last.negated {
                    flow.iter_mut().for_each(|state| state.status = state.status.negated());
                }
                return flow;
            }
            this.frame.forks += 1;
            for item in leading {
                let printed = this.in_copy(&mut state, true, &mut |this, state| this.command(&item.command, state));
                this.frame.input = Input::Text(printed.into());
            }
            if state.has_option("lastpipe") {
                return this.command(&last.command, state);
            }
            this.subshell(&mut state, &mut |this, state| this.command(&last.command, state));
            state.ending(Status::Either)
        })
    }

    /// It may change the frame, which its caller puts back.
    fn command(&mut self, command: &Command, state: State) -> Flow {
        if !self.spend(COMMAND_WORK + state.variables.len() / 8) {
            return vec![state];
        }
        self.point_at(&command.span);
        if let Kind::Simple { assignments, words } = &command.kind {
            return self.for_each_choice(words.iter().chain(assignments), state, &mut |this, mut state| {
                let fields = this.command_fields(words, &mut state);
                this.redirected(&command.redirects, state, &mut |this, state| {
                    this.simple(assignments, words, &fields, state)
                })
            });
        }
        self.redirected(&command.redirects, state, &mut |this, state| {
            // A copy of the state would have to copy all its variables at the first change.
            let mut flow = vec![state];
            this.nested(|this| flow = flow.pop().map_or(Flow::new(), |state| this.compound(command, state)));
            flow
        })
    }

    fn compound(&mut self, command: &Command, mut state: State) -> Flow {
        match &command.kind {
            Kind::Simple { .. } => {}
            Kind::Group(body) => return self.list(body, vec![state]),
            Kind::If { branches, otherwise } => return self.conditional(branches, otherwise, state),
            Kind::Case { subject, arms } => return self.case(subject, arms, state),
            Kind::While { until, branch } => return self.while_loop(*until, branch, state),
            Kind::For { name, items, body } => return self.for_loop(name, items.as_deref(), body, state),
            Kind::ArithmeticFor { header, body } => {
                self.arithmetic(header, &mut state);
                return self.repeat(state, &mut |this, state| this.optional_round(body, state));
            }
            Kind::Test(words) => return self.extended_test(words, state),
            Kind::Arithmetic(expression) => return self.arithmetic_test(expression, state),
            Kind::Function { name, body } => self.define_function(name, *body, command.span.end, &mut state),
            Kind::Subshell(body) => self.subshell(&mut state, &mut |this, state| this.list(body, vec![state])),
            Kind::Coprocess(inner) => {
                self.frame.input = Input::unknown();
                self.in_background(&mut state, &mut |this, state| this.command(inner, state));
            }
        }
        state.ending(Status::Either)
    }
}
