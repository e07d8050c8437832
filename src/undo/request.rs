//! What can be asked of undo, and its answers. Paths in answers are for people: see [`Scope::display`].
//!
//! [`Scope::display`]: crate::settings::Scope::display

use serde::{Deserialize, Serialize};

use crate::store::{Kind, Label, OperationId, State};

/// Which changes are meant. With nothing set, those of the last call that is not undone yet.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Selector {
    pub operation: Option<OperationId>,
    /// A turn of `session`, or else of the latest session that has such a turn.
    pub turn: Option<u64>,
    /// Everything since a checkpoint, given by its name or its id.
    pub to: Option<String>,
    /// Narrows the others to a file or folder. Alone, it means the last change there.
    pub path: Option<String>,
    /// Keeps `turn`, `to` and "the last" to one session's calls.
    pub session: Option<String>,
    /// Says that nothing that began earlier is of interest, which can spare reading the whole journal.
    #[serde(skip)]
    pub since_ms: u64,
}

impl Selector {
    pub(super) fn is_for_the_last(&self) -> bool {
        self.operation.is_none() && self.turn.is_none() && self.to.is_none() && self.path.is_none()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub dry_run: bool,
    /// Leaves paths in conflict as they are and reverts the rest.
    pub skip_conflicts: bool,
    /// Overwrites paths in conflict. What they held is saved, so redo brings it back.
    pub force: bool,
    /// The agent asks, so nothing outside the protected folders is touched and nothing is forced.
    #[serde(skip)]
    pub by_agent: bool,
    /// For the undo's own entry in the history. An empty summary is filled in.
    #[serde(skip)]
    pub label: Label,
}

impl Options {
    pub(super) fn forces(&self) -> bool {
        self.force && !self.by_agent
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// All that was asked for is back as it was, or would be in a dry run.
    pub ok: bool,
    pub dry_run: bool,
    /// Conflicts stopped it before anything was written.
    pub blocked: bool,
    /// The undo's own entry in the history, if it wrote anything.
    pub operation: Option<OperationId>,
    /// The operations whose changes were meant.
    pub reverts: Vec<OperationId>,
    /// Checked on the disk afterwards. In a dry run, and when blocked, what would be done.
    pub restored: Vec<Restored>,
    /// Changed again since, in a way that cannot be merged.
    pub conflicts: Vec<Problem>,
    /// Could not be restored.
    pub failed: Vec<Problem>,
    /// Left alone on purpose, such as changes whose author is uncertain.
    pub kept: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    pub path: String,
    /// `restored`, `recreated`, `removed` or `merged`.
    pub action: &'static str,
    /// It is part of a git directory, which is best shown as one item.
    pub in_git: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub path: String,
    /// Completes a sentence that starts with the path.
    pub reason: String,
}

/// Which operations to list. All conditions must hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub operation: Option<OperationId>,
    /// Only this operation and later ones.
    pub since: Option<OperationId>,
    pub session: Option<String>,
    pub turn: Option<u64>,
    pub kind: Option<Kind>,
    /// Only the newest so many.
    pub limit: Option<usize>,
    /// See [`Selector::since_ms`].
    #[serde(skip)]
    pub since_ms: u64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Logged {
    pub id: OperationId,
    pub kind: Kind,
    pub session: Option<String>,
    pub turn: Option<u64>,
    pub tool: String,
    pub summary: String,
    pub began_ms: u64,
    pub running: bool,
    pub interrupted: bool,
    pub background: bool,
    pub failure: Option<String>,
    pub undone: bool,
    pub reverts: Vec<OperationId>,
    pub changes: Vec<Changed>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    pub path: String,
    /// `created`, `modified` or `deleted`.
    pub change: &'static str,
    pub uncertain: bool,
    pub in_git: bool,
    /// Its contents must not be shown to the model.
    pub hidden: bool,
    #[serde(skip)]
    pub real_path: Vec<u8>,
    #[serde(skip)]
    pub before: State,
    #[serde(skip)]
    pub after: State,
}

/// What the scans have seen that confinement and redaction need to know. Paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    /// Hidden files and outermost hidden folders, other than in dependencies and git directories.
    pub hidden_files: Vec<String>,
    /// Too large for the store.
    pub unsaved: Vec<String>,
    /// Not looked into.
    pub disposable: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub dir: String,
    pub bytes: u64,
    pub budget_bytes: u64,
    pub operations: usize,
    /// Whether every protected folder has been saved whole.
    pub captured: bool,
    /// The number and the size of the files whose present state is saved.
    pub files: u64,
    pub file_bytes: u64,
    /// What is there but is not saved, disposable paths included.
    pub gaps: Vec<Problem>,
}
