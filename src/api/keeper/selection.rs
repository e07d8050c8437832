//! What a person or a program asks of `undo`, `redo`, `diff` and `log`.

use serde_json::Value;

use super::Keeper;
use crate::{
    record::text::one_line,
    settings::suggestion,
    undo::{Filter, Kind, Label, Logged, OperationId, Options, Selector},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub operation: Option<OperationId>,
    pub turn: Option<Turn>,
    pub session: Option<String>,
    pub path: Option<String>,
    pub to: Option<String>,
    pub dry_run: bool,
    pub skip_conflicts: bool,
    pub force: bool,
    pub stat: bool,
    pub limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Number(u64),
    /// The last one with changes that are not undone.
    Last,
}

fn options_of(method: &str) -> &'static [&'static str] {
    match method {
        "undo" => &["operation", "turn", "session", "path", "to", "dryRun", "skipConflicts", "force"],
        "redo" => &["dryRun", "skipConflicts", "force"],
        "diff" => &["operation", "turn", "session", "path", "to", "stat"],
        _ => &["session", "limit"],
    }
}

impl Selection {
    /// Nothing is passed over: a misspelt `dryRun` would turn a preview into an undo, and the `null` operation
    /// of a call that saved nothing would come to mean the last one.
    pub(super) fn read(job: &Value) -> Result<Self, String> {
        let method = job["job"].as_str().unwrap_or_default();
        let (mut selection, options) = (Self::default(), options_of(method));
        for (key, value) in job.as_object().into_iter().flatten().filter(|(key, _)| *key != "job") {
            let wrong = |expected: &str| format!("`{key}` must be {expected}, not {value}");
            let number = || value.as_u64().ok_or_else(|| wrong("a whole number"));
            let text =
                || value.as_str().filter(|text| !text.is_empty()).map(String::from).ok_or_else(|| wrong("a string"));
            let flag = || value.as_bool().ok_or_else(|| wrong("true or false"));
            match key.as_str() {
                key if !options.contains(&key) => {
                    return Err(format!("{method} has no option `{key}`{}", suggestion(key, options)));
                }
                "operation" => selection.operation = Some(number()?),
                "turn" if value == "last" || *value == true => selection.turn = Some(Turn::Last),
                "turn" => selection.turn = Some(Turn::Number(number()?)),
                "session" => selection.session = Some(text()?),
                "path" => selection.path = Some(text()?),
                "to" => selection.to = Some(number().map(|id| id.to_string()).or_else(|_| text())?),
                "dryRun" => selection.dry_run = flag()?,
                "skipConflicts" => selection.skip_conflicts = flag()?,
                "force" => selection.force = flag()?,
                "stat" => selection.stat = flag()?,
                _ => selection.limit = Some(number()?),
            }
        }
        Ok(selection)
    }

    pub fn log_length(&self) -> usize {
        self.limit.map_or(50, |limit| usize::try_from(limit).unwrap_or(usize::MAX))
    }

    pub fn validate(&self) -> Result<(), String> {
        if [self.operation.is_some(), self.turn.is_some(), self.to.is_some()].iter().filter(|given| **given).count() > 1
        {
            return Err("choose one of an operation, a turn and a checkpoint".into());
        }
        if self.limit == Some(0) {
            return Err("the limit must be at least 1".into());
        }
        if self.force && self.skip_conflicts {
            return Err("conflicts can be skipped or forced, but not both".into());
        }
        Ok(())
    }

    pub(super) fn options(&self, session: Option<String>) -> Options {
        let Self { dry_run, skip_conflicts, force, .. } = *self;
        Options { dry_run, skip_conflicts, force, by_agent: false, label: Label { session, ..Label::default() } }
    }
}

const NO_TURN: &str = "No turn has changes that are not undone. What a background job changed is listed in the log as \
    made between calls: name that operation or a path to revert it.";

/// How many calls back the last turn and the start of a session's id are looked for.
const SEARCHED_CALLS: usize = 2000;

impl Keeper {
    pub(super) fn selector(&mut self, selection: &Selection) -> Result<Selector, String> {
        selection.validate()?;
        let mut session = self.whole_session_id(selection.session.as_deref())?;
        if selection.turn.is_some() {
            let calls = self.recent_calls(session.clone())?;
            if let Some(first) = calls.first().filter(|_| calls.iter().all(|call| call.turn.is_none())) {
                let advice = format!("Choose an operation, or go back to {} to take in all of them.", first.id);
                return Err(format!("The calls here were made without a turn. {advice}"));
            }
        }
        let turn = match selection.turn {
            None => None,
            Some(Turn::Number(turn)) => Some(turn),
            Some(Turn::Last) => {
                let is_standing =
                    |call: &Logged| call.turn.is_some() && !call.undone && (call.running || !call.changes.is_empty());
                let last = self.recent_calls(session)?.into_iter().rfind(is_standing);
                let last = last.ok_or(NO_TURN)?;
                session = last.session;
                last.turn
            }
        };
        let path = selection.path.as_deref().map(|path| self.scope().absolute(path));
        Ok(Selector { operation: selection.operation, turn, to: selection.to.clone(), path, session, since_ms: 0 })
    }

    pub(super) fn whole_session_id(&mut self, start: Option<&str>) -> Result<Option<String>, String> {
        let Some(start) = start else { return Ok(None) };
        let known = self.recent_calls(None)?.into_iter().filter_map(|call| call.session);
        let matching: Vec<String> =
            known.filter(|id| id.starts_with(start) || id.trim_start_matches("session-").starts_with(start)).collect();
        match matching.first() {
            Some(first) if matching.iter().all(|id| id == first) => Ok(Some(first.clone())),
            Some(_) if matching.iter().all(|id| id != start) => {
                Err(format!("Several sessions' ids start with {}.", one_line(start)))
            }
            _ => Ok(Some(start.into())),
        }
    }

    fn recent_calls(&mut self, session: Option<String>) -> Result<Vec<Logged>, String> {
        let filter = Filter { session, kind: Some(Kind::Call), limit: Some(SEARCHED_CALLS), ..Filter::default() };
        Ok(self.checkpoints.log(&filter)?)
    }
}
