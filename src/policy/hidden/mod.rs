//! Which paths are kept from the model.

mod check;
mod names;

use std::borrow::Cow;

pub(super) use check::check;

use crate::{
    paths::{self, Follow, glob},
    ports::{FileKind, Files},
    settings::Scope,
};

/// Enough of a `.pem` or `.key` file to tell what it is.
const KEY_FILE_SAMPLE: usize = 1 << 20;

/// Why a path is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    HiddenPaths,
    Store,
    DenyReadPaths,
    FolderName,
    FileName,
}

/// The settings about hidden paths, ready to be matched.
#[derive(Clone, Debug)]
pub struct Hidden {
    /// Whole subtrees, as configured and as their links led when the settings were read.
    trees: Vec<(String, Cause)>,
    /// Protected folders inside one of `denyReadPaths`: a workspace in `~/.config/nvim` stays readable.
    carved_out: Vec<String>,
    allow: Vec<String>,
    programs_may_read: Vec<String>,
    extra_names: Vec<String>,
    extra_folders: Vec<String>,
    home: String,
    ignores_case: bool,
}

impl Hidden {
    pub fn new(scope: &Scope) -> Self {
        let settings = &scope.settings;
        let lists = [(&settings.hidden_paths, Cause::HiddenPaths), (&settings.deny_read_paths, Cause::DenyReadPaths)];
        let mut trees = vec![(scope.store_dir.clone(), Cause::Store)];
        trees.extend((scope.state_dir != scope.store_dir).then(|| (scope.state_dir.clone(), Cause::Store)));
        for (list, cause) in lists {
            trees.extend(list.iter().flat_map(|path| scope.spellings(path)).map(|path| (path, cause)));
        }
        let is_inside_denied = |root: &&String| {
            trees
                .iter()
                .any(|(tree, cause)| *cause == Cause::DenyReadPaths && tree != *root && paths::is_within(root, tree))
        };
        // A bare name stays one, and matches in any folder.
        let patterns = |list: &[String]| -> Vec<String> {
            let spellings =
                |entry: &String| if entry.contains('/') { scope.spellings(entry) } else { vec![entry.clone()] };
            list.iter().flat_map(spellings).collect()
        };
        let lower_case = |list: &[String]| list.iter().map(|name| name.to_lowercase()).collect();
        Self {
            carved_out: scope.protected.iter().filter(is_inside_denied).cloned().collect(),
            trees,
            allow: patterns(&settings.allow),
            programs_may_read: patterns(&settings.programs_may_read),
            extra_names: lower_case(&settings.extra_name_rules),
            extra_folders: lower_case(&settings.extra_dir_segments),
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

    /// The subtrees that are hidden whole: the store, `hiddenPaths` and `denyReadPaths`. They need not exist.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.trees.iter().map(|(tree, _)| tree.as_str())
    }

    /// Whether `path` lies in `hiddenPaths` or the store, which no grant opens.
    pub fn is_sealed(&self, path: &str) -> bool {
        matches!(self.tree_cause(path), Some(Cause::HiddenPaths | Cause::Store))
    }

    /// Whether `programsMayRead` lets programs open this hidden file.
    pub fn programs_may_read(&self, path: &str) -> bool {
        self.tree_cause(path) != Some(Cause::Store)
            && self.programs_may_read.iter().any(|pattern| self.matches(pattern, path))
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
            && !self.extra_names.iter().any(|pattern| glob::matches(pattern, &name))
            && text().is_some_and(|text| text.contains("-----BEGIN ") && !text.contains("PRIVATE KEY"))
    }

    fn cause(&self, path: &str) -> Option<Cause> {
        // Backups, snapshots and `/proc/1/root` show the home folder again under a longer path.
        let is_second_view =
            ["/Volumes/", "/System/Volumes/", "/proc/", "/mnt/", "/media/"].iter().any(|top| path.starts_with(top));
        let first_view = is_second_view.then(|| path.find(&self.home)).flatten().map(|start| &path[start..]);
        self.tree_cause(path).or_else(|| self.tree_cause(first_view?)).or_else(|| self.name_cause(path))
    }

    fn tree_cause(&self, path: &str) -> Option<Cause> {
        let carved_out = self.carved_out.iter().find(|root| self.matches(root, path));
        let applies = |(tree, cause): &&(String, Cause)| {
            self.matches(tree, path)
                && !(*cause == Cause::DenyReadPaths && carved_out.is_some_and(|root| paths::is_within(root, tree)))
        };
        self.trees.iter().find(applies).map(|(_, cause)| *cause)
    }

    fn name_cause(&self, path: &str) -> Option<Cause> {
        let lower = lower_case(path);
        let is_listed = |patterns: &[String], name: &str| patterns.iter().any(|pattern| glob::matches(pattern, name));
        let mut upwards = lower.rsplit('/');
        let (name, folder) = (upwards.next().unwrap_or_default(), upwards.next().unwrap_or_default());
        let is_environment = name == "environ" && path.starts_with("/proc/") && folder != "self";
        let cause = if lower.split('/').any(|name| names::is_folder(name) || is_listed(&self.extra_folders, name)) {
            Cause::FolderName
        } else if names::is_file(folder, name) || is_listed(&self.extra_names, name) || is_environment {
            Cause::FileName
        } else {
            return None;
        };
        (!self.allow.iter().any(|pattern| self.matches(pattern, path))).then_some(cause)
    }

    /// `pattern` is a name, which any component may match, or a path, which covers all below it. Both may be globs.
    fn matches(&self, pattern: &str, path: &str) -> bool {
        let (pattern, path) =
            if self.ignores_case { (lower_case(pattern), lower_case(path)) } else { (pattern.into(), path.into()) };
        if !pattern.starts_with('/') {
            return path.split('/').any(|name| glob::matches(&pattern, name));
        }
        paths::is_within(&path, &pattern)
            || pattern.contains(['*', '?'])
                && paths::ancestors(&path).any(|path| glob::matches(&pattern.replace("/**/", "/*"), path))
    }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        text.into()
    } else {
        text.to_lowercase().into()
    }
}
