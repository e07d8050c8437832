//! A sign of life beside each running call, which tells afterwards when its host died.

use super::{Folder, OperationId, Result};

/// The host gives one every second.
const LONGEST_SILENCE_MS: u64 = 1500;

fn name(id: OperationId) -> String {
    format!("pulse.{id}")
}

pub fn give(folder: &Folder, id: OperationId) -> Result<()> {
    folder.create(&name(id)).map(drop)
}

/// The latest time at which the call can still have had its host.
pub fn last_alive_ms(folder: &Folder, id: OperationId, began_ms: u64) -> u64 {
    let given_ms = folder.stat(&name(id)).map_or(0, |meta| u64::try_from(meta.modified_ns / 1_000_000).unwrap_or(0));
    given_ms.max(began_ms) + LONGEST_SILENCE_MS
}

pub fn remove(folder: &Folder, id: OperationId) {
    // One that stays is never read again.
    let _ = folder.machine.remove_file(folder.path(&name(id)).as_bytes());
}
