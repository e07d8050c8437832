use super::*;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Bytes that do not compress.
fn noise(file: &str, kilobytes: u32) -> String {
    format!("head -c {kilobytes}000 /dev/urandom > {file}")
}

#[test]
fn looking_at_an_old_history_does_not_expire_it() {
    let mut bench = Bench::new("echo thesis > a");
    bench.call(&["a"], "rm a");
    let mut terminal = bench.another();
    terminal.machine.ahead_ms.set(15 * DAY_MS);
    terminal.undo_ok(json!({ "dryRun": true }));
    terminal.checkpoints.tidy().unwrap();
    terminal.checkpoints.close().unwrap();
    terminal.undo_ok(json!({}));
    assert_eq!(bench.read("a"), "thesis\n");
}

#[test]
fn old_operations_go_with_their_contents_and_newer_ones_still_work() {
    let mut bench = Bench::new(&format!("{}; echo old > b; echo old > c", noise("a", 500)));
    let mut other = bench.another();
    let expired = bench.call(&["a"], "rm a");
    other.checkpoints.check().unwrap();
    bench.machine.ahead_ms.set(10 * DAY_MS);
    bench.call(&["b"], "rm b");
    bench.call(&["c"], "rm c");
    bench.undo_ok(json!({}));
    bench.machine.ahead_ms.set(15 * DAY_MS);
    bench.checkpoints.tidy().unwrap();
    assert!(bench.checkpoints.health().unwrap().bytes < 50_000);
    assert!(other.try_undo(json!({ "operation": expired })).unwrap_err().message.contains("retentionDays"));
    other.redo_ok();
    other.undo_ok(json!({}));
    other.undo_ok(json!({}));
    assert_eq!(bench.sh("cat b c; git --git-dir=\"$STORE/git\" fsck"), "old\nold\n");
}

#[test]
fn over_budget_the_start_of_a_session_and_named_checkpoints_stay() {
    let mut bench = Bench::with(json!({ "storeBudgetMb": 2 }), &noise("data", 300));
    bench.label.turn = Some(1);
    let (start, mut named, mut operations) = (bench.tree(), BTreeMap::new(), Vec::new());
    for round in 0..12 {
        operations.push(bench.code(&noise("data", 300)));
        if round == 3 {
            bench.name("midway");
            named = bench.tree();
        }
        assert!(bench.checkpoints.health().unwrap().bytes <= 2 << 20);
    }
    assert_eq!(
        bench.checkpoints.verify(&operations[1..2]).unwrap()[0].reason,
        "was dropped to keep the store within storeBudgetMb"
    );
    bench.undo_ok(json!({ "to": "midway" }));
    assert_eq!(bench.tree(), named);
    bench.undo_ok(json!({ "turn": 1 }));
    assert_eq!(bench.tree(), start);
}

#[test]
fn over_budget_a_persons_edit_that_a_call_replaced_stays() {
    let mut bench = Bench::with(json!({ "storeBudgetMb": 2 }), "echo start > notes");
    bench.code("echo agent > notes");
    bench.sh(&noise("notes", 300));
    let removal = bench.code("rm notes");
    let scratch: Vec<_> = (0..12).map(|_| bench.code(&noise("data", 300))).collect();
    assert_eq!(paths(&bench.checkpoints.verify(&scratch).unwrap()), ["data"]);
    assert_eq!(bench.checkpoints.verify(&[removal]).unwrap(), []);
}

#[test]
fn versions_of_ignored_files_go_before_the_others() {
    let mut bench = Bench::with(json!({ "storeBudgetMb": 3 }), "echo '*.bin' > .gitignore");
    let edits: Vec<_> = (0..4).map(|_| bench.code(&noise("source", 100))).collect();
    let builds: Vec<_> = (0..14).map(|_| bench.code(&noise("out.bin", 300))).collect();
    assert_eq!(bench.checkpoints.verify(&edits).unwrap(), []);
    assert_eq!(paths(&bench.checkpoints.verify(&builds).unwrap()), ["out.bin"]);
}

#[test]
fn what_cannot_fit_denies_the_call_unless_the_kernel_shields_it() {
    let mut bench = Bench::with(json!({ "storeBudgetMb": 1 }), &format!("{}; echo old > a", noise("huge", 3000)));
    for (path, reach) in [("huge", Reach::Entry), (".", Reach::Code)] {
        assert!(bench.begin(&[path], reach).unwrap_err().message.starts_with("huge does not fit"));
    }
    bench.call(&["a"], "echo new > a");
    let git = Plan { confined: true, ..bench.plan(&["."], Reach::Code) };
    assert!(bench.checkpoints.begin(&git, Label::default()).is_err());
    bench.sh("echo huge > .gitignore");
    bench.checkpoints.begin(&git, Label::default()).unwrap();
    let plan = Plan { opaque: true, ..git };
    assert!(bench.checkpoints.begin(&Plan { confined: false, ..plan.clone() }, Label::default()).is_err());
    bench.checkpoints.begin(&plan, Label::default()).unwrap();
    assert_eq!(bench.checkpoints.survey().unsaved, [bench.scope.absolute("huge")]);
}

#[test]
fn many_small_packs_are_merged_when_idle() {
    let mut bench = Bench::new("echo 0 > a");
    let mut operations = Vec::new();
    for round in 1..20 {
        operations.push(bench.call(&["a"], &format!("echo {round} > a")));
        bench.sh(&format!("echo person {round} > a"));
        bench.pack();
    }
    bench.checkpoints.tidy().unwrap();
    assert!(bench.sh(r#"ls "$STORE"/git/objects/pack/*.pack"#).lines().count() < 5);
    assert_eq!(bench.another().checkpoints.verify(&operations).unwrap(), []);
}

#[test]
fn a_large_spool_is_compressed_a_slice_at_a_time_and_reads_back_at_each_stage() {
    let mut bench = Bench::new("for file in a b c d; do yes $file | head -c 9000000 > $file; done");
    let call = bench.call(&["."], "rm a b c d");
    let spooled = bench.checkpoints.health().unwrap().bytes;
    let pause_after_one = &mut |keep: &mut keep::Keep| keep.store.consolidate(&|| true);
    bench.checkpoints.with(pause_after_one).unwrap();
    assert!(bench.checkpoints.health().unwrap().bytes > spooled && spooled > 36_000_000);
    assert_eq!(bench.another().checkpoints.verify(&[call]).unwrap(), []);
    bench.checkpoints.tidy().unwrap();
    assert!(bench.checkpoints.health().unwrap().bytes < 1_000_000);
    bench.undo_ok(json!({}));
    bench.sh(
        r#"for file in a b c d; do yes $file | head -c 9000000 | cmp - $file; done; git --git-dir="$STORE/git" fsck"#,
    );
}

#[test]
fn a_huge_file_stays_in_the_spool_and_holds_up_no_later_call() {
    let mut bench = Bench::new("head -c 68000000 /dev/zero > huge; echo old > a");
    let packs = |bench: &Bench| bench.sh(r#"ls "$STORE/git/objects/pack""#);
    bench.call(&["huge"], "rm huge");
    let before = packs(&bench);
    bench.checkpoints.tidy().unwrap();
    bench.call(&["a"], "rm a");
    assert_eq!(packs(&bench), before);
}
