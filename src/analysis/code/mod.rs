//! Reads the code that a command runs: scripts, `sed` and `awk` programs, package scripts and recipes.
//!
//! Nothing here calls the shell analysis. Commands that are found go back to the caller as [`Found::Shell`].

mod awk;
mod finding;
mod just;
mod make;
mod package;
mod patch;
mod script;
mod sed;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub(super) use finding::command_line;
pub use finding::{Commands, Context, Finding, Found, RUNTIME_VALUE, Target};
pub use just::just;
pub use make::{MAKEFILE_NAMES, make};
pub use package::{Members, package_script};
pub use script::path_literals;

pub use crate::programs::{Arg, Language};
use crate::{
    effects::{Action, Doubt},
    ports::Files,
};

const MOST_SOURCE_BYTES: usize = 4 << 20;

/// What an interpreter is asked to run.
#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    /// The text of `-c`, `-e` or a here-document.
    Inline(&'a str),
    /// A path, absolute or from the working folder. A file that does not exist has no findings.
    File(&'a str),
    /// The name after `python -m` or `node -r`. Only the project's own modules are read.
    Module(&'a str),
}

/// What the code does, in any language but the shell's. `args` are the words that it is given, and for awk its `-v`
/// assignments too.
pub fn scan(language: Language, entry: Entry, args: &[Arg], context: &Context) -> Vec<Finding> {
    let scan_program = |program: &str| match language {
        Language::Sed => sed::scan(program),
        Language::Patch => patch::scan(program),
        _ => awk::scan(program, args),
    };
    let found = match entry {
        _ if !matches!(language, Language::Sed | Language::Awk | Language::Patch) => {
            return script::scan(language, entry, args, context);
        }
        Entry::Inline(program) => scan_program(program),
        Entry::File(path) | Entry::Module(path) => {
            match context.absolute(path).map(|path| read_source(&path, context.files)) {
                Some(Ok(program)) => scan_program(&program),
                Some(Err(too_large)) => vec![too_large],
                None => Vec::new(),
            }
        }
    };
    found.into_iter().map(Finding::from).collect()
}

/// The text of a file, with plain line ends. It is empty if there is no such file, and refused if it is too large.
fn read_source(path: &str, files: &dyn Files) -> Result<String, Found> {
    let text = files.read_text(path, MOST_SOURCE_BYTES + 4).unwrap_or_default();
    if text.len() > MOST_SOURCE_BYTES {
        let what = format!("{path} is over {} MiB, too large to be read before it runs", MOST_SOURCE_BYTES >> 20);
        return Err(Found::Action(Action::unknown(Doubt::Limit, what)));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}
