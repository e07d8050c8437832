//! A file that only grows, a line at a time. No operation on it takes more memory than a chunk.

use serde::Serialize;
use serde_json::Value;

use crate::{
    paths,
    ports::machine::{Fault, FaultKind, Machine, Open, OpenFile, Result},
};

pub const CHUNK: usize = 1 << 20;

pub struct Lines<'a> {
    pub machine: &'a dyn Machine,
    pub path: &'a str,
}

impl Lines<'_> {
    pub fn size(&self) -> u64 {
        self.machine.stat(self.path.as_bytes()).map_or(0, |meta| meta.size)
    }

    /// Creates the file, and its folder, if they are missing.
    pub fn open(&self) -> Result<Box<dyn OpenFile>> {
        let open = || self.machine.open(self.path.as_bytes(), Open::Append);
        match open() {
            Err(Fault { kind: FaultKind::Missing, .. }) => {
                self.machine.make_dirs(paths::parent(self.path).unwrap_or("/").as_bytes(), 0o700)?;
                open()
            }
            opened => opened,
        }
    }

    /// One write, so that two hosts' lines do not mix. A line that a crash left unfinished is ended first.
    pub fn append(&self, line: &str) -> Result<()> {
        let file = self.open()?;
        let mut last = *b"\n";
        file.read_at(file.meta()?.size.saturating_sub(1), &mut last)?;
        file.append(format!("{}{line}\n", if last == *b"\n" { "" } else { "\n" }).as_bytes())
    }

    pub fn append_json(&self, value: &impl Serialize) -> Result<()> {
        self.append(&serde_json::to_string(value).unwrap_or_default())
    }

    /// Visits each whole line from `offset` on, and gives the offset after the last.
    pub fn forwards(&self, mut offset: u64, visit: &mut dyn FnMut(&str)) -> u64 {
        while let Ok(chunk) = self.machine.read(self.path.as_bytes(), offset, CHUNK) {
            let Some(end) = memchr::memrchr(b'\n', &chunk).or((chunk.len() == CHUNK).then_some(CHUNK - 1)) else {
                break;
            };
            String::from_utf8_lossy(&chunk[..end]).split('\n').for_each(&mut *visit);
            offset += end as u64 + 1;
        }
        offset
    }

    /// Visits the lines in the last `reach` bytes from the newest back, for as long as `visit` answers true.
    pub fn backwards(&self, reach: u64, visit: &mut dyn FnMut(&str) -> bool) {
        let mut end = self.size();
        let limit = end.saturating_sub(reach);
        while end > limit {
            let start = end.saturating_sub(CHUNK as u64);
            let Ok(chunk) = self.machine.read(self.path.as_bytes(), start, (end - start) as usize) else { return };
            let cut_line =
                memchr::memchr(b'\n', &chunk).filter(|&at| start > 0 && at + 1 < chunk.len()).map_or(0, |at| at + 1);
            if !String::from_utf8_lossy(&chunk[cut_line..])
                .rsplit('\n')
                .filter(|line| !line.is_empty())
                .all(&mut *visit)
            {
                return;
            }
            end = start + cut_line as u64;
        }
    }
}

/// Replaces a small file of ours in one step.
pub fn write_whole(machine: &dyn Machine, path: &str, value: &Value) -> Result<()> {
    let draft = format!("{path}.{}", machine.identity());
    _ = machine.remove_file(draft.as_bytes());
    let written = Lines { machine, path: &draft }.append_json(value);
    written
        .and_then(|()| machine.rename(draft.as_bytes(), path.as_bytes()))
        .inspect_err(|_| _ = machine.remove_file(draft.as_bytes()))
}
