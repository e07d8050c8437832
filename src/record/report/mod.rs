//! The Markdown report of a turn: what changed, what was denied, whether it all holds, and how to undo it.

mod acceptance;
mod archive;
mod notes;

pub use archive::Archive;
use notes::Note;
pub use notes::TurnNotes;

use super::{
    Entry, change_lines,
    text::{code_block, code_span, count, date_and_time, shell_line, timestamp},
};
use crate::{
    ports::machine::Machine,
    redact::Redactor,
    settings::Scope,
    undo::{self, Changed, Checkpoints, ErrorKind, Filter, Kind, Logged, Selector},
};

const LONGEST_LIST: usize = 100;

pub struct Report<'a> {
    machine: &'a dyn Machine,
    scope: &'a Scope,
    selector: Selector,
    notes: Vec<Note>,
    /// Everything in the journal since the turn's first operation, whoever did it.
    operations: Vec<Logged>,
    /// The turn's net changes.
    changes: Vec<Changed>,
    /// Why the journal could not be read.
    trouble: Option<String>,
}

impl<'a> Report<'a> {
    /// `None` if the turn used no tool.
    pub fn of_turn(machine: &'a dyn Machine, scope: &'a Scope, session: Option<String>, turn: u64) -> Option<Self> {
        let notes =
            Some(TurnNotes::of(machine, scope, session.as_deref(), turn).take()).filter(|notes| !notes.is_empty())?;
        let since_ms = notes.iter().map(|note| note.at_ms).min()?;
        let selector = Selector { session, turn: Some(turn), since_ms, ..Selector::default() };
        Some(Self { machine, scope, selector, notes, operations: Vec::new(), changes: Vec::new(), trouble: None })
    }

    /// Gives the report's path. `launcher` is the words that start the terminal command.
    pub fn write(mut self, checkpoints: &mut Checkpoints, launcher: &[String]) -> Result<String, String> {
        self.trouble = self.read_journal(checkpoints).err().map(String::from);
        let now_ms = self.machine.now_ms();
        let text = self.markdown(checkpoints, launcher, &timestamp(now_ms));
        let name = |attempt| format!("turn-{}.md", timestamp(now_ms + attempt).replace([':', '.'], "-"));
        Ok(Archive { machine: self.machine, scope: self.scope }.add(&name, &text)?)
    }

    fn read_journal(&mut self, checkpoints: &mut Checkpoints) -> undo::Result<()> {
        let Selector { session, turn, since_ms, .. } = self.selector.clone();
        let Some(first) =
            checkpoints.log(&Filter { session, turn, since_ms, ..Filter::default() })?.first().map(|first| first.id)
        else {
            return Ok(());
        };
        checkpoints.refresh()?;
        self.operations = checkpoints.log(&Filter { since: Some(first), ..Filter::default() })?;
        match checkpoints.changes(&self.selector) {
            Ok(changes) => self.changes = changes,
            // Its calls changed nothing, or the agent has rolled them back.
            Err(error) if error.kind == ErrorKind::Request => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn calls(&self) -> impl Iterator<Item = &Entry> {
        self.notes.iter().filter(|note| note.failure.is_none()).map(|note| &note.entry)
    }

    fn allowed(&self) -> impl Iterator<Item = &Entry> {
        self.calls().filter(|entry| entry.decision == "allow")
    }

    fn is_own(&self, operation: &Logged) -> bool {
        operation.session == self.selector.session && operation.turn == self.selector.turn
    }

    fn own_operations(&self) -> impl Iterator<Item = &Logged> {
        self.operations.iter().filter(|operation| operation.kind == Kind::Call && self.is_own(operation))
    }

    /// The turn's net changes, and what it rolled back of earlier turns.
    fn what_changed(&self) -> Vec<String> {
        let first = self.operations.first().map_or(0, |first| first.id);
        let reaches_back = |undo: &&Logged| self.is_own(undo) && undo.reverts.iter().any(|&id| id < first);
        let rolled_back =
            self.operations.iter().filter(reaches_back).flat_map(|undo| change_lines(&undo.changes, &code_span));
        rolled_back.map(|line| line + " (by a rollback)").chain(change_lines(&self.changes, &code_span)).collect()
    }

    fn markdown(&self, checkpoints: &mut Checkpoints, launcher: &[String], now: &str) -> String {
        let checks = self.acceptance(checkpoints);
        let denial = |entry: &Entry| {
            format!(
                "{}\n  - {}",
                code_span(&entry.summary()),
                code_span(&format!("{}: {}", entry.rule, entry.finding()))
            )
        };
        let denials: Vec<String> = self.calls().filter(|entry| entry.is_denied()).map(denial).collect();
        // A download may be named after its address, token and all.
        let redactor = Redactor::new(self.scope);
        let changes: Vec<_> = self.what_changed().iter().map(|line| redactor.redact(line).into_owned()).collect();
        let session =
            self.selector.session.as_deref().map_or(String::new(), |id| format!(" of session {}", code_span(id)));
        let mut text = format!(
            "# Turn {}{session}\n\nEnded {} UTC in {}: {}, {} denied, {}. The acceptance check **{}**.\n",
            self.selector.turn.unwrap_or_default(),
            date_and_time(now),
            code_span(&self.scope.workspace),
            count(self.calls().count(), "call"),
            denials.len(),
            count(changes.len(), "change"),
            if checks.iter().all(|check| check.findings.is_empty()) { "passed" } else { "has findings" },
        );
        let operation = |operation: &Logged| {
            let fate = if operation.undone { " (rolled back)" } else { "" };
            format!("Operation {}: {}{fate}", operation.id, code_span(&operation.summary))
        };
        let operations =
            self.own_operations().filter(|operation| !operation.changes.is_empty()).map(operation).collect();
        let sections = [
            ("What changed", changes),
            ("Calls that changed files", operations),
            ("What was denied", denials),
            ("What cannot be undone", self.beyond_undo()),
        ];
        for (title, items) in sections {
            let body = if items.is_empty() { "Nothing.\n".into() } else { bullets(&items, "") };
            text += &format!("\n## {title}\n\n{body}");
        }
        text +=
            "\n## Acceptance check\n\nMade from the disk and the checkpoint store, not from the agent's account.\n\n";
        for check in checks {
            text += &format!("- [{}] {}\n", if check.findings.is_empty() { 'x' } else { ' ' }, check.title);
            text += &bullets(&check.findings, "  ");
        }
        if !self.changes.is_empty() {
            text += "\n## How to undo this turn\n\nAdd `--dry-run` for a preview. With `diff` in place of `undo`, it shows the changes.\n\n";
            text += &code_block("sh", &self.undo_line(launcher));
        }
        text
    }

    fn beyond_undo(&self) -> Vec<String> {
        let is_contained =
            |entry: &&Entry| matches!(entry.category.as_str(), "read" | "file_write" | "vcs_local" | "local_exec");
        let reaching_out = self.allowed().filter(|entry| !is_contained(entry) || entry.rule == "trusted-command");
        let mut items: Vec<String> = reaching_out
            .map(|entry| format!("Whatever {} did outside the files", code_span(&entry.summary())))
            .collect();
        let ports = &self.scope.settings.allow_local_ports;
        if self.allowed().any(|entry| matches!(entry.category.as_str(), "local_exec" | "local_network")) {
            items.extend(ports.iter().map(|port| format!("Changes made through local port {port}")));
        }
        items
    }

    fn undo_line(&self, launcher: &[String]) -> String {
        let mut words = if launcher.is_empty() { vec!["dsh-undo-guard".into()] } else { launcher.to_vec() };
        words.extend(["undo".into(), "--turn".into(), self.selector.turn.unwrap_or_default().to_string()]);
        words.extend(self.selector.session.iter().map(|session| format!("--session={session}")));
        words.extend(["--workspace".into(), self.scope.workspace.clone()]);
        shell_line(&words)
    }
}

fn bullets(items: &[String], indent: &str) -> String {
    let rest = (items.len() > LONGEST_LIST).then(|| format!("and {} more", items.len() - LONGEST_LIST));
    items.iter().take(LONGEST_LIST).chain(&rest).map(|item| format!("{indent}- {item}\n")).collect()
}
