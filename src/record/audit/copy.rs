//! Keeps `.tm-guard/audit.jsonl` equal to the log in the store, whatever `git clean` or a script does to it.

use super::{AuditLog, FILE_NAME};
use crate::{
    ports::machine::{Meta, Open, OpenFile, Result},
    record::{Folder, lines::CHUNK},
};

const COMPARED_BYTES: u64 = 4096;

impl AuditLog {
    /// A workspace that cannot be written to simply has no copy.
    pub fn mend_copy(&mut self) {
        if self.lines().size() > 0 {
            self.copy = self.catch_up().ok();
        }
    }

    pub(super) fn copy_path(&self) -> Result<String> {
        Ok(Folder::open(&*self.machine, &self.workspace)?.file(FILE_NAME))
    }

    /// A log that was there first, such as dsh-tm-guard's, becomes the start of ours.
    pub(super) fn adopt_copy(&self) -> Result<()> {
        self.transfer(&self.copy_path()?, 0, &*self.lines().open()?)
    }

    fn catch_up(&self) -> Result<Meta> {
        let path = self.copy_path()?;
        let mut size = 0;
        match self.machine.stat(path.as_bytes()) {
            Ok(found) if self.copy == Some(found) || self.is_start_of_log(&path, found)? => size = found.size,
            // Whatever it holds that the log does not is kept.
            Ok(_) => self.machine.rename(path.as_bytes(), format!("{path}.replaced").as_bytes())?,
            Err(_) => {}
        }
        let copy = self.machine.open(path.as_bytes(), Open::Append)?;
        self.transfer(&self.path, size, &*copy)?;
        copy.meta()
    }

    /// Another host only ever adds to the copy, so a change that left its size alone was an edit.
    fn is_start_of_log(&self, path: &str, found: Meta) -> Result<bool> {
        let start = found.size.saturating_sub(COMPARED_BYTES);
        let end_of = |path: &str| self.machine.read(path.as_bytes(), start, (found.size - start) as usize);
        Ok(self.copy.is_none_or(|left| left.size != found.size) && end_of(path)? == end_of(&self.path)?)
    }

    fn transfer(&self, from: &str, mut offset: u64, to: &dyn OpenFile) -> Result<()> {
        loop {
            let chunk = self.machine.read(from.as_bytes(), offset, CHUNK)?;
            to.append(&chunk)?;
            offset += chunk.len() as u64;
            if chunk.len() < CHUNK {
                return Ok(());
            }
        }
    }
}
