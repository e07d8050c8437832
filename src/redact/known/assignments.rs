//! Reads the names and values of a `.env` file. INI files and flat YAML or JSON read alike.

use crate::redact::alphabet::Alphabet;

#[derive(Debug, PartialEq, Eq)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// Without its quotes, and with its escapes as they were written.
    pub value: &'a str,
    pub is_quoted: bool,
}

/// Lines that were commented out count too: their values were real, and often still are.
pub fn parse(mut text: &str) -> Vec<Assignment<'_>> {
    let mut assignments = Vec::new();
    while !text.is_empty() {
        let mut line_end = end_of_line(text, 0);
        let line = &text[..line_end];
        if let Some((name, start)) = name_of(line) {
            // A quote that opens in a comment ends with it.
            let reach = if line.trim_start().starts_with('#') { line } else { text };
            let quoted = closing_quote(&reach[start..]).map(|length| start + 1..start + length);
            let is_quoted = quoted.is_some();
            let value = match quoted {
                Some(range) => {
                    line_end = end_of_line(text, range.end);
                    &text[range]
                }
                None => without_comment(&line[start..]).trim_start_matches(['"', '\'']),
            };
            assignments.push(Assignment { name, value, is_quoted });
        }
        text = text.get(line_end + 1..).unwrap_or_default();
    }
    assignments
}

/// The name that a line assigns to, and where its value starts.
pub fn name_of(line: &str) -> Option<(&str, usize)> {
    let equals = line.find('=');
    let sign = line[..equals.unwrap_or(line.len())].find(": ").or(equals)?;
    let name = line[..sign].split_whitespace().next_back()?.trim_matches(['#', '"', '\'']);
    let is_name = !name.is_empty() && Alphabet::UNBROKEN.spells(name.as_bytes()) && !name.contains("://");
    is_name.then(|| (name, line.len() - line[sign + 1..].trim_start().len()))
}

fn end_of_line(text: &str, from: usize) -> usize {
    text[from..].find(['\n', '\r']).map_or(text.len(), |length| from + length)
}

/// Where the quote that `value` starts with is closed. One that a later line opens does not close it.
fn closing_quote(value: &str) -> Option<usize> {
    let bytes = value.as_bytes();
    let quote = *bytes.first().filter(|byte| b"\"'`".contains(byte))?;
    let mut at = 1;
    while *bytes.get(at)? != quote {
        at += if bytes[at] == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    let opens_another = value[..at].contains('\n') && bytes[at - 1] == b'=' && Alphabet::ALNUM.has_at(bytes, at + 1);
    (!opens_another).then_some(at)
}

fn without_comment(value: &str) -> &str {
    let comment = value.match_indices('#').find(|&(at, _)| value[..at].ends_with([' ', '\t']));
    value[..comment.map_or(value.len(), |(at, _)| at)].trim_end()
}
