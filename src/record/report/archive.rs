//! The store's copy of each report, from which `.tm-guard/reports` comes back after `git clean -fdx`.

use crate::{
    paths,
    ports::machine::{Machine, Open, Result},
    record::{Folder, lines::Lines},
    settings::Scope,
    store::{self, path},
};

const FOLDER: &str = "reports";

pub struct Archive<'a> {
    pub machine: &'a dyn Machine,
    pub scope: &'a Scope,
}

impl Archive<'_> {
    /// Writes a report under the first free name, and gives its path in the workspace.
    pub(super) fn add(&self, name: &dyn Fn(u64) -> String, text: &str) -> Result<String> {
        let path = self.shown_folder()?.create(name, text)?;
        let kept = Lines { machine: self.machine, path: &paths::join(&self.folder(), paths::name(&path)) }.open();
        // The report is there even if the store is full.
        _ = kept.and_then(|kept| kept.append(text.as_bytes()));
        Ok(path)
    }

    /// Writes those that the workspace lacks.
    pub fn restore(&self) -> Result<()> {
        let folder = self.folder();
        let names = self.machine.list(folder.as_bytes())?;
        let shown = self.shown_folder()?;
        for name in names {
            if let Ok(file) = self.machine.open(shown.file(&path::text(&name)).as_bytes(), Open::Create) {
                file.append(&self.machine.read(&path::join(folder.as_bytes(), &name), 0, usize::MAX)?)?;
            }
        }
        Ok(())
    }

    /// Removes the copies, and the notes of turns that never ended, once their checkpoints have expired too.
    pub fn sweep(&self) {
        let oldest_ms =
            self.machine.now_ms().saturating_sub(self.scope.settings.retention_days.saturating_mul(86_400_000));
        for folder in [self.folder(), super::notes::folder(self.scope)] {
            for name in self.machine.list(folder.as_bytes()).unwrap_or_default() {
                let path = path::join(folder.as_bytes(), &name);
                if self.machine.stat(&path).is_ok_and(|meta| meta.modified_ns / 1_000_000 < oldest_ms as i64) {
                    _ = self.machine.remove_file(&path);
                }
            }
        }
    }

    fn folder(&self) -> String {
        paths::join(&store::location(self.scope), FOLDER)
    }

    fn shown_folder(&self) -> Result<Folder<'_>> {
        Folder::open(self.machine, &self.scope.workspace)?.subfolder(FOLDER)
    }
}
