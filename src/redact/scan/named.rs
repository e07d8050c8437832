//! The one rule for secrets with no shape of their own: a secret-like name, a separator and a likely value.

use std::ops::Range;

use super::{
    position,
    values::{is_chosen, is_secret, is_strong, is_token, is_unmistakable, mentions_password},
    written::{Form, Link, Written},
};
use crate::redact::{
    alphabet::{Alphabet, after, before, contains},
    judge,
    mask::Finding,
    names::{self, Promise},
};

const LONGEST_NAME: usize = 64;
const SHORTEST_VALUE: usize = 6;

/// The identifier that holds the byte at `at`.
pub fn name_around(text: &[u8], at: usize) -> Range<usize> {
    let start = at - Alphabet::DOTTED.trailing(before(text, at, LONGEST_NAME));
    let is_escape = start < at && matches!(after(text, start.wrapping_sub(1), 2), [b'\\', b'n' | b'r' | b't']);
    start + usize::from(is_escape)..at + Alphabet::DOTTED.leading(after(text, at, LONGEST_NAME))
}

pub fn values_of(text: &[u8], name: &Range<usize>, findings: &mut Vec<Finding>) {
    let mut next = Written::after(text, name);
    while let Some(written) = next
        && let Some(found) = judged(text, name, &written)
    {
        next = written.next(text, found.range.end);
        findings.push(found);
    }
}

fn judged(text: &[u8], name: &Range<usize>, written: &Written) -> Option<Finding> {
    let value = &text[written.start..written.end(text, judge::SAMPLE)];
    if value.len() < SHORTEST_VALUE {
        return None;
    }
    let is_configured_word = is_configured_word(text, name, written, value);
    // Most values are names of variables or words, which is quicker to see than what the name promises.
    let has_only_letters = value.iter().all(|&byte| Alphabet::DOTTED.has(byte) && !byte.is_ascii_digit());
    let is_words = has_only_letters && written.form != Form::Setting && judge::oddness(value) < 52;
    let is_variable = written.form == Form::Bare && value.len() < 20 && Alphabet::LETTER.spells(value);
    let is_scrambled = || value.len() >= 12 && written.ends_line(text) && judge::oddness(value) >= 60;
    if !is_configured_word && written.scheme.is_none() && (is_words || is_variable && !is_scrambled()) {
        return None;
    }
    let promise = promise_in_prose(text, name).filter(|_| {
        !is_report(text, name, value)
            && !is_pods_checksum(&text[name.clone()], value)
            && !is_in_resource_name(text, name)
    })?;
    let is_secret = match (written.link, written.scheme) {
        (_, Some(scheme)) if scheme.eq_ignore_ascii_case(b"basic") => position::is_basic_login(value),
        (_, Some(_)) => is_token(value, 10),
        _ if is_configured_word && promise == Promise::Password => judge::could_be_password(value),
        _ if is_variable => promise == Promise::Password && judge::is_random(value, 12),
        // A statement of a program.
        (Link::Assigned, _) if written.ends_statement(text, value) => {
            is_token(value, 16) && is_secret(promise, value, Form::Bare)
                || promise >= Promise::Phrase && is_strong(value)
        }
        (Link::Assigned, _) => is_secret(promise, value, written.form),
        (Link::Beside, _) => is_secret_beside(text, name, written, promise, value),
    };
    is_secret.then(|| Finding::new(written.start..written.end(text, usize::MAX), promise.kind()))
}

/// Plain words, where the syntax or their number shows that they are no variable and no label.
fn is_configured_word(text: &[u8], name: &Range<usize>, written: &Written, value: &[u8]) -> bool {
    let is_word = || value.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'-'));
    let is_chain = || written.link == Link::Assigned && value.iter().filter(|&&byte| byte == b'-').count() >= 2;
    let is_phrase = || written.is_exported(text, name) && Alphabet::ALNUM.has(value[0]) && value.contains(&b' ');
    value.len() >= 8
        && (is_word() && (is_chain() || written.is_configured(text, name)) || is_phrase())
        && !mentions_password(value)
}

fn is_secret_beside(text: &[u8], name: &Range<usize>, written: &Written, promise: Promise, value: &[u8]) -> bool {
    let is_quoted = written.form == Form::Quoted;
    let is_password = || match is_quoted {
        // As in SQL and Gradle.
        true if written.start == name.end + 2 && text[name.end] == b' ' => is_chosen(value, Form::Quoted),
        // After a variable comes just the next argument, and a colon follows the name of the next field.
        true => {
            text[name.end] != b',' && after(text, written.start + value.len() + 1, 1) != b":" && is_unmistakable(value)
        }
        // On its own, `pass` is a verb. In code, a type comes before a name.
        false => {
            let stands_alone =
                matches!(after(text, written.start + value.len(), 1), [] | [0..=b'"']) && text[name.end] != b'(';
            let is_prose = text[name.clone()].eq_ignore_ascii_case(b"password")
                && !matches!(before(text, name.start, 2), [] | [.., b'\n' | b'\t'] | b"  ");
            stands_alone
                && !text[name.clone()].eq_ignore_ascii_case(b"pass")
                && if is_prose { is_strong(value) } else { is_unmistakable(value) }
        }
    };
    promise >= Promise::SomeKey && is_token(value, 20)
        || promise == Promise::Password && is_password()
        || promise >= Promise::SomeKey
            && is_quoted
            && value.len() >= 32
            && is_secret(promise.min(Promise::Secret), value, Form::Quoted)
}

/// Notes and tables write `API key` as two words.
fn promise_in_prose(text: &[u8], name: &Range<usize>) -> Option<Promise> {
    let spelling = &text[name.clone()];
    // Random text holds short names by chance.
    let is_chance = || spelling.len() >= 20 && Alphabet::ALNUM.spells(spelling) && judge::odd_share(spelling) >= 55;
    let promise = names::promise(spelling).filter(|_| !spelling.ends_with(b".") && !is_chance())?;
    let Some(earlier) = before(text, name.start, 16).strip_suffix(b" ").filter(|_| promise == Promise::BareKey) else {
        return Some(promise);
    };
    let phrase = &text[name.start - 1 - Alphabet::LETTER.trailing(earlier)..name.end];
    names::promise(phrase).filter(|&whole| whole == Promise::Secret).or(Some(promise))
}

/// Go and Automake put `PASS:` before the name of a test, and a search puts a line's number after its file's name.
fn is_report(text: &[u8], name: &Range<usize>, value: &[u8]) -> bool {
    text[name.start..].starts_with(b"PASS: ")
        && (matches!(before(text, name.start, 2), [] | [.., b'\n'] | b"- ") || !is_strong(value))
        || text[name.end] == b':' && matches!(value.split_at(Alphabet::DIGIT.leading(value)), ([_, ..], [b':', ..]))
}

/// `Podfile.lock` lists a SHA-1 for each of `AppAuth`, `FirebaseAuth` and their like.
fn is_pods_checksum(name: &[u8], value: &[u8]) -> bool {
    let is_library = name[0].is_ascii_uppercase() && Alphabet::LETTER.spells(name) && contains(&name[1..], b"Auth");
    is_library
        && !name.ends_with(b"Token")
        && !name.ends_with(b"Key")
        && value.len() == 40
        && Alphabet::HEX.spells(value)
}

/// `arn:aws:secretsmanager:…:secret:NAME` says where a secret is, and so does a URN.
fn is_in_resource_name(text: &[u8], name: &Range<usize>) -> bool {
    let earlier = before(text, name.start, 128);
    let is_part = |byte: &u8| Alphabet::URL.has(*byte) || b":*".contains(byte);
    let word = earlier.rsplit(|byte| !is_part(byte)).next().unwrap_or_default();
    text[name.end] == b':' && (word.starts_with(b"arn:") || word.starts_with(b"urn:"))
}

/// A string of structured data, if the name of its field says that all of it is a secret.
pub fn whole_field(name: &str, value: &str) -> Option<Finding> {
    let promise = names::promise(after(name.as_bytes(), 0, LONGEST_NAME))?;
    let sample = after(value.as_bytes(), 0, judge::SAMPLE);
    let is_whole = value.len() >= SHORTEST_VALUE && !value.contains('\n') && is_secret(promise, sample, Form::Quoted);
    is_whole.then(|| Finding::new(0..value.len(), promise.kind()))
}
