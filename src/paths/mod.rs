//! Absolute POSIX paths as text: joining, comparing, following links and matching globs.

pub mod glob;
mod lexical;
mod resolve;

pub use lexical::{ancestors, is_dotenv, is_within, join, name, parent, relative};
pub use resolve::{Follow, resolve};
