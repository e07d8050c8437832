//! What a mutation changes: git's directories, working files, and whatever its hooks touch.

use super::{Run, reads::Pathspec, repository::real};
use crate::{
    analysis::code::{Context, Target},
    effects::{Access, Change},
    paths,
    ports::FileKind,
    programs::{Arg, GitPart, Use, Value, is_listed},
};

const COMMIT_HOOKS: &str = "pre-commit commit-msg prepare-commit-msg post-commit post-rewrite pre-auto-gc";

/// The hooks that subcommands may run, besides [`GENERAL_HOOKS`].
const HOOKS: &[(&str, &str)] = &[
    ("commit cherry-pick revert rebase merge pull subtree", COMMIT_HOOKS),
    ("merge pull subtree", "pre-merge-commit post-merge"),
    ("rebase pull", "pre-rebase"),
    ("checkout switch restore rebase pull bisect worktree submodule stash clone", "post-checkout"),
    ("am rebase", "applypatch-msg pre-applypatch post-applypatch"),
    ("push", "pre-push pre-receive update proc-receive post-receive post-update push-to-checkout"),
    ("gc maintenance am fetch", "pre-auto-gc"),
];
const GENERAL_HOOKS: &str = "reference-transaction post-index-change";
const SKIPPED_BY_NO_VERIFY: &[(&str, &str)] = &[
    ("commit", "pre-commit commit-msg"),
    ("merge", "pre-commit pre-merge-commit commit-msg"),
    ("rebase", "pre-rebase"),
    ("am", "applypatch-msg pre-applypatch"),
    ("push", "pre-push"),
];

/// These change only what they are given by name, if they are given anything.
const TAKE_PATHSPECS: [&str; 6] = ["checkout", "restore", "rm", "clean", "stash", "checkout-index"];

impl Run<'_> {
    pub(super) fn changes(&mut self) {
        self.redirected_writes();
        let makes_repository = matches!(self.subcommand(), "init" | "clone");
        if makes_repository && self.given_path("--git-dir", "GIT_DIR").is_none() {
            // A clone has no hooks of its own, but the user's settings may name some.
            if self.subcommand() == "clone" && self.config().get("core.hookspath").is_some() && self.may_run_hooks() {
                self.runs_code();
            }
            return;
        }
        self.changes_git_dirs();
        if self.has(GitPart::ChangesWorkTree) || self.may_reset_hard() {
            self.changes_work_tree();
        }
        if matches!(self.subcommand(), "add" | "stage") {
            for path in self.pathspecs() {
                self.read(path, Access::Load);
            }
        }
        if self.may_run_hooks() {
            self.runs_code();
        }
    }

    pub(super) fn changes_git_dirs(&mut self) {
        let dirs = self.repository().map(|found| found.dirs().map(|dir| Some(Target::Below(dir.into()))).collect());
        for dir in dirs.unwrap_or(vec![None]) {
            self.write_to(dir, Change::Tree);
        }
    }

    /// The mode of a reset can be cut short, or come from a variable.
    fn may_reset_hard(&self) -> bool {
        let may_be_mode = |arg: &Arg| {
            let is_start = ["--hard", "--merge", "--keep"].iter().any(|mode| mode.starts_with(arg.text));
            is_start && (arg.text.len() > 2 || !arg.complete)
        };
        self.subcommand() == "reset" && !self.has_flag("--soft --mixed") && self.args.iter().any(may_be_mode)
    }

    fn redirected_writes(&mut self) {
        for variable in ["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
            if let Some(path) = self.given_path("", variable) {
                self.write_to(path.map(Target::Path), Change::Tree);
            }
        }
    }

    /// A path that the table lists as written.
    pub(super) fn named_write(&mut self, path: Value, change: Change) {
        let arg = self.arg(path);
        match (self.subcommand(), self.subcommand_at(1)) {
            ("worktree", "remove" | "move") if arg.complete && Some(&path) == self.invocation.operands.first() => {
                let registered = self.worktree_named(arg.text).map(Target::Path);
                self.write_to(registered.or_else(|| self.target(path)), change);
            }
            ("init", _) if !self.has_flag("--bare") && arg.complete && !self.has_flag("--separate-git-dir") => {
                self.write_to(self.spelt(arg.text).map(|dir| Target::Path(dir + "/.git")), change);
            }
            _ => self.write(path, change),
        }
    }

    /// Git finds a linked worktree by the end of its path.
    fn worktree_named(&self, name: &str) -> Option<String> {
        let files = self.context.files;
        let registry = paths::join(&self.repository()?.common_dir, "worktrees");
        files.list(&registry)?.iter().find_map(|entry| {
            let marker = files.read_text(&format!("{registry}/{}/gitdir", entry.name), 4096)?;
            let top = marker.trim().strip_suffix("/.git")?;
            top.strip_suffix(name)?.ends_with('/').then(|| paths::join(&format!("{registry}/{}", entry.name), top))
        })
    }

    fn changes_work_tree(&mut self) {
        let Some(work_tree) = self.configured_work_tree() else { return self.write_to(None, Change::Tree) };
        // From outside its work tree, git acts as if it stood at the top.
        let here = self.dir.clone().filter(|dir| paths::is_within(dir, &work_tree));
        let limits = self.limiting_pathspecs().filter(|_| here.is_some());
        let targets: Vec<(Target, Change)> = match limits {
            Some(limits) if !limits.is_empty() => limits.iter().map(|&path| self.reach(path, &work_tree)).collect(),
            _ if self.only_makes_branch() => Vec::new(),
            _ if matches!(self.subcommand(), "clean" | "apply") => {
                vec![(Target::Below(here.unwrap_or(work_tree)), Change::Tree)]
            }
            _ => vec![(Target::Below(work_tree), Change::Tree)],
        };
        for (target, change) in targets {
            self.write_to(Some(target), change);
        }
    }

    fn reach(&self, pathspec: Value, work_tree: &str) -> (Target, Change) {
        let arg = self.arg(pathspec);
        match self.pathspec(arg.text).filter(|_| arg.complete) {
            Some(Pathspec::Path(path)) => match self.context.files.kind(&path) {
                Some(FileKind::Dir) => (Target::Below(path), Change::Tree),
                Some(FileKind::Link) => (Target::Path(path), Change::Replace),
                _ if matches!(self.subcommand(), "rm" | "clean") => (Target::Path(path), Change::Remove),
                _ => (Target::Path(path), Change::Tree),
            },
            Some(Pathspec::Pattern { dir, .. }) => (Target::Below(dir), Change::Tree),
            Some(Pathspec::Exclusion) if matches!(self.subcommand(), "rm" | "clean") => {
                (Target::Below(self.dir.as_deref().unwrap_or(work_tree).into()), Change::Tree)
            }
            Some(Pathspec::Exclusion) | None => (Target::Below(work_tree.into()), Change::Tree),
        }
    }

    fn pathspecs(&self) -> Vec<Value> {
        let pathspec = |one: &Use| if let Use::Git(GitPart::Pathspec(value)) = one { Some(*value) } else { None };
        self.invocation.uses.iter().filter_map(pathspec).collect()
    }

    /// The operands that are surely paths, and the only ones that change.
    fn limiting_pathspecs(&self) -> Option<Vec<Value>> {
        if !TAKE_PATHSPECS.contains(&self.subcommand()) || self.has_flag("--pathspec-from-file") {
            return None;
        }
        let mut operands = self.pathspecs();
        let first = *operands.first()?;
        let is_plain = |operand: &Value| self.follows_dashes(*operand);
        match self.subcommand() {
            "stash" if self.arg(first).text == "push" && !is_plain(&first) => drop(operands.remove(0)),
            "stash" if self.subcommand_at(1) == "push" => {}
            "stash" if !is_plain(&first) => return None,
            "checkout" if operands.last().is_some_and(is_plain) => operands.retain(is_plain),
            "checkout" if !self.is_surely_path(first) => drop(operands.remove(0)),
            _ => {}
        }
        // Exclusions only narrow the other pathspecs. On their own they stand for everything else.
        let selects = |path: &Value| !matches!(self.pathspec(self.arg(*path).text), Some(Pathspec::Exclusion));
        if operands.iter().any(selects) {
            operands.retain(selects);
        }
        Some(operands)
    }

    /// `git checkout x` takes `x` for a revision if it can.
    fn is_surely_path(&self, operand: Value) -> bool {
        let (arg, files) = (self.arg(operand), self.context.files);
        let is_no_revision = (arg.text.starts_with('.') && !arg.text.starts_with("...")) || arg.text.starts_with('/');
        let is_file = || self.spelt(arg.text).is_some_and(|path| files.kind(&path).is_some());
        let is_ref = |dir: &str| {
            let is_loose = ["heads", "tags", "remotes"]
                .iter()
                .any(|kind| files.kind(&format!("{dir}/refs/{kind}/{}", arg.text)).is_some());
            let packed = || files.read_text(&format!("{dir}/packed-refs"), 1 << 22).unwrap_or_default();
            is_loose
                || files.kind(&format!("{dir}/reftable")).is_some()
                || packed().contains(&format!("/{}\n", arg.text))
        };
        let is_file_name = arg.text.contains(['.', '/']) && is_file();
        arg.complete
            && (is_no_revision || is_file_name && self.repository().is_some_and(|found| !is_ref(&found.common_dir)))
    }

    /// A new branch at `HEAD` leaves the working files as they are.
    fn only_makes_branch(&self) -> bool {
        let is_harmless = |name: &str| matches!(name, "-b" | "-B" | "-c" | "-C" | "-q" | "--quiet");
        matches!(self.subcommand(), "checkout" | "switch")
            && self.has_flag("-b -B -c -C")
            && self.invocation.operands.is_empty()
            && self.invocation.flags.iter().all(|flag| flag.depth == 0 || is_harmless(&flag.name))
    }

    fn may_run_hooks(&self) -> bool {
        let Context { scope, files, .. } = *self.context;
        let Some(repository) = self.repository() else { return false };
        let dirs = self.config().possible("core.hookspath").into_iter().map(|path| match path {
            Some(path) if path.starts_with('~') => scope.absolute(path),
            Some(path) => real(&repository.work_tree, path, scope, files),
            None => paths::join(&repository.common_dir, "hooks"),
        });
        let is_in = |table: &[(&str, &str)], hook: &str| {
            table.iter().any(|(subcommands, hooks)| is_listed(subcommands, self.subcommand()) && is_listed(hooks, hook))
        };
        let skips_checks = (self.has_flag("--no-verify") || self.subcommand() == "commit" && self.has_flag("-n"))
            && !self.has_flag("--verify");
        dirs.flat_map(|dir| files.list(&dir).unwrap_or_default()).any(|hook| {
            (is_listed(GENERAL_HOOKS, &hook.name) || is_in(HOOKS, &hook.name))
                && !(skips_checks && is_in(SKIPPED_BY_NO_VERIFY, &hook.name))
        })
    }
}
