//! The secrets of this workspace and environment, which need no shape or name to be recognised.

pub mod assignments;
mod extract;
mod spellings;
#[cfg(test)]
mod tests;
mod values;
mod watch;

pub use extract::{assigns_generated, is_credential_variable, secrets_of_file, secrets_of_variable};
pub use values::KnownValues;
pub use watch::{Effort, Watch, decoded, text_of};
