//! The one rule for secrets with no shape of their own: a secret-like name, a separator and a likely value.

use std::ops::Range;

use super::{
    position,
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
    start..at + Alphabet::DOTTED.leading(after(text, at, LONGEST_NAME))
}

pub fn value_of(text: &[u8], name: Range<usize>) -> Option<Finding> {
    let written = Written::after(text, &name)?;
    let value = &text[written.start..written.end(text, judge::SAMPLE)];
    let is_word = value.len() >= 8 && value.iter().all(u8::is_ascii_lowercase);
    let is_configured_word = is_word && written.is_configured(text, &name);
    // Most values are short names of variables, which is quicker to see than what the name promises.
    let is_variable = written.form == Form::Bare && value.len() < 20 && Alphabet::LETTER.spells(value);
    if value.len() < SHORTEST_VALUE || is_variable && written.scheme.is_none() && !is_configured_word {
        return None;
    }
    let promise = promise_in_prose(text, &name).filter(|_| !is_test_report(text, &name))?;
    let is_secret = match (written.link, written.scheme) {
        (_, Some(scheme)) if scheme.eq_ignore_ascii_case(b"basic") => position::is_basic_login(value),
        (_, Some(_)) => is_token(value, 10),
        _ if is_configured_word && promise == Promise::Password => judge::could_be_password(value),
        (Link::Assigned, _) => is_secret(promise, value, written.form),
        (Link::Beside, _) => {
            let is_long_literal = written.form == Form::Quoted && value.len() >= 32;
            // As in SQL and Gradle.
            let follows_name = written.form == Form::Quoted && written.start == name.end + 2 && text[name.end] == b' ';
            promise >= Promise::SomeKey && is_token(value, 20)
                || promise == Promise::Password && follows_name && is_chosen(value, Form::Quoted)
                || promise >= Promise::Secret && is_long_literal && is_secret(Promise::Secret, value, Form::Quoted)
        }
    };
    is_secret.then(|| Finding::new(written.start..written.end(text, usize::MAX), promise.kind()))
}

/// Notes and tables write `API key` as two words.
fn promise_in_prose(text: &[u8], name: &Range<usize>) -> Option<Promise> {
    let promise = names::promise(&text[name.clone()])?;
    let Some(earlier) = before(text, name.start, 16).strip_suffix(b" ").filter(|_| promise == Promise::BareKey) else {
        return Some(promise);
    };
    let phrase = &text[name.start - 1 - Alphabet::LETTER.trailing(earlier)..name.end];
    names::promise(phrase).filter(|&whole| whole == Promise::Secret).or(Some(promise))
}

fn is_secret(promise: Promise, value: &[u8], form: Form) -> bool {
    let is_random = |least| {
        if form == Form::Bare { is_token(value, least) } else { judge::is_random(value, least) && !is_pattern(value) }
    };
    match promise {
        Promise::BareKey => is_token(value, 24) && (form == Form::Setting || !Alphabet::UUID.spells(value)),
        Promise::SomeKey => is_token(value, 16),
        Promise::Secret => {
            is_random(if form == Form::Bare { 16 } else { 12 })
                || form == Form::Setting && value.len() >= 10 && is_chosen(value, Form::Quoted)
        }
        Promise::Password => is_random(12) || is_chosen(value, form) || is_padded_base64(value),
    }
}

/// Go and Automake put `PASS:` before the name of a test.
fn is_test_report(text: &[u8], name: &Range<usize>) -> bool {
    text[name.start..].starts_with(b"PASS: ") && matches!(before(text, name.start, 2), [] | [.., b'\n'] | b"- ")
}

/// As in a Kubernetes secret, where a short password does not look random.
fn is_padded_base64(value: &[u8]) -> bool {
    value.ends_with(b"=") && value.len().is_multiple_of(4) && Alphabet::BASE64.spells(value)
}

/// A random value that is no identifier or expression.
fn is_token(value: &[u8], least: usize) -> bool {
    let value = after(value, 0, judge::SAMPLE);
    let longest_part = value.split(|byte| matches!(byte, b'_' | b'.')).map(<[u8]>::len).max().unwrap_or(0);
    let could_be_identifier = !value.iter().any(u8::is_ascii_digit) && value.len() < 20;
    let is_plain = value.iter().all(|&byte| Alphabet::TOKEN.has(byte) || matches!(byte, b':' | b'|'));
    let is_date = matches!(value, [b'1' | b'2', b'0' | b'9', _, _, b'-', _, _, b'-', ..]);
    is_plain && !is_date && longest_part >= least.min(12) && !could_be_identifier && judge::is_random(value, least)
}

/// A password as people choose them, which has to differ from a label, an identifier and a number.
fn is_chosen(value: &[u8], form: Form) -> bool {
    let has = |wanted: fn(&u8) -> bool| value.iter().any(wanted);
    let has_symbol = has(|byte| b"!@#$%^&*+?~".contains(byte));
    let is_varied = has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || has_symbol && !value.ends_with(b"?"));
    let names_itself = judge::words(value).any(|word| judge::is_listed("password passwd pass pwd", word));
    let is_identifier = Alphabet::DOTTED.spells(value) && names_itself;
    let is_literal = match form {
        Form::Setting => is_varied || value.len() >= 8 && !is_identifier,
        Form::Quoted => is_varied && !is_identifier,
        Form::Bare => is_varied && !is_identifier && !is_expression(value),
    };
    is_literal
        && !value.contains(&b' ')
        && !is_pattern(value)
        && !judge::is_location(value)
        && judge::could_be_password(value)
}

fn is_expression(value: &[u8]) -> bool {
    let is_path = value.iter().all(|&byte| Alphabet::DOTTED.has(byte) || b"$?!@*&".contains(&byte));
    let is_member = is_path && value.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic());
    let is_variable = Alphabet::WORD.spells(value) && value.contains(&b'_') && judge::oddness(value) < 45;
    is_member
        || is_variable
        || matches!(value, [b'&' | b'*' | b'!' | b'@' | b'$' | b'^' | b'~' | b'+', ..] | [.., b'!'])
            && !value.iter().any(u8::is_ascii_digit)
        || contains(value, b"::")
        || contains(value, b"&&")
}

/// A regular expression, a format string, a version range, or code between two string literals.
fn is_pattern(value: &[u8]) -> bool {
    const SIGNS: [&[u8]; 10] = [b"\\d", b"\\w", b"\\s", b"\\x", b"\\u", b"a-z", b"0-9", b"(?", b".*", b"%s"];
    SIGNS.iter().any(|sign| contains(value, sign))
        || matches!(value[Alphabet::DIGIT.leading(value)..], [b'.', b'0'..=b'9', ..])
        || matches!(
            value,
            [b'^' | b'~' | b'>' | b'=', b'0'..=b'9' | b'=', ..] | [b'+', .., b'+'] | [b',' | b')' | b';', ..]
        )
        || value.starts_with(b"+") && value.ends_with(b")")
        || value.contains(&b'{') && value.contains(&b'}') && judge::oddness(value) < 45
}

/// A string of structured data, if the name of its field says that all of it is a secret.
pub fn whole_field(name: &str, value: &str) -> Option<Finding> {
    let promise = names::promise(after(name.as_bytes(), 0, LONGEST_NAME))?;
    let sample = after(value.as_bytes(), 0, judge::SAMPLE);
    let is_whole = value.len() >= SHORTEST_VALUE && !value.contains('\n') && is_secret(promise, sample, Form::Quoted);
    is_whole.then(|| Finding::new(0..value.len(), promise.kind()))
}
