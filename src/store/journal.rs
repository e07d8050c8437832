//! The append-only file that everything else is rebuilt from. Records come in batches, which count whole or not at all.

use std::fmt::Write;

use super::{CHUNK, Error, ErrorKind, Folder, Record, Result};
use crate::ports::machine::{Meta, Open, OpenFile};

pub const NAME: &str = "journal";
const DRAFT_NAME: &str = "journal.new";
const TITLE: &str = "dsh-undo-guard journal ";
const VERSION: u32 = 1;
const BATCH_END: &str = "= ";

pub struct Journal {
    folder: Folder,
    file: Box<dyn OpenFile>,
    /// Where the last whole batch ends.
    length: u64,
    /// The file as it was when last read or written.
    left: Meta,
    /// How many records it holds.
    pub records: usize,
    synced_length: u64,
}

/// What has become of the journal since it was last read or written.
#[derive(PartialEq)]
pub enum Since {
    Untouched,
    Grown,
    Replaced,
}

impl Journal {
    pub fn open(folder: &Folder) -> Result<Self> {
        let file = folder.open(NAME, Open::Append)?;
        let mut head = [0; 64];
        let read = file.read_at(0, &mut head)?;
        let head = String::from_utf8_lossy(&head[..read]);
        let title = head.split_once('\n').map_or("", |(title, _)| title);
        match title.strip_prefix(TITLE).and_then(|version| version.parse::<u32>().ok()) {
            Some(VERSION) => Self::with(folder, file, title.len() as u64 + 1),
            Some(newer @ 2..) => Err(Error::new(
                ErrorKind::Unavailable,
                format!(
                    "The checkpoint store in {} has format {newer}, and this version reads format {VERSION}. \
                     Update dsh-undo-guard.",
                    folder.dir
                ),
            )),
            _ => Err(folder.damaged("its journal has no header")),
        }
    }

    /// Puts a new journal in place, all at once, with whatever `fill` appends to it.
    pub fn replace(folder: &Folder, fill: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let title = format!("{TITLE}{VERSION}\n");
        let file = folder.create(DRAFT_NAME)?;
        file.append(title.as_bytes())?;
        let mut draft = Self::with(folder, file, title.len() as u64)?;
        fill(&mut draft).and_then(|()| draft.sync()).inspect_err(|_| drop(folder.remove(DRAFT_NAME)))?;
        folder.machine.rename(folder.path(DRAFT_NAME).as_bytes(), folder.path(NAME).as_bytes())?;
        folder.sync("")
    }

    fn with(folder: &Folder, file: Box<dyn OpenFile>, length: u64) -> Result<Self> {
        Ok(Self { folder: folder.clone(), left: file.meta()?, file, length, records: 0, synced_length: 0 })
    }

    pub fn since(&self) -> Since {
        match self.folder.stat(NAME) {
            Ok(now) if now == self.left => Since::Untouched,
            // The file is held open, so no other can have been given its inode.
            Ok(now) if now.inode == self.left.inode && now.size > self.length => Since::Grown,
            _ => Since::Replaced,
        }
    }

    /// Hands on the records that have not been read yet, and cuts off a batch that a crash left unfinished.
    pub fn read(&mut self, apply: &mut dyn FnMut(Record)) -> Result<()> {
        let size = self.file.meta()?.size;
        let (mut batch, mut checksum, mut unwritten) = (Vec::new(), crc32fast::Hasher::new(), false);
        let (mut text, mut offset) = (Vec::new(), self.length);
        while offset < size {
            let (kept, wanted) = (text.len(), (size - offset).min(CHUNK as u64));
            text.resize(kept + wanted as usize, 0);
            self.file.read_at(offset, &mut text[kept..])?;
            let text_offset = offset - kept as u64;
            offset += wanted;
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &text[kept..]).map(|at| kept + at) {
                let line = str::from_utf8(&text[start..end]).unwrap_or("");
                let whole = if let Some(written) = line.strip_prefix(BATCH_END) {
                    u32::from_str_radix(written, 16) == Ok(std::mem::take(&mut checksum).finalize()) && !unwritten
                } else {
                    checksum.update(&text[start..=end]);
                    // After a power cut, blocks that never reached the disk read as zeros.
                    unwritten |= line.contains('\0');
                    unwritten || Record::parse(line).map(|record| batch.push(record)).is_some()
                };
                if !whole {
                    return Err(self.folder.damaged(&format!("its journal cannot be read past byte {}", self.length)));
                }
                start = end + 1;
                if line.starts_with(BATCH_END) {
                    self.records += batch.len();
                    batch.drain(..).for_each(&mut *apply);
                    self.length = text_offset + start as u64;
                }
            }
            text.drain(..start);
        }
        if self.length < size {
            self.file.truncate(self.length)?;
        }
        self.left = self.file.meta()?;
        Ok(())
    }

    pub fn append(&mut self, batch: &[Record]) -> Result<()> {
        let (mut text, mut checksum) = (String::new(), crc32fast::Hasher::new());
        for record in batch {
            if text.len() >= CHUNK {
                checksum.update(text.as_bytes());
                self.file.append(text.as_bytes())?;
                text.clear();
            }
            let _ = writeln!(text, "{record}");
        }
        checksum.update(text.as_bytes());
        let _ = writeln!(text, "{BATCH_END}{:08x}", checksum.finalize());
        self.file.append(text.as_bytes())?;
        self.left = self.file.meta()?;
        self.length = self.left.size;
        self.records += batch.len();
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        if self.synced_length < self.length {
            self.file.sync()?;
            self.synced_length = self.length;
        }
        Ok(())
    }
}
