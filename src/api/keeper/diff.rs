//! The changed lines of an operation, a turn or a path. Secrets are masked, and hidden files are only named.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Keeper, Selection};
use crate::{
    paths,
    record::text::size,
    redact::Redactor,
    undo::{
        Blob, Changed, State,
        lines::{self, Patch},
    },
};

const LARGEST_FILE: u64 = 1 << 20;
/// For all files together. Those past it are only named.
const MOST_BYTES: u64 = 32 << 20;

/// By blob id. `None` for one that retention has dropped.
type Contents = FxHashMap<[u8; 20], Option<Vec<u8>>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub files: Vec<FileDiff>,
    /// How many paths changed in git directories.
    pub in_git: usize,
}

#[derive(Default, Serialize)]
pub struct FileDiff {
    pub path: String,
    pub change: &'static str,
    pub uncertain: bool,
    pub added: usize,
    pub removed: usize,
    /// The hunks of a unified diff. Left empty for `stat`.
    pub hunks: String,
    /// What the lines do not tell, or why there are none.
    pub notes: Vec<String>,
}

impl Keeper {
    pub(in crate::api) fn diff(&mut self, selection: &Selection) -> Result<Diff, String> {
        let selector = self.selector(selection)?;
        let (in_git, mut changes): (Vec<_>, Vec<_>) =
            self.checkpoints.changes(&selector)?.into_iter().partition(|change| change.in_git);
        drop_implied_folders(&mut changes);

        let states = changes.iter().filter(|change| !change.hidden).flat_map(|change| [&change.before, &change.after]);
        let contents = self.fetch(states.filter_map(State::blob))?;
        let reader = Reader { redactor: self.informed_redactor()?, contents };
        Ok(Diff {
            files: changes.iter().map(|change| reader.compare(change, selection.stat)).collect(),
            in_git: in_git.len(),
        })
    }

    /// The contents of as many as fit, in the order given.
    fn fetch(&mut self, blobs: impl Iterator<Item = Blob>) -> Result<Contents, String> {
        let mut room = MOST_BYTES;
        let fits =
            |blob: &Blob| blob.size <= LARGEST_FILE && room.checked_sub(blob.size).map(|left| room = left).is_some();
        let blobs: Vec<Blob> = blobs.filter(fits).collect();
        Ok(blobs.iter().map(|blob| blob.id.0).zip(self.checkpoints.contents(&blobs)?).collect())
    }

    /// One that knows the hidden files' values as they are now, and as they have ever been.
    fn informed_redactor(&mut self) -> Result<Redactor, String> {
        let mut redactor = Redactor::new(self.scope());
        self.checkpoints.survey().hidden_files.iter().for_each(|path| redactor.watch(path));
        redactor.refresh(self.files());
        let versions = self.checkpoints.hidden_versions()?;
        let contents = self.fetch(versions.iter().map(|(_, blob)| *blob))?;
        for (path, blob) in &versions {
            if let Some(Some(bytes)) = contents.get(&blob.id.0) {
                redactor.learn_file(path, bytes);
            }
        }
        Ok(redactor)
    }
}

/// A folder that came or went with its files says nothing more than they do.
fn drop_implied_folders(changes: &mut Vec<Changed>) {
    let parents: FxHashSet<String> =
        changes.iter().filter_map(|change| paths::parent(&change.path)).map(String::from).collect();
    changes.retain(|change| change.change == "modified" || !parents.contains(&change.path));
}

struct Reader {
    contents: Contents,
    redactor: Redactor,
}

impl Reader {
    fn compare(&self, change: &Changed, counts_only: bool) -> FileDiff {
        let Changed { before, after, .. } = change;
        let mut diff = FileDiff {
            path: change.path.clone(),
            change: change.change,
            uncertain: change.uncertain,
            ..FileDiff::default()
        };
        match (before, after) {
            (State::File { mode: old, .. }, State::File { mode: new, .. })
            | (State::Dir { mode: old }, State::Dir { mode: new })
                if old != new =>
            {
                diff.notes.push(format!("mode {old:o} to {new:o}"));
            }
            (State::Dir { .. }, _) | (_, State::Dir { .. }) => diff.notes.push("folder".into()),
            (State::Link { .. }, _) | (_, State::Link { .. }) => diff.notes.push("symbolic link".into()),
            _ => {}
        }
        match (self.text(before), self.text(after)) {
            _ if change.hidden => diff.notes.push("hidden file, contents withheld".into()),
            (Ok(old), Ok(new)) if old == new => {
                let unseen = if old.contains('\u{fffd}') {
                    "masked values or bytes that are not UTF-8"
                } else {
                    "masked values"
                };
                if before.blob().zip(after.blob()).is_some_and(|(old, new)| old != new) {
                    diff.notes.push(format!("only {unseen} changed"));
                }
            }
            (Ok(old), Ok(new)) => {
                let Patch { hunks, added, removed } = lines::patch(&old, &new);
                (diff.hunks, diff.added, diff.removed) =
                    (if counts_only { String::new() } else { hunks }, added, removed);
            }
            (_, Err(note)) | (Err(note), _) => diff.notes.push(note),
        }
        diff
    }

    /// Whole files are masked before they are compared, since a hunk can cut a key in two.
    fn text(&self, state: &State) -> Result<String, String> {
        let text = match state {
            State::Absent | State::Dir { .. } => "".into(),
            State::Unsaved { gap, .. } => return Err(format!("not saved: it {}", gap.describe())),
            State::Link { target } => String::from_utf8_lossy(target) + "\n",
            State::File { blob, .. } => match self.contents.get(&blob.id.0) {
                None => return Err(format!("{}, not compared", size(blob.size))),
                Some(None) => return Err("no longer in the store".into()),
                Some(Some(bytes)) if bytes.contains(&0) => return Err(format!("binary, {}", size(blob.size))),
                Some(Some(bytes)) => String::from_utf8_lossy(bytes),
            },
        };
        Ok(self.redactor.redact(&text).into_owned())
    }
}
