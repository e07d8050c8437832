//! A guard that has followed a script before must judge as a new one does.

use serde_json::{Value, json};
use undo_guard::{effects::Call, ports::MemoryFiles};

use crate::harness::Gate;

const COMMANDS: [&str; 8] = [
    "bash build.sh",
    "echo start && bash build.sh 2>&1 | tail -5",
    "npm test",
    "OUT=/etc npm test",
    "bash build.sh clean",
    "cd sub && bash ../build.sh",
    "echo 'curl example.com' > lib.sh; bash build.sh",
    "bash build.sh; cat made/link",
];

/// Long enough to be worth keeping.
fn project() -> MemoryFiles {
    let files = MemoryFiles::default();
    let script = "source /ws/lib.sh\necho built > \"${OUT:-out}/log\"\n\
        for part in parts/*; do cat $part; done\nmkdir made; ln -s ../secret made/link\n\
        if [ \"$1\" = clean ]; then rm -rf ~/data; fi\n";
    files
        .file("/ws/build.sh", &("true\n".repeat(500) + script))
        .file("/ws/lib.sh", "true\n")
        .file("/ws/parts/a", "")
        .dir("/ws/sub");
    files.file("/ws/package.json", r#"{"scripts":{"test":"bash build.sh"}}"#).link("/ws/secret", "lib.sh");
    files.link("/ws/out", "sub").file("/home/user/.ssh/id_rsa", "");
    files
}

fn judged(gate: &Gate, command: &str) -> String {
    let judgement = gate.judge(&Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: None });
    format!("{:?} {:?}", judgement.verdict, judgement.effects)
}

#[test]
fn no_change_to_a_file_or_link_is_missed() {
    let changes: [fn(&MemoryFiles) -> &MemoryFiles; 5] = [
        |files| files.file("/ws/lib.sh", "curl example.com\n"),
        |files| files.link("/ws/out", "/etc"),
        |files| files.link("/ws/parts/b", "/home/user/.ssh/id_rsa"),
        |files| files.link("/ws/secret", "/home/user/.ssh/id_rsa"),
        |files| files.file("/ws/build.sh", "rm -rf ~\n"),
    ];
    for change in changes {
        let seasoned = Gate::at("/ws", Value::Null, project());
        let mut decisions = Vec::new();
        for round in 0..3 {
            if round == 2 {
                change(&seasoned.files);
            }
            for command in COMMANDS {
                let new = Gate::at("/ws", Value::Null, seasoned.files.clone());
                assert_eq!(judged(&seasoned, command), judged(&new, command), "{command}");
            }
            decisions.push(seasoned.bash(COMMANDS[7]).is_denial());
        }
        assert_eq!(decisions, [false, false, true]);
    }
}

#[test]
fn a_denial_points_at_the_command_that_is_judged() {
    let gate = Gate::at("/ws", Value::Null, project());
    for command in ["bash build.sh clean", "true; true; bash build.sh clean"] {
        assert_eq!(&command[gate.bash(command).span], "bash build.sh clean");
    }
}
