//! Looking back over a workspace's history, and going back in it.

use serde::Serialize;

use super::{Keeper, Selection};
use crate::{
    record::Entry,
    undo::{Filter, Label, Logged, Options, Outcome},
};

/// Each list is oldest first.
#[derive(Serialize)]
pub struct Log {
    pub operations: Vec<Logged>,
    pub denials: Vec<Entry>,
}

impl Keeper {
    /// `agent` is set if the model asks, which may do less than a person.
    pub(in crate::api) fn undo(&mut self, selection: &Selection, agent: Option<Label>) -> Result<Outcome, String> {
        let selector = self.selector(selection)?;
        let options = selection.options(selector.session.clone().filter(|_| selection.session.is_some()));
        let options = Options { by_agent: agent.is_some(), label: agent.unwrap_or(options.label), ..options };
        let outcome = self.checkpoints.undo(&selector, &options)?;
        Ok(self.mended(outcome))
    }

    pub(in crate::api) fn redo(&mut self, selection: &Selection) -> Result<Outcome, String> {
        selection.validate()?;
        let outcome = self.checkpoints.redo(&selection.options(selection.session.clone()))?;
        Ok(self.mended(outcome))
    }

    /// The workspace itself may have come back.
    fn mended(&mut self, outcome: Outcome) -> Outcome {
        if outcome.operation.is_some() {
            self.mend_records();
        }
        outcome
    }

    pub(in crate::api) fn log(&mut self, selection: &Selection) -> Result<Log, String> {
        selection.validate()?;
        let (session, limit) = (self.whole_session_id(selection.session.as_deref())?, selection.log_length());
        let mut denials = self
            .audit
            .recent(limit, &|entry| entry.is_denied() && (session.is_none() || entry.session_id == session))?;
        // dsh-tm-guard masked nothing.
        for entry in denials.iter_mut().filter(|entry| entry.v == 0) {
            entry.mask(self.guard.filter.redactor(&*self.guard.files));
        }
        // So that what a person or a background job has changed since the last call is listed too.
        _ = self.checkpoints.refresh();
        let operations = self.checkpoints.log(&Filter { session, limit: Some(limit), ..Filter::default() })?;
        Ok(Log { operations, denials })
    }
}
