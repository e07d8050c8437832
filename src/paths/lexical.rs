//! Operations that never look at the disk. Their paths are absolute, with no trailing slash.

/// `path` as seen from `base`, with `.`, `..` and repeated slashes worked out.
pub fn join(base: &str, path: &str) -> String {
    let mut joined = String::with_capacity(base.len() + path.len() + 1);
    if !path.starts_with('/') {
        joined.push_str(base.trim_end_matches('/'));
    }
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            _ => {
                joined.push('/');
                joined.push_str(name);
            }
        }
    }
    if joined.is_empty() {
        joined.push('/');
    }
    joined
}

/// The part of `path` below `dir`: empty for `dir` itself, `None` for a path elsewhere.
pub fn relative<'a>(path: &'a str, dir: &str) -> Option<&'a str> {
    match path.strip_prefix(dir.trim_end_matches('/'))? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether `path` is `dir` or lies below it.
pub fn is_within(path: &str, dir: &str) -> bool {
    relative(path, dir).is_some()
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Whether the name is that of a dotenv file or of a template for one. Which of them are hidden is for the policy to say.
pub fn is_dotenv(path: &str) -> bool {
    name(path).contains(".env")
}

/// The folder that holds `path`. The root has none.
pub fn parent(path: &str) -> Option<&str> {
    match path.rsplit_once('/')? {
        ("", "") => None,
        ("", _) => Some("/"),
        (parent, _) => Some(parent),
    }
}

/// `path` itself, then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_and_tidies() {
        assert_eq!(join("/ws", "a/./b//../c/"), "/ws/a/c");
        assert_eq!(join("/ws", "/etc"), "/etc");
        assert_eq!(join("/ws", "../../.."), "/");
        assert_eq!(join("/", "a"), "/a");
    }

    #[test]
    fn a_shared_prefix_is_not_containment() {
        assert!(is_within("/ws", "/ws") && is_within("/ws/a", "/ws") && is_within("/ws", "/") && is_within("/", "/"));
        assert!(!is_within("/ws-old/a", "/ws"));
    }

    #[test]
    fn ancestors_end_at_the_root() {
        assert_eq!(ancestors("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }
}
