//! Bindings for the sandbox.

use wasm_bindgen::prelude::*;

use super::{from_json, guard::Guard, to_json};

#[wasm_bindgen]
impl Guard {
    pub fn sandbox(&self, question: &str) -> Result<String, JsError> {
        to_json(&self.0.sandbox(&from_json(question)?).map_err(|problem| JsError::new(&problem))?)
    }
}
