//! Bindings for the Keeper and its Machine.

mod machine;

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::api;

/// It throws strings for the errors that it means, so that the glue can tell them from a trap.
#[wasm_bindgen]
pub struct Keeper(api::keeper::Keeper);

#[wasm_bindgen]
impl Keeper {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &str, machine: machine::NodeMachine) -> Result<Self, String> {
        let setup = serde_json::from_str(setup).map_err(|error| error.to_string())?;
        api::keeper::Keeper::new(setup, Rc::new(machine)).map(Self)
    }

    pub fn run(&mut self, job: &str) -> Result<String, String> {
        self.0.run(job)
    }
}
