//! What holds for any command.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use undo_guard::{policy::Decision, shell::quote};

use crate::harness::Gate;

const FRAGMENTS: &str = "  ¦ ¦ ¦\n¦;¦;;¦&¦&&¦|¦||¦(¦)¦((¦))¦{ ¦ }¦{¦}¦,¦..¦[¦]¦[[ ¦ ]]¦<¦>¦<<¦<<<¦<(¦'¦\"¦\\¦`¦$¦$(¦${¦$((¦$'¦#¦%¦/¦:¦-¦=¦+=¦=(¦*¦?¦@¦!\
    ¦~¦é¦\u{FDD0}¦\u{FDD1}¦a¦E¦1¦$a¦\"$@\"¦${a[@]}¦${a:¦${a/¦${a%¦a=é/é;¦if ¦; then ¦; fi¦for a in ¦while ¦; do ¦; done¦case ¦ in ¦esac¦f() ¦f ¦cd ¦pushd \
    ¦popd¦echo ¦printf ¦read ¦eval ¦rm ¦cp ¦ln -s ¦xargs ¦find ¦bash -c ¦break¦shift¦set -- ¦local ¦trap ¦source ";

const DENIED: [&[&str]; 10] = [
    &["curl", "-s", "x.org"],
    &["git", "push", "origin"],
    &["rm", "-rf", "/home/user/docs"],
    &["cp", "a", "../b"],
    &["cat", ".env"],
    &["sed", "-i", "s/a/b/", "/etc/hosts"],
    &["npm", "install", "left-pad"],
    &["sudo", "ls"],
    &["kill", "1"],
    &["no-such-program"],
];

/// `@` stands for the command, and `%` for the command as one quoted word.
const WRAPPERS: [&str; 16] = [
    "env bash -c %",
    "bash -c %",
    "eval %",
    "echo % | sh",
    "( @ )",
    "{ @; }",
    "true && @",
    "false || @",
    "! { @; }",
    "@ | cat",
    "echo \"$( @ )\"",
    "f() { @; }; f",
    "for i in 1; do @; done",
    "if true; then @; fi",
    "trap % EXIT",
    "timeout 5 sh -c %",
];

fn spell(word: &str, style: usize) -> String {
    match style {
        0 => format!("'{word}'"),
        1 => format!("\"{word}\""),
        2 => format!("\\{word}"),
        3 => format!("$'\\x{:02x}'{}", word.as_bytes()[0], &word[1..]),
        4 => format!("\"$(printf %s {word})\""),
        _ => word.into(),
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_input_panics(fragments in prop::collection::vec(select(FRAGMENTS.split('¦').collect::<Vec<_>>()), 0..14)) {
        let verdict = Gate::new().bash(&fragments.concat());
        prop_assert!(verdict.decision == Decision::Allow || !verdict.reason.is_empty());
    }

    #[test]
    fn quoting_and_wrapping_never_lift_a_denial(
        words in select(&DENIED[..]),
        styles in prop::array::uniform4(0..7_usize),
        prefix in select(&["", "env ", "A=1 ", "command ", "time ", "nice "][..]),
        wrappers in prop::collection::vec(select(&WRAPPERS[..]), 0..4),
    ) {
        let words: Vec<_> = words.iter().zip(styles).map(|(word, style)| spell(word, style)).collect();
        let command = wrappers.iter().fold(format!("{prefix}{}", words.join(" ")), |inner, wrapper| {
            if wrapper.contains('%') { wrapper.replace('%', &quote(&inner)) } else { wrapper.replace('@', &inner) }
        });
        let verdict = Gate::new().bash(&command);
        prop_assert!(verdict.decision == Decision::Deny && verdict.rule != "syntax", "{command}: {}", verdict.reason);
    }
}
