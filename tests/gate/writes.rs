//! Where a call may write.

use serde_json::json;
use undo_guard::{policy::Decision, ports::MemoryFiles};

use crate::harness::Gate;

#[test]
fn the_workspace_temp_folders_and_sinks_are_writable() {
    let gate = Gate::new();
    gate.allows(&[
        "rm -rf src .git",
        "echo x > /tmp/a",
        "rm -rf /var/tmp/build",
        "ls >/dev/null 2>/dev/stderr",
        "mkdir -p ~",
    ]);
    gate.denies(
        "write-outside",
        &["touch ../x", "touch /ws-old/x", "mkdir ~/x", "echo x > /tmp/../etc/x", "rm /dev/null"],
    );
}

#[test]
fn some_deletions_are_catastrophic() {
    let commands =
        ["rm -rf /", "rm -rf ~", "rm -rf ~/*", "rm -rf /tmp", "rm -rf /tmp/*", "find /tmp -delete", "dd of=/dev/sda"];
    Gate::new().denies("catastrophic", &commands).allows(&["rm -rf /tmp/build-*", "rm -f /tmp/*.log"]);
}

#[test]
fn what_acts_later_cannot_be_changed() {
    let gate = Gate::new();
    gate.denies(
        "tamper",
        &[
            "echo x > .git/hooks/pre-commit",
            "chmod +x vendor/lib/.git/hooks/post-merge",
            "cp x .git/modules/dep/hooks/pre-push",
            "echo '[core]' >> .git/config",
            "cp -r /tmp/other/. .git",
            "git config core.hooksPath /tmp/hooks",
            "rm .tm-guard/audit.jsonl",
            "echo x >> ~/.dsh/cordis.patch.yml",
        ],
    );
    gate.allows(&["rm -f .git/index.lock", "echo x >> .git/info/exclude", "git clean -fdx", "touch src/hooks/config"]);
    gate.allows(&[
        "git config user.name x",
        "echo x > /tmp/scratch/.git/hooks/pre-commit",
        "cat .tm-guard/audit.jsonl",
    ]);
}

#[test]
fn a_home_folder_below_a_temp_folder_is_not_scratch_space() {
    let files = MemoryFiles::default();
    files.link("/home/user", "/tmp/run/home").dir("/tmp/run/home");
    let gate = Gate::at("/tmp/run/ws", json!({}), files);
    gate.allows(&["touch /tmp/run/other"]).denies("*", &["touch ~/x", "rm -rf /tmp/run"]);
}

#[test]
fn the_file_tools_follow_links() {
    let gate = Gate::new();
    gate.files.dir("/home/user/docs").link("/ws/exports", "/home/user/docs").link("/ws/later", "/home/user/new.txt");
    for path in ["exports/a.txt", "later", "../a.txt"] {
        assert_eq!(gate.tool("write", json!({ "file_path": path, "content": "" })).rule, "write-outside", "{path}");
        let create = json!({ "command": "create", "path": format!("/ws/{path}"), "file_text": "" });
        assert_eq!(gate.tool("str_replace_editor", create).rule, "write-outside", "{path}");
    }
    assert_eq!(gate.tool("write", json!({ "file_path": "a/b.txt", "content": "" })).target_paths, ["/ws/a/b.txt"]);
}

#[test]
fn a_disposable_folder_outside_the_workspace_can_be_written_in() {
    let files = MemoryFiles::default();
    files.dir("/home/user/scratch").dir("/opt/build-1").link("/opt/build-2", "/etc").link("/ws/out", "/etc");
    let config = json!({ "disposablePaths": ["~/scratch", "~/missing", "/opt/build-*", "out"] });
    let gate = Gate::at("/ws", config, files);
    gate.allows(&["touch ~/scratch/a", "rm -rf ~/scratch/*", "cp a ~/scratch", "echo x >/opt/build-1/a"]);
    gate.denies("write-outside", &["rm -rf ~/scratch", "touch ~/missing/a", "touch /opt/build-2/a", "touch out/a"]);
}

#[test]
fn only_a_file_tool_may_leave_the_sandbox_and_only_for_a_protected_folder() {
    let gate = Gate::configured(json!({ "protectedPaths": [".", "~/notes"] }));
    let write = |path| {
        gate.tool("write", json!({ "file_path": path, "content": "", "sandbox_permissions": "danger-full-access" }))
    };
    assert_eq!(write("/home/user/notes/a").decision, Decision::Allow);
    assert_eq!((write("a").rule, write("/etc/a").rule), ("leave-sandbox", "write-outside"));
    assert_eq!(
        gate.tool("bash", json!({ "command": "ls", "sandbox_permissions": "danger-full-access" })).rule,
        "leave-sandbox"
    );
}
