//! Undo and redo: select changes, work out a course, check it whole, write it, and look at the disk again.

mod course;
mod repository;
mod resolve;
mod select;
mod write;

use course::{Course, Remark, Step};
pub use repository::git_dir_of;
use repository::resolve_repository;
pub use resolve::why_lost;
use resolve::{Resolution, resolve};
use rustc_hash::{FxHashMap, FxHashSet};
pub use select::Selection;
use write::Writer;

use super::{Options, Outcome, Problem, Restored, Selector, keep::Keep, scan::Pace};
use crate::{
    analysis::git::git_dirs,
    paths::{self, Follow},
    ports::machine::MachineFiles,
    store::{
        Change, Ending, Error, Kind, Label, OUTSIDER, Operation, OperationId, Reach, Record, Result, State, Target,
        path,
    },
};

impl Keep<'_> {
    pub fn undo(&mut self, selector: &Selector, options: &Options) -> Result<Outcome> {
        if options.by_agent
            && let Some(path) = self.real_path(selector)?
            && self.scope.protected_root(&path).is_none()
        {
            return Err(Error::request(format!("{} is outside the protected folders.", self.scope.display(&path))));
        }
        let selection = self.select(selector, options.force && !options.by_agent)?;
        self.revert(selection, Kind::Undo, options)
    }

    pub fn redo(&mut self, options: &Options) -> Result<Outcome> {
        let session = options.label.session.as_ref().filter(|_| options.by_agent);
        let selection = select::select_for_redo(&self.store.history, session)?;
        self.revert(selection, Kind::Redo, options)
    }

    /// Brings the history up to date as far as the selector needs, and applies it.
    pub fn select(&mut self, selector: &Selector, force: bool) -> Result<Selection> {
        let path = self.real_path(selector)?;
        let history = &self.store.history;
        let left_a_job = selector
            .operation
            .map_or(history.operations.last(), |id| history.get(id))
            .is_some_and(|last| last.background);
        if let Some(path) =
            path.as_ref().filter(|path| self.scope.protected_root(path).is_some() && !self.scope.covers_home())
        {
            self.scan(&[Target { path: path.clone().into(), reach: Reach::Code }])?;
        } else if selector.to.is_some() || selector.turn.is_some() || left_a_job {
            self.refresh()?;
        }
        self.sweep(Pace::ToTheEnd)?;
        select::select(&self.store.history, selector, path.as_ref().map(String::as_bytes), force)
    }

    pub fn git_dirs(&self) -> Vec<String> {
        git_dirs(self.scope, &MachineFiles(self.machine))
    }

    /// Links are followed as far as the protected folder. Within it a call may have put a link in a folder's place,
    /// so there the path is taken as it is written if the history knows it so.
    fn real_path(&self, selector: &Selector) -> Result<Option<String>> {
        let Some(written) = &selector.path else { return Ok(None) };
        let absolute = self.scope.absolute(written);
        if self.store.history.changes.iter().any(|change| path::is_within(&change.path, absolute.as_bytes())) {
            return Ok(Some(absolute));
        }
        let real = paths::resolve(&MachineFiles(self.machine), &self.scope.workspace, &absolute, Follow::All);
        real.map(Some).ok_or_else(|| Error::request(format!("{written} leads into a loop of links.")))
    }

    fn revert(&mut self, mut selection: Selection, kind: Kind, options: &Options) -> Result<Outcome> {
        let git_dirs = self.git_dirs();
        let mut course = Course::default();
        if options.by_agent {
            self.withhold_from_agent(&mut selection, &mut course, &git_dirs);
        }
        self.chart(&selection.changes, &mut course, &git_dirs, options.force && !options.by_agent)?;
        let blocked = !course.conflicts.is_empty() && !options.skip_conflicts;
        let mut operation = None;
        if !blocked && !options.dry_run {
            operation = self.carry_out(&selection, &mut course, kind, &options.label)?;
        }

        let remarks = |changes: &[Change], reason: &str| -> Vec<Remark> {
            let unmentioned = changes.iter().filter(|change| !course.steps.contains_key(&*change.path));
            let shown = unmentioned.map(|change| git_dir_of(&change.path, &git_dirs).unwrap_or(&change.path));
            shown.map(|path| (path.into(), reason.into())).collect()
        };
        let shared = remarks(
            &selection.shared,
            "changed beside another writer, so its author is uncertain: name it to revert it",
        );
        let outside =
            remarks(&selection.outside, "changed between calls, so its author is uncertain: name it to revert it");
        let restored = |path: &Vec<u8>| {
            let action = course.steps.get(path).map_or("restored", Step::action);
            Restored { path: self.display(path), action, in_git: git_dir_of(path, &git_dirs).is_some() }
        };
        let restored = course.paths().iter().map(restored).collect();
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

    pub fn problems(&self, mut remarks: Vec<Remark>) -> Vec<Problem> {
        remarks.sort_by(|(one, _), (other, _)| one.cmp(other));
        remarks.dedup();
        remarks.into_iter().map(|(path, reason)| Problem { path: self.display(&path), reason }).collect()
    }

    /// The agent may not write outside, nor take back what a person may have done to a secret or a repository.
    fn withhold_from_agent(&self, selection: &mut Selection, course: &mut Course, git_dirs: &[String]) {
        selection.changes.retain(|change| {
            let path = path::text(&change.path);
            let in_git = git_dir_of(&change.path, git_dirs).is_some();
            let reason = if self.scope.protected_root(&path).is_none()
                && !git_dirs.iter().any(|dir| paths::is_within(&path, dir))
            {
                "is outside the protected folders, so only a person can restore it"
            } else if change.rivals.contains(&OUTSIDER) && (in_git || self.hidden.covers_file(&path)) {
                "may have been changed by a person, so only a person can revert it"
            } else {
                return true;
            };
            course.failed.push((change.path.to_vec(), reason.into()));
            false
        });
    }

    /// Saves the present state of every path that `changes` touch, and works out what each should become.
    fn chart(&mut self, changes: &[Change], course: &mut Course, git_dirs: &[String], force: bool) -> Result<()> {
        let mut repositories: FxHashMap<&[u8], Vec<&[Change]>> = FxHashMap::default();
        let mut files = Vec::new();
        for of_path in changes.chunk_by(|one, other| one.path == other.path) {
            match git_dir_of(&of_path[0].path, git_dirs) {
                Some(dir) => repositories.entry(dir).or_default().push(of_path),
                None => files.push(of_path),
            }
        }
        let target = |of_path: &&[Change]| {
            let may_go = of_path.iter().any(|change| !change.before.is_dir());
            Target { path: of_path[0].path.to_vec(), reach: if may_go { Reach::Within } else { Reach::Entry } }
        };
        let whole = repositories.keys().map(|dir| Target { path: dir.to_vec(), reach: Reach::Within });
        self.scan(&files.iter().map(target).chain(whole).collect::<Vec<_>>())?;

        for of_path in files {
            let path = &of_path[0].path;
            let current = self.store.index.state_at(path).clone();
            match resolve(self.store, of_path, current, true, force)? {
                Resolution::Step(step) => course.admit(self.store, path, step, of_path.last()),
                Resolution::Conflict => course.conflicts.push((path.to_vec(), "has changed again since".into())),
            }
        }
        for (dir, by_path) in repositories {
            resolve_repository(self.store, course, dir, &by_path, force)?;
        }
        let last_mode = |dir: &[u8]| {
            self.store.history.changes.iter().rev().find_map(|change| match change.before {
                State::Dir { mode } if *change.path == *dir => Some(mode),
                _ => None,
            })
        };
        course.fit(&self.store.index, force, &last_mode);
        Ok(())
    }

    /// Leaves in `course` only the steps that the disk shows to be done.
    fn carry_out(
        &mut self,
        selection: &Selection,
        course: &mut Course,
        kind: Kind,
        label: &Label,
    ) -> Result<Option<OperationId>> {
        if course.steps.is_empty() && course.moot.is_empty() && course.git_conflicts.is_empty() {
            return Ok(None);
        }
        let changed_contents = course.steps.values().filter(|step| step.wanted.blob() != step.current.blob());
        let blobs: Vec<_> = changed_contents.filter_map(|step| step.wanted.blob()).collect();
        self.check_room_to_restore(blobs.iter().map(|blob| blob.size).sum())?;
        let contents = self.store.fetch(&blobs)?;
        blobs.iter().try_for_each(|blob| contents.check(*blob))?;

        let touched: FxHashSet<&[u8]> = course.steps.keys().flat_map(|path| [path, path::split(path).0]).collect();
        let targets = touched.into_iter().filter(|path| !path.is_empty());
        let targets = targets.map(|path| Target { path: path.into(), reach: Reach::Entry }).collect();
        let mut label = label.clone();
        if label.summary.is_empty() {
            label.summary = summary(kind, &selection.operations);
        }
        let id = self
            .start(Operation { kind, label, reverts: selection.operations.clone(), ..Operation::default() }, targets)?;
        let mut failures =
            Writer { machine: self.machine, index: &self.store.index, contents: &contents, operation: id }
                .write(course);
        drop(contents);
        let ended_ms = self.machine.now_ms();
        self.collect(id, ended_ms)?;

        for (path, _) in course.steps.extract_if(|path, step| *self.store.index.state_at(path) != step.wanted) {
            let reason = failures.remove(&path).unwrap_or_else(|| "it changed during the undo".into());
            course.failed.push((path, format!("could not be restored: {reason}")));
        }
        let serials = course.steps.values().flat_map(|step| &step.serials).chain(&course.moot);
        let mut records: Vec<_> = serials.map(|&serial| Record::Reverted { serial, by: id }).collect();
        let whole = selection.operations.iter().filter(|_| selection.is_whole);
        records.extend(whole.map(|&operation| Record::Undone { operation, by: id }));
        records.push(Record::End(id, Ending { ended_ms, ..Ending::default() }));
        self.store.commit_durably(records)?;
        Ok(Some(id))
    }

    /// Contents are written out once beside the store, and once in their place.
    fn check_room_to_restore(&self, bytes: u64) -> Result<()> {
        let free = |dir: &str| self.machine.free_bytes(dir.as_bytes()).unwrap_or(u64::MAX);
        let free = free(&self.scope.workspace).min(free(&self.store.folder.dir));
        if bytes <= free {
            return Ok(());
        }
        Err(Error::disk_full(&format!("the undo needs {} MB, and {} MB are free", bytes.div_ceil(1 << 20), free >> 20)))
    }
}

impl Step {
    fn action(&self) -> &'static str {
        match (&self.current, &self.wanted) {
            (_, State::Absent) => "removed",
            (State::Absent, _) => "recreated",
            _ if self.merged => "merged",
            _ => "restored",
        }
    }
}

fn summary(kind: Kind, operations: &[OperationId]) -> String {
    let verb = if kind == Kind::Redo { "redo: take back" } else { "undo" };
    match operations {
        [only] => format!("{verb} operation {only}"),
        _ => format!("{verb} {} operations", operations.len()),
    }
}
