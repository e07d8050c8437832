//! The Keeper: saves, restores and records for one workspace, a job at a time, in a thread of its own.

mod calls;
mod diff;
mod history;
mod jobs;
mod made_by_code;
mod nets;
mod selection;
mod status;

use std::rc::Rc;

pub use diff::{Diff, FileDiff};
pub use history::Log;
pub(super) use jobs::Job;
pub(super) use nets::NO_TIME_MACHINE;
pub use selection::{Selection, Turn};
pub use status::{Confinement, Status};

use super::Guard;
use crate::{
    ports::{
        self, Files, Stat,
        machine::{Machine, MachineFiles},
    },
    record::{AuditLog, Entry},
    settings::{Scope, SettingsError, Setup},
    timemachine::TimeMachine,
    undo::Checkpoints,
};

pub struct Keeper {
    pub(super) machine: Rc<dyn Machine>,
    /// Its own, for the commands that ask for verdicts.
    pub(super) guard: Guard,
    pub(super) checkpoints: Checkpoints,
    pub(super) time_machine: Option<TimeMachine>,
    pub(super) audit: AuditLog,
    /// The stamps that `tm_snapshot` has handed out, each with the checkpoint that holds the same state.
    pub(super) stamps: Vec<(String, u64)>,
    made_by_code: made_by_code::MadeByCode,
    /// Whether the settings and the git guard's state have been put on record.
    announced: bool,
    /// A call that has been let run, and when it was judged.
    unrecorded: Option<(Entry, Option<u64>)>,
}

impl Keeper {
    pub fn new(setup: Setup, machine: Rc<dyn Machine>) -> Result<Self, String> {
        let guard = Guard::new(setup, Box::new(SharedFiles(machine.clone())))
            .map_err(|errors| SettingsError::summary(&errors))?;
        let audit = AuditLog::new(machine.clone(), &guard.scope);
        let checkpoints = Checkpoints::new(machine.clone(), guard.scope.clone());
        Ok(Self {
            checkpoints: checkpoints.numbered_after(|| audit.last_operation_in_copy()),
            time_machine: TimeMachine::find(machine.clone(), &guard.scope),
            audit,
            stamps: Vec::new(),
            made_by_code: Default::default(),
            announced: false,
            unrecorded: None,
            guard,
            machine,
        })
    }

    pub(super) fn scope(&self) -> &Scope {
        &self.guard.scope
    }

    pub(super) fn files(&self) -> &dyn Files {
        &*self.guard.files
    }

    pub(super) fn redact(&mut self, text: &str) -> String {
        self.guard.filter.redactor(&*self.guard.files).redact(text).into_owned()
    }
}

/// [`MachineFiles`] for a holder that outlives any borrow.
struct SharedFiles(Rc<dyn Machine>);

impl Files for SharedFiles {
    fn stat(&self, path: &str) -> Option<Stat> {
        MachineFiles(&*self.0).stat(path)
    }

    fn read_link(&self, path: &str) -> Option<String> {
        MachineFiles(&*self.0).read_link(path)
    }

    fn list(&self, dir: &str) -> Option<Vec<ports::Entry>> {
        MachineFiles(&*self.0).list(dir)
    }

    /// The Guard expects a link to be read through, which the machine never does.
    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        MachineFiles(&*self.0).read(&crate::paths::resolve(self, "/", path, crate::paths::Follow::All)?, limit)
    }
}
