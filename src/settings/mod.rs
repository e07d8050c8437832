//! The user's settings, and what they mean for one workspace on one machine.

mod disposable;
mod parse;
mod scope;
mod values;

use disposable::Disposable;
pub use parse::{SettingsError, suggestion};
pub use scope::{Platform, RECORDS_FOLDER, Scope, Setup};
pub use values::{Confine, GitGuard, OnIrreversible, Settings};
