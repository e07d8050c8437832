use std::rc::Rc;

use super::{
    Changed, Filter, Health, Logged, Options, Outcome, Plan, Problem, Selector, Survey, allowance::Allowance,
    keep::Keep, scan::Pace, survey::notable,
};
use crate::{
    policy::Hidden,
    ports::machine::{Machine, MachineFiles},
    settings::Scope,
    store::{
        Blob, Ending, ErrorKind, Folder, Gap, Kind, Label, Lock, Operation, OperationId, Reach, Record, Result, Store,
        path, pulse,
    },
};

const EXPIRY_EVERY_MS: u64 = 6 * 60 * 60 * 1000;

/// The checkpoints of one workspace. The store is opened on first need, and locked for the length of each method.
pub struct Checkpoints {
    folder: Folder,
    scope: Scope,
    hidden: Hidden,
    store: Option<Store>,
    /// Whether the store has been open before. Operations found running under this Keeper's name until then were
    /// left by a trap.
    has_opened: bool,
    /// Whether a capture has paused, for background work to go on with.
    is_capturing: bool,
    allowance: Allowance,
    /// Whether it has guarded a session or a call. Looking at an old history must not expire it.
    has_guarded: bool,
    running: Vec<OperationId>,
    /// Operations that have ended but could not be recorded so, as on a full disk.
    unfinished: Vec<(OperationId, Ending)>,
    next_expiry_ms: u64,
    /// A new store numbers its operations on from this.
    last_of_earlier_store: OperationId,
}

impl Checkpoints {
    pub fn new(machine: Rc<dyn Machine>, scope: Scope) -> Self {
        let (folder, hidden) = (Folder::new(machine, &scope), Hidden::new(&scope));
        let (store, running, unfinished) = Default::default();
        Self {
            folder,
            scope,
            hidden,
            store,
            has_opened: false,
            is_capturing: false,
            allowance: Allowance::default(),
            has_guarded: false,
            running,
            unfinished,
            next_expiry_ms: 0,
            last_of_earlier_store: 0,
        }
    }

    /// Logs and reports outlive a store, as when the workspace is moved. Their numbers must not come to mean new work.
    pub fn numbered_after(self, last: impl FnOnce() -> OperationId) -> Self {
        Self { last_of_earlier_store: if Store::exists(&self.folder) { 0 } else { last() }, ..self }
    }

    /// Starts the first capture. It pauses when another job waits, and `tidy` goes on with it.
    pub fn capture(&mut self) -> Result<()> {
        (self.has_guarded, self.is_capturing) = (true, true);
        self.is_capturing = !self.with(&mut |keep| keep.capture())?;
        Ok(())
    }

    /// Saves what the plan names. Once it returns, the call may run.
    pub fn begin(&mut self, plan: &Plan, label: Label) -> Result<OperationId> {
        let mut allowance = std::mem::take(&mut self.allowance);
        let begun = self.with(&mut |keep| keep.begin(plan, label.clone(), &mut allowance));
        (self.has_guarded, self.allowance) = (true, allowance);
        begun.inspect(|&id| self.running.push(id))
    }

    /// Records what the call changed. An `ended_ms` of zero stands for now.
    pub fn finish(&mut self, operation: OperationId, mut ending: Ending) -> Result<()> {
        if ending.ended_ms == 0 {
            ending.ended_ms = self.folder.machine.now_ms();
        }
        self.running.retain(|&id| id != operation);
        self.unfinished.push((operation, ending));
        self.with(&mut |keep| keep.trim())
    }

    /// Gives a sign of life for each call of this Keeper's that is running. It takes no lock.
    pub fn pulse(&self) -> Result<()> {
        self.running.iter().try_for_each(|&id| pulse::give(&self.folder, id))
    }

    /// The label's summary is the name.
    pub fn name_checkpoint(&mut self, label: Label) -> Result<OperationId> {
        self.with(&mut |keep| {
            keep.scan(&keep.everything(Reach::Code))?;
            keep.sweep(Pace::ToTheEnd)?;
            keep.start(Operation { kind: Kind::Checkpoint, label: label.clone(), ..Operation::default() }, Vec::new())
        })
    }

    pub fn undo(&mut self, selector: &Selector, options: &Options) -> Result<Outcome> {
        self.with(&mut |keep| keep.undo(selector, options))
    }

    /// Takes back the last undo.
    pub fn redo(&mut self, options: &Options) -> Result<Outcome> {
        self.with(&mut |keep| keep.redo(options))
    }

    /// Looks for what has changed since the last call, dependencies included, so that `log` shows it.
    pub fn refresh(&mut self) -> Result<()> {
        self.with(&mut |keep| keep.refresh())
    }

    /// Oldest first.
    pub fn log(&mut self, filter: &Filter) -> Result<Vec<Logged>> {
        self.with(&mut |keep| keep.log(filter))
    }

    /// The net change of each selected path, sorted by path.
    pub fn changes(&mut self, selector: &Selector) -> Result<Vec<Changed>> {
        self.with(&mut |keep| keep.changes(selector))
    }

    /// The bytes of each blob, or `None` for one that retention has dropped. The caller keeps the sizes in bounds.
    pub fn contents(&mut self, blobs: &[Blob]) -> Result<Vec<Option<Vec<u8>>>> {
        self.with(&mut |keep| {
            let fetched = keep.store.fetch(blobs)?;
            blobs.iter().map(|blob| fetched.bytes(*blob)).collect()
        })
    }

    /// What hidden files have held before or after a change, the newest first.
    pub fn hidden_versions(&mut self) -> Result<Vec<(String, Blob)>> {
        self.with(&mut |keep| keep.hidden_versions())
    }

    /// Reads back all that undoing these operations needs, and lists what is not there.
    pub fn verify(&mut self, operations: &[OperationId]) -> Result<Vec<Problem>> {
        self.with(&mut |keep| keep.verify(operations))
    }

    /// Whether the store works. It is quick.
    pub fn check(&mut self) -> Result<()> {
        self.with(&mut |_| Ok(()))
    }

    pub fn health(&mut self) -> Result<Health> {
        self.with(&mut |keep| Ok(keep.health()))
    }

    /// From memory, as of the last scan.
    pub fn survey(&self) -> Survey {
        let Some(store) = &self.store else { return Survey::default() };
        let notable = notable(&store.index, &self.hidden, &MachineFiles(&*self.folder.machine));
        let sorted = |mut paths: Vec<Vec<u8>>| {
            paths.sort_unstable();
            paths.iter().map(|path| path::text(path)).collect()
        };
        let with =
            |wanted| sorted(notable.gaps.iter().filter(|gap| gap.1 == wanted).map(|gap| gap.0.clone()).collect());
        Survey { unsaved: with(Gap::TooLarge), disposable: with(Gap::Disposable), hidden_files: sorted(notable.hidden) }
    }

    /// Background work: captures, dependencies and retention. It pauses when another job waits.
    pub fn tidy(&mut self) -> Result<()> {
        if !self.is_in_use() {
            return Ok(());
        }
        if !self.has_guarded {
            return self.check();
        }
        let now_ms = self.folder.machine.now_ms();
        if self.is_capturing {
            self.capture()?;
        }
        let may_expire = now_ms >= self.next_expiry_ms;
        self.with(&mut |keep| keep.maintain(may_expire))?;
        if may_expire && !self.folder.machine.is_wanted() {
            self.next_expiry_ms = now_ms + EXPIRY_EVERY_MS;
        }
        Ok(())
    }

    /// Ends the operations that this Keeper still has open.
    pub fn close(&mut self) -> Result<()> {
        if self.is_in_use() || !self.unfinished.is_empty() {
            let may_expire = self.has_guarded;
            self.running.clear();
            self.with(&mut |keep| {
                keep.end_interrupted(true)?;
                keep.store.commit_durably(Vec::new())?;
                if may_expire { keep.expire_if_quick() } else { Ok(()) }
            })?;
        }
        self.store = None;
        Ok(())
    }

    fn is_in_use(&self) -> bool {
        self.store.is_some() || Lock::is_left_behind(&self.folder)
    }

    pub(super) fn with<T>(&mut self, work: &mut dyn FnMut(&mut Keep) -> Result<T>) -> Result<T> {
        let lock = Lock::take(&self.folder)?;
        let mut store = self.settled_store(&lock)?;
        let result = work(&mut Keep {
            store: &mut store,
            scope: &self.scope,
            hidden: &self.hidden,
            machine: &*self.folder.machine,
        });
        // After a failure half way, only the journal can be trusted.
        if result.as_ref().err().is_none_or(|error| matches!(error.kind, ErrorKind::Request | ErrorKind::Unsaved)) {
            store.commit(Vec::new())?;
            self.store = Some(store);
        }
        result
    }

    /// The store with every operation that is over recorded as such.
    fn settled_store(&mut self, lock: &Lock) -> Result<Store> {
        let resumed = self.store.take().map(|store| store.resume(lock)).transpose()?.flatten();
        let mut store = resumed.map_or_else(|| Store::open(&self.folder, &self.scope, lock), Ok)?;
        if store.history.last_operation == 0 && self.last_of_earlier_store > 0 {
            store.commit(vec![Record::Counters { operation: self.last_of_earlier_store, serial: 0 }])?;
        }
        let mut keep =
            Keep { store: &mut store, scope: &self.scope, hidden: &self.hidden, machine: &*self.folder.machine };
        while let Some((operation, ending)) = self.unfinished.first() {
            keep.finish(*operation, ending.clone())?;
            self.unfinished.remove(0);
        }
        keep.end_interrupted(!self.has_opened)?;
        self.has_opened = true;
        Ok(store)
    }
}
