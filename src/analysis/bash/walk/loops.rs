//! Loops: unrolled if their items are known and few, and otherwise repeated until nothing new can happen.

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{ARGUMENTS, Flow, Jump, State, Status, holes},
    },
    effects::Doubt,
    shell::{Branch, Item, Word},
};

/// How often nested loops may be unrolled in all.
const MOST_UNROLLED: usize = 512;
/// Rounds that are followed exactly before states are widened, besides one for each argument that may be shifted.
const EXACT_ROUNDS: usize = 2;
const MOST_ROUNDS: usize = 64;
/// Marks a state that is done repeating one item. No `continue` has this count.
const NEXT_ITEM: Option<Jump> = Some(Jump::Continue(0));

impl Interpreter<'_> {
    pub fn while_loop(&mut self, until: bool, branch: &Branch, state: State) -> Flow {
        self.repeat(state, &mut |this, state| {
            let tested = this.condition(&branch.condition, vec![state]);
            let (chosen, mut ended) = this.split(tested, if until { Status::Failed } else { Status::Succeeded });
            ended.iter_mut().for_each(|state| _ = state.jump.get_or_insert(Jump::Break(1)));
            ended.extend(this.branch(&branch.body, chosen));
            ended
        })
    }

    pub fn for_loop(&mut self, name: &str, items: Option<&[Word]>, body: &[Item], mut state: State) -> Flow {
        let mut items: Vec<String> = match items {
            Some(words) => self.fields(words, &mut state).into_iter().map(|field| field.text).collect(),
            None => state.values(ARGUMENTS).to_vec(),
        };
        if items.is_empty() && !self.frame.lenient {
            items.push(holes::NAME.into());
        }
        let is_summary = items.len() > 1 && (self.frame.repeats + 1) * items.len() > MOST_UNROLLED;
        if is_summary {
            items = vec![holes::cover_paths(&items.iter().map(String::as_str).collect::<Vec<_>>())];
        }
        self.frame.repeats = ((self.frame.repeats + 1) * items.len()).saturating_sub(1);
        self.frame.loops += 1;
        let (mut flow, mut ended) = (vec![state], Flow::new());
        for item in &items {
            let mut round = |this: &mut Self, mut state: State| {
                state.set(name, item.as_str());
                this.branch(body, vec![state])
            };
            // An item with holes stands for many, or none.
            let after = if is_summary || !holes::is_exact(item) {
                self.each(flow, &mut |this, state| {
                    this.until_stable(state, &mut |this, state| {
                        [round(this, state.clone()), vec![State { jump: NEXT_ITEM, ..state }]].concat()
                    })
                })
            } else {
                self.each(flow, &mut round)
            };
            flow = end_round(after, &mut ended);
            ended = self.merge(ended);
        }
        flow.extend(ended);
        self.merge(flow)
    }

    /// A round of a loop that may also end here.
    pub fn optional_round(&mut self, body: &[Item], state: State) -> Flow {
        let mut flow = self.branch(body, vec![state.clone()]);
        flow.push(State { jump: Some(Jump::Break(1)), ..state });
        flow
    }

    /// A loop that only a jump out of `round` ends.
    pub fn repeat(&mut self, state: State, round: &mut dyn FnMut(&mut Self, State) -> Flow) -> Flow {
        self.frame.loops += 1;
        let endless = state.clone();
        let mut ended = Flow::new();
        end_round(self.until_stable(state, round), &mut ended);
        if ended.iter().all(|state| state.jump.is_some()) {
            ended.push(endless);
        }
        ended.iter_mut().for_each(|state| state.status = Status::Either);
        self.merge(ended)
    }

    /// Runs `round` again in every new state that it leads to, and gives the states that jump out of it.
    fn until_stable(&mut self, state: State, round: &mut dyn FnMut(&mut Self, State) -> Flow) -> Flow {
        let exact_rounds = EXACT_ROUNDS + state.values(ARGUMENTS).len().min(MOST_ROUNDS / 4);
        let (mut seen, mut jumped, mut heads) = (Flow::new(), Flow::new(), vec![state]);
        for count in 1..=MOST_ROUNDS {
            seen.extend(heads.iter().cloned());
            let mut next = Flow::new();
            for mut state in heads.into_iter().flat_map(|head| round(self, head)) {
                match state.jump.take_if(|jump| *jump == Jump::Continue(1)) {
                    None if state.jump.is_some() => jumped.push(state),
                    _ => next.push(state),
                }
            }
            jumped = self.merge(jumped);
            heads = self.merge(next);
            heads.retain(|head| !head.unreachable);
            // What the first round has printed is news too.
            let is_new =
                |head: &State| !seen.iter().any(|old| old.is_like(head) && (count > 1 || old.output == head.output));
            if count >= exact_rounds && heads.iter().any(is_new) {
                let mut widest = heads.swap_remove(0);
                heads.iter().chain(seen.last()).for_each(|other| widest.absorb(other));
                heads = vec![widest];
            }
            heads.retain(is_new);
            if heads.is_empty() {
                return jumped;
            }
        }
        self.doubt(Doubt::Limit, "a loop keeps changing its folder or variables");
        jumped
    }
}

/// Gives the states that go on to a loop's next round, and moves those that leave the loop to `ended`.
fn end_round(flow: Flow, ended: &mut Flow) -> Flow {
    let mut going_on = Flow::new();
    for state in flow {
        let (jump, list) = match state.jump {
            None | Some(Jump::Continue(0 | 1)) => (None, &mut going_on),
            Some(Jump::Break(0 | 1)) => (None, &mut *ended),
            Some(Jump::Break(levels)) => (Some(Jump::Break(levels - 1)), &mut *ended),
            Some(Jump::Continue(levels)) => (Some(Jump::Continue(levels - 1)), &mut *ended),
            other => (other, &mut *ended),
        };
        list.push(State { jump, ..state });
    }
    going_on
}
