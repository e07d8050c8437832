//! A persistent shell's states as JSON, which the glue holds between calls.

use serde_json::{Value, json};

use super::{Flow, Jump, State, Status, Variable, flow, holes::ANY};
use crate::effects::ShellState;

const MOST_STATES: usize = 4;

pub fn recall(shell: &ShellState, fresh: &State) -> Flow {
    let states = match &shell.memory {
        Value::Null => Some(vec![fresh.clone()]),
        memory => {
            memory.as_array().filter(|states| !states.is_empty()).and_then(|all| all.iter().map(decode).collect())
        }
    };
    let is_lost = shell.lost || states.is_none();
    let mut flow = states.unwrap_or_else(|| vec![fresh.clone()]);
    if is_lost {
        flow.iter_mut().for_each(|state| state.dir = ANY.to_string().into());
    }
    flow
}

/// The host starts a new shell in place of one that has exited.
pub fn keep(flow: Flow, fresh: &State) -> ShellState {
    let next = |state: State| match state.jump {
        Some(Jump::Exit) => fresh.clone(),
        _ => State { jump: None, status: Status::Either, ..state },
    };
    let flow = flow::merge(flow.into_iter().filter(|state| !state.unreachable).map(next).collect(), MOST_STATES);
    ShellState { lost: flow.iter().all(|state| state.dir.starts_with(ANY)), memory: flow.iter().map(encode).collect() }
}

fn encode(state: &State) -> Value {
    let variables = state.variables.iter().map(|(name, variable)| {
        let flags = [variable.unordered, variable.exported, variable.read_only];
        json!([**name, *variable.values, flags[..]])
    });
    json!([*state.dir, variables.collect::<Value>()])
}

fn decode(memory: &Value) -> Option<State> {
    let mut state = State::new(memory[0].as_str()?);
    for entry in memory[1].as_array()? {
        let values =
            entry[1].as_array()?.iter().map(|value| value.as_str().map(String::from)).collect::<Option<_>>()?;
        let [unordered, exported, read_only] = [0, 1, 2].map(|flag| entry[2][flag] == true);
        *state.entry(entry[0].as_str()?) = Variable { values, unordered, exported, read_only };
    }
    Some(state)
}
