//! What each older plugin's settings mean here.

use serde_json::{Map, Value, json};

use super::yaml::{expression, source};
use crate::{
    record::{as_value, predecessors::Predecessor},
    settings::Settings,
};

type Config = Map<String, Value>;

pub struct Merged {
    pub config: Value,
    /// What was left out or works differently.
    pub notes: Vec<String>,
}

/// A row once all layers are applied. `plugin` is `None` for our own.
struct Row {
    id: Value,
    plugin: Option<Predecessor>,
    config: Config,
    disabled: Value,
}

/// `None` if no row belongs to an older plugin.
pub fn merge(documents: &[Value]) -> Option<Merged> {
    let rows = effective_rows(documents);
    rows.iter().find(|row| row.plugin.is_some())?;
    let own = rows.iter().find(|row| row.plugin.is_none()).map(|row| row.config.clone());
    let mut merger = Merger { config: own.unwrap_or_default(), notes: Vec::new() };
    for Row { plugin, config, disabled, .. } in &rows {
        if let Some(plugin) = plugin.filter(|_| expression(disabled).is_some()) {
            merger.notes.push(format!(
                "The row for {} is taken as enabled, whatever its `disabled` works out to.",
                plugin.package()
            ));
        }
        match plugin {
            Some(plugin) if *disabled == true => {
                merger.notes.push(format!("Left out: the disabled row for {}.", plugin.package()))
            }
            Some(plugin) => merger.adopt(*plugin, config.clone()),
            None => {}
        }
    }
    if !rows.iter().any(|row| matches!(row.plugin, None | Some(Predecessor::TmGuard))) {
        merger
            .notes
            .push("The gate is on. For only hidden paths, redaction and the git guard, add gate: false.".into());
    }
    Some(Merged { config: merger.config.into(), notes: merger.notes })
}

/// As in the host, a later `config` replaces an earlier one whole.
fn effective_rows(documents: &[Value]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    let patches = documents.iter().filter_map(Value::as_array).flatten();
    for patch in patches.flat_map(|patch| patch["insert"].as_array().map_or(std::slice::from_ref(patch), Vec::as_slice))
    {
        let id = patch["id"].clone();
        let named = ["name", "id"].into_iter().find_map(|key| Predecessor::named(patch[key].as_str()?));
        let is_known = named.is_some() || id == "undo-guard";
        let earlier =
            rows.iter().position(|row| if is_known { row.plugin == named } else { row.id == id && id.is_string() });
        let mut row = match earlier {
            Some(index) => rows.remove(index),
            None if is_known => Row { id, plugin: named, config: Config::new(), disabled: Value::Null },
            None => continue,
        };
        row.config = patch["config"].as_object().cloned().unwrap_or(row.config);
        row.disabled = patch.get("disabled").cloned().unwrap_or(row.disabled);
        rows.push(row);
    }
    rows
}

struct Merger {
    config: Config,
    notes: Vec<String>,
}

impl Merger {
    fn adopt(&mut self, plugin: Predecessor, mut old: Config) {
        let defaults = as_value(&Settings::default());
        let mut known = &defaults;
        let mut target = &mut self.config;
        match plugin {
            // There the list adds to the built-in one unless told otherwise. Here it replaces it.
            Predecessor::TmGuard => {
                if old.remove("denyReadPathsReplace") != Some(true.into()) && old.contains_key("denyReadPaths") {
                    add(target, "denyReadPaths", defaults["denyReadPaths"].clone());
                    self.notes
                        .push("denyReadPaths is the whole list here, so it starts with the built-in paths.".into());
                }
            }
            Predecessor::HiddenPaths => {
                if let Some(roots) = old.remove("guardRoots") {
                    add(target, "hiddenPaths", as_list(roots));
                }
            }
            Predecessor::GitGuard => {
                if !old.contains_key("enabled") {
                    self.notes.push("The git guard is off until gitGuard has enabled: true.".into());
                }
                let Value::Object(nested) = target.entry("gitGuard").or_insert(json!({})) else { return };
                (known, target) = (&defaults["gitGuard"], nested);
            }
        }
        for (key, value) in old {
            match known.get(&key) {
                Some(Value::Array(_)) => add(target, &key, as_list(value)),
                Some(_) => add(target, &key, value),
                None => self.notes.push(format!("Left out: {key} of {}, which has no counterpart.", plugin.package())),
            }
        }
    }
}

/// dsh-hidden-paths takes a single string for a list of one.
fn as_list(value: Value) -> Value {
    if value.is_string() { json!([value]) } else { value }
}

/// Lists are joined, by an expression if one of them is one. Any other value yields to one that is there already.
fn add(config: &mut Config, key: &str, value: Value) {
    let is_list = as_value(&Settings::default())[key].is_array();
    match (config.get_mut(key), value) {
        (Some(Value::Array(list)), Value::Array(more)) => {
            for item in more {
                if !list.contains(&item) {
                    list.push(item);
                }
            }
        }
        (Some(list), more @ (Value::Array(_) | Value::Object(_))) if is_list && !list.is_null() => {
            *list = json!({ "!!js": format!("[].concat({}, {})", source(list), source(&more)) });
        }
        (Some(_), _) | (_, Value::Null) => {}
        (None, value) => _ = config.insert(key.into(), value),
    }
}
