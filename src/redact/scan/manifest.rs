//! The values of a Kubernetes `Secret`, whose names say nothing and whose base64 hides their looks.

use base64::{Engine, engine::general_purpose::STANDARD};
use memchr::memmem;

use super::{values, written::Form};
use crate::redact::{
    alphabet::{Alphabet, after, before},
    judge,
    mask::Finding,
};

/// Masks the document whose `kind` may be the word at `at`, and returns where it ends. It starts no earlier than `floor`.
pub fn at_kind(text: &[u8], at: usize, floor: usize, findings: &mut Vec<Finding>) -> Option<usize> {
    let lead = before(text, at, 8);
    let is_kind = [b"kind: ".as_slice(), b"kind\": \""].iter().any(|field| lead.ends_with(field));
    if !is_kind || !matches!(text[at..].strip_prefix(b"Secret")?, [b'\n' | b'\r' | b'"', ..]) {
        return None;
    }
    // Sorted by name, the data come before the kind.
    let start = floor + memmem::rfind(&text[floor..at], b"\n---").unwrap_or(0);
    let end = memmem::find(&text[at..], b"\n---").map_or(text.len(), |length| at + length);
    let (mut line_start, mut in_data) = (start, false);
    for line in text[start..end].split(|&byte| byte == b'\n') {
        let is_around = |byte: &&u8| b" \r\",'".contains(byte);
        let field = &line[..line.len() - line.iter().rev().take_while(is_around).count()];
        let (name, value) = field.split_at(field.len() - Alphabet::BASE64.trailing(field));
        let is_value = name.ends_with(b": ") || name.ends_with(b": \"") || name.ends_with(b": '");
        if field.ends_with(b":") || field.ends_with(b"{") {
            let last = judge::words(field).last().unwrap_or_default();
            in_data = last == b"data";
        } else if in_data && is_value && is_encoded_secret(value) {
            findings.push(Finding::new(line_start + name.len()..line_start + field.len(), "secret"));
        }
        line_start += line.len() + 1;
    }
    Some(end)
}

/// Users' names, hosts and ports are kept there too.
fn is_encoded_secret(value: &[u8]) -> bool {
    let Ok(plain) = STANDARD.decode(after(value, 0, 400)) else { return false };
    let plain = plain.trim_ascii();
    match plain.iter().all(u8::is_ascii_graphic) {
        true if judge::is_location(plain) => plain.contains(&b'@') || plain.contains(&b'='),
        true => values::is_chosen(plain, Form::Quoted) && !judge::is_address(plain) || judge::is_random(plain, 12),
        false => plain.len() >= 16,
    }
}
