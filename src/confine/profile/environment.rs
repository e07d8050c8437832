//! Which of the host's variables a command does not inherit.

use super::Planner;
use crate::{
    paths,
    redact::{
        self,
        assignments::{self, Assignment},
    },
};

/// A `.env` may repeat these, but the host had them before it read that.
const INHERITED: [&str; 7] = ["HOME", "LANG", "PATH", "PWD", "SHELL", "TZ", "USER"];

const LONGEST_DOTENV: usize = 1 << 20;

impl Planner<'_> {
    /// Credentials, and whatever the host copied out of a hidden `.env` when it started.
    pub(super) fn credential_variables(&self) -> Vec<String> {
        if self.needs.granted {
            return Vec::new();
        }
        let (mut hidden_text, mut readable_text) = (String::new(), String::new());
        for dir in [&self.scope.workspace, &self.scope.dsh_home] {
            let file = paths::join(dir, ".env");
            let is_hidden = self.hidden.covers_file(&file) && !self.hidden.programs_may_read(&file);
            let text = if is_hidden { &mut hidden_text } else { &mut readable_text };
            text.extend(self.files.read_text(&file, LONGEST_DOTENV).map(|text| text + "\n"));
        }
        let (hidden, readable) = (assignments::parse(&hidden_text), assignments::parse(&readable_text));
        let is_withheld = |(name, value): &(&String, &String)| {
            // The host overwrites nothing, so a variable with another value is not from the file.
            let assigns = |line: &Assignment| line.name == *name && (line.value == *value || line.value.contains('\\'));
            !INHERITED.contains(&name.as_str())
                && !readable.iter().any(assigns)
                && (hidden.iter().any(assigns) || redact::is_credential_variable(name, value))
        };
        let mut names: Vec<&str> = self.scope.env.iter().filter(is_withheld).map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names.into_iter().map(String::from).collect()
    }
}
