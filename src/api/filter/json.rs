//! Reads and writes JSON whose strings may be tens of megabytes long.
//!
//! The parser builds a string with escapes in a buffer that doubles, and then copies it. Wasm memory never shrinks, so
//! a long string is taken out beforehand, and parsed a piece at a time into a buffer of the right size.

use serde_json::{Result, Value};

const PIECE: usize = 1 << 16;
/// Starts the stand-in for a string that was taken out. A string that starts so itself is taken out too.
const STAND_IN: &str = r#""\u0000"#;

pub fn parse(json: &str) -> Result<Value> {
    if json.len() <= PIECE {
        return serde_json::from_str(json);
    }
    let (mut outline, mut taken, mut copied, mut at) = (String::new(), Vec::new(), 0, 0);
    while let Some(start) = json[at..].find('"').map(|offset| at + offset) {
        let Some(cuts) = cuts_of(json, start + 1) else { break };
        at = cuts[cuts.len() - 1] + 1;
        let is_name = json[at..].trim_start().starts_with(':');
        if !is_name && (cuts.len() > 2 || json[start..].starts_with(STAND_IN)) {
            // With room to spare, so that the filtered JSON can take its place.
            let mut text = String::with_capacity(at - start + PIECE);
            for piece in cuts.windows(2) {
                text.push_str(&serde_json::from_str::<String>(&["\"", &json[piece[0]..piece[1]], "\""].concat())?);
            }
            outline.extend([&json[copied..start], STAND_IN, &taken.len().to_string(), "\""]);
            taken.push(text);
            copied = at;
        }
    }
    if taken.is_empty() {
        return serde_json::from_str(json);
    }
    let mut value = serde_json::from_str(&(outline + &json[copied..]))?;
    put_back(&mut value, &mut taken);
    Ok(value)
}

pub fn print(value: &Value) -> Result<String> {
    let mut json = Vec::with_capacity(room_for(value));
    serde_json::to_writer(&mut json, value)?;
    String::from_utf8(json).map_err(serde::ser::Error::custom)
}

/// Enough for a value and the comma after it, unless its names need escapes.
fn room_for(value: &Value) -> usize {
    let length = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        ..b' ' => 6,
        _ => 1,
    };
    3 + match value {
        Value::String(text) => text.bytes().map(length).sum(),
        Value::Array(items) => items.iter().map(room_for).sum(),
        Value::Object(fields) => fields.iter().map(|(name, item)| name.len() + 3 + room_for(item)).sum(),
        _ => 24,
    }
}

/// Where the string's contents start, where they may be cut, and where they end.
fn cuts_of(json: &str, start: usize) -> Option<Vec<usize>> {
    let (bytes, mut cuts, mut at) = (json.as_bytes(), vec![start], start);
    loop {
        let sign = at + memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        // Not before `\u`, which may be the second half of a pair.
        let last = if bytes[sign..].starts_with(b"\\u") || bytes[sign] == b'"' { sign - 1 } else { sign };
        while let cut = json.ceil_char_boundary(at.max(cuts[cuts.len() - 1] + PIECE))
            && cut <= last
        {
            cuts.push(cut);
        }
        at = match bytes[sign..] {
            [b'"', ..] => return Some([cuts, vec![sign]].concat()),
            [_, b'u', ..] => sign + 6,
            _ => sign + 2,
        };
    }
}

fn put_back(value: &mut Value, taken: &mut [String]) {
    match value {
        Value::String(text) => {
            if let Some(long) = text.strip_prefix('\0').and_then(|index| taken.get_mut(index.parse::<usize>().ok()?)) {
                *text = std::mem::take(long);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| put_back(item, taken)),
        Value::Object(fields) => fields.values_mut().for_each(|item| put_back(item, taken)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn long_strings_are_read_as_the_plain_parser_reads_them() {
        for part in ["a", "é𝄞", r"\n", r#"a\\\"b"#, r"\ud834\udd1e.", r"\u001b[0m"] {
            for shift in ["", "a", "ab"] {
                let long = format!("\"{shift}{}\"", part.repeat(3 * PIECE / part.len()));
                let json = format!(r#"{{"a":[{long},"\u00000",""],{long} :{long},"\u00001":1}}"#);
                assert!(parse(&json).unwrap() == serde_json::from_str::<Value>(&json).unwrap(), "{part}");
                assert!(parse(&json[..json.floor_char_boundary(2 * PIECE)]).is_err());
            }
        }
        assert_eq!(parse(r#"["\u00000"]"#).unwrap(), json!(["\u{0}0"]));
    }
}
