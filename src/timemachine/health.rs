//! Whether Time Machine could bring the protected folders back.

use serde::Serialize;

use super::{
    TimeMachine,
    output::{self, Destination},
};
use crate::paths;

pub const NO_DESTINATION: &str = "no backup disk is set up (System Settings > General > Time Machine)";
pub const DISK_AWAY: &str = "the backup disk is not connected";
pub const NO_FULL_DISK_ACCESS: &str =
    "the app that runs DSH lacks Full Disk Access (System Settings > Privacy & Security)";

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    /// Its local snapshots would hold the protected folders. They need no backup disk.
    pub covers: bool,
    pub destinations: Vec<Destination>,
    pub snapshots: Vec<String>,
    pub latest_backup: Option<String>,
    pub problems: Vec<String>,
}

/// The health in a phrase. `None` is a machine that has no Time Machine.
pub fn summary(health: Option<&Health>) -> String {
    match health {
        None => "not on this machine".into(),
        Some(Health { problems, .. }) if problems.is_empty() => "ready".into(),
        Some(Health { covers: true, problems, .. }) => format!("local snapshots only; {}", problems.join("; ")),
        Some(Health { problems, .. }) => format!("NOT WORKING; {}", problems.join("; ")),
    }
}

impl TimeMachine {
    pub fn health(&self, protected: &[String]) -> Health {
        let mut health = Health::default();
        if let Err(problem) = self.examine(protected, &mut health) {
            health.problems.push(problem);
        }
        health
    }

    /// It stops at the first question that gets no answer, so a hang is waited out only once.
    fn examine(&self, protected: &[String], health: &mut Health) -> Result<(), String> {
        health.snapshots = self.snapshots()?;
        health.problems = self.excluded(protected)?.iter().map(|path| format!("{path} is excluded from it")).collect();
        health.covers = health.problems.is_empty();
        health.destinations = self.destinations()?;
        health.destinations.first().ok_or(NO_DESTINATION)?;
        // Asking for the latest backup would have the system try to mount it.
        health.destinations.iter().find(|destination| destination.mounted).ok_or(DISK_AWAY)?;
        health.latest_backup = Some(self.latest_backup()?);
        Ok(())
    }

    pub(super) fn destinations(&self) -> Result<Vec<Destination>, String> {
        Ok(output::destinations(&self.ask(&["destinationinfo"])?.text))
    }

    /// A path that does not exist yet is judged by the nearest folder that does.
    pub(super) fn excluded<'a>(&self, paths: &'a [String]) -> Result<Vec<&'a str>, String> {
        let exists = |path: &&str| self.system.machine.stat(path.as_bytes()).is_ok();
        let present: Vec<&str> = paths.iter().filter_map(|path| paths::ancestors(path).find(exists)).collect();
        let printed = self.ask(&[&["isexcluded"], present.as_slice()].concat())?;
        let answers = output::exclusions(&printed.text);
        if printed.lacks_full_disk_access() || answers.len() != present.len() {
            return Err(printed.complaint());
        }
        Ok(present.into_iter().zip(answers).filter_map(|(path, excluded)| excluded.then_some(path)).collect())
    }
}
