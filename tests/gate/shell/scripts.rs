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

#[wasm_bindgen_test(unsupported = test)]
fn code_that_is_pointed_at_a_database_server_connects() {
    let gate = Gate::new();
    gate.denies(
        "network",
        &[
            "DATABASE_URL=postgres://app@db.shop.io/app npm run migrate",
            "export MONGO_URI=mongodb+srv://eu.shop.io/app; node seed.js",
            "PGHOST=10.0.0.7 python dump.py",
            "DB_HOST=db.shop.io bin/rails db:migrate",
            "npx knex migrate:latest --connection mysql://db.shop.io/app",
            "java -jar migrate.jar --url=jdbc:postgresql://db.shop.io/app",
            "python upload.py s3://reports/today.csv",
        ],
    );
    gate.allows(&[
        "DATABASE_URL=sqlite:///app.db alembic upgrade head",
        "DATABASE_URL=postgres://localhost/test pytest",
        "DATABASE_URL=postgres://user:pass@db:5432/app npm run build",
        "DATABASE_URL=postgres://db.example.com/app npx prisma generate",
        "REDIS_URL=redis://cache.localhost npm test",
        "DB_HOST=127.0.0.1 PGHOST=/tmp/pg.1 go test ./...",
        "DATABASE_URL=postgres://db.shop.io/app; npm test",
        "export SITE_URL=https://shop.io API_URL=https://shop.io; npm test",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_unread_wrapper_starts_its_arguments() {
    let gate = Gate::new();
    gate.denies(
        "network",
        &[
            "yarn with-env drizzle-kit push",
            "npm run with:secrets -- vercel deploy",
            "pnpm exec dotenv-flow -p config -- prisma migrate deploy",
            "npm run -w web with-env -- stripe listen",
            "pnpm with-env CI=1 prisma db push",
            "bin/with_env.sh gh pr list",
        ],
    );
    gate.allows(&["yarn with-env jest -- open", "pnpm with-db some-task", "./setup-env.sh docker", "pnpm e2e ssh"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn npx_yes_fetches_only_what_is_missing() {
    let gate = Gate::new();
    gate.files.file("/ws/node_modules/.bin/tsc", "").file("/ws/node_modules/.bin/own-tool", "");
    gate.allows(&["npx -y tsc --noEmit", "npm exec --yes own-tool"]);
    gate.denies("install", &["npx -y prettier .", "npx --yes tsc@5", "npx -y -p other tsc"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tool_may_say_where_a_program_is() {
    Gate::new()
        .allows(&[
            "$(uv python find 3.12) check.py",
            "\"$(poetry env info --executable)\" -m pytest",
            "$(pipenv --py) check.py",
            "$(yarn bin jest) --ci",
            "$(npm bin)/tsc && $(bun pm bin)/tsc && $(go env GOBIN)/staticcheck ./...",
        ])
        .denies("install", &["$(uv python find) -m pip install rich"])
        .denies("*", &["rm $(uv python find)", "rm -r $(go env GOBIN)"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_checker_reports_the_files_that_it_was_given() {
    let gate = Gate::new();
    for (report, paths) in [
        ("ruff check @", "cut -d: -f1"),
        ("mypy @", "grep error | awk -F: '{print $1}' | sort -u"),
        ("npx tsc -p @", "cut -d'(' -f1"),
        ("go vet @ 2>&1", "cut -d: -f1"),
        ("cargo clippy --manifest-path=@/Cargo.toml 2>&1", "cut -d: -f1"),
        ("prettier -l @", "sort"),
    ] {
        let edit = |dir| format!("{} | {paths} | xargs sed -i s/a/b/", report.replace('@', dir));
        gate.allows(&[&edit("./src")]).denies("*", &[&edit("../other"), &edit("/opt/other")]);
    }
    gate.denies("unbounded-write", &["ruff check | xargs rm", "ruff check | cut -d: -f3 | xargs rm"]);
}
