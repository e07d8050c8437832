//! What is dropped, and when: operations by age, and contents to keep within the budget.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Blob, BlobId, Change, Entry, Kind, Operation, Record, Result, Store, journal::Journal, path};
use crate::settings::Scope;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;
const RECORDS_IN_BATCH: usize = 4096;
/// A journal is rewritten once it is this many records longer than twice what it has to be.
const SLACK_RECORDS: usize = 100_000;

/// `retentionDays` and `storeBudgetMb`, applied at one moment.
pub struct Retention<'a> {
    scope: &'a Scope,
    oldest_ms: u64,
}

pub fn budget(scope: &Scope) -> u64 {
    scope.settings.store_budget_mb.saturating_mul(1 << 20)
}

/// How full large files may make the store. The rest is kept for small ones, so that work can go on.
pub fn high_water(scope: &Scope) -> u64 {
    budget(scope) / 10 * 9
}

impl<'a> Retention<'a> {
    pub fn new(scope: &'a Scope, now_ms: u64) -> Self {
        Self { scope, oldest_ms: now_ms.saturating_sub(scope.settings.retention_days.saturating_mul(DAY_MS)) }
    }

    pub fn finds_expired(&self, store: &Store) -> bool {
        store.history.forgotten.first_ended_ms.is_some_and(|ended_ms| ended_ms < self.oldest_ms)
            || store.history.operations.first().is_some_and(|operation| !self.keeps(operation))
    }

    pub fn finds_bloated(&self, store: &Store) -> bool {
        let (history, forgotten) = (&store.history, &store.history.forgotten);
        let needed = 2 * (store.objects.count() + forgotten.blobs)
            + 4 * (history.operations.len() + forgotten.operations)
            + (history.changes.len() + forgotten.changes);
        store.journal.records > SLACK_RECORDS + 2 * needed
            && store.journal.records > SLACK_RECORDS + 2 * (needed + store.index.count(usize::MAX))
    }

    /// Drops what has expired, and rewrites the journal without it.
    pub fn expire(&self, store: &mut Store) -> Result<()> {
        store.recall(0)?;
        let Worth { pinned, intermediate, .. } = self.assess(store);
        let kept = intermediate.iter().map(|(blob, _)| blob.id).chain(pinned).collect();
        self.keep_only(store, &kept)
    }

    /// Drops intermediate versions so that `wanted` more bytes fit, with some to spare. If even dropping all of them
    /// would not make room for `least`, it drops nothing and says so.
    pub fn make_room(&self, store: &mut Store, wanted: u64, least: u64) -> Result<bool> {
        store.recall(0)?;
        let Worth { pinned: mut kept, intermediate, by_hand } = self.assess(store);
        if kept.len() >= store.objects.count() {
            return Ok(false);
        }
        let ignored =
            store.git.ignored(&self.scope.protected, &intermediate.iter().map(|(_, path)| *path).collect())?;
        // An ignored file that keeps changing between calls is a server's, and would fill the store.
        let (by_hand_ignored, by_hand): (Vec<_>, Vec<_>) =
            by_hand.into_iter().partition(|(_, path)| ignored.contains(*path));
        kept.extend(by_hand.iter().map(|(blob, _)| blob.id));
        // Blobs are compressed on the disk, so their sizes are scaled by the store's own ratio.
        let ratio =
            store.objects.bytes() as f64 / store.objects.blobs().map(|blob| blob.size).sum::<u64>().max(1) as f64;
        let on_disk = |blob: Blob| (blob.size as f64 * ratio) as u64;
        let mut used: u64 = store.objects.blobs().filter(|blob| kept.contains(&blob.id)).map(on_disk).sum();
        if kept.len() >= store.objects.count() || used.saturating_add(least) > high_water(self.scope) {
            return Ok(false);
        }
        let goal = (budget(self.scope) / 4 * 3).saturating_sub(wanted);
        let (of_ignored, others): (Vec<(Blob, &[u8])>, Vec<_>) =
            intermediate.into_iter().rev().partition(|(_, path)| ignored.contains(*path));
        for (blob, _) in by_hand_ignored.into_iter().rev().chain(others).chain(of_ignored) {
            if used + on_disk(blob) <= goal && kept.insert(blob.id) {
                used += on_disk(blob);
            }
        }
        if kept.len() >= store.objects.count() {
            return Ok(false);
        }
        self.keep_only(store, &kept).map(|()| true)
    }

    fn keeps(&self, operation: &Operation) -> bool {
        operation.ending.as_ref().is_none_or(|ending| ending.ended_ms >= self.oldest_ms)
    }

    fn kept_changes<'s>(&self, store: &'s Store) -> impl Iterator<Item = (&'s Operation, &'s Change)> {
        let with_operation = |change: &'s Change| Some((store.history.get(change.operation)?, change));
        store.history.changes.iter().filter_map(with_operation).filter(|(operation, _)| self.keeps(operation))
    }

    /// The paths at and below which the index is kept. A temp file is forgotten with the last operation on it.
    fn watched<'s>(&'s self, store: &'s Store) -> FxHashSet<&'s [u8]> {
        let operations = store.history.operations.iter().filter(|operation| self.keeps(operation));
        let targets = operations.flat_map(|operation| &operation.targets).map(|target| &target.path[..]);
        targets.chain(self.scope.protected.iter().map(String::as_bytes)).collect()
    }

    fn assess<'s>(&self, store: &'s Store) -> Worth<'s> {
        let mut worth = Worth::default();
        let watched = self.watched(store);
        store.index.walk(b"", &mut |path, entry| {
            worth.pinned.extend(entry.state.blob().filter(|_| is_in(&watched, path)).map(|blob| blob.id));
        });
        let named = store.history.operations.iter().filter(|operation| operation.kind == Kind::Checkpoint);
        let checkpoints: Vec<_> = named.map(|operation| operation.id).collect();
        let newest_undo = store.history.operations.iter().rfind(|operation| operation.kind == Kind::Undo);
        let mut seen_in_session = FxHashSet::default();
        let mut checkpoints_before: FxHashMap<&[u8], usize> = FxHashMap::default();
        let mut left_by_calls = FxHashMap::default();
        for (operation, change) in self.kept_changes(store) {
            if operation.kind != Kind::Outside
                && left_by_calls.insert(&change.path, &change.after).is_some_and(|left| *left != change.before)
            {
                let held = change.before.blob().filter(|blob| store.objects.holds(*blob));
                worth.by_hand.extend(held.map(|blob| (blob, &*change.path)));
            }
            // What was there before the first call of a session, or after a checkpoint, is what those go back to.
            let passed = checkpoints.partition_point(|&checkpoint| checkpoint < operation.id);
            let is_start = operation.kind != Kind::Outside
                && seen_in_session.insert((&operation.label.session, &change.path))
                    | (checkpoints_before.insert(&change.path, passed).unwrap_or(0) < passed);
            let is_in_use = operation.ending.is_none() || newest_undo.is_some_and(|undo| undo.id == operation.id);
            worth.pinned.extend(change.before.blob().filter(|_| is_start || is_in_use).map(|blob| blob.id));
            let blobs = [&change.before, &change.after].into_iter().filter_map(|state| state.blob());
            worth
                .intermediate
                .extend(blobs.filter(|blob| store.objects.holds(*blob)).map(|blob| (blob, &*change.path)));
        }
        worth.pinned.retain(|&id| store.objects.holds(Blob { id, size: 0 }));
        worth
    }

    /// The journal lets go of a blob before git does, so that a crash in between leaves only garbage.
    fn keep_only(&self, store: &mut Store, kept: &FxHashSet<BlobId>) -> Result<()> {
        store.import()?;
        let held = store.objects.count();
        let seal = store.objects.seal_of_packs();
        Journal::replace(&store.folder, &mut |journal| {
            let (mut batch, mut written) = (Vec::new(), Ok(()));
            self.retell(store, kept, &seal, &mut |record| {
                batch.push(record);
                if batch.len() == RECORDS_IN_BATCH && written.is_ok() {
                    written = journal.append(&std::mem::take(&mut batch));
                }
            });
            written.and_then(|()| journal.append(&batch))
        })?;
        store.reload()?;
        if store.objects.count() < held {
            let seal = store.objects.prune()?;
            store.commit_durably(vec![seal])?;
        }
        Ok(())
    }

    /// The shortest journal that says all that is kept.
    fn retell(&self, store: &Store, kept: &FxHashSet<BlobId>, seal: &Record, tell: &mut dyn FnMut(Record)) {
        let history = &store.history;
        tell(Record::Counters { operation: history.last_operation, serial: history.last_serial });
        store.objects.blobs().filter(|blob| kept.contains(&blob.id)).for_each(|blob| tell(Record::Blob(blob)));
        tell(seal.clone());
        for operation in history.operations.iter().filter(|operation| self.keeps(operation)) {
            let id = operation.id;
            tell(Record::Begin(Box::new(operation.clone())));
            operation.targets.iter().for_each(|target| tell(Record::Target(id, target.clone())));
            operation.ending.iter().for_each(|ending| tell(Record::End(id, ending.clone())));
            operation.undone_by.iter().for_each(|&by| tell(Record::Undone { operation: id, by }));
        }
        for (_, change) in self.kept_changes(store) {
            tell(Record::Change(change.clone()));
            change.undone_by.iter().for_each(|&by| tell(Record::Reverted { serial: change.serial, by }));
        }
        history.deferred.iter().for_each(|dir| tell(Record::Deferred(dir.clone())));
        let watched = self.watched(store);
        let above: FxHashSet<&[u8]> = watched.iter().flat_map(|top| path::parents(top)).collect();
        store.index.walk(b"", &mut |path, entry| {
            if is_in(&watched, path) {
                tell(Record::Seen(path.into(), entry.clone()));
            } else if above.contains(path) && entry.state.blob().is_none() {
                tell(Record::Seen(path.into(), Entry::unstamped(entry.state.clone())));
            }
        });
    }
}

fn is_in(tops: &FxHashSet<&[u8]>, path: &[u8]) -> bool {
    tops.contains(path) || path::parents(path).any(|dir| tops.contains(dir))
}

#[derive(Default)]
struct Worth<'a> {
    /// What is there now, and what sessions and named checkpoints started from.
    pinned: FxHashSet<BlobId>,
    /// Every version that a kept change names, with its path, oldest first.
    intermediate: Vec<(Blob, &'a [u8])>,
    /// Those that were made between two calls and replaced by the second, so that no other copy may be left.
    by_hand: Vec<(Blob, &'a [u8])>,
}
