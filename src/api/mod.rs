//! What the glue calls.

pub mod commands;
mod explain;
pub mod filter;
mod guard;
pub mod keeper;
mod prepare;
mod request;
pub mod sandbox;

pub use explain::Explanation;
pub use guard::{Guard, Judgement};
pub use request::Request;
