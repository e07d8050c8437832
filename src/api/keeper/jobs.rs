//! The Keeper's one entry. The shapes of jobs and answers are in `host-glue/core/history.d.ts`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Confinement, Keeper, Selection};
use crate::{api::commands::Style, record::Entry, undo::Plan};

/// The fields of all jobs but those that are a [`Selection`].
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Job {
    pub job: String,
    pub entry: Option<Entry>,
    pub plan: Plan,
    /// When it happened, which may be well before the Keeper gets to it.
    pub at: Option<u64>,
    pub operation: Option<u64>,
    pub failure: Option<String>,
    pub session: Option<String>,
    pub turn: Option<u64>,
    pub launcher: Vec<String>,
    pub confinement: Option<Confinement>,
    pub name: String,
    pub arguments: Value,
    pub words: Vec<String>,
    pub line: Option<String>,
    pub dir: Option<String>,
    pub colour: Style,
    /// Where the terminal got the settings from.
    pub origin: Option<String>,
}

impl Keeper {
    /// Takes a job and gives its answer, both as JSON. An error is a message for whoever asked.
    pub fn run(&mut self, json: &str) -> Result<String, String> {
        self.follow_up();
        let plain = read::<Job>(json);
        if plain.as_ref().is_ok_and(|plain| !matches!(plain.job.as_str(), "undo" | "redo" | "log" | "diff")) {
            return self.carry_out(plain?);
        }
        let job: Value = read(json)?;
        match job["job"].as_str().unwrap_or_default() {
            "undo" => write(&self.undo(&Selection::read(&job)?, None)?),
            "redo" => write(&self.redo(&Selection::read(&job)?)?),
            "log" => write(&self.log(&Selection::read(&job)?)?),
            "diff" => write(&self.diff(&Selection::read(&job)?)?),
            _ => self.carry_out(plain?),
        }
    }

    fn carry_out(&mut self, mut job: Job) -> Result<String, String> {
        match std::mem::take(&mut job.job).as_str() {
            "boot" => return write(&json!({ "line": self.boot(job.confinement) })),
            "begin" => return write(&self.begin(job)?),
            "endTurn" => return write(&json!({ "report": self.end_turn(job)? })),
            "status" => return write(&self.status(job.confinement)),
            "tool" => return write(&self.tool(job)),
            "command" => return write(&self.command(job)),
            "startSession" => self.start_session()?,
            "record" => self.record(job.entry.ok_or(NO_ENTRY)?, job.at, true)?,
            "finish" => self.finish(job)?,
            "followUp" => {}
            "pulse" => self.checkpoints.pulse()?,
            "tidy" => self.tidy()?,
            "close" => self.checkpoints.close()?,
            name => return Err(format!("there is no job `{name}`")),
        }
        Ok("{}".into())
    }
}

pub const NO_ENTRY: &str = "the job has no `entry`";

fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

fn write(answer: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(answer).map_err(|error| error.to_string())
}
