//! Tests that guard a step, so that what would not happen denies nothing.

use undo_guard::{ports::MemoryFiles, settings::Setup};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

fn project() -> Gate {
    let files = MemoryFiles::default();
    files
        .file("/usr/bin/git", "")
        .file("/ws/node_modules/.bin/tsc", "#")
        .file("/ws/package.json", "{}")
        .file("/ws/dist/.env", "");
    files.file("/ws/.env", "A=b").file("/ws/.env.example", "A=").file("/ws/src/a.ts", "").file("/ws/src/b.ts", "");
    let env = [("PATH".into(), "/usr/bin".into())].into_iter().collect();
    Gate::with(Setup { workspace: "/ws".into(), home: "/home/user".into(), env, ..Setup::default() }, files)
}

#[wasm_bindgen_test(unsupported = test)]
fn a_dotenv_file_may_be_made_if_it_is_missing() {
    project()
        .allows(&[
            "[ -f .env ] || cp .env.example .env",
            "if test ! -e .env; then echo A=1 >.env; fi",
            "cp -n .env.example .env",
            "rm -rf dist && mkdir dist && cp .env.example dist/.env",
        ])
        .denies(
            "hidden-path",
            &[
                "[ -f .env ] && cp .env.example .env",
                "[ -f .env ] || true; cp .env.example .env",
                "[ -f .env.local ] || cp .env.example .env",
                "true || cp .env.example .env",
                "cp -n -f .env.example .env",
                "cp -n .env.example .env; cat .env",
            ],
        );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_scripts_line_counts_unless_its_guard_is_sure_to_skip_it() {
    for (skipped, taken) in [
        ("command -v git >/dev/null || git push", "command -v hg >/dev/null || git push"),
        ("if ! type git >/dev/null; then git push; fi", "if type git >/dev/null; then git push; fi"),
        ("[ \"$(uname -s)\" = Darwin ] && git push", "[ \"$(uname -m)\" = arm64 ] && git push"),
        ("[[ $OSTYPE == darwin* ]] && git push", "[[ $OSTYPE == linux* ]] && git push"),
        ("[ -x node_modules/.bin/tsc ] || git push", "[ -x src/a.ts ] || git push"),
        ("[ -s package.json ] || git push", "[ -s src/a.ts ] || git push"),
        ("P=0; if (( P )); then git push; fi", "P=0; if (( ! P )); then git push; fi"),
        ("[[ a && ( -z a || -z b ) ]] && git push", "[[ a && ( -z a || -z $B ) ]] && git push"),
        ("while getopts pv o; do case $o in p) git push;; esac; done", "getopts pv o; [ $o = v ] && git push"),
    ] {
        let gate = project();
        gate.files.file("/ws/skipped.sh", skipped).file("/ws/taken.sh", taken);
        gate.allows(&["bash skipped.sh -v"]).denies("remote-git", &["bash taken.sh -v"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_script_may_name_a_missing_dotenv_file_and_ask_whether_docker_runs() {
    let gate = project();
    let scripts = r#"{"scripts":{"a":"node --env-file-if-exists=.env.test x.js","b":"node --env-file=.env x.js"}}"#;
    gate.files
        .file("/ws/package.json", scripts)
        .file("/ws/Makefile", "UP := $(shell docker info)\ntest:\nup:\n\tdocker run x");
    gate.allows(&["npm run a", "make test"]).denies("hidden-path", &["npm run b"]);
    gate.denies("system", &["make up", "docker info"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn either_of_two_temp_folders_is_not_all_of_tmp() {
    project().allows(&[
        r#"d=$(mktemp -d 2>/dev/null || mktemp -d -t x); rm -rf "$d""#,
        r#"ds=(); for i in $(seq 3); do ds+=($(mktemp -d)); done; rm -rf "${ds[@]}""#,
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn paths_stay_bounded_through_common_edits() {
    project()
        .allows(&[
            r#"for f in src/*.ts; do mv "$f" "$(echo "$f" | sed 's|/a|/b|')"; done"#,
            r#"for f in src/*.ts; do mv "$f" "$(echo "$f" | sed -E 's/(.*)\.ts/\1.tsx/')"; done"#,
            r#"declare -A M=([a.ts]=b.ts [c.ts]=d.ts); M[e]=f; for k in "${!M[@]}"; do mv "$k" "${M[$k]}"; done"#,
            "git grep -n foo | cut -d: -f1 | xargs sed -i s/a/b/",
            "grep -n foo src/*.ts | sed 's/:.*//' | xargs sed -i s/a/b/",
            r#"rm -f "$(git rev-parse --git-path index.lock)""#,
        ])
        .denies(
            "unbounded-write",
            &[
                "find src | sed 's|src|/etc|' | xargs rm",
                r"find src | sed -E 's|(x?)src|\1/etc|' | xargs rm",
                r#"declare -A M=([a]=b); M[$(cat list)]=c; for k in "${!M[@]}"; do rm "$k"; done"#,
                "git grep -h foo | cut -d: -f1 | xargs rm",
                "grep foo src/a.ts | cut -d: -f1 | xargs rm",
            ],
        );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tool_is_known_however_it_is_started() {
    let gate = project();
    gate.files.file("/ws/package.json", r#"{"scripts":{"release":"changeset publish"}}"#);
    gate.allows(&["node node_modules/.bin/tsc -p ."]).denies(
        "network",
        &[
            "node --max-old-space-size=4096 node_modules/.bin/changeset publish",
            "jq '.version=\"1\"' package.json >t && mv t package.json && npm run release",
        ],
    );
    gate.denies("write-outside", &["python -c \"import pandas; pandas.read_csv('a').to_csv('/opt/b')\""]);
}
