//! Calls need only the newest part of the history, so the rest is let go, and read from the journal again on demand.

use rustc_hash::FxHashSet;

use super::{History, Operation, OperationId, Result, Store};

/// So many operations and changes stay in memory, and up to as many again between two trims.
pub const WINDOW: u64 = if cfg!(test) { 64 } else { 4096 };
const MOST_JOBS: usize = 64;

/// What has to be known of the part of the history that is only in the journal.
#[derive(Debug, Default)]
pub struct Forgotten {
    pub operations: usize,
    pub changes: usize,
    pub blobs: usize,
    /// The last of the operations, and the latest time at which one began.
    pub last: OperationId,
    pub last_began_ms: u64,
    /// When the first of them ended.
    pub first_ended_ms: Option<u64>,
    /// The last of them that started a background job.
    pub jobs: Vec<Operation>,
}

impl History {
    /// Goes up by one with each operation and each change.
    pub(super) fn clock(&self) -> u64 {
        self.last_operation + self.last_serial
    }

    pub fn is_overgrown(&self) -> bool {
        self.clock() >= self.trimmed_at + WINDOW
    }

    fn trim(&mut self) {
        self.trimmed_at = self.clock();
        let is_old = |operation: &&Operation| {
            operation.ending.is_some() && operation.id + operation.last_serial + WINDOW < self.trimmed_at
        };
        let old = self.operations.iter().take_while(is_old).count();
        let forgotten = &mut self.forgotten;
        for operation in self.operations.drain(..old) {
            forgotten.operations += 1;
            (forgotten.last, forgotten.last_began_ms) = (operation.id, forgotten.last_began_ms.max(operation.began_ms));
            forgotten.first_ended_ms = forgotten.first_ended_ms.or(operation.ending.as_ref().map(|end| end.ended_ms));
            forgotten.jobs.extend(operation.background.then_some(Operation { changes: Vec::new(), ..operation }));
        }
        forgotten.jobs.drain(..forgotten.jobs.len().saturating_sub(MOST_JOBS));

        let last_serial = self.operations.first().map_or(self.last_serial, |first| first.last_serial);
        let old = self.changes.partition_point(|change| change.serial <= last_serial);
        self.changes.drain(..old);
        forgotten.changes += old;
        self.operations
            .iter_mut()
            .flat_map(|operation| &mut operation.changes)
            .for_each(|position| *position = position.wrapping_sub(old));
    }
}

impl Store {
    pub fn trim(&mut self) -> Result<()> {
        if self.objects.spooled_count() as u64 > WINDOW / 2 {
            self.consolidate(&|| false)?;
        }
        self.history.trim();
        let states = self.history.changes.iter().flat_map(|change| [&change.before, &change.after]);
        let mut needed: FxHashSet<_> = states.filter_map(|state| Some(state.blob()?.id)).collect();
        self.index.walk(b"", &mut |_, entry| needed.extend(entry.state.blob().map(|blob| blob.id)));
        self.history.forgotten.blobs += self.objects.forget_all_but(needed);
        Ok(())
    }

    /// Makes sure that all operations that began at `since_ms` or later are in memory. Zero asks for everything.
    pub fn recall(&mut self, since_ms: u64) -> Result<()> {
        let Forgotten { operations, blobs, last_began_ms, .. } = self.history.forgotten;
        if operations + blobs > 0 && last_began_ms >= since_ms {
            self.commit(Vec::new())?;
            self.reload()?;
            self.inspect()?;
        }
        Ok(())
    }

    pub(super) fn reload(&mut self) -> Result<()> {
        (self.index, self.history) = Default::default();
        *self = Self::load(&self.folder, self.git.clone())?;
        Ok(())
    }
}
