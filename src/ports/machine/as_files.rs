use super::Machine;
use crate::ports::{Entry, FileKind, Files, Stat};

/// The read-only view of a [`Machine`].
pub struct MachineFiles<'a>(pub &'a dyn Machine);

impl Files for MachineFiles<'_> {
    fn stat(&self, path: &str) -> Option<Stat> {
        let meta = self.0.stat(path.as_bytes()).ok()?;
        let changed_ms = meta.changed_ns as f64 / 1e6;
        Some(Stat { kind: meta.kind, size: meta.size, links: meta.links, inode: meta.inode, changed_ms })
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
