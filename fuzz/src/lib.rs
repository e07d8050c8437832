//! What the fuzz targets share. Commands are only judged, never run.

use serde_json::json;
use undo_guard::{
    api::{Guard, Request},
    effects::Call,
    ports::MemoryFiles,
    settings::Setup,
};

pub fn setup() -> Setup {
    Setup { workspace: "/ws".into(), home: "/home/user".into(), ..Setup::default() }
}

/// Takes each command all the way to its plan and audit entry.
pub fn judge(files: MemoryFiles, commands: &[&str]) {
    let mut guard = Guard::new(setup(), Box::new(files)).expect("the default settings are valid");
    for command in commands {
        let call = Call { tool: "bash".into(), arguments: json!({ "command": command }), shell: None };
        guard.prepare(&Request::of(call));
    }
}
