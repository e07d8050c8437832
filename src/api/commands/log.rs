//! `log` as text: operations and denials in the order in which they happened, under the heading of their turn.

use super::{Style, answer::Tone};
use crate::{
    api::keeper::{Log, Selection},
    record::{
        Entry, change_lines,
        text::{date_and_time, listing, one_line, timestamp},
    },
    settings::Scope,
    undo::{Kind, Logged},
};

const PATHS_SHOWN: usize = 5;

struct Item {
    ts: String,
    heading: String,
    text: String,
}

pub fn text(log: &Log, selection: &Selection, scope: &Scope, style: Style) -> String {
    let mut operations = log.operations.iter().map(|operation| operation_item(operation, style)).peekable();
    let mut items = Vec::new();
    for denial in &log.denials {
        items.extend(std::iter::from_fn(|| operations.next_if(|operation| operation.ts <= denial.ts)));
        items.push(denial_item(denial, style));
    }
    items.extend(operations);
    if items.is_empty() {
        let by = selection.session.as_ref().map_or(String::new(), |id| format!(" by a session {}", one_line(id)));
        return format!("Nothing has been changed or denied in {}{by}.\n", one_line(&scope.workspace));
    }

    let (mut text, mut last_heading) = (String::new(), "");
    for item in &items[items.len().saturating_sub(selection.log_length())..] {
        if std::mem::replace(&mut last_heading, &item.heading) != item.heading {
            let heading = format!("{}, {} UTC", item.heading, date_and_time(&item.ts));
            text += &format!("{}{}\n", if text.is_empty() { "" } else { "\n" }, style.paint(Tone::Strong, &heading));
        }
        text += &item.text;
    }
    text
}

fn heading(session: Option<&str>, turn: Option<u64>) -> String {
    let session = session.map(|id| one_line(&format!("{:.8}", id.trim_start_matches("session-"))));
    match (turn, session) {
        (Some(turn), Some(session)) => format!("Turn {turn} of session {session}"),
        (Some(turn), None) => format!("Turn {turn}"),
        (None, Some(session)) => format!("Session {session}"),
        (None, None) => "Outside any turn".into(),
    }
}

/// What the operation was, in a few words.
pub fn title(operation: &Logged) -> String {
    let title = match operation.kind {
        Kind::Checkpoint => format!("checkpoint \"{}\"", operation.summary),
        Kind::Outside => "changes made between calls".into(),
        _ => operation.summary.clone(),
    };
    let flags = [(operation.running, "running"), (operation.interrupted, "interrupted"), (operation.undone, "undone")];
    let flags =
        flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).chain(operation.failure.as_deref());
    one_line(&flags.fold(title, |title, flag| format!("{title} ({flag})")))
}

fn operation_item(operation: &Logged, style: Style) -> Item {
    let mut text = format!("{} {}\n", style.paint(Tone::Marker, &format!("{:>8}", operation.id)), title(operation));
    if !operation.changes.is_empty() {
        text += &detail(&listing(&change_lines(&operation.changes, &one_line), PATHS_SHOWN), style);
    }
    Item { ts: timestamp(operation.began_ms), heading: heading(operation.session.as_deref(), operation.turn), text }
}

fn denial_item(entry: &Entry, style: Style) -> Item {
    let why = detail(&one_line(&format!("{}: {}", entry.rule, entry.finding())), style);
    let text = format!("  {} {}\n{why}", style.paint(Tone::Bad, "denied"), one_line(&entry.summary()));
    Item { ts: entry.ts.clone(), heading: heading(entry.session_id.as_deref(), entry.turn), text }
}

fn detail(text: &str, style: Style) -> String {
    format!("           {}\n", style.paint(Tone::Faint, text))
}
