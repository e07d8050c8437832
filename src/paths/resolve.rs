use super::relative;
use crate::ports::{FileKind, Files};

/// Linux gives up after as many.
const MOST_LINKS: usize = 40;

/// Whether a link in the last component is followed, as `cat` does, or meant itself, as by `rm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    All,
    Parents,
}

/// Where the kernel would end up for the absolute `path`, or `None` in a loop of links.
///
/// `path` must be as it was written, because `link/..` is not `.`. Components that do not exist are kept.
/// `real_dir` is a folder known to be free of links, such as the workspace, which saves looking at it again.
pub fn resolve(files: &dyn Files, real_dir: &str, path: &str, follow: Follow) -> Option<String> {
    let (mut real, rest) = match relative(path, real_dir) {
        Some(rest) => (real_dir.trim_end_matches('/').to_owned(), rest),
        None => (String::new(), path),
    };
    let mut rest = rest.to_owned();
    let mut at = 0;
    let mut links = 0;
    // Nothing can lie below a missing component, so the disk is left alone until `..` climbs out of it.
    let mut missing_depth = 0_usize;
    while at < rest.len() {
        let end = rest[at..].find('/').map_or(rest.len(), |slash| at + slash);
        let name = &rest[at..end];
        at = end + 1;
        match name {
            "" | "." => {}
            ".." => {
                real.truncate(real.rfind('/').unwrap_or(0));
                missing_depth = missing_depth.saturating_sub(1);
            }
            _ => {
                let parent_len = real.len();
                real.push('/');
                real.push_str(name);
                if end == rest.len() && follow == Follow::Parents {
                    break;
                }
                match if missing_depth == 0 { files.kind(&real) } else { None } {
                    None => missing_depth += 1,
                    Some(FileKind::Link) if !depends_on_process(&real) => {
                        links += 1;
                        let target = files.read_link(&real).filter(|_| links <= MOST_LINKS)?;
                        real.truncate(if target.starts_with('/') { 0 } else { parent_len });
                        rest = target + &rest[end..];
                        at = 0;
                    }
                    Some(FileKind::Link) => missing_depth += 1,
                    Some(_) => {}
                }
            }
        }
    }
    if real.is_empty() {
        real.push('/');
    }
    Some(real)
}

/// These links lead elsewhere for the command than they do for the host.
fn depends_on_process(link: &str) -> bool {
    matches!(link, "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/dev/fd" | "/proc/self" | "/proc/thread-self")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ports::MemoryFiles;

    fn real(path: &str, follow: Follow) -> Option<String> {
        let files = MemoryFiles::default();
        files.dir("/home/user/docs").link("/ws/out", "../home/user/docs").link("/ws/loop", "loop");
        files.link("/ws/dangling", "/etc/new").link("/dev/stdout", "/var/log/host");
        resolve(&files, "/ws", path, follow)
    }

    #[test]
    fn follows_links_as_the_kernel_does() {
        for (path, expected) in [
            ("/ws/out/new/file", "/home/user/docs/new/file"),
            ("/ws/out/../x", "/home/user/x"),
            ("/ws/missing/../out", "/home/user/docs"),
            ("/ws/dangling", "/etc/new"),
            ("/dev/stdout", "/dev/stdout"),
            ("/ws/..", "/"),
        ] {
            assert_eq!(real(path, Follow::All).as_deref(), Some(expected), "{path}");
        }
    }

    #[test]
    fn a_trailing_slash_follows_the_last_link() {
        assert_eq!(real("/ws/out", Follow::Parents).as_deref(), Some("/ws/out"));
        assert_eq!(real("/ws/out/", Follow::Parents).as_deref(), Some("/home/user/docs"));
    }

    #[test]
    fn a_loop_has_no_end() {
        assert_eq!(real("/ws/loop/x", Follow::All), None);
    }
}
