//! The entries of the history.

use serde::{Deserialize, Serialize};

use super::State;

/// Counts up from 1 in each workspace.
pub type OperationId = u64;

/// Stands for a writer that is no operation: a person, or a background job.
pub const OUTSIDER: OperationId = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A tool call.
    #[default]
    Call,
    /// What changed between calls: the work of a person, or of a background job.
    Outside,
    /// A named point to go back to. Its summary is its name.
    Checkpoint,
    Undo,
    Redo,
}

/// Who did it, and what to call it. The texts are stored and shown as they are, so they must be redacted.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Label {
    pub session: Option<String>,
    pub turn: Option<u64>,
    pub tool: String,
    pub summary: String,
}

/// How far from its path a target extends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// The path alone.
    Entry,
    /// Anything below it, by code that cannot be read. Installed dependencies are looked at afterwards.
    Code,
    /// Some of what is below it.
    Within,
    /// All that is below it, so all of that has to be saved.
    Tree,
}

/// Something that an operation may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub path: Vec<u8>,
    pub reach: Reach,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Operation {
    pub id: OperationId,
    pub kind: Kind,
    pub label: Label,
    pub began_ms: u64,
    /// The serial of the last change before it began.
    pub last_serial: u64,
    /// The identity of the Keeper that runs it.
    pub owner: String,
    /// Something that it started may still be running.
    pub background: bool,
    /// The operations that an undo or a redo takes changes back from.
    pub reverts: Vec<OperationId>,
    #[serde(skip)]
    pub targets: Vec<Target>,
    /// `None` while it runs.
    #[serde(skip)]
    pub ending: Option<Ending>,
    /// The undo or redo that took it back as a whole.
    #[serde(skip)]
    pub undone_by: Option<OperationId>,
    /// Positions in the history's list of changes.
    #[serde(skip)]
    pub changes: Vec<usize>,
}

impl Operation {
    pub fn runs_code(&self) -> bool {
        self.targets.iter().any(|target| target.reach == Reach::Code)
    }

    pub fn was_interrupted(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.interrupted)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ending {
    /// When the call returned. What changes after that is not its doing.
    pub ended_ms: u64,
    /// Such as "exit 1".
    pub failure: Option<String>,
    /// Its process died first.
    pub interrupted: bool,
}

/// One path going from one state to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Orders all changes of a workspace.
    pub serial: u64,
    pub operation: OperationId,
    pub path: Box<[u8]>,
    pub before: State,
    pub after: State,
    /// Who else may have made it: operations that ran beside this one, or [`OUTSIDER`].
    pub rivals: Vec<OperationId>,
    pub undone_by: Option<OperationId>,
}

impl Change {
    /// Orders changes by path, and those of one path as they happened.
    pub fn by_path(&self, other: &Self) -> std::cmp::Ordering {
        (&self.path, self.serial).cmp(&(&other.path, other.serial))
    }

    pub fn is_uncertain(&self) -> bool {
        !self.rivals.is_empty()
    }
}
