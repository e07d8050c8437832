//! Bindings for the Guard. Requests and answers are JSON text.

use wasm_bindgen::prelude::*;

use super::{files::HostFiles, from_json, to_json};
use crate::{
    api::{self, Request},
    ports::Files,
    record,
    settings::SettingsError,
};

#[wasm_bindgen]
pub struct Guard(pub(super) api::Guard);

impl Guard {
    pub(super) fn over(setup: &str, files: Box<dyn Files>) -> Result<Self, JsError> {
        let guard = api::Guard::new(from_json(setup)?, files);
        guard.map(Self).map_err(|errors| JsError::new(&SettingsError::summary(&errors)))
    }
}

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &str, files: HostFiles) -> Result<Guard, JsError> {
        Self::over(setup, Box::new(files))
    }

    /// The real paths of the workspace and the home folder.
    pub fn folders(&self) -> String {
        let scope = self.0.scope();
        serde_json::json!({ "workspace": scope.workspace, "home": scope.home }).to_string()
    }

    pub fn prompt(&self) -> String {
        record::prompt(self.0.scope())
    }

    #[wasm_bindgen(js_name = toolDefinitions)]
    pub fn tool_definitions(&self) -> String {
        api::commands::tools::definitions().to_string()
    }

    #[wasm_bindgen(js_name = autoApproves)]
    pub fn auto_approves(&mut self, request: &str) -> String {
        self.0.auto_approves(&Request::read(request)).to_string()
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
