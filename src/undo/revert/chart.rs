//! Works out the course of an undo from the changes that it is to take back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    course::Course,
    repository::{git_dir_of, resolve_repository, stands_alone},
    resolve::{Resolution, resolve},
};
use crate::{
    store::{Change, History, Kind, Reach, Result, State, Target, path},
    undo::{
        keep::Keep,
        scan::{Occasion, Pace, scan},
    },
};

impl Keep<'_> {
    /// Saves the present state of every path that `changes` touch, and works out what each should become.
    pub(super) fn chart(
        &mut self,
        changes: &[Change],
        course: &mut Course,
        git_dirs: &[String],
        force: bool,
    ) -> Result<()> {
        let mut repositories: FxHashMap<&[u8], Vec<&[Change]>> = FxHashMap::default();
        let mut files = Vec::new();
        for of_path in changes.chunk_by(|one, other| one.path == other.path) {
            match git_dir_of(&of_path[0].path, git_dirs) {
                Some(dir) => repositories.entry(dir).or_default().push(of_path),
                None => files.push(of_path),
            }
        }
        // Settings and hooks alone are files like any other.
        let is_apart = |dir: &&[u8], by_path: &mut Vec<&[Change]>| {
            by_path.iter().all(|of_path| stands_alone(&of_path[0].path[dir.len()..]))
        };
        files.extend(repositories.extract_if(is_apart).flat_map(|(_, by_path)| by_path));
        let target = |of_path: &&[Change]| {
            let may_go = of_path.iter().any(|change| !change.before.is_dir());
            Target { path: of_path[0].path.to_vec(), reach: if may_go { Reach::Within } else { Reach::Entry } }
        };
        let whole = repositories.keys().map(|dir| Target { path: dir.to_vec(), reach: Reach::Within });
        let targets: Vec<_> = files.iter().map(target).chain(whole).collect();
        scan(self.store, self.scope, &targets, Pace::ToTheEnd, Occasion::BeforeUndo)?;

        let mut in_conflict = FxHashMap::default();
        for of_path in files {
            let path = &*of_path[0].path;
            let current = self.store.index.state_at(path).clone();
            match resolve(self.store, of_path, current, true, force)? {
                Resolution::Step(step) => course.admit(self.store, path, step, of_path.last()),
                Resolution::Conflict => drop(in_conflict.insert(path, String::from("has changed again since"))),
            }
        }
        name_later_operations(&self.store.history, changes, &mut in_conflict);
        course.conflicts.extend(in_conflict.into_iter().map(|(path, reason)| (path.into(), reason)));
        for (dir, by_path) in repositories {
            resolve_repository(self.store, course, dir, &by_path, force)?;
        }
        let leftovers = leftover_folders(&self.store.history, course);
        self.scan(&leftovers)?;
        leftovers.iter().for_each(|dir| course.remove_folder(&self.store.index, &dir.path));
        course.fit(&self.store.index, force, &|dir| last_mode(&self.store.history, dir));
        Ok(())
    }
}

fn name_later_operations(history: &History, selected: &[Change], reasons: &mut FxHashMap<&[u8], String>) {
    let first = selected.iter().map(|change| change.serial).min().unwrap_or(u64::MAX);
    for change in history.changes_since(first) {
        let is_selected = || selected.binary_search_by(|other| other.by_path(change)).is_ok();
        if let Some(reason) = reasons.get_mut(&*change.path).filter(|_| !is_selected()) {
            let is_outside = history.get(change.operation).is_some_and(|later| later.kind == Kind::Outside);
            let when = if is_outside { "between calls" } else { "since" };
            *reason = format!("has changed again {when} (operation {})", change.operation);
        }
    }
}

/// The folders above what `course` removes that an earlier undo would have removed, had they been empty.
fn leftover_folders(history: &History, course: &Course) -> Vec<Target> {
    let removed = course.steps.iter().filter(|(_, step)| step.wanted == State::Absent);
    let mut above: FxHashSet<&[u8]> = removed.flat_map(|(path, _)| path::parents(path)).collect();
    let last_changes = history.changes.iter().rev().filter(|change| above.remove(&*change.path));
    let left = last_changes.filter(|change| change.before == State::Absent && history.is_undone(change.undone_by));
    left.map(|change| Target { path: change.path.to_vec(), reach: Reach::Within }).collect()
}

/// The mode that a folder had when it was last there.
fn last_mode(history: &History, dir: &[u8]) -> Option<u32> {
    history.changes.iter().rev().find_map(|change| match change.before {
        State::Dir { mode } if *change.path == *dir => Some(mode),
        _ => None,
    })
}
