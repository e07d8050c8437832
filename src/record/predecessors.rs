//! The three plugins that this one replaces, and the rows of theirs that a user's patch files still hold.

use super::text::one_line;
use crate::{paths, ports::Files, settings::Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predecessor {
    TmGuard,
    HiddenPaths,
    GitGuard,
}

const LARGEST_FILE: usize = 1 << 20;
pub const PATCH_FILE: &str = "cordis.patch.yml";

impl Predecessor {
    /// By a row's `id` or `name`.
    pub fn named(name: &str) -> Option<Self> {
        match paths::name(name).trim_start_matches("ets-").trim_start_matches("plugin-").trim_start_matches("dsh-") {
            "tm-guard" => Some(Self::TmGuard),
            "hidden-paths" => Some(Self::HiddenPaths),
            "gitguard" => Some(Self::GitGuard),
            _ => None,
        }
    }

    pub fn package(self) -> &'static str {
        match self {
            Self::TmGuard => "dsh-tm-guard",
            Self::HiddenPaths => "dsh-hidden-paths",
            Self::GitGuard => "plugin-dsh-gitguard",
        }
    }

    /// Those with a row in a patch file. This reads lines, not YAML, so that boot needs no parser.
    pub fn in_file(file: &str, files: &dyn Files) -> Vec<Self> {
        let text = read(file, files);
        let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
        let pairs = lines.flat_map(|line| line.split(['{', ',', '}'])).filter_map(|pair| pair.split_once(':'));
        let is_mark = |char: char| char.is_whitespace() || "-'\"".contains(char);
        let mut found = Vec::new();
        for (_, name) in pairs.filter(|(key, _)| matches!(key.trim_matches(is_mark), "id" | "name")) {
            found.extend(Self::named(name.trim_matches(is_mark)).filter(|plugin| !found.contains(plugin)));
        }
        found
    }
}

/// The folders of all DSH profiles.
pub fn profiles(dsh_home: &str, files: &dyn Files) -> Vec<String> {
    let dir = paths::join(dsh_home, "profiles");
    files.list(&dir).unwrap_or_default().iter().map(|entry| paths::join(&dir, &entry.name)).collect()
}

/// A sentence for each row whose settings look as if they applied, but do not: the host ignores it silently.
pub fn leftover_rows(scope: &Scope, files: &dyn Files) -> Vec<String> {
    let mut notes = Vec::new();
    for dir in profiles(&scope.dsh_home, files).iter().chain([&scope.dsh_home]) {
        let file = paths::join(dir, PATCH_FILE);
        for plugin in Predecessor::in_file(&file, files) {
            let manifest = read(&paths::join(dir, "package.json"), files);
            let has_not_switched = manifest.contains(plugin.package()) && !manifest.contains("\"dsh-undo-guard\"");
            if !has_not_switched {
                notes.push(format!(
                    "{} has a leftover row for {}, whose settings do not apply to undo-guard. \
                     `dsh-undo-guard migrate` prints the row to put in its place.",
                    one_line(&scope.display(&file)),
                    plugin.package()
                ));
            }
        }
    }
    notes
}

/// People keep such files in a dotfiles repository and link to them.
fn read(file: &str, files: &dyn Files) -> String {
    let real = paths::resolve(files, "/", file, paths::Follow::All);
    real.and_then(|file| files.read_text(&file, LARGEST_FILE)).unwrap_or_default()
}
