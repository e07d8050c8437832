//! Finds secrets in text and masks them.

mod alphabet;
mod judge;
mod known;
mod lazy;
mod mask;
mod names;
mod plain;
pub mod results;
#[cfg(test)]
mod samples;
mod scan;
mod second_look;
mod write_back;

use std::borrow::Cow;

use alphabet::{Alphabet, after, before};
pub use known::{Effort, assignments, is_credential_variable};
use known::{KnownValues, Watch};
pub use lazy::LazyRedactor;
pub use mask::Finding;
use serde_json::Value;
pub use write_back::WriteBack;

use crate::{policy::Hidden, ports::Files, settings::Scope};

/// A longer result is withheld.
pub const LONGEST_RESULT: usize = 64 << 20;

/// Only secrets that are glued to each other need more than one. A line that needs even more is masked whole.
const MOST_SECOND_LOOKS: usize = 3;

/// Masks what looks like a secret, and what is known to be one in this workspace.
pub struct Redactor {
    known: KnownValues,
    watch: Watch,
}

impl Redactor {
    /// Knows the environment's credentials. Those in files come with [`Redactor::refresh`].
    pub fn new(scope: &Scope) -> Self {
        let mut redactor = Self { known: KnownValues::default(), watch: Watch::new(scope, Hidden::new(scope)) };
        for (name, value) in &scope.env {
            redactor.learn_variable(name, value);
        }
        redactor
    }

    /// Learns the values of hidden files that are new or have changed. Old values stay masked.
    pub fn refresh(&mut self, files: &dyn Files) {
        self.refresh_with(Effort::USUAL, files);
    }

    pub fn refresh_with(&mut self, effort: Effort, files: &dyn Files) {
        self.watch.look(effort, files, &mut self.known);
    }

    /// Adds a hidden file or folder that something else has found. The next refresh reads it.
    pub fn watch(&mut self, path: &str) {
        self.watch.add(path);
    }

    pub fn learn_variable(&mut self, name: &str, value: &str) {
        known::secrets_of_variable(name, value).iter().for_each(|secret| self.known.learn(secret));
    }

    /// Learns what the hidden file at `path` once held.
    pub fn learn_file(&mut self, path: &str, bytes: &[u8]) {
        let secrets = known::decoded(bytes).map(|text| known::secrets_of_file(path, &text));
        secrets.iter().flatten().for_each(|secret| self.known.learn(secret));
    }

    /// Takes a value that another instance had learnt.
    pub fn recall(&mut self, value: &str) {
        self.known.learn(value);
    }

    /// The known values, in the order in which they were learnt.
    pub fn known_values(&self) -> &[String] {
        self.known.values()
    }

    /// The secrets in `text`, in order. For UTF-8, each starts and ends between characters.
    pub fn find(&self, text: &[u8]) -> Vec<Finding> {
        let mut findings = self.look(text);
        mask::merge(&mut findings);
        for round in 0..=MOST_SECOND_LOOKS {
            let mut more = second_look::find(text, &findings, &|masked| self.look(masked));
            if more.is_empty() {
                break;
            }
            if round == MOST_SECOND_LOOKS {
                second_look::widen_to_lines(text, &mut more);
            }
            findings.append(&mut more);
            mask::merge(&mut findings);
        }
        findings
    }

    fn look(&self, text: &[u8]) -> Vec<Finding> {
        let (mut findings, has_unseen) = scan::survey(text);
        self.known.find(text, &mut findings);
        if has_unseen {
            findings.append(&mut plain::find(text, |plain| {
                let mut findings = scan::find(plain);
                self.known.find(plain, &mut findings);
                findings
            }));
        }
        // A value is judged by its start, and a quote that is never closed must not take the lines after it.
        for Finding { range, .. } in &mut findings {
            range.end = memchr::memchr(b'\n', &text[range.clone()]).map_or(range.end, |length| range.start + length);
        }
        findings.retain(|found| !found.range.is_empty());
        findings
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        mask::apply(text, &self.find(text.as_bytes()))
    }

    /// Masks the secrets in every string, also those that only a field's name gives away. True if there were any.
    pub fn redact_json(&self, value: &mut Value) -> bool {
        self.redact_field("", value)
    }

    fn redact_field(&self, name: &str, value: &mut Value) -> bool {
        match value {
            Value::String(text) => match scan::named::whole_field(name, text) {
                Some(whole) => replace(text, |_| whole.mask().into()),
                None => replace(text, |text| self.redact(text)),
            },
            Value::Array(items) => items.iter_mut().fold(false, |any, item| self.redact_field(name, item) | any),
            Value::Object(fields) => {
                fields.iter_mut().fold(false, |any, (name, item)| self.redact_field(name, item) | any)
            }
            _ => false,
        }
    }

    /// Where a secret may have begun that the end of `text` cuts short.
    fn start_of_unfinished(&self, text: &str) -> Option<usize> {
        let text = text.as_bytes();
        let word = text.len() - Alphabet::DOTTED.trailing(before(text, text.len(), 4096));
        let context = before(text, text.len(), text.len() - word + 200);
        // Some secrets show only once a host or a closing quote has come. Until then, a port looks the same.
        let could_be_port = Alphabet::DIGIT.spells(&text[word..]);
        let finished = |ending: &str| {
            let findings = scan::find(&[context, b"7c1e9b4f0a6d3e8c2b5f9a1d4c7e0b3a", ending.as_bytes()].concat());
            let counts = |found: &&Finding| !ending.starts_with('@') || found.kind == "password" && !could_be_port;
            let reaching = findings.iter().filter(counts).filter(|found| found.range.contains(&context.len()));
            let start = reaching.map(|found| found.range.start).min()?;
            Some(text.len() - context.len() + start).filter(|&start| start < text.len())
        };
        let shaped = match scan::kinds::has_telling_prefix(&text[word..]) {
            true => Some(word),
            false => ["6f2d8c5e1b9a4f7d", "@tcp(", "\")", "')"].into_iter().find_map(finished),
        };
        shaped.into_iter().chain(self.known.start_of_unfinished(text)).min()
    }

    /// Where a secret may end whose start was cut off with the head of `text`.
    fn end_of_beheaded(&self, text: &str) -> Option<usize> {
        let text = text.as_bytes();
        let word = Alphabet::TOKEN.leading(text);
        let random = judge::is_random(after(text, 0, word), 6).then_some(word);
        random.max(self.known.end_of_beheaded(text))
    }
}

/// Puts what `change` makes of a text in its place. True if that is a new text.
fn replace(text: &mut String, change: impl FnOnce(&str) -> Cow<'_, str>) -> bool {
    let Cow::Owned(changed) = change(text) else { return false };
    *text = changed;
    true
}
