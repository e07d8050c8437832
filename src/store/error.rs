use std::fmt;

use crate::ports::machine::{Fault, FaultKind};

pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be saved or restored. The message is a whole sentence, with the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Git is missing, the disk is full, or the store cannot be reached.
    Unavailable,
    Damaged,
    /// The store works, but something that the call may change cannot be saved in it.
    Unsaved,
    /// What was asked for does not exist, or is not the asker's to ask.
    Request,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(super) fn damaged(dir: &str, detail: &str) -> Self {
        let advice = "Move that folder aside to start a new one.";
        Self::new(ErrorKind::Damaged, format!("The checkpoint store in {dir} is damaged: {detail}. {advice}"))
    }

    /// The rule under which a call is denied for it.
    pub fn rule(&self) -> &'static str {
        if self.kind == ErrorKind::Unsaved { "cannot-save" } else { "no-checkpoint" }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let message = match fault.kind {
            FaultKind::Full => format!("The disk is full ({fault}). Free some space, or set storeDir to another disk."),
            _ => format!("The checkpoint store cannot be used: {fault}."),
        };
        Self::new(ErrorKind::Unavailable, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.message
    }
}
