//! The little of a call's effects that decides how it is confined.

use serde::{Deserialize, Serialize};

use crate::{
    analysis::git,
    effects::{Action, Change, Effects, GitUse, Place},
    paths,
    policy::Grant,
    ports::Files,
    programs,
    settings::Scope,
};

const CONFIGURING_SUBCOMMANDS: &str = "branch checkout config init remote sparse-checkout submodule switch worktree";
const HOOK_RUNNERS: &str = "pre-commit prek lint-staged lefthook";
const LAUNCHER_WORDS: &str = "npx pnpm yarn uv poetry run exec";

/// The default is the strictest: code that could do anything, and is granted nothing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Needs {
    /// All that it does was read off the command, so nothing in the workspace has to be masked.
    pub transparent: bool,
    /// Its only code is git's hooks, or a program that runs them.
    pub only_hooks: bool,
    /// It runs in a persistent shell, whose sandbox was fixed when that started.
    pub persistent: bool,
    /// It is a trusted command, or a person approved it.
    pub granted: bool,
    /// It manages the machine, which takes the sockets of its services.
    pub system: bool,
    /// It runs a git subcommand that may write to the repository's config.
    pub configures_git: bool,
    /// The programs that it starts and that keep files outside a project.
    pub tools: Vec<String>,
    /// Those of them that may read their login files.
    pub logins: Vec<String>,
    /// What has to be writable outside the protected folders, and is saved or granted.
    pub opened: Vec<String>,
    /// Entries at the top of a temp folder that it removes. What then takes their names is the agent's.
    pub cleared: Vec<String>,
}

impl Needs {
    pub fn new(effects: &Effects, scope: &Scope, grant: &Grant, files: &dyn Files) -> Self {
        if effects.shell.is_some() {
            return Self { persistent: true, ..Self::default() };
        }
        let granted = *grant != Grant::None;
        let is_granted = |step: usize| match grant {
            Grant::None => false,
            Grant::Approved => true,
            Grant::Trusted(trusted) => effects
                .lineage(Some(step))
                .any(|step| trusted.iter().any(|&index| effects.steps.get(index) == Some(step))),
        };
        Self {
            transparent: !effects.runs_code(),
            only_hooks: effects.runs_code() && runs_only_hooks(effects),
            persistent: false,
            granted,
            system: effects.actions().any(|action| matches!(action, Action::System { .. })),
            configures_git: effects.actions().any(configures_git),
            tools: tools(effects, &|_| true),
            logins: tools(effects, &is_granted),
            opened: opened(effects, scope, granted, files),
            cleared: effects.actions().filter_map(|action| cleared(action, scope)).collect(),
        }
    }
}

pub(super) fn runs_only_hooks(effects: &Effects) -> bool {
    let of_git = effects.list.iter().filter(|effect| matches!(effect.action, Action::Git(_)));
    let of_git: rustc_hash::FxHashSet<_> = of_git.filter_map(|effect| effect.step).collect();
    let starts_hook_runner = |step: usize| {
        let mut words = effects.steps.get(step).into_iter().flat_map(|step| &step.words).map(|word| paths::name(word));
        words
            .find(|word| !programs::is_listed(LAUNCHER_WORDS, word))
            .is_some_and(|word| programs::is_listed(HOOK_RUNNERS, word))
    };
    let mut code = effects.list.iter().filter(|effect| matches!(effect.action, Action::RunCode { .. }));
    code.all(|effect| effect.step.is_some_and(|step| of_git.contains(&step) || starts_hook_runner(step)))
}

fn cleared(action: &Action, scope: &Scope) -> Option<String> {
    let Action::Write { place: Place::Path { real, .. }, change: Change::Remove } = action else { return None };
    scope.temp_dirs.iter().any(|temp| paths::parent(real) == Some(temp)).then(|| real.clone())
}

fn configures_git(action: &Action) -> bool {
    let Action::Git(GitUse { subcommand: Some(subcommand), mutates: true, .. }) = action else { return false };
    CONFIGURING_SUBCOMMANDS.split(' ').any(|name| name == subcommand)
}

fn tools(effects: &Effects, counts: &dyn Fn(usize) -> bool) -> Vec<String> {
    let mut tools = Vec::new();
    for (index, step) in effects.steps.iter().enumerate() {
        let Some(tool) = step.words.first().and_then(|word| programs::tool_files(word)) else { continue };
        if !tools.iter().any(|known| known == tool.program) && counts(index) {
            tools.push(tool.program.to_owned());
        }
    }
    tools
}

fn opened(effects: &Effects, scope: &Scope, granted: bool, files: &dyn Files) -> Vec<String> {
    let git_dirs = std::cell::LazyCell::new(|| git::git_dirs(scope, files));
    let mut opened = rustc_hash::FxHashSet::default();
    for action in effects.actions() {
        let Action::Write { place, change } = action else { continue };
        let Some(path) = place.bound().filter(|path| scope.protected_root(path).is_none()) else { continue };
        let is_device = paths::is_within(path, "/dev") || paths::is_within(path, "/proc");
        if !is_device
            && (granted || scope.temp_root(path).is_some() || git_dirs.iter().any(|dir| scope.contains(dir, path)))
        {
            opened.extend(openings(path, place, *change, files));
        }
    }
    opened.into_iter().map(String::from).collect()
}

/// The kernel opens only what exists, and a name is made or removed in the folder that holds it.
fn openings<'a>(path: &'a str, place: &Place, change: Change, files: &dyn Files) -> impl Iterator<Item = &'a str> {
    let exists = files.exists(path);
    let renames = matches!(place, Place::Path { .. }) && matches!(change, Change::Remove | Change::Replace);
    let folder = (!exists || renames).then(|| paths::ancestors(path).skip(1).find(|dir| files.exists(dir)));
    (exists && change != Change::MakeDir).then_some(path).into_iter().chain(folder.flatten())
}
