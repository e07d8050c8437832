//! What an undo or a redo did, as text, with the way on for whoever reads it.

use super::{Style, Verb, answer::Tone};
use crate::{
    record::text::{count, listing, one_line},
    undo::{Outcome, Problem},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Terminal,
    /// A person in DSH.
    Chat,
    Agent,
}

pub fn text(outcome: &Outcome, verb: Verb, reader: Reader, style: Style) -> String {
    let mut text = headline(outcome, verb) + "\n";
    let mut add = |lines: Vec<String>| {
        let shown = if reader == Reader::Terminal { lines.len() } else { 40 };
        text.extend(lines.iter().take(shown).map(|line| format!("  {line}\n")));
        text.extend((lines.len() > shown).then(|| format!("  and {} more\n", lines.len() - shown)));
    };
    if !outcome.blocked {
        add(restored_lines(outcome, style));
    }
    for (label, tone, problems) in [
        ("conflict", Tone::Bad, &outcome.conflicts),
        ("failed", Tone::Bad, &outcome.failed),
        ("kept", Tone::Doubtful, &outcome.kept),
    ] {
        add(problems
            .iter()
            .map(|Problem { path, reason }| line(label, tone, &format!("{path} {reason}"), style))
            .collect());
    }
    text + &advice(outcome, verb, reader).map_or(String::new(), |advice| format!("{advice}\n"))
}

fn headline(outcome: &Outcome, verb: Verb) -> String {
    let ids: Vec<String> = outcome.reverts.iter().map(u64::to_string).collect();
    let operations = format!("operation{} {}", if ids.len() == 1 { "" } else { "s" }, listing(&ids, 8));
    let subject = if verb == Verb::Redo { format!("the undo that was {operations}") } else { operations };
    match outcome {
        Outcome { blocked: true, conflicts, .. } => {
            format!("Nothing was changed: taking back {subject} meets {}.", count(conflicts.len(), "conflict"))
        }
        Outcome { restored, .. } if restored.is_empty() => "Nothing was restored.".into(),
        Outcome { dry_run: true, .. } => format!("Dry run, so nothing was changed. Taking back {subject} would give:"),
        Outcome { ok: false, .. } => format!("Took back only part of {subject}:"),
        _ => format!("Took back {subject}:"),
    }
}

fn restored_lines(outcome: &Outcome, style: Style) -> Vec<String> {
    let files = outcome.restored.iter().filter(|restored| !restored.in_git);
    let mut lines: Vec<String> =
        files.map(|restored| line(restored.action, Tone::Good, &restored.path, style)).collect();
    let in_git = outcome.restored.len() - lines.len();
    lines.extend(
        (in_git > 0).then(|| line("restored", Tone::Good, &format!("{} in .git", count(in_git, "path")), style)),
    );
    lines
}

fn line(label: &str, tone: Tone, text: &str, style: Style) -> String {
    format!("{} {}", style.paint(tone, &format!("{label:9}")), one_line(text))
}

fn advice(outcome: &Outcome, verb: Verb, reader: Reader) -> Option<&'static str> {
    match reader {
        Reader::Agent if outcome.conflicts.is_empty() => None,
        Reader::Agent => Some("Those paths were changed again since. Roll back the others by path, and tell the user."),
        _ if outcome.blocked => Some("Add --skip-conflicts to restore the rest, or --force to overwrite these too."),
        _ if !outcome.conflicts.is_empty() && !outcome.dry_run => {
            Some("Run it again with --force to overwrite the conflicts too.")
        }
        _ if outcome.operation.is_none() || verb == Verb::Redo => None,
        Reader::Terminal => Some("`dsh-undo-guard redo` reverses this."),
        Reader::Chat => Some("/redo reverses this."),
    }
}
