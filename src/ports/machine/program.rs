use serde::Serialize;

/// A program to run in `/`, with no shell around it.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    /// A path, or a name to look up in the `PATH` of `env`.
    pub program: String,
    pub args: Vec<String>,
    /// The whole environment: nothing is inherited.
    pub env: Vec<(String, String)>,
    /// After this long the program is killed, which is [`super::FaultKind::TimedOut`]. Zero is no limit.
    pub timeout_ms: u32,
    /// A file to read as standard input, which is otherwise empty.
    pub input_file: Option<String>,
    /// A file to write standard output to, in place of [`Output::stdout`].
    pub output_file: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}
