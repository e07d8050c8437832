//! What a scan leaves out: the guard's own folders, and what is disposable.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{
    analysis::git::Repository,
    paths,
    ports::{Files, machine::MachineFiles},
    settings::{RECORDS_FOLDER, Scope},
    store::{Store, path},
};

const CACHE_TAG: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55";

/// A tag in one of these proves nothing: they hold what was released, or what cannot be fetched again offline.
const NEVER_CACHES: &[&str] = &["dist", "build", "node_modules", "site-packages", ".venv", "venv", ".git"];

/// Whether a folder of this name holds installed packages.
pub fn is_dependency_folder(name: &[u8]) -> bool {
    matches!(name, b"node_modules" | b"site-packages")
}

/// Whether a folder is disposable by default, unless it holds tracked files or was saved before.
pub fn looks_like_cache(dir: &str, scope: &Scope, files: &dyn Files) -> bool {
    let is_tagged = || {
        !NEVER_CACHES.contains(&paths::name(dir))
            && files.read(&format!("{dir}/CACHEDIR.TAG"), CACHE_TAG.len()).as_deref() == Some(CACHE_TAG)
            && files.stat(&format!("{dir}/pyvenv.cfg")).is_none()
    };
    scope.settings.disposable_paths.is_none()
        && scope.protected_root(dir).is_some_and(|root| root.len() < dir.len())
        && (dir.ends_with("/__pycache__") || dir.ends_with("/node_modules/.cache") || is_tagged())
}

pub struct Bounds<'a> {
    scope: &'a Scope,
    store: &'a Store,
    own_folders: Vec<String>,
    /// What each work tree's index lists. `None` if that cannot be told.
    tracked: RefCell<FxHashMap<String, Option<Vec<u8>>>>,
}

impl<'a> Bounds<'a> {
    pub fn new(scope: &'a Scope, store: &'a Store) -> Self {
        let mut own_folders = vec![paths::join(&scope.workspace, RECORDS_FOLDER), store.folder.dir.to_string()];
        let hosts = [&scope.store_dir, &scope.state_dir, &scope.dsh_home].into_iter();
        own_folders
            .extend(hosts.filter(|dir| !scope.protected.iter().any(|root| paths::is_within(root, dir))).cloned());
        Self { scope, store, own_folders, tracked: RefCell::default() }
    }

    pub fn is_own(&self, path: &[u8]) -> bool {
        self.own_folders.iter().any(|dir| dir.as_bytes() == path)
    }

    pub fn is_listed_as_disposable(&self, path: &[u8]) -> bool {
        !self.scope.disposable.is_empty() && self.scope.disposable.names(&path::text(path))
    }

    /// Whether a folder is provably a cache. One that `was_cache` is known to hold no tracked files.
    pub fn is_cache(&self, dir: &[u8], was_cache: bool) -> bool {
        let Ok(dir) = str::from_utf8(dir) else { return false };
        let files = MachineFiles(&*self.store.folder.machine);
        looks_like_cache(dir, self.scope, &files) && (was_cache || !self.may_hold_tracked_files(dir, &files))
    }

    fn may_hold_tracked_files(&self, dir: &str, files: &dyn Files) -> bool {
        let Some(Repository { work_tree, git_dir, .. }) = Repository::discover(dir, self.scope, files) else {
            return false;
        };
        let Some(inside) = paths::relative(dir, &work_tree).filter(|inside| !inside.is_empty()) else { return true };
        let start_of_path = format!("\t{inside}/");
        let mut tracked = self.tracked.borrow_mut();
        let listed = tracked
            .entry(work_tree)
            .or_insert_with(|| self.store.git.list_index(&format!("{git_dir}/index"), &git_dir));
        listed.as_ref().is_none_or(|listed| memchr::memmem::find(listed, start_of_path.as_bytes()).is_some())
    }
}
