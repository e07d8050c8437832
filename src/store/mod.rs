//! The checkpoint store: blobs, journal, lock and retention.

mod error;
mod operation;
mod state;

pub use error::{Error, ErrorKind, Result};
pub use operation::{Change, Ending, Kind, Label, Operation, OperationId, Reach, Target};
pub use state::{Blob, BlobId, Gap, State};

use crate::{paths, settings::Scope};

/// The folder of this workspace's store. Whoever creates it gives it mode 0700.
pub fn location(scope: &Scope) -> String {
    let name: String = paths::name(&scope.workspace).chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{}/{name}-{:.16}", scope.store_dir, sha1_smol::Sha1::from(&scope.workspace).digest().to_string())
}
