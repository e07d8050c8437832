//! Bindings for the terminal. Requests and answers are JSON text.

use wasm_bindgen::prelude::*;

use super::{files::HostFiles, from_json, to_json};
use crate::api::commands;

#[wasm_bindgen(js_name = openTerminal)]
pub fn open_terminal(launch: &str, files: HostFiles) -> Result<String, JsError> {
    to_json(&commands::terminal::open(from_json(launch)?, Box::new(files)))
}

#[wasm_bindgen]
pub fn migrate(patches: &str) -> Result<String, JsError> {
    to_json(&commands::migrate::migrate(&from_json(patches)?))
}
