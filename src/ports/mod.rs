//! The only ways in which the world reaches the core.

mod files;
pub mod machine;
mod memory;
mod recalled;
mod trail;

pub use files::{Entry, FileKind, Files, Stat};
pub use memory::MemoryFiles;
pub use recalled::Recalled;
pub use trail::Trail;
