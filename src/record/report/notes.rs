//! The calls of a turn under way. They wait in a file, so that a reload or a crash of the Keeper loses none.

use serde::{Deserialize, Serialize};

use crate::{
    ports::machine::Machine,
    record::{Entry, lines::Lines},
    settings::Scope,
    store,
};

#[derive(Debug, Deserialize, Serialize)]
pub struct Note {
    pub entry: Entry,
    /// Set on a second note for a call that failed and has no operation in the journal to say so.
    pub failure: Option<String>,
}

pub struct TurnNotes<'a> {
    machine: &'a dyn Machine,
    path: String,
}

fn folder(scope: &Scope) -> String {
    format!("{}/turns", store::location(scope))
}

impl<'a> TurnNotes<'a> {
    pub fn of(machine: &'a dyn Machine, scope: &Scope, session: Option<&str>, turn: u64) -> Self {
        let session = sha1_smol::Sha1::from(session.unwrap_or_default()).digest();
        Self { machine, path: format!("{}/{session}-{turn}.jsonl", folder(scope)) }
    }

    pub fn add(&self, entry: Entry, failure: Option<String>) {
        _ = self.lines().append_json(&Note { entry, failure });
    }

    pub fn take(self) -> Vec<Note> {
        let mut notes = Vec::new();
        self.lines().forwards(0, &mut |line| notes.extend(serde_json::from_str(line).ok()));
        _ = self.machine.remove_file(self.path.as_bytes());
        notes
    }

    /// Removes those of turns that never ended, once their checkpoints have expired too.
    pub fn sweep(machine: &dyn Machine, scope: &Scope) {
        let folder = folder(scope);
        let oldest_ms = machine.now_ms().saturating_sub(scope.settings.retention_days.saturating_mul(86_400_000));
        for name in machine.list(folder.as_bytes()).unwrap_or_default() {
            let path = [folder.as_bytes(), b"/", &name].concat();
            if machine.stat(&path).is_ok_and(|meta| meta.modified_ns / 1_000_000 < oldest_ms as i64) {
                _ = machine.remove_file(&path);
            }
        }
    }

    fn lines(&self) -> Lines<'_> {
        Lines { machine: self.machine, path: &self.path }
    }
}
