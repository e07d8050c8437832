use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::undo::lines::{merge, patch};

fn merged(base: &str, one: &str, other: &str) -> Option<String> {
    merge(base.as_bytes(), [one.as_bytes(), other.as_bytes()]).map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn edits_are_merged_if_a_line_lies_between_them_or_they_are_the_same() {
    assert_eq!(merged("a\nb\nc", "A\r\nb\nc", "a\nb\nc\nd\n").unwrap(), "A\r\nb\nc\nd\n");
    assert_eq!(merged("a\nb\nc\n", "A\nb\nc\n", "A\nb\n").unwrap(), "A\nb\n");
    assert_eq!(merged("a\nb\n", "A\nb\n", "a\nB\n"), None);
    assert_eq!(merged("a\nb\n", "a\nx\nb\n", "a\ny\nb\n"), None);
    assert_eq!(merged("", "x\n", "y\n"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn git_applies_a_patch(old in "([a-z]\n){0,40}x?", edits in prop::collection::vec((0..40_usize, "([ab]\n){0,2}y?"), 1..4)) {
        let mut new: Vec<&str> = old.split_inclusive('\n').collect();
        for (at, lines) in &edits {
            new.splice(new.len().min(*at)..new.len().min(at + 1), [lines.as_str()]);
        }
        let new = new.concat();
        prop_assume!(old != new);
        let bench = Bench::new("");
        fs::write(bench.scope.absolute("f"), &old).unwrap();
        fs::write(bench.scope.absolute("p"), format!("--- a/f\n+++ b/f\n{}", patch(&old, &new).hunks)).unwrap();
        prop_assert!(!bench.sh("git apply -v p 2>&1").contains("offset"));
        prop_assert_eq!(bench.read("f"), new);
    }
}
