//! One Keeper at a time. The lock is a symbolic link to its holder's identity, so it is taken and signed in one step.

use super::{Error, ErrorKind, Folder, Result};
use crate::ports::machine::{FaultKind, Machine};

const NAME: &str = "lock";
const PATIENCE_MS: u64 = 10 * 60 * 1000;
const LONGEST_PAUSE_MS: u32 = 16;

/// Held until it is dropped.
pub struct Lock {
    folder: Folder,
    path: String,
}

impl Lock {
    pub fn take(folder: &Folder) -> Result<Self> {
        Self::take_at(folder, folder.path(NAME))
    }

    /// Whether a trap has left the lock held in this Keeper's name.
    pub fn is_left_behind(folder: &Folder) -> bool {
        holder_of(&*folder.machine, &folder.path(NAME)) == Some(folder.machine.identity())
    }

    fn take_at(folder: &Folder, path: String) -> Result<Self> {
        let machine = &*folder.machine;
        let own = machine.identity();
        let deadline = machine.now_ms() + PATIENCE_MS;
        let (mut pause_ms, mut made_folder) = (1, false);
        loop {
            match machine.make_link(path.as_bytes(), own.as_bytes()) {
                Ok(()) => return Ok(Self { folder: folder.clone(), path }),
                Err(fault) if fault.kind == FaultKind::Missing && !made_folder => {
                    machine.make_dirs(folder.dir.as_bytes(), 0o700)?;
                    made_folder = true;
                    continue;
                }
                Err(fault) if fault.kind != FaultKind::Exists => return Err(fault.into()),
                Err(_) => {}
            }
            let Some(holder) = holder_of(machine, &path) else { continue };
            // Only a trap leaves a lock behind under a Keeper's own name.
            if holder == own || !machine.is_running(&holder) {
                // Of two that find it stale, the second must not remove the lock that the first has taken since.
                let _breaking = Self::take_at(folder, format!("{path}+"))?;
                if holder_of(machine, &path) == Some(holder) {
                    machine.remove_file(path.as_bytes())?;
                }
            } else if machine.now_ms() > deadline {
                let pid = holder.split(':').next().unwrap_or_default();
                let message = format!("Process {pid} has held the checkpoint store in {} for ten minutes.", folder.dir);
                return Err(Error::new(ErrorKind::Unavailable, message));
            } else {
                machine.sleep(pause_ms);
                pause_ms = (pause_ms * 2).min(LONGEST_PAUSE_MS);
            }
        }
    }
}

/// `None` if the lock is free, and empty if something else has its name.
fn holder_of(machine: &dyn Machine, path: &str) -> Option<String> {
    match machine.read_link(path.as_bytes()) {
        Err(fault) if fault.kind == FaultKind::Missing => None,
        target => Some(String::from_utf8_lossy(&target.unwrap_or_default()).into_owned()),
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If this fails, the lock is stale, and the next to come breaks it.
        let _ = self.folder.machine.remove_file(self.path.as_bytes());
    }
}
