//! The workspace's `.tm-guard` folder. A repository or a script can put a link there, so none is ever followed.

use crate::{
    paths,
    ports::{
        FileKind,
        machine::{FaultKind, Machine, Open, Result},
    },
    settings::RECORDS_FOLDER,
};

pub const IGNORE_FILE: &str = ".gitignore";

/// Proof that the folder was a real one, and ignored by git, a moment ago.
pub struct Folder<'a> {
    machine: &'a dyn Machine,
    path: String,
}

impl<'a> Folder<'a> {
    pub fn open(machine: &'a dyn Machine, workspace: &str) -> Result<Self> {
        let folder = Self::make(machine, paths::join(workspace, RECORDS_FOLDER))?;
        let ignore_file = folder.file(IGNORE_FILE);
        if machine.stat(ignore_file.as_bytes()).is_err() {
            machine.open(ignore_file.as_bytes(), Open::Create)?.append(b"*\n")?;
        }
        Ok(folder)
    }

    pub fn subfolder(&self, name: &str) -> Result<Self> {
        Self::make(self.machine, paths::join(&self.path, name))
    }

    /// A link holds nothing of its own, so it gives way. A file in the way stays, and nothing is written.
    fn make(machine: &'a dyn Machine, path: String) -> Result<Self> {
        match machine.stat(path.as_bytes()).map(|meta| meta.kind) {
            Ok(FileKind::Dir) => return Ok(Self { machine, path }),
            Ok(FileKind::Link) => machine.remove_file(path.as_bytes())?,
            _ => {}
        }
        machine.make_dir(path.as_bytes(), 0o777)?;
        Ok(Self { machine, path })
    }

    /// The path for a file of ours, cleared of any link, symbolic or hard, through which another would be written.
    pub fn file(&self, name: &str) -> String {
        let path = paths::join(&self.path, name);
        if self.machine.stat(path.as_bytes()).is_ok_and(|meta| meta.kind != FileKind::File || meta.links > 1) {
            _ = self.machine.remove_file(path.as_bytes());
        }
        path
    }

    /// Writes `text` under the first free name, and gives its path.
    pub fn create(&self, name: &dyn Fn(u64) -> String, text: &str) -> Result<String> {
        let mut attempt = 0;
        loop {
            let path = paths::join(&self.path, &name(attempt));
            match self.machine.open(path.as_bytes(), Open::Create) {
                Err(fault) if fault.kind == FaultKind::Exists => attempt += 1,
                file => return file?.append(text.as_bytes()).map(|()| path),
            }
        }
    }
}
