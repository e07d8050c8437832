//! Where a command may write: only where changes are saved or do not matter.

use super::{Exposure, Layout, Planner};
use crate::{analysis::git, paths, ports::FileKind, settings::RECORDS_FOLDER};

const MOST_MODULE_FOLDERS: usize = 200;

impl Planner<'_> {
    pub(super) fn allow_writes(&self, layout: &mut Layout) {
        let Self { scope, needs, .. } = self;
        for dir in scope.temp_dirs.iter().filter(|dir| self.files.exists(dir)) {
            layout.set(dir, Exposure::Writable);
        }
        let guards_code = scope.settings.gate && !needs.transparent;
        // A home folder or a workspace may itself lie in a temp folder.
        for path in [&scope.home, &scope.workspace] {
            self.freeze(layout, path);
        }
        for path in self.session.survey.temp_entries.iter().filter(|_| guards_code) {
            if matches!(self.files.kind(path), Some(FileKind::File | FileKind::Dir)) {
                layout.restrict(path, Exposure::ReadOnly);
            }
        }

        let disposable = scope.disposable.outside(scope, self.files);
        let ungated = (!scope.settings.gate).then_some(&scope.workspace);
        for path in scope.protected.iter().chain(&disposable).chain(&needs.opened).chain(ungated) {
            if self.files.exists(path) {
                layout.set(path, Exposure::Writable);
            }
        }

        if guards_code {
            self.freeze_what_acts_later(layout);
            self.scan.unsaved.iter().for_each(|path| self.freeze(layout, path));
        }
    }

    fn freeze_what_acts_later(&self, layout: &mut Layout) {
        let scope = self.scope;
        for dir in [&scope.dsh_home, &scope.state_dir].into_iter().filter(|dir| **dir != scope.workspace) {
            self.freeze(layout, dir);
        }
        self.freeze(layout, &paths::join(&scope.workspace, RECORDS_FOLDER));

        let pointer = paths::join(&scope.workspace, ".git");
        if self.files.kind(&pointer) == Some(FileKind::File) {
            self.freeze(layout, &pointer);
        }
        for dir in git::git_dirs(scope, self.files) {
            layout.restrict(&dir, Exposure::Pinned);
            self.freeze(layout, &paths::join(&dir, "hooks"));
            if !self.needs.configures_git {
                self.freeze(layout, &paths::join(&dir, "config"));
            }
            self.freeze_submodules_hooks(layout, &paths::join(&dir, "modules"));
        }
    }

    /// Not their config, which `git submodule update` writes anew each time that a build runs it.
    fn freeze_submodules_hooks(&self, layout: &mut Layout, modules: &str) {
        let mut pending = vec![modules.to_owned()];
        for _ in 0..MOST_MODULE_FOLDERS {
            let Some(dir) = pending.pop() else { break };
            if self.files.kind(&paths::join(&dir, "HEAD")).is_some() {
                self.freeze(layout, &paths::join(&dir, "hooks"));
                pending.push(paths::join(&dir, "modules"));
            } else {
                let entries = self.files.list(&dir).unwrap_or_default();
                let folders = entries.iter().filter(|entry| entry.kind == FileKind::Dir);
                pending.extend(folders.map(|entry| paths::join(&dir, &entry.name)));
            }
        }
    }

    fn freeze(&self, layout: &mut Layout, path: &str) {
        if let Some(real) = self.existing(path) {
            layout.restrict(&real, Exposure::ReadOnly);
        }
    }
}
