//! The paths that `disposablePaths` names.

use super::Scope;
use crate::{
    paths::{self, Follow, glob},
    ports::Files,
};

/// Absolute patterns.
#[derive(Clone, Debug, Default)]
pub struct Disposable(Vec<String>);

impl Disposable {
    pub(super) fn new(scope: &Scope, files: &dyn Files) -> Self {
        let pattern = |entry: &String| {
            let absolute = scope.absolute(entry);
            let start = match paths::is_within(&absolute, &scope.workspace) {
                true => &scope.workspace,
                false => paths::ancestors(&absolute).find(|start| !glob::is_pattern(start)).unwrap_or("/"),
            };
            // The agent can make links in a protected folder, and must not open their targets that way.
            let real = paths::resolve(files, "/", start, Follow::All).filter(|_| scope.protected_root(start).is_none());
            let rest = paths::relative(&absolute, start).unwrap_or_default();
            paths::join(&glob::escape(real.as_deref().unwrap_or(start)), rest)
        };
        Self(scope.settings.disposable_paths.iter().flatten().map(pattern).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self, path: &str) -> bool {
        let split = |path| str::split(path, '/').filter(|name| !name.is_empty()).collect::<Vec<_>>();
        self.0.iter().any(|pattern| matches_names(&split(pattern), &split(path)))
    }

    /// The matches that exist outside the protected folders. The disk is not searched, so `**` spans one folder at most.
    pub fn outside(&self, scope: &Scope, files: &dyn Files) -> Vec<String> {
        let patterns = self.0.iter().filter(|pattern| scope.protected_root(&glob::unescape(pattern)).is_none());
        let depths = patterns.flat_map(|pattern| [pattern.clone(), pattern.replace("/**", "")]);
        let matches = depths.flat_map(|pattern| glob::expand(files, "/", &pattern, true).unwrap_or_default());
        matches.filter(|path| paths::resolve(files, "/", path, Follow::All).as_ref() == Some(path)).collect()
    }
}

fn matches_names(pattern: &[&str], names: &[&str]) -> bool {
    match (pattern, names) {
        ([], _) => names.is_empty(),
        (["**", rest @ ..], _) => (0..=names.len()).any(|skip| matches_names(rest, &names[skip..])),
        ([first, rest @ ..], [name, below @ ..]) => glob::matches(first, name) && matches_names(rest, below),
        _ => false,
    }
}
