//! Calls that are refused because of how they would be confined, or would not be.

use serde_json::{Value, json};
use undo_guard::{
    confine::Needs,
    effects::{Call, ShellState},
    policy::{Grant, Proven},
    settings::{Scope, Setup},
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

const ALL: Proven = Proven { no_network: true, private_loopback: true, private_processes: true, masks: true };

const TEST_AND_COMMIT: &str = "pytest && git add -A && git commit -m work";

/// A confined repository with a hidden file. The index is cut down to the names in it, each after its length.
fn repository(config: Value, ignore: &str, index: &str) -> Gate {
    let mut gate = Gate::configured(config);
    gate.proven = ALL;
    gate.files.file("/ws/.git/HEAD", "ref: refs/heads/main\n").file("/ws/.git/index", index).dir("/ws/.git/objects");
    gate.files.file("/ws/api/.env", "A=b\n").file("/ws/.gitignore", ignore);
    gate
}

#[wasm_bindgen_test(unsupported = test)]
fn code_and_a_sweep_of_git_are_split_if_git_would_meet_a_mask() {
    for (ignore, index) in [("", ""), (".env\n", "\x08api/.env\0"), (".env*\n!.env\n", ""), ("# .env\n/.env\n", "")] {
        repository(json!({}), ignore, index)
            .denies(
                "split-command",
                &[TEST_AND_COMMIT, "pytest && git add api/", "pytest; git add a .", "pytest && git commit -qam work"],
            )
            .allows(&[
                "git add -A && git commit -m work",
                "pytest && git status && git diff",
                "pytest && git add main.py && git commit -m work",
            ]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn they_run_together_if_git_ignores_it_or_programs_may_read_it() {
    for ignore in [".env", "\u{feff}.env\r\n", "*.env\n", "**/.env*\n", "/api/.env\n", "api/\n"] {
        repository(json!({}), ignore, "\x10api/.env.example\0\x0cold/api/.env\0")
            .allows(&[TEST_AND_COMMIT, "git stash && pytest; git stash pop"])
            .denies("split-command", &["git clean -fdx && pytest", "git stash --all && pytest"]);
    }
    repository(json!({ "programsMayRead": [".env"] }), "", "").allows(&[TEST_AND_COMMIT]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_file_may_be_ignored_outside_the_work_tree() {
    for file in ["/ws/.git/info/exclude", "/home/user/.config/git/ignore"] {
        let gate = repository(json!({}), "", "");
        gate.files.file(file, ".env\n");
        gate.allows(&[TEST_AND_COMMIT]);
    }
    let gate = repository(json!({}), "", "");
    gate.files.file("/home/user/.gitconfig", "[core]\n\texcludesfile = ~/all\n").file("/home/user/all", ".env");
    gate.allows(&[TEST_AND_COMMIT]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hook_runner_counts_as_hooks_only_on_its_own() {
    let gate = repository(json!({}), "", "");
    let setup = Setup { workspace: "/ws".into(), home: "/home/user".into(), ..Setup::default() };
    let scope = Scope::new(setup, &gate.files).unwrap();
    let only_hooks = |command: &str| {
        let call = Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: None };
        let effects = gate.judge(&call).effects;
        Needs::new(&effects, &scope, &Grant::None, &gate.files).only_hooks
    };
    assert!(only_hooks("git add -A && uv run pre-commit run -a") && only_hooks("npx lint-staged"));
    assert!(!only_hooks("pre-commit run -a && pytest") && !only_hooks("uv run python pre-commit"));
}

#[wasm_bindgen_test(unsupported = test)]
fn nothing_is_split_where_nothing_is_masked() {
    let mut gate = repository(json!({}), "", "");
    gate.proven = Proven::default();
    gate.allows(&[TEST_AND_COMMIT, "git clean -fdx && pytest"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_persistent_shell_is_told_to_name_the_paths() {
    let arguments = json!({ "command": "git add -A" });
    let call = Call { tool: "bash".into(), arguments, shell: Some(ShellState::default()) };
    let verdict = repository(json!({}), "", "").judge(&call).verdict;
    assert!(verdict.reason.contains("give `git add` the paths"), "{}", verdict.reason);
}

#[wasm_bindgen_test(unsupported = test)]
fn required_confinement_takes_both_masks_and_the_network() {
    let mut gate = Gate::configured(json!({ "confine": "required" }));
    for partial in [Proven::default(), Proven { masks: false, ..ALL }, Proven { no_network: false, ..ALL }] {
        gate.proven = partial;
        gate.denies("not-confined", &["pytest"]).allows(&["ls", "touch a"]);
    }
    gate.proven = ALL;
    gate.allows(&["pytest"]);
}
