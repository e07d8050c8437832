//! The whole gate, from tool call to verdict, over a file tree in memory.
#![allow(clippy::panic, clippy::unwrap_used, reason = "clippy does not take wasm tests and their helpers for tests")]

mod confinement;
mod denial_text;
mod git;
mod harness;
mod hidden_paths;
mod program_table;
mod scripts;
mod settings;
mod shell;
mod tasks;
mod tools;
mod writes;
