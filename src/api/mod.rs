//! What the glue calls.

pub mod commands;
pub mod filter;
mod guard;
pub mod keeper;
mod request;
pub mod sandbox;

pub use guard::{Explanation, Guard, Judgement};
pub use request::Request;
