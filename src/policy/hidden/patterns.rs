//! The entries of the settings that name paths.

use std::borrow::Cow;

use crate::paths::{self, glob};

#[derive(Clone, Debug)]
pub enum Pattern {
    /// Covers all at or below it.
    Path(String),
    /// The same, with wildcards.
    Glob(String),
    /// A name or glob that any component may match.
    Name(String),
}

impl Pattern {
    pub fn new(entry: &str) -> Self {
        match (entry.starts_with('/'), entry.contains(['*', '?'])) {
            (true, false) => Self::Path(entry.into()),
            (true, true) => Self::Glob(entry.replace("/**/", "/*")),
            (false, _) => Self::Name(entry.into()),
        }
    }

    pub fn matches(&self, path: &str) -> bool {
        match self {
            Self::Path(dir) => paths::is_within(path, dir),
            Self::Glob(pattern) => paths::ancestors(path).any(|path| glob::matches(pattern, path)),
            Self::Name(pattern) => path.split('/').any(|name| glob::matches(pattern, name)),
        }
    }
}

pub fn lower_case(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    match is_lower {
        true => text.into(),
        false if text.is_ascii() => text.to_ascii_lowercase().into(),
        false => text.to_lowercase().into(),
    }
}

/// `path` as the volume compares it.
pub fn folded(path: &str, ignores_case: bool) -> Cow<'_, str> {
    if ignores_case { lower_case(path) } else { path.into() }
}
