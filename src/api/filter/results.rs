//! Tool results and messages in, filtered ones out.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::{
    api::Guard,
    effects::Call,
    redact::{
        LONGEST_RESULT,
        results::{Job, Sieve, View},
    },
};

/// Jobs that are never read to their end would otherwise pile up.
const MOST_JOBS: usize = 1024;

const NOTICE: &str = "undo-guard masked or held back parts of that result. [redacted:kind] stands for a secret, [hidden] for the name \
    of a hidden file and [withheld] for its contents. The files are intact. Do not try to recover what was masked, \
    and do not write a mask into a file: edit around it.";

impl Guard {
    pub fn parse_result(json: &str) -> serde_json::Result<Value> {
        super::json::parse(json)
    }

    pub fn print_result(result: &Value) -> serde_json::Result<String> {
        super::json::print(result)
    }

    /// Filters a result in place. True if it has changed.
    ///
    /// The host rebuilds the text and the card of a result whose value has changed, so those are dropped.
    pub fn filter_result(&mut self, call: &Call, session: &str, result: &mut Value) -> bool {
        let has_changed = result.get_mut("value").is_some_and(|value| self.filter_value(call, session, value));
        let Some(fields) = result.as_object_mut() else { return self.sift(|sieve| sieve.mask_json(result)).1 };
        if has_changed {
            fields.remove("meta");
            fields.insert("content".into(), json!([]));
        }
        let others = fields.iter_mut().filter(|(name, _)| *name != "value");
        self.sift(|sieve| others.for_each(|(_, field)| sieve.mask_json(field))).1 || has_changed
    }

    /// Filters the whole of a stream that the host has spilled to a file. `None` if nothing changes.
    pub fn filter_spill(&mut self, call: &Call, session: &str, text: &str) -> Option<String> {
        let job = self.filter.jobs.get(&job_key(session, &call.arguments["job_id"]));
        let view = match (call.tool.as_str(), job) {
            ("bash" | "pwsh", _) => self.view(call),
            (_, Some(job)) => job.view.clone(),
            (_, None) => View::cautious(&self.scope),
        };
        match self.sift(|sieve| sieve.output(text, &view)).0 {
            Cow::Owned(filtered) => Some(filtered),
            Cow::Borrowed(_) => None,
        }
    }

    /// Filters a message that comes with no tool call. True if it has changed.
    pub fn filter_message(&mut self, message: &mut Value) -> bool {
        self.sift(|sieve| sieve.message(message)).1
    }

    /// What the model is told beside a result with masks in it.
    pub fn mask_notice(&self) -> Option<&'static str> {
        self.scope.settings.mask_notice.then_some(NOTICE)
    }

    /// What takes the place of a text past the limit.
    pub fn too_long() -> String {
        format!(
            "Withheld by undo-guard: this is over {} MiB, too much to check for secrets. Ask for less at a time.",
            LONGEST_RESULT >> 20
        )
    }

    fn filter_value(&mut self, call: &Call, session: &str, value: &mut Value) -> bool {
        if call.tool == "job_output" && value["text"].is_string() {
            return self.filter_job_output(job_key(session, &call.arguments["job_id"]), value);
        }
        let view = self.view(call);
        if value["jobId"].is_string() {
            if self.filter.jobs.len() >= MOST_JOBS {
                self.filter.jobs.clear();
            }
            self.filter.jobs.insert(job_key(session, &value["jobId"]), Job::new(view.clone()));
        }
        self.sift(|sieve| sieve.value(&call.tool, value, &view)).1
    }

    fn filter_job_output(&mut self, key: String, value: &mut Value) -> bool {
        let mut job = self.filter.jobs.remove(&key).unwrap_or_else(|| Job::new(View::cautious(&self.scope)));
        let is_running = matches!(value["job"]["status"].as_str(), Some("running" | "stopping"));
        let piece = value["text"].take();
        let (shown, has_masked) = self.sift(|sieve| {
            sieve.mask_json(value);
            job.next_piece(piece.as_str().unwrap_or_default(), is_running, sieve)
        });
        if is_running {
            self.filter.jobs.insert(key, job);
        }
        value["text"] = shown.into();
        has_masked || value["text"] != piece
    }

    fn view(&self, call: &Call) -> View {
        View::of(&self.effects(call), &self.scope)
    }

    /// What `action` returns, and whether it has masked anything.
    fn sift<T>(&mut self, action: impl FnOnce(&mut Sieve) -> T) -> (T, bool) {
        let mut sieve = Sieve {
            redactor: self.filter.redactor.get(&*self.files),
            write_back: &mut self.filter.write_back,
            scope: &self.scope,
            hidden: &self.hidden,
            files: &*self.files,
            has_masked: false,
        };
        (action(&mut sieve), sieve.has_masked)
    }
}

fn job_key(session: &str, id: &Value) -> String {
    [session, id.as_str().unwrap_or_default()].join("\n")
}
