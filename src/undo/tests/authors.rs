use super::*;

#[test]
fn a_change_between_calls_is_reverted_only_when_it_is_named() {
    let mut bench = Bench::new("echo old > a; echo old > b");
    bench.name("start");
    bench.code("echo agent > a");
    bench.sh("echo job > b");
    assert_eq!(paths(&bench.undo_ok(json!({ "to": "start" })).kept), ["b"]);
    assert_eq!([bench.read("a"), bench.read("b")], ["old\n", "job\n"]);
    bench.undo_ok(json!({ "path": "b" }));
    assert_eq!(bench.read("b"), "old\n");
}

#[test]
fn naming_a_path_means_the_calls_change_and_not_a_persons_later_one() {
    let mut bench = Bench::new(LINES);
    bench.call(&["a.txt"], "(echo agent; seq 2 20) > a.txt");
    bench.sh("echo person >> a.txt");
    bench.undo_ok(json!({ "path": "a.txt" }));
    assert_eq!(bench.read("a.txt"), bench.sh("seq 1 20; echo person"));
}

#[test]
fn an_edit_made_after_the_call_returned_is_not_the_calls() {
    let mut bench = Bench::new("echo old > a; echo old > b");
    let id = bench.begin(&["."], Reach::Code).unwrap();
    bench.sh("echo agent > a");
    let ending = Ending { ended_ms: bench.machine.now_ms(), ..Ending::default() };
    bench.pause();
    bench.sh("echo person > b");
    bench.checkpoints.finish(id, ending).unwrap();
    assert_eq!(paths(&bench.undo(json!({})).kept), ["b"]);
    assert_eq!([bench.read("a"), bench.read("b")], ["old\n", "person\n"]);
}

#[test]
fn a_call_that_names_a_file_owns_it_beside_code_that_may_change_anything() {
    let mut one = Bench::new("echo old > a; echo old > b");
    let mut other = one.another();
    let code = one.begin(&["."], Reach::Code).unwrap();
    other.call(&["b"], "echo other > b");
    one.sh("echo code > a");
    one.finish(code);
    one.undo_ok(json!({ "operation": code }));
    assert_eq!([one.read("a"), one.read("b")], ["old\n", "other\n"]);
}

#[test]
fn what_either_of_two_calls_may_have_done_goes_back_only_with_both() {
    let mut bench = Bench::new("echo old > a");
    bench.label.turn = Some(1);
    let [first, second] = [(); 2].map(|()| bench.begin(&["."], Reach::Code).unwrap());
    bench.sh("echo new > a");
    bench.finish(first);
    bench.finish(second);
    bench.undo_ok(json!({ "turn": 1 }));
    assert_eq!(bench.read("a"), "old\n");
    bench.redo_ok();
    let outcome = bench.undo(json!({ "operation": first }));
    assert_eq!((outcome.ok, paths(&outcome.kept)), (false, vec!["a"]));
    bench.undo_ok(json!({ "operation": second }));
    assert_eq!(bench.read("a"), "old\n");
}

#[test]
fn a_new_folder_goes_with_the_last_of_the_calls_that_filled_it() {
    let mut bench = Bench::new("");
    let calls = ["new/deep/a", "new/deep/b"].map(|file| bench.begin(&[file], Reach::Entry).unwrap());
    bench.sh("mkdir -p new/deep; touch new/deep/{a,b}");
    for operation in calls.map(|call| bench.finish(call)) {
        bench.undo_ok(json!({ "operation": operation }));
    }
    assert!(bench.tree().is_empty());
}

#[test]
fn what_a_background_job_writes_late_is_listed_even_before_the_first_capture() {
    let mut bench = Bench::new("echo old > a");
    let plan = Plan { background: true, ..bench.plan(&["a"], Reach::Entry) };
    let job = bench.checkpoints.begin(&plan, Label::default()).unwrap();
    bench.finish(job);
    bench.sh("echo late > a");
    let hint = bench.try_undo(json!({})).unwrap_err().message;
    assert!(hint.contains(&format!("Operation {} holds changes made between calls", job + 1)), "{hint}");
    assert_eq!(paths(&bench.undo(json!({ "operation": job })).kept), ["a"]);
}

#[test]
fn a_deletion_among_dependencies_is_not_passed_over_when_a_person_writes_beside_it() {
    let mut bench = Bench::new("mkdir -p node_modules/p; touch node_modules/p/{1..2000}");
    bench.pause();
    let call = bench.code("rm node_modules/p/1");
    bench.pause();
    bench.sh("touch node_modules/p/mine");
    let outcome = bench.undo(json!({ "operation": call }));
    assert_eq!((outcome.ok, paths(&outcome.kept)), (false, vec!["node_modules/p/1"]));
    bench.undo_ok(json!({ "path": "node_modules/p/1" }));
    assert_eq!(bench.read("node_modules/p/1"), "");
}

#[test]
fn a_turn_belongs_to_its_session() {
    let mut bench = Bench::new("");
    for (session, turn, file) in [("one", 1, "a"), ("two", 1, "b"), ("one", 1, "c"), ("one", 2, "d")] {
        bench.label = Label { session: Some(session.into()), turn: Some(turn), ..Label::default() };
        bench.call(&[file], &format!("touch {file}"));
    }
    bench.undo_ok(json!({ "turn": 1, "session": "one" }));
    assert_eq!(bench.sh("ls"), "b\nd\n");
}

#[test]
fn a_call_that_a_trap_cut_short_can_be_undone() {
    let mut bench = Bench::new("echo old > a");
    bench.begin(&["."], Reach::Code).unwrap();
    bench.sh(&format!("rm a; ln -s '{}' \"$STORE/lock\"", bench.machine.identity()));
    bench.checkpoints = Checkpoints::new(bench.machine.clone(), bench.scope.clone());
    assert!(bench.checkpoints.log(&Filter::default()).unwrap()[0].interrupted);
    bench.undo_ok(json!({}));
    assert_eq!(bench.read("a"), "old\n");
}

#[test]
fn damage_to_dependencies_is_found_later_and_laid_at_the_right_call() {
    let mut bench = Bench::new("mkdir -p node_modules/big; cd node_modules/big; seq 2100 | xargs touch; echo old > 1");
    bench.pause();
    bench.checkpoints.capture().unwrap();
    let damaging = bench.code("echo new > node_modules/big/1; rm node_modules/big/2");
    let log = bench.checkpoints.log(&Filter::default()).unwrap();
    assert!(log[0].changes.is_empty(), "no call waits for dependencies");
    bench.pause();
    bench.sh("echo person > node_modules/big/4");
    bench.pause();
    bench.code("touch node_modules/unrelated");
    bench.undo_ok(json!({}));
    bench.pause();
    bench.sh("echo person > node_modules/big/3");
    bench.undo_ok(json!({ "operation": damaging }));
    let files = ["node_modules/big/1", "node_modules/big/2", "node_modules/big/3", "node_modules/big/4"];
    assert_eq!(files.map(|file| bench.read(file)), ["old\n", "", "person\n", "person\n"]);
}

#[test]
fn a_file_that_a_background_job_keeps_writing_does_not_hold_up_an_undo() {
    let mut bench = Bench::new("echo old > a");
    let job = Plan { background: true, ..bench.plan(&["."], Reach::Code) };
    let id = bench.checkpoints.begin(&job, Label::default()).unwrap();
    bench.finish(id);
    bench.sh("echo 1 >> server.log");
    bench.code("echo new > a; echo 2 >> server.log");
    bench.sh("echo 3 >> server.log");
    assert_eq!(paths(&bench.undo(json!({})).kept), ["server.log"]);
    assert_eq!([bench.read("a"), bench.read("server.log")], ["old\n", "1\n2\n3\n"]);
}

#[test]
fn naming_a_folder_does_not_name_a_persons_edits_in_it() {
    let mut bench = Bench::new("mkdir src; echo old > src/a");
    bench.name("start");
    bench.sh("echo person > src/a");
    assert!(bench.try_undo(json!({ "path": "src" })).is_err());
    bench.undo_ok(json!({ "path": "src", "to": "start" }));
    assert_eq!(bench.read("src/a"), "person\n");
    bench.undo_ok(json!({ "path": "src/a", "to": "start" }));
    assert_eq!(bench.read("src/a"), "old\n");
}

#[test]
fn a_persons_edit_to_a_dependency_outlives_the_undo_of_a_call_that_overwrites_it_at_once() {
    let mut bench = Bench::new("mkdir -p node_modules/p; touch node_modules/p/{1..2000}");
    bench.pause();
    bench.checkpoints.capture().unwrap();
    // Git is not opaque, and overwrites dependencies that are tracked.
    for (edited, damaged, opaque) in [(1, 2, true), (3, 3, true), (4, 4, false)] {
        let [edited, damaged] = [edited, damaged].map(|name| format!("node_modules/p/{name}"));
        fs::write(bench.scope.absolute(&edited), "mine").unwrap();
        let call = bench.checkpoints.begin(&Plan { opaque, ..bench.plan(&["."], Reach::Code) }, Label::default());
        bench.pause();
        bench.sh(&format!("echo bad > {damaged}"));
        let call = bench.finish(call.unwrap());
        assert_eq!(bench.undo_ok(json!({ "operation": call })).restored.len(), 1);
        assert_eq!(bench.read(&edited), "mine");
    }
}
