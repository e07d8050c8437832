//! Which safety net a call gets, and what becomes of one that gets none.
//!
//! `requireGitBaseline` says what counts as a net, and `failClosed` what happens without one.

use serde::Serialize;

use super::Keeper;
use crate::undo::{self, Label, OperationId, Plan};

pub const NO_TIME_MACHINE: &str = "this machine has no Time Machine";

#[derive(Default)]
pub struct Cover {
    pub operation: Option<OperationId>,
    /// Of the Time Machine snapshot or backup.
    pub stamp: Option<String>,
    /// Why a call that writes has no checkpoint.
    pub shortfall: Option<String>,
}

#[derive(Serialize)]
pub struct Refusal {
    pub rule: &'static str,
    pub reason: String,
}

impl Refusal {
    fn new(rule: &'static str, finding: &str, setting: &str) -> Self {
        let reason = format!(
            "Denied by undo-guard [{rule}]: {finding}\nTell the user; tm_status shows the state of each safety net.\n\
             The user can allow it in the undo-guard settings: {setting}."
        );
        Self { rule, reason }
    }
}

impl Keeper {
    pub(super) fn cover(&mut self, plan: &Plan, label: Label) -> Result<Cover, Refusal> {
        if plan.is_empty() {
            return self.admit_read().map(|()| Cover::default());
        }
        // The backup and the snapshot come first: the store takes what changes after `begin` for the call's doing.
        let stamp = match self.scope().settings.blocking_backup_before_write {
            true => self.back_up_first()?,
            false => self.time_machine.as_mut().and_then(|time_machine| time_machine.snapshot_if_due()),
        };
        let cover = self.save(plan, label)?;
        Ok(Cover { stamp: cover.stamp.or(stamp), ..cover })
    }

    /// A checkpoint, or what the settings accept in its place.
    pub(in crate::api) fn save(&mut self, plan: &Plan, label: Label) -> Result<Cover, Refusal> {
        match self.checkpoints.begin(plan, label) {
            Ok(operation) => Ok(Cover { operation: Some(operation), ..Cover::default() }),
            Err(error) => self.do_without_store(plan, &error),
        }
    }

    fn back_up_first(&self) -> Result<Option<String>, Refusal> {
        match self.time_machine.as_ref().map_or(Err(NO_TIME_MACHINE.into()), |time_machine| time_machine.back_up()) {
            Err(problem) if self.fails_closed() => {
                let finding = format!("Each write needs a full Time Machine backup first, but {problem}.");
                Err(Refusal::new("no-backup", &finding, "blockingBackupBeforeWrite: false"))
            }
            backup => Ok(backup.ok()),
        }
    }

    fn do_without_store(&mut self, plan: &Plan, error: &undo::Error) -> Result<Cover, Refusal> {
        let mut finding = format!("What the call may change could not be saved. {error}");
        let mut setting = "failClosed: false, which lets writes run unsaved";
        match &mut self.time_machine {
            Some(_) if self.guard.scope.settings.require_git_baseline => {
                setting = "requireGitBaseline: false, which settles for a Time Machine snapshot";
            }
            Some(time_machine) => match time_machine.snapshot_covering(&targets(plan, &self.guard.scope.protected)) {
                Ok(stamp) => return Ok(Cover { operation: None, stamp: Some(stamp), shortfall: Some(finding) }),
                Err(problem) => finding += &format!(" Time Machine cannot stand in: {problem}."),
            },
            None => {}
        }
        if self.fails_closed() {
            return Err(Refusal::new(error.rule(), &finding, setting));
        }
        Ok(Cover { shortfall: Some(finding), ..Cover::default() })
    }

    fn admit_read(&mut self) -> Result<(), Refusal> {
        if !self.fails_closed() || !self.scope().settings.fail_closed_block_reads {
            return Ok(());
        }
        let Err(error) = self.checkpoints.check() else { return Ok(()) };
        let stand_in = self.time_machine.as_ref().filter(|_| !self.scope().settings.require_git_baseline);
        if stand_in.is_some_and(|time_machine| time_machine.health(&self.scope().protected).covers) {
            return Ok(());
        }
        Err(Refusal::new(error.rule(), &format!("No safety net works. {error}"), "failClosedBlockReads: false"))
    }

    /// With the gate off, nothing is denied for want of a net.
    pub(super) fn fails_closed(&self) -> bool {
        self.scope().settings.gate && self.scope().settings.fail_closed
    }
}

/// Time Machine always leaves temp folders out, which should not stop a call that also writes there.
fn targets(plan: &Plan, protected: &[String]) -> Vec<String> {
    let paths = plan.saves.iter().map(|save| &save.path);
    let inside = paths.filter(|path| protected.iter().any(|root| crate::paths::is_within(path, root)));
    protected.iter().take(1).chain(inside).cloned().collect()
}
