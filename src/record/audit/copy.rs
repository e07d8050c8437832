//! Keeps `.tm-guard/audit.jsonl` equal to the log in the store, whatever `git clean` or a script does to it.

use super::{AuditLog, FILE_NAME};
use crate::{
    ports::machine::{Machine, Meta, Open, OpenFile, Result},
    record::{Folder, folder::IGNORE_FILE, lines::CHUNK},
    settings::RECORDS_FOLDER,
};

const COMPARED_BYTES: u64 = 4096;

/// The log and its copy, held open since they were last found equal.
pub struct Pair {
    files: [Box<dyn OpenFile>; 2],
    /// Each as this Keeper left it.
    left: [Meta; 2],
    /// Their paths and that of the ignore file, each with a NUL after it.
    paths: String,
    /// False if a crash left the last line unfinished.
    ends_line: bool,
}

impl Pair {
    fn is_untouched(&self, machine: &dyn Machine) -> bool {
        matches!(machine.stat_all(self.paths.as_bytes())[..], [Ok(log), Ok(copy), Ok(_)] if [log, copy] == self.left)
    }

    /// If another host's line came between, the copy goes without, and is then found to need mending.
    fn append(&mut self, line: &str) -> Result<()> {
        let ([log, copy], size) = (&self.files, self.left[0].size + line.len() as u64);
        log.append(line.as_bytes())?;
        if let Some(grown) = log.meta().ok().filter(|grown| grown.size == size)
            && let Ok(copied) = copy.append(line.as_bytes()).and_then(|()| copy.meta())
        {
            self.left = [grown, copied];
        }
        Ok(())
    }
}

impl AuditLog {
    /// A workspace that cannot be written to simply has no copy.
    pub fn mend_copy(&mut self) {
        if !self.pair.as_ref().is_some_and(|pair| pair.is_untouched(&*self.machine)) && self.lines().size() > 0 {
            self.pair = self.catch_up().ok();
        }
    }

    /// Whether the copy has had to be written from its start since this was last asked.
    pub fn was_rewritten(&mut self) -> bool {
        std::mem::take(&mut self.rewritten)
    }

    /// The quick way, for when nobody else has touched the files. False if that is not so.
    pub(super) fn append_to_pair(&mut self, line: &str) -> bool {
        let pair = self.pair.as_mut().filter(|pair| pair.ends_line && pair.is_untouched(&*self.machine));
        pair.is_some_and(|pair| pair.append(&format!("{line}\n")).is_ok())
    }

    pub(super) fn copy_path(&self) -> Result<String> {
        Ok(Folder::open(&*self.machine, &self.workspace)?.file(FILE_NAME))
    }

    /// A log that was there first, such as dsh-tm-guard's, becomes the start of ours.
    pub(super) fn adopt_copy(&self) -> Result<()> {
        self.transfer(&self.copy_path()?, 0, &*self.lines().open()?)
    }

    fn catch_up(&mut self) -> Result<Pair> {
        let path = self.copy_path()?;
        let mut size = 0;
        match self.machine.stat(path.as_bytes()) {
            Ok(found) if self.left_copy() == Some(found) || self.is_start_of_log(&path, found)? => size = found.size,
            // Whatever it holds that the log does not is kept.
            Ok(_) => self.machine.rename(path.as_bytes(), format!("{path}.replaced").as_bytes())?,
            Err(_) => {}
        }
        let copy = self.machine.open(path.as_bytes(), Open::Append)?;
        self.transfer(&self.path, size, &*copy)?;
        self.rewritten |= size == 0;
        let log = self.lines().open()?;
        // The log may have grown again. Given the copy's size, it is then found touched.
        let left = copy.meta()?;
        let left = [Meta { size: left.size, ..log.meta()? }, left];
        let mut last = [0];
        log.read_at(left[0].size.saturating_sub(1), &mut last)?;
        let paths = format!("{}\0{path}\0{}/{RECORDS_FOLDER}/{IGNORE_FILE}\0", self.path, self.workspace);
        Ok(Pair { files: [log, copy], left, paths, ends_line: last == *b"\n" })
    }

    fn left_copy(&self) -> Option<Meta> {
        self.pair.as_ref().map(|pair| pair.left[1])
    }

    /// Another host only ever adds to the copy, so a change that left its size alone was an edit.
    fn is_start_of_log(&self, path: &str, found: Meta) -> Result<bool> {
        let start = found.size.saturating_sub(COMPARED_BYTES);
        let end_of = |path: &str| self.machine.read(path.as_bytes(), start, (found.size - start) as usize);
        Ok(self.left_copy().is_none_or(|left| left.size != found.size) && end_of(path)? == end_of(&self.path)?)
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
