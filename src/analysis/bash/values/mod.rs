//! What the analysis knows at one point of a command.

pub mod flow;
pub mod holes;
pub mod memory;
mod state;

use std::rc::Rc;

pub use flow::Flow;
pub use state::{ARGUMENTS, Jump, State, Status, TRAPS, Variable};

use crate::programs::Arg;

/// One word of a command, after expansion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub text: String,
    /// How it was written, if the text has holes.
    pub written: Option<Rc<str>>,
}

impl Field {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), written: None }
    }

    /// Another text that comes from the same word.
    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), written: self.written.clone() }
    }

    pub fn exact(&self) -> Option<&str> {
        holes::is_exact(&self.text).then_some(&self.text)
    }

    pub fn arg(&self) -> Arg<'_> {
        let text = holes::known_start(&self.text);
        Arg { text, complete: text.len() == self.text.len() }
    }

    /// For people to read.
    pub fn shown(&self) -> String {
        holes::fill(self.written.as_deref().unwrap_or(&self.text), "…").into_owned()
    }
}
