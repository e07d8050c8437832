//! The calls that are refused because of how they would be confined, or would not be.

use std::cell::LazyCell;

use super::{
    git_view::GitView,
    needs::runs_only_hooks,
    profile::{find_hidden, is_open_to_code},
};
use crate::{
    effects::{Action, Effect, Effects, GitUse},
    paths,
    policy::{Hidden, Objection, Proven, Rule},
    ports::Files,
    settings::{Confine, Scope},
};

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
    let in_gits_way =
        LazyCell::new(|| masks_that_git_looks_at(scope, hidden, files, !is_persistent && runs_only_hooks(effects)));
    let sweep = effects.list.iter().find(|effect| {
        GitLine::sweeping(effects, effect)
            .is_some_and(|line| line.takes_ignored_files() || in_gits_way.iter().any(|masked| line.may_reach(masked)))
    })?;
    let objection =
        Objection::new(Rule::SplitCommand, "would trip over the files that are masked while code runs").at(sweep);
    Some(match code {
        _ if is_persistent => objection.advise(
            "They stay masked in this shell: give `git add` the paths that it is to stage, and commit without -a.",
        ),
        Some(code) if code.step == sweep.step => objection.advise(
            "It runs hooks. For a commit, stage with git add in one call, then commit without -a in the next. For any \
             other subcommand, leave the hooks out with `git -c core.hooksPath=/dev/null`.",
        ),
        _ => objection,
    })
}

/// A git subcommand and the words after it.
struct GitLine<'a> {
    subcommand: &'a str,
    words: &'a [String],
}

impl<'a> GitLine<'a> {
    /// The line behind `effect`, if that is a git mutation which walks the work tree.
    fn sweeping(effects: &'a Effects, effect: &'a Effect) -> Option<Self> {
        let Action::Git(GitUse { subcommand: Some(subcommand), mutates: true, walks_work_tree: true }) = &effect.action
        else {
            return None;
        };
        let words = &effects.lineage(effect.step).next()?.words;
        let start = words.iter().position(|word| word == subcommand).map_or(1, |at| at + 1);
        Some(Self { subcommand, words: words.get(start..)? })
    }

    /// These go for the guard's own folder, if for nothing else.
    fn takes_ignored_files(&self) -> bool {
        match self.subcommand {
            "clean" => self.has_flag('x') || self.has_flag('X'),
            "stash" => self.has_flag('a') || self.has("--all"),
            _ => false,
        }
    }

    fn may_reach(&self, masked: &str) -> bool {
        let mut operands = self.words.iter().filter(|word| !word.starts_with('-')).peekable();
        let leads_there = |operand: &String| {
            let path = paths::join("/", operand);
            path == "/"
                || operand.contains(['*', '?', '[', ':', '$', '`'])
                || masked.contains(&format!("{path}/"))
                || masked.ends_with(&path)
        };
        match self.subcommand {
            "checkout" | "switch" if matches!(self.words, [flag, _] if flag == "-b" || flag == "-c") => false,
            "add" | "restore" => operands.peek().is_none() || operands.any(leads_there),
            "commit" => self.has_flag('a') || self.has("--all") || self.has("."),
            _ => true,
        }
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|given| given == word)
    }

    fn has_flag(&self, letter: char) -> bool {
        let mut clusters = self.words.iter().filter_map(|word| word.strip_prefix('-'));
        clusters.any(|letters| letters.contains(letter) && letters.chars().all(|c| c.is_ascii_alphabetic()))
    }
}

/// Git never looks at a file that is ignored and untracked, which is what most hidden files are.
fn masks_that_git_looks_at(scope: &Scope, hidden: &Hidden, files: &dyn Files, only_hooks: bool) -> Vec<String> {
    let git = GitView::new(scope, files);
    let mut masked = find_hidden(scope, hidden, files);
    masked.retain(|path| {
        paths::is_within(path, &scope.workspace)
            && !is_open_to_code(path, scope, hidden, files)
            && (!git.ignores(path) || git.tracks(path))
            && !(only_hooks && git.holds_copy_of(path))
    });
    masked
}
