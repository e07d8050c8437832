use serde::Deserialize;

use crate::{effects::Call, policy::Proven};

/// A call and its circumstances.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub call: Call,
    pub session: Option<String>,
    pub turn: Option<u64>,
    pub proven: Proven,
    /// What the person said, if the call was put to them.
    pub approved: Option<bool>,
    /// The session's sandbox mode, if a running tool asks to leave it.
    pub escalation: Option<String>,
    /// Why the call could not be judged. It is then denied, and recorded like any other.
    pub failure: Option<String>,
}

impl Request {
    pub fn of(call: Call) -> Self {
        Self { call, ..Self::default() }
    }

    pub fn read(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_else(|error| Self { failure: Some(error.to_string()), ..Self::default() })
    }
}
