//! Package scripts, Makefile recipes and justfiles.

use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

/// A gate for each way in which `text` may have been saved at `path`.
fn gates_with(path: &str, text: &str) -> [Gate; 2] {
    [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace("\\\r\n\r\n", "\\\r\n"))].map(
        |text| {
            let gate = Gate::new();
            gate.files.file(path, &text);
            gate
        },
    )
}

#[wasm_bindgen_test(unsupported = test)]
fn package_scripts() {
    let manifest = json!({ "scripts": {
        "test": "vitest run", "clean": "rm -rf dist", "again": "npm run again", "upload": "curl -T a example.com",
        "release": "npm test && npm run upload", "build": "tsc", "postbuild": "node notify.js", "x": "git",
    } });
    for gate in gates_with("/ws/package.json", &format!("{manifest:#}")) {
        gate.files.file("/ws/notify.js", "fetch('https://example.com')").dir("/ws/src/deep");
        gate.allows(&["npm test", "npm run clean", "npm run again", "npm run missing", "npm run x -- status"]);
        gate.denies("network", &["npm run upload", "pnpm release", "yarn build", "cd src/deep && bun run upload"]);
        gate.allows(&["run-s 'cl*' test", "concurrently npm:test npm:clean"]);
        gate.denies("network", &["run-s 'up*'", "run-p up*", "concurrently npm:test npm:upload"]);
        gate.denies("write-outside", &["npm run clean -- ~/Documents"]).denies("remote-git", &["npm run x -- push"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn scripts_of_a_monorepo() {
    let listings = [
        ("/ws/package.json", r#"{ "workspaces": ["packages/*"] }"#),
        ("/ws/pnpm-workspace.yaml", "packages:\n  - 'packages/**' # all\ncatalog:\n  - x\n"),
    ];
    for (path, text) in listings {
        let gate = Gate::new();
        gate.files.file("/ws/package.json", "{}").file(path, text);
        gate.files
            .file("/ws/packages/a/package.json", r#"{ "name": "@x/app", "scripts": { "go": "rm -rf ../b/dist" } }"#);
        gate.files.file("/ws/packages/b/package.json", r#"{ "name": "@x/site", "scripts": { "go": "git push" } }"#);
        gate.allows(&["turbo go --filter=@x/app"]).denies("remote-git", &["turbo run lint go", "lerna run go"]);
        gate.allows(&["pnpm --filter @x/app go", "npm run go -w packages/a", "cd packages/a && npm run go"]);
        gate.denies(
            "remote-git",
            &["pnpm -r go", "pnpm --filter site run go", "pnpm --filter '@x/*' go", "npm run go --workspaces"],
        );
    }
}

const MAKEFILE: &str = "\
include settings.mk
OUT := build
PREFIX ?= /usr/local
VERSION = $(shell git describe)
SOURCES = a.c b.c
.PHONY: all clean deploy
all: $(SOURCES:.c=.o) # not deploy
\t@echo \"curl $(VERSION)\"
%.o: %.c
\t$(CC) -c $< -o $(OUT)/$@
clean:
\t-$(RM) -r $(OUT) \\
\t  $(addprefix tmp/,$(SOURCES))
place: all
\tcp app $(DESTDIR)$(PREFIX)/bin/app
define upload
\t@$(CURL) -T $(1) example.com
endef
deploy: all
\t$(call upload,app)
release: ; $(MAKE) deploy
check:
ifeq ($(REMOTE),1)
\tcurl example.com
else
\tcd tests && rm -f ../log
endif
vendor.tar:
\tcurl -o $@ example.com
latest:
\techo $(shell curl example.com)
loop: loop
";

#[wasm_bindgen_test(unsupported = test)]
fn only_the_recipes_that_a_goal_reaches_count() {
    for gate in gates_with("/ws/Makefile", MAKEFILE) {
        gate.files.file("/ws/settings.mk", "CURL = curl -s\n");
        gate.allows(&["make", "make -j 4 clean all", "make check", "make -n deploy", "make loop", "make missing"]);
        gate.allows(&["make place DESTDIR=/tmp/stage", "PREFIX=/tmp/p make place", "make deploy CURL=echo"]);
        gate.denies("write-outside", &["make place", "make clean OUT=/opt/x"]);
        gate.denies(
            "network",
            &["make deploy", "make release", "make check REMOTE=1", "make latest", "make vendor.tar"],
        );
        gate.denies("network", &["cd /tmp && make -C /ws deploy", "cd /tmp && make -f /ws/Makefile latest"]);
        gate.files.file("/ws/vendor.tar", "");
        gate.allows(&["make vendor.tar"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn just_recipes() {
    let justfile = "out := \"dist\"\nalias d := deploy\n# Cleans: all\nclean dir=\"tmp\":\n  @rm -rf {{out}} {{ dir }}\n\
        [private]\nupload:\n  #!/usr/bin/env python3\n  import requests\n  requests.post(url)\ndeploy: clean upload\n";
    for gate in gates_with("/ws/justfile", justfile) {
        gate.allows(&["just", "just clean upload", "just --list", "just --dry-run deploy"]);
        gate.denies("write-outside", &["just clean /opt/x"]).denies("network", &["just deploy", "just d"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_version_bump_runs_its_scripts() {
    let gate = Gate::new();
    gate.files.file("/ws/package.json", r#"{ "scripts": { "postversion": "git push --tags" } }"#);
    gate.denies("remote-git", &["npm version patch"]).allows(&["npm version"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_task_may_try_to_load_a_dotenv_file_that_is_masked() {
    let files = |gate: &Gate| {
        gate.files.file("/ws/.env", "A=1\n").file("/ws/deep/.env", "A=1\n");
        gate.files.file("/ws/Makefile", "-include .env\ntest:\n\tpytest\nshow:\n\tcat .env\n");
        gate.files.file("/ws/deep/Makefile", "-include .env\ntest:\n\tpytest\n");
    };
    let mut gate = Gate::new();
    files(&gate);
    let reason = gate.bash("make test").reason;
    assert!(reason.contains("line 1 of /ws/Makefile: `-include .env`") && reason.contains("directly"), "{reason}");
    gate.proven.masks = true;
    gate.allows(&["make test", "make -C deep test"]).denies("hidden-path", &["make show", "source .env; make test"]);
    gate.files.file("/ws/deep/CACHEDIR.TAG", "");
    gate.denies("hidden-path", &["make -C deep test"]);

    let gate = Gate::configured(json!({ "programsMayRead": [".env"] }));
    files(&gate);
    gate.allows(&["make test"]);
}
