use serde_json::json;
use undo_guard::{policy::Decision, ports::MemoryFiles};

use crate::harness::Gate;

#[track_caller]
fn assert_reads(gate: &Gate, expected: Decision, paths: &str) {
    for path in paths.split_whitespace() {
        assert_eq!(gate.tool("read", json!({ "file_path": path })).decision, expected, "{path}");
    }
}

#[test]
fn credential_files_are_hidden_by_name() {
    let paths = ".env .ENV api/.env.local prod.env .env.production.local .env-prod .env.bak .env~ .dev.vars .npmrc \
        .netrc .git-credentials .pgpass x/.ssh/config .aws/config .azure/t .kube/config .gnupg/x id_rsa id_ed25519_work \
        tls/server.key server.pem ca-key.pem AuthKey_1.p8 store.p12 /home/user/.dsh/.credentials.yaml \
        /home/user/.cargo/credentials.toml /home/user/.config/gh/hosts.yml /home/user/Library/Keychains/login \
        /proc/1/environ /Volumes/Backup/2026/Data/home/user/.config/gh/hosts.yml \
        /home/user/.local/state/dsh-undo-guard/x";
    assert_reads(&Gate::new(), Decision::Deny, paths);
}

#[test]
fn the_login_files_of_tools_are_hidden_in_the_home_folder() {
    let in_home = |names: &str| names.split(' ').map(|name| format!("/home/user/{name} ")).collect::<String>();
    let logins = ".m2/settings.xml .gradle/gradle.properties .my.cnf .terraform.d/credentials.tfrc.json .fly/config.yml \
        .cache/huggingface/token .composer/auth.json .nuget/nuget/nuget.config .gemini/oauth_creds.json";
    let gate = Gate::new();
    assert_reads(&gate, Decision::Deny, in_home(logins).trim());
    assert_reads(&gate, Decision::Allow, in_home(".m2/repository/a/a.pom .cache/huggingface/hub/a").trim());
    assert_reads(&gate, Decision::Allow, "gradle.properties .bundle/config .yarnrc.yml");
    gate.allows(&["ls -l ~/.m2/settings.xml", "mvn -s ~/.m2/settings.xml -o test"]);
}

#[test]
fn look_alikes_stay_readable() {
    let paths = ".env.example .env.sample .env.local.template example.env .dev.vars.example .env.d.ts .env.test.ts secrets.ts \
        credentials-manager.py tokenizer.py .env/bin/activate env.py src/config.env.ts .environment id_rsa.pub cert.pem \
        fullchain.pem public.key .docker/Dockerfile .config/nextest.toml /home/user/.configuration /etc/hosts";
    assert_reads(&Gate::new(), Decision::Allow, paths);
}

#[test]
fn the_disk_settles_what_a_name_leaves_open() {
    let gate = Gate::new();
    let block = |kind: &str| format!("-----BEGIN {kind}-----\nAAAA\n-----END {kind}-----\n");
    gate.files.file("/ws/.env/pyvenv.cfg", "").file("/ws/roots.pem", &block("CERTIFICATE"));
    gate.files.file("/ws/both.pem", &(block("CERTIFICATE") + &block("PRIVATE KEY")));
    gate.allows(&["ls .env", "source .env/bin/activate", "rm -rf .env", "cat roots.pem"]);
    gate.denies("hidden-path", &["cat both.pem"]);
}

#[test]
fn links_are_followed_both_ways() {
    let files = MemoryFiles::default();
    files.file("/ws/.env", "A=1").link("/ws/settings", ".env").link("/ws/keys", "/home/user/.ssh");
    files.file("/data/dotfiles/gh/hosts.yml", "").link("/home/user/.config", "/data/dotfiles").dir("/home/user/.ssh");
    assert_reads(
        &Gate::at("/ws", json!({}), files),
        Decision::Deny,
        "settings keys/known_hosts /data/dotfiles/gh/hosts.yml",
    );
}

#[test]
fn every_spelling_in_the_shell_is_seen() {
    let gate = Gate::new();
    gate.files.file("/ws/.env", "A=1").file("/home/user/.config/gh/hosts.yml", "");
    gate.denies(
        "hidden-path",
        &[
            "cat .env",
            "cat < .env",
            "cat .e*",
            "cat .en?",
            "cat api/.env*",
            "f=.env; head $f",
            "cp .env /tmp/x",
            "mv .env plain.txt",
            "echo B=2 >> .env",
            "rm .env",
            "source .env",
            "ls ~/.ssh",
            "git show HEAD:.env",
            "grep -r KEY --include='.env*' .",
            "find . -name '*.env' -exec cat {} +",
            "cat \"$SOMEWHERE\"/.env",
            "cp -r ~ /tmp/copy",
            "grep -r token ~",
        ],
    );
    gate.allows(&[
        "echo .env >> .gitignore",
        "grep -r KEY --exclude=.env .",
        "grep -rn --include='*.py' KEY .",
        "test -f .env && echo yes",
        "ls -la .env",
        "find . -name .env",
        "cp .env.example api/.env",
        "git commit -m 'ignore .env'",
        "git log -p",
        "cp -r . /tmp/copy",
        "rm -rf ./* ./.[!.]*",
    ]);
}

#[test]
fn search_selectors_are_checked() {
    let gate = Gate::new();
    let decide = |tool, arguments| gate.tool(tool, arguments).decision;
    for include in [".env", "*.env", "*.{ts,env}", "**/.env*", ".ssh/*"] {
        assert_eq!(decide("grep", json!({ "pattern": "x", "include": include })), Decision::Deny, "{include}");
        assert_eq!(decide("glob", json!({ "pattern": include })), Decision::Deny, "{include}");
    }
    for include in ["*", "**/*", "*.{ts,js}", ".env.example", "!.env", "**/.*", "*env*"] {
        assert_eq!(decide("grep", json!({ "pattern": ".env", "include": include })), Decision::Allow, "{include}");
    }
}

#[test]
fn settings_add_and_lift_rules() {
    let gate = Gate::configured(json!({
        "hiddenPaths": ["~/private/", "notes/diary.md"],
        "allow": [".env.test", "fixtures/", "~/private/open.txt"],
        "extraNameRules": ["*.Vault"],
        "extraDirSegments": ["secrets"],
        "denyReadPaths": [],
    }));
    assert_reads(
        &gate,
        Decision::Deny,
        "/home/user/private/open.txt notes/diary.md a.vault x/secrets/y .env /home/user/.ssh/id",
    );
    assert_reads(
        &gate,
        Decision::Allow,
        "api/.env.test fixtures/tls/server.key /home/user/.config/x secrets.ts notes/a.md",
    );
}

#[test]
fn programs_may_load_a_file_that_the_agent_may_not_print() {
    let gate = Gate::configured(json!({ "programsMayRead": [".env"] }));
    gate.allows(&["source .env && npm test", "node --env-file=.env app.js"]);
    gate.denies("hidden-path", &["cat .env", "source .env.production"]);
}

#[test]
fn a_test_suite_may_load_its_own_keys() {
    let gate = Gate::new();
    gate.files.file("/ws/a.py", "open('tests/tls/server.key')").file("/ws/b.py", "open('tls/server.key')");
    gate.allows(&["python3 a.py"])
        .denies("hidden-path", &["python3 b.py", "cat tests/tls/server.key", "source tests/.env"]);
}

#[test]
fn a_workspace_inside_a_denied_folder_is_readable() {
    let gate = Gate::at("/home/user/.config/nvim", json!({}), MemoryFiles::default());
    assert_reads(&gate, Decision::Allow, "init.lua");
    assert_reads(&gate, Decision::Deny, "../gh/hosts.yml .env");
}
