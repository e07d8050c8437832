//! Time Machine, the second safety net on macOS: snapshots, backups, its health, and copying out of it.

mod health;
pub mod output;
mod restore;
mod system;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use std::rc::Rc;

pub use health::{Health, summary};
pub use output::{Progress, is_stamp};
pub use restore::Recovery;
use system::{LONG_MS, Printed};
pub use system::{QUICK_MS, System};

use crate::{ports::machine::Machine, settings::Scope};

/// After a failure, automatic snapshots rest this long, so that a `tmutil` that hangs does not hold up every write.
const REST_MS: u64 = 5 * 60_000;

pub struct TimeMachine {
    system: System,
    /// When the next automatic snapshot is due.
    due_ms: u64,
    cooldown_ms: Option<u64>,
}

impl TimeMachine {
    /// `None` where there is no `tmutil`.
    pub fn find(machine: Rc<dyn Machine>, scope: &Scope) -> Option<Self> {
        let system = System::new(machine, scope);
        let cooldown_ms =
            u64::try_from(scope.settings.snapshot_cooldown_seconds).ok().map(|seconds| seconds.saturating_mul(1000));
        system.has("tmutil").then_some(Self { system, due_ms: 0, cooldown_ms })
    }

    /// Takes a local snapshot and gives its stamp.
    pub fn snapshot(&mut self) -> Result<String, String> {
        let stamp = self.ask(&["localsnapshot"]).and_then(|printed| {
            output::created_snapshot(&printed.text).map(String::from).ok_or_else(|| printed.complaint())
        });
        let pause = self.cooldown_ms.unwrap_or(0).max(if stamp.is_ok() { 0 } else { REST_MS });
        self.due_ms = self.system.machine.now_ms().saturating_add(pause);
        stamp
    }

    /// The snapshot before a write that the store has saved, if the cooldown has passed.
    pub fn snapshot_if_due(&mut self) -> Option<String> {
        self.cooldown_ms.filter(|_| self.system.machine.now_ms() >= self.due_ms)?;
        self.snapshot().ok()
    }

    /// A snapshot that can stand in for a checkpoint of `paths`. It ignores the cooldown.
    pub fn snapshot_covering(&mut self, paths: &[String]) -> Result<String, String> {
        self.cooldown_ms.ok_or("snapshotCooldownSeconds is negative, so no snapshot is taken")?;
        match self.excluded(paths)?.first() {
            Some(path) => Err(format!("{path} is excluded from it")),
            None => self.snapshot(),
        }
    }

    /// The stamps of the local snapshots, oldest first.
    pub fn snapshots(&self) -> Result<Vec<String>, String> {
        Ok(output::snapshots(&self.ask(&["listlocalsnapshots", "/"])?.succeeded()?))
    }

    pub fn progress(&self) -> Result<Progress, String> {
        let printed = self.ask(&["status"])?;
        output::progress(&printed.text).ok_or_else(|| printed.complaint())
    }

    pub fn start_backup(&self) -> Result<(), String> {
        self.require_destination()?;
        self.ask(&["startbackup"])?.succeeded().map(drop)
    }

    /// Makes a whole backup and gives its stamp. `tmutil` exits with 0 even when the backup fails,
    /// so it has worked only if the latest backup is another one afterwards.
    pub fn back_up(&self) -> Result<String, String> {
        self.require_destination()?;
        let before = self.latest_backup().ok();
        self.system.run("tmutil", &["startbackup", "--block"], LONG_MS)?.succeeded()?;
        let after = self.latest_backup()?;
        if before.as_ref() == Some(&after) { Err("it ended without making a new backup".into()) } else { Ok(after) }
    }

    fn latest_backup(&self) -> Result<String, String> {
        let printed = self.ask(&["latestbackup"])?;
        output::backups(&printed.text).pop().map(|backup| backup.stamp).ok_or_else(|| printed.complaint())
    }

    fn require_destination(&self) -> Result<(), String> {
        self.destinations()?.first().map(drop).ok_or_else(|| health::NO_DESTINATION.into())
    }

    fn ask(&self, args: &[&str]) -> Result<Printed, String> {
        self.system.run("tmutil", args, QUICK_MS)
    }
}
