use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Disposable, Settings, SettingsError};
use crate::{
    paths::{self, Follow},
    ports::Files,
};

/// In the workspace. It holds a copy of the audit log, and the reports.
pub const RECORDS_FOLDER: &str = ".tm-guard";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    #[default]
    Linux,
    Darwin,
}

/// What the glue tells the core about where it runs. Guard and Keeper get the same one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub workspace: String,
    pub home: String,
    pub config: serde_json::Value,
    pub platform: Platform,
    /// The host's environment. A project's `.env` can add to it, so it gives facts and never policy.
    pub env: FxHashMap<String, String>,
}

/// Settings applied to one workspace. Every path in it is absolute, with its links followed.
#[derive(Clone, Debug)]
pub struct Scope {
    pub settings: Settings,
    pub platform: Platform,
    pub env: FxHashMap<String, String>,
    pub workspace: String,
    pub home: String,
    pub dsh_home: String,
    /// See [`Scope::state_dir`].
    pub state_dir: String,
    /// Holds the stores of all workspaces.
    pub store_dir: String,
    /// Where the agent may write. None lies inside another.
    pub protected: Vec<String>,
    pub temp_dirs: Vec<String>,
    pub disposable: Disposable,
    /// Whether the workspace's volume takes `A` and `a` for one name.
    pub ignores_case: bool,
    /// Paths from the settings that lead elsewhere, and where to.
    links: FxHashMap<String, String>,
}

impl Scope {
    pub fn new(setup: Setup, files: &dyn Files) -> Result<Self, Vec<SettingsError>> {
        let settings = Settings::parse(&setup.config)?;
        let real = |path: &str| paths::resolve(files, "/", path, Follow::All).unwrap_or_else(|| paths::join("/", path));
        let workspace = real(&setup.workspace);
        let mut scope = Self {
            ignores_case: ignores_case(files, &workspace).unwrap_or(setup.platform == Platform::Darwin),
            settings,
            platform: setup.platform,
            env: setup.env,
            workspace,
            home: real(&setup.home),
            dsh_home: String::new(),
            state_dir: String::new(),
            store_dir: String::new(),
            protected: Vec::new(),
            temp_dirs: Vec::new(),
            disposable: Disposable::default(),
            links: FxHashMap::default(),
        };
        scope.dsh_home = real(&scope.absolute(scope.env_dir("DSH_HOME").unwrap_or("~/.dsh")));
        scope.state_dir = real(&Self::state_dir(&scope.home, scope.platform));
        scope.store_dir = real(&scope.absolute(scope.settings.store_dir.as_ref().unwrap_or(&scope.state_dir)));
        scope.protected = outermost(scope.settings.protected_paths.iter().map(|path| real(&scope.absolute(path))));
        let own_temp = scope.env_dir("TMPDIR").map(real).filter(|dir| scope.is_plausible_temp(dir));
        scope.temp_dirs = outermost(["/tmp", "/var/tmp"].map(real).into_iter().chain(own_temp));
        scope.disposable = Disposable::new(&scope, files);
        let Settings { hidden_paths, deny_read_paths, allow, programs_may_read, .. } = &scope.settings;
        let named = [hidden_paths, deny_read_paths, allow, programs_may_read].into_iter().flatten();
        let targets = named.map(|path| scope.absolute(path)).map(|path| (real(&path), path));
        scope.links = targets.filter(|(real, path)| real != path).map(|(real, path)| (path, real)).collect();
        Ok(scope)
    }

    /// The guard's own folder. No variable moves it: a project can set those, and a terminal may lack them.
    pub fn state_dir(home: &str, platform: Platform) -> String {
        let base = if platform == Platform::Darwin { "Library/Application Support" } else { ".local/state" };
        paths::join(home, &format!("{base}/dsh-undo-guard"))
    }

    /// A path from the settings made absolute. Its links are not followed.
    pub fn absolute(&self, path: &str) -> String {
        match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => paths::join(&self.home, rest.trim_start_matches('/')),
            None => paths::join(&self.workspace, path),
        }
    }

    /// A path from the settings about hidden paths, and where its links lead if that is elsewhere.
    pub fn spellings(&self, path: &str) -> Vec<String> {
        let path = self.absolute(path);
        self.links.get(&path).cloned().into_iter().chain([path]).collect()
    }

    /// Like [`paths::is_within`], but blind to letter case where the volume is.
    pub fn contains(&self, dir: &str, path: &str) -> bool {
        paths::is_within(path, dir) || self.ignores_case && paths::is_within(&path.to_lowercase(), &dir.to_lowercase())
    }

    /// The protected folder that holds `path`.
    pub fn protected_root(&self, path: &str) -> Option<&str> {
        self.protected.iter().map(String::as_str).find(|root| self.contains(root, path))
    }

    /// The temp folder that holds `path`. A home folder kept below one is not scratch space.
    pub fn temp_root(&self, path: &str) -> Option<&str> {
        let root = self.temp_dirs.iter().find(|root| self.contains(root, path))?;
        (!(paths::is_within(&self.home, root) && self.contains(&self.home, path))).then_some(root)
    }

    /// Whether the agent may write to the whole home folder, which is too much to scan for each call.
    pub fn covers_home(&self) -> bool {
        self.protected_root(&self.home).is_some()
    }

    /// `path` as people write it: relative to the workspace, or from `~`.
    pub fn display(&self, path: &str) -> String {
        match (paths::relative(path, &self.workspace), paths::relative(path, &self.home)) {
            (Some(""), _) => ".".into(),
            (Some(rest), _) => rest.into(),
            (_, Some("")) => "~".into(),
            (_, Some(rest)) => format!("~/{rest}"),
            _ => path.into(),
        }
    }

    fn env_dir(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|dir| dir.starts_with('/'))
    }

    /// A project can set `TMPDIR`, and must not open the home folder that way.
    fn is_plausible_temp(&self, dir: &str) -> bool {
        let name = paths::name(dir).trim_start_matches('.').to_ascii_lowercase();
        !paths::is_within(&self.home, dir) && matches!(name.as_str(), "t" | "tmp" | "temp" | "tmpdir" | "scratch")
    }
}

fn outermost(dirs: impl Iterator<Item = String>) -> Vec<String> {
    let mut dirs: Vec<String> = dirs.collect();
    let mut unseen: FxHashSet<String> = dirs.iter().cloned().collect();
    dirs.retain(|dir| !paths::ancestors(dir).skip(1).any(|above| unseen.contains(above)));
    dirs.retain(|dir| unseen.remove(dir));
    dirs
}

/// Asks for the workspace under its name in the other case. `None` if that cannot tell.
fn ignores_case(files: &dyn Files, workspace: &str) -> Option<bool> {
    let name = paths::name(workspace);
    let other = [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter().find(|other| other != name)?;
    let own = files.stat(workspace)?;
    Some(files.stat(&paths::join(paths::parent(workspace)?, &other)) == Some(own))
}

#[cfg(test)]
impl Scope {
    /// The workspace `/ws` and the home folder `/home/user`, on Linux.
    pub fn example(config: serde_json::Value, files: &dyn Files) -> Self {
        Self::new(Setup { workspace: "/ws".into(), home: "/home/user".into(), config, ..Setup::default() }, files)
            .unwrap()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ports::MemoryFiles;

    #[test]
    fn paths_take_a_tilde_a_trailing_slash_and_a_relative_form() {
        let files = MemoryFiles::default();
        files.link("/home/user/notes", "/data/notes");
        let scope = Scope::example(json!({ "protectedPaths": ["src/", "~/notes", ".", "../lib"] }), &files);
        assert_eq!(scope.protected, ["/data/notes", "/ws", "/lib"]);
    }

    #[test]
    fn a_project_cannot_widen_the_temp_folders_or_move_the_store() {
        let env = [("TMPDIR", "/home/user/Documents"), ("XDG_STATE_HOME", "/ws/state")];
        let env = env.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let setup = Setup { workspace: "/ws".into(), home: "/home/user".into(), env, ..Setup::default() };
        let scope = Scope::new(setup, &MemoryFiles::default()).unwrap();
        assert_eq!(scope.temp_dirs, ["/tmp", "/var/tmp"]);
        assert_eq!(scope.store_dir, "/home/user/.local/state/dsh-undo-guard");
    }
}
