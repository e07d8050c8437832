//! Shell patterns: matching a name, and expanding against the disk.

use std::borrow::Cow;

use crate::ports::{FileKind, Files};

/// An expansion gives up after looking at as many entries, or finding as many paths.
const MOST_ENTRIES: usize = 20_000;
const MOST_MATCHES: usize = 256;

/// Whether `text` holds an unescaped `*`, `?`, bracket expression or extended group.
pub fn is_pattern(text: &str) -> bool {
    let mut rest = text;
    let mut closable = text.contains(']');
    while let Some(at) = rest.find(['*', '?', '[', '(', '\\']) {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        match rest.as_bytes()[at] {
            b'\\' => {
                rest = after.strip_prefix(|_| true).unwrap_or("");
                continue;
            }
            b'[' if closable && bracket(after, '\0').is_some() => return true,
            b'[' => closable = false,
            b'(' if !before.ends_with(['@', '!', '+']) => {}
            _ => return true,
        }
        rest = after;
    }
    false
}

/// Whether all of `name` matches, as in `case`: slashes and leading dots are not special.
///
/// An extended group such as `!(a|b)` counts as `*`, so it matches at least what bash's does.
pub fn matches(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern, name);
    // Only the latest star ever has to take more, so there is no exponential search.
    let mut latest_star = None;
    loop {
        if let Some(rest) = after_star(pattern) {
            if rest.is_empty() {
                return true;
            }
            pattern = rest;
            latest_star = Some((pattern, name));
            continue;
        }
        let mut letters = name.chars();
        let Some(letter) = letters.next() else { return pattern.is_empty() };
        (pattern, name) = match (after_letter(pattern, letter), &mut latest_star) {
            (Some(rest), _) => (rest, letters.as_str()),
            (None, Some((rest, taken))) => {
                *taken = taken.strip_prefix(|_| true).unwrap_or("");
                (*rest, *taken)
            }
            (None, None) => return false,
        };
    }
}

/// The pattern that matches only `text`.
pub fn escape(text: &str) -> Cow<'_, str> {
    const SPECIAL: [char; 5] = ['*', '?', '[', '(', '\\'];
    if !text.contains(SPECIAL) {
        return text.into();
    }
    text.chars().flat_map(|letter| SPECIAL.contains(&letter).then_some('\\').into_iter().chain([letter])).collect()
}

/// `pattern` without its backslashes: what the shell passes on when nothing matches.
pub fn unescape(pattern: &str) -> Cow<'_, str> {
    if !pattern.contains('\\') {
        return pattern.into();
    }
    let mut letters = pattern.chars();
    std::iter::from_fn(|| {
        letters.next().map(|first| if first == '\\' { letters.next().unwrap_or(first) } else { first })
    })
    .collect()
}

/// The paths that `pattern` names when the shell stands in `dir`, spelled and ordered as the shell would.
///
/// `None` if there are too many to list. With `dotglob`, wildcards match a leading dot too.
pub fn expand(files: &dyn Files, dir: &str, pattern: &str, dotglob: bool) -> Option<Vec<String>> {
    let on_disk = |path: &str| if path.starts_with('/') { path.to_owned() } else { format!("{dir}/{path}") };
    let mut paths = vec![String::new()];
    let mut entries_left = MOST_ENTRIES;
    let mut known_to_exist = true;
    for piece in pattern.split_inclusive('/') {
        let component = piece.trim_end_matches('/');
        let slash = &piece[component.len()..];
        if !is_pattern(component) {
            paths.iter_mut().for_each(|path| path.push_str(&unescape(piece)));
            known_to_exist = false;
            continue;
        }
        let shows_dots = dotglob || unescape(component).starts_with('.') || component.contains("(.");
        let mut found = Vec::new();
        for path in &paths {
            let entries = files.list(&on_disk(path)).unwrap_or_default();
            entries_left = entries_left.checked_sub(entries.len() + 1)?;
            let matching = (entries.iter())
                .filter(|entry| slash.is_empty() || matches!(entry.kind, FileKind::Dir | FileKind::Link))
                .filter(|entry| (shows_dots || !entry.name.starts_with('.')) && matches(component, &entry.name));
            found.extend(matching.map(|entry| format!("{path}{}{slash}", entry.name)));
            if found.len() > MOST_MATCHES {
                return None;
            }
        }
        paths = found;
        known_to_exist = slash.is_empty();
    }
    paths.retain(|path| known_to_exist || files.exists(&on_disk(path)));
    Some(paths)
}

/// What follows a leading `*` or extended group.
fn after_star(pattern: &str) -> Option<&str> {
    if let [b'*' | b'?' | b'+' | b'@' | b'!', b'(', ..] = pattern.as_bytes() {
        let mut depth = 0;
        let close = pattern.bytes().skip(1).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        if let Some(close) = close {
            return Some(&pattern[close + 2..]);
        }
    }
    pattern.strip_prefix('*')
}

/// What follows the pattern's first element, if that matches `letter`.
fn after_letter(pattern: &str, letter: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let matched = match rest.next()? {
        '?' => true,
        '[' => match bracket(rest.as_str(), letter) {
            Some((matched, rest)) => return matched.then_some(rest),
            None => letter == '[',
        },
        '\\' => rest.next().unwrap_or('\\') == letter,
        plain => plain == letter,
    };
    matched.then_some(rest.as_str())
}

/// Reads a bracket expression from after its `[`: whether it takes `letter`, and what follows. `None` if it is not closed.
fn bracket(text: &str, letter: char) -> Option<(bool, &str)> {
    let body = text.strip_prefix(['!', '^']).unwrap_or(text);
    let negated = body.len() < text.len();
    let mut rest = body;
    let mut found = false;
    loop {
        if let Some(after) = rest.strip_prefix(']').filter(|_| rest.len() < body.len()) {
            return Some((found != negated, after));
        }
        if let Some((class, after)) = named_class(rest) {
            found |= in_class(class, letter);
            rest = after;
            continue;
        }
        let (low, after) = member(rest)?;
        let (high, after) = match after.strip_prefix('-').filter(|end| !end.starts_with(']')) {
            Some(end) => member(end)?,
            None => (low, after),
        };
        found |= (low..=high).contains(&letter);
        rest = after;
    }
}

fn member(text: &str) -> Option<(char, &str)> {
    let mut letters = text.strip_prefix('\\').unwrap_or(text).chars();
    Some((letters.next()?, letters.as_str()))
}

fn named_class(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("[:")?;
    let (class, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_lowercase).count());
    Some((class, rest.strip_prefix(":]")?))
}

fn in_class(class: &str, letter: char) -> bool {
    match class {
        "alpha" => letter.is_alphabetic(),
        "alnum" => letter.is_alphanumeric(),
        "word" => letter.is_alphanumeric() || letter == '_',
        "digit" => letter.is_ascii_digit(),
        "xdigit" => letter.is_ascii_hexdigit(),
        "lower" => letter.is_lowercase(),
        "upper" => letter.is_uppercase(),
        "space" => letter.is_whitespace(),
        "blank" => matches!(letter, ' ' | '\t'),
        "punct" => letter.is_ascii_punctuation(),
        "cntrl" => letter.is_control(),
        "graph" => !letter.is_control() && !letter.is_whitespace(),
        "print" => !letter.is_control(),
        "ascii" => letter.is_ascii(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ports::MemoryFiles;

    #[test]
    fn matches_as_case_does() {
        for (pattern, yes, no) in [
            ("*.env", ".env", "a.envy"),
            ("a*b*c", "abxbxc", "abxcx"),
            (".e?v", ".eñv", ".ev"),
            ("[a-c]x", "bx", "dx"),
            ("[!a-c]x", "dx", "bx"),
            ("[]a-]", "-", "b"),
            ("[[:digit:]_]*", "1a", "a1"),
            (r"\*", "*", "a"),
            ("a[b", "a[b", "ab"),
            ("@(a|b).rs", "a.rs", "a.py"),
            ("", "", "a"),
        ] {
            assert!(matches(pattern, yes) && !matches(pattern, no), "{pattern}");
        }
        assert!(!matches(&format!("{}b", "a*".repeat(100)), &"a".repeat(200)));
    }

    #[test]
    fn tells_patterns_from_names() {
        assert!(["*", "a?", "[ab]", "!(a)", r"\[*"].into_iter().all(is_pattern));
        assert!(!["a", "[", "[]", r"\*", "app/(auth)", &escape("[id]*@(a)")].into_iter().any(is_pattern));
        assert_eq!(unescape(&escape(r"[id]\*")), r"[id]\*");
    }

    #[test]
    fn expands_against_the_disk() {
        let files = MemoryFiles::default();
        files.file("/ws/.env", "").file("/ws/a/x.rs", "").file("/ws/b/y.rs", "").file("/ws/c", "");
        let found = |pattern, dotglob| expand(&files, "/ws", pattern, dotglob).unwrap();
        assert_eq!(found("*", false), ["a", "b", "c"]);
        assert_eq!(found("*v", true), [".env"]);
        assert_eq!(found(".e*", false), [".env"]);
        assert_eq!(found("./*/", false), ["./a/", "./b/"]);
        assert_eq!(found("/ws/*/x.rs", false), ["/ws/a/x.rs"]);
        assert!(found("*.py", false).is_empty());
    }

    #[test]
    fn gives_up_on_too_many_matches() {
        let files = MemoryFiles::default();
        files.link("/ws/a", ".").link("/ws/b", ".");
        assert_eq!(expand(&files, "/ws", &"*/".repeat(30), false), None);
    }
}
