//! What the model is told of the seven tools, and the check of what it sends. The host checks nothing.

use serde_json::{Map, Value, json};

use crate::{record::text::clip, settings::suggestion};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// Each with its name, JSON type and description. None is required.
    parameters: &'static [(&'static str, &'static str, &'static str)],
}

const LONGEST_TEXT: usize = 4096;

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "tm_snapshot",
        description: "Name a checkpoint of the files as they are now, to roll back to later. Returns its id. \
            On macOS it also takes a Time Machine snapshot.",
        parameters: &[("note", "string", "A short name, such as before-auth-refactor.")],
    },
    Tool {
        name: "tm_list_snapshots",
        description: "List what tm_rollback can go back to: named checkpoints, recent operations and Time Machine snapshots.",
        parameters: &[],
    },
    Tool {
        name: "tm_rollback",
        description: "Restore files exactly, ignored files and .git included. Give last_operation, or a path, or a \
            snapshot_date, or a path and a snapshot_date. Edits that the user made meanwhile are never overwritten.",
        parameters: &[
            ("path", "string", "The file or folder to restore. Alone, it takes back the last change to it."),
            ("snapshot_date", "string", "The id or name of a point from tm_snapshot, tm_list_snapshots or tm_audit."),
            (
                "last_operation",
                "boolean",
                "Take back the most recent call that changed files. Repeat to go further back.",
            ),
        ],
    },
    Tool {
        name: "tm_audit",
        description: "Show the guard's recent decisions, with their target paths and checkpoint ids.",
        parameters: &[
            ("limit", "number", "How many to show: 20 unless given, 100 at most."),
            ("only_writes", "boolean", "Show only the calls that were allowed to change files."),
        ],
    },
    Tool {
        name: "tm_status",
        description: "Show the health of each safety net, what is protected, the policy and the audit log's counts.",
        parameters: &[],
    },
    Tool {
        name: "tm_backup",
        description: "Start a Time Machine backup to the backup disk (macOS only).",
        parameters: &[("wait", "boolean", "Return only when it has finished, which can take minutes.")],
    },
    Tool {
        name: "tm_backup_status",
        description: "Show whether a Time Machine backup is running, its phase and how far it is (macOS only).",
        parameters: &[],
    },
];

/// Each tool's `name`, `description` and `parameters`, as the host's registry takes them.
pub fn definitions() -> Value {
    let definition = |tool: &Tool| {
        let parameters = tool.parameters.iter();
        let properties: Value =
            parameters.map(|(name, kind, about)| (*name, json!({ "type": kind, "description": about }))).collect();
        json!({ "name": tool.name, "description": tool.description, "parameters": { "type": "object", "properties": properties } })
    };
    TOOLS.iter().map(definition).collect()
}

/// The arguments of a call to the tool `name`. Models send null or an empty string for what they mean to leave out.
pub fn checked(name: &str, arguments: &Value) -> Result<Value, String> {
    let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| format!("there is no tool {name}"))?;
    if !arguments.is_object() && !arguments.is_null() {
        return Err(format!("the arguments of {name} must be a JSON object"));
    }
    let given = arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && *value != "");
    let mut checked = Map::new();
    for (key, value) in given {
        let names: Vec<&str> = tool.parameters.iter().map(|parameter| parameter.0).collect();
        let expected = match tool.parameters.iter().find(|parameter| parameter.0 == key).map(|parameter| parameter.1) {
            None if names.is_empty() => return Err(format!("{name} takes no arguments")),
            None => {
                return Err(format!("{name} has no argument `{}`{}", clip(key, 64), suggestion(key, &names)));
            }
            Some("boolean") if !value.is_boolean() => "true or false",
            Some("number") if value.as_u64().unwrap_or(0) == 0 => "a whole number above 0",
            Some("string") if value.as_str().is_none_or(|text| text.len() > LONGEST_TEXT || text.contains('\0')) => {
                "a string of at most 4096 bytes"
            }
            Some(_) => {
                checked.insert(key.clone(), value.clone());
                continue;
            }
        };
        return Err(format!("`{key}` of {name} must be {expected}"));
    }
    Ok(checked.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_argument_is_named() {
        let complaint = |name, arguments| checked(name, &arguments).unwrap_err();
        assert_eq!(
            complaint("tm_rollback", json!({ "path": 3 })),
            "`path` of tm_rollback must be a string of at most 4096 bytes"
        );
        assert_eq!(
            complaint("tm_rollback", json!({ "lastOperation": true })),
            "tm_rollback has no argument `lastOperation`; did you mean `last_operation`?"
        );
        assert_eq!(complaint("tm_audit", json!({ "limit": -1 })), "`limit` of tm_audit must be a whole number above 0");
        assert_eq!(complaint("tm_backup", json!({ "wait": "yes" })), "`wait` of tm_backup must be true or false");
        assert_eq!(complaint("tm_status", json!("{")), "the arguments of tm_status must be a JSON object");
    }

    #[test]
    fn null_and_empty_mean_absent() {
        let arguments = json!({ "path": "", "snapshot_date": null, "last_operation": true });
        assert_eq!(checked("tm_rollback", &arguments), Ok(json!({ "last_operation": true })));
    }
}
