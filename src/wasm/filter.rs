//! Bindings for the filter. Large texts are not arguments: the glue encodes them into the input buffer.

use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::{from_json, guard::Guard};
use crate::api;

#[wasm_bindgen]
impl Guard {
    pub fn memory(&self) -> JsValue {
        wasm_bindgen::memory()
    }

    /// The address of the input buffer, with room for `length` bytes. Nothing past the limit on results.
    pub fn input(&mut self, length: usize) -> Option<usize> {
        Some(self.0.input(length)?.as_mut_ptr() as usize)
    }

    #[wasm_bindgen(js_name = tooLong)]
    pub fn too_long(&self) -> String {
        api::Guard::too_long()
    }

    #[wasm_bindgen(js_name = findSecrets)]
    pub fn find_secrets(&mut self, length: usize) -> Option<String> {
        self.0.with_input(length, api::Guard::find_secrets)
    }

    /// Like the two below, it returns nothing if the input can go on as it is.
    #[wasm_bindgen(js_name = filterResult)]
    pub fn filter_result(&mut self, call: &str, session: &str, length: usize) -> Result<Option<String>, JsError> {
        let mut result = self.json_input(length)?;
        Ok(self
            .0
            .filter_result(&from_json(call)?, session, &mut result)
            .then(|| api::Guard::print_result(&result))
            .transpose()?)
    }

    #[wasm_bindgen(js_name = filterSpill)]
    pub fn filter_spill(&mut self, call: &str, session: &str, length: usize) -> Result<Option<String>, JsError> {
        let call = from_json(call)?;
        Ok(self.0.with_input(length, |guard, text| guard.filter_spill(&call, session, &String::from_utf8_lossy(text))))
    }

    #[wasm_bindgen(js_name = filterMessage)]
    pub fn filter_message(&mut self, length: usize) -> Result<Option<String>, JsError> {
        let mut message = self.json_input(length)?;
        Ok(self.0.filter_message(&mut message).then(|| api::Guard::print_result(&message)).transpose()?)
    }

    #[wasm_bindgen(js_name = maskNotice)]
    pub fn mask_notice(&self) -> Option<String> {
        self.0.mask_notice().map(String::from)
    }

    #[wasm_bindgen(js_name = refreshKnownValues)]
    pub fn refresh_known_values(&mut self) {
        self.0.refresh_known_values();
    }

    #[wasm_bindgen(js_name = learnVariable)]
    pub fn learn_variable(&mut self, name: &str, value: &str) {
        self.0.learn_variable(name, value);
    }

    #[wasm_bindgen(js_name = watchHidden)]
    pub fn watch_hidden(&mut self, path: &str) {
        self.0.watch_hidden(path);
    }

    #[wasm_bindgen(js_name = nextKnownValue)]
    pub fn next_known_value(&mut self) -> Option<String> {
        self.0.next_known_value()
    }

    #[wasm_bindgen(js_name = knownValuesOwner)]
    pub fn known_values_owner(&self) -> String {
        self.0.known_values_owner().into()
    }

    #[wasm_bindgen(js_name = recallKnownValue)]
    pub fn recall_known_value(&mut self, value: &str) {
        self.0.recall_known_value(value);
    }

    fn json_input(&mut self, length: usize) -> Result<Value, JsError> {
        self.0.with_input(length, |_, json| Ok(api::Guard::parse_result(str::from_utf8(json)?)?))
    }
}
