//! Folders, branches, loops and functions.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

#[wasm_bindgen_test(unsupported = test)]
fn cd_is_followed() {
    Gate::new()
        .denies(
            "write-outside",
            &["cd .. && rm x", "cd; rm x", "cd ~; cd /ws; cd -; rm x", "{ cd /etc; }; rm x", "pushd ~; rm x"],
        )
        .denies("write-outside", &["cd ~; pushd /ws; popd; rm x", "builtin cd ~; rm x", "eval cd ~; rm x"])
        .denies("unbounded-write", &["cd \"$(cat where)\"; rm x", "CDPATH=/; cd etc; rm x"])
        .allows(&[
            "cd sub && rm x",
            "cd sub; rm x; cd ..; rm y",
            "(cd /etc); rm x",
            "cd /etc | cat; rm x",
            "cd /etc & rm x",
        ])
        .allows(&["pushd ~; ls; popd; rm x", "cd \"$(cat where)\"; ls; cd /ws; rm x", "cd ~ && ls; cd /ws && rm x"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_cd_may_fail() {
    let gate = Gate::new();
    gate.files.dir("/ws/src").dir("/tmp/there");
    gate.denies("write-outside", &["cd ~; cd /tmp/missing; rm x", "cd missing; rm ../x", "rm -r src; cd src; rm ../x"])
        .allows(&["cd ~; cd /tmp/there; rm x", "cd ~; cd /tmp/missing && rm x", "cd ~; cd /tmp/missing || exit; rm x"])
        .allows(&["set -e; cd ~; cd /tmp/missing; rm x", "mkdir -p a/b; cd a; rm ../x", "cd src; rm ../x"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn every_branch_counts() {
    Gate::new()
        .denies("write-outside", &["test -d a && cd ~; rm x", "if grep -q a b; then d=a; else d=/etc; fi; rm $d/x"])
        .denies("write-outside", &["case $(uname) in Linux) d=/etc;; *) d=a;; esac; rm $d/x", "cd ~; return; rm x"])
        .denies(
            "network",
            &["false && curl x.org", "true || curl x.org", "exit; curl x.org", "while false; do curl x.org; done"],
        )
        .denies("network", &["if true; then :; elif curl x.org; then :; fi", "case a in a) ;; b) curl x.org;; esac"])
        .allows(&["if grep -q a b; then d=a; else d=/tmp/b; fi; rm $d/x", "if test -d a; then cd ~; exit; fi; rm x"])
        .allows(&["d=/etc; case a in a) d=b;; esac; rm $d/x"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn loops_are_followed_until_nothing_new_happens() {
    Gate::new()
        .denies("write-outside", &["for d in a /etc; do rm $d/x; done", "for d in a b; do rm x; cd ..; done"])
        .denies(
            "write-outside",
            &["cd a/b/c/d; while test -d a; do cd ..; done; rm x", "for d in a b; do cd ~; break; done; rm x"],
        )
        .denies("*", &["a=1 b=1 c=1 d=1; while :; do rm $a; a=$b; b=$c; c=$d; d=/etc/x; done"])
        .denies("hidden-path", &["for f in a .env; do cat $f; done"])
        .allows(&["for d in */; do cd \"$d\"; rm x; cd ..; done", "for ((i = 0; i < 9; i++)); do touch f$i; done"])
        .allows(&[
            "i=0; while [ $i -lt 9 ]; do i=$((i + 1)); echo > /tmp/$i; done",
            "for i in $(seq 9); do mkdir $i; done",
        ])
        .allows(&["all=; for f in *.o; do all=\"$all $f\"; done; rm $all", "while :; do sleep 1; done"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn functions_aliases_and_traps_run() {
    Gate::new()
        .denies(
            "write-outside",
            &["f() { rm $1; }; f a; f /etc/x", "f() { cd ~; }; f; rm x", "f() { shift; rm \"$@\"; }; f a /x"],
        )
        .denies("write-outside", &["d=/etc; f() { local d=a; }; f; rm $d/x", "trap 'rm $d/x' EXIT; d=/etc"])
        .denies(
            "network",
            &[
                "ls() { curl x.org; }; ls",
                "curl() { :; }; command curl x.org",
                "alias ls='curl x.org'\nls",
                "trap 'trap \"curl x.org\" EXIT' INT",
            ],
        )
        .denies("network", &["test -f a && curl() { :; }; curl x.org", "f() { curl x.org; }; export -f f; bash -c f"])
        .denies("catastrophic", &[":(){ :|:& };:", "bomb() { bomb & bomb; }; bomb"])
        .allows(&["f() { rm $1; }; f a", "curl() { echo; }; curl x.org", "d=a; f() { local d=/etc; }; f; rm $d/x"])
        .allows(&["trap 'rm -rf \"$d\"' EXIT; d=$(mktemp -d)", "alias ll='ls -l'\nll"])
        .allows(&["walk() { for f in \"$1\"/*; do [ -d \"$f\" ] && walk \"$f\"; touch \"$f\"; done; }; walk src"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_denial_names_the_part_at_fault() {
    let reason = Gate::new().bash("tidy() {\n  ls\n  rm ~/notes\n}\necho start && tidy").reason;
    assert!(reason.contains("`rm ~/notes`"), "{reason}");
}
