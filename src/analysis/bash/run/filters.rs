//! What is left of a list of paths after `grep`, `sort`, `cut`, `sed` and their like.

use std::rc::Rc;

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field,
            holes::{self, ANY, DIRS, NAME, STAR},
        },
    },
    effects::Access,
    ports::FileKind,
    programs::Use,
};

impl Run<'_> {
    fn is_search(&self) -> bool {
        matches!(self.invocation.program, "grep" | "rg")
    }
}

impl Interpreter<'_> {
    /// The text of the files that a filter reads, or else of its standard input.
    pub(super) fn lines_read(&mut self, run: &Run) -> String {
        if let Some(hits) = self.search_hits(run) {
            return hits;
        }
        let mut files: Vec<_> = run.files_read().map(|file| run.field(file)).collect();
        if files.is_empty() {
            files.push(Field::new("-"));
        }
        let text_of = |file: &Field| {
            let text = match file.text.as_str() {
                "-" => self.input_text(),
                _ => self.real_path(file, &run.state).and_then(|path| self.disk.written(&path).map(Rc::from)),
            };
            text.filter(|text| self.spend(text.len())).map_or_else(|| format!("{ANY}\n"), |text| text.to_string())
        };
        let lines: String = files.iter().map(text_of).collect();
        // What a search lets through is some names, and no longer every name.
        if run.is_search() { lines.replace(STAR, &NAME.to_string()) } else { lines }
    }

    /// The output of a program that changes its lines, if enough of them stays known.
    pub(super) fn filtered(&self, run: &Run) -> Option<String> {
        if run.files_read().next().is_some() || run.invocation.program == "git" {
            return self.search_hits(run);
        }
        let input = self.input_text()?;
        match run.invocation.program {
            "cut" => column(&input, run.value_of("-d --delimiter"), &run.value_of("-f --fields").unwrap_or_default()),
            // Asked for bytes, they cut a line anywhere.
            "head" => renamed(&input),
            "awk" => column(&input, run.value_of("-F"), printed_column(&run.inline_code()?)?),
            "tr" if run.fields[1..].iter().all(|set| is_spacing(&set.text)) => Some(input.to_string()),
            "tr" if run.fields[1..].iter().all(|set| is_harmless_text(&set.text)) => renamed(&input),
            "sed" if matches!(run.inline_code()?.as_str(), "s/:.*//" | "s/:.*$//") => {
                column(&input, Some(":".into()), "1")
            }
            "sed" if keeps_paths_relative(&run.inline_code()?) => renamed(&input),
            _ => None,
        }
    }

    /// A search of folders prints `path:line:text`.
    fn search_hits(&self, run: &Run) -> Option<String> {
        let Run { invocation, state, .. } = run;
        let stays_here = || run.fields[1..].iter().all(|word| holes::stays_below(&word.text));
        if run.title() == "git grep" && !invocation.has("-h --heading --full-name -C") && stays_here() {
            return Some(format!("{DIRS}/{NAME}:{NAME}: {ANY}\n"));
        }
        let names_files = run.is_search() && !invocation.has("-h --no-filename -I");
        let hits = invocation.uses.iter().filter(|_| names_files).filter_map(|one| match one {
            Use::Read(root, Access::Search) => Some(run.field(*root)),
            Use::Read(file, Access::Contents)
                if invocation.operands.len() > 2 && invocation.operands.contains(file) =>
            {
                Some(run.field(*file))
            }
            _ => None,
        });
        let roots: Vec<Field> = hits.collect();
        let is_folder = |root| self.kind(root, state) != Some(FileKind::File);
        let paths = roots.iter().flat_map(|root| self.paths_below(root, &invocation.selectors, run));
        (roots.len() > 1 || roots.iter().any(|root| is_folder(root) || invocation.has("-H --with-filename")))
            .then(|| paths.map(|path| format!("{path}:{NAME}: {ANY}\n")).collect())
    }
}

/// Only the first column can be told apart, as in `cut -d: -f1`.
fn column(input: &str, delimiter: Option<String>, number: &str) -> Option<String> {
    let Some(delimiter) = delimiter.filter(|delimiter| delimiter.len() == 1 && number == "1") else {
        return renamed(input);
    };
    // Some compilers report `path(line,column): message`.
    let input = if delimiter == "(" { input.replace(&format!(":{NAME}: "), "(") } else { input.into() };
    Some(input.lines().flat_map(|line| [line.split(&delimiter).next().unwrap_or(line), "\n"]).collect())
}

/// The `2` of `/pattern/ { print $2 }`, if the awk program does nothing else.
fn printed_column(program: &str) -> Option<&str> {
    let action = program.split_once('{')?.1.trim_end().strip_suffix('}')?.trim_matches([' ', ';']);
    let column = action.strip_prefix("print")?.trim_start().strip_prefix('$')?;
    column.chars().all(char::is_alphanumeric).then_some(column)
}

/// Relative paths are taken to stay relative under an edit that adds nothing which could lead out.
fn renamed(input: &str) -> Option<String> {
    let path = if input.contains(['/', DIRS]) { format!("{DIRS}/{NAME}\n") } else { format!("{NAME}\n") };
    input.split_whitespace().all(holes::stays_below).then_some(path)
}

fn is_spacing(set: &str) -> bool {
    matches!(set, " " | "\n" | r"\n" | r"\0" | r"\000")
}

fn is_harmless_text(text: &str) -> bool {
    !text.starts_with(['/', '\\']) && !text.contains("..") && !text.contains(ANY) && text != "."
}

/// Judges a sed program by what its `s` commands put in. Any other command counts whole.
fn keeps_paths_relative(program: &str) -> bool {
    program.split(['\n', ';']).all(|command| {
        let mut letters = command.trim_start().chars();
        let Some(delimiter) = letters.next().filter(|&letter| letter == 's').and_then(|_| letters.next()) else {
            return is_harmless_text(command);
        };
        let mut pieces = letters.as_str().split(delimiter);
        let pattern = pieces.next().unwrap_or_default();
        // With escaped delimiters in it, any piece after the first may be the replacement.
        pieces.all(|piece| match after_same_start(pattern, piece) {
            Some(rest) => !rest.contains("..") && !rest.contains(ANY),
            None => is_harmless_text(piece),
        })
    })
}

/// The rest of a replacement that first puts back what the match began with.
fn after_same_start<'a>(pattern: &str, replacement: &'a str) -> Option<&'a str> {
    match pattern.trim_start_matches(['^', '\\']).as_bytes() {
        _ if pattern.contains('|') => None,
        [b'/', next, ..] if !b"*?{\\".contains(next) => replacement.strip_prefix('/'),
        [b'(', ..] => replacement.strip_prefix(r"\1").filter(|rest| !rest.starts_with(['/', '\\'])),
        _ => None,
    }
}
