//! Bindings for the Guard. Requests and answers are JSON text.

use wasm_bindgen::prelude::*;

use super::{files::HostFiles, from_json, to_json};
use crate::api::{self, Request};

#[wasm_bindgen]
pub struct Guard(pub(super) api::Guard);

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &str, files: HostFiles) -> Result<Guard, JsError> {
        let guard = api::Guard::new(from_json(setup)?, Box::new(files));
        guard.map(Self).map_err(|errors| JsError::new(&crate::settings::SettingsError::summary(&errors)))
    }

    /// The settings with their defaults, and the folders that they lead to.
    pub fn describe(&self) -> Result<String, JsError> {
        to_json(&self.0.describe())
    }

    pub fn decide(&mut self, request: &str) -> Result<String, JsError> {
        to_json(&self.0.decide(&Request::read(request)))
    }

    pub fn explain(&mut self, request: &str) -> Result<String, JsError> {
        to_json(&self.0.explain(&Request::read(request)))
    }

    pub fn prepare(&mut self, request: &str) -> Result<String, JsError> {
        to_json(&self.0.prepare(&Request::read(request)))
    }
}
