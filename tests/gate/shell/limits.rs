//! Input that is broken, huge or made to blow up.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

#[wasm_bindgen_test(unsupported = test)]
fn what_cannot_be_parsed_is_denied() {
    Gate::new().denies("syntax", &["echo 'a", "ls (a)", "bash -c 'if'", "echo `fi`", "cat <<E\n$(\nE"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn nesting_is_limited() {
    let nest = |open: &str, close: &str, depth: usize| format!("{}ls{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("( ", " )"), ("echo $(", ")"), ("env ", ""), ("command ", ""), ("if :; then ", "; fi")] {
        Gate::new().allows(&[&nest(open, close, 64)]).denies("limit", &[&nest(open, close, 66)]);
    }
    Gate::new().denies("limit", &[&nest("eval ", "", 66), "f='eval $f'; eval $f"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn blow_ups_end_and_hide_nothing() {
    let doubling: String = (0..40).map(|level| format!("f{level}() {{ f{0}; f{0}; }}; ", level + 1)).collect();
    let branches: String = (0..200).map(|number| format!("test -f a && v{number}=1; ")).collect();
    let loops = format!("{}:{}", "for a in 1 2 3 4 5 6 7 8 9; do ".repeat(8), "; done".repeat(8));
    for blow_up in [
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=a; {}:", "a=$a$a; ".repeat(60)),
        format!("a=(a); {}:", "a=(${a[@]} ${a[@]}); ".repeat(60)),
        format!("{doubling} f40() {{ :; }}; f0"),
        format!("{branches}:"),
        loops.clone(),
        format!("IFS={0}; a=b{0}; ls $a", "c".repeat(100_000)),
    ] {
        Gate::new().denies("*", &[&format!("{blow_up}; rm ~/x")]);
    }
    Gate::new().allows(&[&format!("{branches} rm x"), &loops]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_command_is_followed_to_its_end() {
    let long = "echo a >> b\n".repeat(5000);
    Gate::new()
        .allows(&[&long, &format!("cat > a <<E\n{}E", "line\n".repeat(200_000))])
        .denies("write-outside", &[&format!("{long}rm ~/x")])
        .denies("limit", &[&"a".repeat((1 << 20) + 1)]);
}
