//! The files whose contents git prints, from the work tree or from history.

use super::{Run, config::is_true};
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
        let is_literal = self.has_mode("--literal-pathspecs", "GIT_LITERAL_PATHSPECS");
        let (magic, path) = if is_literal { (Vec::new(), written) } else { split_magic(written) };
        if magic.contains(&"exclude") {
            return Some(Pathspec::Exclusion);
        }
        let base = match () {
            () if path.starts_with('/') => "/".into(),
            () if magic.contains(&"top") => self.work_tree()?,
            () => self.dir.clone()?,
        };
        let ignores_case = magic.contains(&"icase") || self.has_mode("--icase-pathspecs", "GIT_ICASE_PATHSPECS");
        let has_wildcards =
            !is_literal && !magic.contains(&"literal") && (glob::is_pattern(path) || path.contains('\\'));
        let whole = paths::join(&base, path);
        if !ignores_case && !has_wildcards {
            return Some(Pathspec::Path(whole));
        }
        // Git resolves `..` before it matches anything.
        let start = paths::ancestors(&base).find(|dir| paths::is_within(&whole, dir))?;
        let is_open = |letter| ignores_case || "*?[\\".contains(letter);
        let Some(open) = whole.get(start.len()..)?.find(|letter| letter != '/' && is_open(letter)) else {
            return Some(Pathspec::Path(whole));
        };
        let dir = paths::join("/", whole[..start.len() + open].rsplit_once('/')?.0);
        let name = paths::name(&whole);
        Some(Pathspec::Pattern { dir, name: if ignores_case { name.to_lowercase() } else { name.into() } })
    }

    /// Whether git's own flag, or the variable that stands for it, is given.
    fn has_mode(&self, flag: &str, variable: &str) -> bool {
        self.invocation.has(flag) || self.context.exported(variable).flatten().is_some_and(is_true)
    }

    pub(super) fn follows_dashes(&self, value: Value) -> bool {
        let dashes = *self.dashes.get_or_init(|| self.args.iter().position(|arg| arg.complete && arg.text == "--"));
        dashes.is_some_and(|dashes| value.index() > Some(dashes))
    }
}

/// The magic words of a pathspec, short ones spelt out, and its path.
fn split_magic(written: &str) -> (Vec<&str>, &str) {
    let Some(rest) = written.strip_prefix(':') else { return (Vec::new(), written) };
    if let Some((words, path)) = rest.strip_prefix('(').and_then(|long| long.split_once(')')) {
        return (words.split(',').collect(), path);
    }
    let (signs, path) = rest.split_at(rest.find(|sign| !"/!^".contains(sign)).unwrap_or(rest.len()));
    let words = signs.chars().map(|sign| if sign == '/' { "top" } else { "exclude" });
    (words.collect(), path.strip_prefix(':').unwrap_or(path))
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
