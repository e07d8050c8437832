//! Calls can be undone out of order, after which the changes that still stand no longer lead back to the start.

use rustc_hash::FxHashSet;

use crate::store::{Change, History, Operation, OperationId};

/// Where only the `selected` operations and undos of them have changed a path since `first`, and the changes picked for
/// it do not lead back to what it was then, all of its changes are taken instead. `picked` is sorted by path.
pub fn complete(history: &History, first: &Operation, selected: &[OperationId], picked: &mut Vec<Change>) {
    let mut related: FxHashSet<_> = selected.iter().copied().collect();
    let mut has_undos = false;
    for later in history.since(first.id) {
        if later.reverts.iter().any(|id| related.contains(id)) {
            related.insert(later.id);
            has_undos = true;
        }
    }
    if !has_undos {
        return;
    }
    let is_related = |change: &Change| change.rivals.iter().chain([&change.operation]).all(|id| related.contains(id));
    let mut all = history.changes_since(first.last_serial + 1).to_vec();
    all.sort_unstable_by(Change::by_path);
    let mut completed = Vec::new();
    for chain in all.chunk_by(|one, other| one.path == other.path) {
        let from = picked.partition_point(|change| change.path < chain[0].path);
        let of_path = &picked[from..picked.partition_point(|change| change.path <= chain[0].path)];
        let is_broken = chain.iter().all(is_related) && !has_same_effect(of_path, chain);
        completed.extend_from_slice(if is_broken { chain } else { of_path });
    }
    *picked = completed;
}

fn has_same_effect(part: &[Change], chain: &[Change]) -> bool {
    let end =
        part.iter().try_fold(&chain[0].before, |state, change| (*state == change.before).then_some(&change.after));
    end == chain.last().map(|last| &last.after)
}
