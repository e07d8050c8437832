//! Redirections, wildcards and links.

use serde_json::json;
use undo_guard::effects::{Action, Call, Effects};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

fn effects(command: &str) -> Effects {
    Gate::new().judge(&Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: None }).effects
}

#[wasm_bindgen_test(unsupported = test)]
fn redirections_read_write_and_connect() {
    Gate::new()
        .denies("write-outside", &["> ~/x", "ls 2>> ~/x", "ls &> ~/x", "ls >& ~/x", "exec 3<> ~/x", "{ ls; } >| ~/x"])
        .denies("hidden-path", &["cat < .env", "echo $(< .env)", "while read l; do :; done < .env", "source .env"])
        .denies("network", &["echo > /dev/tcp/x.org/80", "exec 3< /dev/udp/x.org/53"])
        .allows(&[
            "ls > a 2>&1",
            "ls >/dev/null 2>/dev/stderr >&2 3>&-",
            "exec {log}> a; echo >&$log",
            "ls | tee >(wc) > /tmp/a",
        ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn wildcards_are_matched_against_the_disk() {
    let gate = Gate::new();
    gate.files
        .file("/ws/.env", "")
        .file("/ws/a.txt", "")
        .file("/tmp/a", "")
        .link("/ws/out", "/home/user")
        .dir("/home/user/docs");
    gate.denies("hidden-path", &["cat .e*", "cat .[e]nv", "cat .???", "shopt -s dotglob; cat *", "p='.e*'; cat $p"])
        .denies("write-outside", &["rm -r o*/docs", "rm ../*/user/docs/*"])
        .denies("catastrophic", &["rm -rf /tmp/*", "cd /tmp && rm -rf ./*", "cd /tmp; ls | xargs rm -rf"])
        .allows(&[
            "cat *.txt",
            "rm o*",
            "rm -rf /tmp/a*",
            "cd /tmp; ls | grep run | xargs rm -rf",
            "rm -rf /tmp/run-$$/*",
            "cat app/[id]/page.tsx",
        ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn links_are_followed_also_if_just_made() {
    let gate = Gate::new();
    gate.files.link("/ws/out", "/home/user/docs").dir("/home/user/docs").file("/home/user/a", "");
    gate.denies("write-outside", &["touch out/x", "rm -r out/", "cd out; rm x", "cp a out", "mv out new; touch new/x"])
        .denies(
            "write-outside",
            &["ln -s ~ h; touch h/x", "ln -s ~/a; echo > a", "ln ~/a b; echo > b", "ln -s .. up; rm up/x"],
        )
        .denies(
            "write-outside",
            &[
                "test -f a && rm out; touch out/x",
                "cd -P out/..; rm x",
                "mkdir d; ln -s ~ d/h; mv d e; rm -r e/h/a",
                "ln -s ~ h; rm -r [h]/docs",
            ],
        )
        .denies(
            "write-outside",
            &["ln -s ~/a; sed -i --follow-symlinks s/a/b/ a", "mkdir d; ln -s ~ d/h; mv d/ e/; rm e/h/a"],
        )
        .denies("unbounded-write", &["ln -s \"$(cat where)\" l; touch l/x"])
        .allows(&[
            "rm out",
            "rm out && mkdir out && touch out/x",
            "ln -s src h; touch h/x",
            "cd out/..; rm x",
            "cp ~/a .",
        ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn text_that_goes_into_a_file_is_kept() {
    for (command, text, is_whole) in [
        ("cat > a <<E\nkey=$((1))1\nE", "key=1\n", true),
        ("printf '%s\\n' one two >> a", "one\ntwo\n", false),
        ("echo one | tee a", "one\n", true),
        ("sed -i s/a/b/ a", "s/a/b/", false),
    ] {
        let texts = effects(command).texts;
        let found: Vec<_> =
            texts.iter().map(|written| (&*written.path, &*written.text, written.replaces.is_none())).collect();
        assert_eq!(found, [("/ws/a", text, is_whole)], "{command}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn background_work_is_noted() {
    assert!(effects("sleep 9 &").background && effects("bash -c 'sleep 9 &'").background);
    assert!(!effects("sleep 9 && ls &> a").background);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_install_changes_its_project() {
    for command in ["npm ci", "cd web && pnpm add zod", "npx some-generator", "uv sync"] {
        let is_workspace =
            |action: &Action| matches!(action, Action::Write { place, .. } if place.bound() == Some("/ws"));
        assert!(effects(command).list.iter().any(|effect| is_workspace(&effect.action)), "{command}");
    }
    Gate::configured(json!({ "denyNetwork": false }))
        .allows(&["npm install", "cd /tmp/app && npm install"])
        .denies("write-outside", &["cd ~/other && npm install", "npm install --prefix ~/other"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_fixture_that_the_command_spells_out_is_no_secret() {
    let gate = Gate::new();
    gate.files.file("/tmp/old/.env", "KEY=1\n");
    gate.allows(&["d=$(mktemp -d); echo A=1 > $d/.env; cat $d/.env; node cli.js $d/.env"]).denies(
        "hidden-path",
        &["./login > /tmp/.env; cat /tmp/.env", "false && echo A=1 > /tmp/old/.env; cat /tmp/old/.env"],
    );
}
