//! The audit log. The one that counts lies in the store, out of the agent's reach, and `.tm-guard` holds a copy.

mod copy;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use std::rc::Rc;

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Entry,
    entry::FORMAT_VERSION,
    lines::{Lines, write_whole},
};
use crate::{
    paths,
    ports::{
        Files,
        machine::{Machine, MachineFiles},
    },
    settings::{RECORDS_FOLDER, Scope},
    store,
};

const FILE_NAME: &str = "audit.jsonl";
/// How far back a search for recent entries goes: some 30,000 of them.
const SEARCHED_BYTES: u64 = 16 << 20;

pub struct AuditLog {
    machine: Rc<dyn Machine>,
    workspace: String,
    path: String,
    pair: Option<copy::Pair>,
    rewritten: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub decisions: usize,
    pub denied: usize,
    pub writes: usize,
    /// How much of the log has been counted.
    pub bytes: u64,
}

impl Tally {
    fn read(json: &str) -> Option<Self> {
        let numbers: Value = serde_json::from_str(json).ok()?;
        let count = |index: usize| usize::try_from(numbers[index].as_u64()?).ok();
        Some(Self { bytes: numbers[0].as_u64()?, decisions: count(1)?, denied: count(2)?, writes: count(3)? })
    }
}

impl AuditLog {
    pub fn new(machine: Rc<dyn Machine>, scope: &Scope) -> Self {
        Self {
            machine,
            workspace: scope.workspace.clone(),
            path: paths::join(&store::location(scope), FILE_NAME),
            pair: None,
            rewritten: false,
        }
    }

    /// Whether there has been a copy, so that its absence is some call's doing.
    pub fn has_copy(&self) -> bool {
        self.pair.is_some()
    }

    /// Fails only if the entry could be written in neither place. Mending must wait while a call runs that may be
    /// removing the copy's folder, or that would fail.
    pub fn append(&mut self, entry: &Entry, may_mend: bool) -> Result<(), String> {
        let line = serde_json::to_string(entry).unwrap_or_default();
        if self.append_to_pair(&line) {
            return Ok(());
        }
        if self.lines().size() == 0 {
            _ = self.machine.remove_file(self.tally_path().as_bytes());
            if self.pair.is_none() {
                _ = self.adopt_copy();
            }
        }
        if self.lines().append(&line).is_err() {
            return Ok(Lines { machine: &*self.machine, path: &self.copy_path()? }.append(&line)?);
        }
        if may_mend {
            self.mend_copy();
        }
        Ok(())
    }

    /// The last `limit` entries that are `wanted`, oldest first.
    pub fn recent(&self, limit: usize, wanted: &dyn Fn(&Entry) -> bool) -> Result<Vec<Entry>, String> {
        let (mut entries, mut newest_format) = (Vec::new(), 0);
        self.lines().backwards(SEARCHED_BYTES, &mut |line| {
            let entry = serde_json::from_str::<Entry>(line).ok();
            newest_format = newest_format.max(entry.as_ref().map_or(0, |entry| entry.v));
            entries.extend(entry.filter(wanted));
            entries.len() < limit
        });
        if newest_format > FORMAT_VERSION {
            return Err(format!("The audit log has format {newest_format}. Update dsh-undo-guard to read it."));
        }
        entries.truncate(limit);
        entries.reverse();
        Ok(entries)
    }

    /// The counts are kept beside the log, so that each line is read only once.
    pub fn tally(&self) -> Tally {
        let file = self.tally_path();
        let kept = MachineFiles(&*self.machine).read_text(&file, 1024).and_then(|kept| Tally::read(&kept));
        let kept = kept.filter(|kept| kept.bytes <= self.lines().size()).unwrap_or_default();
        let mut tally = kept.clone();
        tally.bytes = self.lines().forwards(kept.bytes, &mut |line| {
            if let Ok(entry) = serde_json::from_str::<Entry>(line) {
                tally.decisions += 1;
                tally.denied += usize::from(entry.is_denied());
                tally.writes += usize::from(entry.is_write());
            }
        });
        if tally != kept {
            _ = write_whole(&*self.machine, &file, &json!([tally.bytes, tally.decisions, tally.denied, tally.writes]));
        }
        tally
    }

    /// The last operation named in the workspace's copy, which may be of another store.
    pub fn last_operation_in_copy(&self) -> u64 {
        let (path, mut last) = (format!("{}/{RECORDS_FOLDER}/{FILE_NAME}", self.workspace), 0);
        Lines { machine: &*self.machine, path: &path }.backwards(SEARCHED_BYTES, &mut |line| {
            let entry = serde_json::from_str::<Entry>(line).ok().filter(|entry| entry.v > 0);
            last = entry.and_then(|entry| entry.operation()).filter(|&id| id <= u32::MAX.into()).unwrap_or(0);
            last == 0
        });
        last
    }

    fn tally_path(&self) -> String {
        format!("{}.tally", self.path)
    }

    fn lines(&self) -> Lines<'_> {
        Lines { machine: &*self.machine, path: &self.path }
    }
}
