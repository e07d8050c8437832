//! The operations and their changes, as the journal tells them.

use super::{Change, Ending, Operation, OperationId, Target, window::Forgotten};

#[derive(Debug, Default)]
pub struct History {
    /// In the order of their ids.
    pub operations: Vec<Operation>,
    /// In the order of their serials.
    pub changes: Vec<Change>,
    /// The operations that have not ended.
    pub running: Vec<OperationId>,
    /// Dependency folders that code may have changed since they were last scanned.
    pub deferred: Vec<Vec<u8>>,
    /// The last operation before they were.
    pub swept_after: OperationId,
    pub last_operation: OperationId,
    pub last_serial: u64,
    pub forgotten: Forgotten,
    /// The clock when it was last trimmed, or read whole.
    pub(super) trimmed_at: u64,
}

impl History {
    pub fn get(&self, id: OperationId) -> Option<&Operation> {
        self.operations.get(self.position(id)?)
    }

    /// The operation `id`, if it is still kept, and all later ones.
    pub fn since(&self, id: OperationId) -> &[Operation] {
        &self.operations[self.operations.partition_point(|operation| operation.id < id)..]
    }

    /// The operations that started something which may still be running.
    pub fn jobs(&self) -> impl Iterator<Item = &Operation> {
        self.forgotten.jobs.iter().chain(self.operations.iter().filter(|operation| operation.background))
    }

    pub fn changes_of<'a>(&'a self, operation: &'a Operation) -> impl Iterator<Item = &'a Change> {
        operation.changes.iter().filter_map(|&position| self.changes.get(position))
    }

    /// The change `serial`, if it is still kept, and all later ones.
    pub fn changes_since(&self, serial: u64) -> &[Change] {
        &self.changes[self.changes.partition_point(|change| change.serial < serial)..]
    }

    /// Whether what `undone_by` took back is still taken back, since an undo can be undone in turn.
    pub fn is_undone(&self, undone_by: Option<OperationId>) -> bool {
        let undos = std::iter::successors(undone_by, |&id| self.get(id)?.undone_by.filter(|&later| later > id));
        undos.count() % 2 == 1
    }

    pub(super) fn begin(&mut self, operation: Operation) {
        self.last_operation = self.last_operation.max(operation.id);
        self.running.push(operation.id);
        self.operations.push(operation);
    }

    pub(super) fn aim(&mut self, id: OperationId, target: Target) {
        self.update(id, |operation| operation.targets.push(target));
    }

    pub(super) fn end(&mut self, id: OperationId, ending: Ending) {
        self.running.retain(|&running| running != id);
        self.update(id, |operation| operation.ending = Some(ending));
    }

    pub(super) fn add(&mut self, change: Change) {
        let position = self.changes.len();
        self.last_serial = self.last_serial.max(change.serial);
        self.update(change.operation, |operation| operation.changes.push(position));
        self.changes.push(change);
    }

    pub(super) fn mark_operation(&mut self, id: OperationId, by: OperationId) {
        self.update(id, |operation| operation.undone_by = Some(by));
    }

    pub(super) fn mark_change(&mut self, serial: u64, by: OperationId) {
        if let Ok(position) = self.changes.binary_search_by_key(&serial, |change| change.serial) {
            self.changes[position].undone_by = Some(by);
        }
    }

    fn position(&self, id: OperationId) -> Option<usize> {
        self.operations.binary_search_by_key(&id, |operation| operation.id).ok()
    }

    fn update(&mut self, id: OperationId, update: impl FnOnce(&mut Operation)) {
        if let Some(position) = self.position(id) {
            update(&mut self.operations[position]);
        }
    }
}
