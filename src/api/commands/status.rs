//! `status` and `tm_status` as text.

use super::Style;
use crate::{
    api::keeper::Status,
    record::{
        as_value,
        text::{count, listing, size},
    },
    settings::{OnIrreversible, Settings},
    timemachine,
};

pub fn text(status: &Status, style: Style) -> String {
    let Status { audit, .. } = status;
    let counts =
        format!("{}: {} denied, {} allowed to write", count(audit.decisions, "decision"), audit.denied, audit.writes);
    [
        nets(status, style),
        style.field("Policy", &policy(&status.settings)),
        style.field("Audit log", &[counts, status.audit_log.clone()]),
        style.field("Warning", &status.warnings),
    ]
    .concat()
}

/// What is protected, and by what.
pub fn nets(status: &Status, style: Style) -> String {
    [
        style.field("Workspace", std::slice::from_ref(&status.workspace)),
        style.field("Settings", status.settings_from.as_slice()),
        style.field("Protected", &status.protected_paths),
        style.field("Checkpoints", &checkpoints(status)),
        style.field("Time Machine", &time_machine(status.time_machine.as_ref())),
        style.field(
            "Confinement",
            &[std::slice::from_ref(&status.confinement.summary), &status.confinement.details].concat(),
        ),
    ]
    .concat()
}

fn checkpoints(status: &Status) -> Vec<String> {
    let Some(store) = &status.store else {
        return vec![format!("NOT WORKING. {}", status.store_problem.as_deref().unwrap_or_default())];
    };
    let saved = format!("{} saved ({})", count(store.files as usize, "file"), size(store.file_bytes));
    let saved = if store.captured { saved } else { saved + ", the first full save is not done yet" };
    let mut lines = vec![
        format!("ready; {saved}"),
        format!(
            "{}, kept for {}",
            count(store.operations, "operation"),
            count(status.settings.retention_days as usize, "day")
        ),
        format!("{} of {} used in {}", size(store.bytes), size(store.budget_bytes), store.dir),
    ];
    let gaps: Vec<String> = store.gaps.iter().map(|gap| format!("{} {}", gap.path, gap.reason)).collect();
    lines.extend((!gaps.is_empty()).then(|| format!("not saved: {}", listing(&gaps, 5))));
    lines
}

fn time_machine(health: Option<&timemachine::Health>) -> Vec<String> {
    let mut lines = vec![timemachine::summary(health)];
    if let Some(health) = health {
        let latest = health.snapshots.last().map_or(String::new(), |stamp| format!(", the latest {stamp}"));
        lines.push(count(health.snapshots.len(), "local snapshot") + &latest);
        lines.extend(
            health
                .destinations
                .iter()
                .map(|disk| format!("backup disk {}{}", disk.name, if disk.mounted { "" } else { " (away)" })),
        );
        lines.extend(health.latest_backup.iter().map(|stamp| format!("latest backup {stamp}")));
    }
    lines
}

/// The main rules in words, then every setting that differs from its default.
fn policy(settings: &Settings) -> Vec<String> {
    let fate = |denied: bool| match settings.on_irreversible {
        _ if !denied || !settings.gate => "allowed",
        OnIrreversible::Ask => "asked about",
        OnIrreversible::Deny => "denied",
    };
    let switch = |on: bool| if on { "on" } else { "off" };
    let mut lines = vec![
        format!("network {}; system management {}", fate(settings.deny_network), fate(settings.deny_system)),
        format!(
            "redaction {}; git guard {}; failClosed {}",
            switch(settings.mask_results),
            switch(settings.git_guard.enabled),
            switch(settings.fail_closed)
        ),
        format!(
            "unreadable besides secret files: {}",
            if settings.deny_read_paths.is_empty() { "nothing".into() } else { settings.deny_read_paths.join(", ") }
        ),
    ];
    let (set, defaults) = (as_value(settings), as_value(&Settings::default()));
    let changed = set
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| defaults[key] != **value && *key != "denyReadPaths");
    lines.extend(changed.map(|(key, value)| format!("{key}: {value}")));
    lines
}
