//! The files that tools keep outside a project, for confinement to leave open.

/// Each field is a list of paths that begin with `~/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolFiles {
    pub program: &'static str,
    /// Hold no credential, and the tool cannot work without reading them.
    pub settings: &'static [&'static str],
    /// Written during ordinary offline work, and safe to lose.
    pub caches: &'static [&'static str],
    /// Hold the tool's credentials. Only a trusted command may read them.
    pub logins: &'static [&'static str],
}

/// The files of every tool, since a test run or a Makefile may start any of them.
pub fn all_tool_files() -> &'static [ToolFiles] {
    &[]
}

/// The files of the program that a command's first word names.
pub fn tool_files(word: &str) -> Option<&'static ToolFiles> {
    all_tool_files().iter().find(|files| files.program == word)
}
