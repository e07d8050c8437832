use wasm_bindgen_test::wasm_bindgen_test;

use super::*;

fn error(text: &str) -> String {
    parse(text).unwrap_err().describe(text)
}

/// The words of the first command, with expansions shown as `$`.
fn words(text: &str) -> Vec<String> {
    let list = parse(text).unwrap();
    let Kind::Simple { words, .. } = &list[0].command.kind else { panic!("{text} is not simple") };
    let spell = |part: &Part| match part {
        Part::Bare(text) => text.to_string(),
        Part::Quoted(text) => text.to_string(),
        Part::Expansion { .. } => "$".into(),
    };
    words
        .iter()
        .map(|word| if word.parts.is_empty() { word.text.into() } else { word.parts.iter().map(spell).collect() })
        .collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn accepts_what_bash_accepts() {
    for text in [
        "",
        "# only a comment",
        "a && b ||\n c | d |& e & f;",
        "! time -p a",
        "if a; then b; elif c; then d; else e; fi >out 2>&1",
        "for x; do :; done; for ((i = 0; i < 3; i++)) { :; }; select x in a b; do :; done",
        "while a; do (b) done; until a; do { b; } done",
        "case $x in (a | b) c ;; d) ;& *) e ;;& esac",
        "echo $(case x in x) echo \")\" ;; esac)",
        "f() { a; }; function g { a; }; function h() (a)",
        "[[ -f a && ( $b =~ ^(x|y z)+$ || c < d ) ]]",
        "((a = (1 + 2) << 3)); ((a); b); echo $((1)) $((a) | b) $[1]",
        "a=(1 # one\n [2]=b) c[1 + 2]+=x; declare -a d=(1 2)",
        "exec {fd}<>file 3<&- &>>log; diff <(a) >(b)",
        "coproc a b; coproc name { a; }",
        "echo ${a:-${b#'}'}} \"${c/\"/\"/x}\" ${#d[@]} ${!e} $ `a \\`b\\``",
        "x=$(cat <<E\nit's\nE)",
        "ls !(a|b) } ]] done",
    ] {
        assert!(parse(text).is_ok(), "{text}: {}", error(text));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn says_what_is_wrong_and_where() {
    for (text, expected) in [
        ("echo 'a", "no `'` closes what begins at line 1, column 6"),
        ("a\nif b; then c", "no `fi` closes what begins at line 2, column 1"),
        ("é $(a", "no `)` closes what begins at line 1, column 4"),
        ("a &&", "unexpected end at line 1, column 5"),
        ("a | | b", "unexpected `|` at line 1, column 5"),
        ("a; done", "unexpected `done` at line 1, column 4"),
        ("ls app/(auth)", "unexpected `(` at line 1, column 8"),
        ("a >\nb", "unexpected `newline` at line 1, column 4"),
        ("{ }", "unexpected `}` at line 1, column 3"),
        ("a\0b", r"unexpected `\0` at line 1, column 2"),
    ] {
        assert_eq!(error(text), expected);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn removes_quotes() {
    assert_eq!(words(r#"c'u'"r"\l $'\x41\101\u00e9\n' "a\"\b$x" '' a#b #c"#), ["curl", "AAé\n", "a\"\\b$", "", "a#b"]);
    assert_eq!(words("x=1 ec\\\nho \\\n 2>a b=2"), ["echo", "b=2"]);
    assert_eq!(words(&format!("a {}", quote("it's $x"))), ["a", "it's $x"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn finds_the_end_of_here_documents() {
    let list = parse("a <<-A <<'B' | b\n\tone\\\nA\n\tA\ntwo\\\nB\nc").unwrap();
    let bodies = list[0].command.redirects.iter().map(|redirect| match &redirect.operator {
        Operator::HereDocument(document) => (document.body.get(), document.expands),
        _ => panic!("not a here-document"),
    });
    assert_eq!(bodies.collect::<Vec<_>>(), [("\tone\\\nA\n", true), ("two\\\n", false)]);
    assert_eq!(list.len(), 3);
}

#[wasm_bindgen_test(unsupported = test)]
fn refuses_what_is_past_its_limits() {
    let nest = |open: &str, close: &str, depth: usize| format!("{}a{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("( ", " )"), ("$(", ")"), ("${a:-", "}"), ("$((", "))"), ("coproc ", ""), ("{ ", "; }")] {
        assert!(parse(&nest(open, close, MOST_NESTING)).is_ok(), "{open}");
        assert!(parse(&nest(open, close, MOST_NESTING + 1)).unwrap_err().is_limit(), "{open}");
    }
    assert_eq!(error(&"a".repeat(MOST_BYTES + 1)), "the command is longer than 1 MiB");
}
