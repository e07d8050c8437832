//! The one rule for secrets with no shape of their own: a secret-like name, a separator and a likely value.

use std::ops::Range;

use crate::redact::{
    alphabet::{Alphabet, after, before, colour_code, contains, starts_with_any_case},
    judge,
    mask::Finding,
    names::{self, Promise},
};

const LONGEST_NAME: usize = 64;
/// Words between an `Authorization` header's name and its credential.
const SCHEMES: &str = "bearer basic token apikey api-key key bot ssws oauth negotiate ntlm splunk geniekey";

/// How firmly the syntax says that the value belongs to the name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `name = value`, `"name": value`, `<name>value`, `--name value`.
    Assigned,
    /// `name value`, `("name", "value")`.
    Beside,
}

/// How a value is written, which says whether it could be code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Quoted,
    /// `NAME=value` in an environment, a URL or a connection string.
    Setting,
    /// Unquoted, as in YAML or in source code.
    Bare,
}

/// The identifier that holds the byte at `at`.
pub fn name_around(text: &[u8], at: usize) -> Range<usize> {
    let start = at - Alphabet::DOTTED.trailing(before(text, at, LONGEST_NAME));
    start..at + Alphabet::DOTTED.leading(after(text, at, LONGEST_NAME))
}

pub fn value_of(text: &[u8], name: Range<usize>) -> Option<Finding> {
    let (link, start) = separator(text, &name)?;
    let (start, quote) = opening_quote(text, start);
    let scheme = scheme_at(text, start);
    let start = start + scheme.map_or(0, |scheme| scheme.len() + 1);
    let is_setting = before(text, start, 1) == b"=" && start == name.end + 1 && is_setting(text, &name);
    let form = match quote {
        Some(_) => Form::Quoted,
        None if is_setting => Form::Setting,
        None => Form::Bare,
    };
    let end = |limit| start + value_length(after(text, start, limit), quote, form);
    let value = &text[start..end(judge::SAMPLE)];
    let is_call = quote.is_none()
        && matches!(after(text, start + value.len(), 1), b"(" | b"[" | b"<")
        && !text[start + value.len()..].starts_with(b"</");
    if value.len() < 6 || is_call || value.iter().all(u8::is_ascii_lowercase) && value.len() < 8 {
        return None;
    }
    if scheme.is_none() && form == Form::Bare && Alphabet::LETTER.spells(value) && value.len() < 20 {
        return None;
    }
    let promise = names::promise(&text[name.clone()])?;
    let is_secret = match (link, scheme) {
        (_, Some(scheme)) if scheme.eq_ignore_ascii_case(b"basic") => super::position::is_basic_login(value),
        (_, Some(_)) => is_token(value, 10),
        (Link::Assigned, None) => is_secret(promise, value, form),
        (Link::Beside, None) => {
            let is_long_literal =
                form == Form::Quoted && promise >= Promise::Secret && judge::is_random(value, 32) && !is_pattern(value);
            is_long_literal || promise >= Promise::SomeKey && is_token(value, 20)
        }
    };
    is_secret.then(|| Finding::new(start..end(usize::MAX), promise.kind()))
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
        Promise::Password => is_random(12) || is_chosen(value, form),
    }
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
    let is_member = value.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic());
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
        || value.contains(&b'{') && value.contains(&b'}') && judge::oddness(value) < 45
}

/// Whether `name=` is that of a variable in capitals, an option, or a field of a URL or a connection string.
fn is_setting(text: &[u8], name: &Range<usize>) -> bool {
    let spelling = &text[name.clone()];
    let earlier = before(text, name.start, 120);
    let earlier = earlier.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    !spelling.iter().any(u8::is_ascii_lowercase)
        || spelling.starts_with(b"-")
        || matches!(earlier, [.., b'?' | b'&']) && !earlier.ends_with(b"&&") && !spelling.contains(&b'.')
        || earlier.ends_with(b";") && spelling[0].is_ascii_uppercase() && !spelling.contains(&b'.')
        || contains(earlier, b"dbname=")
}

/// What joins a name to its value, and where the value starts.
fn separator(text: &[u8], name: &Range<usize>) -> Option<(Link, usize)> {
    let (closed, quote) = opening_quote(text, name.end);
    let closed = closed + usize::from(quote.is_some() && after(text, closed, 1) == b"]");
    let at = skip_blanks(text, closed);
    let quoted_from = |start| Some(skip_space(text, start)).filter(|&at| opening_quote(text, at).1.is_some());
    let assigned =
        |length| Some((Link::Assigned, quoted_from(at + length).unwrap_or_else(|| skip_blanks(text, at + length))));
    let beside = |start| Some((Link::Beside, start));
    if let Some(start) = value_field(text, at) {
        return Some((Link::Assigned, start));
    }
    let rest = after(text, at, 32);
    // Every language's way to assign or compare: `=`, `:=`, `??=`, `+=`, `===`, `=>`.
    let operator = rest.iter().take(4).take_while(|byte| b":?+.|!".contains(byte)).count();
    match (rest, &rest[operator..]) {
        (_, [b'=', b'=', b'=', ..]) => assigned(operator + 3),
        (_, [b'=', b'=' | b'>', ..]) => assigned(operator + 2),
        // `NAME= other` sets nothing.
        ([b'=', b' ', ..], _) if at == name.end && quoted_from(at + 1).is_none() && is_setting(text, name) => None,
        (_, [b'=', ..]) => assigned(operator + 1),
        ([b':', b':', ..], _) => None,
        ([b':', b' ', b'|' | b'>', ..], _) => {
            beside(skip_space(text, at + 3 + usize::from(rest.get(3) == Some(&b'-'))))
        }
        ([b':', annotation @ ..], _) => assigned(1 + type_annotation(annotation)),
        ([b'%', b'3', b'D', ..], _) => assigned(3),
        ([b'>', ..], _) if before(text, name.start, 1) == b"<" || quote.is_some() => {
            Some((Link::Assigned, skip_space(text, at + 1)))
        }
        ([b',' | b'(', ..], _) => beside(quoted_from(at + 1).unwrap_or(at + 1)),
        _ if at == closed => None,
        _ if text[name.start..].starts_with(b"--") => Some((Link::Assigned, at)),
        _ if rest.starts_with(b"string =") => assigned("string =".len()),
        ([b'i', b's', b' ' | b':', ..] | [b'0'..=b'9', b':', b' ', ..], _) => beside(skip_blanks(text, at + 3)),
        _ => beside(at),
    }
}

/// In `name: API_KEY` followed by `value: …`, and in `key="ApiKey" value="…"`, where the value starts.
fn value_field(text: &[u8], at: usize) -> Option<usize> {
    let is_between = |byte: &&u8| {
        matches!(byte, b',' | b' ' | b'\t' | b'\r' | b'\n' | b'"' | b'\'' | b'\\' | b'+' | b'{' | b'0'..=b':')
    };
    let between = after(text, at, 48).iter().take_while(is_between).count();
    let field = ["value", "default"].into_iter().find(|field| starts_with_any_case(&text[at + between..], field))?;
    let sign = skip_blanks(text, opening_quote(text, at + between + field.len()).0);
    (text[at] != b':' && matches!(text.get(sign)?, b':' | b'=')).then(|| skip_blanks(text, sign + 1))
}

/// The length of ` &str =` in `name: &str = value`, or 0.
fn type_annotation(rest: &[u8]) -> usize {
    let length = rest.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || b" &'[]<>|?".contains(&byte)).count();
    if rest[..length].ends_with(b" ") && rest[length..].starts_with(b"= ") { length + 1 } else { 0 }
}

/// Steps over a quote, which nested JSON escapes, and over a literal's prefix such as Python's `b` or a list's `[`.
fn opening_quote(text: &[u8], at: usize) -> (usize, Option<u8>) {
    let lead = match after(text, at, 8) {
        [b'b' | b'r' | b'u' | b'@', b'"' | b'\'', ..] => 1,
        [b'"', b'"', b'"', b'0'..=b'z', ..] | [b'\'', b'\'', b'\'', b'0'..=b'z', ..] => 2,
        [b'[', b'"' | b'\'', ..] => 1,
        rest => rest.iter().take_while(|&&byte| byte == b'\\').count(),
    };
    match text.get(at + lead) {
        Some(&quote @ (b'"' | b'\'' | b'`')) => (at + lead + 1, Some(quote)),
        _ => (at, None),
    }
}

fn scheme_at(text: &[u8], at: usize) -> Option<&[u8]> {
    let word = &text[at..at + Alphabet::URL.leading(after(text, at, 10))];
    (after(text, at + word.len(), 1) == b" " && judge::is_listed(SCHEMES, word)).then_some(word)
}

fn value_length(rest: &[u8], quote: Option<u8>, form: Form) -> usize {
    let ends = |at: usize| match (rest[at], quote) {
        (byte, _) if byte < b' ' => true,
        (b'\\', _) => quote.is_none() || matches!(rest.get(at + 1), Some(b'"' | b'\'' | b'\\' | b'n' | b'r')),
        (byte, Some(quote)) => byte == quote,
        (b' ' | b'"' | b'\'' | b'`' | b';' | b'<' | b',' | b')', None) => true,
        (b'&', None) => starts_next_field(after(rest, at + 1, 32)),
        (b'(' | b'[' | b']' | b'}' | b'>', None) => form == Form::Bare,
        _ => false,
    };
    (0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())
}

/// Whether what follows an `&` is more of a URL or a command, and not of a password.
fn starts_next_field(rest: &[u8]) -> bool {
    rest.starts_with(b"&") || rest.starts_with(b"amp;") || rest.get(Alphabet::DOTTED.leading(rest)) == Some(&b'=')
}

fn skip_blanks(text: &[u8], start: usize) -> usize {
    let mut at = start;
    while at < start + 64 {
        match text.get(at) {
            Some(b' ' | b'\t') => at += 1,
            Some(0x1b) if colour_code(&text[at..]) > 0 => at += colour_code(&text[at..]),
            _ => break,
        }
    }
    at
}

/// Formatters move a long literal to the next line.
fn skip_space(text: &[u8], start: usize) -> usize {
    let at = skip_blanks(text, start);
    match after(text, at, 2) {
        [b'\n', ..] => skip_blanks(text, at + 1),
        b"\r\n" => skip_blanks(text, at + 2),
        _ => at,
    }
}

/// A string of structured data, if the name of its field says that all of it is a secret.
pub fn whole_field(name: &str, value: &str) -> Option<Finding> {
    let promise = names::promise(after(name.as_bytes(), 0, LONGEST_NAME))?;
    let sample = after(value.as_bytes(), 0, judge::SAMPLE);
    let is_whole = value.len() >= 6 && !value.contains('\n') && is_secret(promise, sample, Form::Quoted);
    is_whole.then(|| Finding::new(0..value.len(), promise.kind()))
}
