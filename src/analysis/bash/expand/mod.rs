//! Turns words into the texts that a command receives.

mod assignments;
mod braces;
mod choices;
mod fields;
mod operators;
mod parameters;
mod words;

pub(super) use fields::Fields;
