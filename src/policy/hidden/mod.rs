//! Which paths are kept from the model.

mod check;
mod names;
mod patterns;

pub(super) use check::check;
use patterns::{Pattern, folded, lower_case};

use crate::{
    paths::{self, Follow, glob},
    ports::{FileKind, Files},
    programs,
    settings::Scope,
};

/// Enough of a `.pem` or `.key` file to tell what it is.
const KEY_FILE_SAMPLE: usize = 1 << 20;

/// Backups, snapshots and `/proc/1/root` show the home folder again, under a longer path.
const SECOND_VIEWS: &[&str] = &["/Volumes/", "/System/Volumes/", "/proc/", "/mnt/", "/media/"];

/// Why a path is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    HiddenPaths,
    Store,
    DenyReadPaths,
    FolderName,
    FileName,
}

/// A subtree that is hidden whole.
#[derive(Clone, Debug)]
struct Tree {
    path: String,
    cause: Cause,
    pattern: Pattern,
    /// Protected folders in one of `denyReadPaths`: a workspace in `~/.config/nvim` stays readable.
    except: Vec<Pattern>,
}

/// The settings about hidden paths, ready to be matched.
#[derive(Clone, Debug)]
pub struct Hidden {
    trees: Vec<Tree>,
    allow: Vec<Pattern>,
    programs_may_read: Vec<Pattern>,
    extra_names: Vec<String>,
    extra_folders: Vec<String>,
    workspace: String,
    home: String,
    ignores_case: bool,
}

impl Hidden {
    pub fn new(scope: &Scope) -> Self {
        let settings = &scope.settings;
        let pattern = |entry: &String| Pattern::new(&folded(entry, scope.ignores_case));
        let mut own_dirs = vec![scope.store_dir.clone(), scope.state_dir.clone()];
        own_dirs.dedup();
        let mut trees = Vec::new();
        for (list, cause) in [
            (&own_dirs, Cause::Store),
            (&settings.hidden_paths, Cause::HiddenPaths),
            (&settings.deny_read_paths, Cause::DenyReadPaths),
        ] {
            for path in list.iter().flat_map(|path| scope.spellings(path)) {
                let is_excepted =
                    |root: &&String| cause == Cause::DenyReadPaths && **root != path && scope.contains(&path, root);
                let except = scope.protected.iter().filter(is_excepted).map(pattern).collect();
                trees.push(Tree { pattern: pattern(&path), path, cause, except });
            }
        }
        // A bare name stays one, and matches in any folder.
        let spellings = |entry: &String| if entry.contains('/') { scope.spellings(entry) } else { vec![entry.clone()] };
        let patterns = |list: &[String]| list.iter().flat_map(spellings).map(|entry| pattern(&entry)).collect();
        let names = |list: &[String]| list.iter().map(|name| name.to_lowercase()).collect();
        Self {
            trees,
            allow: patterns(&settings.allow),
            programs_may_read: patterns(&settings.programs_may_read),
            extra_names: names(&settings.extra_name_rules),
            extra_folders: names(&settings.extra_dir_segments),
            workspace: scope.workspace.clone(),
            home: scope.home.clone(),
            ignores_case: scope.ignores_case,
        }
    }

    /// Whether `path` is hidden, looking at the disk where its name leaves a doubt. Links are not followed.
    pub fn covers(&self, path: &str, files: &dyn Files) -> bool {
        self.cause_on_disk(path, files).is_some()
    }

    /// Like [`Hidden::covers`], for `path` and for where it leads.
    pub fn covers_target(&self, path: &str, files: &dyn Files) -> bool {
        self.covers(path, files)
            || paths::resolve(files, "/", path, Follow::All).is_some_and(|real| self.covers(&real, files))
    }

    /// Whether a file at `path` would be hidden, by its path alone.
    pub fn covers_file(&self, path: &str) -> bool {
        self.cause(path).is_some()
    }

    /// Whether a folder at `path` would be hidden, by its path alone.
    pub fn covers_dir(&self, path: &str) -> bool {
        self.cause(path).is_some_and(|cause| cause != Cause::FileName)
    }

    /// The store, `hiddenPaths` and `denyReadPaths`, and where their links led when the settings were read.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.trees.iter().map(|tree| tree.path.as_str())
    }

    /// Whether `path` lies in `hiddenPaths` or the store, which no grant opens.
    pub fn is_sealed(&self, path: &str) -> bool {
        matches!(self.tree_cause(path), Some(Cause::HiddenPaths | Cause::Store))
    }

    /// Whether programs may open this hidden file: it is in `programsMayRead`, or a key that a test suite brings along.
    pub fn programs_may_read(&self, path: &str) -> bool {
        let is_fixture =
            || paths::relative(path, &self.workspace).is_some_and(|path| names::is_test_key(&lower_case(path)));
        match self.cause(path) {
            Some(Cause::Store) => false,
            cause => self.is_among(&self.programs_may_read, path) || cause == Some(Cause::FileName) && is_fixture(),
        }
    }

    fn cause_on_disk(&self, path: &str, files: &dyn Files) -> Option<Cause> {
        let cause = self.cause(path)?;
        let is_innocent =
            cause == Cause::FileName && (files.kind(path) == Some(FileKind::Dir) || self.is_public(path, files));
        (!is_innocent).then_some(cause)
    }

    /// A `.pem` or `.key` file that holds only certificates or public keys.
    fn is_public(&self, path: &str, files: &dyn Files) -> bool {
        let name = lower_case(paths::name(path));
        let text = || files.read_text(path, KEY_FILE_SAMPLE);
        names::is_ambiguous(&name)
            && !is_listed(&self.extra_names, &name)
            && text().is_some_and(|text| text.contains("-----BEGIN ") && !text.contains("PRIVATE KEY"))
    }

    fn cause(&self, path: &str) -> Option<Cause> {
        let first_view = || {
            SECOND_VIEWS.iter().find(|top| path.starts_with(**top))?;
            self.tree_cause(&path[path.find(&self.home)?..])
        };
        self.tree_cause(path).or_else(first_view).or_else(|| self.name_cause(path))
    }

    fn tree_cause(&self, path: &str) -> Option<Cause> {
        let folded = folded(path, self.ignores_case);
        let found = self.trees.iter().find(|tree| tree.pattern.matches(&folded) && !self.is_among(&tree.except, path));
        found.map(|tree| tree.cause)
    }

    fn name_cause(&self, path: &str) -> Option<Cause> {
        let lower = lower_case(path);
        let name = paths::name(&lower);
        let folder = paths::parent(&lower).map_or("", paths::name);
        let is_environment = name == "environ" && path.starts_with("/proc/") && folder != "self";
        let cause = if lower.split('/').any(|name| names::is_folder(name) || is_listed(&self.extra_folders, name)) {
            Cause::FolderName
        } else if names::is_file(folder, name)
            || is_listed(&self.extra_names, name)
            || is_environment
            || self.is_login(path)
        {
            Cause::FileName
        } else {
            return None;
        };
        (!self.is_among(&self.allow, path)).then_some(cause)
    }

    fn is_login(&self, path: &str) -> bool {
        // Most paths lie in a project in the home folder, and need no look through the list.
        let in_home = paths::relative(path, &self.home).filter(|rest| rest.starts_with(['.', 'L', 'l']));
        in_home.is_some_and(|rest| programs::all_logins().any(|login| login.eq_ignore_ascii_case(rest)))
    }

    fn is_among(&self, patterns: &[Pattern], path: &str) -> bool {
        patterns.iter().any(|pattern| pattern.matches(&folded(path, self.ignores_case)))
    }
}

fn is_listed(globs: &[String], name: &str) -> bool {
    globs.iter().any(|pattern| glob::matches(pattern, name))
}
