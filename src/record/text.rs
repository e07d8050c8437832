//! Keeps other people's text as text in a terminal, a log line, Markdown or a shell command.

use std::{
    borrow::Cow,
    fmt::Write,
    time::{Duration, UNIX_EPOCH},
};

/// `text` with line breaks and anything that steers a terminal spelt out.
pub fn one_line(text: &str) -> String {
    escape(text, |_, _| false)
}

/// Like [`one_line`], but tabs and line ends stay as they are.
pub fn printable(text: &str) -> String {
    escape(text, |char, rest| matches!(char, '\n' | '\t') || rest.starts_with("\r\n"))
}

fn escape(text: &str, keeps: fn(char, &str) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, char) in text.char_indices() {
        if !steers(char) || keeps(char, &text[at..]) {
            escaped.push(char);
        } else {
            escaped.extend(char.escape_default());
        }
    }
    escaped
}

/// Control characters, and those that break a line or turn its direction.
fn steers(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// At most `limit` characters, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A Markdown code span that nothing in `text` can close.
pub fn code_span(text: &str) -> String {
    let text = one_line(text);
    let fence = fence(&text, 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub fn code_block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

fn fence(text: &str, least: usize) -> String {
    let longest_run = text.split(|char| char != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

/// One line that bash and zsh read back as exactly these words.
pub fn shell_line(words: &[String]) -> String {
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

pub fn shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:=@+,".contains(&byte);
    if !word.is_empty() && !word.starts_with('=') && word.bytes().all(is_plain) {
        return word.into();
    }
    if !word.contains(steers) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut quoted = String::from("$'");
    for byte in word.bytes() {
        _ = if is_plain(byte) { quoted.write_char(byte.into()) } else { write!(quoted, "\\x{byte:02x}") };
    }
    quoted + "'"
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `limit` items, then how many were left out.
pub fn listing(items: &[String], limit: usize) -> String {
    let shown = items[..items.len().min(limit)].join(", ");
    if items.len() > limit { format!("{shown} and {} more", items.len() - limit) } else { shown }
}

pub fn size(bytes: u64) -> String {
    match [(30, "GB"), (20, "MB"), (10, "KB")].into_iter().find(|(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => format!("{}.{} {unit}", bytes >> shift, (bytes >> (shift - 10) & 1023) * 10 / 1024),
        None => format!("{bytes} B"),
    }
}

/// RFC 3339 in UTC, with milliseconds.
pub fn timestamp(epoch_ms: u64) -> String {
    const END_OF_YEAR_9999: u64 = 253_402_300_799_999;
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(epoch_ms.min(END_OF_YEAR_9999))).to_string()
}

/// A timestamp for reading: `2027-01-02 13:07:44`.
pub fn date_and_time(timestamp: &str) -> String {
    one_line(timestamp.get(..19).unwrap_or(timestamp)).replacen('T', " ", 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_steers_the_terminal() {
        assert_eq!(one_line("a\nb\t\u{1b}[2J\u{9b}\u{202e}é"), r"a\nb\t\u{1b}[2J\u{9b}\u{202e}é");
        assert_eq!(printable("a\r\n\tb\rc\u{7}\n"), "a\r\n\tb\\rc\\u{7}\n");
    }

    #[test]
    fn backticks_cannot_close_a_span_or_a_block() {
        assert_eq!(code_span("<b>a</b>"), "`<b>a</b>`");
        assert_eq!(code_span("`x``\n# y"), "``` `x``\\n# y ```");
        assert_eq!(code_block("sh", "a ``` b"), "````sh\na ``` b\n````\n");
    }

    #[cfg(not(target_arch = "wasm32"))]
    #[test]
    fn bash_reads_a_quoted_line_back() {
        let words = ["plain", "", "it's $HOME `x`", "-n", "~", "a\nb\u{1b}0'é\\", "*"].map(String::from);
        let script = format!("printf '%s\\0' {}", shell_line(&words));
        let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().split_terminator('\0').collect::<Vec<_>>(), words);
    }

    #[test]
    fn figures_read_naturally() {
        assert_eq!([size(12), size(1536), size(5 << 30)], ["12 B", "1.5 KB", "5.0 GB"]);
        assert_eq!(timestamp(1_000_000_000_123), "2001-09-09T01:46:40.123Z");
        assert_eq!(date_and_time(&timestamp(u64::MAX)), "9999-12-31 23:59:59");
        assert_eq!(clip("héllo", 2), "hé…");
    }
}
