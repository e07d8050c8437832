use serde::{Deserialize, Serialize};

/// A tool call as the model made it. Nothing about its arguments has been checked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Call {
    pub tool: String,
    pub arguments: serde_json::Value,
    /// Set if `bash` is the persistent shell.
    pub shell: Option<ShellState>,
}

impl Call {
    /// The text that the spans of its effects refer to.
    pub fn command(&self) -> &str {
        self.arguments.get("command").and_then(serde_json::Value::as_str).unwrap_or_default()
    }
}

/// What a persistent shell keeps between calls. The glue holds it, so that it outlives traps and reloads.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct ShellState {
    /// Track of the shell was lost. Until a `cd` to an absolute path, its folder is unknown.
    pub lost: bool,
    /// Whatever the analysis needs to go on from: folder, variables, functions. Null for a new shell.
    pub memory: serde_json::Value,
}
