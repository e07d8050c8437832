//! Finds a repository on the disk the way git does.

use super::config::Config;
use crate::{
    paths::{self, Follow},
    ports::{FileKind, Files},
    settings::Scope,
};

/// A `.git`, `commondir` or `gitdir` file holds one path.
const POINTER_BYTES: usize = 4096;

/// All paths are real.
#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    pub work_tree: String,
    /// Holds this work tree's `HEAD` and index.
    pub git_dir: String,
    /// Holds the objects, refs, config and hooks. It differs from `git_dir` in a linked worktree.
    pub common_dir: String,
}

/// The git directories of the repository that holds the workspace, whether they lie inside it or not.
///
/// None lies inside another. The agent can write a `.git` file, so a directory outside the workspace counts only if
/// it vouches for the work tree in return.
pub fn git_dirs(scope: &Scope, files: &dyn Files) -> Vec<String> {
    let Some(found) = Repository::discover(&scope.workspace, scope, files) else { return Vec::new() };
    if !found.vouches_for_work_tree(scope, files) {
        return Vec::new();
    }
    found.dirs().map(String::from).collect()
}

impl Repository {
    /// The repository that git would use in the real folder `dir`.
    pub fn discover(dir: &str, scope: &Scope, files: &dyn Files) -> Option<Self> {
        paths::ancestors(dir).find_map(|top| {
            let marker = paths::join(top, ".git");
            match files.kind(&marker) {
                Some(FileKind::Dir) => Some(Self::open(top, marker, scope, files)),
                Some(_) => Some(Self::open(top, follow_marker(&marker, scope, files)?, scope, files)),
                None if top.ends_with(".git") && paths::name(top) != ".git" && is_git_dir(top, files) => {
                    Some(Self::open(top, top.into(), scope, files))
                }
                None => None,
            }
        })
    }

    pub fn open(work_tree: &str, git_dir: String, scope: &Scope, files: &dyn Files) -> Self {
        let common_dir = pointer(&git_dir, "commondir", scope, files).unwrap_or_else(|| git_dir.clone());
        Self { work_tree: work_tree.into(), git_dir, common_dir }
    }

    /// The directories that a change to the index or the history touches.
    pub fn dirs(&self) -> impl Iterator<Item = &str> {
        let apart = !paths::is_within(&self.git_dir, &self.common_dir);
        std::iter::once(self.common_dir.as_str()).chain(apart.then_some(self.git_dir.as_str()))
    }

    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    fn vouches_for_work_tree(&self, scope: &Scope, files: &dyn Files) -> bool {
        let marker = paths::join(&self.work_tree, ".git");
        if self.is_linked() {
            let is_registered = paths::parent(&self.git_dir) == Some(&paths::join(&self.common_dir, "worktrees"));
            return is_registered
                && is_git_dir(&self.common_dir, files)
                && pointer(&self.git_dir, "gitdir", scope, files) == Some(marker);
        }
        self.git_dir == marker || self.named_work_tree(scope, files).as_ref() == Some(&self.work_tree)
    }

    /// A submodule's git directory names its work tree in `core.worktree`.
    fn named_work_tree(&self, scope: &Scope, files: &dyn Files) -> Option<String> {
        let mut config = Config::default();
        config.read(&paths::join(&self.git_dir, "config"), scope, files);
        Some(real(&self.git_dir, config.get("core.worktree")?, scope, files))
    }
}

/// Where `path`, as seen from `base`, really is.
pub(super) fn real(base: &str, path: &str, scope: &Scope, files: &dyn Files) -> String {
    let written = if path.starts_with('/') { path.to_owned() } else { format!("{base}/{path}") };
    paths::resolve(files, &scope.workspace, &written, Follow::All).unwrap_or_else(|| paths::join(base, path))
}

/// The git directory behind a `.git` that is a link or a `gitdir:` file.
pub(super) fn follow_marker(marker: &str, scope: &Scope, files: &dyn Files) -> Option<String> {
    match files.read_text(marker, POINTER_BYTES) {
        Some(text) => Some(real(paths::parent(marker)?, text.strip_prefix("gitdir:")?.trim(), scope, files)),
        None => Some(real("/", marker, scope, files)),
    }
}

fn pointer(git_dir: &str, name: &str, scope: &Scope, files: &dyn Files) -> Option<String> {
    let text = files.read_text(&paths::join(git_dir, name), POINTER_BYTES)?;
    Some(real(git_dir, text.trim(), scope, files))
}

fn is_git_dir(dir: &str, files: &dyn Files) -> bool {
    ["HEAD", "objects"].iter().all(|name| files.kind(&paths::join(dir, name)).is_some())
}
