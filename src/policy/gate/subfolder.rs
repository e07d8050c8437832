//! Git commands that may change the whole work tree, when the workspace is only a folder of it.

use super::super::Policy;
use crate::{
    analysis::git::Repository,
    effects::{Action, Effect, Effects, GitUse, Place},
};

/// These fail, with `HEAD` where it was, if they cannot write a file. `checkout` and `switch` would carry on.
const GIVE_UP: [&str; 6] = ["stash", "merge", "cherry-pick", "revert", "rebase", "reset"];

pub const ADVICE: &str = "The repository reaches beyond the workspace, so name the paths: `git restore --source=REV -- .` \
    takes files from a commit or stash, and `git stash push -- .` sets changes aside.";

/// In a sandbox the rest of the work tree is read-only, so such a command can change only the workspace.
pub fn narrow_to_workspace(policy: &Policy, effects: &mut Effects) {
    if !policy.proven.masks {
        return;
    }
    for index in 0..effects.list.len() {
        if subcommand_beyond(policy, effects, &effects.list[index]).is_some_and(|name| GIVE_UP.contains(&name))
            && let Action::Write { place, .. } = &mut effects.list[index].action
        {
            *place = Place::within(&policy.scope.workspace);
        }
    }
}

/// The git subcommand for which `effect` writes all of a work tree that holds the workspace and is not saved.
pub fn subcommand_beyond<'e>(policy: &Policy, effects: &'e Effects, effect: &Effect) -> Option<&'e str> {
    let Policy { scope, files, .. } = policy;
    let Action::Write { place: Place::Within { dir, name: None }, .. } = &effect.action else { return None };
    let is_beyond = scope.contains(dir, &scope.workspace)
        && scope.protected_root(dir).or(scope.temp_root(dir)).is_none()
        && scope.protected_root(&scope.workspace).is_some()
        && Repository::discover(&scope.workspace, scope, *files).is_some_and(|found| found.work_tree == *dir);
    effects.list.iter().take_while(|_| is_beyond).find_map(|other| match &other.action {
        Action::Git(GitUse { subcommand, .. }) if other.step == effect.step => subcommand.as_deref(),
        _ => None,
    })
}
