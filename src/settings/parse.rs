//! Reads a `config:` block. Nothing is ignored: every mistake is named, with the nearest right spelling.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Confine, GitGuard, OnIrreversible, Settings};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SettingsError {
    /// The key at fault, with dots for nesting. Empty for the block as a whole.
    pub key: String,
    pub message: String,
}

impl SettingsError {
    pub fn summary(errors: &[Self]) -> String {
        let messages: Vec<&str> = errors.iter().map(|error| error.message.as_str()).collect();
        format!("Bad undo-guard settings: {}", messages.join("\n"))
    }
}

impl Settings {
    pub fn parse(config: &Value) -> Result<Self, Vec<SettingsError>> {
        let mut errors = Vec::new();
        let mut settings = Self::default();
        let mut block = Block::open("", Some(config), &mut errors);
        block.flag("gate", &mut settings.gate);
        block.paths("protectedPaths", &mut settings.protected_paths);
        block.flag("denyNetwork", &mut settings.deny_network);
        block.flag("denySystem", &mut settings.deny_system);
        block.paths("denyReadPaths", &mut settings.deny_read_paths);
        block.texts("extraAllowTools", &mut settings.extra_allow_tools);
        block.texts("extraDenyTools", &mut settings.extra_deny_tools);
        block.flag("requireGitBaseline", &mut settings.require_git_baseline);
        block.flag("failClosed", &mut settings.fail_closed);
        block.flag("failClosedBlockReads", &mut settings.fail_closed_block_reads);
        block.set("snapshotCooldownSeconds", &mut settings.snapshot_cooldown_seconds, "a whole number", Value::as_i64);
        block.flag("blockingBackupBeforeWrite", &mut settings.blocking_backup_before_write);
        block.flag("requireTaskSnapshot", &mut settings.require_task_snapshot);
        block.flag("turnReports", &mut settings.turn_reports);
        block.flag("verbose", &mut settings.verbose);
        block.flag("autoApprove", &mut settings.auto_approve);
        block.paths("hiddenPaths", &mut settings.hidden_paths);
        block.paths("allow", &mut settings.allow);
        block.names("extraNameRules", &mut settings.extra_name_rules);
        block.names("extraDirSegments", &mut settings.extra_dir_segments);
        block.flag("maskResults", &mut settings.mask_results);
        block.flag("hidePathsInResults", &mut settings.hide_paths_in_results);
        block.flag("maskNotice", &mut settings.mask_notice);
        read_git_guard(block.nested("gitGuard"), &mut settings.git_guard);
        block.texts("allowPrograms", &mut settings.allow_programs);
        block.texts("trustedCommands", &mut settings.trusted_commands);
        if let Some(choice) = block.choice("onIrreversible", &["deny", "ask"]) {
            settings.on_irreversible = [OnIrreversible::Deny, OnIrreversible::Ask][choice];
        }
        if let Some(choice) = block.choice("confine", &["auto", "required", "off"]) {
            settings.confine = [Confine::Auto, Confine::Required, Confine::Off][choice];
        }
        block.paths("programsMayRead", &mut settings.programs_may_read);
        block.set("allowLocalPorts", &mut settings.allow_local_ports, "a list of ports from 1 to 65535", |value| {
            value.as_array()?.iter().map(|port| u16::try_from(positive(port)?).ok()).collect()
        });
        block.set("disposablePaths", &mut settings.disposable_paths, PATHS, |value| list(value, path).map(Some));
        block.set("storeDir", &mut settings.store_dir, PATH, |value| path(value).map(Some));
        block.set("retentionDays", &mut settings.retention_days, "a whole number above 0", positive);
        block.set("storeBudgetMb", &mut settings.store_budget_mb, "a whole number above 0", positive);
        block.close();
        if settings.protected_paths.is_empty() {
            settings.protected_paths = Self::default().protected_paths;
        }
        if errors.is_empty() { Ok(settings) } else { Err(errors) }
    }
}

fn read_git_guard(mut block: Block, guard: &mut GitGuard) {
    block.flag("enabled", &mut guard.enabled);
    block.flag("log", &mut guard.log);
    block.set("logFile", &mut guard.log_file, PATH, path);
    block.flag("strict", &mut guard.strict);
    let modes = ["auto", "approve"];
    let mut policy = block.nested("policy");
    for (activity, mode) in &mut guard.policy {
        if let Some(choice) = policy.choice(activity, &modes) {
            *mode = modes[choice].into();
        }
    }
    policy.close();
    block.close();
}

const PATH: &str = "a path (absolute, from ~/ or relative to the workspace; variables are not expanded)";
const PATHS: &str = "a list of paths (absolute, from ~/ or relative to the workspace; variables are not expanded)";

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty() && !text.contains('\0')).map(String::from)
}

/// `$HOME/private` taken literally would hide nothing, and nobody would notice.
fn path(value: &Value) -> Option<String> {
    text(value)
        .filter(|path| !path.starts_with('$') && (!path.starts_with('~') || path == "~" || path.starts_with("~/")))
}

fn name(value: &Value) -> Option<String> {
    let name = text(value)?.trim_end_matches('/').to_owned();
    (!name.is_empty() && !name.contains('/')).then_some(name)
}

fn list(value: &Value, item: fn(&Value) -> Option<String>) -> Option<Vec<String>> {
    value.as_array()?.iter().map(item).collect()
}

fn positive(value: &Value) -> Option<u64> {
    value.as_u64().filter(|&number| number > 0)
}

/// One YAML mapping. It remembers the keys asked of it, so that any other can be reported.
struct Block<'a, 'e> {
    prefix: String,
    given: Option<&'a Map<String, Value>>,
    known: Vec<String>,
    errors: &'e mut Vec<SettingsError>,
}

impl<'a, 'e> Block<'a, 'e> {
    fn open(key: &str, value: Option<&'a Value>, errors: &'e mut Vec<SettingsError>) -> Self {
        if let Some(wrong) = value.filter(|value| !value.is_null() && !value.is_object()) {
            let name = if key.is_empty() { "config" } else { key };
            let message = format!("`{name}` must be a block of settings, not {}", shown(wrong));
            errors.push(SettingsError { key: key.into(), message });
        }
        let prefix = if key.is_empty() { String::new() } else { format!("{key}.") };
        Self { prefix, given: value.and_then(Value::as_object), known: Vec::new(), errors }
    }

    fn nested(&mut self, key: &str) -> Block<'a, '_> {
        let value = self.take(key);
        Block::open(&format!("{}{key}", self.prefix), value, self.errors)
    }

    /// A key with nothing after it is YAML's null, and keeps the default.
    fn take(&mut self, key: &str) -> Option<&'a Value> {
        self.known.push(key.into());
        self.given?.get(key).filter(|value| !value.is_null())
    }

    fn refuse(&mut self, key: &str, complaint: &str) {
        let key = format!("{}{key}", self.prefix);
        self.errors.push(SettingsError { message: format!("`{key}` {complaint}"), key });
    }

    fn set<T>(&mut self, key: &str, slot: &mut T, expected: &str, read: fn(&Value) -> Option<T>) {
        let Some(value) = self.take(key) else { return };
        match read(value) {
            Some(value) => *slot = value,
            None => self.refuse(key, &format!("must be {expected}, not {}", shown(value))),
        }
    }

    fn flag(&mut self, key: &str, slot: &mut bool) {
        self.set(key, slot, "true or false", Value::as_bool);
    }

    fn texts(&mut self, key: &str, slot: &mut Vec<String>) {
        self.set(key, slot, "a list of non-empty strings", |value| list(value, text));
    }

    fn names(&mut self, key: &str, slot: &mut Vec<String>) {
        self.set(key, slot, "a list of names without a slash (paths go in `hiddenPaths`)", |value| list(value, name));
    }

    fn paths(&mut self, key: &str, slot: &mut Vec<String>) {
        self.set(key, slot, PATHS, |value| list(value, path));
    }

    fn choice(&mut self, key: &str, choices: &[&str]) -> Option<usize> {
        let value = self.take(key)?;
        let given = value.as_str().unwrap_or_default();
        let found = choices.iter().position(|choice| choice.eq_ignore_ascii_case(given.trim()));
        if found.is_none() {
            let hint = if given.is_empty() { String::new() } else { suggestion(given, choices) };
            self.refuse(key, &format!("must be one of {}, not {}{hint}", choices.join(", "), shown(value)));
        }
        found
    }

    fn close(mut self) {
        let known = std::mem::take(&mut self.known);
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        for key in self.given.into_iter().flat_map(Map::keys).filter(|key| !known.contains(&key.as_str())) {
            self.refuse(key, &format!("is not a setting{}", suggestion(key, &known)));
        }
    }
}

/// The end of a sentence about a misspelt word, naming the nearest of `candidates`.
pub fn suggestion(given: &str, candidates: &[&str]) -> String {
    let given: String = given.to_ascii_lowercase().chars().take(64).collect();
    let distance = |candidate: &&&str| {
        let candidate = candidate.to_ascii_lowercase();
        (!candidate.starts_with(&given), strsim::osa_distance(&given, &candidate))
    };
    candidates.iter().min_by_key(distance).map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?"))
}

fn shown(value: &Value) -> String {
    value.to_string().chars().take(80).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn complaints(config: Value) -> Vec<String> {
        Settings::parse(&config).unwrap_err().into_iter().map(|error| error.message).collect()
    }

    #[test]
    fn nothing_given_is_the_default() {
        for config in [Value::Null, json!({}), json!({ "gate": null, "protectedPaths": [] })] {
            assert_eq!(Settings::parse(&config).unwrap(), Settings::default());
        }
    }

    #[test]
    fn parsed_settings_parse_to_themselves() {
        let config = json!({ "confine": "OFF", "denyReadPaths": [], "gitGuard": { "policy": { "read": "approve" } } });
        let settings = Settings::parse(&config).unwrap();
        assert_eq!((settings.confine, settings.deny_read_paths.len()), (Confine::Off, 0));
        assert_eq!(Settings::parse(&json!(settings)).unwrap(), settings);
    }

    #[test]
    fn a_misspelt_key_names_the_nearest() {
        assert_eq!(
            complaints(json!({ "deny_netwrok": false, "hidden": [], "gitGuard": { "enable": true } })),
            [
                "`gitGuard.enable` is not a setting; did you mean `enabled`?",
                "`deny_netwrok` is not a setting; did you mean `denyNetwork`?",
                "`hidden` is not a setting; did you mean `hiddenPaths`?",
            ]
        );
    }

    #[test]
    fn a_wrong_value_says_what_is_expected() {
        assert_eq!(complaints(json!({ "gate": "no" })), ["`gate` must be true or false, not \"no\""]);
        assert_eq!(
            complaints(json!({ "confine": "requird" })),
            ["`confine` must be one of auto, required, off, not \"requird\"; did you mean `required`?"]
        );
        assert_eq!(complaints(json!([1])), ["`config` must be a block of settings, not [1]"]);
        assert!(complaints(json!({ "hiddenPaths": ["$HOME/private"] }))[0].contains("variables are not expanded"));
        assert!(complaints(json!({ "allowLocalPorts": [70000] }))[0].contains("1 to 65535"));
    }
}
