//! The output of background jobs, which is read in pieces that may end in the middle of a secret.

use super::{
    Sieve, View,
    diff::{Position, Section},
};
use crate::redact::mask;

/// Enough of the earlier output to hold a secret's name, or the line before in a key block.
const CONTEXT: usize = 4096;
const LONGEST_HELD: usize = 1 << 16;
/// The host puts this between what a job wrote to each stream.
const STDERR: &str = "[stderr]\n";
const DROPPED: &str = "[some output was dropped from memory; full output: ";

pub struct Job {
    pub view: View,
    streams: [Stream; 2],
}

#[derive(Default)]
struct Stream {
    /// The end of what has been shown, before it was masked.
    context: String,
    /// What is kept back until more has come.
    held: String,
    position: Position,
}

impl Job {
    pub fn new(view: View) -> Self {
        Self { view, streams: Default::default() }
    }

    pub fn next_piece(&mut self, piece: &str, is_running: bool, sieve: &mut Sieve) -> String {
        let (piece, notice) = piece.split_at(piece.rfind(DROPPED).unwrap_or(piece.len()));
        let marker = piece.match_indices(STDERR).map(|(at, _)| at).find(|&at| at == 0 || piece[..at].ends_with('\n'));
        let (mut stdout, stderr) = marker.map_or((piece, ""), |at| (&piece[..at], &piece[at + STDERR.len()..]));
        // The line break before the marker may be the host's.
        if let Some(unended) = stdout.strip_suffix('\n').filter(|_| marker.is_some() && is_running) {
            stdout = sieve.redactor.start_of_unfinished(unended).map_or(stdout, |_| unended);
        }
        let mut shown = String::new();
        for (stream, (label, text)) in self.streams.iter_mut().zip([("", stdout), (STDERR, stderr)]) {
            let mut text = text.to_owned();
            if !notice.is_empty() {
                *stream = Stream::default();
                sieve.mask_cut_head(&mut text);
            }
            append(&mut shown, label, &stream.next_piece(text, is_running, &self.view, sieve));
        }
        append(&mut shown, "", &sieve.masked(notice));
        shown
    }
}

fn append(shown: &mut String, label: &str, text: &str) {
    if !text.is_empty() {
        let line_break = if shown.is_empty() || shown.ends_with('\n') { "" } else { "\n" };
        shown.extend([line_break, label, text]);
    }
}

impl Stream {
    fn next_piece(&mut self, mut text: String, is_running: bool, view: &View, sieve: &mut Sieve) -> String {
        text.reserve_exact(self.held.len());
        text.insert_str(0, &std::mem::take(&mut self.held));
        if let Some(cut) = is_running.then(|| self.start_of_doubt(&text, view, sieve)).flatten() {
            self.held = text.split_off(cut);
        }
        let shown = self.context.len();
        self.context.push_str(&sieve.without_hidden(&text, view, &mut self.position));
        drop(text);
        let mut findings = sieve.findings(&self.context);
        findings.retain(|found| found.range.end > shown);
        for found in &mut findings {
            found.range = found.range.start.saturating_sub(shown)..found.range.end - shown;
        }
        let masked = mask::apply(&self.context[shown..], &findings).into_owned();
        let kept = self.context.floor_char_boundary(self.context.len().saturating_sub(CONTEXT));
        self.context = self.context.split_off(kept);
        masked
    }

    /// Where the end of `text` starts that cannot be judged before more has come.
    fn start_of_doubt(&self, text: &str, view: &View, sieve: &Sieve) -> Option<usize> {
        let start = if !view.searched.is_empty() || self.position.section == Section::Hidden {
            text.rfind('\n').map_or(0, |at| at + 1)
        } else {
            let skipped = text.floor_char_boundary(text.len().saturating_sub(LONGEST_HELD));
            let context = if skipped == 0 { self.context.as_str() } else { "" };
            let start = sieve.redactor.start_of_unfinished(&[context, &text[skipped..]].concat());
            skipped + start.filter(|_| sieve.scope.settings.mask_results)?.saturating_sub(context.len())
        };
        (text.len() - start <= LONGEST_HELD && text.is_char_boundary(start)).then_some(start)
    }
}
