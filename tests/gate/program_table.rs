//! The examples in `data/programs`, one test for each file.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::harness::Gate;

macro_rules! examples {
    ($family:ident, $allowed:expr, $denied:expr) => {
        #[wasm_bindgen_test(unsupported = test)]
        fn $family() {
            Gate::new().allows(&$allowed).denies("*", &$denied);
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/program_examples.rs"));
