//! Text of which parts are only known at run time.
//!
//! Each such part is one character, from those that Unicode sets aside for a program's own use. So text with holes is
//! joined, split, put in a file and parsed again like any other.

use std::borrow::Cow;

use crate::paths::{self, glob};

/// Anything at all.
pub const ANY: char = '\u{FDD0}';
/// Any number of path components, or none. Never `..`.
pub const DIRS: char = '\u{FDD1}';
/// Some name, number or date.
pub const NAME: char = '\u{FDD2}';
/// Every name there is: a wildcard that was not expanded.
pub const STAR: char = '\u{FDD3}';
/// The process id of one of the shell's own jobs.
pub const JOB: char = '\u{FDD4}';

/// The kernel refuses a longer path.
pub const LONGEST_PATH: usize = 4096;

pub fn is_hole(letter: char) -> bool {
    (ANY..=JOB).contains(&letter)
}

pub fn known_start(text: &str) -> &str {
    if text.is_ascii() { text } else { text.split(is_hole).next().unwrap_or(text) }
}

pub fn is_exact(text: &str) -> bool {
    known_start(text).len() == text.len()
}

pub fn fill<'a>(text: &'a str, filler: &str) -> Cow<'a, str> {
    if is_exact(text) { text.into() } else { text.replace(is_hole, filler).into() }
}

/// Whether `text` is a relative path that stays below where it starts.
pub fn stays_below(text: &str) -> bool {
    !text.starts_with('/') && !text.contains(ANY) && climbs(text) == 0
}

/// How many folders above its start the relative `path` may reach.
pub fn climbs(path: &str) -> usize {
    let (mut depth, mut lowest) = (0_isize, 0);
    for name in path.split('/') {
        depth += match name {
            ".." => -1,
            "." => 0,
            _ => isize::from(!name.trim_matches(DIRS).is_empty()),
        };
        lowest = lowest.min(depth);
    }
    lowest.unsigned_abs()
}

/// The text that stands for all that `pattern` matches.
pub fn from_pattern(pattern: &str) -> String {
    let mut text = String::new();
    for component in pattern.split_inclusive('/') {
        let mut rest = component;
        while let Some(first) = rest.chars().next() {
            let (letter, length) = match first {
                '\\' => rest[1..].chars().next().map_or(('\\', 1), |next| (next, 1 + next.len_utf8())),
                '*' | '?' | '+' | '@' | '!' if rest[1..].starts_with('(') => (NAME, rest.rfind(')').unwrap_or(1) + 1),
                '*' if rest.starts_with("**/") => (DIRS, 2),
                '*' => (STAR, 1),
                '?' => (NAME, 1),
                '[' => rest.rfind(']').map_or(('[', 1), |close| (NAME, close + 1)),
                _ => (first, first.len_utf8()),
            };
            text.push(letter);
            rest = &rest[length..];
        }
    }
    text
}

/// The pattern that matches whatever `name` turns out to be.
pub fn to_pattern(name: &str) -> String {
    glob::escape(name).replace([NAME, JOB], "?*").replace(is_hole, "*")
}

/// One text that stands for each of the words in `texts`.
pub fn cover<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> String {
    match texts.clone().next() {
        Some(first) if texts.clone().all(|text| text == first) => first.into(),
        _ => cover_paths(&texts.flat_map(str::split_whitespace).collect::<Vec<_>>()),
    }
}

/// One path that stands for all of `paths`: somewhere below the folder that they share.
pub fn cover_paths(paths: &[&str]) -> String {
    let Some(first) = paths.first() else { return String::new() };
    if paths.iter().all(|path| path == first) {
        return (*first).into();
    }
    if first.len() > LONGEST_PATH {
        return ANY.into();
    }
    if paths.iter().all(|path| !path.contains(['/', ANY, DIRS]) && !matches!(*path, "." | "..")) {
        return NAME.into();
    }
    // Paths that `mktemp` made are not all that is in their folder.
    if let Some(stem) = first.rfind("XXX").map(|at| &first[..at + 3])
        && paths.iter().all(|path| path.strip_prefix(stem).is_some_and(|rest| !rest.contains(['/', ANY, DIRS])))
    {
        return format!("{stem}{NAME}");
    }
    let is_shared = |dir: &&str| paths.iter().all(|path| paths::is_within(path, dir));
    let known = if is_exact(first) { Some(*first) } else { paths::parent(known_start(first)) };
    let shared = known.into_iter().flat_map(paths::ancestors).find(is_shared).unwrap_or("");
    let below =
        || paths.iter().map(|path| paths::relative(path, shared).filter(|_| !shared.is_empty()).unwrap_or(path));
    let climbed = below().map(climbs).max().unwrap_or(0);
    let hole = if below().any(|rest| rest.contains(ANY)) { ANY } else { DIRS };
    match shared {
        "/" => ANY.into(),
        _ if shared.starts_with('/') => paths::join(shared, &format!("{}{hole}", "../".repeat(climbed))),
        _ if !below().all(stays_below) => ANY.into(),
        "" => hole.into(),
        _ => format!("{shared}/{hole}"),
    }
}

/// `path` as the shell reads it when it stands in `dir`, with nothing worked out.
pub fn absolute(dir: &str, path: &str) -> String {
    if path.starts_with(['/', ANY]) { path.into() } else { [dir.trim_end_matches('/'), "/", path].concat() }
}

/// Works out `.` and `..`, unless a hole hides how deep the path is.
pub fn tidy(path: &str) -> String {
    if path.contains([ANY, DIRS]) { path.into() } else { paths::join("/", path) }
}

pub fn basename(path: &str) -> String {
    let name = paths::name(path.trim_end_matches('/'));
    match name.rsplit_once([ANY, DIRS]) {
        Some((_, end)) => format!("{NAME}{end}"),
        None if name.is_empty() && !path.is_empty() => "/".into(),
        None => name.into(),
    }
}

pub fn dirname(path: &str) -> String {
    let trimmed = path.trim_end_matches('/');
    match paths::name(trimmed) {
        name if name.contains(ANY) => trimmed[..trimmed.rfind(ANY).unwrap_or(0) + ANY.len_utf8()].into(),
        name if name.contains(DIRS) => format!("{trimmed}/.."),
        _ => paths::parent(trimmed).unwrap_or(if path.starts_with('/') { "/" } else { "." }).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cover_holds_every_path() {
        for (paths, expected) in [
            (["/ws/a/x", "/ws/a"], format!("/ws/a/{DIRS}")),
            (["/ws/a", "/ws-old"], ANY.into()),
            (["/ws/a/b", &format!("/ws/a/{DIRS}/..")], format!("/ws/{DIRS}")),
            (["src/a", "src/b/c"], format!("src/{DIRS}")),
            (["a/b", "."], DIRS.into()),
            (["1", "2"], NAME.into()),
            (["a", ".."], ANY.into()),
            (["/ws/a", "b"], ANY.into()),
            (["b", "/ws/a"], ANY.into()),
        ] {
            assert_eq!(cover_paths(&paths), expected, "{paths:?}");
        }
    }

    #[test]
    fn a_pattern_survives_as_holes() {
        assert_eq!(to_pattern(&from_pattern(r"*.[ch]\?")), r"*.?*\?");
    }
}
