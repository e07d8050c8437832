//! The files that tools keep outside a project, which are hidden or which confinement leaves open.

use super::table;

/// Each field is a list of paths that begin with `~/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolFiles {
    /// The first name of the tool's entry.
    pub program: &'static str,
    /// The tool cannot work without reading them.
    pub settings: &'static [&'static str],
    /// Written during ordinary offline work, and safe to lose.
    pub caches: &'static [&'static str],
    /// Hold the tool's credentials. They are hidden from the agent, and from code unless they are `settings` too.
    pub logins: &'static [&'static str],
}

/// The files of every tool, since a test run or a Makefile may start any of them.
pub fn all_tool_files() -> &'static [ToolFiles] {
    include!(concat!(env!("OUT_DIR"), "/tool_files.rs"))
}

/// Every tool's `logins`, relative to the home folder.
pub fn all_logins() -> impl Iterator<Item = &'static str> {
    all_tool_files().iter().flat_map(|tool| tool.logins).filter_map(|login| login.strip_prefix("~/"))
}

/// The files of the program that a command's first word names.
pub fn tool_files(word: &str) -> Option<&'static ToolFiles> {
    let program = table::named(word)?.entry.name();
    all_tool_files().iter().find(|files| files.program == program)
}
