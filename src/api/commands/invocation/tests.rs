use super::*;

fn parse(line: &str) -> Result<Invocation, Stop> {
    Invocation::from_words(&split(line)?)
}

fn complaint(line: &str) -> String {
    match parse(line) {
        Err(Stop::Misuse(message)) => message,
        other => panic!("{line}: {other:?}"),
    }
}

#[test]
fn check_takes_its_command_quoted_or_bare() {
    for (line, command, json) in [
        ("check 'rm -rf src' --json", "rm -rf src", true),
        ("check --json rm -rf src", "rm -rf src", true),
        ("--json check ls", "ls", true),
        ("check ls --json", "ls", true),
        ("check git --version", "git --version", false),
        ("check gh pr view --json title", "gh pr view --json title", false),
        ("check rm 'my file'", "rm 'my file'", false),
        ("check -- --odd", "--odd", false),
    ] {
        let invocation = parse(line).unwrap();
        assert_eq!((invocation.operand.as_deref(), invocation.json), (Some(command), json), "{line}");
    }
}

#[test]
fn a_turn_may_go_without_its_number() {
    for (line, turn) in [
        ("undo --turn", Turn::Last),
        ("undo --turn -n", Turn::Last),
        ("undo --turn 3", Turn::Number(3)),
        ("undo --turn=3", Turn::Number(3)),
    ] {
        assert_eq!(parse(line).unwrap().selection.turn, Some(turn), "{line}");
    }
    assert_eq!(parse("undo --path=-odd").unwrap().selection.path.as_deref(), Some("-odd"));
}

#[test]
fn a_mistake_is_named() {
    assert_eq!(complaint("udno"), "there is no command `udno`; did you mean `undo`?");
    assert_eq!(complaint("undo --dryrun"), "undo has no option `--dryrun`; did you mean `--dry-run`?");
    assert_eq!(complaint("undo --force=no"), "--force takes no value");
    assert_eq!(complaint("undo --path --dry-run"), "--path needs a value");
    assert_eq!(complaint("undo --path -n"), "--path needs a value");
    assert_eq!(complaint("undo 3 --turn"), "choose one of an operation, a turn and a checkpoint");
    assert_eq!(complaint("redo 3"), "redo does not take `3`");
    assert!(complaint("undo src/a.js").contains("a file takes --path"));
    assert!(complaint("check").starts_with("check needs a command"));
}

#[test]
fn slash_commands_are_the_same_commands() {
    for (slash, line) in [
        ("undo 2 --dry-run", "undo 2 --dry-run"),
        ("undo --path \"my file\"", "undo --path 'my file'"),
        ("redo", "redo"),
        ("changes", "diff --stat --turn"),
        ("changes --patch", "diff --turn"),
        ("changes 4", "diff --stat 4"),
        ("guard", "status"),
        ("guard  log -n 3", "log --limit 3"),
        ("guard check echo \"it's\" > a", "check 'echo \"it'\"'\"'s\" > a'"),
    ] {
        assert_eq!(Invocation::from_slash(slash), parse(line), "{slash}");
    }
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn any_line_is_read_or_refused_in_plain_text(line in "(undo|changes|guard) (check|--turn|--path|--to|--|[-=#'\" é\u{1b}0-9]){0,12}") {
        if let Err(Stop::Misuse(message)) = Invocation::from_slash(&line) {
            proptest::prop_assert!(!message.is_empty() && !message.contains('\x1b'));
        }
    }
}
