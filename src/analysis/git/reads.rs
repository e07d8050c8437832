//! The files whose contents git prints, from the work tree or from history.

use super::Run;
use crate::{
    analysis::code::{Found, Target},
    effects::{Access, Action, Place},
    paths::{self, glob},
    programs::Value,
};

/// What a pathspec stands for.
pub enum Pathspec {
    Path(String),
    /// Paths below `dir` whose last component matches `name`.
    Pattern {
        dir: String,
        name: String,
    },
    Exclusion,
}

impl Run<'_> {
    pub(super) fn shows_contents(&mut self) {
        if let Some(work_tree) = self.work_tree() {
            self.findings.push(Found::Read(Target::Path(work_tree), Access::Search).into());
        }
        for lines in self.flag_values("-L", false) {
            if let Some(path) = self.arg(lines).text.rsplit_once(':').and_then(|(_, path)| self.spelt(path)) {
                self.findings.push(Found::Read(Target::Path(path), Access::Search).into());
            }
        }
    }

    /// A revision, a pathspec or `REV:path`. A revision is taken for a path, which is harmless.
    pub(super) fn shown(&mut self, value: Value) {
        let arg = self.arg(value);
        if !arg.complete {
            return self.read(value, Access::Search);
        }
        let object = object_path(arg.text).filter(|_| !self.follows_dashes(value));
        let found = match object.map_or_else(|| self.pathspec(arg.text), |path| self.object(path)) {
            Some(Pathspec::Path(path)) => Found::Read(Target::Path(path), Access::Search),
            Some(Pathspec::Pattern { dir, name }) => {
                Found::Action(Action::Read { place: Place::Within { dir, name: Some(name) }, access: Access::Search })
            }
            Some(Pathspec::Exclusion) => return,
            None => {
                let name = Some(paths::name(object.unwrap_or(arg.text)).into());
                Found::Action(Action::Read {
                    place: Place::Unknown { word: arg.text.into(), name },
                    access: Access::Search,
                })
            }
        };
        self.findings.push(found.into());
    }

    fn object(&self, path: &str) -> Option<Pathspec> {
        let is_relative = path.starts_with("./") || path.starts_with("../");
        let base = if is_relative { self.dir.clone() } else { self.work_tree() };
        Some(Pathspec::Path(paths::join(&base?, path)))
    }

    /// `None` if the folder that it starts from is not known.
    pub(super) fn pathspec(&self, written: &str) -> Option<Pathspec> {
        let (magic, path) = match written.strip_prefix(':') {
            Some(long) if long.starts_with('(') => long.split_once(')').unwrap_or((long, "")),
            Some(short) => short.split_at(short.find(|sign| !"/!^:".contains(sign)).unwrap_or(short.len())),
            None => ("", written),
        };
        if magic.contains(['!', '^']) || magic.contains("exclude") {
            return Some(Pathspec::Exclusion);
        }
        let base = match () {
            () if path.starts_with('/') => "/".into(),
            () if magic.contains('/') || magic.contains("top") => self.work_tree()?,
            () => self.dir.clone()?,
        };
        if magic.contains("icase") {
            return Some(Pathspec::Pattern { dir: base, name: paths::name(path).to_lowercase() });
        }
        if magic.contains("literal") || !glob::is_pattern(path) {
            return Some(Pathspec::Path(paths::join(&base, path)));
        }
        let fixed = &path[..path.find(['*', '?', '[']).unwrap_or(0)];
        let dir = paths::join(&base, fixed.rsplit_once('/').map_or("", |(dir, _)| dir));
        Some(Pathspec::Pattern { dir, name: paths::name(path).into() })
    }

    pub(super) fn follows_dashes(&self, value: Value) -> bool {
        let dashes = *self.dashes.get_or_init(|| self.args.iter().position(|arg| arg.complete && arg.text == "--"));
        dashes.is_some_and(|dashes| value.index() > Some(dashes))
    }
}

/// The path in `REV:path`, `:path` or `:STAGE:path`. A colon in `@{…}` is part of the revision.
fn object_path(word: &str) -> Option<&str> {
    let after_braces = word.find("@{").and_then(|_| word.split_once('}')).map_or(word, |(_, rest)| rest);
    let (_, path) = after_braces.split_once(':')?;
    if !word.starts_with(':') {
        return Some(path);
    }
    let staged = ["0:", "1:", "2:", "3:"].iter().find_map(|stage| path.strip_prefix(stage));
    staged.or(Some(path).filter(|path| !path.starts_with(['/', '!', '^', '('])))
}
