//! What stays the same for all commands in a workspace. The glue holds it, so that it outlives traps and reloads.

use serde::{Deserialize, Serialize};

use crate::{
    paths,
    policy::Hidden,
    ports::{FileKind, Files},
    settings::Scope,
};

/// Each is a mount, and the time that bubblewrap takes grows with the square of their number.
const MOST_TEMP_ENTRIES: usize = 100;
const MOST_NEIGHBOURS: usize = 40;
const MOST_FOLDERS_LISTED: usize = 200;

/// Temp entries that the system, the host or a build tool comes back to, beside those named after the user or a cache.
const REUSED_TEMP_NAMES: &str =
    "dsh-subprocess- dsh-spill- dsh-undo-guard- systemd-private- snap-private- jest haste-map .dotnet nuget go-build";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    pub account: Account,
    pub survey: Survey,
    /// The process whose namespaces the commands share.
    pub holder: Option<u32>,
    /// Commands can start from mounts that were made for an earlier one.
    pub keeps_views: bool,
    /// The machine allows no process namespace, as in a container whose `/proc` is partly covered.
    pub host_processes: bool,
    /// Where tools keep a cache that they cannot keep in its usual place.
    pub cache_dir: String,
    /// The machine's listeners, as `/proc/net/unix` or on macOS `netstat -an` prints them.
    pub listeners: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Account {
    pub name: String,
    pub uid: u32,
}

/// What was on the machine before the agent's first command, and so is not the agent's.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Survey {
    /// Files and folders at the top of the temp folders, the most recently changed first.
    pub temp_entries: Vec<String>,
    /// How many older ones there are.
    pub temp_entries_left_out: usize,
    /// Hidden files at the top of the projects next to this one.
    pub neighbours: Vec<String>,
}

impl Session {
    pub(super) fn sockets(&self) -> impl Iterator<Item = &str> {
        self.listeners.lines().filter_map(|line| Some(line[line.find(" /")? + 1..].trim_end()))
    }

    pub(super) fn ports(&self) -> impl Iterator<Item = u16> {
        let addresses =
            self.listeners.lines().filter_map(|line| line.trim_end().strip_suffix("LISTEN")?.split_whitespace().nth(3));
        addresses.filter_map(|address| address.rsplit_once('.')?.1.parse().ok())
    }
}

impl Account {
    pub fn is_root(&self) -> bool {
        self.uid == 0
    }

    /// A tool that keeps a folder in a shared place names it after the user: `pytest-of-ann`, `tsx-1000`.
    fn is_named_in(&self, name: &str) -> bool {
        let ends_with = |word: &str| name.strip_suffix(word).is_some_and(|rest| rest.ends_with(['-', '_', '.']));
        ends_with(&self.name) || ends_with(&self.uid.to_string())
    }
}

impl Survey {
    pub fn take(scope: &Scope, hidden: &Hidden, files: &dyn Files, account: &Account) -> Self {
        let mut temp_entries = temp_entries(scope, files, account);
        let temp_entries_left_out = temp_entries.len().saturating_sub(MOST_TEMP_ENTRIES);
        temp_entries.truncate(MOST_TEMP_ENTRIES);
        Self { temp_entries, temp_entries_left_out, neighbours: neighbours(scope, hidden, files) }
    }
}

/// The hidden entries of one folder.
pub(super) fn hidden_in(dir: &str, hidden: &Hidden, files: &dyn Files) -> Vec<String> {
    let entries = files.list(dir).unwrap_or_default();
    entries.iter().map(|entry| paths::join(dir, &entry.name)).filter(|path| hidden.covers(path, files)).collect()
}

fn temp_entries(scope: &Scope, files: &dyn Files, account: &Account) -> Vec<String> {
    let mut found = Vec::new();
    for dir in &scope.temp_dirs {
        for entry in files.list(dir).unwrap_or_default() {
            let name = entry.name.to_lowercase();
            let is_reused = name.contains("cache")
                || name.ends_with("-unix")
                || account.is_named_in(&entry.name)
                || REUSED_TEMP_NAMES.split(' ').any(|start| name.starts_with(start));
            let is_data = match entry.kind {
                FileKind::File => !name.ends_with("lock"),
                FileKind::Dir => !is_reused,
                FileKind::Link | FileKind::Other => false,
            };
            let path = paths::join(dir, &entry.name);
            if let Some(stat) = is_data.then(|| files.stat(&path)).flatten() {
                found.push((stat.changed_ms as u64, path));
            }
        }
    }
    found.sort_unstable();
    found.into_iter().rev().map(|(_, path)| path).collect()
}

fn neighbours(scope: &Scope, hidden: &Hidden, files: &dyn Files) -> Vec<String> {
    let folders_in = |dir: &str| -> Vec<String> {
        let entries = files.list(dir).unwrap_or_default().into_iter().filter(|entry| entry.kind == FileKind::Dir);
        entries.map(|entry| paths::join(dir, &entry.name)).collect()
    };
    let siblings = paths::parent(&scope.workspace).filter(|dir| *dir != "/").map(folders_in).unwrap_or_default();
    let is_project = |dir: &&String| ![&scope.workspace, &scope.home].contains(dir) && !hidden.covers_dir(dir);
    let projects = siblings.iter().filter(is_project).take(MOST_FOLDERS_LISTED);
    projects.flat_map(|dir| hidden_in(dir, hidden, files)).take(MOST_NEIGHBOURS).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ports::MemoryFiles;

    fn survey(files: &MemoryFiles) -> Survey {
        let scope = Scope::example(json!({}), files);
        Survey::take(&scope, &Hidden::new(&scope), files, &Account { name: "ann".into(), uid: 1000 })
    }

    #[test]
    fn the_users_temp_files_are_told_from_folders_that_tools_reuse() {
        let files = MemoryFiles::default();
        for dir in ["pytest-of-ann", "tsx-1000", "node-compile-cache", "jest_rs", ".X11-unix", "photos", "joann"] {
            files.dir(&format!("/tmp/{dir}"));
        }
        files.file("/tmp/uv-1234.lock", "").file("/var/tmp/draft.txt", "");
        assert_eq!(survey(&files).temp_entries, ["/var/tmp/draft.txt", "/tmp/joann", "/tmp/photos"]);
    }

    #[test]
    fn a_crowded_temp_folder_keeps_its_newest_entries_and_counts_the_rest() {
        let files = MemoryFiles::default();
        for number in 0..120 {
            files.file(&format!("/tmp/{number}"), "");
        }
        let survey = survey(&files);
        assert_eq!((survey.temp_entries[0].as_str(), survey.temp_entries_left_out), ("/tmp/119", 20));
    }

    #[test]
    fn netstat_tells_where_others_listen() {
        let listeners = String::from(
            "Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)\n\
             tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN     \n\
             tcp46      0      0  *.7000                 *.*                    LISTEN\n\
             tcp4       0      0  10.0.0.2.50123         10.0.0.9.443           ESTABLISHED\n\
             a1 stream      0      0 b2                0                0                0 /tmp/my app.sock\n",
        );
        let session = Session { listeners, ..Session::default() };
        assert_eq!(session.ports().collect::<Vec<_>>(), [5432, 7000]);
        assert_eq!(session.sockets().collect::<Vec<_>>(), ["/tmp/my app.sock"]);
    }
}
