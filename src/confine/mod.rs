//! What the kernel lets a command do. Reading a command cannot tell what a program will do, so the host's own
//! sandbox is tightened around each one.
//!
//! A call's effects give its [`Needs`], those give a [`Profile`], and the host's [`Runner`] renders that as a command
//! line. A self-test makes the [`Report`] that verdicts and status rest on.

mod git_view;
mod needs;
mod note;
mod objection;
mod profile;
mod report;
mod runner;
mod session;
mod status;

pub use needs::Needs;
pub use note::{Ending, Withheld, note};
pub use objection::objection;
pub use profile::{Planner, Profile, Scan};
pub use report::{Findings, Report, Trial};
pub use runner::{Kind, Runner, Tightened};
pub use session::{Account, Session, Survey};
pub use status::Status;

/// The host's sandbox mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    ReadOnly,
    WorkspaceWrite,
    /// The host does not use its sandbox at all.
    Unconfined,
    /// It may not, so nothing is counted on.
    Unknown,
}

impl Mode {
    pub fn parse(name: &str) -> Self {
        match name {
            "read-only" => Self::ReadOnly,
            "workspace-write" => Self::WorkspaceWrite,
            "danger-full-access" => Self::Unconfined,
            _ => Self::Unknown,
        }
    }
}
