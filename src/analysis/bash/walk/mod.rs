//! Follows the syntax tree: which commands run, and in which states.

mod branches;
mod calls;
mod lists;
mod loops;
mod redirects;
