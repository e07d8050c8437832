//! Saves what a call may change, and puts it back.

mod allowance;
mod begin;
mod checkpoints;
mod describe;
mod keep;
pub mod lines;
mod links;

mod outward;
mod plan;
mod progress;
mod request;
mod revert;
mod scan;
mod survey;

pub use checkpoints::Checkpoints;
pub use plan::{Plan, Save};
pub use request::{Changed, Filter, Health, Logged, Options, Outcome, Problem, Restored, Selector, Survey};
pub use scan::looks_like_cache;

pub use crate::store::{Blob, Ending, Error, ErrorKind, Kind, Label, OperationId, Result, State};

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
