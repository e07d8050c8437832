use super::{Machine, Meta};
use crate::ports::{Entry, FileKind, Files, Stat};

impl From<Meta> for Stat {
    fn from(Meta { kind, size, links, inode, changed_ns, .. }: Meta) -> Self {
        Self { kind, size, links, inode, changed_ms: changed_ns as f64 / 1e6 }
    }
}

/// The read-only view of a [`Machine`].
pub struct MachineFiles<'a>(pub &'a dyn Machine);

impl Files for MachineFiles<'_> {
    fn stat(&self, path: &str) -> Option<Stat> {
        self.0.stat(path.as_bytes()).ok().map(Stat::from)
    }

    fn read_link(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.0.read_link(path.as_bytes()).ok()?).into_owned())
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        let mut names = self.0.list(dir.as_bytes()).ok()?;
        names.sort_unstable();
        let entry = |name: &Vec<u8>| {
            let kind = self.0.stat(&[dir.as_bytes(), b"/", name].concat()).ok()?.kind;
            Some(Entry { name: String::from_utf8_lossy(name).into_owned(), kind })
        };
        Some(names.iter().filter_map(entry).collect())
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        (self.kind(path)? == FileKind::File).then(|| self.0.read(path.as_bytes(), 0, limit).ok())?
    }
}
