//! Keeps the agent from changing any repository, however undoable that would be.

use super::{Objection, Rule};
use crate::{
    effects::{Action, Effects},
    settings::GitGuard,
};

pub(super) fn check(guard: &GitGuard, effects: &Effects) -> Option<Objection> {
    if !guard.enabled {
        return None;
    }
    effects.list.iter().find_map(|effect| {
        let Action::Git(git) = &effect.action else { return None };
        let objection = match (guard.strict, git.mutates) {
            (true, _) => Objection::new(Rule::GitGuardStrict, "runs git, which the git guard forbids"),
            (false, true) => Objection::new(Rule::GitGuard, "changes a git repository, which the git guard forbids"),
            (false, false) => return None,
        };
        Some(objection.at(effect))
    })
}
