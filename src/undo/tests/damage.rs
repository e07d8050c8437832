use super::*;

/// `a` is saved in a pack, and `b` in the spool.
fn used() -> Bench {
    let mut bench = Bench::new("seq 1000 > a; seq 2000 > b");
    bench.call(&["a"], "rm a");
    bench.pack();
    bench.call(&["b"], "rm b");
    bench.pause();
    bench
}

#[test]
fn damage_is_noticed_before_the_next_write_by_an_open_store_and_by_a_new_one() {
    let overwrite = |file: &str| {
        format!("chmod u+w {file}; printf garbage | dd of=$(ls -S {file} | head -1) bs=1 seek=90 conv=notrunc")
    };
    for damage in [
        "rm -rf git/objects".into(),
        "rm -f git/objects/pack/*".into(),
        "rm journal".into(),
        "echo garbage > journal".into(),
        "rm spool".into(),
        ": > spool".into(),
        overwrite("journal"),
        overwrite("spool"),
        overwrite("git/objects/pack/*.pack"),
    ] {
        let mut open = used();
        open.sh(&format!("cd \"$STORE\"; {damage}"));
        for bench in [&mut open.another(), &mut open] {
            assert_eq!(
                bench.begin(&["c"], Reach::Entry).map_err(|error| error.kind),
                Err(ErrorKind::Damaged),
                "{damage}"
            );
            assert!(bench.try_undo(json!({})).is_err(), "{damage}");
        }
    }
}

#[test]
fn what_a_crash_leaves_behind_is_cleared_away() {
    let mut bench = used();
    bench.sh(r#"cd "$STORE"; printf 'swept\nbegin {"id' >> journal; printf 'blob\ndata 99\nshort' >> spool
        touch git/objects/pack/tmp_pack_x git/refs/heads/keep.lock; ln -s 0:gone:0 lock; ln -s 0:gone:1 lock+"#);
    bench.undo_ok(json!({}));
    bench.another().undo_ok(json!({}));
    assert_eq!(bench.read("a") + &bench.read("b"), bench.sh("seq 1000; seq 2000"));
}

#[test]
fn a_store_that_was_moved_aside_starts_anew() {
    let mut bench = used();
    bench.sh("mv \"$STORE\" \"$STORE.old\"; echo old > c");
    bench.call(&["c"], "rm c");
    bench.undo_ok(json!({}));
    assert_eq!(bench.read("c"), "old\n");
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let bench = used();
    bench.sh("echo 'dsh-undo-guard journal 2' > \"$STORE/journal\"");
    assert!(bench.another().checkpoints.check().unwrap_err().message.contains("has format 2"));
    assert_eq!(bench.sh("cat \"$STORE/journal\""), "dsh-undo-guard journal 2\n");
}

#[test]
fn a_git_that_the_agent_could_have_written_is_as_good_as_none() {
    let mut bench = Bench::new("mkdir bin; printf '#!/bin/sh\\n: > \"$0.ran\"' > bin/git; chmod +x bin/git");
    bench.scope.env.insert("PATH".into(), format!("{}/bin:.", bench.scope.workspace));
    assert!(bench.another().checkpoints.check().unwrap_err().message.starts_with("Checkpoints need git"));
    assert_eq!(bench.read("bin/git.ran"), "(missing)");
}

/// Written as version 1 wrote it. This must go on working, whatever later versions write.
#[test]
fn a_version_1_store_opens() {
    let mut bench = Bench::new("echo new > a.txt");
    bench.checkpoints.check().unwrap();
    let mut journal = String::from("dsh-undo-guard journal 1\n");
    for batch in include_str!("version-1.txt").replace("/ws", &bench.scope.workspace).split_terminator("=\n") {
        journal += &format!("{batch}= {:08x}\n", crc32fast::hash(batch.as_bytes()));
    }
    let dir = store::location(&bench.scope);
    fs::write(format!("{dir}/journal"), journal).unwrap();
    fs::write(format!("{dir}/spool"), "blob\ndata 4\nold\n\nblob\ndata 4\nnew\n\n").unwrap();
    bench.sh("chmod 644 a.txt");
    bench.another().undo_ok(json!({ "turn": 3 }));
    assert_eq!(bench.sh("cat a.txt; readlink 'café link'; ls -d empty"), "old\na.txt\nempty\n");
}
