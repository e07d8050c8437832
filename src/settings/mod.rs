//! The user's settings, and what they mean for one workspace on one machine.

mod parse;
mod scope;
mod values;

pub use parse::{SettingsError, suggestion};
pub use scope::{Platform, Scope, Setup};
pub use values::{Confine, GitGuard, OnIrreversible, Settings};
