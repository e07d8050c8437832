//! The ways in which programs print a value without meaning to disguise it.

use std::fmt::Write;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use percent_encoding::percent_encode_byte;

use crate::redact::alphabet::Alphabet;

/// Besides `-_.`, what the usual URL encoders leave as it is.
const KEPT_IN_URLS: [&str; 5] = ["~", "~/", "*", "~!*'()", "~!*'();/?:@&=+$,#"];

/// A value in JSON, in URLs and in base64. Some of these are the same.
pub fn of(value: &str) -> Vec<String> {
    let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let json = quoted(value);
    let mut spellings = vec![quoted(&json), json.replace('/', "\\/"), in_ascii(&json), json];
    for kept in KEPT_IN_URLS {
        let encoded = percent_encoded(value, kept);
        spellings.extend([encoded.replace("%20", "+"), encoded]);
    }
    // Inside longer base64, a value is spelt in one of three ways, and its ends mix with its neighbours.
    for groups in (0..3).map(|skipped| &value.as_bytes()[skipped..]).filter(|groups| groups.len() >= 9) {
        spellings.push(STANDARD_NO_PAD.encode(&groups[..groups.len() / 3 * 3]));
    }
    spellings
}

fn in_ascii(text: &str) -> String {
    let mut escaped = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => _ = write!(escaped, "\\u{unit:04x}"),
        }
    }
    escaped
}

fn percent_encoded(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        match Alphabet::DOTTED.has(byte) || kept.as_bytes().contains(&byte) {
            true => encoded.push(byte.into()),
            false => encoded.push_str(percent_encode_byte(byte)),
        }
    }
    encoded
}
