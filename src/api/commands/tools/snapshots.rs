//! The tools that make and list points to go back to.

use crate::{
    api::{commands::log, keeper::Keeper},
    record::text::{clip, date_and_time, one_line, timestamp},
    timemachine::{Progress, TimeMachine},
    undo::{Filter, Kind, Label, Logged},
};

const LISTED: usize = 20;
const NO_BACKUPS: &str = "There is no Time Machine on this machine, so there are no backups. \
    Each change is still saved in the checkpoint store: use tm_snapshot and tm_rollback.";

impl Keeper {
    pub(super) fn name_snapshot(&mut self, note: Option<&str>, label: Label) -> Result<String, String> {
        let name = one_line(&clip(&self.redact(note.unwrap_or("checkpoint").trim()), 100));
        let checkpoint = self.checkpoints.name_checkpoint(Label { summary: name.clone(), ..label });
        let snapshot = self.time_machine.as_mut().map(TimeMachine::snapshot);
        if let (Ok(id), Some(Ok(stamp))) = (&checkpoint, &snapshot) {
            self.stamps.push((stamp.clone(), *id));
        }
        let has_worked = checkpoint.is_ok() || matches!(snapshot, Some(Ok(_)));
        let mut text = match checkpoint {
            Ok(id) => format!(
                "Checkpoint {id} ({name}) is saved. To go back to it, call tm_rollback with snapshot_date \"{id}\"."
            ),
            Err(error) => format!("No checkpoint was saved. {error}"),
        };
        text.extend(snapshot.map(|snapshot| match snapshot {
            Ok(stamp) => format!("\nTime Machine snapshot: {stamp}."),
            Err(problem) => format!("\nNo Time Machine snapshot was taken: {problem}."),
        }));
        if has_worked { Ok(text) } else { Err(text) }
    }

    pub(super) fn list_snapshots(&mut self) -> Result<String, String> {
        let line = |point: &Logged| {
            format!("{}  {} UTC  {}", point.id, date_and_time(&timestamp(point.began_ms)), log::title(point))
        };
        let mut text = "Give an id or a name to tm_rollback as snapshot_date.\n".to_owned();
        for (title, kind) in
            [("Named checkpoints", Kind::Checkpoint), ("The state before each recent call", Kind::Call)]
        {
            let points = self.checkpoints.log(&Filter { kind: Some(kind), limit: Some(LISTED), ..Filter::default() });
            text += &section(title, points.map(|points| points.iter().map(line).collect()).map_err(String::from));
        }
        text.extend(
            self.time_machine.iter().map(|time_machine| {
                section("Time Machine snapshots, which also need a path", time_machine.snapshots())
            }),
        );
        Ok(text)
    }

    pub(super) fn start_backup(&self, wait: bool) -> Result<String, String> {
        let Some(time_machine) = &self.time_machine else { return Ok(NO_BACKUPS.into()) };
        let started = match wait {
            true => time_machine.back_up().map(|stamp| format!("The Time Machine backup {stamp} is complete.")),
            false => time_machine
                .start_backup()
                .map(|()| "A Time Machine backup was started. tm_backup_status shows its progress.".into()),
        };
        started.map_err(|problem| format!("The Time Machine backup failed: {problem}."))
    }

    pub(super) fn backup_progress(&self) -> Result<String, String> {
        let Some(time_machine) = &self.time_machine else { return Ok(NO_BACKUPS.into()) };
        Ok(match time_machine.progress().map_err(|problem| format!("The backup's state is unknown: {problem}."))? {
            Progress { running: false, .. } => "No backup is running.".into(),
            Progress { phase, percent, .. } => format!(
                "A backup is running: {}, phase {}.",
                percent.map_or("progress unknown".into(), |percent| format!("{percent}%")),
                phase.as_deref().unwrap_or("unknown")
            ),
        })
    }
}

fn section(title: &str, lines: Result<Vec<String>, String>) -> String {
    match lines {
        Ok(lines) if lines.is_empty() => format!("{title}: none.\n"),
        Ok(lines) => format!("{title}:\n  {}\n", lines.join("\n  ")),
        Err(problem) => format!("{title}: unknown. {problem}\n"),
    }
}
