//! `check`: the verdict for a command and why, with the part at fault underlined.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;

use super::{Answer, Invocation, Style, answer::Tone};
use crate::{
    api::{Guard, Judgement, Request},
    effects::Call,
    paths,
    policy::{Decision, Proven, Verdict},
    record::text::{listing, one_line, printable},
    undo::Plan,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Checked<'a> {
    #[serde(flatten)]
    verdict: &'a Verdict,
    saves: &'a [String],
    workspace: &'a str,
    settings_from: Option<&'a str>,
}

pub fn judge(guard: &mut Guard, command: &str, workdir: &str, proven: Proven) -> Judgement {
    let call = Call { tool: "bash".into(), arguments: json!({ "command": command, "workdir": workdir }), shell: None };
    let mut judgement = guard.judge(&Request { proven, ..Request::of(call) });
    // An objection may quote a line of a script.
    if judgement.verdict.decision != Decision::Allow {
        judgement.verdict.reason = guard.filter.redactor(&*guard.files).redact(&judgement.verdict.reason).into_owned();
    }
    judgement
}

pub fn badge(decision: Decision, style: Style) -> String {
    match decision {
        Decision::Allow => style.paint(Tone::Good, "allow"),
        Decision::Ask => style.paint(Tone::Doubtful, "ask"),
        Decision::Deny => style.paint(Tone::Bad, "deny"),
    }
}

/// The command is judged as if it were started in `dir`, or in the workspace if `dir` lies outside that.
pub fn answer(
    guard: &mut Guard,
    invocation: &Invocation,
    dir: &str,
    proven: Proven,
    origin: Option<&str>,
    style: Style,
) -> Answer {
    let command = invocation.operand.as_deref().unwrap_or_default();
    let workdir = match &invocation.workdir {
        Some(workdir) => paths::join(dir, workdir),
        None if paths::is_within(dir, &guard.scope.workspace) => dir.into(),
        None => guard.scope.workspace.clone(),
    };
    let Judgement { verdict, effects } = judge(guard, command, &workdir, proven);
    let allowed = verdict.decision == Decision::Allow;
    let saves =
        if allowed { Plan::new(&effects, &guard.scope, &*guard.files).describe(&guard.scope) } else { Vec::new() };

    let result = Checked { verdict: &verdict, saves: &saves, workspace: &guard.scope.workspace, settings_from: origin };
    let text = || {
        let mut text = format!("{} ({})\n", badge(verdict.decision, style), verdict.rule);
        text += &underlined(command, &verdict.span, style).unwrap_or_default();
        text += &(printable(&verdict.reason) + "\n");
        if !saves.is_empty() {
            text += &format!("Saved first: {}\n", one_line(&listing(&saves, 10)));
        }
        let footer =
            origin.map(|origin| format!("Workspace: {}. Settings: {origin}.", one_line(&guard.scope.workspace)));
        text + &footer.map_or(String::new(), |footer| style.paint(Tone::Faint, &footer) + "\n")
    };
    Answer::either(invocation.json, &result, &text, allowed)
}

/// The line that holds `span`, with marks under it.
fn underlined(command: &str, span: &Range<usize>, style: Style) -> Option<String> {
    let part = command.get(span.clone()).map(str::trim_end).filter(|part| !part.is_empty() && !part.contains('\n'))?;
    let before = command[..span.start].rsplit('\n').next()?;
    let line = one_line(command[span.start - before.len()..].lines().next()?);
    let width = |text: &str| one_line(text).chars().count();
    let marks = style.paint(Tone::Bad, &"^".repeat(width(part)));
    (line.len() <= 160).then(|| format!("  {line}\n  {}{marks}\n", " ".repeat(width(before))))
}
