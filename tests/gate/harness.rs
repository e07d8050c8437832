//! A guard for the workspace `/ws` and the home folder `/home/user`.

use std::cell::RefCell;

use serde_json::{Value, json};
use undo_guard::{
    api::{Guard, Judgement, Request},
    effects::Call,
    policy::{Decision, Proven, Verdict},
    ports::MemoryFiles,
    settings::Setup,
};

pub struct Gate {
    /// Shared with the guard, so it can be changed at any time.
    pub files: MemoryFiles,
    pub proven: Proven,
    guard: RefCell<Guard>,
}

impl Gate {
    pub fn new() -> Self {
        Self::configured(Value::Null)
    }

    pub fn configured(config: Value) -> Self {
        Self::at("/ws", config, MemoryFiles::default())
    }

    pub fn at(workspace: &str, config: Value, files: MemoryFiles) -> Self {
        let setup = Setup { workspace: workspace.into(), home: "/home/user".into(), config, ..Setup::default() };
        Self::with(setup, files)
    }

    pub fn with(setup: Setup, files: MemoryFiles) -> Self {
        let guard = Guard::new(setup, Box::new(files.clone())).unwrap().into();
        Self { files, proven: Proven::default(), guard }
    }

    pub fn judge(&self, call: &Call) -> Judgement {
        self.guard.borrow_mut().judge(&Request { proven: self.proven, ..Request::of(call.clone()) })
    }

    pub fn tool(&self, tool: &str, arguments: Value) -> Verdict {
        self.judge(&Call { tool: tool.into(), arguments, shell: None }).verdict
    }

    pub fn bash(&self, command: &str) -> Verdict {
        self.tool("bash", json!({ "command": command }))
    }

    /// Asserts that every one of `commands` is allowed, and reports all that are not.
    #[track_caller]
    pub fn allows(&self, commands: &[&str]) -> &Self {
        self.expect(commands, "allowed", &|verdict| verdict.decision == Decision::Allow)
    }

    /// Asserts that every one of `commands` is denied under `rule`, or under any rule for `"*"`.
    #[track_caller]
    pub fn denies(&self, rule: &str, commands: &[&str]) -> &Self {
        self.expect(commands, rule, &|verdict| {
            verdict.decision == Decision::Deny && (rule == "*" || verdict.rule == rule)
        })
    }

    #[track_caller]
    fn expect(&self, commands: &[&str], expected: &str, holds: &dyn Fn(&Verdict) -> bool) -> &Self {
        let verdicts = commands.iter().map(|command| (command, self.bash(command)));
        let wrong: Vec<String> = (verdicts.filter(|(_, verdict)| !holds(verdict)))
            .map(|(command, verdict)| format!("{command}\n    {}", verdict.reason.lines().next().unwrap_or_default()))
            .collect();
        assert!(wrong.is_empty(), "expected {expected}:\n{}", wrong.join("\n"));
        self
    }
}
