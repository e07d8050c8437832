//! Bindings that only the playground needs.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{from_json, guard::Guard, to_json};
use crate::{ports::MemoryFiles, settings::Settings};

#[derive(Deserialize)]
struct Node {
    path: String,
    kind: String,
    /// A file's contents or a link's target.
    text: String,
}

/// A Guard over a tree that is given as a JSON list of `{ path, kind, text }`.
#[wasm_bindgen(js_name = guardInMemory)]
pub fn guard_in_memory(setup: &str, tree: &str) -> Result<Guard, JsError> {
    let files = MemoryFiles::default();
    for Node { path, kind, text } in from_json::<Vec<Node>>(tree)? {
        match kind.as_str() {
            "link" => files.link(&path, &text),
            "folder" => files.dir(&path),
            _ => files.file(&path, &text),
        };
    }
    Guard::over(setup, Box::new(files))
}

/// The mistakes in a `config:` block, as a JSON list of `{ key, message }`.
#[wasm_bindgen(js_name = checkSettings)]
pub fn check_settings(config: &str) -> Result<String, JsError> {
    to_json(&Settings::parse(&from_json(config)?).err().unwrap_or_default())
}
