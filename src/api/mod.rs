//! What the glue calls.

pub mod commands;
pub mod keeper;
