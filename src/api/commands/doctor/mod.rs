//! `doctor`: what to know the evening before an unattended run. It saves nothing and runs none of the project's code.

mod inventory;
mod programs;
mod project;

use serde::Serialize;

use super::{Answer, Style, check, status};
use crate::{
    api::keeper::{Keeper, Status},
    policy::{Decision, Proven, Verdict},
    record::text::{count, listing, size},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Examination<'a> {
    status: &'a Status,
    first_save: inventory::Inventory,
    scripts: Vec<Script>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Script {
    command: String,
    verdict: Verdict,
}

pub fn answer(keeper: &mut Keeper, status: &Status, json: bool, style: Style) -> Answer {
    let first_save = inventory::take(keeper);
    let mut problems = programs::problems(keeper);
    if first_save.bytes >> 20 >= status.settings.store_budget_mb {
        problems.push(
            "The protected folders may not fit in the store. Raise storeBudgetMb, or name disposablePaths.".into(),
        );
    }
    problems.extend_from_slice(&status.warnings);
    let found = Examination { status, first_save, scripts: scripts(keeper, status.confinement.proven), problems };
    Answer::either(json, &found, &|| found.text(style), status.store.is_some())
}

fn scripts(keeper: &mut Keeper, proven: Proven) -> Vec<Script> {
    let workspace = keeper.scope().workspace.clone();
    let commands = project::commands(&workspace, keeper.files());
    let judge = |command: String| Script {
        verdict: check::judge(&mut keeper.guard, &command, &workspace, proven).verdict,
        command,
    };
    commands.into_iter().map(judge).collect()
}

impl Examination<'_> {
    fn text(&self, style: Style) -> String {
        let inventory::Inventory { files, bytes, hidden } = &self.first_save;
        let mut scripts = Vec::new();
        for Script { command, verdict } in &self.scripts {
            scripts.push(format!("{command}: {}", check::badge(verdict.decision, Style::default())));
            if verdict.decision != Decision::Allow {
                scripts.extend(verdict.reason.lines().map(|line| format!("  {line}")));
            }
        }
        let none = ["none found".to_owned()];
        let masked = [listing(hidden, 20)];
        [
            status::nets(self.status, style),
            style.field("First save", &[format!("{}, {} before compression", count(*files, "file"), size(*bytes))]),
            style.field("Masked files", if hidden.is_empty() { &none } else { &masked }),
            style.field("Test scripts", if scripts.is_empty() { &none } else { &scripts }),
            style.field("To put right", &self.problems),
        ]
        .concat()
    }
}
