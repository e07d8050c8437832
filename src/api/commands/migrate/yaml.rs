//! Writes settings as YAML. Scalars are written as JSON, which YAML reads as it is.

use serde_json::Value;

/// The source of a `!!js` expression, which only the host can work out.
pub fn expression(value: &Value) -> Option<&Value> {
    value.get("!!js")
}

/// A value as a part of an expression.
pub fn source(value: &Value) -> String {
    match (expression(value).and_then(Value::as_str), value) {
        (Some(source), _) => format!("({source})"),
        (_, Value::Array(items)) => format!("[{}]", items.iter().map(source).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

/// What follows a key's colon or an item's dash, down to the end of its last line.
pub fn block(value: &Value, indent: usize) -> String {
    if let Some(source) = expression(value) {
        return format!(" !!js {source}\n");
    }
    let lines: String = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| line(&format!("{key}:"), value, indent)).collect(),
        Value::Array(items) => items.iter().map(|item| line("-", item, indent)).collect(),
        _ => String::new(),
    };
    if lines.is_empty() { format!(" {value}\n") } else { format!("\n{lines}") }
}

fn line(start: &str, value: &Value, indent: usize) -> String {
    format!("{}{start}{}", " ".repeat(indent), block(value, indent + 2))
}

/// The part of the settings that can be checked.
pub fn without_expressions(value: &Value) -> Value {
    match value {
        _ if expression(value).is_some() => Value::Null,
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, without_expressions(value))).collect(),
        Value::Array(items) => items.iter().filter(|item| expression(item).is_none()).cloned().collect(),
        plain => plain.clone(),
    }
}
