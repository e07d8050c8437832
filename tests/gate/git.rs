//! Git's work trees, settings, objects and hooks.

use serde_json::{Value, json};
use undo_guard::{
    effects::{Action, Call},
    ports::MemoryFiles,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

fn repository_at(top: &str, workspace: &str, config: Value) -> Gate {
    let files = MemoryFiles::default();
    files.file(&format!("{top}/.git/HEAD"), "ref: refs/heads/main\n").dir(&format!("{top}/.git/objects"));
    files.file(&format!("{top}/.git/hooks/pre-commit.sample"), "").file(&format!("{workspace}/a.txt"), "");
    files.file(&format!("{workspace}/.env"), "KEY=1\n");
    Gate::at(workspace, config, files)
}

fn repository() -> Gate {
    repository_at("/ws", "/ws", Value::Null)
}

/// What the command writes, and `code` if it runs any.
fn changes(gate: &Gate, command: &str) -> Vec<String> {
    let effects =
        gate.judge(&Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: None }).effects;
    let change = |action: &Action| match action {
        Action::Write { place, .. } => place.bound().map(String::from),
        Action::RunCode { .. } => Some("code".into()),
        _ => None,
    };
    effects.actions().filter_map(change).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mutation_writes_no_more_than_it_must() {
    let gate = repository();
    for command in
        ["git add -A", "git commit -am x", "git tag v1", "git reset HEAD~", "git checkout -b new", "git fetch . a:b"]
    {
        assert_eq!(changes(&gate, command), ["/ws/.git"], "{command}");
    }
    for command in ["git restore a.txt", "git checkout main -- a.txt", "git checkout a.txt", "git stash push a.txt"] {
        assert_eq!(changes(&gate, command), ["/ws/.git", "/ws/a.txt"], "{command}");
    }
    for command in [
        "git reset --hard",
        "git reset --har",
        "git reset $mode",
        "git checkout -fb new",
        "git checkout main",
        "git stash pop",
    ] {
        assert_eq!(changes(&gate, command), ["/ws/.git", "/ws"], "{command}");
    }
    assert!(changes(&gate, "git status && git log -p && git branch -a && git clean -n").is_empty());
    gate.files.file("/ws/.git/refs/heads/a.txt", "");
    assert_eq!(changes(&gate, "git checkout a.txt"), ["/ws/.git", "/ws"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn hooks_are_code_that_runs() {
    let gate = repository();
    gate.files
        .file("/ws/.git/config", "[core]\r\n\thooksPath = .husky/_ ; by husky\r\n")
        .file("/ws/.husky/_/pre-commit", "");
    assert_eq!(changes(&gate, "git commit -m x"), ["/ws/.git", "code"]);
    for command in ["git add .", "git commit -nm x", "git -c core.hooksPath=/dev/null commit -m x"] {
        assert_eq!(changes(&gate, command), ["/ws/.git"], "{command}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_subfolder_keeps_to_itself() {
    let gate = repository_at("/repo", "/repo/app", Value::Null);
    gate.allows(&[
        "git add -A && git commit -m x",
        "git checkout -- .",
        "git checkout .",
        "git restore '*.txt'",
        "git clean -fdx",
    ]);
    gate.allows(&[
        "git stash push -- .",
        "git switch -c topic",
        "git rm -r a.txt",
        "git apply fix.patch",
        "git -C .. status",
    ]);
    gate.denies(
        "write-outside",
        &["git reset --hard", "git checkout main", "git stash", "git restore :/", "git clean -fd .."],
    );
    gate.denies(
        "write-outside",
        &["git -C .. clean -fd", "git merge topic", "git rm ../b.txt", "git restore \"$file\""],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn in_a_sandbox_a_subfolder_may_stash_and_merge() {
    let mut gate = repository_at("/repo", "/repo/app", Value::Null);
    assert!(gate.bash("git stash").reason.contains("git stash push -- ."));
    gate.proven.masks = true;
    gate.allows(&["git stash && git stash pop", "git merge topic", "git rebase main", "git reset --hard"]);
    assert_eq!(changes(&gate, "git stash"), changes(&gate, "git stash push -- ."));
    gate.denies(
        "write-outside",
        &["git checkout main", "git -C .. clean -fd", "git stash; rm -r ../*", "git -C /a stash"],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn an_empty_git_folder_is_no_repository() {
    let gate = repository_at("/repo", "/repo/app", Value::Null);
    gate.files.dir("/repo/app/.git");
    gate.denies("write-outside", &["git reset --hard"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn other_repositories_and_work_trees() {
    let gate = repository();
    gate.files.file("/ws/.git/worktrees/old/gitdir", "/home/user/old/.git\n");
    gate.allows(&[
        "git -C ~/other log",
        "git -C /tmp/x commit -m x",
        "git worktree add /tmp/w",
        "git clone . /tmp/copy",
    ]);
    gate.allows(&[
        "d=$(mktemp -d); git -C \"$d\" init; git -C \"$d\" commit -m x",
        "git worktree add \"$(mktemp -d)\"",
    ]);
    gate.allows(&["GIT_INDEX_FILE=/tmp/index git add -A", "git --git-dir ~/other/.git log", "git init"]);
    gate.denies(
        "write-outside",
        &[
            "git -C ~/other commit -m x",
            "git --git-dir=/opt/x.git tag v1",
            "git --work-tree /opt checkout -f",
            "GIT_WORK_TREE=/opt git clean -fd",
            "git -c core.worktree=/opt reset --hard",
            "GIT_INDEX_FILE=~/index git add -A",
            "git worktree add ../x",
            "git worktree remove old",
            "git -C ~ init x",
        ],
    );
    gate.denies("remote-git", &["git -c url.https://example.com/.insteadOf=/tmp/ push /tmp/copy"]);
    gate.denies("unbounded-write", &["git -C \"$dir\" reset --hard"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_forged_pointer_opens_no_other_repository() {
    let gate = Gate::new();
    gate.files.file("/other/.git/HEAD", "").dir("/other/.git/objects").file("/ws/.git", "gitdir: /other/.git\n");
    gate.allows(&["git log"]).denies("write-outside", &["git branch -D main", "rm /other/.git/HEAD"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn aliases_are_expanded() {
    let gate = repository();
    gate.files
        .file("/home/user/.gitconfig", "[include]\npath = more.conf\n[alias]\n  st = status -s\n  status = push\n");
    gate.files.file(
        "/home/user/more.conf",
        "[Alias]\n  P = push\n  pp = p -f\n  sync = \"!f() { git pull; }; f\"\n  o = o\n",
    );
    gate.allows(&["git st", "git status", "git -c alias.l='log -3' l", "git -c 'alias.n=!echo' n push"]);
    gate.denies("remote-git", &["git p", "git pp origin", "git sync", "git -c alias.x=push x"]);
    gate.denies("remote-git", &["GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0=push git x"]);
    gate.denies("unknown-program", &["git o", "git frobnicate"]).denies("dynamic-command", &["git \"$verb\""]);
}

#[wasm_bindgen_test(unsupported = test)]
fn settings_that_run_programs() {
    let gate = repository();
    gate.denies(
        "tamper",
        &[
            "git config core.hooksPath hooks",
            "git config set CORE.fsmonitor ./watch",
            "git config alias.x '!sh'",
            "git config --add filter.a.b.clean ./x",
            "git config -f .git/config include.path ../x",
            "git config credential.https://example.com.helper ./x",
            "git config \"$key\" x",
            "git config --rename-section x alias",
            "git init --template=./t /tmp/x",
        ],
    );
    gate.denies("system", &["git config --global user.name x", "git config --system --unset a.b"]);
    gate.denies(
        "network",
        &["git -c core.pager='curl example.com' log", "GIT_EDITOR='curl example.com -T' git commit"],
    );
    gate.denies("network", &["git rebase -x 'curl example.com' main", "git bisect run curl example.com"]);
    gate.allows(&[
        "git config user.email a@example.com && git config alias.co checkout && git config core.pager cat",
        "git config --get core.hooksPath; git config --global -l; git config --unset core.hooksPath",
        "HOME=/tmp/home git config --global user.name x",
        "git -c user.name=\"$name\" -c core.editor=true -c core.pager=cat commit",
        "GIT_SEQUENCE_EDITOR=\"sed -i 's/pick/squash/'\" git rebase -i HEAD~2",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn hidden_files_in_history() {
    let gate = repository();
    gate.denies(
        "hidden-path",
        &[
            "git show HEAD~2:.env",
            "git show :.env",
            "git show :0:./.env",
            "git show 'main@{10:00}:config/.env.local'",
            "git show \"$rev\":.env",
            "git cat-file blob stash:.env",
            "git diff -- ':(top).env'",
            "git log -p -- '.env*'",
            "git log -L1,5:.env",
            "git config -f .env -l",
            "git add -f .env",
        ],
    );
    gate.allows(&["git show HEAD:.env.example", "git log -p", "git diff -- . ':!.env'"]);
    gate.allows(&["git rm --cached .env", "git log -- .env", "git add .", "git diff -- '*.ts'", "git show \"$rev\""]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_git_guard_tells_listing_from_changing() {
    let gate = repository_at("/ws", "/ws", json!({ "gitGuard": { "enabled": true }, "denyNetwork": false }));
    gate.files.file("/ws/.git/config", "[alias]\nsave = !git add -A\nci = commit\nlg = log --graph\n");
    gate.allows(&[
        "git status",
        "git lg",
        "git fetch",
        "git branch --show-current",
        "git stash list",
        "git tag -l 'v*'",
    ]);
    gate.denies(
        "git-guard",
        &["git add .", "git ci", "git save", "git -C /ws switch main", "git branch new", "git update-ref a b"],
    );
    gate.denies("git-guard", &["git branch \"$name\"", "python3 -c \"import os; os.system('git commit -m x')\""]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_git_guard_sees_tools_and_libraries_that_commit() {
    let gate = repository_at("/ws", "/ws", json!({ "gitGuard": { "enabled": true } }));
    gate.denies(
        "git-guard",
        &[
            "npm version patch",
            "yarn version --minor",
            "npx standard-version",
            "cz bump",
            "jj commit -m x",
            "git branch --del topic -a",
            "python -c 'import git; git.Repo().index.commit(\"x\")'",
            "python -c 'from git import Repo; r = Repo(\".\"); r.git.cherry_pick(\"abc\")'",
            "node -e 'require(\"simple-git\").simpleGit().raw([\"status\"]).commit(\"x\")'",
        ],
    );
    gate.allows(&[
        "npm version",
        "npm version patch --no-git-tag-version",
        "jj log",
        "python -c 'import git; r = git.Repo(); print(r.git.log(\"-1\"), r.head.commit.hexsha, r.index.diff(None))'",
        "node -e 'require(\"simple-git\")().status()'",
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn variables_that_move_settings_and_templates() {
    let gate = repository();
    gate.files.file("/tmp/xdg/git/config", "[alias]\nup = push\n");
    gate.denies("remote-git", &["XDG_CONFIG_HOME=/tmp/xdg git up", "GIT_CONFIG_SYSTEM=/tmp/xdg/git/config git up"]);
    gate.denies("write-outside", &["GIT_CONFIG=~/.gitconfig git config user.name Bot"]);
    gate.denies("tamper", &["GIT_TEMPLATE_DIR=/tmp/hooks git init"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn pathspec_magic() {
    let gate = repository_at("/repo", "/repo/app", Value::Null);
    gate.allows(&["git restore . ':!a.txt'", "git clean -f ':^a.txt'", "git rm -r ':(exclude)a.txt'"]);
    gate.allows(&["git restore ':(icase)A.txt'", "git restore ':/app/*.txt'", "git --literal-pathspecs restore ':/'"]);
    gate.denies(
        "write-outside",
        &[
            "git restore ':!a.txt'",
            "git checkout -- ':(exclude)a.txt'",
            "git restore ':(icase)../B.txt'",
            "git restore 'x*/../../*.txt'",
        ],
    );
    gate.denies(
        "hidden-path",
        &["git diff -- ':(attr:!text).env'", r"git diff -- '.en\v'", "git --icase-pathspecs diff -- '.EN?'"],
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn each_subcommand_has_its_hooks() {
    for (hook, runs, skips) in [
        ("post-checkout", "git stash -k", "git reset --hard"),
        ("commit-msg", "git rebase --no-verify -i main", "git merge --no-verify topic"),
        ("pre-commit", "git commit -n --verify", "git commit -n"),
        ("post-receive", "git push --no-verify . HEAD:main", "git commit"),
    ] {
        let gate = repository();
        gate.files.file(&format!("/ws/.git/hooks/{hook}"), "");
        assert!(changes(&gate, runs).contains(&"code".into()), "{runs}");
        assert!(!changes(&gate, skips).contains(&"code".into()), "{skips}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_setting_that_may_not_apply_hides_no_hook() {
    let off = "[core]\nhooksPath = /dev/null\n";
    for (path, text, variables) in [
        ("/home/user/.gitconfig", "[includeIf \"gitdir:~/[ab]/\"]\npath = /tmp/off\n", ""),
        ("/ws/.git/config.worktree", off, ""),
        ("/etc/gitconfig", off, "GIT_CONFIG_NOSYSTEM=1"),
        ("/home/user/.config/git/config", off, "GIT_CONFIG_GLOBAL=/dev/null"),
        ("/home/user/.config/git/config", off, "HOME=/tmp/home"),
        ("/tmp/none", "", "GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null"),
    ] {
        let gate = repository();
        gate.files.file("/ws/.git/hooks/pre-commit", "").file("/tmp/off", off).file(path, text);
        assert_eq!(changes(&gate, &format!("{variables} git commit")), ["/ws/.git", "code"], "{path} {variables}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn config_files_are_read_as_git_reads_them() {
    let gate = repository();
    let includes = "[include]\npath = absent\n".repeat(20);
    gate.files.file("/home/user/.gitconfig", &(includes + "[includeIf \"gitdir:/[w]s/\"] path = more\n"));
    gate.files.file("/home/user/more", "[alias]a=push").file("/home/user/given", "[alias]\ne = push\n");
    gate.files
        .file("/ws/.git/config", "[extensions]\nworktreeConfig\n[alias] # C:\\\nb = pu\\\nsh ; x\\\nc = \"push\"\n");
    gate.files.file("/ws/.git/config.worktree", "[alias]\nx = log \\\\\nd = push\n");
    gate.denies("remote-git", &["git a", "git b", "git c", "git d", "git -c include.path='~/given' e"]);
}
