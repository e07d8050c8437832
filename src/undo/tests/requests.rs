//! What a request means after earlier undos, and the ones that are refused.

use super::*;

fn in_a_turn(setup: &str) -> Bench {
    let mut bench = Bench::new(setup);
    bench.label.turn = Some(1);
    bench
}

#[track_caller]
fn assert_refused(bench: &mut Bench, request: Value, words: &str) {
    let before = bench.tree();
    let message = bench.try_undo(request).unwrap_err().message;
    assert!(message.contains(words), "{message}");
    assert_eq!(bench.tree(), before);
}

#[test]
fn a_turn_goes_back_to_its_start_after_a_call_was_undone_out_of_order() {
    for (first, second) in [("cp f f.bak; echo broken > f", "mv f.bak f"), ("echo 1 > f", "echo 2 > f")] {
        let mut bench = in_a_turn("echo original > f");
        let start = bench.tree();
        let earlier = bench.code(first);
        bench.code(second);
        bench.undo_ok(json!({ "operation": earlier, "force": true }));
        bench.undo_ok(json!({ "turn": 1 }));
        assert_eq!(bench.tree(), start, "{first}");
    }
}

#[test]
fn force_finishes_a_partial_undo_unless_the_next_operation_needs_it_too() {
    let mut bench = Bench::new("for name in a b c; do echo old > $name; done");
    bench.call(&["a"], "echo agent > a");
    bench.call(&["b", "c"], "echo agent > b; echo agent > c");
    bench.sh("echo mine > a; echo mine > b");
    bench.undo(json!({ "skipConflicts": true }));
    assert_refused(&mut bench, json!({ "force": true }), "Operations 2 and 1 both have conflicts");
    bench.sh("echo agent > a");
    bench.undo_ok(json!({ "force": true }));
    assert_eq!(bench.sh("cat a b c"), "agent\nold\nold\n");
}

#[test]
fn a_turn_and_a_path_leave_a_later_edit_alone() {
    let mut bench = in_a_turn("echo old > notes");
    bench.code("touch a");
    bench.sh("echo mine > notes");
    assert_refused(&mut bench, json!({ "turn": 1, "path": "notes" }), "none to notes");
    assert_refused(&mut bench, json!({ "operation": 1, "path": "typo" }), "none to typo");
}

#[test]
fn an_undo_that_restores_nothing_offers_no_redo_and_is_not_repeated() {
    let mut bench = in_a_turn("");
    bench.call(&["junk"], "touch junk");
    bench.sh("rm junk");
    assert_eq!(bench.undo_ok(json!({})).operation, None);
    assert_refused(&mut bench, json!({}), "nothing to undo");

    let mut bench = in_a_turn("");
    bench.call(&["a"], "touch a");
    bench.undo_ok(json!({ "turn": 1 }));
    assert_refused(&mut bench, json!({ "turn": 1 }), "Turn 1 has no change left");
}

#[test]
fn a_conflict_in_git_alone_blocks_the_undo() {
    let mut bench = Bench::new(REPOSITORY);
    bench.code("touch wanted");
    let branching = bench.code("git branch topic");
    bench.sh("git commit -q --allow-empty -m mine");
    for _ in 0..2 {
        let outcome = bench.undo(json!({}));
        assert_eq!((outcome.blocked, outcome.reverts), (true, vec![branching]));
    }
}

#[test]
fn of_a_git_directory_only_its_settings_go_back_alone() {
    let mut bench = Bench::new(REPOSITORY);
    bench.code("git config a.b c; touch b; git add b; git commit -qm two");
    for path in [".git/refs", ".git/index", ".git/objects"] {
        assert_refused(&mut bench, json!({ "path": path }), "only with the rest of .git");
    }
    bench.undo_ok(json!({ "path": ".git/config" }));
    assert_eq!(bench.sh("git config a.b || git log --format=%s"), "two\none\n");
    bench.undo_ok(json!({ "path": ".git" }));
    assert_eq!(bench.sh("git log --format=%s"), "one\n");
}

#[test]
fn what_a_call_changes_after_its_turn_was_undone_can_be_undone_too() {
    let mut bench = in_a_turn("echo old > late");
    let start = bench.tree();
    let running = bench.begin(&["."], Reach::Code).unwrap();
    bench.sh("touch early");
    bench.another().undo_ok(json!({ "turn": 1 }));
    bench.sh("echo new > late");
    bench.finish(running);
    bench.undo_ok(json!({}));
    assert_eq!(bench.tree(), start);
}

#[test]
fn a_session_redoes_its_own_undo() {
    let mut bench = Bench::new("touch a b");
    let asked_by = |session: &str| Options {
        label: Label { session: Some(session.into()), ..Label::default() },
        ..Options::default()
    };
    let calls = ["a", "b"].map(|name| (name, bench.call(&[name], &format!("rm {name}"))));
    for (session, call) in calls {
        bench.checkpoints.undo(&Selector { operation: Some(call), ..Selector::default() }, &asked_by(session)).unwrap();
    }
    bench.checkpoints.redo(&asked_by("a")).unwrap();
    assert_eq!(bench.sh("ls"), "b\n");
}

#[test]
fn a_net_change_is_uncertain_if_a_person_had_a_part_in_it() {
    let mut bench = in_a_turn("");
    bench.call(&["a", "b"], "echo 1 > a; echo 1 > b");
    bench.sh("echo mine >> a");
    bench.call(&["a", "b"], "echo 2 >> a; echo 2 >> b");
    let changes = bench.checkpoints.changes(&Selector { turn: Some(1), ..Selector::default() }).unwrap();
    assert_eq!(changes.iter().map(|change| change.uncertain).collect::<Vec<_>>(), [true, false]);
}
