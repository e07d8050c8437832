//! `doctor`: what to know the evening before an unattended run. It saves nothing and runs none of the project's code.

mod inventory;
mod programs;
mod project;

use serde_json::json;

use super::{Answer, Style, check, status};
use crate::{
    api::keeper::{Confinement, Keeper},
    policy::{Decision, Proven},
    record::text::{count, listing, size},
};

pub fn answer(
    keeper: &mut Keeper,
    confinement: Option<Confinement>,
    origin: Option<&str>,
    json: bool,
    style: Style,
) -> Answer {
    let status = keeper.status(confinement);
    let inventory = inventory::take(keeper);
    let verdicts = verdicts(keeper, status.confinement.proven);
    let mut problems = programs::problems(keeper);
    if inventory.bytes >> 20 >= status.settings.store_budget_mb {
        problems.push(
            "The protected folders may not fit in the store. Raise storeBudgetMb, or name disposablePaths.".into(),
        );
    }
    let is_ready = status.store.is_some();

    let result = json!({
        "ok": is_ready,
        "status": status::with_origin(&status, origin),
        "problems": problems,
        "firstSave": { "files": inventory.files, "bytes": inventory.bytes },
        "masked": inventory.hidden,
        "scripts": verdicts.iter().map(|(command, decision, reason)| json!({ "command": command, "decision": decision, "reason": reason })).collect::<Vec<_>>(),
    });
    let text = || {
        let script = |(command, decision, reason): &(String, Decision, String)| {
            let line = format!("{command}: {}", check::badge(*decision, Style::default()));
            [line]
                .into_iter()
                .chain(reason.lines().filter(|_| *decision != Decision::Allow).map(|line| format!("  {line}")))
                .collect::<Vec<_>>()
        };
        let or_none = |lines: Vec<String>| if lines.is_empty() { vec!["none found".into()] } else { lines };
        let masked = (!inventory.hidden.is_empty()).then(|| listing(&inventory.hidden, 20));
        [
            status::nets(&status, origin, style),
            style.field(
                "First save",
                &[format!("{}, {} before compression", count(inventory.files, "file"), size(inventory.bytes))],
            ),
            style.field("Masked files", &or_none(masked.into_iter().collect())),
            style.field("Test scripts", &or_none(verdicts.iter().flat_map(script).collect())),
            style.field("To put right", &[&problems[..], &status.warnings].concat()),
        ]
        .concat()
    };
    Answer::either(json, &result, &text, is_ready)
}

fn verdicts(keeper: &mut Keeper, proven: Proven) -> Vec<(String, Decision, String)> {
    let workspace = keeper.scope().workspace.clone();
    let commands = project::commands(&workspace, keeper.files());
    let judge = |command: String| {
        let verdict = check::judge(&mut keeper.guard, &command, &workspace, proven).verdict;
        (command, verdict.decision, verdict.reason)
    };
    commands.into_iter().map(judge).collect()
}
