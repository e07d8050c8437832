//! `diff` as text: a unified diff, or a line for each file.

use super::{Style, answer::Tone};
use crate::{
    api::keeper::{Diff, FileDiff},
    record::text::{count, one_line, printable},
};

pub fn text(diff: &Diff, counts_only: bool, style: Style) -> String {
    let mut text: String =
        diff.files.iter().map(|file| if counts_only { stat(file, style) } else { patch(file, style) }).collect();
    if diff.in_git > 0 {
        text += &format!("{} changed in .git\n", count(diff.in_git, "path"));
    }
    if text.is_empty() {
        return "No changes.\n".into();
    }
    if counts_only {
        let (added, removed) = diff.files.iter().fold((0, 0), |sum, file| (sum.0 + file.added, sum.1 + file.removed));
        text += &format!(
            "{} changed, {} added, {removed} removed\n",
            count(diff.files.len(), "file"),
            count(added, "line")
        );
    }
    text
}

fn heading(file: &FileDiff) -> String {
    let notes: Vec<&str> =
        file.notes.iter().map(String::as_str).chain(file.uncertain.then_some("author uncertain")).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    format!("{:8} {}{notes}", file.change, one_line(&file.path))
}

fn stat(file: &FileDiff, style: Style) -> String {
    let counts =
        [(file.added, '+', Tone::Good), (file.removed, '-', Tone::Bad)].into_iter().filter(|(lines, ..)| *lines > 0);
    counts.fold(heading(file), |text, (lines, sign, tone)| text + " " + &style.paint(tone, &format!("{sign}{lines}")))
        + "\n"
}

fn patch(file: &FileDiff, style: Style) -> String {
    let mut text = style.paint(Tone::Strong, &heading(file)) + "\n";
    if file.hunks.is_empty() {
        return text;
    }
    let side = |letter: char, absent_if: &str| match file.change == absent_if {
        true => "/dev/null".into(),
        false => format!("{letter}/{}", one_line(file.path.trim_start_matches('/'))),
    };
    text += &format!("--- {}\n+++ {}\n", side('a', "created"), side('b', "deleted"));
    for line in printable(&file.hunks).split_terminator('\n') {
        text += &match line.bytes().next() {
            Some(b'+') => style.paint(Tone::Good, line),
            Some(b'-') => style.paint(Tone::Bad, line),
            Some(b'@') => style.paint(Tone::Marker, line),
            _ => line.into(),
        };
        text.push('\n');
    }
    text
}
