//! The gate: objects to whatever could not be undone.

mod subfolder;
mod writes;

use serde::{Deserialize, Serialize};
pub(super) use subfolder::narrow_to_workspace;
pub(super) use writes::is_sink;

use super::{Objection, Policy, Rule, objection::quote};
use crate::effects::{Action, Call, Connection, Doubt, Effect, Effects, Purpose};

/// What the sandbox's self-test has shown to hold for this call. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Proven {
    pub no_network: bool,
    /// Loopback leads only to the agent's own servers.
    pub private_loopback: bool,
    /// Signals reach only the agent's own processes.
    pub private_processes: bool,
    /// Hidden files cannot be opened.
    pub masks: bool,
}

pub(super) fn check(policy: &Policy, call: &Call, effects: &Effects) -> Vec<Objection> {
    let writes = writes::Check::new(policy, call, effects);
    let objection_to = |effect: &Effect| {
        let settings = &policy.scope.settings;
        match &effect.action {
            Action::Read { .. } | Action::Git(_) => None,
            Action::Write { place, change } => writes.write(effect, place, *change).map(|objection| {
                match subfolder::subcommand_beyond(policy, effects, effect) {
                    Some(_) => objection.advise(subfolder::ADVICE),
                    None => objection,
                }
            }),
            Action::RunCode { dir } => writes.code(dir),
            Action::Network(connection) if settings.deny_network => connect(policy, effect, connection),
            Action::System { what } if settings.deny_system => Some(Objection::new(
                Rule::System,
                format!("acts on the system, which cannot be undone: {}", quote(what)),
            )),
            Action::Signal { own } if settings.deny_system => {
                let contained = policy.proven.private_processes || *own && policy.proven.no_network;
                (!contained).then(|| Objection::new(Rule::Signal, "signals processes, which cannot be undone"))
            }
            Action::Network(_) | Action::System { .. } | Action::Signal { .. } => None,
            Action::Tamper { what } => Some(Objection::new(
                Rule::Tamper,
                format!("changes what would act later, outside the guard: {}", quote(what)),
            )),
            Action::Catastrophe { what } => {
                Some(Objection::new(Rule::Catastrophe, format!("would do damage beyond repair: {}", quote(what))))
            }
            Action::LeaveSandbox => Some(Objection::new(Rule::LeaveSandbox, "asks to run outside the sandbox")),
            Action::Unknown { doubt, what } => Some(not_understood(*doubt, &quote(what))),
        }
    };
    effects.list.iter().filter_map(|effect| Some(objection_to(effect)?.at(effect))).collect()
}

fn connect(policy: &Policy, effect: &Effect, connection: &Connection) -> Option<Objection> {
    // The request can only fail, and the code around it may well cope: a `pretest` that audits, a test that skips.
    let is_in_code = effect.source.as_ref().is_some_and(|source| source.scanned || source.file.is_some());
    if policy.proven.no_network && is_in_code {
        return None;
    }
    let is_local = connection.is_loopback();
    if is_local && connection.port.is_some_and(|port| policy.scope.settings.allow_local_ports.contains(&port)) {
        return None;
    }
    let (rule, fault) = match connection.purpose {
        Purpose::Request if is_local && policy.proven.private_loopback => return None,
        Purpose::Request if is_local => {
            (Rule::LocalNetwork, "contacts a service on this machine, whose state is not saved")
        }
        Purpose::Request => (Rule::Network, "uses the network, and a request cannot be taken back"),
        Purpose::RemoteGit => (Rule::RemoteGit, "contacts a git remote, and that cannot be taken back"),
        Purpose::Install => (Rule::Install, "fetches or installs packages, which cannot be undone"),
    };
    Some(Objection::new(rule, fault))
}

fn not_understood(doubt: Doubt, what: &str) -> Objection {
    let (rule, fault) = match doubt {
        Doubt::Program => (Rule::UnknownProgram, format!("runs `{what}`, whose effects are not known")),
        Doubt::Dynamic => (Rule::DynamicCommand, format!("runs something that is only known at run time: {what}")),
        Doubt::Syntax => (Rule::Syntax, format!("cannot be read as bash: {what}")),
        Doubt::Limit => (Rule::Limit, format!("is past a limit: {what}")),
        Doubt::Arguments => (Rule::BadArguments, format!("is malformed: {what}")),
        Doubt::Tool => (Rule::UnknownTool, format!("uses the tool `{what}`, whose effects are not known")),
        Doubt::Ungated => {
            (Rule::UngatedTool, format!("uses the tool `{what}`, which works where the gate cannot see it"))
        }
    };
    Objection::new(rule, fault)
}
