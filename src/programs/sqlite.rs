//! Tells a query of a database file from a change to it.

use super::{Arg, Use, Value};
use crate::effects::{Access, Change};

const CHANGES: &str = "insert update delete create drop alter reindex analyze vacuum .import .restore .read";
/// These reach files other than the database.
const REACHES: &str = "attach into readfile writefile load_extension .import .restore .read .load .cd .open";
const WRITERS: [&str; 5] = [".output ", ".once ", ".backup ", ".save ", ".clone "];
const SHELLS: [&str; 2] = [".shell ", ".system "];

pub fn uses(database: Value, statements: &[Value], args: &[Arg], stdin: Option<&str>) -> Vec<Use> {
    let mut uses = vec![Use::Read(database, Access::Contents)];
    let mut texts = Vec::new();
    for &statement in statements {
        let arg = statement.of(args);
        let argument_of = |commands: &[&str]| {
            commands
                .iter()
                .find(|command| arg.text.starts_with(**command))
                .map(|command| statement.after(command.len()))
        };
        if let Some(file) = argument_of(&WRITERS) {
            uses.push(Use::Write(file, Change::InPlace));
        } else if let Some(command) = argument_of(&SHELLS) {
            uses.push(Use::Shell { text: vec![command], args: 0..0 });
        } else {
            texts.push(arg);
        }
    }
    if statements.is_empty() {
        texts.push(stdin.map_or(Arg::starting(""), Arg::known));
    }

    let holds = |commands: &[&str]| texts.iter().any(|sql| commands.iter().any(|command| sql.text.contains(command)));
    if holds(&SHELLS) {
        uses.push(Use::Unknown);
    }
    if holds(&WRITERS) || texts.iter().any(|sql| uses_any(sql.text, REACHES)) {
        uses.push(Use::RunsCode);
    }
    if texts.iter().any(may_change) && !matches!(database.of(args).text, ":memory:") {
        uses.extend([Use::Write(database, Change::InPlace), Use::WriteBeside(database)]);
    }
    uses
}

/// A query whose end is only known at run time is taken to stay a query.
fn may_change(sql: &Arg) -> bool {
    let sets_pragma = |statement: &str| uses_any(statement, "pragma") && statement.contains('=');
    (!sql.complete && sql.text.trim().is_empty())
        || uses_any(sql.text, CHANGES)
        || (uses_any(sql.text, "replace") && uses_any(sql.text, "into"))
        || sql.text.split(';').any(sets_pragma)
}

/// Whether one of the keywords stands outside the string literals.
fn uses_any(sql: &str, keywords: &str) -> bool {
    let code = sql.split('\'').step_by(2);
    let mut words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
    words.any(|word| keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word)))
}
