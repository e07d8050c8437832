//! Hidden files that confined code has made, such as a test's `out/.env`. They hold nothing that code did not know, and
//! a mask would keep the next run from replacing them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    paths,
    ports::{Files, Stat},
    undo::{Changed, Checkpoints, Filter, OperationId, State},
};

#[derive(Default)]
pub struct MadeByCode {
    /// Each as the code left it.
    files: FxHashMap<String, Stat>,
    /// The hidden files before each call of confined code that is running.
    running: FxHashMap<OperationId, FxHashSet<String>>,
}

impl MadeByCode {
    /// Takes them out of `hidden`. One that anyone else has touched counts as hidden again.
    pub fn before_call(&mut self, code: Option<OperationId>, hidden: &mut Vec<String>, files: &dyn Files) {
        self.files.retain(|path, left| files.stat(path).as_ref() == Some(left));
        self.running.extend(code.map(|operation| (operation, hidden.iter().cloned().collect())));
        hidden.retain(|path| !self.files.contains_key(path));
    }

    pub fn after_call(&mut self, operation: OperationId, checkpoints: &mut Checkpoints, files: &dyn Files) {
        let Some(before) = self.running.remove(&operation) else { return };
        let mut new = checkpoints.survey().hidden_files;
        new.retain(|path| !before.contains(path));
        if !new.is_empty() {
            let log = checkpoints.log(&Filter { operation: Some(operation), ..Filter::default() }).unwrap_or_default();
            let changes = log.first().map_or(&[][..], |logged| &logged.changes);
            new.retain(|path| is_codes_own(path, changes));
        }
        let own = self.files.keys().cloned().chain(new);
        self.files = own.filter_map(|path| files.stat(&path).map(|stat| (path, stat))).collect();
    }
}

/// A person may save a file while code runs, but hardly in a folder that the code has just made. A moved one is theirs.
fn is_codes_own(path: &str, changes: &[Changed]) -> bool {
    let created = |path: &str| {
        let change = changes.iter().find(|change| change.real_path == path.as_bytes())?;
        (change.before == State::Absent && !change.uncertain).then_some(&change.after)
    };
    let blob = created(path).and_then(State::blob).filter(|_| paths::parent(path).and_then(created).is_some());
    blob.is_some() && changes.iter().all(|change| change.before.blob() != blob)
}
