//! The files that `apply_patch` changes. Unlike `patch`, it follows any path that it is given.

use super::{Found, Target};
use crate::effects::Change;

const HEADERS: [(&str, Change); 4] = [
    ("*** Add File: ", Change::InPlace),
    ("*** Update File: ", Change::InPlace),
    ("*** Move to: ", Change::InPlace),
    ("*** Delete File: ", Change::Remove),
];

pub(super) fn scan(patch: &str) -> Vec<Found> {
    let change_of = |line: &str| {
        let (path, change) = HEADERS.iter().find_map(|(header, change)| Some((line.strip_prefix(header)?, *change)))?;
        Some(Found::Write(Target::Path(path.trim().into()), change))
    };
    patch.lines().filter_map(change_of).collect()
}
