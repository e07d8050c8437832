//! Tells a query of a database file from a change to it.

use super::{Arg, Use, Value, address};
use crate::effects::{Access, Change, Purpose};

const CHANGES: &str = "insert update delete create drop alter reindex analyze vacuum .import .restore .read";
/// These reach files other than the database.
const REACHES: &str = "attach into readfile writefile load_extension .import .restore .read .load .cd .open";
const SKIPPED: [(&str, &str); 4] = [("'", "'"), ("\"", "\""), ("-- ", "\n"), ("/* ", "*/")];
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
            uses.extend(uses_of_literals(statement, arg.text));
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
    (!sql.complete && sql.text.trim().is_empty()) || changes_database(sql.text) || sql.text.split(';').any(sets_pragma)
}

/// Whether the statements change rows or tables.
pub fn changes_database(sql: &str) -> bool {
    uses_any(sql, CHANGES) || (uses_any(sql, "replace") && uses_any(sql, "into"))
}

/// The files that statements write by name, and what DuckDB fetches.
fn uses_of_literals(statement: Value, sql: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    let pieces: Vec<&str> = sql.split('\'').collect();
    let mut at = 0;
    for pair in pieces.chunks_exact(2) {
        let (code, literal) = (pair[0].trim_end_matches([' ', '(', '[']).to_ascii_lowercase(), pair[1]);
        at += pair[0].len() + 1;
        let word = code.rsplit([' ', '\n', ')']).next().unwrap_or_default();
        if literal.contains("://") && (matches!(word, "from" | "join" | "to" | "attach") || word.starts_with("read_")) {
            uses.push(address::anywhere(Purpose::Request));
        } else if matches!(word, "into" | "to") && literal.starts_with('/') && !code.ends_with("similar to") {
            // A value runs to the end of its word, so only the file's folder is right, and that has to be saved.
            uses.extend([Use::WriteBeside(statement.after(at)), Use::RunsCode]);
        }
        at += literal.len() + 1;
    }
    uses
}

/// Whether one of the keywords stands outside quotes and comments.
fn uses_any(mut sql: &str, keywords: &str) -> bool {
    while !sql.is_empty() {
        let end = sql.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(sql.len());
        let (word, rest) = sql.split_at(end);
        if keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word)) {
            return true;
        }
        let skipped = SKIPPED.iter().find_map(|(open, close)| Some(rest.strip_prefix(open)?.split_once(close)));
        sql = match skipped {
            Some(closed) => closed.unwrap_or_default().1,
            None => &rest[rest.chars().next().map_or(0, char::len_utf8)..],
        };
    }
    false
}
