//! The machine that native tests run on: `std::fs` and real programs.

use std::{
    cell::Cell,
    ffi::OsStr,
    fs::{self, File, Permissions},
    io::{self, ErrorKind, Read, Write},
    os::unix::{
        ffi::{OsStrExt, OsStringExt},
        fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt},
    },
    path::Path,
    process::{self, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::{Command, Fault, FaultKind, Machine, Meta, Open, OpenFile, Output, Progress, Result};
use crate::ports::FileKind;

pub struct NativeMachine {
    id: u32,
    /// Added to the clock.
    pub ahead_ms: Cell<u64>,
    /// The answer to [`Machine::is_wanted`].
    pub wanted: Cell<bool>,
}

impl Default for NativeMachine {
    fn default() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self { id: MADE.fetch_add(1, Ordering::Relaxed), ahead_ms: Cell::new(0), wanted: Cell::new(false) }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => FaultKind::Missing,
            ErrorKind::AlreadyExists => FaultKind::Exists,
            ErrorKind::PermissionDenied => FaultKind::Denied,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => FaultKind::Full,
            ErrorKind::TimedOut => FaultKind::TimedOut,
            _ => FaultKind::Other,
        };
        Self { kind, message: error.to_string() }
    }
}

impl From<fs::Metadata> for Meta {
    fn from(meta: fs::Metadata) -> Self {
        Self {
            kind: Self::kind_of_mode(meta.mode()),
            mode: meta.mode() & 0o7777,
            links: meta.nlink() as u32,
            device: meta.dev(),
            inode: meta.ino(),
            size: meta.size(),
            modified_ns: meta.mtime() * 1_000_000_000 + meta.mtime_nsec(),
            changed_ns: meta.ctime() * 1_000_000_000 + meta.ctime_nsec(),
        }
    }
}

fn os(path: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(path))
}

impl OpenFile for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        while let read @ 1.. = FileExt::read_at(self, &mut buffer[filled..], offset + filled as u64)? {
            filled += read;
        }
        Ok(filled)
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        Ok((&mut &*self).write_all(bytes)?)
    }

    fn truncate(&self, size: u64) -> Result<()> {
        Ok(self.set_len(size)?)
    }

    fn set_mode(&self, mode: u32) -> Result<()> {
        Ok(self.set_permissions(Permissions::from_mode(mode))?)
    }

    fn sync(&self) -> Result<()> {
        Ok(self.sync_all()?)
    }

    fn meta(&self) -> Result<Meta> {
        Ok(self.metadata()?.into())
    }
}

impl Machine for NativeMachine {
    fn now_ms(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64 + self.ahead_ms.get()
    }

    fn sleep(&self, ms: u32) {
        thread::sleep(Duration::from_millis(ms.into()));
    }

    fn stat(&self, path: &[u8]) -> Result<Meta> {
        Ok(fs::symlink_metadata(os(path))?.into())
    }

    fn stat_all(&self, paths: &[u8]) -> Vec<std::result::Result<Meta, FaultKind>> {
        let paths = paths.split(|&byte| byte == 0).filter(|path| !path.is_empty());
        paths.map(|path| self.stat(path).map_err(|fault| fault.kind)).collect()
    }

    fn list(&self, dir: &[u8]) -> Result<Vec<Vec<u8>>> {
        fs::read_dir(os(dir))?.map(|entry| Ok(entry?.file_name().into_vec())).collect()
    }

    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        Ok(fs::read_link(os(path))?.into_os_string().into_vec())
    }

    /// `std` has no name for `O_NOFOLLOW`, so the path is looked at first.
    fn open(&self, path: &[u8], how: Open) -> Result<Box<dyn OpenFile>> {
        if self.stat(path).is_ok_and(|meta| matches!(meta.kind, FileKind::Link | FileKind::Other)) {
            return Err(io::Error::other("not a regular file").into());
        }
        let mut options = File::options();
        options.read(true).append(how != Open::Read).create(how == Open::Append).create_new(how == Open::Create);
        Ok(Box::new(options.mode(0o600).open(os(path))?))
    }

    /// `std` cannot ask, so a full disk shows only when a write fails.
    fn free_bytes(&self, _: &[u8]) -> Result<u64> {
        Ok(u64::MAX)
    }

    fn make_dir(&self, path: &[u8], mode: u32) -> Result<()> {
        Ok(fs::DirBuilder::new().mode(mode).create(os(path))?)
    }

    fn make_link(&self, path: &[u8], target: &[u8]) -> Result<()> {
        Ok(std::os::unix::fs::symlink(os(target), os(path))?)
    }

    fn make_hard_link(&self, path: &[u8], existing: &[u8]) -> Result<()> {
        Ok(fs::hard_link(os(existing), os(path))?)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        Ok(fs::rename(os(from), os(to))?)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        Ok(fs::remove_file(os(path))?)
    }

    fn remove_dir(&self, path: &[u8]) -> Result<()> {
        Ok(fs::remove_dir(os(path))?)
    }

    fn set_mode(&self, path: &[u8], mode: u32) -> Result<()> {
        Ok(fs::set_permissions(os(path), Permissions::from_mode(mode))?)
    }

    fn run(&self, command: &Command) -> Result<Output> {
        let input = command.input_file.as_ref().map(File::open).transpose()?;
        let output = command.output_file.as_ref().map(File::create).transpose()?;
        let mut child = process::Command::new(&command.program)
            .args(&command.args)
            .env_clear()
            .envs(command.env.iter().cloned())
            .current_dir("/")
            .stdin(input.map_or_else(Stdio::null, Stdio::from))
            .stdout(output.map_or_else(Stdio::piped, Stdio::from))
            .stderr(Stdio::piped())
            .spawn()?;
        let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
        let started = Instant::now();
        while child.try_wait()?.is_none() {
            if command.timeout_ms > 0 && started.elapsed().as_millis() > command.timeout_ms.into() {
                child.kill()?;
                child.wait()?;
                return Err(io::Error::from(ErrorKind::TimedOut).into());
            }
            self.sleep(1);
        }
        let stderr = String::from_utf8_lossy(&stderr.join().unwrap_or_default()).into_owned();
        Ok(Output { code: child.wait()?.code(), stdout: stdout.join().unwrap_or_default(), stderr })
    }

    fn identity(&self) -> String {
        format!("{}:native:{}", process::id(), self.id)
    }

    /// Native tests keep to one process.
    fn is_running(&self, identity: &str) -> bool {
        identity.starts_with(&format!("{}:", process::id()))
    }

    fn is_wanted(&self) -> bool {
        self.wanted.get()
    }

    fn progress(&self, _: Progress) {}
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> thread::JoinHandle<Vec<u8>> {
    thread::spawn(|| {
        let mut bytes = Vec::new();
        pipe.and_then(|mut pipe| pipe.read_to_end(&mut bytes).ok());
        bytes
    })
}
