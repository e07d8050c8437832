//! What the user has opened: `allowPrograms`, `trustedCommands` and `extraAllowTools`.

use super::{Objection, Rule, gate::is_sink};
use crate::{
    effects::{Action, Doubt, Effect, Effects, Place, Step},
    paths::{self, glob},
    settings::Scope,
};

/// What a call gets beyond the usual, which confinement has to let through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    None,
    /// These steps are `trustedCommands`.
    Trusted(Vec<usize>),
    /// It runs only if a person agrees.
    Approved,
}

pub(super) fn lists_tool(patterns: &[String], tool: &str) -> bool {
    patterns.iter().any(|pattern| glob::matches(pattern, tool))
}

pub(super) fn adopt_allowed_programs(scope: &Scope, effects: &mut Effects) {
    for effect in &mut effects.list {
        let Action::Unknown { doubt: Doubt::Program, .. } = effect.action else { continue };
        let Some(program) = effect.step.and_then(|step| effects.steps.get(step)?.words.first()) else { continue };
        let names =
            |allowed: &String| glob::matches(allowed, paths::name(program)) || scope.absolute(allowed) == *program;
        if scope.settings.allow_programs.iter().any(names) {
            effect.action = local_code(scope);
        }
    }
}

/// For a call that runs although not all of it was understood.
pub(super) fn adopt_unknown(scope: &Scope, effects: &mut Effects) {
    for effect in effects.list.iter_mut().filter(|effect| matches!(effect.action, Action::Unknown { .. })) {
        effect.action = local_code(scope);
    }
}

fn local_code(scope: &Scope) -> Action {
    Action::RunCode { dir: Place::real(&scope.workspace) }
}

/// Drops the objections to trusted steps and returns those steps, if the rest of the call only reads or filters.
/// The sandbox opens for the whole command, so nothing else in it may be able to use that.
pub(super) fn waive_for_trusted(
    scope: &Scope,
    effects: &Effects,
    objections: &mut Vec<Objection>,
) -> Option<Vec<usize>> {
    let prefixes = &scope.settings.trusted_commands;
    let is_listed = |step: &Step| prefixes.iter().any(|prefix| begins_with(step, prefix));
    let steps: Vec<usize> = (0..effects.steps.len()).filter(|&index| is_listed(&effects.steps[index])).collect();
    if steps.is_empty() {
        return None;
    }
    let is_trusted = |step: Option<usize>| effects.lineage(step).any(is_listed);
    // Trusting `git fetch` says nothing of the program in `--upload-pack`, but trusting `uvx tool` names the tool.
    let is_named = |step: Option<usize>| {
        let program = effects.lineage(step).next().and_then(|step| step.words.first());
        prefixes
            .iter()
            .flat_map(|prefix| prefix.split_whitespace())
            .any(|word| program.is_some_and(|name| name == word))
    };
    let yields = |Objection { rule, step, .. }: &Objection| {
        is_trusted(*step) && (rule.yields_to_trust() || *rule == Rule::UnknownProgram && is_named(*step))
    };
    if effects.list.iter().all(|effect| is_trusted(effect.step) || only_reads(effect)) {
        objections.retain(|objection| !yields(objection));
        return Some(steps);
    }
    for objection in objections.iter_mut().filter(|objection| yields(objection)) {
        objection.advice =
            "It is a trusted command, but only beside parts that read or filter: run it in a call of its own.".into();
        objection.setting = None;
    }
    None
}

fn begins_with(step: &Step, prefix: &str) -> bool {
    let mut words = step.words.iter();
    prefix.split_whitespace().all(|expected| words.next().is_some_and(|word| word == expected))
}

fn only_reads(effect: &Effect) -> bool {
    match &effect.action {
        Action::Read { .. } => true,
        Action::Write { place, .. } => place.bound().is_some_and(is_sink),
        Action::Git(git) => !git.mutates,
        _ => false,
    }
}
