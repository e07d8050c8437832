//! What a computation has asked of the disk. While every answer is still the same, so is its result.

use std::cell::RefCell;

use super::{Entry, FileKind, Files, Stat};

#[derive(Default)]
pub struct Trail(Vec<Look>);

enum Look {
    Kind(String, Option<FileKind>),
    Stat(String, Option<Stat>),
    Link(String, Option<String>),
    List(String, Option<Vec<Entry>>),
    Read(String, usize, Option<Vec<u8>>),
}

impl Trail {
    /// What `computation` returns, and all that it has asked of `files`.
    pub fn of<T>(files: &dyn Files, computation: impl FnOnce(&dyn Files) -> T) -> (T, Self) {
        let watched = Watched { files, trail: RefCell::default() };
        (computation(&watched), watched.trail.into_inner())
    }

    pub fn holds(&self, files: &dyn Files) -> bool {
        self.0.iter().all(|look| match look {
            Look::Kind(path, kind) => files.kind(path) == *kind,
            Look::Stat(path, stat) => files.stat(path) == *stat,
            Look::Link(path, target) => files.read_link(path) == *target,
            Look::List(dir, entries) => files.list(dir) == *entries,
            Look::Read(path, limit, bytes) => files.read(path, *limit) == *bytes,
        })
    }

    /// Roughly the bytes that it takes up.
    pub fn size(&self) -> usize {
        let answer = |look: &Look| match look {
            Look::List(_, Some(entries)) => 64 * entries.len(),
            Look::Read(_, _, Some(bytes)) => bytes.len(),
            _ => 0,
        };
        self.0.iter().map(|look| 128 + answer(look)).sum()
    }
}

struct Watched<'a> {
    files: &'a dyn Files,
    trail: RefCell<Trail>,
}

impl Watched<'_> {
    fn noted<T: Clone>(&self, answer: T, look: impl FnOnce(T) -> Look) -> T {
        self.trail.borrow_mut().0.push(look(answer.clone()));
        answer
    }
}

impl Files for Watched<'_> {
    fn kind(&self, path: &str) -> Option<FileKind> {
        self.noted(self.files.kind(path), |kind| Look::Kind(path.into(), kind))
    }

    fn stat(&self, path: &str) -> Option<Stat> {
        self.noted(self.files.stat(path), |stat| Look::Stat(path.into(), stat))
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.noted(self.files.read_link(path), |target| Look::Link(path.into(), target))
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        self.noted(self.files.list(dir), |entries| Look::List(dir.into(), entries))
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.noted(self.files.read(path, limit), |bytes| Look::Read(path.into(), limit, bytes))
    }
}
