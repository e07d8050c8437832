//! What else changes when a call writes through a file: its other names, and what a link leads to.

use rustc_hash::FxHashSet;

use super::{Save, keep::Keep};
use crate::{
    paths::{self, Follow},
    ports::{
        FileKind,
        machine::{MachineFiles, Meta},
    },
    store::{Error, ErrorKind, Reach, Result, State, Target, path},
};

impl Keep<'_> {
    pub(super) fn linked_to(&mut self, save: &Save) -> Result<Vec<Target>> {
        match self.machine.stat(save.path.as_bytes()) {
            Ok(meta) if has_other_names(&meta) => self.all_names(save.path.as_bytes(), meta),
            Ok(meta) if meta.kind == FileKind::Dir && save.reach > Reach::Code => self.linked_from(&save.path),
            _ => Ok(Vec::new()),
        }
    }

    /// Fails if the file has a name that cannot be saved.
    fn all_names(&mut self, path: &[u8], meta: Meta) -> Result<Vec<Target>> {
        self.scan(&[Target { path: path.into(), reach: Reach::Entry }])?;
        let names = self.names_of(&[meta])?;
        let is_disposable = self.store.index.state_at(path).blob().is_none();
        if names.len() >= meta.links as usize || is_disposable && names.is_empty() {
            return Ok(names);
        }
        let message = format!(
            "{} is a hard link to a file outside the protected folders, which a write in place would change too. \
             Replace the file instead: write a new one, and move it over this name.",
            self.display(path)
        );
        Err(Error::new(ErrorKind::Unsaved, message))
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
                let end = paths::resolve(&MachineFiles(self.machine), dir, &path::text(path), Follow::All);
                let end = end.filter(|end| !paths::is_within(end, dir) && self.scope.protected_root(end).is_some());
                targets.extend(end.map(|end| Target { path: end.into(), reach: Reach::Within }));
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

fn has_other_names(meta: &Meta) -> bool {
    meta.kind == FileKind::File && meta.links > 1
}
