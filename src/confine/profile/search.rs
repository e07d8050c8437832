//! Looks for hidden files where no checkpoint has listed them. It has a few milliseconds, so each search is bounded.

use std::collections::VecDeque;

use crate::{
    paths,
    policy::Hidden,
    ports::{Entry, FileKind, Files},
    settings::Scope,
};

const MOST_FOLDERS_WALKED: usize = 2000;
const MOST_CACHE_ENTRIES: usize = 1000;

/// The hidden files and folders in the protected folders. It takes the shallowest folders first, and leaves out
/// dependencies.
pub fn find_hidden(scope: &Scope, hidden: &Hidden, files: &dyn Files) -> Vec<String> {
    let mut pending: VecDeque<String> = scope.protected.iter().cloned().collect();
    if scope.protected_root(&scope.workspace).is_none() {
        pending.push_back(scope.workspace.clone());
    }
    let (mut found, mut caches) = (Vec::new(), Vec::new());
    for _ in 0..MOST_FOLDERS_WALKED {
        let Some(dir) = pending.pop_front() else { break };
        let entries = files.list(&dir).unwrap_or_default();
        let is_tagged = entries.iter().any(|entry| matches!(entry.name.as_str(), "CACHEDIR.TAG" | "pyvenv.cfg"));
        if is_tagged && !scope.protected.contains(&dir) {
            caches.push(dir);
            continue;
        }
        let (hidden_here, folders) = sort_out(&dir, &entries, hidden, files);
        found.extend(hidden_here);
        pending.extend(folders.into_iter().filter(|dir| !matches!(paths::name(dir), ".git" | "node_modules")));
    }
    found.extend(hidden_in_caches(&caches, hidden, files));
    found
}

/// People put a `.env` beside a built program, as in `target/debug`. Further down there is only what tools wrote.
pub fn hidden_in_caches(caches: &[String], hidden: &Hidden, files: &dyn Files) -> Vec<String> {
    let holds_no_program = |dir: &str| dir.ends_with("/__pycache__") || dir.ends_with("/node_modules/.cache");
    let mut pending: VecDeque<_> =
        caches.iter().filter(|dir| !holds_no_program(dir)).map(|dir| (dir.clone(), 0)).collect();
    let (mut found, mut seen) = (Vec::new(), 0);
    while let Some((dir, depth)) = pending.pop_front().filter(|_| seen < MOST_CACHE_ENTRIES) {
        let entries = files.list(&dir).unwrap_or_default();
        seen += entries.len() + 1;
        let (hidden_here, folders) = sort_out(&dir, &entries, hidden, files);
        found.extend(hidden_here);
        pending.extend(folders.into_iter().filter(|_| depth == 0).map(|dir| (dir, 1)));
    }
    found
}

/// The hidden entries of `dir`, and its other folders.
fn sort_out(dir: &str, entries: &[Entry], hidden: &Hidden, files: &dyn Files) -> (Vec<String>, Vec<String>) {
    let (mut found, mut folders) = (Vec::new(), Vec::new());
    for entry in entries {
        let path = paths::join(dir, &entry.name);
        if hidden.covers(&path, files) {
            found.push(path);
        } else if entry.kind == FileKind::Dir {
            folders.push(path);
        }
    }
    (found, folders)
}
