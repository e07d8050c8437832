//! A git directory goes back whole or not at all, because its files refer to each other.

use rustc_hash::FxHashMap;

use super::{
    course::{Course, Step},
    resolve::{Resolution, resolve},
};
use crate::store::{Change, Result, State, Store, path};

/// The outermost git directory that `path` is or lies in. `elsewhere` are those that may have other names.
pub fn git_dir_of<'a>(path: &'a [u8], elsewhere: &[String]) -> Option<&'a [u8]> {
    let named = elsewhere.iter().find(|dir| path::is_within(path, dir.as_bytes())).map(String::len);
    let inside = || memchr::memmem::find(path, b"/.git/").map(|start| start + "/.git".len());
    Some(&path[..named.or_else(inside).or(path.ends_with(b"/.git").then_some(path.len()))?])
}

/// Whether the rest of a path after its git directory names a part that refers to no other.
pub fn stands_alone(inside: &[u8]) -> bool {
    let top = inside.split(|&byte| byte == b'/').nth(1);
    top.is_some_and(|top| matches!(top, b"config" | b"description" | b"hooks" | b"info"))
}

/// `by_path` holds the selected changes in the git directory `dir`, a slice for each path.
pub fn resolve_repository(
    store: &mut Store,
    course: &mut Course,
    dir: &[u8],
    by_path: &[&[Change]],
    force: bool,
) -> Result<()> {
    let mut steps: Vec<(&[u8], Step)> = Vec::new();
    let mut in_conflict = false;
    for &changes in by_path {
        let (Some(first), Some(last)) = (changes.first(), changes.last()) else { continue };
        let current = store.index.state_at(&first.path).clone();
        let serials: Vec<_> = changes.iter().map(|change| change.serial).collect();
        let resolution = resolve(store, changes, current.clone(), false, false)?;
        let step = match resolution {
            // A lock that comes back would stop git from working.
            _ if first.path.ends_with(b".lock") && first.before != State::Absent => None,
            Resolution::Step(step) => Some(step),
            Resolution::Conflict if is_same_index(store, &first.path, &first.before, &last.after)? => None,
            Resolution::Conflict => {
                in_conflict |= !is_only_refreshed(store, changes, &current)?;
                Some(Step::new(current, first.before.clone(), serials.clone()))
            }
        };
        match step {
            Some(step) => steps.push((&first.path, step)),
            None => course.moot.extend(serials),
        }
    }
    let moved = moved_since(store, dir, by_path)?;
    let is_created = steps.iter().any(|(path, step)| *path == dir && step.wanted == State::Absent);
    in_conflict |= moved.iter().any(|inside| is_decisive(inside)) || is_created && !moved.is_empty();
    if in_conflict && !force && steps.iter().any(|(_, step)| step.wanted != step.current) {
        course.git_conflicts.push((dir.into(), "has changed since, and goes back whole or not at all".into()));
        return Ok(());
    }
    // What came later may need the objects, and they harm nothing by staying.
    let keeps_objects = in_conflict || !moved.is_empty();
    for (path, step) in steps {
        let is_object = memchr::memmem::find(&path[dir.len()..], b"/objects/").is_some();
        if keeps_objects && is_object && step.wanted == State::Absent {
            course.moot.extend(step.serials);
        } else {
            course.admit(store, path, step, None);
        }
    }
    Ok(())
}

/// Whether a file holds branches, a `HEAD` or an index. Submodules and work trees have theirs in subfolders.
fn is_decisive(inside: &[u8]) -> bool {
    let has = |part: &str| memchr::memmem::find(inside, part.as_bytes()).is_some();
    let is_named =
        ["/HEAD", "/index", "/packed-refs", "/reftable/tables.list"].iter().any(|end| inside.ends_with(end.as_bytes()));
    (is_named || has("/refs/")) && !["/refs/remotes/", "/logs/refs/", "/logs/HEAD"].into_iter().any(has)
}

/// The files, relative to `dir`, that the selected changes did not touch and that have changed since.
fn moved_since(store: &mut Store, dir: &[u8], by_path: &[&[Change]]) -> Result<Vec<Vec<u8>>> {
    let selected = || by_path.iter().filter_map(|changes| changes.first());
    let first = selected().map(|change| change.serial).min().unwrap_or(u64::MAX);
    let mut earliest: FxHashMap<&[u8], &State> = FxHashMap::default();
    for change in store.history.changes_since(first).iter().filter(|change| path::is_within(&change.path, dir)) {
        earliest.entry(&change.path).or_insert(&change.before);
    }
    for change in selected() {
        earliest.remove(&*change.path);
    }
    let states =
        earliest.into_iter().map(|(path, then)| (path.to_vec(), then.clone(), store.index.state_at(path).clone()));
    let differing: Vec<_> =
        states.filter(|(path, then, now)| then != now && !now.is_dir() && !path.ends_with(b".lock")).collect();
    let mut moved = Vec::new();
    for (path, then, now) in differing {
        if !is_same_index(store, &path, &then, &now)? {
            moved.push(path[dir.len()..].to_vec());
        }
    }
    Ok(moved)
}

/// Whether all that came between and after `changes` was git refreshing its index.
fn is_only_refreshed(store: &mut Store, changes: &[Change], current: &State) -> Result<bool> {
    let next_states = changes.iter().skip(1).map(|change| &change.before).chain([current]);
    for (change, next) in changes.iter().zip(next_states) {
        if change.after != *next && !is_same_index(store, &change.path, &change.after, next)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A plain `git status` rewrites the index, so what counts is its entries and not its bytes.
fn is_same_index(store: &mut Store, path: &[u8], one: &State, other: &State) -> Result<bool> {
    let (true, Some(one), Some(other)) = (path.ends_with(b"/index"), one.blob(), other.blob()) else {
        return Ok(false);
    };
    let git_dir = path::text(path::split(path).0);
    let entries = store.list_saved_index(one, &git_dir)?;
    Ok(entries.is_some() && entries == store.list_saved_index(other, &git_dir)?)
}
