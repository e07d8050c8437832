//! What a run of git reads, changes, starts and connects to.

mod repository;

pub use repository::git_dirs;

use super::code::{Arg, Context, Finding};

pub fn analyse(_args: &[Arg], _context: &Context) -> Vec<Finding> {
    Vec::new()
}
