//! Reads the code that a command runs: scripts, `sed` and `awk` programs, package scripts and recipes.
//!
//! Nothing here calls the shell analysis. Commands that are found go back to the caller as [`Found::Shell`].

mod finding;

pub use finding::{Commands, Context, Finding, Found, RUNTIME_VALUE, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    /// TypeScript too.
    JavaScript,
    Ruby,
    Perl,
    Php,
}

/// What an interpreter is asked to run.
#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    /// The text of `-c`, `-e` or a here-document.
    Inline(&'a str),
    /// A path, absolute or from the working folder. A file that does not exist has no findings.
    File(&'a str),
    /// The name after `python -m`. Only the project's own modules are read.
    Module(&'a str),
}

/// A word of a command. If it is not `exact`, `text` is only how it begins.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a> {
    pub text: &'a str,
    pub exact: bool,
}

pub fn script(_language: Language, _entry: Entry, _context: &Context) -> Vec<Finding> {
    Vec::new()
}

pub fn path_literals(_language: Language, _text: &str) -> Vec<String> {
    Vec::new()
}

pub fn sed(_program: &str) -> Vec<Finding> {
    Vec::new()
}

pub fn awk(_program: &str) -> Vec<Finding> {
    Vec::new()
}

pub fn package_script(_name: &str, _args: &[Arg], _members: Members, _context: &Context) -> Option<Vec<Finding>> {
    None
}

/// The packages of a monorepo in which a script is run.
#[derive(Clone, Copy, Debug)]
pub enum Members<'a> {
    Nearest,
    All,
    /// By name, glob or folder, as after `--filter` or `--workspace`.
    Matching(&'a str),
}

pub fn make(_args: &[Arg], _context: &Context) -> Vec<Finding> {
    Vec::new()
}

pub fn just(_args: &[Arg], _context: &Context) -> Vec<Finding> {
    Vec::new()
}
