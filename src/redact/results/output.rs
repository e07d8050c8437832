//! Takes hidden files out of a command's output, line by line.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{
    View,
    diff::{Position, Section},
    hidden_names::HiddenNames,
    hits::HiddenLines,
    patches::PatchedLines,
};
use crate::redact::{
    alphabet::colour_code,
    mask::{HIDDEN, WITHHELD},
};

/// How searches start a line that names a file and shows none of it.
const REMARKS: [&str; 5] = ["grep: ", "rg: ", "Binary file", "Only in ", "Files "];

pub struct Output<'a> {
    pub view: &'a View,
    pub names: HiddenNames<'a>,
    pub hidden_lines: HiddenLines,
    pub patched: PatchedLines,
    /// The texts of the visible files that the command printed, which stay as they are.
    pub contents: &'a [String],
    pub hides_names: bool,
}

impl Output<'_> {
    pub fn filter<'t>(&mut self, text: &'t str, position: &mut Position) -> Cow<'t, str> {
        // Where a whole file is in the output, a listing beside it may well have one of its lines.
        let (mut whole, mut content_lines) = (Vec::new(), FxHashSet::default());
        for content in self.contents {
            match text.find(content.as_str()).filter(|_| content.trim().contains('\n')) {
                Some(start) => whole.push(start..start + content.len()),
                None => content_lines.extend(content.lines()),
            }
        }
        let (mut filtered, mut copied, mut start) = (String::new(), 0, 0);
        for raw in text.split_inclusive('\n') {
            let line = raw.trim_end_matches(['\n', '\r']);
            let plain = without_colours(line);
            let is_content = whole.iter().any(|range| range.contains(&start)) || content_lines.contains(&*plain);
            if let Some(replacement) = self.replacement(&plain, is_content, position) {
                filtered.reserve(if copied == 0 { text.len() + text.len() / 16 } else { 0 });
                filtered.extend([&text[copied..start], &replacement]);
                copied = start + if replacement.is_empty() { raw.len() } else { line.len() };
            }
            start += raw.len();
        }
        if copied == 0 { text.into() } else { (filtered + &text[copied..]).into() }
    }

    /// What takes the place of a line, if anything. An empty text drops it.
    fn replacement(&mut self, line: &str, is_content: bool, position: &mut Position) -> Option<String> {
        let is_header = self.view.may_diff && position.advance(line, self.view.diffs_words, &mut self.names);
        match position.section {
            Section::Hidden if is_header && self.hides_names => Some(format!("diff {HIDDEN} {WITHHELD}")),
            Section::Hidden if is_header => Some(format!("{line} {WITHHELD}")),
            Section::Hidden if self.view.keeps_lines => Some(WITHHELD.into()),
            Section::Hidden => (!line.is_empty()).then(String::new),
            _ if !self.patched.is_empty()
                && let Some(lead) = self.patched.lead_of(line) =>
            {
                Some([lead, WITHHELD].concat())
            }
            Section::Visible => None,
            Section::Outside if is_content => None,
            Section::Outside => self.hit(line).or_else(|| self.listing(line)),
        }
    }

    fn hit(&mut self, line: &str) -> Option<String> {
        // `ls -R` ends a folder's name with a colon.
        if self.view.searched.is_empty() && !self.view.shows_past || self.view.lists && line.ends_with(':') {
            return None;
        }
        if self.is_stray_record(line) {
            return Some(String::new());
        }
        Some(match self.hidden_lines.source_of(line, self.view, &mut self.names)? {
            "" => WITHHELD.into(),
            path if self.hides_names => format!("{}:{WITHHELD}", self.names.masked(path)),
            path => format!("{path}:{WITHHELD}"),
        })
    }

    /// The guard's records quote every call, so a search of the workspace would find the agent's own words there.
    fn is_stray_record(&self, line: &str) -> bool {
        let Some((above, below)) = line.split_once(".tm-guard/") else { return false };
        let is_hit = !above.contains([':', ' ']) && (below.starts_with("audit.jsonl") || below.starts_with("reports/"));
        let is_asked_for = self.view.searched.iter().chain(&self.view.read).any(|path| path.contains("/.tm-guard"));
        is_hit && !is_asked_for && !self.view.omits_names
    }

    fn listing(&mut self, line: &str) -> Option<String> {
        let names_files = if self.view.searched.is_empty() { self.view.lists } else { self.is_no_hit(line) };
        (names_files && self.hides_names).then(|| self.names.masked_line(line))?
    }

    /// Whether a line among search hits is about files, and not from one.
    fn is_no_hit(&self, line: &str) -> bool {
        match line.split_once(':') {
            _ if REMARKS.iter().any(|remark| line.starts_with(remark)) => true,
            Some((path, _)) => self.view.lists && self.names.locate(path).is_none(),
            // What `grep -l` prints. A line of context has a path before it too, but is no path itself.
            None => {
                self.view.lists || !self.view.omits_names && !line.contains(' ') && self.names.locate(line).is_some()
            }
        }
    }
}

fn without_colours(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') {
        return line.into();
    }
    let (mut plain, mut rest) = (String::new(), line);
    while let Some(start) = rest.find('\x1b') {
        plain.push_str(&rest[..start]);
        rest = &rest[start + colour_code(&rest.as_bytes()[start..]).max(1)..];
    }
    (plain + rest).into()
}
