//! Which changes a request means.

use rustc_hash::FxHashSet;

use crate::{
    store::{Change, Error, History, Kind, OUTSIDER, Operation, OperationId, Result, path},
    undo::Selector,
};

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

/// `path` is the selector's, made absolute. `force` takes in the changes that would be `shared`.
pub fn select(history: &History, selector: &Selector, path: Option<&[u8]>, force: bool) -> Result<Selection> {
    let in_session = |operation: &&Operation| selector.session.is_none() || operation.label.session == selector.session;
    let mut since = None;
    let mut is_named = false;
    let operations = if let Some(id) = selector.operation {
        let operation = by_id(history, id)?;
        is_named = operation.kind == Kind::Outside || path.is_some();
        vec![operation]
    } else if let Some(name) = &selector.to {
        let checkpoint = by_name(history, name)?;
        since = Some(checkpoint.id);
        without_cancelled(history.since(checkpoint.id).iter().filter(in_session).collect())
    } else if let Some(turn) = selector.turn {
        let in_turn = |operation: &&Operation| operation.label.turn == Some(turn);
        let last = history.operations.iter().filter(in_session).rfind(in_turn);
        let session = &last
            .ok_or_else(|| Error::request(format!("Turn {turn} made no change that is still kept.")))?
            .label
            .session;
        let operations = history.operations.iter().filter(|operation| operation.label.session == *session);
        let operations: Vec<_> = operations.filter(in_turn).collect();
        since = operations.first().map(|operation| operation.id);
        without_cancelled(operations)
    } else if let Some(path) = path {
        let change = last_change_at(history, path, &|operation| in_session(&operation));
        is_named = true;
        let unchanged =
            || Error::request(format!("No change to {} is left to undo.", selector.path.as_deref().unwrap_or("")));
        vec![change.and_then(|change| history.get(change.operation)).ok_or_else(unchanged)?]
    } else {
        let is_left = |operation: &&Operation| {
            operation.kind == Kind::Call
                && operation.ending.is_some()
                && !history.is_undone(operation.undone_by)
                && history.changes_of(operation).any(|change| !history.is_undone(change.undone_by))
        };
        vec![
            history
                .operations
                .iter()
                .filter(in_session)
                .rfind(is_left)
                .ok_or_else(|| Error::request("There is nothing to undo."))?,
        ]
    };
    let since = since.or(operations.iter().find(|operation| operation.background).map(|operation| operation.id));
    Ok(gather(history, &operations, since, path, is_named || force))
}

/// The last undo that still stands.
pub fn select_for_redo(history: &History, session: Option<&String>) -> Result<Selection> {
    let stands = |operation: &&Operation| {
        operation.kind == Kind::Undo
            && !operation.changes.is_empty()
            && !history.is_undone(operation.undone_by)
            && session.is_none_or(|session| operation.label.session.as_ref() == Some(session))
    };
    let undo = history.operations.iter().rfind(stands).ok_or_else(|| Error::request("There is nothing to redo."))?;
    Ok(gather(history, &[undo], None, None, true))
}

fn by_id(history: &History, id: OperationId) -> Result<&Operation> {
    let problem = match history.get(id) {
        None if (1..=history.last_operation).contains(&id) => "is older than retentionDays, and no longer kept",
        None => "does not exist",
        Some(operation) if operation.kind == Kind::Checkpoint => "is a checkpoint: go back to it with \"to\"",
        Some(operation) if operation.ending.is_none() => "is still running",
        Some(operation) => {
            let is_left = |change: &Change| !history.is_undone(change.undone_by);
            if operation.changes.is_empty() || history.changes_of(operation).any(is_left) {
                return Ok(operation);
            }
            "is already undone"
        }
    };
    Err(Error::request(format!("Operation {id} {problem}.")))
}

fn by_name<'a>(history: &'a History, name: &str) -> Result<&'a Operation> {
    let has_name = |operation: &&Operation| operation.kind == Kind::Checkpoint && operation.label.summary == name;
    let found = history.operations.iter().rfind(has_name).or_else(|| history.get(name.parse().ok()?));
    found.ok_or_else(|| Error::request(format!("There is no checkpoint named \"{name}\".")))
}

/// Leaves out what happened between calls, and undos that only took back others of `operations`.
fn without_cancelled(mut operations: Vec<&Operation>) -> Vec<&Operation> {
    let ids: FxHashSet<_> = operations.iter().map(|operation| operation.id).collect();
    operations.retain(|operation| operation.kind == Kind::Call || operation.reverts.iter().any(|id| !ids.contains(id)));
    operations
}

/// A call's change comes before a later one between calls, which is a person's unless a background job began since.
fn last_change_at<'a>(history: &'a History, path: &[u8], counts: &dyn Fn(&Operation) -> bool) -> Option<&'a Change> {
    let is_there = |change: &&Change| path::is_within(&change.path, path) && !history.is_undone(change.undone_by);
    let last = |accepts: &dyn Fn(&Operation) -> bool| {
        history.changes.iter().rev().filter(is_there).find(|change| history.get(change.operation).is_some_and(accepts))
    };
    let by_call = last(&|operation| operation.kind == Kind::Call && counts(operation));
    let between = last(&|operation| operation.kind == Kind::Outside);
    let (Some(call), Some(later)) = (by_call, between) else { return by_call.or(between) };
    let mut meanwhile = history.since(call.operation).iter().take_while(|operation| operation.id < later.operation);
    if meanwhile.any(|operation| operation.background) { between } else { by_call }
}

fn gather(
    history: &History,
    operations: &[&Operation],
    outside_since: Option<OperationId>,
    path: Option<&[u8]>,
    takes_uncertain: bool,
) -> Selection {
    let mut selection = Selection { is_whole: path.is_none(), ..Selection::default() };
    selection.operations = operations.iter().map(|operation| operation.id).collect();
    let mut ids: FxHashSet<_> = selection.operations.iter().copied().collect();
    let Some(first) = selection.operations.first().copied().into_iter().chain(outside_since).min() else {
        return selection;
    };
    // An undo of the same operations that was cut short is wound back first, which is how it resumes.
    for later in
        history.since(first).iter().filter(|later| later.ending.as_ref().is_some_and(|ending| ending.interrupted))
    {
        if later.reverts.iter().any(|id| ids.contains(id)) && !history.is_undone(later.undone_by) {
            ids.insert(later.id);
            selection.operations.push(later.id);
        }
    }
    for change in history.changes_since(history.get(first).map_or(0, |first| first.last_serial + 1)) {
        let is_wound_back = change.undone_by.is_some_and(|undo| ids.contains(&undo));
        if history.is_undone(change.undone_by) && !is_wound_back
            || path.is_some_and(|path| !path::is_within(&change.path, path))
        {
            continue;
        }
        let is_selected = |id: &OperationId| ids.contains(id);
        if is_selected(&change.operation) && (takes_uncertain || change.rivals.iter().all(is_selected)) {
            selection.changes.push(change.clone());
        } else if is_selected(&change.operation) || change.rivals.iter().any(is_selected) {
            selection.shared.push(change.clone());
        } else if change.rivals == [OUTSIDER] && outside_since.is_some_and(|since| change.operation > since) {
            selection.outside.push(change.clone());
        }
    }
    selection.changes.sort_by(|one, other| one.path.cmp(&other.path));
    selection
}
