//! Changed paths as lines for people, in logs and reports.

use rustc_hash::FxHashMap;

use super::text::count;
use crate::undo::Changed;

/// A folder that came or went with more paths than this takes one line, so that it does not bury the other changes.
const MOST_LISTED_BELOW: usize = 10;

/// A line for each changed path, and one for all that changed in git directories. `quote` makes a path safe to show.
pub fn change_lines(changes: &[Changed], quote: &dyn Fn(&str) -> String) -> Vec<String> {
    let files = changes.iter().filter(|change| !change.in_git);
    let whole_folders = files.clone().filter(|change| change.before.is_dir() != change.after.is_dir());
    let mut below: FxHashMap<&str, usize> = whole_folders.map(|folder| (folder.path.as_str(), 0)).collect();
    for dir in files.clone().flat_map(|change| folders_above(&change.path)) {
        below.entry(dir).and_modify(|paths| *paths += 1);
    }
    below.retain(|_, paths| *paths > MOST_LISTED_BELOW);

    let line = |change: &Changed| {
        let contents =
            below.get(change.path.as_str()).map_or(String::new(), |paths| format!(" with {paths} paths in it"));
        let doubt = if change.uncertain { " (author uncertain)" } else { "" };
        format!("{} {}{contents}{doubt}", change.change, quote(&change.path))
    };
    let in_git = changes.len() - files.clone().count();
    let listed = files.filter(|change| !folders_above(&change.path).any(|dir| below.contains_key(dir)));
    listed.map(line).chain((in_git > 0).then(|| format!("changed {} in .git", count(in_git, "path")))).collect()
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
