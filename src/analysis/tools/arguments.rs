//! The host hands a gate a call's arguments before it has checked them.

use serde_json::Value;

use crate::effects::Call;

/// Linux takes no longer path.
const LONGEST_PATH: usize = 4096;

pub struct Arguments<'a> {
    tool: &'a str,
    given: &'a Value,
}

impl<'a> Arguments<'a> {
    pub fn new(call: &'a Call) -> Self {
        Self { tool: &call.tool, given: &call.arguments }
    }

    pub fn text(&self, key: &str) -> Result<&'a str, String> {
        self.optional_text(key)?.ok_or_else(|| format!("`{}` needs the argument `{key}`, a string", self.tool))
    }

    pub fn optional_text(&self, key: &str) -> Result<Option<&'a str>, String> {
        self.get(key, "a string", Value::as_str)
    }

    pub fn path(&self, key: &str) -> Result<&'a str, String> {
        self.text(key)?;
        self.optional_path(key)?.filter(|path| !path.trim().is_empty()).ok_or_else(|| bad_path(key))
    }

    pub fn optional_path(&self, key: &str) -> Result<Option<&'a str>, String> {
        match self.optional_text(key)? {
            Some(path) if path.len() > LONGEST_PATH || path.contains('\0') => Err(bad_path(key)),
            path => Ok(path),
        }
    }

    pub fn flag(&self, key: &str) -> Result<bool, String> {
        Ok(self.get(key, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn is_false(&self, key: &str) -> bool {
        self.given.get(key) == Some(&Value::Bool(false))
    }

    /// Every string, at any depth, that could be a path and not prose.
    pub fn possible_paths(&self) -> Vec<&'a str> {
        let mut found = Vec::new();
        let mut pending = vec![self.given];
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.values()),
                Value::String(text) if could_be_path(text) => found.push(text.as_str()),
                _ => {}
            }
        }
        found
    }

    fn get<T>(&self, key: &str, expected: &str, read: fn(&'a Value) -> Option<T>) -> Result<Option<T>, String> {
        let Some(fields) = self.given.as_object() else {
            let given = if self.given.is_string() { "text that is not valid JSON" } else { kind(self.given) };
            return Err(format!("the arguments of `{}` must be a JSON object, not {given}", self.tool));
        };
        let wrong = |value| format!("the argument `{key}` of `{}` must be {expected}, not {}", self.tool, kind(value));
        fields
            .get(key)
            .filter(|value| !value.is_null())
            .map(|value| read(value).ok_or_else(|| wrong(value)))
            .transpose()
    }
}

fn bad_path(key: &str) -> String {
    format!("`{key}` must be a path of 1 to {LONGEST_PATH} bytes with no NUL")
}

fn could_be_path(text: &str) -> bool {
    let is_prose = text.contains('\n') || text.contains(' ') && !text.starts_with(['/', '~', '.']);
    !text.is_empty() && text.len() <= LONGEST_PATH && !is_prose
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}
