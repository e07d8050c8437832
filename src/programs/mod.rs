//! The program table: what each flag and operand reads, writes, runs or connects to.

mod tool_files;
mod uses;

pub use tool_files::{ToolFiles, all_tool_files, tool_files};
pub use uses::*;

/// What the command line `args` does, or `None` if its first word is no program that the table describes.
/// `stdin` is the text of its standard input, where the command spells that out.
pub fn describe(_args: &[Arg], _stdin: Option<&str>) -> Option<Invocation> {
    None
}
