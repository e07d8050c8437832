//! Undo and redo: select changes, chart a course, check it whole, write it, and look at the disk again.

mod carry_out;
mod chain;
mod chart;
mod course;
mod intent;
mod repository;
mod resolve;
mod select;
mod write;

use course::{Course, Remark, Step};
pub use repository::git_dir_of;
pub use resolve::why_lost;
pub use select::NOTHING_TO_UNDO;
use select::{Search, Selection};

use super::{Options, Outcome, Restored, Selector, keep::Keep};
use crate::store::{Change, Kind, OUTSIDER, Result, State, path};

impl Keep<'_> {
    pub fn undo(&mut self, selector: &Selector, options: &Options) -> Result<Outcome> {
        let selection = self.select(selector, options)?;
        self.check_request(selector, &selection)?;
        if options.forces() && selector.is_for_the_last() {
            let unforced = self.select(selector, &Options::default());
            self.check_force(&selection, unforced)?;
        }
        self.revert(selection, Kind::Undo, options)
    }

    pub fn redo(&mut self, options: &Options) -> Result<Outcome> {
        self.store.recall(0)?;
        let history = &self.store.history;
        let [selection, unforced] = [options.forces(), false].map(|force| {
            Search { history, session: None, path: None, force, is_in_reach: &|_| true }
                .for_redo(options.label.session.as_ref())
        });
        let selection = selection?;
        self.check_force(&selection, unforced)?;
        self.revert(selection, Kind::Redo, options)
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
        let is_held_up = !course.conflicts.is_empty() || !course.git_conflicts.is_empty() && course.steps.is_empty();
        let blocked = is_held_up && !options.skip_conflicts;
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
            operation: operation.filter(|_| !course.steps.is_empty()),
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
