//! What each setting opens, and what it leaves shut.

use serde_json::json;
use undo_guard::{
    policy::{Decision, Proven},
    ports::MemoryFiles,
};

use crate::harness::Gate;

#[test]
fn with_the_gate_off_only_hidden_paths_and_the_git_guard_apply() {
    let gate = Gate::configured(json!({ "gate": false, "gitGuard": { "enabled": true } }));
    gate.allows(&["curl https://example.com", "frobnicate", "touch ~/x"]);
    gate.denies("hidden-path", &["cat .env", "frobnicate --config=.env"]);
    gate.denies("git-guard", &["git commit -m x"]).denies("syntax", &["cat '.env"]);
}

#[test]
fn network_and_system_open_separately() {
    let online = Gate::configured(json!({ "denyNetwork": false }));
    online.allows(&["curl https://example.com", "git push", "npm install"]).denies("signal", &["pkill node"]);
    online.denies("write-outside", &["curl -o ~/x https://example.com"]);
    assert_eq!(online.tool("web_search", json!({ "queries": ["x"] })).decision, Decision::Allow);
    let system = Gate::configured(json!({ "denySystem": false }));
    system.allows(&["pkill node", "systemctl restart nginx"]).denies("network", &["curl https://example.com"]);
    system.denies("catastrophic", &["rm -rf ~", "mkfs.ext4 /dev/sda1"]);
}

#[test]
fn an_allowed_program_counts_as_local_code() {
    let gate = Gate::configured(json!({ "allowPrograms": ["frobnicate"] }));
    assert_eq!(gate.bash("frobnicate --all").target_paths, ["/ws"]);
    gate.denies("unknown-program", &["frobnicate | defrobnicate"]).denies("hidden-path", &["frobnicate ~/.aws/config"]);
}

#[test]
fn a_trusted_command_needs_harmless_company() {
    let gate = Gate::configured(json!({ "trustedCommands": ["gh pr view", "npm ci", "git fetch", "frobnicate sync"] }));
    gate.allows(&["git fetch", "frobnicate sync -v"])
        .denies("*", &["git fetch --upload-pack=other", "frobnicate wipe"]);
    gate.allows(&["gh pr view 7 --json title | jq .title", "cd api && timeout 60 npm ci 2>&1 | tail -3"]);
    gate.denies(
        "network",
        &["gh pr merge 7", "gh pr view 7 && curl https://example.com", "gh pr view 7 && python x.py"],
    );
    gate.denies("hidden-path", &["gh pr view $(cat .env)"]);
    assert!(gate.bash("npm ci && npm test").reason.contains("a call of its own"));
}

#[test]
fn only_what_is_irreversible_is_asked_about() {
    let gate = Gate::configured(json!({ "onIrreversible": "ask" }));
    for command in ["git push", "touch ~/x", "frobnicate"] {
        assert_eq!(gate.bash(command).decision, Decision::Ask, "{command}");
    }
    gate.denies("*", &["git push && cat .env", "git push; rm -rf ~", "echo x > .git/hooks/pre-push", "echo ("]);
}

#[test]
fn tools_are_allowed_and_denied_by_name() {
    let gate = Gate::configured(json!({ "extraAllowTools": ["mcp__docs__*", "run_code"], "extraDenyTools": ["grep"] }));
    assert_eq!(gate.tool("mcp__docs__find", json!({ "query": "how is .env read" })).decision, Decision::Allow);
    assert_eq!(gate.tool("mcp__docs__open", json!({ "files": ["~/.ssh/id"] })).rule, "hidden-path");
    assert_eq!(gate.tool("run_code", json!({ "code": "fs.readFileSync('.env')" })).rule, "hidden-path");
    assert_eq!(gate.tool("mcp__mail__send", json!({})).rule, "unknown-tool");
    assert_eq!(gate.tool("grep", json!({ "pattern": "x" })).rule, "denied-tool");
}

#[test]
fn a_listed_port_is_open_and_no_other() {
    let gate = Gate::configured(json!({ "allowLocalPorts": [5432] }));
    gate.allows(&["curl localhost:5432"]).denies("local-network", &["curl localhost:5433"]);
    gate.denies("network", &["curl example.com:5432"]);
}

#[test]
fn confinement_relaxes_three_things_only() {
    let relaxed = [
        "python3 -c \"import requests; requests.get('https://example.com')\"",
        "curl localhost:3000",
        "pkill node",
        "npm test",
    ];
    let mut gate = Gate::new();
    gate.files.file("/ws/package.json", r#"{ "scripts": { "test": "jest", "posttest": "npm audit" } }"#);
    gate.denies("*", &relaxed);
    gate.proven = Proven { no_network: true, private_loopback: true, private_processes: true, masks: true };
    gate.allows(&relaxed).denies("*", &["curl https://example.com", "git push", "cat .env", "touch ~/x", "frobnicate"]);
}

#[test]
fn the_git_guard_stops_mutations_however_they_are_wrapped() {
    let gate = Gate::configured(json!({ "gitGuard": { "enabled": true } }));
    gate.denies(
        "git-guard",
        &["git add .", "env A=1 git -C . switch x", "bash -c 'git stash'", "git push", "git -c alias.s=commit s"],
    );
    gate.allows(&["git status", "git log -1", "git branch --show-current", "git stash list"])
        .denies("remote-git", &["git fetch"]);
    Gate::configured(json!({ "gitGuard": { "enabled": true, "strict": true } }))
        .denies("git-guard-strict", &["git status", "git"]);
}

#[test]
fn a_workspace_that_is_the_home_folder_takes_only_known_targets() {
    let gate = Gate::at("/home/user", json!({}), MemoryFiles::default());
    gate.allows(&["echo x > notes.txt", "rm -rf old-project", "cat .bashrc"]);
    gate.files.file("/home/user/docs/a", "").file("/home/user/a.log", "");
    gate.denies("catastrophic", &["rm -rf *"]).allows(&["rm *.log", "rm -rf docs/*"]);
    gate.denies("home-workspace", &["npm test", "find . -name '*.log' -delete"]);
    gate.denies("tamper", &["echo x >> .zshrc", "cp tool bin/ls", "rm -rf .local", "touch .dsh/cordis.patch.yml"]);
}
