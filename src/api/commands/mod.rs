//! The commands behind the terminal, DSH's slash commands and the model's tools: what they take and what they say.

mod answer;
mod check;
mod diff;
mod doctor;
mod invocation;
mod log;
pub mod migrate;
mod outcome;
mod status;
pub mod terminal;
pub mod tools;

pub use answer::{Answer, Style};
use invocation::{Invocation, Verb};
use outcome::Reader;

use super::keeper::{Job, Keeper, Status};
use crate::paths;

impl Keeper {
    /// A terminal command comes as `words`, a slash command as a `line`.
    pub(super) fn command(&mut self, job: Job) -> Answer {
        match job.line.as_deref().map_or_else(|| Invocation::from_words(&job.words), Invocation::from_slash) {
            Ok(invocation) => {
                let json = invocation.json;
                self.invoke(invocation, job).unwrap_or_else(|message| Answer::failure(&message)).in_format(json)
            }
            Err(stop) => stop.into(),
        }
    }

    fn invoke(&mut self, mut invocation: Invocation, job: Job) -> Result<Answer, String> {
        let dir = job.dir.unwrap_or_else(|| self.scope().workspace.clone());
        let style = job.colour;
        let selection = &mut invocation.selection;
        selection.path =
            selection.path.take().map(|path| if path.starts_with('~') { path } else { paths::join(&dir, &path) });
        // In DSH, a turn and "the last operation" are those of the session that asks.
        let names_a_point = selection.operation.is_some() || selection.to.is_some() || selection.path.is_some();
        if selection.session.is_none() && invocation.verb != Verb::Log && (selection.turn.is_some() || !names_a_point) {
            selection.session = job.session;
        }
        let reader = if job.line.is_some() { Reader::Chat } else { Reader::Terminal };
        let (selection, json) = (&invocation.selection, invocation.json);
        Ok(match invocation.verb {
            Verb::Check => {
                let proven = job.confinement.unwrap_or_default().proven;
                check::answer(&mut self.guard, &invocation, &dir, proven, job.origin.as_deref(), style)
            }
            Verb::Status => {
                let found = Status { settings_from: job.origin, ..self.status(job.confinement) };
                Answer::either(json, &found, &|| status::text(&found, style), true)
            }
            Verb::Log => {
                let found = self.log(selection)?;
                Answer::either(json, &found, &|| log::text(&found, selection, self.scope(), style), true)
            }
            Verb::Diff => {
                let found = self.diff(selection)?;
                Answer::either(json, &found, &|| diff::text(&found, selection.stat, style), true)
            }
            Verb::Undo | Verb::Redo => {
                let done =
                    if invocation.verb == Verb::Undo { self.undo(selection, None)? } else { self.redo(selection)? };
                Answer::either(json, &done, &|| outcome::text(&done, invocation.verb, reader, style), done.ok)
            }
            Verb::Doctor => {
                let found = Status { settings_from: job.origin, ..self.status(job.confinement) };
                doctor::answer(self, &found, json, style)
            }
            Verb::Migrate => Answer::misuse("migrate works only in a terminal"),
        })
    }
}
