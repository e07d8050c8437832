use super::*;

#[test]
fn separate_edits_to_one_file_are_merged_both_ways() {
    let mut bench = Bench::new(LINES);
    bench.call(&["a.txt"], "sed -i.b '2s/.*/agent/' a.txt; rm a.txt.b");
    bench.sh("echo person >> a.txt; chmod 600 a.txt");
    let both = bench.tree();
    assert_eq!(bench.undo_ok(json!({})).restored[0].action, "merged");
    assert_eq!(bench.read("a.txt"), bench.sh("seq 1 20; echo person"));
    bench.redo_ok();
    assert_eq!(bench.tree(), both);
}

#[test]
fn a_conflict_stops_everything_until_it_is_skipped_or_forced() {
    let mut bench = Bench::new("echo old > a; echo old > b");
    let operation = bench.call(&["a", "b"], "echo agent > a; echo agent > b");
    bench.sh("echo person > a");
    let outcome = bench.undo(json!({}));
    assert!(outcome.blocked && !outcome.ok);
    assert_eq!((paths(&outcome.conflicts), bench.read("b").as_str()), (vec!["a"], "agent\n"));

    assert!(!bench.undo(json!({ "skipConflicts": true })).ok);
    assert_eq!([bench.read("a"), bench.read("b")], ["person\n", "old\n"]);
    assert!(bench.undo(json!({ "operation": operation, "force": true, "byAgent": true })).blocked);
    bench.undo_ok(json!({ "operation": operation, "force": true }));
    assert_eq!(bench.read("a"), "old\n");
    bench.redo_ok();
    assert_eq!(bench.read("a"), "person\n");
}

#[test]
fn a_dry_run_lists_and_changes_nothing() {
    let mut bench = Bench::new("mkdir src; echo a > src/a");
    bench.code("rm -r src; echo new > b");
    let damaged = bench.tree();
    let preview = bench.undo_ok(json!({ "dryRun": true }));
    assert_eq!(bench.tree(), damaged);
    assert_eq!(preview.restored, bench.undo_ok(json!({})).restored);
    let actions: Vec<_> = preview.restored.iter().map(|item| (item.path.as_str(), item.action)).collect();
    assert_eq!(actions, [("b", "removed"), ("src", "recreated"), ("src/a", "recreated")]);
    assert_eq!(bench.try_undo(json!({})).unwrap_err().message, "There is nothing to undo.");
}

#[test]
fn a_new_folder_stays_if_a_person_has_put_something_in_it() {
    let mut bench = Bench::new("");
    bench.call(&["new/deep/a"], "mkdir -p new/deep; echo a > new/deep/a");
    bench.sh("echo mine > new/mine");
    assert_eq!(paths(&bench.undo_ok(json!({})).kept), ["new"]);
    assert_eq!(bench.sh("find new"), "new\nnew/mine\n");
}

#[test]
fn nothing_is_restored_through_a_link_that_has_taken_a_folders_place() {
    let mut bench = Bench::new("mkdir src ../elsewhere; echo a > src/a");
    bench.call(&["src/a"], "rm src/a");
    bench.sh("rmdir src; ln -s ../elsewhere src");
    assert_eq!(paths(&bench.undo(json!({ "force": true, "skipConflicts": true })).conflicts), ["src/a"]);
    assert_eq!(bench.sh("ls ../elsewhere"), "");
}

#[test]
fn one_path_comes_back_with_its_folders_and_the_rest_later() {
    let mut bench = Bench::new("mkdir -p src/lib; chmod 750 src; echo a > src/lib/a; echo b > src/b");
    let before = bench.tree();
    bench.call(&["src"], "rm -r src");
    bench.undo_ok(json!({ "path": "src/lib/a" }));
    assert_eq!([bench.read("src/lib/a"), bench.read("src/b")], ["a\n", "(missing)"]);
    bench.undo_ok(json!({}));
    assert_eq!(bench.tree(), before);
}

#[test]
fn going_back_to_a_checkpoint_also_takes_back_an_undo_of_earlier_work() {
    let mut bench = Bench::new("echo 0 > a; echo 0 > b");
    bench.call(&["a"], "echo 1 > a");
    bench.name("start");
    let at_start = bench.tree();
    bench.undo_ok(json!({}));
    bench.call(&["b"], "echo 1 > b");
    bench.call(&["b"], "echo 2 > b");
    bench.undo_ok(json!({}));
    bench.undo_ok(json!({ "to": "start" }));
    assert_eq!(bench.tree(), at_start);
    bench.undo_ok(json!({}));
    assert_eq!(bench.read("a"), "0\n");
}

#[test]
fn a_refreshed_index_is_no_conflict() {
    let mut bench = Bench::new(&format!("{REPOSITORY}; echo two > b.txt"));
    bench.code("git add b.txt");
    bench.sh("touch -t 202001020304 a.txt; git status --short");
    bench.undo_ok(json!({}));
    assert_eq!(bench.sh("git status --short"), "?? b.txt\n");
}

#[test]
fn a_later_commit_keeps_the_repository_whole_and_does_not_block_the_files() {
    let mut bench = Bench::new(REPOSITORY);
    bench.code("echo two > a.txt; git add a.txt");
    bench.sh("git commit -qm person");
    let outcome = bench.undo(json!({}));
    assert_eq!((outcome.ok, outcome.blocked, paths(&outcome.conflicts)), (false, false, vec![".git"]));
    assert_eq!(bench.read("a.txt"), "one\n");
    assert_eq!(bench.sh("git fsck --no-dangling; git show HEAD:a.txt"), "two\n");
    bench.undo_ok(json!({ "force": true }));
    assert_eq!(bench.sh("git fsck --no-dangling; git show HEAD:a.txt :a.txt"), "two\none\n");
}

#[test]
fn a_lock_file_of_git_is_never_brought_back() {
    let mut bench = Bench::new(&format!("{REPOSITORY}; touch .git/index.lock Cargo.lock"));
    bench.code("rm -rf .git Cargo.lock");
    bench.undo_ok(json!({}));
    assert_eq!(bench.sh("find . -name '*.lock'; git log --format=%s"), "./Cargo.lock\none\n");
}

#[test]
fn the_agent_cannot_restore_outside_the_protected_folders() {
    let mut bench = Bench::new("echo old > ../scratch");
    bench.call(&["a", "../log"], "touch a ../log");
    let operation = bench.call(&["../scratch"], "echo new > ../scratch");
    assert_eq!(bench.try_undo(json!({ "path": "../scratch", "byAgent": true })).unwrap_err().kind, ErrorKind::Request);
    assert!(!bench.undo(json!({ "operation": operation, "byAgent": true })).ok);
    bench.undo_ok(json!({ "byAgent": true }));
    assert_eq!(bench.read("a"), "(missing)");
    assert_eq!(bench.read("../scratch"), "new\n");
    bench.undo_ok(json!({ "operation": operation }));
    assert_eq!(bench.read("../scratch"), "old\n");
}

/// Ways to keep a repository, each as what makes one. Those that this git does not know are passed over.
const LAYOUTS: [&str; 5] = [
    "git init -q",
    "git init -q --object-format=sha256",
    "git init -q --ref-format=reftable",
    "git init -q; git config core.splitIndex true",
    "git init -q; git sparse-checkout set --sparse-index src",
];

fn repositories() -> impl Iterator<Item = (&'static str, Bench)> {
    LAYOUTS.into_iter().filter_map(|layout| {
        let bench = Bench::new("");
        let is_known = bench.sh(&format!("if {{ {layout}; }}; then echo known; fi")) == "known\n";
        let fill = "mkdir src far; echo a > src/a; echo b > far/b; git add --sparse .; git commit -qm one; git sparse-checkout reapply || true";
        is_known.then(|| bench.sh(fill)).map(|_| (layout, bench))
    })
}

#[test]
fn in_every_layout_a_refreshed_index_is_no_conflict_and_a_later_commit_or_flag_is() {
    for (layout, mut bench) in repositories() {
        bench.code("echo new > src/a; git add src/a");
        bench.sh("touch -t 200001010000 src/a; git status");
        assert_eq!(paths(&bench.undo(json!({})).conflicts), [""; 0], "{layout}");
        assert_eq!(bench.sh("git status --porcelain"), "", "{layout}");
        for later in ["git commit -qm mine", "git update-index --assume-unchanged src/a"] {
            let call = bench.code("echo more >> src/a; git add src/a");
            bench.sh(later);
            let outcome = bench.undo(json!({ "operation": call, "dryRun": true }));
            assert_eq!(paths(&outcome.conflicts), [".git"], "{layout}: {later}");
        }
    }
}

#[test]
fn in_every_layout_an_untracked_cache_is_disposable() {
    for (layout, mut bench) in repositories() {
        bench.sh("mkdir src/__pycache__");
        bench.checkpoints.capture().unwrap();
        assert_eq!(bench.disposable(), ["src/__pycache__"], "{layout}");
    }
}

#[test]
fn a_later_commit_in_a_submodule_is_a_conflict() {
    let inner = "git init -q --separate-git-dir .git/modules/sub sub; cd sub; git commit -q --allow-empty -m one";
    let mut bench = Bench::new(&format!("{REPOSITORY}; mkdir .git/modules; {inner}"));
    let call = bench.code("cd sub; echo new > a; git add a");
    bench.sh("cd sub; git commit -qm mine");
    assert_eq!(paths(&bench.undo(json!({ "operation": call })).conflicts), [".git"]);
}
