//! Reads and writes of the paths that words name.

use super::Node;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, State,
            holes::{self, ANY, DIRS, LONGEST_PATH, STAR},
        },
    },
    effects::{Access, Action, Change, Place, WrittenText},
    paths::{self, Follow, glob},
    ports::{FileKind, Files},
    settings::Scope,
};

/// No name is longer than 255 bytes, so no useful pattern for one is much longer.
const LONGEST_PATTERN: usize = 512;
/// How many new folders above one that is made are noted.
const MOST_NEW_FOLDERS: usize = 32;
const MOST_EFFECTS_SINCE_TEST: usize = 32;
/// What placing a path counts as, besides its bytes.
const PLACE_WORK: usize = 16;

impl Interpreter<'_> {
    pub fn read(&mut self, field: &Field, access: Access, state: &State) {
        // That a path exists is too little to be worth following its links for.
        if access == Access::Probe && field.exact().is_some() && holes::is_exact(&state.dir) {
            self.spend(state.dir.len());
            return self.emit(Action::Read { place: Place::real(paths::join(&state.dir, &field.text)), access });
        }
        for place in self.places(field, Follow::All, state) {
            let access = if self.is_spelled_out(&place) { Access::Probe } else { access };
            self.emit(Action::Read { place, access });
        }
    }

    /// A temp file whose whole text stands in the command holds no secret, whatever its name.
    fn is_spelled_out(&self, place: &Place) -> bool {
        let Place::Path { real, .. } = place else { return false };
        self.disk.serial() > 0
            && self.scope.temp_root(real).is_some()
            && self.disk.written(real).is_some_and(holes::is_exact)
    }

    /// Reads those files below `root` whose names match `pattern`.
    pub fn search(&mut self, root: &Field, pattern: &str, access: Access, state: &State) {
        for place in self.places(root, Follow::All, state) {
            let place = match place {
                Place::Path { real, .. } if self.disk.kind(&real) != Some(FileKind::File) => {
                    Place::Within { dir: real, name: Some(pattern.into()) }
                }
                place => place,
            };
            self.emit(Action::Read { place, access });
        }
    }

    pub fn write(&mut self, field: &Field, change: Change, state: &State) -> Vec<Place> {
        let is_spared = state.unreachable && change == Change::InPlace && paths::is_dotenv(&field.text);
        let change = if is_spared && self.was_found(field, state) { Change::Create } else { change };
        let follow = if matches!(change, Change::Remove | Change::Replace) { Follow::Parents } else { Follow::All };
        let mut places = self.places(field, follow, state);
        if field.text.contains(ANY) || state.dir.contains(ANY) {
            let path = holes::absolute(&state.dir, &field.text);
            // Text that could be `../..` is taken for a name, except where being wrong would cost a whole tree.
            if change == Change::Remove
                && path.split('/').any(|name| name.trim_matches(ANY).is_empty() && !name.is_empty())
            {
                places = vec![Place::unknown(field.shown())];
            } else if path.contains(ANY) {
                let root = places.iter().find_map(|place| self.scope.protected_root(place.bound()?));
                let name = name_pattern(&path);
                places.extend(
                    root.filter(|_| !self.scope.covers_home()).map(|root| Place::Within { dir: root.into(), name }),
                );
            }
        }
        for place in &places {
            match (place, change) {
                (Place::Path { real, .. }, Change::Remove) => self.disk.remove(real),
                (Place::Path { real, .. }, Change::MakeDir) => self.note_folder(real),
                _ => {}
            }
            self.emit(Action::Write { place: place.clone(), change });
        }
        places
    }

    /// Whether the command has asked if this file is there.
    fn was_found(&self, field: &Field, state: &State) -> bool {
        let asked = Action::Read { place: Place::real(paths::join(&state.dir, &field.text)), access: Access::Probe };
        self.effects.list.iter().rev().take(MOST_EFFECTS_SINCE_TEST).any(|effect| effect.action == asked)
    }

    fn note_folder(&mut self, path: &str) {
        for folder in paths::ancestors(path).take(MOST_NEW_FOLDERS) {
            if self.disk.kind(folder).is_some() {
                return;
            }
            self.disk.put(folder, Node::Dir);
        }
    }

    /// Notes that `text` goes into these files.
    pub fn note_text(&mut self, places: &[Place], text: &str, appends: bool) {
        for place in places {
            if let Place::Path { real, .. } = place
                && self.spend(text.len())
            {
                self.disk.put_text(real, text, appends);
                self.note_spelled(real, text, appends);
            }
        }
    }

    pub fn note_spelled(&mut self, path: &str, text: &str, is_addition: bool) {
        let text = holes::fill(text, "");
        if !text.trim().is_empty() {
            self.effects.texts.push(WrittenText {
                path: path.into(),
                text: text.into(),
                replaces: is_addition.then(String::new),
            });
        }
    }

    /// A text of several lines may be what is left of a list after `head`, so each of its lines is a place too.
    pub fn places(&mut self, field: &Field, follow: Follow, state: &State) -> Vec<Place> {
        let lines = field.text.lines().filter(|_| field.text.contains('\n'));
        let mut places = Vec::new();
        for path in [field.text.as_str()].into_iter().chain(lines) {
            if !path.is_empty() && self.spend(PLACE_WORK + state.dir.len() + path.len()) {
                places.push(self.place(&holes::absolute(&state.dir, path), follow, field));
            }
        }
        places
    }

    pub fn place(&self, path: &str, follow: Follow, field: &Field) -> Place {
        let unknown = || Place::Unknown { word: field.shown(), name: name_pattern(path) };
        if path.len() > LONGEST_PATH {
            return Place::unknown(field.shown());
        }
        let known = holes::known_start(path);
        if known.len() == path.len() {
            return match self.real(path, follow) {
                Some(real) => Place::Path { named: paths::join("/", path), real },
                None => unknown(),
            };
        }
        let Some((dir, _)) = known.rsplit_once('/') else { return unknown() };
        let below = &path[dir.len() + 1..];
        let Some(dir) = self.real(&format!("{dir}/{}", "../".repeat(holes::climbs(below))), Follow::All) else {
            return unknown();
        };
        // Everything in some folder is not everything below `dir`.
        let is_in_subfolder =
            below.trim_end_matches('/').rsplit('/').skip(1).any(|name| !name.trim_matches([DIRS, STAR]).is_empty());
        let name = name_pattern(path).map(|name| if is_in_subfolder && name == "*" { "?*".into() } else { name });
        Place::Within { dir, name }
    }

    /// `None` in a loop of links, and behind a link whose target is only known at run time.
    pub fn real(&self, path: &str, follow: Follow) -> Option<String> {
        if path.len() > LONGEST_PATH {
            return None;
        }
        if path == "/dev/null" {
            return Some(path.into());
        }
        paths::resolve(&self.disk, self.disk.link_free(&self.scope.workspace), path, follow)
            .filter(|real| holes::is_exact(real))
    }

    /// The real path that `field` names, if it is known.
    pub fn real_path(&self, field: &Field, state: &State) -> Option<String> {
        let path = holes::absolute(&state.dir, &field.text);
        if holes::is_exact(&path) { self.real(&path, Follow::All) } else { None }
    }

    /// What is at the end of the path that `field` names.
    pub fn kind(&self, field: &Field, state: &State) -> Option<FileKind> {
        self.disk.kind(&self.real_path(field, state)?)
    }

    /// Whether `dir` is one of the folders that exist for sure.
    pub fn is_landmark(&self, dir: &str) -> bool {
        let Scope { workspace, home, temp_dirs, .. } = self.scope;
        [workspace, home].into_iter().chain(temp_dirs).any(|known| paths::is_within(known, dir))
    }

    pub fn here(&self, state: &State) -> Place {
        self.place(&state.dir, Follow::All, &Field::new("."))
    }

    /// The fields for an unquoted `pattern`, which is `text` with its quoted wildcards escaped.
    pub fn expand_pattern(&mut self, pattern: &str, text: String, state: &State) -> Vec<String> {
        if pattern.split('/').any(|name| name.len() > LONGEST_PATTERN) {
            return vec![text];
        }
        let path = holes::absolute(&state.dir, pattern);
        let with_holes = holes::from_pattern(pattern);
        let (dir, name) = path.trim_end_matches('/').rsplit_once('/').unwrap_or_default();
        // The rule against emptying a temp folder needs to see the wildcard.
        let is_all_of_temp = name == "*"
            && self.real(&format!("{dir}/"), Follow::All).is_some_and(|dir| self.scope.temp_dirs.contains(&dir));
        let is_listable = holes::is_exact(&path) && !is_all_of_temp && path.len() <= LONGEST_PATH;
        let dotglob = state.has_option("dotglob") || state.get("GLOBIGNORE").is_some();
        let is_worthwhile = is_listable && self.spend(path.len());
        let mut found =
            is_worthwhile.then(|| glob::expand(&self.disk, &state.dir, pattern, dotglob)).flatten().unwrap_or_default();
        let is_approximate = pattern.contains('(') || pattern.contains("**") || state.has_option("nocaseglob");
        // With no match the shell passes the word on, and `app/[id]` is more likely a name than a choice of letters.
        let is_literal = found.is_empty() && !pattern.contains(['*', '?']) && holes::is_exact(&text);
        if is_literal || state.has_option("noglob") {
            found.push(text);
        }
        if found.is_empty() || is_literal || is_approximate || self.disk_is_stale {
            found.push(with_holes);
        }
        found
    }
}

/// A glob for the last component of a path with holes.
fn name_pattern(path: &str) -> Option<String> {
    let name = paths::name(path.trim_end_matches('/'));
    (!matches!(name.trim_matches(DIRS), "" | "." | ".."))
        .then(|| holes::to_pattern(&name.replace(ANY, &holes::NAME.to_string())))
}
