//! Turns tool calls, commands and scripts into effects.

pub mod bash;
pub mod code;
pub mod git;
pub mod tools;
