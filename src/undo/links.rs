//! What else changes when a call writes through a file: its other names, and what a link leads to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Save, keep::Keep};
use crate::{
    paths::{self, Follow},
    ports::{
        Entry, FileKind, Files, Stat,
        machine::{Machine, Meta},
    },
    store::{Error, ErrorKind, Reach, Result, State, Target, path},
};

impl Keep<'_> {
    pub(super) fn linked_to(&mut self, save: &Save) -> Result<Vec<Target>> {
        match self.machine.stat(save.path.as_bytes()) {
            Ok(meta) if has_other_names(&meta) => self.all_names(&[save.path.clone().into()]),
            Ok(meta) if meta.kind == FileKind::Dir && save.reach > Reach::Code => self.linked_from(&save.path),
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn has_other_names(&self, path: &[u8]) -> Option<Meta> {
        self.machine.stat(path).ok().filter(has_other_names)
    }

    /// Fails if one of the files has a name that cannot be saved.
    pub(super) fn all_names(&mut self, files: &[Vec<u8>]) -> Result<Vec<Target>> {
        let linked: Vec<_> = files.iter().filter_map(|file| Some((file, self.has_other_names(file)?))).collect();
        if linked.is_empty() {
            return Ok(Vec::new());
        }
        self.scan(&files.iter().map(|file| Target { path: file.clone(), reach: Reach::Entry }).collect::<Vec<_>>())?;
        let names = self.names_of(&linked.iter().map(|(_, meta)| *meta).collect::<Vec<_>>())?;
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        for entry in names.iter().filter_map(|name| self.store.index.entry_at(&name.path)) {
            *counts.entry(entry.stamp.inode).or_default() += 1;
        }
        let lacks_a_name = |(file, meta): &(&Vec<u8>, Meta)| match counts.get(&meta.inode) {
            Some(&count) => count < meta.links as usize,
            // What is disposable is not missed.
            None => self.store.index.state_at(file).blob().is_some(),
        };
        let Some((file, _)) = linked.into_iter().find(lacks_a_name) else { return Ok(names) };
        let message = format!(
            "{} is a hard link to a file outside the protected folders, which a write in place would change too. \
             Replace the file instead: write a new one, and move it over this name.",
            self.display(file)
        );
        Err(Error::new(ErrorKind::Unsaved, message))
    }

    /// Where a link leads in the end.
    pub(super) fn end_of(&self, link: &[u8]) -> Option<Vec<u8>> {
        let [dir, link] = [path::split(link).0, link].map(widen);
        paths::resolve(&ByteNames(self.machine), &dir, &link, Follow::All).as_deref().map(narrow)
    }

    /// What the links in a folder reach in the rest of the protected folders.
    fn linked_from(&mut self, dir: &str) -> Result<Vec<Target>> {
        if self.scope.protected.iter().all(|root| paths::is_within(root, dir)) {
            return Ok(Vec::new());
        }
        self.scan(&[Target { path: dir.into(), reach: Reach::Within }])?;
        let Some(node) = self.store.index.get(dir.as_bytes()) else { return Ok(Vec::new()) };
        let (mut targets, mut files) = (Vec::new(), Vec::new());
        node.walk(dir.as_bytes(), &mut |path, entry| match entry.state {
            State::File { .. } => files.extend(path.iter().chain(&[0])),
            State::Link { .. } => {
                let end = self.end_of(path).filter(|end| {
                    !path::is_within(end, dir.as_bytes()) && self.scope.protected_root(&path::text(end)).is_some()
                });
                targets.extend(end.map(|path| Target { path, reach: Reach::Within }));
            }
            _ => {}
        });
        let linked: Vec<_> = self.machine.stat_all(&files).into_iter().flatten().filter(has_other_names).collect();
        if !linked.is_empty() {
            targets.extend(
                self.names_of(&linked)?.into_iter().filter(|name| !path::is_within(&name.path, dir.as_bytes())),
            );
        }
        Ok(targets)
    }

    /// Every saved name of these files. Only a scan of everything can tell.
    fn names_of(&mut self, files: &[Meta]) -> Result<Vec<Target>> {
        self.scan(&self.everything(Reach::Within))?;
        let inodes: FxHashSet<u64> = files.iter().map(|meta| meta.inode).collect();
        let is_one_of_them =
            |meta: Meta| files.iter().any(|file| file.device == meta.device) && inodes.contains(&meta.inode);
        let mut names = Vec::new();
        self.store.index.walk(b"", &mut |path, entry| {
            if inodes.contains(&entry.stamp.inode) && self.machine.stat(path).is_ok_and(is_one_of_them) {
                names.push(Target { path: path.into(), reach: Reach::Entry });
            }
        });
        Ok(names)
    }
}

/// Just enough to follow links, with a character for each byte of a path, since names need not be UTF-8.
struct ByteNames<'a>(&'a dyn Machine);

fn widen(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn narrow(text: &str) -> Vec<u8> {
    text.chars().map(|char| char as u8).collect()
}

impl Files for ByteNames<'_> {
    fn stat(&self, path: &str) -> Option<Stat> {
        self.0.stat(&narrow(path)).ok().map(Stat::from)
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.0.read_link(&narrow(path)).ok().as_deref().map(widen)
    }

    fn list(&self, _: &str) -> Option<Vec<Entry>> {
        None
    }

    fn read(&self, _: &str, _: usize) -> Option<Vec<u8>> {
        None
    }
}

fn has_other_names(meta: &Meta) -> bool {
    meta.kind == FileKind::File && meta.links > 1
}
