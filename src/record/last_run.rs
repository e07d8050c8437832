//! How the guard last ran in a workspace, so that the terminal can go by the same settings.
//! It is kept in the state folder, which no setting moves and the agent cannot change.

use serde_json::{Value, json};

use super::{as_value, lines::write_whole, text::timestamp};
use crate::{
    ports::{Files, machine::Machine},
    settings::Scope,
};

const FORMAT_VERSION: u64 = 1;

pub struct LastRun {
    pub ts: String,
    pub dsh_home: String,
    pub config: Value,
    /// What the kernel's confinement was proved to do, in a phrase.
    pub confinement: Option<String>,
}

pub fn file(state_dir: &str, workspace: &str) -> String {
    format!("{state_dir}/settings/{}.json", sha1_smol::Sha1::from(workspace).digest())
}

impl LastRun {
    pub fn save(machine: &dyn Machine, scope: &Scope, confinement: Option<&str>) -> Result<(), String> {
        let mut run = json!({
            "v": FORMAT_VERSION,
            "ts": timestamp(machine.now_ms()),
            "workspace": scope.workspace,
            "dshHome": scope.dsh_home,
            "confinement": confinement,
        });
        run["config"] = as_value(&scope.settings);
        Ok(write_whole(machine, &file(&scope.state_dir, &scope.workspace), &run)?)
    }

    pub fn load(files: &dyn Files, state_dir: &str, workspace: &str) -> Result<Option<Self>, String> {
        let file = file(state_dir, workspace);
        let Some(json) = files.read_text(&file, 1 << 22) else { return Ok(None) };
        let run: Value = serde_json::from_str(&json).unwrap_or_default();
        let text = |key: &str| run[key].as_str().map(String::from);
        match run["v"].as_u64() {
            None => Err(format!("{file} is damaged; start DSH in this workspace to write it anew")),
            Some(version) if version > FORMAT_VERSION => {
                Err(format!("{file} was written by a newer dsh-undo-guard; use that version"))
            }
            Some(_) => Ok(Some(Self {
                ts: text("ts").unwrap_or_default(),
                dsh_home: text("dshHome").unwrap_or_default(),
                config: run["config"].clone(),
                confinement: text("confinement"),
            })),
        }
    }
}
