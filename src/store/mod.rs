//! The checkpoint store: a journal of what was seen and done, and a private git repository of file contents.
//!
//! The order of writes is always contents, then journal, then the workspace. `docs/formats.md` describes the files.

mod error;
mod folder;
mod git;
mod history;
mod index;
mod journal;
mod lock;
mod objects;
mod open;
mod operation;
pub mod path;
pub mod pulse;
mod record;
pub mod retention;
mod state;
mod window;

pub use error::{Error, ErrorKind, Result};
pub use folder::{Folder, location};
pub use git::Git;
pub use history::History;
pub use index::{Entry, Listing, Node, Stamp};
pub use lock::Lock;
pub use objects::{Fetched, Objects, read_blob};
pub use open::Store;
pub use operation::{Change, Ending, Kind, Label, OUTSIDER, Operation, OperationId, Reach, Target};
pub use record::Record;
pub use state::{Blob, BlobId, Gap, State};

/// How much of a file is in memory at once.
pub const CHUNK: usize = 1 << 20;
