//! One decision, as the audit log keeps it. It is redacted before it leaves the Guard.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::text::{clip, one_line};
use crate::{effects::Call, policy::Verdict, redact::Redactor};

pub const FORMAT_VERSION: u32 = 1;

/// A command is kept at length, so that it can be judged again. Of a file's contents the start is enough.
const COMMAND_CHARS: usize = 16_384;
const TEXT_CHARS: usize = 1024;
const MOST_VALUES: usize = 64;
const MOST_PATHS: usize = 64;
/// How far past a cut the redactor looks, so that it sees the whole of a secret that lies across it.
const OVERHANG_CHARS: usize = 8192;

/// Lines that dsh-tm-guard wrote read as version 0.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub v: u32,
    pub ts: String,
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    pub tool: String,
    pub args: Value,
    /// Some of `args` or `target_paths` is left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    pub category: String,
    pub decision: String,
    pub rule: String,
    pub reason: String,
    pub target_paths: Vec<String>,
    /// The checkpoint taken before the call, as `tm_rollback` takes it.
    pub snapshot_id: Option<String>,
    /// The Time Machine snapshot or backup taken before the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tm_snapshot: Option<String>,
    /// The subcommand that the git guard refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<String>,
    /// What the paths in `args` were taken to mean, for judging the call again elsewhere.
    pub workspace: String,
    pub home: String,
}

impl Entry {
    /// The rule of a write that the settings let run although the store could not save it.
    pub const UNSAVED: &str = "unsaved";

    pub fn of(call: &Call, verdict: &Verdict, session: Option<&str>, turn: Option<u64>, redactor: &Redactor) -> Self {
        let name = |value: Value| value.as_str().unwrap_or_default().to_owned();
        let mut excerpt = Excerpt { redactor, values_left: MOST_VALUES, cut: verdict.target_paths.len() > MOST_PATHS };
        let mut args = excerpt.value(&call.arguments, TEXT_CHARS);
        // Some secrets show only by the name of their field. The shell has no such field, and most of the calls.
        if call.tool != "bash" {
            redactor.redact_json(&mut args);
        }
        Self {
            v: FORMAT_VERSION,
            session_id: session.map(String::from),
            turn,
            tool: excerpt.text(&call.tool, TEXT_CHARS),
            args,
            category: name(json!(verdict.category)),
            decision: name(json!(verdict.decision)),
            rule: verdict.rule.into(),
            reason: excerpt.text(&verdict.reason, COMMAND_CHARS),
            target_paths: verdict
                .target_paths
                .iter()
                .take(MOST_PATHS)
                .map(|path| excerpt.text(path, TEXT_CHARS))
                .collect(),
            truncated: excerpt.cut,
            ..Self::default()
        }
    }

    /// Names the subcommand for the git guard's ledger. `None` is bare `git`.
    pub fn of_git(self, subcommand: Option<&str>) -> Self {
        Self { git: subcommand.map(|name| clip(name, 64).into()), ..self }
    }

    pub fn mask(&mut self, redactor: &Redactor) {
        redactor.redact_json(&mut self.args);
        for text in self.target_paths.iter_mut().chain([&mut self.reason]) {
            *text = redactor.redact(text).into_owned();
        }
    }

    pub fn is_denied(&self) -> bool {
        matches!(self.decision.as_str(), "deny" | "block")
    }

    /// Whether the call ran and may have changed files.
    pub fn is_write(&self) -> bool {
        !self.is_denied()
            && (self.snapshot_id.is_some()
                || self.category == "file_write"
                || !self.target_paths.is_empty() && self.category != "read")
    }

    /// The operation in the journal that belongs to the call.
    pub fn operation(&self) -> Option<u64> {
        self.snapshot_id.as_ref()?.parse().ok()
    }

    /// The call in a few words: a command as it is, any other tool with what it was aimed at.
    pub fn summary(&self) -> String {
        let argument = |key: &str| self.args.get(key)?.as_str();
        let aim = ["file_path", "path", "pattern", "note", "command", "description"].into_iter().find_map(argument);
        let summary = match (self.tool.as_str(), argument("command"), aim) {
            ("bash", Some(command), _) => command.trim().into(),
            (tool, _, Some(aim)) => format!("{tool} {aim}"),
            (tool, ..) => tool.into(),
        };
        clip(&summary, 160).into()
    }

    /// What was wrong with the call, without the rule's name and the advice to the agent.
    pub fn finding(&self) -> &str {
        let line = self.reason.lines().next().unwrap_or_default();
        line.strip_prefix("Denied by undo-guard [")
            .and_then(|rest| rest.split_once("]: "))
            .map_or(line, |(_, rest)| rest)
    }

    /// What `verbose` prints.
    pub fn console_line(&self) -> String {
        let Self { decision, category, rule, .. } = self;
        one_line(&format!("[undo-guard] {} [{category}] {} ({rule})", decision.to_ascii_uppercase(), self.summary()))
    }
}

/// Copies a bounded, redacted part of what it is given.
struct Excerpt<'a> {
    redactor: &'a Redactor,
    values_left: usize,
    cut: bool,
}

impl Excerpt<'_> {
    /// Each value counts against one allowance, which thus bounds the depth too.
    fn value(&mut self, value: &Value, limit: usize) -> Value {
        match value {
            Value::String(text) => self.text(text, limit).into(),
            Value::Array(items) => {
                items.iter().map_while(|item| self.admit().then(|| self.value(item, limit))).collect()
            }
            Value::Object(fields) => {
                let field = |(key, value): (&String, &Value)| {
                    let limit = if key == "command" { COMMAND_CHARS } else { TEXT_CHARS };
                    self.admit().then(|| (self.text(key, TEXT_CHARS), self.value(value, limit)))
                };
                Value::Object(fields.iter().map_while(field).collect())
            }
            plain => plain.clone(),
        }
    }

    fn admit(&mut self) -> bool {
        let admitted = self.values_left > 0;
        self.values_left = self.values_left.saturating_sub(1);
        self.cut |= !admitted;
        admitted
    }

    fn text(&mut self, text: &str, limit: usize) -> String {
        let window = text.char_indices().nth(limit + OVERHANG_CHARS).map(|(end, _)| &text[..end]);
        let redacted = self.redactor.redact(window.unwrap_or(text));
        let length = redacted.chars().count();
        // Masks are shorter than secrets and can draw the window's end, with half a secret, inside the limit.
        let kept = if window.is_some() { limit.min(length.saturating_sub(OVERHANG_CHARS / 8)) } else { limit };
        self.cut |= length > kept;
        clip(&redacted, kept).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ports::MemoryFiles, settings::Scope};

    fn excerpt(arguments: &Value) -> (Value, bool) {
        let mut redactor = Redactor::new(&Scope::example(json!({}), &MemoryFiles::default()));
        redactor.recall("top-secret-value");
        let mut excerpt = Excerpt { redactor: &redactor, values_left: MOST_VALUES, cut: false };
        (excerpt.value(arguments, TEXT_CHARS), excerpt.cut)
    }

    #[test]
    fn usual_arguments_are_kept_whole() {
        let arguments = json!({ "command": "x".repeat(5000), "timeoutMs": 5, "queries": ["a", { "b": null }] });
        assert_eq!(excerpt(&arguments), (arguments, false));
    }

    #[test]
    fn a_secret_across_the_cut_is_masked() {
        let (kept, cut) =
            excerpt(&json!(format!("{} top-secret-value {}", "x".repeat(TEXT_CHARS - 9), "y".repeat(1 << 20))));
        assert!(cut && kept.as_str().unwrap().ends_with("x [redacte…"));
    }

    #[test]
    fn wide_and_deep_arguments_are_bounded() {
        let deep = (0..120).fold(json!(1), |inner, _| json!([inner]));
        for arguments in [deep, json!(vec![1; 100_000])] {
            let (kept, cut) = excerpt(&arguments);
            assert!(cut && kept.to_string().len() < 200);
        }
    }

    #[test]
    fn a_line_of_dsh_tm_guard_can_be_read() {
        let line = r#"{"ts":"2026-09-06T12:00:00.000Z","tool":"write","category":"file_write","decision":"allow",
            "reason":"ok","targetPaths":["/ws/a"],"snapshotId":"2026-09-06-120000"}"#;
        let entry: Entry = serde_json::from_str(line).unwrap();
        assert!(entry.v == 0 && entry.is_write() && entry.operation().is_none());
    }
}
