//! The file system as a command sees it: rules for subtrees, of which the deepest applies.

use rustc_hash::FxHashMap;

use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    ReadOnly,
    Writable,
    /// Writable, but it cannot be renamed, which would carry what is below it out from under the rules.
    Pinned,
    /// A folder that looks empty.
    EmptyFolder,
    /// A file that looks empty, so that a tool which looks for its login goes on without one.
    EmptyFile,
    /// A file that cannot be opened. An empty one would be committed or copied as such.
    RefusedFile,
    /// A socket that takes no connection.
    DeadSocket,
}

impl Exposure {
    pub fn is_writable(self) -> bool {
        matches!(self, Self::Writable | Self::Pinned)
    }

    pub fn is_masked(self) -> bool {
        !self.is_writable() && self != Self::ReadOnly
    }
}

#[derive(Default)]
pub struct Layout(FxHashMap<String, Exposure>);

impl Layout {
    pub fn set(&mut self, path: &str, exposure: Exposure) {
        self.0.insert(path.to_owned(), exposure);
    }

    /// The rule that applies at `path`, and where it was set.
    pub fn rule<'a>(&self, path: &'a str) -> Option<(&'a str, Exposure)> {
        paths::ancestors(path).find_map(|path| Some((path, *self.0.get(path)?)))
    }

    pub fn at(&self, path: &str) -> Exposure {
        self.rule(path).map_or(Exposure::ReadOnly, |(_, exposure)| exposure)
    }

    /// Sets `exposure` only where the command could otherwise write.
    pub fn restrict(&mut self, path: &str, exposure: Exposure) {
        if self.at(path).is_writable() {
            self.set(path, exposure);
        }
    }

    pub fn forget(&mut self, condition: &dyn Fn(&str) -> bool) {
        self.0.retain(|path, _| !condition(path));
    }

    pub fn forbid_writes(&mut self) {
        self.0
            .values_mut()
            .filter(|exposure| exposure.is_writable())
            .for_each(|exposure| *exposure = Exposure::ReadOnly);
    }

    /// The rules that make a difference, each after those above it.
    pub fn rules(&self) -> Vec<(String, Exposure)> {
        let mut paths: Vec<&str> = self.0.keys().map(String::as_str).collect();
        paths.sort_unstable();
        let rules = paths.into_iter().map(|path| (path, self.at(path)));
        let matters = |&(path, exposure): &(&str, Exposure)| {
            let around = paths::parent(path).map_or(Exposure::ReadOnly, |parent| self.at(parent));
            match exposure {
                Exposure::Pinned => true,
                Exposure::Writable => !around.is_writable(),
                Exposure::ReadOnly => around != Exposure::ReadOnly,
                _ => !around.is_masked(),
            }
        };
        rules.filter(matters).map(|(path, exposure)| (path.to_owned(), exposure)).collect()
    }
}
