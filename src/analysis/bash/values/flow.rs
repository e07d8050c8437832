//! The states of all the ways that lead to one point of a command.

use super::{State, Status, state::cover_output};

pub type Flow = Vec<State>;

/// Unites the states that are alike, and then others until about `most` are left.
pub fn merge(mut flow: Flow, most: usize) -> Flow {
    if flow.len() < 2 {
        return flow;
    }
    if flow.iter().any(|state| !state.unreachable && state.jump.is_none()) {
        flow.retain(|state| !state.unreachable);
    }
    flow = unite(flow, &State::is_like);
    if flow.len() > most {
        flow = unite(flow, &|a, b| a.dir == b.dir);
    }
    if flow.len() > most { unite(flow, &|_, _| true) } else { flow }
}

fn unite(flow: Flow, belong_together: &dyn Fn(&State, &State) -> bool) -> Flow {
    let mut united = Flow::new();
    for state in flow {
        let is_match = |kept: &&mut State| {
            kept.jump == state.jump && kept.unreachable == state.unreachable && belong_together(kept, &state)
        };
        match united.iter_mut().find(is_match) {
            Some(kept) => kept.absorb(&state),
            None => united.push(state),
        }
    }
    united
}

/// The running states in which the last command ended as `wanted`, and all the others.
pub fn split(flow: Flow, wanted: Status) -> (Flow, Flow) {
    let (mut chosen, mut others) = (Flow::new(), Flow::new());
    for state in flow {
        match state.status {
            Status::Either if state.jump.is_none() => {
                others.push(State { status: wanted.negated(), ..state.clone() });
                chosen.push(State { status: wanted, ..state });
            }
            status if status == wanted && state.jump.is_none() => chosen.push(state),
            _ => others.push(state),
        }
    }
    (chosen, others)
}

/// One text for what was printed on any of the ways.
pub fn output(flow: Flow) -> String {
    let any_reachable = flow.iter().any(|state| !state.unreachable);
    let outputs = flow.into_iter().filter(|state| state.unreachable != any_reachable).filter_map(|state| state.output);
    let covered = outputs.reduce(|mut covered, output| {
        cover_output(&mut covered, &output);
        covered
    });
    covered.unwrap_or_default()
}
