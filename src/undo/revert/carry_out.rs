//! Runs a course as an operation of its own, so that it can be resumed, checked and taken back.

use rustc_hash::FxHashSet;

use super::{course::Course, select::Selection, write::Writer};
use crate::{
    store::{Ending, Error, Fetched, Kind, Label, Operation, OperationId, Reach, Record, Result, Target, path},
    undo::keep::Keep,
};

impl Keep<'_> {
    /// Leaves in `course` only the steps that the disk shows to be done.
    pub(super) fn carry_out(
        &mut self,
        selection: &Selection,
        course: &mut Course,
        kind: Kind,
        label: &Label,
    ) -> Result<OperationId> {
        let contents = self.gather_contents(course)?;
        let touched: FxHashSet<&[u8]> = course.steps.keys().flat_map(|path| [path, path::split(path).0]).collect();
        let targets = touched.into_iter().filter(|path| !path.is_empty());
        let targets = targets.map(|path| Target { path: path.into(), reach: Reach::Entry }).collect();
        let mut label = label.clone();
        if label.summary.is_empty() {
            label.summary = summary(kind, &selection.operations);
        }
        let id = self
            .start(Operation { kind, label, reverts: selection.operations.clone(), ..Operation::default() }, targets)?;
        let (machine, index, workspace) = (self.machine, &self.store.index, self.scope.workspace.as_bytes());
        let writer = Writer { machine, index, contents: &contents, operation: id, workspace };
        let mut failures = writer.write(course);
        drop(contents);
        let ended_ms = self.machine.now_ms();
        self.collect(id, ended_ms)?;

        for (path, _) in course.steps.extract_if(|path, step| *self.store.index.state_at(path) != step.wanted) {
            let reason = failures.remove(&path).unwrap_or_else(|| "it changed during the undo".into());
            course.failed.push((path, format!("could not be restored: {reason}")));
        }
        let history = &self.store.history;
        let serials = course.steps.values().flat_map(|step| &step.serials).chain(&course.moot);
        let whole = selection.operations.iter().filter(|_| selection.is_whole).filter_map(|&id| history.get(id));
        // A call that is still running may change more.
        let standing = whole.filter(|operation| operation.ending.is_some() && !history.is_undone(operation.undone_by));
        let mut records: Vec<_> = serials.map(|&serial| Record::Reverted { serial, by: id }).collect();
        records.extend(standing.map(|operation| Record::Undone { operation: operation.id, by: id }));
        records.push(Record::End(id, Ending { ended_ms, ..Ending::default() }));
        self.store.commit_durably(records)?;
        Ok(id)
    }

    /// All that will be written is read back and checked before the first file is touched.
    fn gather_contents(&mut self, course: &Course) -> Result<Fetched> {
        let rewritten = course.steps.values().filter(|step| !step.keeps_contents());
        let blobs: Vec<_> = rewritten.filter_map(|step| step.wanted.blob()).collect();
        let contents = self.store.fetch(&blobs)?;
        blobs.iter().try_for_each(|blob| contents.check(*blob))?;

        let freed: u64 = course.steps.values().filter_map(|step| step.current.blob()).map(|blob| blob.size).sum();
        let needed = blobs.iter().map(|blob| blob.size).sum::<u64>().saturating_sub(freed);
        match self.machine.free_bytes(self.scope.workspace.as_bytes()) {
            Ok(free) if free < needed => Err(Error::lacks_space("the undo", needed, free)),
            _ => Ok(contents),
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
