//! The file in which new blobs wait for git, written as input for `git fast-import`.

use super::Seal;
use crate::{
    ports::machine::{Meta, Open, OpenFile},
    store::{Blob, CHUNK, Folder, Result},
};

pub const NAME: &str = "spool";

pub fn header(size: u64) -> String {
    format!("blob\ndata {size}\n")
}

/// What a blob takes up, with its header and the line end after it.
pub fn room_for(blob: &Blob) -> u64 {
    header(blob.size).len() as u64 + blob.size + 1
}

pub struct Spool {
    folder: Folder,
    file: Box<dyn OpenFile>,
    /// The size of the file, which `buffer` has yet to be added to.
    written: u64,
    buffer: Vec<u8>,
    unsynced: bool,
}

impl Spool {
    pub fn open(folder: &Folder) -> Result<Self> {
        let file = folder.open(NAME, Open::Append)?;
        folder.sync("")?;
        Ok(Self { folder: folder.clone(), file, written: 0, buffer: Vec::new(), unsynced: false })
    }

    pub fn size(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    /// Goes on from where `seal` was set, without what was added after it. False if the file was touched since.
    pub fn resume(&mut self, seal: &Seal) -> Result<bool> {
        let own = self.file.meta()?;
        if own.links == 0 || own.size < seal.spool_size {
            return Err(self.folder.damaged("saved contents are missing from its spool"));
        }
        if own.size > seal.spool_size {
            self.file.truncate(seal.spool_size)?;
        }
        (self.written, self.unsynced) = (seal.spool_size, false);
        self.buffer.clear();
        Ok(seal.spool_size == 0 || (own.size, own.modified_ns) == (seal.spool_size, seal.spool_modified_ns))
    }

    pub fn start_blob(&mut self, size: u64) -> Result<()> {
        self.write(header(size).as_bytes())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.unsynced = true;
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= CHUNK { self.write_out() } else { Ok(()) }
    }

    pub fn truncate(&mut self, size: u64) -> Result<()> {
        self.write_out()?;
        self.written = size;
        Ok(self.file.truncate(size)?)
    }

    /// Makes it durable. `None` if nothing was written since the last time.
    pub fn flush(&mut self) -> Result<Option<Meta>> {
        if !std::mem::take(&mut self.unsynced) {
            return Ok(None);
        }
        self.write_out()?;
        self.file.sync()?;
        Ok(Some(self.file.meta()?))
    }

    /// Appends a part of what has been flushed to another file.
    pub fn copy(&self, start: u64, size: u64, to: &dyn OpenFile) -> Result<()> {
        let mut buffer = vec![0; CHUNK];
        for done in (0..size).step_by(CHUNK) {
            let read = self.file.read_at(start + done, &mut buffer[..(size - done).min(CHUNK as u64) as usize])?;
            to.append(&buffer[..read])?;
        }
        Ok(())
    }

    fn write_out(&mut self) -> Result<()> {
        self.file.append(&self.buffer)?;
        self.written = self.size();
        self.buffer.clear();
        Ok(())
    }
}
