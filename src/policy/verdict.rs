use std::ops::Range;

use serde::Serialize;

use super::{Grant, Objection, gate::is_sink};
use crate::effects::{Action, Call, Effects, Purpose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

/// The kind of call, under the names that dsh-tm-guard's audit log uses. A later one outweighs an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Read,
    FileWrite,
    VcsLocal,
    LocalExec,
    Mixed,
    Process,
    LocalNetwork,
    Network,
    VcsRemote,
    Package,
    System,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub decision: Decision,
    pub category: Category,
    pub rule: &'static str,
    /// For a denial, all that the agent is told.
    pub reason: String,
    /// What the call may change. For a denial, only what the part at fault touches.
    pub target_paths: Vec<String>,
    /// The part of the command at fault, in bytes.
    #[serde(skip)]
    pub span: Range<usize>,
    /// The step at fault.
    #[serde(skip)]
    pub step: Option<usize>,
    #[serde(skip)]
    pub grant: Grant,
}

impl Verdict {
    pub(super) fn allow(call: &Call, effects: &Effects, grant: Grant) -> Self {
        // A rollback has no effects to judge, because the Keeper bounds and saves it itself.
        let least = if call.tool == "tm_rollback" { Category::FileWrite } else { Category::Read };
        let category = effects.actions().map(category_of).fold(least, Category::max);
        let (rule, reason) = match category {
            _ if grant != Grant::None => ("trusted-command", "It is one of the trustedCommands."),
            Category::Read => ("read-only", "It changes nothing."),
            Category::FileWrite | Category::VcsLocal => ("undoable", "What it changes is saved first."),
            Category::LocalExec => ("local-code", "It runs local code, and the workspace is saved first."),
            _ => ("permitted", "The settings or the sandbox permit it."),
        };
        let target_paths = paths(effects.actions().filter_map(changed));
        Self {
            decision: Decision::Allow,
            category,
            rule,
            reason: reason.into(),
            target_paths,
            span: 0..0,
            step: None,
            grant,
        }
    }

    pub(super) fn ask(objection: Objection, call: &Call, effects: &Effects) -> Self {
        let reason =
            format!("undo-guard cannot undo this [{}]: {}", objection.rule.id(), objection.finding(call.command()));
        Self { decision: Decision::Ask, reason, grant: Grant::Approved, ..Self::deny(objection, call, effects) }
    }

    pub fn is_denial(&self) -> bool {
        self.decision == Decision::Deny
    }

    /// What an `ask` becomes once a person has said yes.
    pub(super) fn approved(self) -> Self {
        Self { decision: Decision::Allow, rule: "approved", reason: "A person approved it.".into(), ..self }
    }

    pub fn deny(objection: Objection, call: &Call, effects: &Effects) -> Self {
        let at_fault =
            effects.list.iter().filter(|effect| effect.span == objection.span && effect.step == objection.step);
        let category = objection.rule.category();
        let touched = at_fault.filter_map(|effect| match &effect.action {
            Action::Read { place, .. } if category == Category::Read => place.bound(),
            action => changed(action),
        });
        Self {
            decision: Decision::Deny,
            category,
            rule: objection.rule.id(),
            reason: objection.denial(call.command()),
            target_paths: paths(touched),
            span: objection.span,
            step: objection.step,
            grant: Grant::None,
        }
    }
}

fn changed(action: &Action) -> Option<&str> {
    match action {
        Action::Write { place, .. } | Action::RunCode { dir: place } => place.bound().filter(|path| !is_sink(path)),
        _ => None,
    }
}

fn paths<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    paths.filter(|path| seen.insert(*path)).map(String::from).collect()
}

fn category_of(action: &Action) -> Category {
    match action {
        Action::Write { place, .. } if !place.bound().is_some_and(is_sink) => Category::FileWrite,
        Action::Git(git) if git.mutates => Category::VcsLocal,
        Action::Read { .. } | Action::Write { .. } | Action::Git(_) => Category::Read,
        Action::RunCode { .. } => Category::LocalExec,
        Action::Network(connection) => match connection.purpose {
            Purpose::Request if connection.is_loopback() => Category::LocalNetwork,
            Purpose::Request => Category::Network,
            Purpose::RemoteGit => Category::VcsRemote,
            Purpose::Install => Category::Package,
        },
        Action::Signal { .. } => Category::Process,
        Action::System { .. } | Action::Tamper { .. } | Action::Catastrophe { .. } | Action::LeaveSandbox => {
            Category::System
        }
        Action::Unknown { .. } => Category::Unknown,
    }
}
