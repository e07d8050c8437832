//! Where a run of git works: `-C`, `--git-dir`, `--work-tree` and their variables.

use super::{
    Run,
    repository::{Repository, follow_marker, real},
};
use crate::{
    analysis::code::Context,
    paths,
    ports::FileKind,
    programs::{Arg, Invocation, Use},
};

pub fn working_dir(invocation: &Invocation, args: &[Arg], context: &Context) -> Option<String> {
    let mut dir = context.dir.map(String::from);
    for one in &invocation.uses {
        if let Use::ChangeDir(next) = one {
            dir = locate(next.of(args), dir.as_deref(), context);
        }
    }
    dir
}

/// A path that is known to begin in a temp folder, as one from `mktemp` does, gets a name that stands in for it.
fn locate(path: Arg, dir: Option<&str>, context: &Context) -> Option<String> {
    let Context { scope, files, .. } = *context;
    let base = if path.text.starts_with('/') { "/" } else { dir? };
    if path.complete {
        return Some(real(base, path.text, scope, files));
    }
    let stand_in = real(base, &format!("{}…", path.text), scope, files);
    let is_scratch = scope.temp_root(&stand_in).is_some() && scope.protected_root(&stand_in).is_none();
    (is_scratch && path.text.starts_with('/')).then_some(stand_in)
}

impl Run<'_> {
    /// `None` if it cannot be told which. Where the disk has none, one may have been made by the time that git runs.
    pub(super) fn repository(&self) -> Option<&Repository> {
        let find = || {
            let Context { scope, files, .. } = *self.context;
            let mut repository = match self.given_path("--git-dir", "GIT_DIR") {
                Some(git_dir) => {
                    let git_dir = git_dir?;
                    let is_marker = files.kind(&git_dir) == Some(FileKind::File);
                    let git_dir = if is_marker { follow_marker(&git_dir, scope, files)? } else { git_dir };
                    Repository::open(self.dir.as_ref()?, git_dir, scope, files)
                }
                None => {
                    let dir = self.dir.as_ref()?;
                    Repository::discover(dir, scope, files).unwrap_or_else(|| {
                        let top = scope.protected_root(dir).filter(|root| !scope.contains(root, &scope.home));
                        let top = top.unwrap_or(dir);
                        Repository::open(top, paths::join(top, ".git"), scope, files)
                    })
                }
            };
            if let Some(common_dir) = self.given_path("", "GIT_COMMON_DIR") {
                repository.common_dir = common_dir?;
            }
            Some(repository)
        };
        self.repository.get_or_init(find).as_ref()
    }

    pub(super) fn work_tree(&self) -> Option<String> {
        let find = || match self.given_path("--work-tree", "GIT_WORK_TREE") {
            Some(given) => given,
            None => Some(self.repository()?.work_tree.clone()),
        };
        self.work_tree.get_or_init(find).clone()
    }

    /// The work tree for a change, for which it is worth reading `core.worktree` too.
    pub(super) fn configured_work_tree(&self) -> Option<String> {
        let repository = self.repository()?;
        let is_overridden = self.given_path("--work-tree", "GIT_WORK_TREE").is_some() || repository.is_linked();
        match self.config().get("core.worktree").filter(|_| !is_overridden) {
            Some(path) => Some(real(&repository.git_dir, path, self.context.scope, self.context.files)),
            None if is_overridden => self.work_tree(),
            None => self.enclosing_work_tree(repository).or_else(|| self.work_tree()),
        }
    }

    /// Git passes over an empty `.git` folder, and takes the repository around it.
    fn enclosing_work_tree(&self, repository: &Repository) -> Option<String> {
        let Context { scope, files, .. } = *self.context;
        files.list(&repository.git_dir).filter(Vec::is_empty)?;
        Some(Repository::discover(paths::parent(&repository.work_tree)?, scope, files)?.work_tree)
    }

    /// The real path that git's flag or variable gives: `Some(None)` if it is only known at run time.
    pub(super) fn given_path(&self, flag: &'static str, variable: &str) -> Option<Option<String>> {
        let from_variable = || Some(self.context.exported(variable)?.map_or(Arg::starting(""), Arg::known));
        let path = self.flag_values(flag, true).last().map(|value| self.arg(value)).or_else(from_variable)?;
        Some(locate(path, self.dir.as_deref(), self.context))
    }
}
