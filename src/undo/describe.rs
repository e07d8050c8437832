//! Reads the history and the store out, for logs, diffs and reports.

use rustc_hash::FxHashSet;

use super::{
    Changed, Filter, Health, Logged, Options, Problem, Selector,
    keep::Keep,
    revert::{NOTHING_TO_UNDO, git_dir_of, why_lost},
    scan::Pace,
};
use crate::store::{Blob, Change, Error, Operation, OperationId, Result, State, path, retention};

impl Keep<'_> {
    pub fn log(&mut self, filter: &Filter) -> Result<Vec<Logged>> {
        let log = self.log_in_memory(filter);
        let first = filter.since.or(filter.operation).unwrap_or(1);
        if filter.limit == Some(log.len()) || first > self.store.history.forgotten.last {
            return Ok(log);
        }
        self.store.recall(filter.since_ms)?;
        Ok(self.log_in_memory(filter))
    }

    fn log_in_memory(&self, filter: &Filter) -> Vec<Logged> {
        let history = &self.store.history;
        let matches = |operation: &&Operation| {
            filter.operation.is_none_or(|id| operation.id == id)
                && filter.kind.is_none_or(|kind| operation.kind == kind)
                && (filter.session.is_none() || operation.label.session == filter.session)
                && (filter.turn.is_none() || operation.label.turn == filter.turn)
        };
        let git_dirs = self.git_dirs();
        let logged = |operation: &Operation| {
            let mut changes: Vec<_> = history.changes_of(operation).cloned().collect();
            changes.sort_unstable_by(Change::by_path);
            let label = operation.label.clone();
            Logged {
                id: operation.id,
                kind: operation.kind,
                session: label.session,
                turn: label.turn,
                tool: label.tool,
                summary: label.summary,
                began_ms: operation.began_ms,
                running: operation.ending.is_none(),
                interrupted: operation.was_interrupted(),
                background: operation.background,
                failure: operation.ending.as_ref().and_then(|ending| ending.failure.clone()),
                undone: !changes.is_empty() && changes.iter().all(|change| history.is_undone(change.undone_by)),
                reverts: operation.reverts.clone(),
                changes: self.net(&changes, &git_dirs),
            }
        };
        let newest = history.since(filter.since.or(filter.operation).unwrap_or(0)).iter().rev().filter(matches);
        let mut log: Vec<_> = newest.take(filter.limit.unwrap_or(usize::MAX)).map(logged).collect();
        log.reverse();
        log
    }

    pub fn changes(&mut self, selector: &Selector) -> Result<Vec<Changed>> {
        self.store.recall(selector.since_ms)?;
        // What an operation did can be looked at even when there is nothing of it left to undo.
        if let (Some(_), None) = (selector.operation.and_then(|id| self.store.history.get(id)), &selector.path) {
            self.sweep(Pace::ToTheEnd)?;
            let log = self.log(&Filter { operation: selector.operation, ..Filter::default() })?;
            return Ok(log.into_iter().flat_map(|logged| logged.changes).collect());
        }
        let mut selection = self.select(selector, &Options::default()).map_err(|error| match &*error.message {
            NOTHING_TO_UNDO => Error::request("No call has changes left to show. Name an operation from the log."),
            _ => error,
        })?;
        selection.changes.append(&mut selection.shared);
        selection.changes.sort_unstable_by(Change::by_path);
        Ok(self.net(&selection.changes, &self.git_dirs()))
    }

    /// One entry for each path that `changes`, which are sorted by path, have left different.
    fn net(&self, changes: &[Change], git_dirs: &[String]) -> Vec<Changed> {
        let net = |of_path: &[Change]| {
            let (Change { path, before, .. }, Change { after, .. }) = (of_path.first()?, of_path.last()?);
            let change = match (before, after) {
                _ if before == after => return None,
                (State::Absent, _) => "created",
                (_, State::Absent) => "deleted",
                _ => "modified",
            };
            Some(Changed {
                path: self.display(path),
                change,
                // Between two of them, someone else may have changed it too.
                uncertain: of_path.iter().any(Change::is_uncertain)
                    || of_path.array_windows().any(|[one, next]| one.after != next.before),
                in_git: git_dir_of(path, git_dirs).is_some(),
                hidden: self.hidden.covers_file(&path::text(path)),
                real_path: path.to_vec(),
                before: before.clone(),
                after: after.clone(),
            })
        };
        changes.chunk_by(|one, other| one.path == other.path).filter_map(net).collect()
    }

    pub fn hidden_versions(&mut self) -> Result<Vec<(String, Blob)>> {
        self.store.recall(0)?;
        let (mut versions, mut seen) = (Vec::new(), FxHashSet::default());
        for change in self.store.history.changes.iter().rev() {
            let path = path::text(&change.path);
            if self.hidden.covers_file(&path) {
                let blobs = [&change.after, &change.before].into_iter().filter_map(State::blob);
                versions.extend(blobs.filter(|blob| seen.insert(blob.id)).map(|blob| (path.clone(), blob)));
            }
        }
        Ok(versions)
    }

    pub fn verify(&mut self, operations: &[OperationId]) -> Result<Vec<Problem>> {
        if operations.iter().any(|&id| id <= self.store.history.forgotten.last) {
            self.store.recall(0)?;
        }
        let history = &self.store.history;
        let changes =
            operations.iter().filter_map(|&id| history.get(id)).flat_map(|operation| history.changes_of(operation));
        let (mut blobs, mut remarks) = (Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for change in changes.filter(|change| seen.insert((change.operation, &change.path))) {
            match why_lost(self.store, &change.before) {
                Some(reason) => remarks.push((change.path.to_vec(), reason)),
                None => blobs.extend(change.before.blob()),
            }
        }
        let contents = self.store.fetch(&blobs)?;
        blobs.iter().try_for_each(|blob| contents.check(*blob))?;
        Ok(self.problems(remarks))
    }

    pub fn health(&self) -> Health {
        let (mut files, mut file_bytes) = (0, 0);
        self.store.index.walk(b"", &mut |_, entry| {
            if let Some(blob) = entry.state.blob() {
                (files, file_bytes) = (files + 1, file_bytes + blob.size);
            }
        });
        let gaps = self.notable().gaps;
        Health {
            dir: self.store.folder.dir.to_string(),
            bytes: self.store.objects.bytes(),
            budget_bytes: retention::budget(self.scope),
            operations: self.store.history.operations.len() + self.store.history.forgotten.operations,
            captured: self.is_captured(),
            files,
            file_bytes,
            gaps: self.problems(gaps.into_iter().map(|(path, gap)| (path, gap.describe().into())).collect()),
        }
    }
}
