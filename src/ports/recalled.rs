//! Files that are asked each question only once. A look at the disk costs more than judging a whole simple command.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use super::{Entry, FileKind, Files, Stat};

/// Longer files are read again, so that memory does not grow with all that a call mentions.
const LONGEST_KEPT: usize = 1 << 16;

/// It lives for one answer, so that a changed file or link is never missed.
pub struct Recalled<'a> {
    files: &'a dyn Files,
    known: RefCell<FxHashMap<Box<str>, Known>>,
    looks: Cell<usize>,
}

#[derive(Default)]
struct Known {
    kind: Option<Option<FileKind>>,
    entries: Option<Option<Rc<[Entry]>>>,
    /// All of the file.
    bytes: Option<Option<Vec<u8>>>,
}

impl<'a> Recalled<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, known: RefCell::default(), looks: Cell::new(0) }
    }

    /// How often the disk has been asked since this was last called.
    pub fn take_looks(&self) -> usize {
        self.looks.take()
    }

    fn disk(&self) -> &dyn Files {
        self.looks.set(self.looks.get() + 1);
        self.files
    }

    fn note(&self, path: &str, learn: &mut dyn FnMut(&mut Known)) {
        learn(self.known.borrow_mut().entry(path.into()).or_default());
    }

    /// What is at `path`, if that follows from earlier answers.
    fn recall_kind(&self, path: &str) -> Option<Option<FileKind>> {
        let known = self.known.borrow();
        if let Some(kind) = known.get(path).and_then(|own| own.kind) {
            return Some(kind);
        }
        let (dir, name) = path.rsplit_once('/')?;
        let above = known.get(dir)?;
        if matches!(above.kind, Some(None | Some(FileKind::File))) {
            return Some(None);
        }
        // A name that a listing lacks may still be there in another letter case.
        let entries = above.entries.as_ref()?.as_ref()?;
        let at = entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?;
        Some(Some(entries[at].kind))
    }
}

impl Files for Recalled<'_> {
    fn kind(&self, path: &str) -> Option<FileKind> {
        self.recall_kind(path).unwrap_or_else(|| {
            let kind = self.disk().kind(path);
            self.note(path, &mut |known| known.kind = Some(kind));
            kind
        })
    }

    fn stat(&self, path: &str) -> Option<Stat> {
        self.kind(path).and_then(|_| self.disk().stat(path))
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.disk().read_link(path)
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        let key = dir.trim_end_matches('/');
        if let Some(entries) = self.known.borrow().get(key).and_then(|known| known.entries.as_ref()) {
            return entries.as_deref().map(Vec::from);
        }
        let entries = if self.recall_kind(key) == Some(None) { None } else { self.disk().list(dir) };
        self.note(key, &mut |known| known.entries = Some(entries.as_deref().map(Rc::from)));
        entries
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        if let Some(bytes) = self.known.borrow().get(path).and_then(|known| known.bytes.as_ref()) {
            return bytes.as_ref().map(|bytes| bytes[..bytes.len().min(limit)].into());
        }
        let bytes = if self.recall_kind(path) == Some(None) { None } else { self.disk().read(path, limit) };
        if bytes.as_ref().is_none_or(|bytes| bytes.len() < limit.min(LONGEST_KEPT)) {
            self.note(path, &mut |known| known.bytes = Some(bytes.clone()));
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ports::MemoryFiles;

    #[test]
    fn it_answers_as_the_disk_does_in_any_order() {
        let files = MemoryFiles::default();
        files.file("/ws/a", "text").file("/ws/dir/b", "").link("/ws/link", "dir").link("/ws/dangling", "gone");
        let paths =
            ["/", "/ws", "/ws/a", "/ws/a/x", "/ws/dir", "/ws/dir/b", "/ws/link", "/ws/dangling", "/no", "/no/x"];
        for start in 0..paths.len() {
            let recalled = Recalled::new(&files);
            for path in paths.iter().cycle().skip(start).take(2 * paths.len()) {
                let answers = |of: &dyn Files| (of.read(path, 2), of.list(path), of.kind(path), of.read(path, 9));
                assert_eq!(answers(&recalled), answers(&files), "{path}");
            }
        }
    }

    #[test]
    fn what_a_listing_or_a_missing_folder_tells_is_not_asked() {
        let files = MemoryFiles::default();
        files.file("/ws/a", "text");
        let recalled = Recalled::new(&files);
        let ask = || (recalled.list("/ws/"), recalled.kind("/no"), recalled.read("/ws/a", 9));
        assert_eq!((ask(), recalled.take_looks()), (ask(), 3));
        assert_eq!((recalled.kind("/ws/a"), recalled.read("/no/x", 9)), (Some(FileKind::File), None));
        assert_eq!(recalled.take_looks(), 0);
    }
}
