//! The bash parser: text in, a syntax tree that borrows from it out.
//!
//! Like bash, it leaves backquotes and here-documents as text until they are expanded.

mod commands;
mod compound;
mod error;
mod escapes;
mod expansions;
mod parser;
mod redirects;
#[cfg(test)]
mod tests;
mod tree;
mod words;

pub use error::{ParseError, Problem};
pub use escapes::decode_escapes;
use parser::Parser;
pub use tree::*;
pub use words::{assigned_name, is_name, quote};

pub const MOST_BYTES: usize = 1 << 20;
pub const MOST_NESTING: usize = 64;

pub fn parse(text: &str) -> Result<List<'_>, ParseError> {
    let mut parser = Parser::new(text)?;
    let list = parser.list()?;
    match parser.peek() {
        None => Ok(list),
        Some(_) => Err(parser.unexpected()),
    }
}

/// Parses text in which only `$`, backquotes and backslashes are special: the body of an unquoted here-document.
pub fn parse_template(text: &str) -> Result<Vec<Part<'_>>, ParseError> {
    let mut parts = Vec::new();
    Parser::new(text)?.template(None, &mut parts)?;
    Ok(parts)
}
