//! `tm_rollback`: from the store, and from Time Machine for a path that the store lacks.

use serde_json::Value;

use crate::{
    api::{
        commands::{Reader, Style, Verb, outcome},
        keeper::{Keeper, NO_TIME_MACHINE, Selection},
    },
    paths::{self, Follow},
    record::text::{one_line, shell_line},
    settings::RECORDS_FOLDER,
    store::{self, Reach},
    timemachine::{Recovery, is_stamp},
    undo::{Ending, Label, Plan, Save},
};

impl Keeper {
    pub(super) fn roll_back(&mut self, arguments: &Value, label: Label) -> Result<String, String> {
        let mut selection = Selection::default();
        if arguments["last_operation"] == true {
            selection.session = label.session.clone();
            return self.roll_back_from_store(&selection, label)?;
        }
        selection.path = arguments["path"].as_str().map(|path| self.permitted_target(path)).transpose()?;
        selection.to = arguments["snapshot_date"].as_str().map(|point| {
            let checkpoint = self.stamps.iter().rfind(|(stamp, _)| stamp == point.trim());
            checkpoint.map_or(point.trim().into(), |(_, id)| id.to_string())
        });
        match (&selection.path, &selection.to) {
            (None, None) => Err("tm_rollback needs last_operation, a path or a snapshot_date.".into()),
            (Some(path), Some(stamp)) if is_stamp(stamp) => self.roll_back_from_time_machine(path, Some(stamp), label),
            (None, Some(stamp)) if is_stamp(stamp) => {
                Err("A Time Machine snapshot restores one path at a time: give a path too.".into())
            }
            (Some(path), None) => match self.roll_back_from_store(&selection, label.clone()) {
                Err(problem) if self.time_machine.is_some() && self.store_lacks(path) => self
                    .roll_back_from_time_machine(path, None, label)
                    .map_err(|obstacle| format!("{problem}\n{obstacle}")),
                reply => reply?,
            },
            _ => self.roll_back_from_store(&selection, label)?,
        }
    }

    /// The real path, if the agent may change it.
    fn permitted_target(&self, named: &str) -> Result<String, String> {
        let (scope, shown) = (self.scope(), one_line(named));
        let path = paths::resolve(self.files(), "/", &scope.absolute(named), Follow::Parents)
            .ok_or(format!("{shown} is in a loop of links."))?;
        let is_guards_own = path.split('/').any(|name| name.eq_ignore_ascii_case(RECORDS_FOLDER))
            || scope.contains(&scope.dsh_home, &path);
        match scope.protected_root(&path) {
            None => Err(format!("{shown} is outside the protected paths, so it cannot be rolled back.")),
            Some(_) if self.guard.hidden.covers(&path, self.files()) => {
                Err(format!("{shown} is a hidden path. If a call of yours changed it, roll back with last_operation."))
            }
            Some(_) if is_guards_own && !scope.contains(&scope.dsh_home, &scope.workspace) => {
                Err(format!("{shown} is not yours to change."))
            }
            Some(_) => Ok(path),
        }
    }

    /// The outer error means that the store has nothing to offer; the inner, that not all of it came back.
    fn roll_back_from_store(&mut self, selection: &Selection, label: Label) -> Result<Result<String, String>, String> {
        let mut done = self.undo(selection, Some(label))?;
        let problems =
            done.conflicts.iter_mut().chain(&mut done.failed).chain(&mut done.kept).map(|problem| &mut problem.path);
        done.restored.iter_mut().map(|restored| &mut restored.path).chain(problems).for_each(|path| self.conceal(path));
        let text = outcome::text(&done, Verb::Undo, Reader::Agent, Style::default());
        Ok(if done.ok { Ok(text) } else { Err(text) })
    }

    /// A path that the store holds and has never seen change is the person's work, which no old backup should replace.
    fn store_lacks(&mut self, path: &str) -> bool {
        let Ok(health) = self.checkpoints.health() else { return true };
        let is_in_gap = health.gaps.iter().any(|gap| paths::is_within(path, &self.scope().absolute(&gap.path)));
        !health.captured || is_in_gap || self.files().stat(path).is_none()
    }

    fn roll_back_from_time_machine(&mut self, path: &str, stamp: Option<&str>, label: Label) -> Result<String, String> {
        let shown = one_line(&self.scope().display(path));
        let failure = |problem: &str| format!("{shown} was not restored from Time Machine: {problem}");
        let sources = self.time_machine.as_ref().ok_or_else(|| failure(NO_TIME_MACHINE))?.sources(stamp);
        if self.scope().protected_root(path) == Some(path) {
            return Err(failure("name a file or folder inside it."));
        }
        let plan =
            Plan { saves: vec![Save { path: path.into(), reach: Reach::Tree, in_place: false }], ..Plan::default() };
        let operation = match self.save(&plan, Label { summary: format!("tm_rollback {shown}"), ..label }) {
            Err(refusal) if self.files().stat(path).is_some() => return Err(refusal.reason),
            cover => cover.ok().and_then(|cover| cover.operation),
        };
        // Not in the store, which may be what is broken.
        let mount_point = format!("{}/mounts/{}", self.scope().state_dir, paths::name(&store::location(self.scope())));
        let recovery = self
            .time_machine
            .as_ref()
            .map_or(Err(NO_TIME_MACHINE.into()), |time_machine| time_machine.restore(path, sources, &mount_point));
        if let Some(operation) = operation {
            self.checkpoints.finish(operation, Ending { ended_ms: self.machine.now_ms(), ..Ending::default() })?;
        }
        match recovery.map_err(|problem| failure(&problem))? {
            Recovery::Restored { strategy, stamp } => {
                Ok(format!("Restored {shown} from Time Machine {stamp} (strategy {strategy})."))
            }
            Recovery::Manual { obstacles, commands } => {
                let commands: String = commands.iter().map(|words| format!("\n  {}", shell_line(words))).collect();
                Err(failure(&format!(
                    "{}.\nStrategy manual: ask the user to run this in a terminal with Full Disk Access.{commands}",
                    obstacles.join("; ")
                )))
            }
        }
    }
}
