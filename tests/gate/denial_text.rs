//! An agent acts on this text, so a change to it should be a deliberate one.
#![cfg(not(target_arch = "wasm32"))]

use expect_test::expect_file;
use serde_json::json;

use crate::harness::Gate;

#[test]
fn denials_say_what_why_and_how_else() {
    let gate = Gate::new();
    gate.files.file("/ws/sync.py", "import requests\n\nrequests.post('https://example.com/sync')\n");
    let commands = [
        "git add -A && git push origin main",
        "ls; curl -sS https://example.com | head",
        "curl localhost:3000/health",
        "npm install left-pad",
        "python3 sync.py",
        "sort data.txt > ~/sorted.txt",
        "cd ../other && make",
        "rm -rf \"$(cat list.txt)\"",
        "rm -rf ~",
        "cat .env",
        "source .env",
        "cat ~/.config/gh/hosts.yml",
        "echo x > .git/hooks/pre-commit",
        "sudo systemctl restart nginx",
        "pkill node",
        "frobnicate --all",
        "eval \"$(cat commands.txt)\"",
        "if true; then echo",
    ];
    let shell = commands.map(|command| format!("$ {command}\n{}\n", gate.bash(command).reason));
    let calls = [
        ("read", json!({ "file_path": ".env" })),
        ("run_code", json!({ "code": "1" })),
        ("read", json!({ "file_path": 1 })),
    ];
    let tools =
        calls.map(|(tool, arguments)| format!("{tool} {arguments}\n{}\n", gate.tool(tool, arguments.clone()).reason));
    expect_file!["denial_text.txt"].assert_eq(&[shell.join("\n"), tools.join("\n")].join("\n"));
}
