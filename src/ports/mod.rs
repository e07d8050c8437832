//! The only ways in which the world reaches the core.

mod files;
pub mod machine;
mod memory;

pub use files::{Entry, FileKind, Files, Stat};
pub use memory::MemoryFiles;
