//! The life of an operation, and the upkeep between operations.

use super::{
    Problem,
    plan::roots,
    scan::{Finishing, Occasion, Pace, scan},
    survey::{Notable, notable},
};
use crate::{
    analysis::git::git_dirs,
    policy::Hidden,
    ports::machine::{Machine, MachineFiles},
    settings::Scope,
    store::{
        Ending, Kind, Operation, OperationId, Reach, Record, Result, Store, Target, path, pulse,
        retention::{self, Retention},
    },
};

/// An undo gives no sign of life, and is taken to have lasted no longer than this.
const LONGEST_UNDO_MS: u64 = 10 * 60 * 1000;

const QUICK_TO_REPACK: u64 = 128 << 20;

/// A store whose lock is held, with the settings that apply to it.
pub struct Keep<'a> {
    pub store: &'a mut Store,
    pub scope: &'a Scope,
    pub hidden: &'a Hidden,
    pub machine: &'a dyn Machine,
}

impl<'a> Keep<'a> {
    pub fn scan(&mut self, targets: &[Target]) -> Result<()> {
        scan(self.store, self.scope, targets, Pace::ToTheEnd, Occasion::BetweenCalls).map(drop)
    }

    /// The protected folders and their git directories. A home folder is too much to scan whole.
    pub fn everything(&self, reach: Reach) -> Vec<Target> {
        let roots = if self.scope.covers_home() { Vec::new() } else { roots(self.scope, &MachineFiles(self.machine)) };
        roots.into_iter().map(|root| Target { path: root.into(), reach }).collect()
    }

    /// Whether the first capture has been through every protected folder.
    pub fn is_captured(&self) -> bool {
        self.scope
            .protected
            .iter()
            .all(|root| self.store.index.get(root.as_bytes()).is_some_and(|node| node.is_complete()))
    }

    /// Journals the start of an operation whose targets have just been scanned. From then on it survives any crash.
    pub fn start(&mut self, operation: Operation, targets: Vec<Target>) -> Result<OperationId> {
        let (id, began_ms) = (self.store.history.last_operation + 1, self.machine.now_ms());
        let (is_instant, is_call) = (operation.kind == Kind::Checkpoint, operation.kind == Kind::Call);
        let operation = Operation {
            id,
            began_ms,
            last_serial: self.store.history.last_serial,
            owner: self.machine.identity(),
            ..operation
        };
        let mut records = vec![Record::Begin(operation.into())];
        records.extend(targets.into_iter().map(|target| Record::Target(id, target)));
        records.extend(is_instant.then(|| Record::End(id, Ending { ended_ms: began_ms, ..Ending::default() })));
        if is_call { self.store.commit_syncing_states(records) } else { self.store.commit_durably(records) }?;
        Ok(id)
    }

    /// Records what an operation has changed so far.
    pub fn collect(&mut self, id: OperationId, ended_ms: u64) -> Result<()> {
        let targets = self.store.history.get(id).map(|operation| operation.targets.clone()).unwrap_or_default();
        scan(self.store, self.scope, &targets, Pace::ToTheEnd, Occasion::After(Finishing { id, ended_ms })).map(drop)
    }

    pub fn finish(&mut self, id: OperationId, ending: Ending) -> Result<()> {
        self.collect(id, ending.ended_ms)?;
        // No call waits for this sync, which spares the next one its own.
        self.store.commit_syncing_states(vec![Record::End(id, ending)])?;
        pulse::remove(&self.store.folder, id);
        Ok(())
    }

    /// Keeps memory from growing with the history. Changes to dependencies are first laid at their calls.
    pub fn trim(&mut self) -> Result<()> {
        if self.store.history.is_overgrown() {
            self.sweep(Pace::ToTheEnd)?;
            self.store.trim()?;
        }
        Ok(())
    }

    /// Ends the operations of Keepers that are gone, and this Keeper's too if `own` is set.
    pub fn end_interrupted(&mut self, own: bool) -> Result<()> {
        let identity = self.machine.identity();
        for id in self.store.history.running.clone() {
            let Some(operation) = self.store.history.get(id) else { continue };
            // An undo keeps the lock from start to end, so one that is found running has failed.
            let is_over = operation.kind != Kind::Call
                || if operation.owner == identity { own } else { !self.machine.is_running(&operation.owner) };
            if !is_over {
                continue;
            }
            if operation.kind != Kind::Call {
                for target in &operation.targets {
                    let _ = self.machine.remove_file(&draft_path(&target.path, id));
                }
            }
            // What has changed since its host died may be a person's work.
            let latest_ms = match operation.kind {
                Kind::Call => pulse::last_alive_ms(&self.store.folder, id, operation.began_ms),
                _ => operation.began_ms + LONGEST_UNDO_MS,
            };
            let ended_ms = self.machine.now_ms().min(latest_ms);
            self.finish(id, Ending { ended_ms, failure: None, interrupted: true })?;
        }
        Ok(())
    }

    /// Scans the dependencies that calls did not wait for.
    pub fn sweep(&mut self, pace: Pace) -> Result<()> {
        let deferred = self.store.history.deferred.iter();
        let targets: Vec<_> = deferred.map(|dir| Target { path: dir.clone(), reach: Reach::Within }).collect();
        if !targets.is_empty() && scan(self.store, self.scope, &targets, pace, Occasion::BetweenCalls)? {
            self.store.commit(vec![Record::Swept])?;
        }
        Ok(())
    }

    /// Looks for what has changed between calls. Before the first capture, only where a background job may write.
    pub fn refresh(&mut self) -> Result<()> {
        let targets = if self.is_captured() {
            self.everything(Reach::Code)
        } else {
            self.store.history.jobs().flat_map(|job| job.targets.clone()).collect()
        };
        self.scan(&targets)?;
        self.sweep(Pace::ToTheEnd)
    }

    /// Saves everything. False if it paused.
    pub fn capture(&mut self) -> Result<bool> {
        let targets = self.everything(Reach::Within);
        let finished = scan(self.store, self.scope, &targets, Pace::WhileIdle, Occasion::BetweenCalls)?;
        // The first survey is the slow one, and no call should wait for it.
        self.notable();
        Ok(finished)
    }

    fn retention(&self) -> Retention<'a> {
        Retention::new(self.scope, self.machine.now_ms())
    }

    /// See [`Retention::make_room`].
    pub fn make_room(&mut self, wanted: u64, least: u64) -> Result<bool> {
        self.retention().make_room(self.store, wanted, least)
    }

    /// Sweeps, compresses, expires and keeps to the budget, for as long as no job waits.
    pub fn maintain(&mut self, may_expire: bool) -> Result<()> {
        self.store.commit_durably(Vec::new())?;
        let is_between_calls = self.store.history.running.is_empty();
        if is_between_calls {
            self.sweep(Pace::WhileIdle)?;
        }
        let objects = &self.store.objects;
        let is_untidy = objects.is_worth_importing() || objects.is_scattered();
        if is_between_calls && is_untidy && !self.machine.is_wanted() {
            self.store.consolidate(&|| self.machine.is_wanted())?;
        }
        if !self.machine.is_wanted() && self.store.objects.bytes() > retention::high_water(self.scope) {
            self.make_room(0, 0)?;
        }
        let is_due =
            may_expire && self.retention().finds_expired(self.store) || self.retention().finds_bloated(self.store);
        if !self.machine.is_wanted() && is_due {
            self.retention().expire(self.store)?;
        }
        Ok(())
    }

    /// A host that is never idle still has to let go of old operations, if that is quickly done.
    pub fn expire_if_quick(&mut self) -> Result<()> {
        let is_due = self.store.objects.bytes() < QUICK_TO_REPACK && self.retention().finds_expired(self.store);
        if is_due { self.retention().expire(self.store) } else { Ok(()) }
    }

    pub fn git_dirs(&self) -> Vec<String> {
        git_dirs(self.scope, &MachineFiles(self.machine))
    }

    pub fn notable(&self) -> Notable {
        notable(&self.store.index, self.hidden, &MachineFiles(self.machine))
    }

    /// Remarks about paths, made fit to show.
    pub fn problems(&self, mut remarks: Vec<(Vec<u8>, String)>) -> Vec<Problem> {
        remarks.sort_unstable();
        remarks.dedup();
        remarks.into_iter().map(|(path, reason)| Problem { path: self.display(&path), reason }).collect()
    }

    /// `path` as people write it.
    pub fn display(&self, path: &[u8]) -> String {
        self.scope.display(&path::text(path))
    }
}

/// Where the undo `id` writes a file before it renames that to `target`.
pub fn draft_path(target: &[u8], id: OperationId) -> Vec<u8> {
    path::join(path::split(target).0, format!(".undo-guard-{id}.tmp").as_bytes())
}
