//! Recognises the names of hidden files in output, where paths are relative to a folder that is not stated.

use rustc_hash::FxHashMap;

use crate::{paths, policy::Hidden, ports::Files, redact::mask::HIDDEN};

const LONGEST_PATH: usize = 1024;
const BLANKS: [char; 4] = [' ', '\t', '\0', '\u{a0}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    Hidden,
    Visible,
    Nothing,
}

pub struct HiddenNames<'a> {
    hidden: &'a Hidden,
    files: &'a dyn Files,
    bases: &'a [String],
    judged: FxHashMap<String, bool>,
}

impl<'a> HiddenNames<'a> {
    pub fn new(hidden: &'a Hidden, files: &'a dyn Files, bases: &'a [String]) -> Self {
        Self { hidden, files, bases, judged: FxHashMap::default() }
    }

    /// Looks at the disk only if the path alone suggests that it is hidden.
    pub fn is_hidden(&mut self, path: &str) -> bool {
        if path.is_empty() || path.len() > LONGEST_PATH {
            return false;
        }
        if let Some(&is_hidden) = self.judged.get(path) {
            return is_hidden;
        }
        let is_suspect = self.bases.iter().any(|base| self.hidden.covers_file(&paths::join(base, path)));
        let is_hidden = is_suspect
            && match self.on_disk(path) {
                // It may be in a subfolder, as with `ls -R`, or in git's history.
                Named::Nothing => !path.contains([' ', '\t', '=', '(', '*', ':']),
                named => named == Named::Hidden,
            };
        self.judged.insert(path.into(), is_hidden);
        is_hidden
    }

    /// What is at `path` in the first base that has anything there, with links followed.
    pub fn on_disk(&self, path: &str) -> Named {
        match self.locate(path) {
            Some(path) if self.hidden.covers_target(&path, self.files) => Named::Hidden,
            Some(_) => Named::Visible,
            None => Named::Nothing,
        }
    }

    pub fn locate(&self, path: &str) -> Option<String> {
        let bases = self.bases.iter().filter(|_| (1..=LONGEST_PATH).contains(&path.len()));
        bases.map(|base| paths::join(base, path)).find(|path| self.files.kind(path).is_some())
    }

    /// A hidden path with the mask in place of its first hidden component and all below.
    pub fn masked(&mut self, path: &str) -> String {
        let visible = path.match_indices('/').map(|(at, _)| at).take_while(|&at| !self.is_hidden(&path[..at])).last();
        [&path[..visible.map_or(0, |at| at + 1)], HIDDEN].concat()
    }

    /// A line of a listing with its hidden names masked, if it has any.
    pub fn masked_line(&mut self, line: &str) -> Option<String> {
        if line.contains(' ') && self.is_hidden(line) {
            return Some(self.masked(line));
        }
        let mut masked = String::new();
        for word in line.split_inclusive(BLANKS) {
            let name = word.trim_end_matches(BLANKS).trim_end_matches(['/', '*', '@', ':', ',', '"', '\'']);
            let (quote, name) = name.split_at(usize::from(name.starts_with(['"', '\''])));
            if name.contains(char::is_alphabetic) && self.is_hidden(name) {
                masked.extend([quote, &self.masked(name), &word[quote.len() + name.len()..]]);
            } else {
                masked.push_str(word);
            }
        }
        (masked != line).then_some(masked)
    }
}
