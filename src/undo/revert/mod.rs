//! Undo and redo: select changes, chart a course, check it whole, write it, and look at the disk again.

mod carry_out;
mod chart;
mod course;
mod repository;
mod resolve;
mod select;
mod write;

use course::{Course, Remark, Step};
pub use repository::git_dir_of;
pub use resolve::why_lost;
use select::{Search, Selection};

use super::{Options, Outcome, Restored, Selector, keep::Keep, scan::Pace};
use crate::{
    paths::{self, Follow},
    ports::machine::MachineFiles,
    store::{Change, Error, Kind, OUTSIDER, Reach, Result, State, Target, path},
};

impl Keep<'_> {
    pub fn undo(&mut self, selector: &Selector, options: &Options) -> Result<Outcome> {
        let selection = self.select(selector, options)?;
        self.revert(selection, Kind::Undo, options)
    }

    pub fn redo(&mut self, options: &Options) -> Result<Outcome> {
        self.store.recall(0)?;
        let (history, session) = (&self.store.history, options.label.session.as_ref().filter(|_| options.by_agent));
        let search = Search { history, session, path: None, force: options.forces(), is_in_reach: &|_| true };
        self.revert(search.for_redo()?, Kind::Redo, options)
    }

    /// Brings the history up to date as far as the selector needs, and applies it.
    pub fn select(&mut self, selector: &Selector, options: &Options) -> Result<Selection> {
        self.store.recall(selector.since_ms)?;
        let path = selector.path.as_deref().map(|written| self.real_path(written)).transpose()?;
        let history = &self.store.history;
        let named_or_last = selector.operation.map_or(history.operations.last(), |id| history.get(id));
        let spans_time =
            selector.to.is_some() || selector.turn.is_some() || named_or_last.is_some_and(|last| last.background);
        let bytes = path.as_deref().map(|path| self.bytes_of(path));
        match path.as_ref().map(|path| (path, self.scope.protected_root(path))) {
            Some((path, None)) if options.by_agent => {
                return Err(Error::request(format!("{} is outside the protected folders.", self.scope.display(path))));
            }
            Some((path, Some(_))) => {
                let reach = if self.scope.covers_home() { Reach::Entry } else { Reach::Code };
                self.scan(&[Target { path: self.bytes_of(path), reach }])?;
            }
            None if spans_time => self.refresh()?,
            _ => {}
        }
        self.sweep(Pace::ToTheEnd)?;
        let git_dirs = self.git_dirs();
        let search = Search {
            history: &self.store.history,
            session: selector.session.as_ref(),
            path: bytes.as_deref(),
            force: options.forces(),
            is_in_reach: &|path| !options.by_agent || self.is_protected(path, &git_dirs),
        };
        search.for_undo(selector)
    }

    /// A call may have put a link in a folder's place, so links are followed only until the history knows the path.
    fn real_path(&self, written: &str) -> Result<String> {
        let absolute = self.scope.absolute(written);
        let resolve = |follow| paths::resolve(&MachineFiles(self.machine), &self.scope.workspace, &absolute, follow);
        let is_known = |path: &String| {
            self.store.history.changes.iter().any(|change| path::is_within(&change.path, path.as_bytes()))
        };
        let known = [Some(absolute.clone()), resolve(Follow::Parents)].into_iter().flatten().find(is_known);
        known
            .or_else(|| resolve(Follow::All))
            .ok_or_else(|| Error::request(format!("{written} leads into a loop of links.")))
    }

    /// A name that is not UTF-8 is given as the log shows it, or arrives with U+FFFD in place of those bytes.
    fn bytes_of(&self, written: &str) -> Vec<u8> {
        let changes = self.store.history.changes.iter().rev().filter(|change| str::from_utf8(&change.path).is_err());
        let mut known = changes.flat_map(|change| [&*change.path].into_iter().chain(path::parents(&change.path)));
        let found = known.find(|path| path::text(path) == written || String::from_utf8_lossy(path) == written);
        found.filter(|_| self.machine.stat(written.as_bytes()).is_err()).unwrap_or(written.as_bytes()).to_vec()
    }

    fn is_protected(&self, path: &[u8], git_dirs: &[String]) -> bool {
        self.scope.protected_root(&path::text(path)).is_some()
            || git_dirs.iter().any(|dir| path::is_within(path, dir.as_bytes()))
    }

    fn revert(&mut self, mut selection: Selection, kind: Kind, options: &Options) -> Result<Outcome> {
        let git_dirs = self.git_dirs();
        let mut course = Course::default();
        if options.by_agent {
            selection.changes.retain(|change| self.allows_agent(change, &mut course, &git_dirs));
        }
        self.chart(&selection.changes, &mut course, &git_dirs, options.forces())?;
        let blocked = !course.conflicts.is_empty() && !options.skip_conflicts;
        let is_idle = blocked || options.dry_run || selection.changes.is_empty() && selection.shared.is_empty();
        let operation =
            if is_idle { None } else { Some(self.carry_out(&selection, &mut course, kind, &options.label)?) };

        let uncertain = |changes: &[Change], when: &str| -> Vec<Remark> {
            let left = changes.iter().filter(|change| !course.steps.contains_key(&*change.path));
            let shown = left.map(|change| git_dir_of(&change.path, &git_dirs).unwrap_or(&change.path));
            shown
                .map(|path| (path.into(), format!("changed {when}, so its author is uncertain: name it to revert it")))
                .collect()
        };
        let shared = uncertain(&selection.shared, "beside another writer");
        let outside = uncertain(&selection.outside, "between calls");
        let restored = |path: &Vec<u8>| {
            let action = course.steps.get(path).map_or("restored", Step::action);
            Restored { path: self.display(path), action, in_git: git_dir_of(path, &git_dirs).is_some() }
        };
        let restored = course.paths().iter().filter(|_| options.dry_run || !blocked).map(restored).collect();
        let conflicts = self.problems([course.conflicts, course.git_conflicts].concat());
        Ok(Outcome {
            ok: conflicts.is_empty() && course.failed.is_empty() && shared.is_empty(),
            dry_run: options.dry_run,
            blocked,
            operation,
            reverts: selection.operations,
            restored,
            conflicts,
            failed: self.problems(course.failed),
            kept: self.problems([course.kept, shared, outside].concat()),
        })
    }

    /// The agent may not write outside, nor take back what a person may have done to a secret or a repository.
    fn allows_agent(&self, change: &Change, course: &mut Course, git_dirs: &[String]) -> bool {
        let is_sensitive =
            || git_dir_of(&change.path, git_dirs).is_some() || self.hidden.covers_file(&path::text(&change.path));
        let (remarks, reason) = if !self.is_protected(&change.path, git_dirs) {
            // A new temp file that stays is nothing lost.
            let remarks = if change.before == State::Absent { &mut course.kept } else { &mut course.failed };
            (remarks, "is outside the protected folders, so only a person can revert it")
        } else if change.rivals.contains(&OUTSIDER) && is_sensitive() {
            (&mut course.failed, "may have been changed by a person, so only a person can revert it")
        } else {
            return true;
        };
        remarks.push((change.path.to_vec(), reason.into()));
        false
    }
}
