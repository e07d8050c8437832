//! The git guard's ledger, in the words of plugin-dsh-gitguard.

use super::{Entry, lines::Lines, text::one_line};
use crate::{
    paths::{self, Follow},
    policy::Rule,
    ports::machine::{Machine, MachineFiles},
    settings::Scope,
};

pub struct Ledger<'a> {
    pub machine: &'a dyn Machine,
    pub scope: &'a Scope,
}

const DISABLED: &str = "gitguard: disabled (enabled=false)";

impl Ledger<'_> {
    /// The guard is off for most people, whose ledger should not grow by a line at every start.
    pub fn note_state(&self) {
        let guard = &self.scope.settings.git_guard;
        if guard.enabled {
            self.write(&format!("gitguard: activated (strict={}, denyPatterns=23, allowPatterns=7)", guard.strict));
        } else if !self.ends_with(DISABLED) {
            self.write(DISABLED);
        }
    }

    pub fn note(&self, entry: &Entry) {
        let subcommand = one_line(entry.git.as_deref().unwrap_or("bare"));
        if entry.rule == Rule::GitGuard.id() {
            self.write(&format!("gitguard: denied {subcommand} (deny-list: git {subcommand})"));
        } else if entry.rule == Rule::GitGuardStrict.id() {
            self.write(&format!("gitguard: denied {subcommand} (strict mode denies every git command ({subcommand}))"));
        }
    }

    fn ends_with(&self, wanted: &str) -> bool {
        let Some(path) = self.path() else { return false };
        let lines = Lines { machine: self.machine, path: &path };
        let start = lines.size().saturating_sub(wanted.len() as u64 + 1);
        self.machine.read(path.as_bytes(), start, wanted.len()).is_ok_and(|end| end == wanted.as_bytes())
    }

    /// The audit log has each denial too, so a ledger that cannot be written stops nothing.
    fn write(&self, line: &str) {
        if let Some(path) = self.path() {
            _ = Lines { machine: self.machine, path: &path }.append(line);
        }
    }

    /// The user's links are followed. Where the agent could have made one, none is.
    fn path(&self) -> Option<String> {
        let guard = Some(&self.scope.settings.git_guard).filter(|guard| guard.log)?;
        let named = self.scope.absolute(&guard.log_file);
        let real = paths::resolve(&MachineFiles(self.machine), "/", &named, Follow::All)?;
        (real == named || self.scope.protected_root(&named).is_none()).then_some(real)
    }
}
