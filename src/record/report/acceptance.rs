//! Checks a turn against the disk and the store, never against what the agent says. Findings are Markdown.

use rustc_hash::FxHashMap;

use super::Report;
use crate::{
    ports::{FileKind, Files, machine::MachineFiles},
    record::{
        Entry,
        text::{code_span, count},
    },
    undo::{Changed, Checkpoints, Kind, Options, Problem, State},
};

const LARGEST_FILE_COMPARED: usize = 8 << 20;

pub struct Check {
    pub title: &'static str,
    pub findings: Vec<String>,
}

impl Report<'_> {
    pub(super) fn acceptance(&self, checkpoints: &mut Checkpoints) -> [Check; 4] {
        [
            Check { title: "The writes are on the disk", findings: self.missing_writes() },
            Check { title: "Every change belongs to an allowed call", findings: self.stray_changes() },
            Check { title: "The checkpoints restore", findings: self.obstacles_to_undo(checkpoints) },
            Check { title: "No call failed", findings: self.failures() },
        ]
    }

    fn missing_writes(&self) -> Vec<String> {
        let changes = self
            .operations
            .iter()
            .flat_map(|operation| operation.changes.iter().map(move |change| (operation, change)));
        let last_change: FxHashMap<&[u8], u64> =
            changes.map(|(operation, change)| (&change.real_path[..], operation.id)).collect();
        let unkept_claim = |entry: &Entry| {
            let (text, path) = (claimed_text(entry)?, entry.target_paths.first()?);
            // What happens to a temp file afterwards is not followed.
            let id = self.scope.protected_root(path).and(entry.operation())?;
            let is_superseded = last_change.get(path.as_bytes()).is_some_and(|&last| last > id);
            let has_failed = self.own_operations().any(|operation| operation.id == id && operation.failure.is_some());
            let fault = self.lacks(path, text).filter(|_| !is_superseded && !has_failed)?;
            Some(format!("{} {fault}", code_span(&self.scope.display(path))))
        };
        let moved_on = self.changes.iter().filter(|change| !change.in_git && !self.is_on_disk(change));
        let moved_on = moved_on.map(|change| format!("{} is no longer as the turn left it", code_span(&change.path)));
        self.allowed().filter_map(unkept_claim).chain(moved_on).collect()
    }

    /// The log holds only the start of a long text, and only up to its first mask is it as it was written.
    fn lacks(&self, path: &str, text: &str) -> Option<&'static str> {
        let Some(contents) = MachineFiles(self.machine).read_text(path, LARGEST_FILE_COMPARED) else {
            return Some("was written, but is not there");
        };
        let known = text.split("[redacted").next()?;
        let known = known.strip_suffix('…').map_or(known, |cut| cut.rsplit_once('[').map_or(cut, |(start, _)| start));
        let known = known.trim_start_matches('\u{feff}').replace('\r', "");
        let is_there = contents.len() >= LARGEST_FILE_COMPARED || contents.replace('\r', "").contains(&known);
        (!is_there).then_some("does not hold the text that was written")
    }

    fn is_on_disk(&self, change: &Changed) -> bool {
        match (&change.after, self.machine.stat(&change.real_path)) {
            (State::Unsaved { .. }, _) => true,
            (State::File { blob, .. }, Ok(meta)) => meta.kind == FileKind::File && meta.size == blob.size,
            (State::Dir { .. }, Ok(meta)) => meta.kind == FileKind::Dir,
            (State::Link { .. }, Ok(meta)) => meta.kind == FileKind::Link,
            (after, meta) => *after == State::Absent && meta.is_err(),
        }
    }

    /// Git rewrites its index even for `git status`, which is no change of anyone's.
    fn stray_changes(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for operation in &self.operations {
            let when = match operation.kind {
                Kind::Outside => "between calls".into(),
                _ if self.is_own(operation) => format!("during {}, perhaps not by it", code_span(&operation.summary)),
                _ => continue,
            };
            let stray = operation
                .changes
                .iter()
                .filter(|change| !change.in_git && (change.uncertain || operation.kind == Kind::Outside));
            findings.extend(stray.map(|change| format!("{} was {} {when}", code_span(&change.path), change.change)));
        }
        findings
    }

    fn obstacles_to_undo(&self, checkpoints: &mut Checkpoints) -> Vec<String> {
        let unsaved = self.allowed().filter(|entry| entry.rule == Entry::UNSAVED);
        let mut findings: Vec<String> =
            unsaved.map(|entry| format!("{} ran with no checkpoint", code_span(&entry.summary()))).collect();
        findings.extend(self.trouble.as_deref().map(code_span));
        if self.changes.is_empty() {
            return findings;
        }
        let ids: Vec<u64> = self.own_operations().map(|operation| operation.id).collect();
        let problems = checkpoints.verify(&ids).and_then(|missing| {
            let rehearsal = checkpoints.undo(&self.selector, &Options { dry_run: true, ..Options::default() })?;
            Ok(if missing.is_empty() { [rehearsal.conflicts, rehearsal.failed].concat() } else { missing })
        });
        let describe = |Problem { path, reason }: &Problem| code_span(&format!("{path} {reason}"));
        match problems {
            Ok(problems) => findings.extend(problems.iter().map(describe)),
            Err(error) => findings.push(format!(
                "{} could not be read back: {}",
                count(ids.len(), "checkpoint"),
                code_span(&error.message)
            )),
        }
        findings
    }

    fn failures(&self) -> Vec<String> {
        let journalled = self.own_operations().filter_map(|operation| {
            let failure = operation.failure.as_deref().or(operation.interrupted.then_some("interrupted"))?;
            Some((operation.summary.clone(), failure))
        });
        let noted = self.notes.iter().filter_map(|note| Some((note.entry.summary(), note.failure.as_deref()?)));
        journalled
            .chain(noted)
            .map(|(call, failure)| format!("{} failed: {}", code_span(&call), code_span(failure)))
            .collect()
    }
}

/// What a file tool said that it would put in its file.
fn claimed_text(entry: &Entry) -> Option<&str> {
    let is_file_tool = matches!(entry.tool.as_str(), "write" | "edit" | "str_replace_editor");
    ["content", "new_string", "file_text", "new_str"]
        .into_iter()
        .find_map(|key| entry.args.get(key)?.as_str().filter(|_| is_file_tool))
}
