//! Which changes a request means.

use rustc_hash::FxHashSet;

use super::chain;
use crate::{
    store::{Change, Error, History, Kind, OUTSIDER, Operation, OperationId, Result, path},
    undo::Selector,
};

pub const NOTHING_TO_UNDO: &str = "There is nothing to undo.";

#[derive(Default)]
pub struct Selection {
    pub operations: Vec<OperationId>,
    /// Sorted by path, and in the order in which they happened.
    pub changes: Vec<Change>,
    /// Changes that these operations may have made, but that someone else may have made instead.
    pub shared: Vec<Change>,
    /// Changes made between calls, in the time that was asked about.
    pub outside: Vec<Change>,
    /// False if a path narrows it.
    pub is_whole: bool,
}

pub struct Search<'a> {
    pub history: &'a History,
    pub session: Option<&'a String>,
    /// The selector's path, made absolute.
    pub path: Option<&'a [u8]>,
    /// Takes in the changes that would be `shared`, and what an earlier undo passed over.
    pub force: bool,
    /// Whether the asker may revert a path at all.
    pub is_in_reach: &'a dyn Fn(&[u8]) -> bool,
}

impl<'a> Search<'a> {
    pub fn for_undo(&self, selector: &Selector) -> Result<Selection> {
        if let Some(id) = selector.operation {
            let operation = self.by_id(id)?;
            return Ok(self.one(operation, operation.kind == Kind::Outside || self.path.is_some()));
        }
        if let Some(name) = &selector.to {
            let since = self.history.since(self.by_name(name)?.id);
            return Ok(
                self.range(since.iter().filter(|operation| self.in_session(operation)).collect(), OperationId::MAX)
            );
        }
        if let Some(turn) = selector.turn {
            let in_turn = |operation: &Operation| operation.label.turn == Some(turn);
            let last = self.last(&in_turn, &format!("Turn {turn} made no change that is still kept."))?;
            // A host that starts afresh counts its turns from the beginning again.
            let of_session = |other: &&Operation| other.label.session == last.label.session;
            let mut earlier = self.history.operations.iter().filter(|other| other.id < last.id).filter(of_session);
            let restart = earlier.rfind(|other| other.label.turn > Some(turn) && other.owner != last.owner);
            let since = self.history.since(restart.map_or(0, |other| other.id)).iter().filter(of_session);
            let calls: Vec<_> = since.filter(|operation| in_turn(operation)).collect();
            let end = if calls.iter().any(|call| call.background) { OperationId::MAX } else { last.id };
            return Ok(self.range(calls, end));
        }
        if let Some((path, written)) = self.path.zip(selector.path.as_ref()) {
            let unchanged = || Error::request(format!("No change to {written} is left to undo."));
            return Ok(self.one(self.last_at(path).ok_or_else(unchanged)?, true));
        }
        let is_left = |operation: &Operation| {
            (operation.kind == Kind::Call || operation.kind == Kind::Redo && operation.was_interrupted())
                && operation.ending.is_some()
                && (self.force || !self.history.is_undone(operation.undone_by))
                && self.standing(operation).any(|change| (self.is_in_reach)(&change.path))
        };
        let last = self.last(&is_left, NOTHING_TO_UNDO).map_err(|nothing| self.job_hint(0).unwrap_or(nothing))?;
        // To take back an older call in silence would pass for having taken back the job.
        self.job_hint(last.id).map_or_else(|| Ok(self.one(last, false)), Err)
    }

    /// What a background job changes after its call has returned cannot be told from a person's work.
    fn job_hint(&self, last_call: OperationId) -> Option<Error> {
        let job = self.history.jobs().find(|job| self.in_session(job) && job.id > last_call)?;
        let mut between = self.history.since(job.id).iter().filter(|operation| operation.kind == Kind::Outside);
        let id = between.rfind(|operation| self.standing(operation).next().is_some())?.id;
        let calls = match last_call {
            0 => "No call has a change left to undo.".into(),
            _ => {
                format!("The last call with a change to undo is operation {last_call}, and a job was started after it.")
            }
        };
        Some(Error::request(format!(
            "{calls} Operation {id} holds changes made between calls, perhaps by a \
             background job: name that operation or a path to revert them."
        )))
    }

    /// The last undo that restored something and still stands. One that no session asked for is anyone's to redo.
    pub fn for_redo(&self, session: Option<&String>) -> Result<Selection> {
        let stands = |operation: &Operation| {
            operation.kind == Kind::Undo
                && session.zip(operation.label.session.as_ref()).is_none_or(|(asker, owner)| asker == owner)
                && (self.force || !self.history.is_undone(operation.undone_by))
                && self.standing(operation).next().is_some()
        };
        Ok(self.one(self.last(&stands, "There is nothing to redo.")?, true))
    }

    fn in_session(&self, operation: &Operation) -> bool {
        self.session.is_none() || operation.label.session.as_ref() == self.session
    }

    fn is_at_path(&self, change: &Change) -> bool {
        self.path.is_none_or(|path| path::is_within(&change.path, path))
    }

    fn standing(&self, operation: &'a Operation) -> impl Iterator<Item = &'a Change> {
        self.history.changes_of(operation).filter(|change| !self.history.is_undone(change.undone_by))
    }

    fn last(&self, accepts: &dyn Fn(&'a Operation) -> bool, otherwise: &str) -> Result<&'a Operation> {
        let last = self.history.operations.iter().rfind(|operation| self.in_session(operation) && accepts(operation));
        last.ok_or_else(|| Error::request(otherwise))
    }

    fn by_id(&self, id: OperationId) -> Result<&'a Operation> {
        let problem = match self.history.get(id) {
            None if (1..=self.history.last_operation).contains(&id) => {
                "is older than retentionDays, and no longer kept"
            }
            None => "does not exist",
            Some(operation) if operation.kind == Kind::Checkpoint => "is a checkpoint: go back to it with \"to\"",
            Some(operation) if operation.ending.is_none() => "is still running",
            Some(operation) if !operation.changes.is_empty() && self.standing(operation).next().is_none() => {
                "is already undone"
            }
            Some(operation) => return Ok(operation),
        };
        Err(Error::request(format!("Operation {id} {problem}.")))
    }

    fn by_name(&self, name: &str) -> Result<&'a Operation> {
        let has_name = |operation: &&Operation| operation.kind == Kind::Checkpoint && operation.label.summary == name;
        let found = self.history.operations.iter().rfind(has_name).or_else(|| self.history.get(name.parse().ok()?));
        found.ok_or_else(|| Error::request(format!("There is no checkpoint named \"{name}\".")))
    }

    /// A change between calls is most likely a person's, so a call's comes first, and naming a folder is not naming
    /// each file in it. Both give way once a background job has been started.
    fn last_at(&self, path: &[u8]) -> Option<&'a Operation> {
        let history = self.history;
        let is_there = |change: &&Change| path::is_within(&change.path, path) && !history.is_undone(change.undone_by);
        let last = |accepts: &dyn Fn(&Operation, &Change) -> bool| {
            let mut changes = history.changes.iter().rev().filter(is_there);
            changes.find_map(|change| history.get(change.operation).filter(|operation| accepts(operation, change)))
        };
        let by_call = last(&|operation, _| operation.kind == Kind::Call && self.in_session(operation));
        let job = history.since(by_call.map_or(0, |call| call.id)).iter().find(|operation| operation.background);
        let between = last(&|operation, change| {
            let is_named = *change.path == *path;
            let follows_job = job.is_some_and(|job| job.id < operation.id);
            operation.kind == Kind::Outside
                && if by_call.is_some() { is_named && follows_job } else { is_named || follows_job }
        });
        between.or(by_call)
    }

    fn one(&self, operation: &Operation, is_named: bool) -> Selection {
        self.gather(&[operation], operation, operation.background, is_named)
    }

    /// Leaves out undos that only took back others of `operations`, and what happened between calls, unless its very
    /// path is named and it came before the operation `end`.
    fn range(&self, mut operations: Vec<&Operation>, end: OperationId) -> Selection {
        let Some(&first) = operations.first() else { return Selection::default() };
        let ids: FxHashSet<_> = operations.iter().map(|operation| operation.id).collect();
        operations.retain(|operation| {
            operation.kind == Kind::Call
                || operation.was_interrupted()
                || operation.reverts.iter().any(|id| !ids.contains(id))
        });
        let mut selection = self.gather(&operations, first, true, false);
        chain::complete(self.history, first, &selection.operations, &mut selection.changes);
        selection.changes.retain(|change| self.is_at_path(change));
        let is_named = |change: &Change| Some(&*change.path) == self.path && change.operation < end;
        if selection.changes.is_empty() && selection.outside.iter().any(is_named) {
            selection.changes = selection.outside.extract_if(.., |change| change.operation < end).collect();
            selection.operations = selection.changes.iter().map(|change| change.operation).collect();
            selection.operations.dedup();
            selection.changes.sort_unstable_by(Change::by_path);
        }
        selection
    }

    fn gather(&self, operations: &[&Operation], first: &Operation, lists_outside: bool, is_named: bool) -> Selection {
        let history = self.history;
        let mut selection = Selection { is_whole: self.path.is_none(), ..Selection::default() };
        selection.operations = operations.iter().map(|operation| operation.id).collect();
        let mut ids: FxHashSet<_> = selection.operations.iter().copied().collect();
        // An undo of the same operations that was cut short is wound back first, which is how it resumes.
        for later in history.since(first.id).iter().filter(|later| later.was_interrupted()) {
            if later.reverts.iter().any(|id| ids.contains(id))
                && !history.is_undone(later.undone_by)
                && ids.insert(later.id)
            {
                selection.operations.push(later.id);
            }
        }
        let is_selected = |id: &OperationId| ids.contains(id);
        let is_going_back = |id: &OperationId| {
            is_selected(id) || history.get(*id).is_some_and(|call| history.is_undone(call.undone_by))
        };
        for change in history.changes_since(first.last_serial + 1) {
            let stands = !history.is_undone(change.undone_by) || change.undone_by.as_ref().is_some_and(is_selected);
            if !stands || !self.is_at_path(change) {
                continue;
            }
            let mut authors = change.rivals.iter().chain([&change.operation]);
            let is_involved = authors.clone().any(is_selected);
            if is_selected(&change.operation) && (is_named || self.force) || is_involved && authors.all(is_going_back) {
                selection.changes.push(change.clone());
            } else if is_involved {
                selection.shared.push(change.clone());
            } else if lists_outside && change.rivals == [OUTSIDER] {
                selection.outside.push(change.clone());
            }
        }
        selection.changes.sort_unstable_by(Change::by_path);
        selection
    }
}
