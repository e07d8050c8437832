//! Decides whose doing each finding is.

use rustc_hash::FxHashSet;

use super::{Finding, Region, region::Claim};
use crate::store::{Change, Ending, Gap, History, Kind, OUTSIDER, Operation, OperationId, Record, State, path};

/// The clock that stamps files lags behind the one that is read by up to a tick.
pub const TICK_MS: u64 = 10;

/// How many operations may have begun while an earlier one still ran.
const MOST_AT_ONCE: usize = 64;

/// An operation that is being ended, and when its call returned.
#[derive(Clone, Copy)]
pub struct Finishing {
    pub id: OperationId,
    pub ended_ms: u64,
}

struct Authors<'a> {
    history: &'a History,
    running: Vec<(&'a Operation, Region)>,
    /// The files that a background job was writing as a running operation began.
    written_by_jobs: FxHashSet<(OperationId, &'a [u8])>,
    finishing: Option<Finishing>,
    now_ms: u64,
}

/// The changes among `findings`. Those that belong to no call make up an operation of their own.
pub fn attribute(
    history: &History,
    findings: &[Finding],
    finishing: Option<Finishing>,
    ignores_case: bool,
    now_ms: u64,
) -> Vec<Record> {
    let mut changed = findings.iter().filter_map(|finding| Some((finding, changed_from(finding)?))).peekable();
    if changed.peek().is_none() {
        return Vec::new();
    }
    let late = finishing.map(|finishing| finishing.id).filter(|id| !history.running.contains(id));
    let running = history.running.iter().copied().chain(late).filter_map(|id| history.get(id));
    let written_by_jobs = running.clone().flat_map(|operation| written_by_jobs(history, operation)).collect();
    let running = running.map(|operation| (operation, Region::new(&operation.targets, ignores_case))).collect();
    let authors = Authors { history, running, written_by_jobs, finishing, now_ms };

    let outside = history.last_operation + 1;
    let (mut records, mut any_outside) = (Vec::new(), false);
    for (finding, before) in changed {
        let author = if finding.is_overdue {
            authors.of_unsaved(finding, before)
        } else {
            authors.of(finding, before).or(Some((outside, vec![OUTSIDER])))
        };
        let Some((operation, rivals)) = author else { continue };
        let serial = history.last_serial + 1 + records.len() as u64;
        any_outside |= operation == outside;
        let (path, before, after) = (finding.path[..].into(), before.clone(), finding.entry.state.clone());
        records.push(Record::Change(Change { serial, operation, path, before, after, rivals, undone_by: None }));
    }
    if any_outside {
        let operation = Operation {
            id: outside,
            kind: Kind::Outside,
            began_ms: now_ms,
            last_serial: history.last_serial,
            ..Operation::default()
        };
        let ending = Ending { ended_ms: now_ms, ..Ending::default() };
        records.splice(..0, [Record::Begin(operation.into()), Record::End(outside, ending)]);
    }
    records
}

/// What was found changed just before `operation`, if its host has started a background job that could have done it.
fn written_by_jobs<'a>(
    history: &'a History,
    operation: &'a Operation,
) -> impl Iterator<Item = (OperationId, &'a [u8])> {
    let is_job = |earlier: &Operation| earlier.id < operation.id && earlier.owner == operation.owner;
    let between =
        history.get(operation.id - 1).filter(|previous| previous.kind == Kind::Outside && history.jobs().any(is_job));
    between.into_iter().flat_map(|between| history.changes_of(between)).map(|change| (operation.id, &*change.path))
}

/// The state that a finding is a change from. It is none to become disposable, or to stop being so.
fn changed_from(finding: &Finding) -> Option<&State> {
    let (before, after) = (finding.before.as_ref()?, &finding.entry.state);
    let is_relabelled = [(before, after), (after, before)]
        .iter()
        .any(|(one, other)| one.gap() == Some(Gap::Disposable) && **other != State::Absent);
    (before != after && (finding.is_retyped || !is_relabelled)).then_some(before)
}

impl Authors<'_> {
    /// The operation, and its rivals.
    fn of(&self, finding: &Finding, before: &State) -> Option<(OperationId, Vec<OperationId>)> {
        let changed_ms = u64::try_from(finding.changed_ns / 1_000_000).unwrap_or(0);
        let is_deferred = self.history.deferred.iter().any(|dir| path::is_within(&finding.path, dir));
        if is_deferred && let Some(operation) = self.code_that_ran_at(changed_ms) {
            return Some((operation.id, Vec::new()));
        }
        let after = &finding.entry.state;
        let comes_or_goes = *before == State::Absent || *after == State::Absent;
        let claim =
            |region: &Region| region.claim(&finding.path).filter(|&claim| claim > Claim::OnTheWay || comes_or_goes);
        // Code does not wait for a scan of the dependencies, so what is found there can be older than it.
        let is_older =
            |operation: &Operation| is_deferred && operation.runs_code() && changed_ms + TICK_MS < operation.began_ms;
        let suspects = self.running.iter().filter(|(operation, _)| !is_older(operation));
        let claims: Vec<_> = suspects.filter_map(|(operation, region)| Some((operation.id, claim(region)?))).collect();
        // A call that names the path is likelier to have changed it than one that may change anything.
        let Some(closest) = claims.iter().map(|(_, claim)| *claim).max() else {
            // A deletion has only its folder's time, which someone else may have moved on since code ran.
            let unswept = self.history.since(self.history.swept_after + 1).iter().rfind(|call| call.runs_code());
            return unswept.filter(|_| is_deferred && *after == State::Absent).map(|call| (call.id, vec![OUTSIDER]));
        };
        let mut rivals: Vec<_> = claims.iter().filter(|(_, claim)| *claim == closest).map(|(id, _)| *id).collect();
        let finishing = self.finishing.filter(|finishing| rivals.contains(&finishing.id));
        let author = finishing.map(|finishing| finishing.id).or(rivals.last().copied())?;
        // An undo removes a new folder only once it is empty, so it does not matter which call made it.
        let is_new_folder = *before == State::Absent && after.is_dir();
        rivals.retain(|&rival| rival != author && !is_new_folder);
        // A folder's time moves with its children, and a time in the future is another machine's clock.
        let has_own_time = *after != State::Absent && !after.is_dir() && changed_ms <= self.now_ms;
        let is_late = has_own_time && finishing.is_some_and(|finishing| changed_ms > finishing.ended_ms);
        let is_named = closest == Claim::Covered { depth: path::components(&finding.path).count() };
        if is_late || !is_named && self.written_by_jobs.contains(&(author, &finding.path[..])) {
            rivals.push(OUTSIDER);
        }
        Some((author, rivals))
    }

    /// The change that left a file unsaved is completed by its contents.
    fn of_unsaved(&self, finding: &Finding, before: &State) -> Option<(OperationId, Vec<OperationId>)> {
        let last = self.history.changes.iter().rfind(|change| *change.path == *finding.path)?;
        (last.after == *before).then(|| (last.operation, last.rivals.clone()))
    }

    /// Dependencies are scanned some time after a call, so only its hours tell that a change there is its own.
    fn code_that_ran_at(&self, changed_ms: u64) -> Option<&Operation> {
        let had_begun = |operation: &&Operation| operation.began_ms <= changed_ms + TICK_MS;
        let ended_later =
            |operation: &Operation| operation.ending.as_ref().is_some_and(|end| changed_ms <= end.ended_ms);
        let latest = self.history.operations.iter().rev().filter(had_begun).take(MOST_AT_ONCE);
        latest.filter(|operation| operation.runs_code() && ended_later(operation)).min_by_key(|operation| operation.id)
    }
}
