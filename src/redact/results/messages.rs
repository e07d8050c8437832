//! Instruction files, which reach the model with no tool call and may be links to hidden files.

use std::borrow::Cow;

use super::Sieve;
use crate::paths::{self, Follow};

/// The host starts each file's section with one of these and the file's path.
const HEADINGS: [&str; 3] = ["Instructions from: ", "Additional instructions from: ", "Updated instructions from: "];
const CLOSING: &str = "</system-reminder>";
const EXPLANATION: &str = "\n[withheld by undo-guard: this file is hidden, or links to a hidden file]\n\n";

impl Sieve<'_> {
    pub(super) fn without_hidden_instructions<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let (mut kept, mut is_withheld, mut has_withheld) = (String::new(), false, false);
        for line in text.split_inclusive('\n') {
            let path = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading));
            is_withheld &= path.is_none() && !line.starts_with(CLOSING);
            if !is_withheld {
                kept.push_str(line);
            }
            if path.is_some_and(|path| self.leads_to_hidden(path.trim_end())) {
                kept.push_str(EXPLANATION);
                (is_withheld, has_withheld) = (true, true);
            }
        }
        if has_withheld { kept.into() } else { text.into() }
    }

    /// Paths are given from the project's root, which is the workspace or a folder above it.
    fn leads_to_hidden(&self, path: &str) -> bool {
        let in_dsh_home = path.strip_prefix("~/.dsh/").or_else(|| path.strip_prefix("$DSH_HOME/"));
        let (root, path) = in_dsh_home.map_or((&self.scope.workspace, path), |name| (&self.scope.dsh_home, name));
        let mut places = paths::ancestors(root).map(|root| paths::join(root, path));
        places.find(|path| self.files.kind(path).is_some()).is_some_and(|named| {
            let real = paths::resolve(self.files, "/", &named, Follow::All).unwrap_or(named);
            // The user's own instructions may lie in a hidden folder such as `~/.config`, or link into one.
            let is_own = in_dsh_home.is_some() && real.ends_with(".md");
            !is_own && self.hidden.covers(&real, self.files)
        })
    }
}
