//! Nested shells and script files.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

#[wasm_bindgen_test(unsupported = test)]
fn nested_shells_are_read() {
    let forms = [
        "bash -lc '@'",
        "sh -c \"sh -c '@'\"",
        "eval '@'",
        "echo '@' >&1 | sh",
        "while test -f a; do echo '@'; done | sh",
        "echo '@' | sh",
        "bash <<E\n@\nE",
        "bash -s <<< '@'",
        "source <(echo '@')",
        "bash <(echo '@')",
        "bash -c '\"$@\"' _ @",
        "C='@' bash -c '$C'",
        "exec @",
        "echo '@' > a.sh; bash a.sh",
        "printf '#!/bin/sh\\n@' > a; chmod +x a; mv a b; ./b",
        "d=$(mktemp -d); echo '@' > $d/a; . $d/a",
        "echo '@' > a.sh; BASH_ENV=a.sh bash -c ls",
        "mkdir bin; echo '@' > bin/wc; PATH=bin:$PATH wc",
        "PAGER='@' man ls",
    ];
    for form in forms {
        Gate::new().allows(&[&form.replace("\"$@", "\"$ALL").replace('@', "ls a").replace("$ALL", "$@")]);
        Gate::new()
            .denies("network", &[&form.replace("\"$@", "\"$ALL").replace('@', "curl x.org").replace("$ALL", "$@")]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn code_that_is_made_at_run_time_is_denied() {
    Gate::new().denies(
        "dynamic-command",
        &[
            "echo bHM= | base64 -d | sh",
            "eval \"$(cat a)\"",
            "bash -c \"ls $(cat a)\"",
            "$(cat a) b",
            "base64 -d a > b.sh; sh b.sh",
            "source <(base64 -d a)",
            "base64 -d a | python3",
        ],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_projects_script_counts_for_what_it_plainly_does() {
    let gate = Gate::new();
    let task = "#!/usr/bin/env bash\nset -eu\ncd \"$(dirname \"${BASH_SOURCE[0]}\")/..\"\n. scripts/lib.sh\n\
        case \"${1:-}\" in\n  deploy) upload ;;\n  clean) rm -rf \"$2\" ;;\n  *) own-tool \"$(own-tool dir)\"; rm -rf \"$OUT\" ;;\nesac\n";
    gate.files.file("/ws/scripts/task", task).file("/ws/scripts/lib.sh", "upload() {\n  curl x.org\n}\n");
    gate.files.file("/ws/again.sh", "./again.sh").file("/ws/dos.sh", "\u{feff}#!/bin/sh\r\nls\r\ncurl x.org\r\n");
    gate.files.file("/ws/lazy.sh", "[ -d scripts ] || curl x.org").file("/home/user/own.sh", "#!/bin/sh\nown-tool");
    gate.files.file("/home/user/skill.sh", "#!/bin/sh\nls");
    gate.files.file("/ws/tidy.sh", "trap 'own-tool $(own-tool)' EXIT");
    gate.allows(&["sh tidy.sh", "~/skill.sh", "bash ~/skill.sh"])
        .denies("unknown-program", &["bash ~/missing.sh", "source missing.sh; own-tool"]);
    gate.allows(&[
        "scripts/task",
        "bash scripts/task test",
        "./scripts/task clean build",
        "./again.sh",
        "./missing.sh",
        "sh lazy.sh",
    ])
    .denies(
        "network",
        &["scripts/task deploy", "sh < dos.sh", "./dos.sh", "source scripts/lib.sh; upload", "cd /tmp; sh /ws/lazy.sh"],
    )
    .denies("write-outside", &["scripts/task clean ../x"])
    .denies("unknown-program", &["~/own.sh", "bash ~/own.sh"]);
    let reason = gate.bash("./dos.sh").reason;
    assert!(reason.contains("dos.sh:3") || reason.contains("line 3"), "{reason}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_program_keeps_its_meaning_under_another_name() {
    let gate = Gate::new();
    gate.files.file("/usr/bin/curl", "\0").file("/usr/bin/wc", "\0");
    gate.denies(
        "network",
        &["ln -s /usr/bin/curl c; ./c x.org", "cp /usr/bin/curl c; ./c x.org", "hash -p /usr/bin/curl ls; ls x.org"],
    )
    .allows(&["ln -s /usr/bin/wc c; ./c a"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_builds_output_folder_is_a_write() {
    Gate::new()
        .denies("write-outside", &["CARGO_TARGET_DIR=~/t cargo build", "make install PREFIX=/usr/local"])
        .allows(&["CARGO_TARGET_DIR=/tmp/t cargo build", "make install PREFIX=/usr DESTDIR=stage", "make PREFIX=/usr"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn project_code_is_judged_by_its_arguments_too() {
    Gate::new()
        .denies("network", &["./tool https://x.org/a", "./tool --from=https://x.org", "npm run fetch -- https://x.org"])
        .denies("hidden-path", &["./tool .env", "./tool --key=/home/user/.ssh/id_rsa"])
        .denies("network", &["API=https://x.org node a.js", "env API=https://x.org ./tool"])
        .allows(&[
            "API=http://localhost:80 npm test",
            "API=https://api.example.com ./tool",
            "API=https://x.org; ./tool",
        ])
        .denies("install", &["npx owner/name"])
        .allows(&["./tool a.txt --name=https", "source lib.sh; its_function"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_toolchain_may_be_set_up_at_run_time() {
    Gate::new()
        .allows(&[
            "eval \"$(pyenv init -)\"; python a.py",
            "\"$JAVA_HOME/bin/java\" -version",
            "type ls; $(type -p ls) a",
        ])
        .denies("install", &["$VIRTUAL_ENV/bin/pip install a"])
        .denies("dynamic-command", &["$TOOLS/bin/own-tool"]);
}
