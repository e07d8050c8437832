//! Tells which lines of a recursive search came from hidden files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    View,
    hidden_names::{HiddenNames, Named},
};
use crate::redact::known::{assignments, assigns_generated};

/// How many of a line's colons and dashes are tried as the end of its file's name and line number.
const MOST_SEPARATORS: usize = 16;
/// Parts of lines are looked for in at most this much hidden text.
const MOST_VALUES: usize = 1 << 16;
const TELLING_START: usize = 40;

/// What the hidden files hold that a search has been through.
#[derive(Default)]
pub struct HiddenLines {
    lines: FxHashSet<String>,
    /// The names that they assign to. In git's history, these have other values.
    names: FxHashSet<String>,
    values: String,
    /// The long ones by how they start, since `cut -c` and `head -c` shorten them.
    by_start: FxHashMap<Vec<u8>, String>,
}

impl HiddenLines {
    pub fn add(&mut self, text: &str) {
        let is_telling = |line: &&str| line.len() >= 4 && line.contains(char::is_alphanumeric);
        self.lines.extend(text.lines().map(str::trim).filter(is_telling).map(String::from));
        let start = |line: &str| Some((line.as_bytes().get(..TELLING_START)?.to_vec(), line.to_owned()));
        self.by_start.extend(text.lines().map(str::trim).filter_map(start));
        for assignment in assignments::parse(text) {
            self.names.insert(assignment.name.into());
            if self.values.len() < MOST_VALUES {
                self.values.extend(["=", assignment.value, "\n"]);
            }
        }
    }

    /// If `line` came from a hidden file, the name that it gives for the file, which may be empty.
    pub fn source_of<'a>(&self, line: &'a str, view: &View, names: &mut HiddenNames) -> Option<&'a str> {
        let line = without_count(line);
        let has_names = !view.omits_names && !view.searched.is_empty();
        if let Some(path) = hidden_path_of(line, names).filter(|_| has_names) {
            return Some(path);
        }
        let separators = line.match_indices([':', '-', '+', '\t', '<', '>', '\0']).map(|(at, _)| at + 1);
        [0].into_iter().chain(separators.take(MOST_SEPARATORS)).find_map(|start| {
            let (lead, text) = line.split_at(start);
            if !self.holds(text.trim_start_matches('\u{feff}').trim(), is_change(lead), view) {
                return None;
            }
            let path = without_line_number(lead);
            (path.is_empty() || names.on_disk(path) == Named::Hidden).then_some(path)
        })
    }

    fn holds(&self, text: &str, is_change: bool, view: &View) -> bool {
        let assigns_hidden_name = || {
            assignments::name_of(text).is_some_and(|(name, value)| {
                value < text.len() && text[..value].ends_with('=') && self.names.contains(name)
            })
        };
        let whole = text.as_bytes().get(..TELLING_START).and_then(|start| self.by_start.get(start));
        self.lines.contains(text)
            || whole.is_some_and(|line| line.starts_with(text) && !text.ends_with('='))
            || (view.shows_past || is_change) && assigns_generated(text)
            || (is_change || view.shows_parts) && assigns_hidden_name()
            || view.shows_parts && text.len() >= 6 && self.values.contains(text)
    }
}

/// `cat -n`, `nl` and `uniq -c` put a padded number before each line.
pub(super) fn without_count(line: &str) -> &str {
    let number =
        line.strip_prefix("  ").map(str::trim_start).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    number
        .and_then(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix([' ', '\t']))
        .unwrap_or(line)
}

/// Whether `lead` is a diff's sign, which `grep -n` may have numbered.
fn is_change(lead: &str) -> bool {
    matches!(lead.trim_start_matches(|c: char| c.is_ascii_digit()), ":+" | ":-") || matches!(lead, "+" | "-")
}

/// The hidden path in `path:text`, in `revision:path:text` from `git grep`, or in a line of `rg --json`.
fn hidden_path_of<'a>(line: &'a str, names: &mut HiddenNames) -> Option<&'a str> {
    if let Some((_, rest)) = line.strip_prefix(r#"{"type":"#).and_then(|rest| rest.split_once(r#""path":{"text":""#)) {
        return rest.split('"').next().filter(|path| names.is_hidden(path));
    }
    let (first, rest) = line.split_once(':')?;
    if names.is_hidden(first) {
        return Some(first);
    }
    let (second, _) = rest.split_once(':')?;
    let is_hidden = second.contains(char::is_alphabetic) && names.is_hidden(second);
    (is_hidden && names.on_disk(first) == Named::Nothing).then_some(second)
}

/// The path in `path:12:` or `path-`. Empty for a line number or a diff's sign alone.
fn without_line_number(lead: &str) -> &str {
    if lead.chars().all(|c| c.is_ascii_digit() || ":-+<> \t\0".contains(c)) {
        return "";
    }
    let lead = &lead[..lead.len() - 1];
    lead.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix([':', '-']).unwrap_or(lead)
}
