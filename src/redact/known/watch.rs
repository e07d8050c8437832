//! Finds the hidden files of a workspace and notices when they change, at a bounded cost for each look.
//!
//! A folder is listed again only once its ctime has moved. Where there are more folders than one look may check,
//! looks take them in turn.

use rustc_hash::FxHashSet;

use super::{KnownValues, extract};
use crate::{
    paths::{self, Follow},
    policy::Hidden,
    ports::{FileKind, Files, Stat},
    settings::Scope,
};

const MOST_FOLDERS: usize = 50_000;
const MOST_FILES: usize = 4096;
const LONGEST_FILE: usize = 1 << 20;
/// File systems stamp changes coarsely, so a second change this soon after the first may leave the same stamp.
const TICK_MS: f64 = 10.0;

/// Folders of what was installed or built. They are large, and the user's credentials are not in them.
const SKIPPED: &str = "node_modules .git .hg .svn .venv venv site-packages __pycache__ .tox .cache .gradle Pods \
    Library";

/// Login files in the home folder, which programs read and may then print.
const LOGIN_FILES: &str = ".aws/credentials .netrc .npmrc .pypirc .git-credentials .pgpass .cargo/credentials.toml \
    .docker/config.json .config/gh/hosts.yml .kube/config .my.cnf .vault-token .gradle/gradle.properties .m2/settings.xml";

/// How much one look may do.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many known folders, and how many known files, are checked for a change.
    checks: usize,
    /// How many folders are listed for the first time.
    listings: usize,
}

impl Effort {
    /// The workspace's own folder and its first hidden files only, for calls that come in a flood.
    pub const GLANCE: Self = Self { checks: 0, listings: 0 };
    /// Small enough for start-up.
    pub const FIRST: Self = Self { checks: 0, listings: 16 };
    pub const USUAL: Self = Self { checks: 128, listings: 2048 };
    /// After a recursive search, which has cost more.
    pub const WHOLE: Self = Self { checks: MOST_FOLDERS, listings: MOST_FOLDERS };
}

pub struct Watch {
    hidden: Hidden,
    store_dir: String,
    folders: Round,
    files: Round,
    /// Paths that were handed in, and may be files or folders.
    added: Vec<String>,
    newest_ms: f64,
}

/// Paths that are checked in turn.
#[derive(Default)]
struct Round {
    paths: Vec<(String, Option<Stat>)>,
    known: FxHashSet<String>,
    /// How many of them have been looked at.
    seen: usize,
    turn: usize,
}

impl Watch {
    pub fn new(scope: &Scope, hidden: Hidden) -> Self {
        let mut watch = Self::below(&scope.workspace, scope, hidden);
        scope.protected.iter().for_each(|root| watch.folders.add(root, MOST_FOLDERS));
        watch.added.extend(LOGIN_FILES.split(' ').map(|name| paths::join(&scope.home, name)));
        watch.added.extend([".env", ".credentials.yaml"].map(|name| paths::join(&scope.dsh_home, name)));
        watch
    }

    pub fn below(dir: &str, scope: &Scope, hidden: Hidden) -> Self {
        let (mut folders, files, added) = <(Round, _, _)>::default();
        folders.add(dir, MOST_FOLDERS);
        Self { hidden, store_dir: scope.store_dir.clone(), folders, files, added, newest_ms: 0.0 }
    }

    pub fn add(&mut self, path: &str) {
        if !self.files.known.contains(path) && !self.has_folder(path) {
            self.added.push(path.into());
        }
    }

    pub fn has_folder(&self, dir: &str) -> bool {
        self.folders.known.contains(dir)
    }

    /// The text of each hidden file below `dir`.
    pub fn texts_below(&self, dir: &str, files: &dyn Files) -> impl Iterator<Item = String> {
        let below = self.files.paths.iter().filter(move |(path, _)| paths::is_within(path, dir));
        below.filter_map(|(path, _)| text_of(path, files))
    }

    pub fn look(&mut self, effort: Effort, files: &dyn Files, known: &mut KnownValues) {
        self.find_files(effort, files);
        for index in self.files.due(4, effort.checks).chain(self.files.seen..self.files.paths.len()) {
            let (path, stamp) = &mut self.files.paths[index];
            let real = |stat: Stat| match stat.kind {
                FileKind::Link => files.stat(&paths::resolve(files, "/", path, Follow::All)?),
                _ => Some(stat),
            };
            if has_changed(stamp, files.stat(path).and_then(real), effort, &mut self.newest_ms) {
                let secrets = text_of(path, files).map(|text| extract::secrets_of_file(path, &text));
                secrets.iter().flatten().for_each(|secret| known.learn(secret));
            }
        }
        self.files.seen = self.files.paths.len();
    }

    pub fn find_files(&mut self, effort: Effort, files: &dyn Files) {
        for index in self.folders.due(1, effort.checks) {
            self.check_folder(index, effort, files);
        }
        if effort.checks > 0 {
            self.sort_added(files);
        }
        let limit = self.folders.seen + effort.listings;
        while self.folders.seen < self.folders.paths.len().min(limit) {
            self.check_folder(self.folders.seen, effort, files);
            self.folders.seen += 1;
        }
    }

    fn sort_added(&mut self, files: &dyn Files) {
        for path in std::mem::take(&mut self.added) {
            match files.kind(&path) {
                Some(FileKind::Dir) => self.folders.add(&path, MOST_FOLDERS),
                Some(_) if self.hidden.covers(&path, files) => self.files.add(&path, MOST_FILES),
                _ => {}
            }
        }
    }

    fn check_folder(&mut self, index: usize, effort: Effort, files: &dyn Files) {
        let (dir, stamp) = &mut self.folders.paths[index];
        if !has_changed(stamp, files.stat(dir), effort, &mut self.newest_ms) {
            return;
        }
        let dir = dir.clone();
        let entries = files.list(&dir).unwrap_or_default();
        if index > 0 && entries.iter().any(|entry| entry.name == "CACHEDIR.TAG") {
            return;
        }
        // A large hidden folder must leave room for the `.env` files that are found after it.
        let room = if self.hidden.covers_dir(&dir) { MOST_FILES * 3 / 4 } else { MOST_FILES };
        for entry in entries {
            let path = paths::join(&dir, &entry.name);
            match entry.kind {
                FileKind::Dir if path == self.store_dir || SKIPPED.split(' ').any(|name| name == entry.name) => {}
                FileKind::Dir => self.folders.add(&path, MOST_FOLDERS),
                _ if self.hidden.covers(&path, files) => self.files.add(&path, room),
                _ => {}
            }
        }
    }
}

impl Round {
    fn add(&mut self, path: &str, room: usize) {
        if self.paths.len() < room && self.known.insert(path.into()) {
            self.paths.push((path.into(), None));
        }
    }

    /// Of the paths that have been seen: the first `always`, and the `count` others whose turn it is.
    fn due(&mut self, always: usize, count: usize) -> impl Iterator<Item = usize> + use<> {
        let others = self.seen.saturating_sub(always);
        let turns = self.turn..self.turn + count.min(others);
        self.turn = turns.end % others.max(1);
        (0..always.min(self.seen)).chain(turns.map(move |turn| always + turn % others))
    }
}

/// Unless the look is a glance, what was changed last of all counts as changed again.
fn has_changed(stamp: &mut Option<Stat>, now: Option<Stat>, effort: Effort, newest_ms: &mut f64) -> bool {
    let earlier = std::mem::replace(stamp, now);
    now.is_some_and(|stat| {
        *newest_ms = newest_ms.max(stat.changed_ms);
        earlier != now || effort.checks > 0 && *newest_ms - stat.changed_ms < TICK_MS && stat.size < 16_384
    })
}

pub fn text_of(path: &str, files: &dyn Files) -> Option<String> {
    decoded(&files.read(path, LONGEST_FILE)?)
}

/// Nothing for a binary file. PowerShell writes UTF-16.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).flatten().collect::<String>()
    };
    let text = match *bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    (!text.contains('\0')).then(|| text.trim_start_matches('\u{feff}').into())
}
