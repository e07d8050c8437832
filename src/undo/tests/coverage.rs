use super::*;

const TAG: &str = "echo 'Signature: 8a477f597d28d172789f06886806bc55'";

#[test]
fn only_provable_caches_are_disposable() {
    let mut bench = Bench::new(&format!(
        "git init -q; mkdir -p target dist .venv tracked later fake src/__pycache__ node_modules/.cache
         for dir in target dist .venv tracked; do {TAG} > $dir/CACHEDIR.TAG; done
         touch .venv/pyvenv.cfg fake/CACHEDIR.TAG; git add tracked; echo work > later/work"
    ));
    bench.code(&format!("{TAG} > later/CACHEDIR.TAG"));
    assert_eq!(bench.disposable(), ["node_modules/.cache", "src/__pycache__", "target"]);
    bench.code("rm -r later target");
    assert_eq!(paths(&bench.undo_ok(json!({})).kept), ["target"]);
    assert_eq!(bench.read("later/work"), "work\n");
}

#[test]
fn a_cache_goes_with_the_call_or_the_folder_that_made_it() {
    let mut bench = Bench::new("");
    let made_folder = bench.call(&["lib"], "mkdir lib");
    bench.code("mkdir __pycache__ lib/__pycache__; touch __pycache__/a lib/__pycache__/a");
    bench.undo_ok(json!({ "operation": made_folder }));
    bench.undo_ok(json!({}));
    assert_eq!(bench.sh("ls"), "");
}

#[test]
fn disposable_paths_replace_the_default() {
    let config = json!({ "disposablePaths": ["out/", "**/*.log"] });
    let mut bench = Bench::with(config, "mkdir -p out src/out __pycache__; touch out/a src/run.log");
    bench.checkpoints.capture().unwrap();
    assert_eq!(bench.disposable(), ["out", "src/run.log"]);
}

#[test]
fn a_folder_that_loses_its_tag_is_not_taken_for_new() {
    let mut bench = Bench::new(&format!("mkdir cache; {TAG} > cache/CACHEDIR.TAG; echo kept > cache/data"));
    bench.code("rm cache/CACHEDIR.TAG; touch other");
    bench.undo_ok(json!({}));
    assert_eq!(bench.read("cache/data"), "kept\n");
}

#[test]
fn a_special_file_is_never_opened_and_never_claimed_to_be_restored() {
    let mut bench = Bench::new("mkdir run; mkfifo run/pipe; echo a > run/a");
    bench.call(&["run"], "rm -r run");
    let outcome = bench.undo(json!({}));
    assert_eq!((outcome.ok, paths(&outcome.failed)), (false, vec!["run/pipe"]));
    assert_eq!(bench.read("run/a"), "a\n");
}

#[test]
fn all_names_of_a_file_come_back_as_one_file_and_a_name_outside_is_refused() {
    let mut bench = Bench::new("echo old > a; mkdir sub; ln a sub/b; echo shared > c; ln c ../store-copy");
    let mut plan = bench.plan(&["c"], Reach::Entry);
    plan.saves[0].in_place = true;
    assert!(bench.checkpoints.begin(&plan, Label::default()).unwrap_err().message.starts_with("c is a hard link"));
    plan.saves[0].path = bench.scope.absolute("a");
    let id = bench.checkpoints.begin(&plan, Label::default()).unwrap();
    bench.sh("echo new >> a");
    bench.finish(id);
    bench.undo_ok(json!({}));
    assert_eq!(bench.sh("test a -ef sub/b; cat sub/b"), "old\n");
}

#[test]
fn the_guards_own_folders_are_left_out() {
    let mut bench = Bench::with(json!({ "storeDir": ".store" }), "mkdir .tm-guard");
    bench.code("echo line > .tm-guard/audit.jsonl; touch a");
    assert_eq!(bench.undo_ok(json!({})).restored.len(), 1);
    assert_eq!(bench.read(".tm-guard/audit.jsonl"), "line\n");
}

#[test]
fn the_survey_follows_hidden_files_as_they_come_and_go() {
    let mut bench =
        Bench::new("mkdir -p app/.ssh node_modules/x; touch .env .env.example app/.ssh/key node_modules/x/.env");
    let hidden = |bench: &Bench| -> Vec<_> {
        bench.checkpoints.survey().hidden_files.iter().map(|path| bench.scope.display(path)).collect()
    };
    bench.checkpoints.capture().unwrap();
    assert_eq!(hidden(&bench), [".env", "app/.ssh"]);
    bench.code("mkdir lib; mv .env lib");
    assert_eq!(hidden(&bench), ["app/.ssh", "lib/.env"]);
}

#[test]
fn a_paused_capture_goes_on_later_and_takes_nothing_for_new() {
    let mut bench = Bench::new("mkdir -p a/b; echo old > a/b/c");
    let before = bench.tree();
    bench.machine.wanted.set(true);
    bench.checkpoints.capture().unwrap();
    assert!(!bench.checkpoints.health().unwrap().captured);
    bench.call(&["a/new"], "touch a/new");
    bench.machine.wanted.set(false);
    bench.checkpoints.tidy().unwrap();
    assert!(bench.checkpoints.health().unwrap().captured);
    assert_eq!(bench.checkpoints.log(&Filter::default()).unwrap().len(), 1);
    bench.undo_ok(json!({}));
    assert_eq!(bench.tree(), before);
}

#[test]
fn a_same_size_edit_in_the_tick_of_the_scan_is_seen() {
    let mut bench = Bench::new("");
    for round in 0..20 {
        let path = bench.scope.absolute("a");
        fs::write(&path, format!("old {round:02}")).unwrap();
        let id = bench.begin(&["a"], Reach::Entry).unwrap();
        fs::write(&path, format!("new {round:02}")).unwrap();
        bench.finish(id);
        assert_eq!(
            bench.checkpoints.changes(&Selector { operation: Some(id), ..Selector::default() }).unwrap().len(),
            1
        );
    }
}

#[test]
fn where_case_is_ignored_a_file_is_saved_under_its_true_name() {
    let mut bench = Bench::new("mkdir Docs; echo old > Docs/README.md");
    bench.scope.ignores_case = true;
    let mut bench = bench.another();
    let before = bench.tree();
    bench.call(&["docs/readme.md"], "mv Docs/README.md Docs/readme.md");
    let restored: Vec<_> = bench.undo_ok(json!({})).restored.into_iter().map(|item| item.path).collect();
    assert_eq!(restored, ["Docs/README.md", "Docs/readme.md"]);
    assert_eq!(bench.tree(), before);
}

#[test]
fn a_file_or_link_that_a_cache_has_replaced_comes_back() {
    let mut bench = Bench::new("ln -s elsewhere __pycache__; mkdir src; echo a > src/__pycache__");
    let before = bench.tree();
    bench.code("for dir in . src; do rm $dir/__pycache__; mkdir $dir/__pycache__; touch $dir/__pycache__/a; done");
    bench.undo_ok(json!({}));
    assert_eq!(bench.tree(), before);
}

#[test]
fn a_cache_whose_files_have_become_tracked_is_saved_before_it_is_removed() {
    let mut bench = Bench::new(&format!("{REPOSITORY}; mkdir __pycache__; echo a > __pycache__/a"));
    bench.code("git add .");
    bench.call(&["__pycache__"], "rm -r __pycache__");
    bench.undo_ok(json!({}));
    assert_eq!(bench.read("__pycache__/a"), "a\n");
}

#[test]
fn a_mode_is_restored_through_a_hard_link_only_if_all_names_are_to_have_it() {
    let mut bench = Bench::new("echo x > a; cp a b; chmod 600 a; chmod 755 b; ln b c");
    bench.code("chmod 700 b");
    bench.undo_ok(json!({}));
    assert_eq!(bench.sh("find . -type f -perm 755 -links 2 | sort"), "./b\n./c\n");
    let before = bench.tree();
    bench.code("ln -f a b");
    bench.undo_ok(json!({}));
    assert_eq!(bench.tree(), before);
}
