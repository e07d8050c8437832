//! Every decision of dsh-undo-guard, in synchronous Rust with no I/O of its own.
//!
//! A call flows one way: tool call, syntax tree, effects, verdict, checkpoint, run, redact, record.
//! Each module imports only those declared above it.

pub mod ports;

pub mod paths;

pub mod settings;

pub mod shell;

pub mod effects;

pub mod programs;

pub mod analysis;

pub mod policy;

pub mod redact;

pub mod confine;

pub mod store;

pub mod undo;

pub mod timemachine;

pub mod record;

pub mod api;

#[cfg(target_arch = "wasm32")]
mod wasm;
