//! The program table: what each flag and operand reads, writes, runs or connects to.
//!
//! The knowledge is in `data/programs`, and docs/programs.md describes its format.

mod address;
mod find;
mod form;
mod line;
mod meaning;
mod packed;
mod sqlite;
mod table;
#[cfg(test)]
mod tests;
mod tool_files;
mod uses;
mod vocabulary;

pub use address::{Scheme, connection_to, scheme_of};
use line::Line;
use meaning::Meaning;
pub use sqlite::changes_database;
use table::Named;
pub use table::{family_of, is_listed};
pub use tool_files::{ToolFiles, all_logins, all_tool_files, tool_files};
pub use uses::*;
pub use vocabulary::Language;
use vocabulary::Syntax;

/// What the command line `args` does, or `None` if its first word is no program that the table describes.
/// `stdin` is the text of its standard input, where the command spells that out.
pub fn describe(args: &[Arg], stdin: Option<&str>) -> Option<Invocation> {
    let word = args.first().filter(|word| word.complete)?.text;
    let Some(named) = table::named(word) else {
        // Whatever the program is, this is as safe as running the project's code.
        let asks_about_itself = matches!(args, [_, Arg { text: "--version" | "--help", complete: true }]);
        let invocation = Invocation { uses: vec![Use::RunsCode], ..Invocation::default() };
        return (asks_about_itself && !word.contains('/')).then_some(invocation);
    };
    let private_copy = named.private_copy;
    let mut invocation = match named.entry.syntax() {
        Some(Syntax::Find) => find::describe(args),
        _ => describe_line(Line::parse(named, args, 1), stdin),
    };
    if private_copy && !invocation.uses.contains(&Use::RunsCode) {
        invocation.uses.push(Use::RunsCode);
    }
    Some(invocation)
}

fn describe_line(line: Line, stdin: Option<&str>) -> Invocation {
    let meaning = Meaning::of(&line);
    let mut uses = meaning.uses(stdin);
    if only_asks_for_help(&line, &uses) {
        uses.clear();
    }
    uses.extend(meaning.module().and_then(|module| uses_of_module(&line, module, stdin)).into_iter().flatten());
    let (selectors, output) = (meaning.selectors(), meaning.output());

    let mut subcommands: Vec<_> = line.subcommands.iter().map(|&(index, _)| index).collect();
    if uses.contains(&Use::Unknown) && line.entry().has_subcommands() {
        subcommands.extend(line.operands.first().and_then(|unknown| unknown.index()));
    }
    let Line { program, flags, operands, .. } = line;
    Invocation { program: program.name(), subcommands, flags, operands, uses, selectors, output }
}

/// `python -m pip` is the table's `python:pip`.
fn uses_of_module(line: &Line, module: Value, stdin: Option<&str>) -> Option<Vec<Use>> {
    let entry = table::entry(&format!("{}:{}", line.program.name(), line.text(module)))?;
    let named = Named { entry, private_copy: line.private_copy };
    Some(describe_line(Line::parse(named, line.args, module.index()? + 1), stdin).uses)
}

/// Only a flag that ends the line and stands alone counts: BSD's `rm -rf ~ --help` removes both.
fn only_asks_for_help(line: &Line, uses: &[Use]) -> bool {
    let last = line.args.last().map_or("", |last| last.text);
    let is_the_flag =
        last.starts_with('-') && !line.flags.is_empty() && line.flags.iter().all(|flag| flag.name == last);
    let has_subcommands = line.program.has_subcommands() && line.program.language.is_none();
    let only_talks = uses.iter().all(|one| matches!(one, Use::Network(_) | Use::Unknown));
    match last {
        _ if !is_the_flag => false,
        "--help" if has_subcommands && !uses.contains(&Use::RunsCode) => true,
        _ if !line.operands.is_empty() => false,
        "--help" | "--version" | "-help" | "-version" => true,
        "-h" => has_subcommands || only_talks,
        "-v" | "-V" => line.subcommands.is_empty() && (has_subcommands || only_talks),
        _ => false,
    }
}
