//! A history longer than what stays in memory, which in these tests is 64 operations and changes.

use super::*;

fn edit(bench: &mut Bench, versions: std::ops::Range<usize>) -> Vec<OperationId> {
    let write = |version: usize| {
        let id = bench.begin(&["a"], Reach::Entry).unwrap();
        fs::write(bench.scope.absolute("a"), version.to_string()).unwrap();
        bench.finish(id)
    };
    versions.map(write).collect()
}

/// How many operations, changes and blobs.
fn in_memory(bench: &mut Bench) -> [usize; 3] {
    let count = &mut |keep: &mut keep::Keep| {
        Ok([keep.store.history.operations.len(), keep.store.history.changes.len(), keep.store.objects.count()])
    };
    bench.checkpoints.with(count).unwrap()
}

#[test]
fn memory_stays_bounded_through_what_a_turn_asks() {
    let mut bench = Bench::new("echo start > a");
    edit(&mut bench, 0..200);
    bench.pause();
    bench.label.turn = Some(2);
    let since_ms = bench.machine.now_ms();
    let calls = edit(&mut bench, 200..210);
    let Bench { checkpoints, .. } = &mut bench;
    assert_eq!(checkpoints.log(&Filter { turn: Some(2), since_ms, ..Filter::default() }).unwrap().len(), 10);
    assert_eq!(checkpoints.log(&Filter { limit: Some(20), ..Filter::default() }).unwrap().len(), 20);
    let turn = Selector { turn: Some(2), since_ms, ..Selector::default() };
    assert!(checkpoints.undo(&turn, &Options { dry_run: true, ..Options::default() }).unwrap().ok);
    assert_eq!(checkpoints.verify(&calls).unwrap(), []);
    assert_eq!(checkpoints.health().unwrap().operations, 210);
    checkpoints.tidy().unwrap();
    assert!(in_memory(&mut bench).iter().all(|&count| count <= 70));
}

#[test]
fn what_was_let_go_is_still_listed_undone_and_expired() {
    let mut bench = Bench::new("echo start > a; echo old > b");
    bench.name("start");
    let first = bench.call(&["b"], "rm b");
    edit(&mut bench, 0..80);
    assert_eq!(bench.checkpoints.log(&Filter::default()).unwrap().len(), 82);
    edit(&mut bench, 0..80);
    assert_eq!(bench.checkpoints.verify(&[first]).unwrap(), []);
    edit(&mut bench, 0..80);
    bench.undo_ok(json!({ "operation": first }));
    edit(&mut bench, 0..80);
    bench.redo_ok();
    edit(&mut bench, 0..80);
    bench.undo_ok(json!({ "to": "start" }));
    assert_eq!(bench.sh("cat a b"), "start\nold\n");

    bench.machine.ahead_ms.set(20 * 24 * 60 * 60 * 1000);
    let recent = edit(&mut bench, 100..200);
    bench.checkpoints.tidy().unwrap();
    assert_eq!(bench.checkpoints.health().unwrap().operations, 100);
    bench.undo_ok(json!({ "to": recent[0].to_string() }));
    assert_eq!(bench.read("a"), "start\n");
}
