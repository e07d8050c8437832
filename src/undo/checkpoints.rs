use std::rc::Rc;

use super::*;
use crate::{ports::machine::Machine, settings::Scope};

/// The checkpoints of one workspace. The store is opened on first need.
pub struct Checkpoints;

fn unbuilt<T>() -> Result<T> {
    Err(Error::new(ErrorKind::Unavailable, "The checkpoint store is not built yet."))
}

impl Checkpoints {
    pub fn new(_machine: Rc<dyn Machine>, _scope: Scope) -> Self {
        Self
    }
    /// Starts the first capture. It pauses when another job waits, and `tidy` goes on with it.
    pub fn capture(&mut self) -> Result<()> {
        unbuilt()
    }
    /// Saves what the plan names. Once it returns, the call may run.
    pub fn begin(&mut self, _plan: &Plan, _label: Label) -> Result<OperationId> {
        unbuilt()
    }
    pub fn finish(&mut self, _operation: OperationId, _ending: Ending) -> Result<()> {
        unbuilt()
    }
    /// The label's summary is the name.
    pub fn name_checkpoint(&mut self, _label: Label) -> Result<OperationId> {
        unbuilt()
    }
    pub fn undo(&mut self, _selector: &Selector, _options: &Options) -> Result<Outcome> {
        unbuilt()
    }
    /// Takes back the last undo.
    pub fn redo(&mut self, _options: &Options) -> Result<Outcome> {
        unbuilt()
    }
    /// Looks for what has changed since the last call, dependencies included, so that `log` shows it.
    pub fn refresh(&mut self) -> Result<()> {
        unbuilt()
    }
    /// Oldest first.
    pub fn log(&mut self, _filter: &Filter) -> Result<Vec<Logged>> {
        unbuilt()
    }
    /// The net change of each selected path, sorted by path.
    pub fn changes(&mut self, _selector: &Selector) -> Result<Vec<Changed>> {
        unbuilt()
    }
    /// The bytes of each blob, or `None` for one that retention has dropped. The caller keeps the sizes in bounds.
    pub fn contents(&mut self, _blobs: &[Blob]) -> Result<Vec<Option<Vec<u8>>>> {
        unbuilt()
    }
    /// Reads back all that undoing these operations needs, and lists what is not there.
    pub fn verify(&mut self, _operations: &[OperationId]) -> Result<Vec<Problem>> {
        unbuilt()
    }
    /// Whether the store works. It is quick.
    pub fn check(&mut self) -> Result<()> {
        unbuilt()
    }
    pub fn health(&mut self) -> Result<Health> {
        unbuilt()
    }
    /// From memory, as of the last scan.
    pub fn survey(&self) -> Survey {
        Survey::default()
    }
    /// Background work: the first capture, dependencies and retention. It pauses when another job waits.
    pub fn tidy(&mut self) -> Result<()> {
        unbuilt()
    }
    /// Ends the operations that this Keeper still has open.
    pub fn close(&mut self) -> Result<()> {
        unbuilt()
    }
}
