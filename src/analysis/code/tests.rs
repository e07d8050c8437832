//! The readers on input of any shape and size. What they find is tested through the gate.

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use serde_json::Value;

use super::*;
use crate::{analysis::git, ports::MemoryFiles, settings::Scope};

const LANGUAGES: [Language; 9] = [
    Language::Python,
    Language::JavaScript,
    Language::Ruby,
    Language::Perl,
    Language::Php,
    Language::Go,
    Language::Lua,
    Language::Sed,
    Language::Awk,
];

/// Separated by `§`.
const PIECES: &str = "(§)§[§]§{§}§'§\"§`§'''§f'§${§#{§$§\\§/§#§/*§<<A§<<~A§<<<A§A§\n§\n  §\n\t§\r\n§ §=§=>§:§::§,§;§.§..§+§%§\
    ?§|§<§>§*§é§\0§1§a§$a§@§s§q§qq§%w§w§e§def §function §class §lambda §import §from §export §const §use §sub §if §for §as §\
    return §eval§open§require§system§os§print§getline§__END__§=pod§$(§$(call §$(foreach §:=§ifeq §else§endif§define §{{§}}§\
    include Makefile§[alias]§a = §!";

fn in_workspace<T>(files: &MemoryFiles, read: impl FnOnce(&Context) -> T) -> T {
    read(&Context { dir: Some("/ws"), exported: &[], scope: &Scope::example(Value::Null, files), files })
}

fn is_refused(language: Language, code: &str) -> bool {
    let files = MemoryFiles::default();
    files.file("/ws/code", code);
    let findings = in_workspace(&files, |context| scan(language, Entry::File("code"), &[], context));
    findings.iter().any(|finding| matches!(finding.what, Found::Action(Action::Unknown { doubt: Doubt::Limit, .. })))
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(pieces in prop::collection::vec(select(Vec::from_iter(PIECES.split('§'))), 0..60)) {
        let (text, files) = (pieces.concat(), MemoryFiles::default());
        for name in ["Makefile", "justfile", ".git/config", "a.py", "a.js"] {
            files.file(&format!("/ws/{name}"), &text);
        }
        let args: Vec<Arg> = pieces.iter().take(4).map(|piece| Arg::known(piece)).collect();
        in_workspace(&files, |context| {
            for language in LANGUAGES {
                scan(language, Entry::Inline(&text), &args, context);
                path_literals(language, &text);
            }
            for args in [&args[..], &[], &[Arg::known("a")], &[Arg::known("show"), Arg::known(&text)]] {
                make(args, context);
                just(args, context);
                git::analyse(args, context);
            }
        });
    }
}

#[test]
fn code_that_blows_up_is_refused() {
    assert!(is_refused(Language::Python, &"#".repeat(MOST_SOURCE_BYTES + 1)));
    assert!(is_refused(Language::JavaScript, &"[".repeat(100_000)));
    assert!(is_refused(Language::Python, &format!("a = 'x'\n{}", "a = a + a\n".repeat(5000))));
    assert!(!is_refused(
        Language::Python,
        &format!("a = [{}]\n{}", "'x', ".repeat(20_000), "print(a[0] + b)\n".repeat(5000))
    ));
}

#[test]
fn recursion_comes_to_an_end() {
    assert!(!is_refused(Language::Python, "def f(a):\n    f(a + 'x')\n    f(a + 'y')\nf('')"));
    let files = MemoryFiles::default();
    files.file("/ws/Makefile", "A = $(A)$(A)\nall:\n\techo $(A)\n");
    assert_eq!(in_workspace(&files, |context| make(&[], context)).len(), 1);
}

#[test]
fn path_literals_leave_out_comments_and_join_the_home_folder() {
    let code = "// '.npmrc'\nread('./.env', 'utf8');\nread(path.join(os.homedir(), '.config', 'gh'))";
    assert_eq!(path_literals(Language::JavaScript, code), ["./.env", "~/.config", ".config", "~/.config/gh"]);
}
