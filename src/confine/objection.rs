//! The calls that are refused because of how they would be confined, or would not be.

use super::profile::find_hidden;
use crate::{
    analysis::git,
    effects::{Action, Effect, Effects},
    paths::{self, glob},
    policy::{Hidden, Objection, Proven, Rule},
    ports::{FileKind, Files},
    settings::{Confine, Scope},
};

const LONGEST_IGNORE_FILE: usize = 1 << 20;
const LONGEST_INDEX: usize = 64 << 20;

pub fn objection(
    effects: &Effects,
    scope: &Scope,
    hidden: &Hidden,
    files: &dyn Files,
    proven: Proven,
) -> Option<Objection> {
    let settings = &scope.settings;
    let code = effects.list.iter().find(|effect| matches!(effect.action, Action::RunCode { .. }));
    let is_confined = proven.masks && (proven.no_network || !settings.deny_network || !settings.gate);
    if let Some(code) = code.filter(|_| settings.confine == Confine::Required && !is_confined) {
        return Some(Objection::new(Rule::NotConfined, "runs code, and the sandbox cannot confine it here").at(code));
    }

    let is_persistent = effects.shell.is_some();
    if !proven.masks || code.is_none() && !is_persistent {
        return None;
    }
    let is_sweep = |effect: &&Effect| matches!(&effect.action, Action::Git(git) if git.mutates && git.walks_work_tree);
    let sweeps: Vec<&Effect> = effects.list.iter().filter(is_sweep).collect();
    let sweep = match sweeps.iter().find(|sweep| takes_ignored_files(effects, sweep)) {
        Some(sweep) => sweep,
        None => sweeps.first().filter(|_| git_meets_a_mask(scope, hidden, files))?,
    };
    let objection =
        Objection::new(Rule::SplitCommand, "would trip over the files that are masked while code runs").at(sweep);
    Some(match code {
        _ if is_persistent => {
            objection.advise("They stay masked in this shell: give git the paths that it is to work on.")
        }
        Some(code) if code.step == sweep.step => {
            objection.advise("It runs hooks: stage with git add in one call, then run it without -a in the next.")
        }
        _ => objection,
    })
}

/// `git clean -x` and `git stash --all` go for the guard's own folder, if for nothing else.
fn takes_ignored_files(effects: &Effects, sweep: &Effect) -> bool {
    let (Action::Git(git), Some(step)) = (&sweep.action, effects.lineage(sweep.step).next()) else { return false };
    let has_flag = |letters: &[char]| {
        step.words.iter().any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letters))
    };
    match git.subcommand.as_deref() {
        Some("clean") => has_flag(&['x', 'X']),
        Some("stash") => has_flag(&['a']) || step.words.iter().any(|word| word == "--all"),
        _ => false,
    }
}

/// Git never looks at a file that is ignored and untracked, which is what most hidden files are.
fn git_meets_a_mask(scope: &Scope, hidden: &Hidden, files: &dyn Files) -> bool {
    let mut masked = find_hidden(scope, hidden, files);
    masked.retain(|path| !hidden.programs_may_read(path));
    if masked.is_empty() {
        return false;
    }
    let index =
        git::git_dirs(scope, files).first().and_then(|dir| files.read(&paths::join(dir, "index"), LONGEST_INDEX));
    masked.iter().any(|path| {
        let Some(name) = paths::relative(path, &scope.workspace) else { return false };
        // The index spells out each path, and ends it with a zero byte.
        let entry = format!("{name}{}", if files.kind(path) == Some(FileKind::Dir) { '/' } else { '\0' });
        let is_tracked = index.as_ref().is_some_and(|index| memchr::memmem::find(index, entry.as_bytes()).is_some());
        is_tracked || !is_ignored(path, files)
    })
}

/// By the `.gitignore` files above `path`, of whose lines the nearest and last that matches decides.
fn is_ignored(path: &str, files: &dyn Files) -> bool {
    let verdict = paths::ancestors(path).skip(1).find_map(|dir| {
        let text = files.read_text(&paths::join(dir, ".gitignore"), LONGEST_IGNORE_FILE)?;
        let below = paths::relative(path, dir)?;
        text.lines().rev().find_map(|line| {
            let pattern = line.trim().trim_start_matches('!').trim_start_matches("**/").trim_end_matches('/');
            let matches = match pattern.contains('/') {
                true => paths::ancestors(below).any(|part| glob::matches(pattern.trim_start_matches('/'), part)),
                false => below.split('/').any(|name| glob::matches(pattern, name)),
            };
            matches.then_some(!line.starts_with('!'))
        })
    });
    verdict.unwrap_or(false)
}
