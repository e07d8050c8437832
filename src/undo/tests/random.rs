//! Random trees and random calls: every state on the way can be gone back to, and forward again.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const NAMES: &[&[u8]] = &[b"a", b"b", b"-two\nlines %41", if cfg!(target_os = "macos") { b"c" } else { b"caf\xe9" }];

#[derive(Clone, Debug)]
enum Edit {
    Write(u8),
    MakeDir,
    Link(u8),
    Remove,
    SetMode(u32),
    MoveTo(Vec<usize>),
}

fn place() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..NAMES.len(), 1..4)
}

fn edits(most: usize) -> impl Strategy<Value = Vec<(Vec<usize>, Edit)>> {
    let edit = prop_oneof![
        3 => (0..5_u8).prop_map(Edit::Write),
        1 => Just(Edit::MakeDir),
        1 => (0..3_u8).prop_map(Edit::Link),
        2 => Just(Edit::Remove),
        1 => prop::sample::select(&[0o700, 0o755, 0o750, 0o2775][..]).prop_map(Edit::SetMode),
        2 => place().prop_map(Edit::MoveTo),
    ];
    prop::collection::vec((place(), edit), 1..most)
}

/// Links only ever point at names that do not exist, so no edit can leave the workspace.
fn apply(workspace: &str, edits: &[(Vec<usize>, Edit)]) {
    let path_of = |place: &[usize]| {
        place.iter().fold(PathBuf::from(workspace), |path, &name| path.join(OsStr::from_bytes(NAMES[name])))
    };
    let remove = |path: &Path| fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    for (place, edit) in edits {
        let path = path_of(place);
        let _ = fs::create_dir_all(path.parent().unwrap());
        // Many edits make no sense for the tree as it is, and fail.
        let _ = match edit {
            Edit::Write(size) => fs::write(&path, "line\r\n".repeat((*size).into()))
                .or_else(|_| remove(&path).and_then(|()| fs::write(&path, "x"))),
            Edit::MakeDir => fs::remove_file(&path).or(Ok(())).and_then(|()| fs::create_dir(&path)),
            Edit::Link(target) => {
                remove(&path).or(Ok(())).and_then(|()| std::os::unix::fs::symlink(format!("nowhere/{target}"), &path))
            }
            Edit::Remove => remove(&path),
            Edit::SetMode(mode) => fs::set_permissions(&path, fs::Permissions::from_mode(*mode)),
            Edit::MoveTo(other) => fs::rename(&path, path_of(other)),
        };
    }
}

fn cases() -> u32 {
    std::env::var("PROPTEST_CASES").map_or(32, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: cases(), rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 100, ..Default::default() })]

    #[test]
    fn undo_and_redo_are_exact(start in edits(20), calls in prop::collection::vec((edits(6), any::<[bool; 2]>()), 1..6)) {
        let mut bench = Bench::new("");
        bench.label.turn = Some(1);
        apply(&bench.scope.workspace, &start);
        let mut trees = vec![bench.tree()];
        for (edits, [is_known, reopens]) in &calls {
            let moved_to = edits.iter().filter_map(|(_, edit)| if let Edit::MoveTo(place) = edit { Some(place) } else { None });
            let text = |place: &Vec<usize>| place.iter().map(|&name| String::from_utf8(NAMES[name].into()).ok()).collect::<Option<Vec<_>>>();
            let named: Option<Vec<_>> = edits.iter().map(|(place, _)| place).chain(moved_to).map(|place| Some(text(place)?.join("/"))).collect();
            let id = match named.filter(|_| *is_known) {
                Some(paths) => bench.begin(&paths.iter().map(String::as_str).collect::<Vec<_>>(), Reach::Tree),
                None => bench.begin(&["."], Reach::Code),
            };
            apply(&bench.scope.workspace, edits);
            bench.finish(id.unwrap());
            trees.push(bench.tree());
            if *reopens {
                bench = Bench { label: bench.label.clone(), ..bench.another() };
            }
        }
        trees.dedup();

        for tree in trees.iter().rev().skip(1) {
            bench.undo_ok(json!({}));
            prop_assert_eq!(&bench.tree(), tree);
        }
        for tree in &trees[1..] {
            bench.redo_ok();
            prop_assert_eq!(&bench.tree(), tree);
        }
        prop_assert_eq!(bench.try_undo(json!({ "turn": 1 })).is_ok_and(|outcome| outcome.ok), trees.len() > 1);
        prop_assert_eq!(&bench.tree(), &trees[0]);
    }

    #[test]
    fn every_checkpoint_can_be_reached_whatever_was_undone_since(moves in prop::collection::vec((0..9, edits(4), 0..99_usize), 4..16)) {
        let mut bench = Bench::new("");
        let mut named = Vec::new();
        for (choice, edits, pick) in std::iter::once(&(0, Vec::new(), 0)).chain(&moves) {
            match choice {
                0 => {
                    bench.name(&format!("point {}", named.len()));
                    named.push(bench.tree());
                }
                1 => drop(bench.try_undo(json!({}))),
                2 => drop(bench.checkpoints.redo(&Options::default())),
                3 => {
                    bench.undo_ok(json!({ "to": format!("point {}", pick % named.len()) }));
                    prop_assert_eq!(&bench.tree(), &named[pick % named.len()]);
                }
                4 | 5 => drop(bench.try_undo(json!({ "operation": 1 + pick % 8, "force": *choice == 4 }))),
                _ => {
                    let id = bench.begin(&["."], Reach::Code).unwrap();
                    apply(&bench.scope.workspace, edits);
                    bench.finish(id);
                }
            }
        }
        for (number, tree) in named.iter().enumerate() {
            bench.undo_ok(json!({ "to": format!("point {number}") }));
            prop_assert_eq!(&bench.tree(), tree);
        }
    }
}
