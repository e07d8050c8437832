//! How the guard last ran in a workspace, so that the terminal can go by the same settings.
//! It is kept in the state folder, which no setting moves and the agent cannot change.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{lines::write_whole, text::timestamp};
use crate::{
    ports::{Files, machine::Machine},
    settings::Scope,
};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LastRun {
    v: u32,
    pub ts: String,
    workspace: String,
    pub dsh_home: String,
    pub config: Value,
    /// What the kernel's confinement was proved to do, in a phrase.
    pub confinement: Option<String>,
}

pub fn file(state_dir: &str, workspace: &str) -> String {
    format!("{state_dir}/settings/{}.json", sha1_smol::Sha1::from(workspace).digest())
}

impl LastRun {
    pub fn save(machine: &dyn Machine, scope: &Scope, confinement: Option<String>) -> Result<(), String> {
        let run = Self {
            v: FORMAT_VERSION,
            ts: timestamp(machine.now_ms()),
            workspace: scope.workspace.clone(),
            dsh_home: scope.dsh_home.clone(),
            config: json!(scope.settings),
            confinement,
        };
        Ok(write_whole(machine, &file(&scope.state_dir, &scope.workspace), &run)?)
    }

    pub fn load(files: &dyn Files, state_dir: &str, workspace: &str) -> Result<Option<Self>, String> {
        let file = file(state_dir, workspace);
        let Some(bytes) = files.read(&file, 1 << 22) else { return Ok(None) };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(run) if run.v <= FORMAT_VERSION => Ok(Some(run)),
            Ok(_) => Err(format!("{file} was written by a newer dsh-undo-guard; use that version")),
            Err(error) => Err(format!("{file} is damaged ({error}); start DSH in this workspace to write it anew")),
        }
    }
}
