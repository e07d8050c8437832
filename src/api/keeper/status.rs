//! The state of each safety net, in full for `status` and in a line for boot.

use serde::{Deserialize, Serialize};

use super::Keeper;
use crate::{
    policy::Proven,
    ports::FileKind,
    record::{
        Tally,
        last_run::LastRun,
        predecessors::leftover_rows,
        text::{date_and_time, one_line},
    },
    settings::{RECORDS_FOLDER, Settings},
    timemachine, undo,
};

const NOT_CONFINED: &str = "none outside DSH";

/// What the plugin has proved of the kernel's confinement.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Confinement {
    pub summary: String,
    pub details: Vec<String>,
    #[serde(skip_serializing)]
    pub proven: Proven,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub workspace: String,
    pub protected_paths: Vec<String>,
    /// `None` if the store does not work, and then `store_problem` says why.
    pub store: Option<undo::Health>,
    pub store_problem: Option<String>,
    /// `None` where there is none.
    pub time_machine: Option<timemachine::Health>,
    pub confinement: Confinement,
    pub audit_log: String,
    pub audit: Tally,
    pub settings: Settings,
    /// Set by the terminal, which has to look for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings_from: Option<String>,
    pub warnings: Vec<String>,
}

impl Keeper {
    pub(in crate::api) fn status(&mut self, confinement: Option<Confinement>) -> Status {
        let store = self.checkpoints.health();
        let (scope, time_machine) = (self.scope(), self.time_machine_health());
        Status {
            workspace: scope.workspace.clone(),
            protected_paths: scope.protected.clone(),
            warnings: self.warnings(store.is_ok(), time_machine.as_ref()),
            store_problem: store.as_ref().err().map(|error| error.message.clone()),
            store: store.ok(),
            time_machine,
            confinement: confinement.unwrap_or_else(|| self.confinement_on_record()),
            audit_log: format!("{}/{RECORDS_FOLDER}/audit.jsonl", scope.workspace),
            audit: self.audit.tally(),
            settings: scope.settings.clone(),
            settings_from: None,
        }
    }

    pub(super) fn boot_line(&mut self, confinement: Option<Confinement>) -> String {
        let (store, time_machine) = (self.checkpoints.check(), self.time_machine_health());
        let nets = [
            format!("Loaded. Protected paths: {}.", self.scope().protected.join(", ")),
            store
                .as_ref()
                .map_or_else(|error| format!("Checkpoints: NOT WORKING. {error}"), |()| "Checkpoints: ready.".into()),
            format!("Time Machine: {}.", timemachine::summary(time_machine.as_ref())),
            format!("Confinement: {}.", confinement.map_or(NOT_CONFINED.into(), |confinement| confinement.summary)),
            format!("Audit log: {RECORDS_FOLDER}/audit.jsonl."),
        ];
        let lines = [nets.join(" ")].into_iter().chain(self.warnings(store.is_ok(), time_machine.as_ref()));
        lines.map(|line| format!("[undo-guard] {}", one_line(&line))).collect::<Vec<_>>().join("\n")
    }

    fn time_machine_health(&self) -> Option<timemachine::Health> {
        Some(self.time_machine.as_ref()?.health(&self.scope().protected))
    }

    fn confinement_on_record(&self) -> Confinement {
        let run = LastRun::load(self.files(), &self.scope().state_dir, &self.scope().workspace).ok().flatten();
        let detail = |run: LastRun| {
            Some(format!("When DSH last ran here, at {} UTC: {}.", date_and_time(&run.ts), run.confinement?))
        };
        Confinement {
            summary: NOT_CONFINED.into(),
            details: run.and_then(detail).into_iter().collect(),
            proven: Proven::default(),
        }
    }

    fn warnings(&self, store_works: bool, time_machine: Option<&timemachine::Health>) -> Vec<String> {
        let settings = &self.scope().settings;
        let stands_in = !settings.require_git_baseline && settings.snapshot_cooldown_seconds >= 0;
        let has_net = store_works || stands_in && time_machine.is_some_and(|health| health.covers);
        let cannot_back_up =
            settings.blocking_backup_before_write && time_machine.is_none_or(|health| health.destinations.is_empty());
        let is_folder = self.files().kind(&self.scope().workspace) == Some(FileKind::Dir);
        let warnings = [
            (!is_folder, "The workspace is missing, or is not a folder."),
            (!settings.gate, "The gate is off: only hidden paths, redaction and the git guard apply."),
            (!has_net && self.fails_closed(), "No safety net works, so every write is denied."),
            (!has_net && !self.fails_closed(), "No safety net works, so writes run unsaved and cannot be undone."),
            (
                cannot_back_up && self.fails_closed(),
                "blockingBackupBeforeWrite is set and no backup can be made, so every write is denied.",
            ),
            (
                settings.gate && self.scope().covers_home(),
                "The workspace holds the whole home folder, so only writes to named files are allowed, and none to \
                 start-up files or folders on PATH. Start DSH in a project folder to run code.",
            ),
        ];
        let warnings = warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.into());
        warnings.chain(leftover_rows(self.scope(), self.files())).collect()
    }
}
