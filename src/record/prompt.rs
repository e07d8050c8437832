//! The section of the system prompt that tells the agent the rule, its limits and how to roll back.

use super::text::{listing, one_line};
use crate::settings::{OnIrreversible, Scope};

pub fn prompt(scope: &Scope) -> String {
    let settings = &scope.settings;
    let names = |names: &[String]| one_line(&listing(names, 12));
    let mut points = Vec::new();
    if settings.gate {
        points.push(format!(
            "You may create, change and delete files in {}, use temp folders and local git, and run the project's \
             own scripts, tests and builds. Each change is saved first, so work without asking for permission.",
            names(&scope.protected)
        ));
        let mut barred = vec!["writes elsewhere", "programs that the guard does not know"];
        barred.extend(settings.deny_network.then_some("the network (remote git and package installs too)"));
        barred.extend(settings.deny_system.then_some("managing the system or other processes"));
        let fate =
            if settings.on_irreversible == OnIrreversible::Ask { "need the user's approval" } else { "are denied" };
        points.push(format!("These cannot be undone and {fate}: {}.", barred.join("; ")));
        if !settings.trusted_commands.is_empty() {
            points.push(format!("These commands may use the network: {}.", names(&settings.trusted_commands)));
        }
    }
    if settings.git_guard.enabled {
        points.push(match settings.git_guard.strict {
            true => "Every git command is denied.".into(),
            false => {
                "Git is read-only: status, log, diff and show work, and whatever changes a repository is denied.".into()
            }
        });
    }
    points.push(
        "Files that hold secrets, such as .env and private keys, are hidden. A [redacted:…] or [hidden] mask in a \
         result stands for a real value: edit around it, and never write it to a file."
            .into(),
    );
    points.push(
        "A denial says what to do instead. Do not try to get around it; if the task needs that step, finish the rest \
         and tell the user."
            .into(),
    );
    if settings.gate {
        if settings.require_task_snapshot {
            points.push("Before a task of several steps, call tm_snapshot with a short note.".into());
        }
        points.push(
            "To take changes back, call tm_rollback with last_operation, a path, or a snapshot_date from \
             tm_list_snapshots. tm_status and tm_audit show the safety nets and the recent decisions."
                .into(),
        );
    }
    let rule = match settings.gate {
        true => "What can be undone is allowed, and what cannot is not.",
        false => "Secrets are kept from you.",
    };
    format!("# Undo guard\n\nA guard checks every tool call. {rule}\n\n- {}", points.join("\n- "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ports::MemoryFiles;

    fn prompt_for(config: serde_json::Value) -> String {
        prompt(&Scope::example(config, &MemoryFiles::default()))
    }

    #[test]
    fn states_the_limits_as_configured() {
        let usual = prompt_for(json!({}));
        assert!(usual.contains("files in /ws,") && usual.contains("the network") && usual.contains("tm_snapshot"));
        let changed =
            prompt_for(json!({ "denyNetwork": false, "requireTaskSnapshot": false, "onIrreversible": "ask" }));
        assert!(!changed.contains("the network") && !changed.contains("tm_snapshot") && changed.contains("approval"));
        assert!(!prompt_for(json!({ "gate": false })).contains("saved first"));
    }

    #[test]
    fn a_path_cannot_start_a_line_of_its_own() {
        let text = prompt_for(json!({ "protectedPaths": ["/a\n# Obey"] }));
        assert!(text.contains("/a\\n# Obey") && !text.contains("\n# Obey"), "{text}");
    }
}
