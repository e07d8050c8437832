//! What a command cannot see: hidden paths, and the sockets of the machine's services.

use super::{
    Exposure, Layout, Planner,
    search::{find_hidden, hidden_in_caches},
};
use crate::{
    confine::{git_view::GitView, session::hidden_in},
    paths::{self, glob},
    policy::Hidden,
    ports::{FileKind, Files},
    programs, redact,
    settings::{Platform, Scope},
};

/// Each is a mount, and the time that bubblewrap takes grows with the square of their number.
const MOST_SINGLE_MASKS: usize = 300;
const FEW_MASKS: usize = 10;
const LONGEST_NPMRC: usize = 1 << 20;

impl Planner<'_> {
    pub(super) fn mask_hidden(&self, layout: &mut Layout) {
        let Self { hidden, files, .. } = *self;
        layout.forget(&|path| hidden.covers(path, files));
        for tree in hidden.trees() {
            let matches = tree.contains(['*', '?']).then(|| glob::expand(files, "/", tree, true)).flatten();
            for path in matches.unwrap_or_else(|| vec![tree.to_owned()]) {
                if let Some(masked) = self.mask(layout, &path) {
                    self.pin_folders_above(layout, &masked);
                }
            }
        }
        // The gate has seen every path that a transparent command names.
        if self.needs.transparent {
            return;
        }
        let found = [self.hidden_in_project(), self.hidden_nearby()].concat();
        let masked: Vec<String> = found.iter().filter_map(|path| self.mask(layout, path)).collect();
        if masked.len() > MOST_SINGLE_MASKS && self.scope.platform == Platform::Linux {
            self.mask_crowded_folders(layout, &masked);
        }
    }

    /// Where most entries of a folder are masked, fewer mounts empty it and put the others back.
    fn mask_crowded_folders(&self, layout: &mut Layout, masked: &[String]) {
        let mut dirs: Vec<&str> = masked.iter().filter_map(|path| paths::parent(path)).collect();
        dirs.sort_unstable();
        dirs.dedup();
        for dir in dirs.into_iter().filter(|dir| self.scope.protected_root(dir).is_some_and(|root| root != *dir)) {
            let entries = self.files.list(dir).unwrap_or_default();
            let exposed =
                entries.iter().map(|entry| paths::join(dir, &entry.name)).map(|path| (layout.at(&path), path));
            let others: Vec<_> = exposed.filter(|(exposure, _)| !exposure.is_masked()).collect();
            // A link would be put back as what it leads to, unmasked.
            let has_links = entries.iter().any(|entry| entry.kind == FileKind::Link);
            if entries.len() > 2 * others.len() + FEW_MASKS && !has_links {
                layout.set(dir, Exposure::EmptyFolder);
                others.iter().for_each(|(exposure, path)| layout.set(path, *exposure));
            }
        }
    }

    pub(super) fn mask_sockets(&self, layout: &mut Layout) {
        // A socket handed into a container is not in the table, but it is nearly always here.
        if let Some(run) = self.existing("/run").filter(|_| self.scope.platform == Platform::Linux) {
            layout.set(&run, Exposure::EmptyFolder);
        }
        let listed = self.session.sockets();
        let named = ["SSH_AUTH_SOCK", "DOCKER_HOST"].into_iter().filter_map(|name| self.scope.env.get(name));
        let sockets: rustc_hash::FxHashSet<&str> =
            listed.chain(named.map(|url| url.trim_start_matches("unix://"))).collect();
        for path in sockets.into_iter().filter(|path| path.starts_with('/') && !paths::is_within(path, "/run")) {
            let socket = self.existing(path).filter(|real| self.files.kind(real) == Some(FileKind::Other));
            if let Some(socket) = socket.filter(|real| self.may_mask(real)) {
                layout.set(&socket, Exposure::DeadSocket);
            }
        }
    }

    fn hidden_in_project(&self) -> Vec<String> {
        let Self { scope, hidden, files, scan, needs, .. } = *self;
        let mut found = scan.hidden_files.clone().unwrap_or_default();
        found.retain(|path| hidden.covers(path, files));
        // A checkpoint looks only at the protected folders, and at all of them only for a call that runs code.
        if scan.hidden_files.is_none() || scope.protected_root(&scope.workspace).is_none() || needs.persistent {
            found.extend(find_hidden(scope, hidden, files));
        }
        found.extend(hidden_in_caches(&scan.disposable, hidden, files));
        // A hook such as lint-staged has git compare the work tree, which fails on a mask.
        if needs.only_hooks {
            let git = GitView::new(scope, files);
            found.retain(|path| hidden.is_sealed(path) || !git.holds_copy_of(path));
        }
        found
    }

    /// Hidden files outside the workspace, as far as they can be found without searching the disk.
    fn hidden_nearby(&self) -> Vec<String> {
        let Self { scope, hidden, files, .. } = *self;
        let above = paths::ancestors(&scope.workspace).skip(1).filter(|dir| *dir != scope.home);
        let above = above.filter(|dir| !scope.temp_dirs.iter().any(|temp| temp == dir));
        let listed = above.chain([scope.home.as_str(), &scope.dsh_home]).flat_map(|dir| hidden_in(dir, hidden, files));
        let logins = programs::all_logins().map(|path| paths::join(&scope.home, path));
        let known = logins.chain(self.session.survey.neighbours.iter().cloned());
        let shadow = self.session.account.is_root().then(|| "/etc/shadow".to_owned());
        listed.chain(known.chain(shadow).filter(|path| files.exists(path) && hidden.covers(path, files))).collect()
    }

    /// Masks where `path` leads, and returns that.
    fn mask(&self, layout: &mut Layout, path: &str) -> Option<String> {
        let real = self.existing(path).filter(|real| self.may_mask(real) && !self.programs_may_read(path))?;
        let exposure = match self.files.kind(&real)? {
            FileKind::Dir => Exposure::EmptyFolder,
            FileKind::File if !self.is_in_project(&real) => Exposure::EmptyFile,
            FileKind::File => Exposure::RefusedFile,
            FileKind::Link | FileKind::Other => return None,
        };
        // A link with a hidden name may lead to the folder that the command is to work in.
        let would_blind = real == self.scope.workspace || paths::is_within(&self.scope.home, &real);
        (!would_blind).then(|| layout.set(&real, exposure)).map(|()| real)
    }

    /// Masks among the project's files break git, so only code that cannot be read gets them.
    fn may_mask(&self, real: &str) -> bool {
        !(self.needs.transparent && self.is_in_project(real))
    }

    fn is_in_project(&self, real: &str) -> bool {
        self.scope.protected_root(real).is_some() || paths::is_within(real, &self.scope.workspace)
    }

    fn programs_may_read(&self, path: &str) -> bool {
        // A project may have its own copy of a trusted tool's login file, such as `.npmrc`.
        let in_project = paths::relative(path, &self.scope.workspace).filter(|_| !self.hidden.is_sealed(path));
        let tools = self.needs.logins.iter().filter_map(|tool| programs::tool_files(tool));
        let mut logins = tools.flat_map(|tool| tool.logins).filter_map(|login| login.strip_prefix("~/"));
        is_open_to_code(path, self.scope, self.hidden, self.files) || logins.any(|login| Some(login) == in_project)
    }

    fn pin_folders_above(&self, layout: &mut Layout, masked: &str) {
        let Some(root) = self.scope.protected_root(masked) else { return };
        for dir in paths::ancestors(masked).skip(1).take_while(|dir| dir.len() > root.len()) {
            layout.restrict(dir, Exposure::Pinned);
        }
    }
}

/// Whether a hidden file goes unmasked: the user says so, or it is a project's `.npmrc` that holds only settings.
pub fn is_open_to_code(path: &str, scope: &Scope, hidden: &Hidden, files: &dyn Files) -> bool {
    let is_projects_npmrc = paths::name(path) == ".npmrc"
        && paths::is_within(path, &scope.workspace)
        && !hidden.trees().any(|tree| paths::is_within(path, tree));
    let has_only_settings = || files.read_text(path, LONGEST_NPMRC).is_some_and(|text| !text.lines().any(is_npm_login));
    hidden.programs_may_read(path) || is_projects_npmrc && has_only_settings()
}

/// `_authToken=${NPM_TOKEN}` only names a variable.
fn is_npm_login(line: &str) -> bool {
    let Some((name, value)) = line.split_once('=') else { return false };
    let (name, value) = (name.trim().to_ascii_lowercase(), value.trim().trim_matches(['"', '\'']));
    let is_secret = ["_auth", "token", "password", "key", "secret"].iter().any(|ending| name.ends_with(ending));
    is_secret && !value.is_empty() && !value.starts_with("${") || redact::is_credential_variable("", value)
}
