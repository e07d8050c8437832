//! What is written down for people and the model: the audit log, the ledger, turn reports and the prompt.

mod audit;
mod changes;
mod entry;
mod folder;
pub mod last_run;
mod ledger;
mod lines;
pub mod predecessors;
mod prompt;
mod report;
pub mod text;

pub use audit::{AuditLog, Tally};
pub use changes::change_lines;
pub use entry::Entry;
pub use folder::Folder;
pub use ledger::Ledger;
pub use prompt::prompt;
pub use report::{Archive, Report, TurnNotes};

/// Goes by way of text, because `serde_json::to_value` would put a second serializer for each type in the wasm file.
pub fn as_value(value: &impl serde::Serialize) -> serde_json::Value {
    serde_json::to_string(value).and_then(|json| serde_json::from_str(&json)).unwrap_or_default()
}
