use serde::{Deserialize, Serialize};
use serde_json::json;

use super::invocation::Stop;
use crate::{record::text::printable, settings::SettingsError};

/// What a command prints, and how it ends.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub text: String,
    pub exit_code: u8,
    /// The text says why there is no result, and belongs on standard error.
    pub complaint: bool,
}

impl Answer {
    pub fn success(text: String) -> Self {
        Self { text, exit_code: 0, complaint: false }
    }

    pub fn failure(message: &str) -> Self {
        Self { text: printable(message) + "\n", exit_code: 1, complaint: true }
    }

    pub fn misuse(message: &str) -> Self {
        Self { exit_code: 2, ..Self::failure(message) }
    }

    pub fn bad_settings(source: &str, errors: &[SettingsError]) -> Self {
        Self::misuse(&format!("{source}: {}", SettingsError::summary(errors)))
    }

    /// A result as JSON or as text.
    pub fn either(json: bool, result: &impl Serialize, text: &dyn Fn() -> String, ok: bool) -> Self {
        let text = if json { serde_json::to_string(result).unwrap_or_default() + "\n" } else { text() };
        Self { text, exit_code: (!ok).into(), complaint: false }
    }

    /// A program that asked for JSON gets a complaint as JSON too.
    pub fn in_format(self, json: bool) -> Self {
        match json && self.complaint {
            true => Self { text: format!("{}\n", json!({ "error": self.text.trim_end() })), complaint: false, ..self },
            false => self,
        }
    }
}

impl From<Stop> for Answer {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Shown(text) => Self::success(text),
            Stop::Misuse(message) => Self::misuse(&message),
        }
    }
}

/// Whether text may be coloured.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Style(bool);

#[derive(Clone, Copy)]
pub enum Tone {
    Strong = 1,
    Faint = 2,
    Bad = 31,
    Good = 32,
    Doubtful = 33,
    Marker = 36,
}

impl Style {
    pub fn paint(self, tone: Tone, text: &str) -> String {
        if self.0 { format!("\x1b[{}m{text}\x1b[0m", tone as u8) } else { text.into() }
    }

    /// A label and its values, one under the other. Values are made safe to show.
    pub fn field(self, label: &str, values: &[String]) -> String {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        let row = |(label, value): (&str, &String)| {
            format!("{} {}\n", self.paint(Tone::Strong, &format!("{label:14}")), crate::record::text::one_line(value))
        };
        labels.zip(values).map(row).collect()
    }
}
