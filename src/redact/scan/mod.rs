//! Finds the secrets that a text gives away by itself: by shape, by a name beside them, or by their position.

mod calls;
mod commands;
pub mod key_block;
pub mod kinds;
mod manifest;
pub mod named;
mod position;
mod prefilter;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod written;

use std::ops::Range;

use prefilter::Candidate;

use super::{
    alphabet::{Alphabet, after, before},
    mask::Finding,
    plain,
};

/// The findings are in no order and may overlap.
pub fn find(text: &[u8]) -> Vec<Finding> {
    survey(text).0
}

/// The findings, and whether the text has colour codes or UTF-16, which may hide more.
pub fn survey(text: &[u8]) -> (Vec<Finding>, bool) {
    let mut scan = Scan {
        text,
        matcher: kinds::Matcher::new(text),
        findings: Vec::new(),
        has_unseen: false,
        tokens_done: 0,
        cues_done: 0,
        keys_done: 0,
        tables_done: 0,
        manifests_done: 0,
        value_ahead: 0..0,
    };
    prefilter::candidates(
        text,
        #[inline(always)]
        |at, candidate| match candidate {
            Candidate::Token if at >= scan.tokens_done => scan.word(at),
            Candidate::Cue if at >= scan.cues_done && !scan.value_ahead.contains(&at) => scan.cue(at),
            _ => {}
        },
    );
    (scan.findings, scan.has_unseen)
}

struct Scan<'a> {
    text: &'a [u8],
    matcher: kinds::Matcher<'a>,
    findings: Vec<Finding>,
    has_unseen: bool,
    // How far each kind of rule has dealt with the text. Nothing before that is looked at again.
    tokens_done: usize,
    cues_done: usize,
    keys_done: usize,
    tables_done: usize,
    manifests_done: usize,
    /// The last name's value is dealt with too, but not the fields that may lie between the two.
    value_ahead: Range<usize>,
}

impl Scan<'_> {
    /// Most words fail these tests, which need no call.
    #[inline(always)]
    fn word(&mut self, at: usize) {
        if kinds::could_start(self.text, at) || at > 0 && matches!(self.text[at - 1], b'\\' | b'%' | b'[' | b';') {
            self.token(at);
        }
    }

    #[inline(never)]
    fn token(&mut self, word: usize) {
        let found =
            self.matcher.token_at(word).or_else(|| self.matcher.token_at(word + escape_length(self.text, word)?));
        let Some(token) = found else { return };
        let end = token.range.end;
        self.tokens_done = end;
        if token.kind != key_block::KIND {
            self.findings.push(token);
        } else if end > self.keys_done {
            self.findings.push(token);
            self.keys_done = key_block::after_first_line(self.text, end, &mut self.findings);
        }
    }

    #[inline(never)]
    fn cue(&mut self, at: usize) {
        let text = self.text;
        let [a, b, c, d, ..] = text[at..] else { return };
        let cue = [a.to_ascii_lowercase(), b.to_ascii_lowercase(), c.to_ascii_lowercase(), d.to_ascii_lowercase()];
        let found = match &cue {
            [0 | 0x1b, ..] => return self.has_unseen |= plain::unseen_length(text, at) > 0,
            [0..=b'*', b'-', b'a'..=b'z' | b'-', _] => {
                // A command's other arguments may hold secrets of their own.
                return self.findings.extend(commands::at_option(text, at + 1));
            }
            [b':', b'/', b'/', _] => position::in_url(text, at + "://".len()),
            b":\\/\\" if after(text, at + 4, 1) == b"/" => position::in_url(text, at + r":\/\/".len()),
            [b'@', b'/', b'/', _] => position::before_oracle_address(text, at),
            [0xe5, 0xaf, 0x86, _] => position::after_chinese_label(text, at),
            b"@tcp" | b"@uni" => position::in_go_dsn(text, at),
            b"d by" => position::in_sql_grant(text, at),
            b"sig=" | b"ure=" => position::in_signed_url(text, at + 3),
            b"hin:" | b"oci:" => position::in_oracle_login(text, at + 4, true),
            b"sqlp" => position::in_oracle_command(text, at + "sqlplus".len()),
            b"pdp " => position::in_oracle_command(text, at + 3),
            b"qctl" => commands::in_rabbitmqctl(text, at + 4),
            b"pass" if before(text, at, 2) == b"ch" => commands::in_chpasswd(text, at - 2),
            b"sqli" if before(text, at, 2) == b"my" => self.call(at),
            b"conn" | b"logi" | b"pdo(" | b"jwt." => self.call(at),
            b"cook" => {
                self.cues_done = position::in_cookies(text, at, &mut self.findings).unwrap_or(at);
                None
            }
            b"priv" | b"\"kty" => return self.key(at),
            [b'k', b'e', b'y', b'-' | b' '] if text[at] == b'K' && matches!(before(text, at, 2), b"E " | b"T ") => {
                self.key(at);
                self.name(at)
            }
            [b'k', b'e', b'y', _] | [b'p', b'w', ..] | [b'p', b's', b'k', _] => self.name(at),
            b"_pat" if !Alphabet::LETTER.has_at(text, at + 4) => self.name(at),
            b"secr" => {
                self.manifest(at);
                self.name(at)
            }
            b"toke" | b"pass" | b"auth" | b"cred" | b"bear" | b"salt" | b"seed" | b"pepp" | b"mnem" => self.name(at),
            _ => None,
        };
        if let Some(found) = found {
            self.cues_done = self.cues_done.max(found.range.end);
            self.findings.push(found);
        }
    }

    fn call(&self, at: usize) -> Option<Finding> {
        let name = named::name_around(self.text, at);
        let login = name.end + if after(self.text, name.end, 1) == b"(" { 2 } else { 1 };
        calls::after_name(self.text, &name).or_else(|| position::in_oracle_login(self.text, login, true))
    }

    fn key(&mut self, at: usize) {
        let (text, floor) = (self.text, self.keys_done);
        if at >= floor {
            let end = match text[at] {
                b'K' => key_block::at_marker(text, at, floor, &mut self.findings),
                b'"' => position::in_web_key(text, at, floor, &mut self.findings),
                _ => key_block::at_putty_header(text, at, &mut self.findings),
            };
            self.keys_done = end.unwrap_or(floor);
        }
    }

    fn manifest(&mut self, at: usize) {
        let floor = self.manifests_done;
        if at >= floor {
            self.manifests_done = manifest::at_kind(self.text, at, floor, &mut self.findings).unwrap_or(floor);
        }
    }

    fn name(&mut self, at: usize) -> Option<Finding> {
        let name = named::name_around(self.text, at);
        if before(self.text, name.start, 10) == b"[redacted:" {
            return None;
        }
        if at >= self.tables_done {
            self.tables_done = tables::at_heading(self.text, &name, &mut self.findings);
        }
        let placed = (position::in_netrc(self.text, name.clone()))
            .or_else(|| calls::after_name(self.text, &name))
            .or_else(|| position::in_sql_grant(self.text, name.end - 1));
        let count = self.findings.len();
        named::values_of(self.text, &name, &mut self.findings);
        self.cues_done = name.end;
        if let Some((first, last)) = self.findings.get(count).zip(self.findings.last()) {
            self.value_ahead = first.range.start..last.range.end;
        }
        placed
    }
}

/// How much of the word at `word` belongs to an escape before it: `\n`, `\u003d`, `%3D`, a colour code.
fn escape_length(text: &[u8], word: usize) -> Option<usize> {
    match (text[word.checked_sub(1)?], text[word]) {
        (b'\\', b'u') => Some(5),
        (b'\\', b'x') => Some(3),
        (b'\\', _) | (b'[', b'K') => Some(1),
        (b'%', _) => Some(2),
        (b'[' | b';', b'0'..=b'9' | b'm') => {
            let digits = Alphabet::DIGIT.leading(after(text, word, 3));
            (text.get(word + digits) == Some(&b'm')).then_some(digits + 1)
        }
        _ => None,
    }
}
