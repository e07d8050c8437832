//! What a person or a program asks of `undo`, `redo`, `diff` and `log`.

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use super::Keeper;
use crate::{
    record::text::one_line,
    undo::{Filter, Kind, Logged, OperationId, Options, Selector},
};

/// A misspelt `dryRun` must not turn a preview into an undo, so no other field is accepted.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Selection {
    job: String,
    #[serde(deserialize_with = "operation")]
    pub operation: Option<OperationId>,
    #[serde(deserialize_with = "turn")]
    pub turn: Option<Turn>,
    pub session: Option<String>,
    pub path: Option<String>,
    #[serde(deserialize_with = "name")]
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

/// A call that saved nothing has the operation `null`, which must not come to mean the last one.
fn operation<'de, D: Deserializer<'de>>(given: D) -> Result<Option<OperationId>, D::Error> {
    let id = Value::deserialize(given)?.as_u64();
    id.map(Some).ok_or_else(|| Error::custom("`operation` must be the number that a saved call was given"))
}

fn turn<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Turn>, D::Error> {
    let given = Value::deserialize(given)?;
    let turn = given.as_u64().map(Turn::Number).or((given == "last" || given == true).then_some(Turn::Last));
    turn.map(Some).ok_or_else(|| Error::custom("`turn` must be a turn's number, or \"last\""))
}

fn name<'de, D: Deserializer<'de>>(given: D) -> Result<Option<String>, D::Error> {
    let given = Value::deserialize(given)?;
    let name = given.as_str().map(String::from).or(given.as_u64().map(|id| id.to_string()));
    name.map(Some).ok_or_else(|| Error::custom("`to` must be a checkpoint's name or id"))
}

impl Selection {
    pub fn validate(&self) -> Result<(), String> {
        if [self.operation.is_some(), self.turn.is_some(), self.to.is_some()].iter().filter(|given| **given).count() > 1
        {
            return Err("choose one of an operation, a turn and a checkpoint".into());
        }
        if self.force && self.skip_conflicts {
            return Err("conflicts can be skipped or forced, but not both".into());
        }
        Ok(())
    }

    pub(super) fn options(&self) -> Options {
        Options { dry_run: self.dry_run, skip_conflicts: self.skip_conflicts, force: self.force, ..Options::default() }
    }
}

/// How many calls back the last turn and the start of a session's id are looked for.
const SEARCHED_CALLS: usize = 2000;

impl Keeper {
    pub(super) fn selector(&mut self, selection: &Selection) -> Result<Selector, String> {
        selection.validate()?;
        let mut session = self.whole_session_id(selection.session.as_deref())?;
        let turn = match selection.turn {
            None => None,
            Some(Turn::Number(turn)) => Some(turn),
            Some(Turn::Last) => {
                let is_standing =
                    |call: &Logged| call.turn.is_some() && !call.undone && (call.running || !call.changes.is_empty());
                let last = self.recent_calls(session)?.into_iter().rfind(is_standing);
                let last = last.ok_or("No turn has changes that are not undone.")?;
                session = last.session;
                last.turn
            }
        };
        let path = selection.path.as_deref().map(|path| self.scope().absolute(path));
        Ok(Selector { operation: selection.operation, turn, to: selection.to.clone(), path, session })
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
