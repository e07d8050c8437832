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

    pub fn request(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Request, message)
    }

    pub fn disk_full(detail: &str) -> Self {
        let advice = "Free some space, or set storeDir to a folder on another disk.";
        Self::new(ErrorKind::Unavailable, format!("The disk is full ({detail}). {advice}"))
    }

    pub fn lacks_space(what: &str, needed: u64, free: u64) -> Self {
        Self::disk_full(&format!("{what} needs {} MB, and {} MB are free", needed.div_ceil(1 << 20), free >> 20))
    }

    /// The rule under which a call is denied for it.
    pub fn rule(&self) -> &'static str {
        if self.kind == ErrorKind::Unsaved { "cannot-save" } else { "no-checkpoint" }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.kind {
            FaultKind::Full => Self::disk_full(&fault.message),
            _ => Self::new(ErrorKind::Unavailable, format!("The checkpoint store cannot be used: {fault}.")),
        }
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
