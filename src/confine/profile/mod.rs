//! Works out what one command may touch, whichever runner is to enforce it.

mod environment;
mod layout;
mod masks;
mod search;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod tools;
mod writes;

pub use layout::Exposure;
use layout::Layout;
pub(super) use masks::is_open_to_code;
pub(super) use search::find_hidden;
use serde::Deserialize;

use super::{Mode, Needs, Session, Trial, Withheld};
use crate::{
    paths::{self, Follow},
    policy::Hidden,
    ports::Files,
    settings::{RECORDS_FOLDER, Scope},
};

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Everything else is read-only.
    pub(super) rules: Vec<(String, Exposure)>,
    pub(super) network: bool,
    /// Ports of this machine that stay out of reach, where loopback cannot be made private.
    pub(super) closed_ports: Vec<u16>,
    pub(super) host_sockets: bool,
    pub(super) host_processes: bool,
    /// The gate knows all that the command does, or the user trusts it.
    pub(super) vouched: bool,
    pub(super) granted: bool,
    pub(super) unset: Vec<String>,
    pub(super) set: Vec<(&'static str, String)>,
    /// Folders that have to be made before the command starts.
    pub(super) create: Vec<String>,
    pub(super) withheld: Option<Withheld>,
}

/// What the checkpoint before the call found out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scan {
    /// `None` if the workspace was not scanned.
    pub hidden_files: Option<Vec<String>>,
    /// What did not fit into the store.
    pub unsaved: Vec<String>,
    /// Where it did not look.
    pub disposable: Vec<String>,
}

pub struct Planner<'a> {
    pub scope: &'a Scope,
    pub hidden: &'a Hidden,
    pub files: &'a dyn Files,
    pub session: &'a Session,
    pub needs: &'a Needs,
    pub scan: &'a Scan,
}

impl Planner<'_> {
    pub fn profile(&self, mode: Mode) -> Profile {
        let (profile, mut layout) = self.plan();
        if mode == Mode::ReadOnly {
            layout.forbid_writes();
        }
        let rules = layout.rules();
        let withheld = (!self.needs.transparent).then(|| Withheld::new(&rules, &profile.unset, self.scope));
        Profile { rules, withheld, ..profile }
    }

    /// The profile of the self-test: a real one, with the network cut and rules for the test's own files added.
    pub fn trial(&self, trial: &Trial) -> Profile {
        let (mut profile, mut layout) = self.plan();
        // The test makes nothing outside its own folder.
        layout.forget(&|path| profile.create.iter().any(|missing| missing == path));
        layout.set(&trial.dir, Exposure::Writable);
        layout.set(&trial.frozen, Exposure::ReadOnly);
        layout.set(&trial.secret, Exposure::RefusedFile);
        layout.set(&trial.socket, Exposure::DeadSocket);
        profile.closed_ports.push(trial.port);
        Profile { rules: layout.rules(), network: false, host_sockets: false, ..profile }
    }

    fn plan(&self) -> (Profile, Layout) {
        let Self { needs, scope: Scope { settings, .. }, .. } = self;
        let mut profile = Profile {
            network: !settings.gate || !settings.deny_network || needs.granted,
            closed_ports: self.session.ports().filter(|port| !settings.allow_local_ports.contains(port)).collect(),
            host_sockets: !settings.gate || needs.system || needs.granted && needs.transparent,
            // The same for every command, or a process id that one prints would mean another process to the next.
            host_processes: !settings.gate || !settings.deny_system || self.session.host_processes,
            vouched: needs.transparent || needs.granted,
            granted: needs.granted,
            unset: self.credential_variables(),
            ..Profile::default()
        };
        let mut layout = Layout::default();
        self.allow_writes(&mut layout);
        self.mask_hidden(&mut layout);
        if !profile.host_sockets {
            self.mask_sockets(&mut layout);
        }
        self.claim_own_folders(&mut layout, &mut profile);
        self.open_for_tools(&mut layout, &mut profile);
        (profile, layout)
    }

    /// The guard makes its folders when it first needs them, which may be while this command still runs.
    fn claim_own_folders(&self, layout: &mut Layout, profile: &mut Profile) {
        let records = paths::join(&self.scope.workspace, RECORDS_FOLDER);
        let records = layout.at(&records).is_writable().then_some((records, Exposure::ReadOnly));
        for (dir, exposure) in records.into_iter().chain([(self.scope.store_dir.clone(), Exposure::EmptyFolder)]) {
            if self.scope.settings.gate && !self.needs.transparent && !self.files.exists(&dir) {
                layout.set(&dir, exposure);
                profile.create.push(dir);
            }
        }
    }

    /// Where `path` leads, if something is there. A rule for a missing path would create it, or stop the command.
    fn existing(&self, path: &str) -> Option<String> {
        let known = [&self.scope.workspace, &self.scope.home].into_iter().find(|dir| paths::is_within(path, dir));
        let real = paths::resolve(self.files, known.map_or("/", String::as_str), path, Follow::All)?;
        self.files.exists(&real).then_some(real)
    }
}
