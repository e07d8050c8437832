//! A call's way through the Keeper, from the start of its session to the report of its turn.

use serde::Serialize;

use super::{
    Confinement, Job, Keeper,
    jobs::NO_ENTRY,
    nets::{Cover, Refusal},
};
use crate::{
    record::{
        Archive, Entry, Ledger, Report, TurnNotes,
        last_run::LastRun,
        text::{clip, timestamp},
    },
    undo::{Ending, Label, OperationId, Survey},
};

#[derive(Serialize)]
pub struct Begun {
    operation: Option<OperationId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<Refusal>,
    /// What `verbose` prints, now that the decision is final.
    line: String,
    #[serde(flatten)]
    survey: Survey,
}

impl Keeper {
    pub(super) fn boot(&mut self, confinement: Option<Confinement>) -> String {
        if !self.announced || !self.scope().settings.git_guard.enabled {
            self.ledger().note_state();
        }
        self.announced = true;
        _ = LastRun::save(&*self.machine, self.scope(), confinement.as_ref().map(|found| found.summary.as_str()));
        self.boot_line(confinement)
    }

    /// Does for a guard that was never booted what has to be done before its first call.
    fn announce(&mut self) {
        if !std::mem::replace(&mut self.announced, true) {
            _ = LastRun::save(&*self.machine, self.scope(), None);
            if self.scope().settings.git_guard.enabled {
                self.ledger().note_state();
            }
        }
    }

    pub(super) fn start_session(&mut self) -> Result<(), String> {
        self.announce();
        self.archive().sweep();
        if self.scope().settings.gate {
            self.checkpoints.capture()?;
        }
        Ok(())
    }

    pub(super) fn begin(&mut self, job: Job) -> Result<Begun, String> {
        let mut entry = job.entry.ok_or(NO_ENTRY)?;
        let label = Label {
            session: entry.session_id.clone(),
            turn: entry.turn,
            tool: entry.tool.clone(),
            summary: entry.summary(),
        };
        let (operation, refusal) = match self.cover(&job.plan, label) {
            Ok(Cover { operation, stamp, shortfall }) => {
                (entry.snapshot_id, entry.tm_snapshot) = (operation.map(|id| id.to_string()), stamp);
                if let Some(shortfall) = shortfall {
                    (entry.rule, entry.reason) = (Entry::UNSAVED.into(), shortfall);
                }
                (operation, None)
            }
            Err(refusal) => {
                (entry.decision, entry.rule, entry.reason) =
                    ("deny".into(), refusal.rule.into(), refusal.reason.clone());
                (None, Some(refusal))
            }
        };
        let mut survey = self.checkpoints.survey();
        // A trusted command may fetch real secrets.
        let code = operation.filter(|_| job.plan.confined && entry.rule == "local-code");
        self.made_by_code.before_call(code, &mut survey.hidden_files, &*self.guard.files);
        let line = entry.console_line();
        if operation.is_some() && self.audit.has_copy() {
            self.unrecorded = Some((entry, job.at));
        } else {
            // The checkpoint is what makes the call safe, so a log that cannot be written does not stop it.
            _ = self.record(entry, job.at, true);
        }
        Ok(Begun { operation, refusal, line, survey })
    }

    /// Does what the last job left for after its answer, which a call was waiting for.
    pub(super) fn follow_up(&mut self) {
        if let Some((entry, at)) = self.unrecorded.take() {
            _ = self.record(entry, at, false);
        }
    }

    pub(super) fn record(&mut self, mut entry: Entry, at: Option<u64>, may_mend: bool) -> Result<(), String> {
        self.announce();
        let at_ms = at.unwrap_or_else(|| self.machine.now_ms());
        entry.ts = timestamp(at_ms);
        (entry.workspace, entry.home) = (self.scope().workspace.clone(), self.scope().home.clone());
        self.ledger().note(&entry);
        let appended = self.audit.append(&entry, may_mend);
        self.note_for_report(entry, None, at_ms);
        appended
    }

    pub(super) fn finish(&mut self, job: Job) -> Result<(), String> {
        let failure = job.failure.map(|failure| clip(&self.redact(&failure), 200).into_owned());
        let mut finished = Ok(());
        if let Some(operation) = job.operation {
            let ended_ms = job.at.unwrap_or_else(|| self.machine.now_ms());
            finished = self.checkpoints.finish(operation, Ending { ended_ms, failure, interrupted: false });
            self.made_by_code.after_call(operation, &mut self.checkpoints, &*self.guard.files);
        } else if let Some((entry, failure)) = job.entry.zip(failure) {
            self.note_for_report(entry, Some(failure), self.machine.now_ms());
        }
        // The call may have been `git clean -fdx`.
        self.mend_records();
        Ok(finished?)
    }

    pub(super) fn end_turn(&mut self, job: Job) -> Result<Option<String>, String> {
        self.mend_records();
        let turn = job.turn.filter(|_| self.scope().settings.turn_reports);
        let report = turn.and_then(|turn| Report::of_turn(&*self.machine, &self.guard.scope, job.session, turn));
        let Some(report) = report else { return Ok(None) };
        report.write(&mut self.checkpoints, &job.launcher).map(Some)
    }

    pub(super) fn tidy(&mut self) -> Result<(), String> {
        if self.announced {
            self.audit.tally();
        }
        Ok(self.checkpoints.tidy()?)
    }

    fn note_for_report(&self, entry: Entry, failure: Option<String>, at_ms: u64) {
        if let Some(turn) = entry.turn.filter(|_| self.scope().settings.turn_reports) {
            TurnNotes::of(&*self.machine, self.scope(), entry.session_id.as_deref(), turn).add(entry, failure, at_ms);
        }
    }

    /// Brings back what is missing of `.tm-guard`.
    pub(super) fn mend_records(&mut self) {
        self.audit.mend_copy();
        if self.audit.was_rewritten() {
            _ = self.archive().restore();
        }
    }

    fn archive(&self) -> Archive<'_> {
        Archive { machine: &*self.machine, scope: self.scope() }
    }

    fn ledger(&self) -> Ledger<'_> {
        Ledger { machine: &*self.machine, scope: self.scope() }
    }
}
