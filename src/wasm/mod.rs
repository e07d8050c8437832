//! All bindings, no logic.

mod files;
mod filter;
mod guard;
mod keeper;
mod playground;
mod sandbox;
mod terminal;

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsError;

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, JsError> {
    Ok(serde_json::from_str(json)?)
}

fn to_json(value: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(value)?)
}
