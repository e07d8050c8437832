//! The `value` of each of the host's tools. The host rebuilds a result's text from it, so it has to keep its shape.

use serde_json::Value;

use super::{
    Sieve, View,
    hidden_names::{HiddenNames, Named},
    patches::{self, PatchedLines},
};
use crate::redact::{mask::WITHHELD, replace, scan::key_block};

/// What `read` puts after the start of a long line.
const LINE_CUT: &str = "... (line truncated to ";
/// What the editor tool and the persistent shell put after the start of a long text.
const TEXT_CUT: &str = "<response clipped>";

impl Sieve<'_> {
    /// Filters the value of any tool but `job_output`, which needs its [`super::Job`].
    pub fn value(&mut self, tool: &str, value: &mut Value, view: &View) {
        match (tool, &mut *value) {
            (_, Value::String(text)) => {
                self.mask_cut_tail(text, TEXT_CUT);
                replace(text, |text| self.output(text, view));
            }
            ("bash" | "pwsh", value) => {
                ["stdout", "stderr"].iter().for_each(|name| self.stream(value.get_mut(name), view));
            }
            ("read", value) => self.lines(items(value, "lines"), "text", view),
            ("grep", value) => self.matches(items(value, "matches"), view),
            ("glob", value) => self.paths(items(value, "paths"), view),
            _ => {}
        }
        self.mask_json(value);
    }

    fn stream(&mut self, stream: Option<&mut Value>, view: &View) {
        let Some(stream) = stream else { return };
        // With a spill file, the text is the end of that file as it was filtered.
        let is_beheaded = stream["truncated"] == true && stream["spillPath"].is_null();
        if let Some(text) = string(stream, "text") {
            if is_beheaded {
                self.mask_cut_head(text);
            }
            replace(text, |text| self.output(text, view));
        }
    }

    /// Lines are filtered as one text, since a key block spans many.
    fn lines(&mut self, items: &mut [Value], field: &str, view: &View) {
        let mut lines: Vec<_> = items.iter_mut().filter_map(|item| string(item, field)).collect();
        let mut joined = String::new();
        for line in &mut lines {
            self.mask_cut_tail(line, LINE_CUT);
            joined.extend([line, "\n"]);
        }
        if replace(&mut joined, |text| self.output(text, &view.numbered())) {
            let mut masked = joined.split('\n');
            for line in lines {
                *line = masked.by_ref().take(line.split('\n').count()).collect::<Vec<_>>().join("\n");
            }
        }
    }

    fn matches(&mut self, matches: &mut [Value], view: &View) {
        let mut names = HiddenNames::new(self.hidden, self.files, &view.bases);
        let (mut path, mut is_hidden, mut has_keys) = (String::new(), false, false);
        let mut patched: Option<PatchedLines> = None;
        for found in matches.iter_mut() {
            let next = string(found, "path").cloned().unwrap_or_default();
            if next != path {
                is_hidden = names.is_hidden(&next) || names.on_disk(&next) == Named::Hidden;
                (path, has_keys, patched) = (next, false, None);
            }
            let Some(line) = string(found, "line") else { continue };
            if !is_hidden && patched.is_none() && (patches::is_named_patch(&path) || patches::changes_variable(line)) {
                patched = Some(self.read_patch(&names.locate(&path).unwrap_or_default(), view));
            }
            if patched.as_ref().is_some_and(|patched| patched.lead_of(line).is_some()) {
                *line = WITHHELD.into();
                self.has_masked = true;
            } else if is_hidden {
                *line = WITHHELD.into();
                self.has_masked = true;
                if self.scope.settings.hide_paths_in_results {
                    found["path"] = names.masked(&path).into();
                }
            } else if !has_keys && key_block::could_be_key_line(line.as_bytes()) {
                has_keys = true;
                self.learn_keys_of(&names.locate(&path).unwrap_or_default());
            }
        }
        self.lines(matches, "line", &View::default());
    }

    fn paths(&mut self, paths: &mut [Value], view: &View) {
        let mut names = HiddenNames::new(self.hidden, self.files, &view.bases);
        for path in paths.iter_mut().filter(|_| self.scope.settings.hide_paths_in_results) {
            if let Some(hidden) = path.as_str().filter(|path| names.is_hidden(path)) {
                *path = names.masked(hidden).into();
                self.has_masked = true;
            }
        }
    }
}

fn items<'a>(value: &'a mut Value, field: &str) -> &'a mut [Value] {
    value.get_mut(field).and_then(Value::as_array_mut).map(Vec::as_mut_slice).unwrap_or_default()
}

fn string<'a>(value: &'a mut Value, field: &str) -> Option<&'a mut String> {
    match value.get_mut(field)? {
        Value::String(text) => Some(text),
        _ => None,
    }
}
