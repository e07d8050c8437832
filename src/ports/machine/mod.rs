//! Writes, the clock and other programs: what the Keeper has and the Guard lacks.
//!
//! Paths are absolute bytes, since a file name need not be UTF-8.

mod as_files;
mod fault;
#[cfg(all(unix, not(target_arch = "wasm32")))]
mod native;
mod program;

pub use as_files::MachineFiles;
pub use fault::{Fault, FaultKind};
#[cfg(all(unix, not(target_arch = "wasm32")))]
pub use native::NativeMachine;
pub use program::{Command, Output};
use serde::Serialize;

use super::FileKind;

pub type Result<T> = std::result::Result<T, Fault>;

/// What `lstat` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meta {
    pub kind: FileKind,
    /// The permission bits, with setuid, setgid and sticky.
    pub mode: u32,
    pub links: u32,
    pub device: u64,
    pub inode: u64,
    pub size: u64,
    pub modified_ns: i64,
    pub changed_ns: i64,
}

impl Meta {
    pub fn kind_of_mode(mode: u32) -> FileKind {
        match mode & 0o170_000 {
            0o100_000 => FileKind::File,
            0o040_000 => FileKind::Dir,
            0o120_000 => FileKind::Link,
            _ => FileKind::Other,
        }
    }
}

/// No way of opening follows a link in the last component, or waits on a FIFO. New files get mode 0600.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Open {
    Read,
    /// Reads anywhere and writes at the end. The file is created if it is missing.
    Append,
    /// Like `Append`, but fails if the name is taken.
    Create,
}

/// An open file or folder. Dropping it closes it.
pub trait OpenFile {
    /// Fills `buffer` unless the file ends first, and says how much was read.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize>;
    fn append(&self, bytes: &[u8]) -> Result<()>;
    fn truncate(&self, size: u64) -> Result<()>;
    fn set_mode(&self, mode: u32) -> Result<()>;
    /// Returns once the contents have reached the medium.
    fn sync(&self) -> Result<()>;
    fn meta(&self) -> Result<Meta>;
}

/// A SHA-1 under way.
pub trait Sha1 {
    fn update(&mut self, bytes: &[u8]);
    fn digest(&self) -> [u8; 20];
}

impl Sha1 for sha1_smol::Sha1 {
    fn update(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn digest(&self) -> [u8; 20] {
        self.digest().bytes()
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Progress<'a> {
    /// What is being done, such as "Saving files".
    pub task: &'a str,
    pub done: u64,
    pub total: u64,
}

pub trait Machine {
    /// Milliseconds since 1970, UTC.
    fn now_ms(&self) -> u64;
    fn sleep(&self, ms: u32);

    /// Like `lstat`.
    fn stat(&self, path: &[u8]) -> Result<Meta>;
    /// [`Machine::stat`] for each of `paths`, every one of which ends in a NUL.
    fn stat_all(&self, paths: &[u8]) -> Vec<std::result::Result<Meta, FaultKind>>;
    /// The names in a folder, in no order.
    fn list(&self, dir: &[u8]) -> Result<Vec<Vec<u8>>>;
    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>>;
    fn open(&self, path: &[u8], how: Open) -> Result<Box<dyn OpenFile>>;
    /// The room left for this user on the volume that holds `path`.
    fn free_bytes(&self, path: &[u8]) -> Result<u64>;

    /// The umask may take bits from `mode`.
    fn make_dir(&self, path: &[u8], mode: u32) -> Result<()>;
    fn make_link(&self, path: &[u8], target: &[u8]) -> Result<()>;
    fn make_hard_link(&self, path: &[u8], existing: &[u8]) -> Result<()>;
    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()>;
    fn remove_file(&self, path: &[u8]) -> Result<()>;
    /// Removes an empty folder.
    fn remove_dir(&self, path: &[u8]) -> Result<()>;
    /// This follows a link, so [`OpenFile::set_mode`] is better wherever the file can be opened.
    fn set_mode(&self, path: &[u8], mode: u32) -> Result<()>;

    /// Runs a program to its end. One that is not installed is [`FaultKind::Missing`].
    fn run(&self, command: &Command) -> Result<Output>;

    /// Names this Keeper as `pid:start:id`, where `start` tells the process from a later one with its pid.
    fn identity(&self) -> String;
    /// Whether the process of an identity, or of a bare pid, still runs.
    fn is_running(&self, identity: &str) -> bool;

    /// Whether another job is waiting, so that background work should pause.
    fn is_wanted(&self) -> bool;
    fn progress(&self, progress: Progress);

    /// A hasher for long inputs, which the processor's own instructions make several times faster than wasm.
    fn sha1(&self) -> Box<dyn Sha1> {
        Box::new(sha1_smol::Sha1::new())
    }

    /// Creates `dir` and any missing folder above it.
    fn make_dirs(&self, dir: &[u8], mode: u32) -> Result<()> {
        let mut made = self.make_dir(dir, mode);
        if let (Err(Fault { kind: FaultKind::Missing, .. }), Some(slash @ 1..)) = (&made, memchr::memrchr(b'/', dir)) {
            self.make_dirs(&dir[..slash], mode)?;
            made = self.make_dir(dir, mode);
        }
        made.or_else(|fault| if fault.kind == FaultKind::Exists { Ok(()) } else { Err(fault) })
    }

    /// Removes whatever is at `path`, with all below it. Links are not followed, and a missing path is no fault.
    fn remove_tree(&self, path: &[u8]) -> Result<()> {
        match self.stat(path) {
            Ok(meta) if meta.kind == FileKind::Dir => {
                self.list(path)?.iter().try_for_each(|name| self.remove_tree(&[path, b"/", name].concat()))?;
                self.remove_dir(path)
            }
            Err(fault) if fault.kind == FaultKind::Missing => Ok(()),
            _ => self.remove_file(path),
        }
    }

    /// At most `limit` bytes of a file, from `offset` on.
    fn read(&self, path: &[u8], offset: u64, limit: usize) -> Result<Vec<u8>> {
        let file = self.open(path, Open::Read)?;
        let mut bytes = vec![0; file.meta()?.size.saturating_sub(offset).min(limit as u64) as usize];
        let read = file.read_at(offset, &mut bytes)?;
        bytes.truncate(read);
        Ok(bytes)
    }
}
