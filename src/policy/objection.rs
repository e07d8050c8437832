use std::{fmt::Write, ops::Range};

use super::Rule;
use crate::effects::{Effect, Source};

/// One reason to refuse a call.
#[derive(Clone, Debug)]
pub struct Objection {
    pub rule: Rule,
    /// What is wrong, as a clause whose subject is the part at fault, or else the call: "writes to ~/notes".
    pub fault: String,
    pub advice: String,
    pub setting: Option<&'static str>,
    pub span: Range<usize>,
    pub step: Option<usize>,
    pub source: Option<Source>,
}

const LONGEST_QUOTE: usize = 240;

impl Objection {
    pub fn new(rule: Rule, fault: impl Into<String>) -> Self {
        let (advice, setting) = (rule.advice().into(), rule.setting());
        Self { rule, fault: fault.into(), advice, setting, span: 0..0, step: None, source: None }
    }

    /// Blames the part of the command that leads to `effect`.
    pub fn at(self, effect: &Effect) -> Self {
        Self { span: effect.span.clone(), step: effect.step, source: effect.source.clone(), ..self }
    }

    /// Replaces the rule's general advice.
    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// Replaces the rule's usual setting.
    pub fn allowed_by(self, setting: Option<&'static str>) -> Self {
        Self { setting, ..self }
    }

    /// The part at fault and what is wrong with it, as one sentence.
    pub(super) fn finding(&self, command: &str) -> String {
        let mut text = match command.get(self.span.clone()).map(str::trim).filter(|part| !part.is_empty()) {
            Some(part) => format!("`{}` ", quote(part)),
            None => "this call ".into(),
        };
        text.push_str(self.fault.trim_end_matches('.'));
        if let Some(Source { file, line, excerpt, .. }) = &self.source {
            let _ = write!(text, " (line {line} of {}: `{}`)", file.as_deref().unwrap_or("its code"), quote(excerpt));
        }
        text + "."
    }

    /// The whole refusal, which an agent has to be able to act on in one step.
    pub(super) fn denial(&self, command: &str) -> String {
        let mut text = format!("Denied by undo-guard [{}]: {}\n{}", self.rule.id(), self.finding(command), self.advice);
        if let Some(setting) = self.setting {
            let _ = write!(text, "\nThe user can allow it in the undo-guard settings: {setting}.");
        }
        text
    }
}

/// One bounded line, cut between words: half of a token would no longer be recognised and masked.
pub(super) fn quote(text: &str) -> String {
    let mut line = String::new();
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        if line.len() + word.len() > LONGEST_QUOTE {
            line.push('…');
            break;
        }
        line.push_str(word);
    }
    line
}
