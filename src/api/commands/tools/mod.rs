//! The model's seven tools, under the names and arguments that dsh-tm-guard gave them.

mod definitions;
mod rollback;
mod snapshots;

pub use definitions::definitions;
use serde::Serialize;
use serde_json::Value;

use super::{Style, status};
use crate::{
    api::keeper::{Job, Keeper},
    record::{
        Entry,
        text::{count, date_and_time, listing, one_line},
    },
    undo::Label,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    text: String,
    is_error: bool,
}

impl Keeper {
    pub(in crate::api) fn tool(&mut self, job: Job) -> Reply {
        let result =
            definitions::checked(&job.name, &job.arguments).and_then(|arguments| self.call_tool(job, &arguments));
        let is_error = result.is_err();
        let (Ok(text) | Err(text)) = result;
        Reply { text: self.redact(text.trim_end()), is_error }
    }

    fn call_tool(&mut self, job: Job, arguments: &Value) -> Result<String, String> {
        let label = Label { session: job.session, turn: job.turn, tool: job.name.clone(), summary: String::new() };
        match job.name.as_str() {
            "tm_snapshot" => self.name_snapshot(arguments["note"].as_str(), label),
            "tm_list_snapshots" => self.list_snapshots(),
            "tm_rollback" => self.roll_back(arguments, label),
            "tm_audit" => self.recent_decisions(arguments["limit"].as_u64(), arguments["only_writes"] == true),
            "tm_backup" => self.start_backup(arguments["wait"] == true),
            "tm_backup_status" => self.backup_progress(),
            _ => {
                let mut found = self.status(job.confinement);
                found.store.iter_mut().flat_map(|store| &mut store.gaps).for_each(|gap| self.conceal(&mut gap.path));
                if found.settings.hide_paths_in_results {
                    found.settings.hidden_paths.fill(HIDDEN.into());
                }
                Ok(status::text(&found, Style::default()))
            }
        }
    }

    fn recent_decisions(&self, limit: Option<u64>, only_writes: bool) -> Result<String, String> {
        let entries =
            self.audit.recent(limit.unwrap_or(20).min(100) as usize, &|entry| !only_writes || entry.is_write())?;
        let line = |entry: &Entry| {
            let mut line = format!(
                "{} {} [{}] {}",
                date_and_time(&entry.ts),
                entry.decision.to_ascii_uppercase(),
                entry.category,
                entry.summary()
            );
            let mut paths: Vec<String> = entry.target_paths.iter().map(|path| self.scope().display(path)).collect();
            paths.iter_mut().for_each(|path| self.conceal(path));
            line.extend(entry.is_denied().then(|| format!(" | rule: {}", entry.rule)));
            line.extend((!paths.is_empty()).then(|| format!(" | paths: {}", listing(&paths, 5))));
            line.extend(entry.snapshot_id.iter().map(|id| format!(" | snapshot: {id}")));
            line.extend(entry.tm_snapshot.iter().map(|stamp| format!(" | Time Machine: {stamp}")));
            format!("\n{}", one_line(&line))
        };
        Ok(format!(
            "{}, oldest first, in UTC:{}",
            count(entries.len(), "decision"),
            entries.iter().map(line).collect::<String>()
        ))
    }

    /// Puts the mask in place of a hidden path's name.
    fn conceal(&self, path: &mut String) {
        if self.scope().settings.hide_paths_in_results
            && self.guard.hidden.covers(&self.scope().absolute(path), self.files())
        {
            *path = HIDDEN.into();
        }
    }
}

const HIDDEN: &str = "[hidden]";
