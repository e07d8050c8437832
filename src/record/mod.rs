//! What is written down for people and the model: the audit log, the ledger, turn reports and the prompt.

mod audit;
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
pub use entry::Entry;
pub use folder::{FOLDER_NAME, Folder};
pub use ledger::Ledger;
pub use prompt::prompt;
pub use report::{Report, TurnNotes, change_lines};
