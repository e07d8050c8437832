use serde_json::json;

use crate::harness::Gate;

#[test]
fn every_built_in_tool_has_a_rule() {
    let gate = Gate::new();
    for (rule, tools) in [
        ("read-only", "skill job_output job_kill todo_write subagent subagent_fork ralph report tm_status"),
        ("read-only", "present list_subagent_models schedule_update team_task_create working_directory"),
        ("undoable", "tm_rollback"),
        ("network", "web_search web_fetch"),
        ("ungated-tool", "run_code workflow cordis_run cordis_define subagent_codex"),
        ("unknown-tool", "mcp__github__push pwsh Bash plugin_manager"),
    ] {
        for tool in tools.split(' ') {
            assert_eq!(gate.tool(tool, json!({})).rule, rule, "{tool}");
        }
    }
}

#[test]
fn wrong_arguments_are_named() {
    let gate = Gate::new();
    for (tool, arguments, complaint) in [
        ("bash", json!({ "command": ["ls"] }), "`command` of `bash` must be a string, not a list"),
        ("bash", json!({ "command": "ls", "workdir": 7 }), "`workdir` of `bash` must be a string, not a number"),
        ("bash", json!("{\"command\": "), "not text that is not valid JSON"),
        ("write", json!({ "file_path": "a" }), "needs the argument `content`"),
        ("read", json!({ "file_path": "a\0b" }), "no NUL"),
        ("str_replace_editor", json!({ "command": "delete", "path": "/ws/a" }), "must be view, create"),
    ] {
        let verdict = gate.tool(tool, arguments);
        assert_eq!(verdict.rule, "bad-arguments");
        assert!(verdict.reason.contains(complaint), "{}", verdict.reason);
    }
}

#[test]
fn a_command_starts_in_its_workdir() {
    let gate = Gate::new();
    let touch = |workdir| gate.tool("bash", json!({ "command": "touch a", "workdir": workdir }));
    assert_eq!(touch("sub").target_paths, ["/ws/sub/a"]);
    assert_eq!(touch("/home/user").rule, "write-outside");
}

#[test]
fn a_terminal_could_be_anywhere() {
    let gate = Gate::new();
    let send = |text| gate.tool("terminal_send", json!({ "sessionId": "1", "text": text })).rule;
    assert_eq!((send("rm a"), send("cd /ws && rm a")), ("unbounded-write", "undoable"));
}
