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
    /// No later than the call began.
    #[serde(default)]
    pub at_ms: u64,
}

pub struct TurnNotes<'a> {
    machine: &'a dyn Machine,
    path: String,
}

pub(super) fn folder(scope: &Scope) -> String {
    format!("{}/turns", store::location(scope))
}

impl<'a> TurnNotes<'a> {
    pub fn of(machine: &'a dyn Machine, scope: &Scope, session: Option<&str>, turn: u64) -> Self {
        let session = sha1_smol::Sha1::from(session.unwrap_or_default()).digest();
        Self { machine, path: format!("{}/{session}-{turn}.jsonl", folder(scope)) }
    }

    pub fn add(&self, entry: Entry, failure: Option<String>, at_ms: u64) {
        _ = self.lines().append_json(&Note { entry, failure, at_ms });
    }

    pub fn take(self) -> Vec<Note> {
        let mut notes = Vec::new();
        self.lines().forwards(0, &mut |line| notes.extend(serde_json::from_str(line).ok()));
        _ = self.machine.remove_file(self.path.as_bytes());
        notes
    }

    fn lines(&self) -> Lines<'_> {
        Lines { machine: self.machine, path: &self.path }
    }
}
