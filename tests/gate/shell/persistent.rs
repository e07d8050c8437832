//! A shell that keeps its folder and variables between calls.

use serde_json::json;
use undo_guard::{
    effects::{Call, ShellState},
    policy::Decision,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

/// Whether the last of `commands` is allowed once the others have run.
fn allows_last(mut shell: ShellState, commands: &[&str]) -> bool {
    let gate = Gate::new();
    let mut decision = Decision::Deny;
    for command in commands {
        let judgement =
            gate.judge(&Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: Some(shell) });
        shell = serde_json::from_value(json!(judgement.effects.shell)).unwrap_or_default();
        decision = judgement.verdict.decision;
    }
    decision == Decision::Allow
}

#[wasm_bindgen_test(unsupported = test)]
fn state_is_carried_from_call_to_call() {
    for (commands, is_allowed) in [
        (&["cd ~", "rm x"][..], false),
        (&["cd ~", "cd /ws", "rm x"], true),
        (&["cd ~", "exit", "rm x"], true),
        (&["test -d a && cd ~", "ls", "rm x"], false),
        (&["test -d a && cd /tmp", "ls", "rm x"], true),
        (&["d=/etc", "rm $d/x"], false),
        (&["d=$(mktemp -d)", "rm -r $d"], true),
        (&["f() { rm $1; }", "f a"], true),
        (&["f() { rm $1; }", "f ~/a"], false),
        (&["alias ls='rm ~/a'", "ls"], false),
    ] {
        assert_eq!(allows_last(ShellState::default(), commands), is_allowed, "{commands:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_lost_shell_writes_nowhere_until_it_is_found() {
    for lost in [ShellState { lost: true, ..ShellState::default() }, ShellState { lost: false, memory: json!([7]) }] {
        assert!(!allows_last(lost.clone(), &["cd src", "rm x"]));
        assert!(allows_last(lost.clone(), &["cat x; rm /ws/x"]));
        assert!(allows_last(lost, &["cd /ws", "rm x"]));
    }
}
