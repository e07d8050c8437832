//! Filters what is on its way to the model: tool results, job output and messages.

mod diff;
mod hidden_names;
mod hits;
mod jobs;
mod messages;
mod output;
mod patches;
mod shapes;
mod view;

use std::{borrow::Cow, ops::Range};

use hidden_names::HiddenNames;
use hits::HiddenLines;
pub use jobs::Job;
use output::Output;
use serde_json::Value;
pub use view::View;

use super::{
    Effort, Finding, Redactor, WriteBack,
    known::Watch,
    mask, replace,
    scan::{self, key_block},
};
use crate::{policy::Hidden, ports::Files, settings::Scope};

/// How much of a visible file is read to make sense of output that shows a part of it.
const LONGEST_SOURCE: usize = 1 << 20;
const MOST_SOURCES: usize = 16;
const CUT_SECRET: &str = "cut-secret";

/// Filters one result.
pub struct Sieve<'a> {
    pub redactor: &'a mut Redactor,
    pub write_back: &'a mut WriteBack,
    pub scope: &'a Scope,
    pub hidden: &'a Hidden,
    pub files: &'a dyn Files,
    /// Whether anything has been masked or withheld.
    pub has_masked: bool,
}

impl Sieve<'_> {
    /// Filters all that a command has printed on one stream.
    pub fn output<'t>(&mut self, text: &'t str, view: &View) -> Cow<'t, str> {
        let filtered = match self.without_hidden(text, view, &mut diff::Position::default()) {
            Cow::Borrowed(text) => self.masked(text),
            Cow::Owned(mut text) => {
                replace(&mut text, |text| self.masked(text));
                self.has_masked = true;
                text.into()
            }
        };
        if matches!(filtered, Cow::Owned(_)) {
            self.write_back.note_shown(text, &filtered, !view.read.is_empty());
        }
        filtered
    }

    pub fn message(&mut self, message: &mut Value) {
        for block in message.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(Value::String(text)) = block.get_mut("text") {
                self.has_masked |= replace(text, |text| self.without_hidden_instructions(text));
            }
        }
        self.mask_json(message);
    }

    /// For whatever has no treatment of its own, such as an error or the files before and after an edit.
    pub fn mask_json(&mut self, value: &mut Value) {
        self.has_masked |= self.scope.settings.mask_results && self.redactor.redact_json(value);
    }

    fn without_hidden<'t>(&mut self, text: &'t str, view: &View, position: &mut diff::Position) -> Cow<'t, str> {
        self.learn_keys_shown_in_part(text, view);
        let patched = self.patched_lines(text, view);
        if text.is_empty() || !view.may_show_hidden() && patched.is_empty() {
            return text.into();
        }
        let contents: Vec<_> = view.read.iter().filter_map(|path| self.files.read_text(path, LONGEST_SOURCE)).collect();
        let mut output = Output {
            hidden_lines: self.hidden_lines(view),
            names: HiddenNames::new(self.hidden, self.files, &view.bases),
            hides_names: self.scope.settings.hide_paths_in_results,
            contents: &contents,
            patched,
            view,
        };
        output.filter(text, position)
    }

    fn hidden_lines(&mut self, view: &View) -> HiddenLines {
        let mut lines = HiddenLines::default();
        if view.searched.iter().any(|dir| self.redactor.watch.has_folder(dir)) {
            self.redactor.refresh_with(Effort::WHOLE, self.files);
        }
        for dir in &view.searched {
            let elsewhere = (!self.redactor.watch.has_folder(dir)).then(|| {
                let mut watch = Watch::below(dir, self.scope, self.hidden.clone());
                watch.find_files(Effort::USUAL, self.files);
                watch
            });
            let watch = elsewhere.as_ref().unwrap_or(&self.redactor.watch);
            watch.texts_below(dir, self.files).for_each(|text| lines.add(&text));
        }
        lines
    }

    /// Lines from the middle of a private key look like any base64. The file that they came from tells.
    fn learn_keys_shown_in_part(&mut self, text: &str, view: &View) {
        let is_suspect = |line: &&str| key_block::could_be_key_line(line.as_bytes());
        let mut suspects = text.lines().filter(is_suspect).peekable();
        if view.read.is_empty() && view.searched.is_empty() || suspects.peek().is_none() {
            return;
        }
        let mut named: Vec<_> = suspects.filter_map(|line| Some(line.split_once(':')?.0)).collect();
        named.dedup();
        let names = HiddenNames::new(self.hidden, self.files, &view.bases);
        let located = named.iter().take(MOST_SOURCES).filter_map(|path| names.locate(path));
        for path in view.read.iter().cloned().chain(located) {
            self.learn_keys_of(&path);
        }
    }

    fn learn_keys_of(&mut self, path: &str) {
        let source = self.files.read_text(path, LONGEST_SOURCE).unwrap_or_default();
        for found in scan::find(source.as_bytes()) {
            if found.kind == key_block::KIND && found.range.len() >= 16 {
                self.redactor.recall(source.get(found.range).unwrap_or_default());
            }
        }
    }

    fn findings(&self, text: &str) -> Vec<Finding> {
        if self.scope.settings.mask_results { self.redactor.find(text.as_bytes()) } else { Vec::new() }
    }

    fn masked<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let findings = self.findings(text);
        self.has_masked |= !findings.is_empty();
        mask::apply(text, &findings)
    }

    fn mask_cut_head(&mut self, text: &mut String) {
        self.mask_piece(self.redactor.end_of_beheaded(text).map(|end| 0..end), text);
    }

    /// `notice` is what the host puts where it has cut a text.
    fn mask_cut_tail(&mut self, text: &mut String, notice: &str) {
        let piece = text.rfind(notice).and_then(|end| Some(self.redactor.start_of_unfinished(&text[..end])?..end));
        self.mask_piece(piece, text);
    }

    fn mask_piece(&mut self, piece: Option<Range<usize>>, text: &mut String) {
        if let Some(piece) = piece.filter(|_| self.scope.settings.mask_results) {
            self.has_masked |= replace(text, |text| mask::apply(text, &[Finding::new(piece, CUT_SECRET)]));
        }
    }
}
