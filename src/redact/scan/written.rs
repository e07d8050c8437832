//! Finds the value that goes with a name, in the syntax of any common language or format.

use std::ops::Range;

use crate::redact::{
    alphabet::{Alphabet, after, before, colour_code, contains, starts_with_any_case},
    judge,
};

/// Words between an `Authorization` header's name and its credential.
const SCHEMES: &str = "bearer basic token apikey api-key key bot ssws oauth negotiate ntlm splunk geniekey";

/// How firmly the syntax says that the value belongs to the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// `name = value`, `"name": value`, `<name>value`, `--name value`.
    Assigned,
    /// `name value`, `("name", "value")`.
    Beside,
}

/// How a value is written, which says whether it could be code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Quoted,
    /// `NAME=value` in an environment, a URL or a connection string.
    Setting,
    /// Unquoted, as in YAML or in source code.
    Bare,
}

/// Where a value starts, and how it is written.
pub struct Written<'a> {
    pub start: usize,
    pub link: Link,
    pub form: Form,
    /// `Bearer` or the like, which is not part of the value.
    pub scheme: Option<&'a [u8]>,
    quote: Option<u8>,
}

impl<'a> Written<'a> {
    /// `None` also if what follows the name is called or indexed.
    pub fn after(text: &'a [u8], name: &Range<usize>) -> Option<Self> {
        let (link, start) = separator(text, name)?;
        let (start, quote) = opening_quote(text, start);
        let scheme = scheme_at(text, start);
        let start = start + scheme.map_or(0, |scheme| scheme.len() + 1);
        let word = after(text, start, judge::SAMPLE);
        let (word, next) = word.split_at(Alphabet::DOTTED.leading(word));
        let is_argument = matches!(next, [b',' | b')'] | [b',' | b')', b' ' | b'\n' | b'\r' | b')' | b',' | b';', ..]);
        let is_call =
            matches!(next, [b'(' | b'[', ..] | [b'<', b'A'..=b'z', ..]) && judge::oddness(word) < 45 && word.len() > 2;
        let form = match quote {
            Some(_) => Form::Quoted,
            None if is_call => return None,
            None if start == name.end + 1 && text[name.end] == b'=' && !is_argument && is_setting(text, name) => {
                Form::Setting
            }
            None => Form::Bare,
        };
        Some(Self { start, link, form, scheme, quote })
    }

    /// Where the value ends, or its first `limit` bytes do.
    pub fn end(&self, text: &[u8], limit: usize) -> usize {
        self.start + value_length(after(text, self.start, limit), self.quote, self.form)
    }

    /// Whether the syntax is that of a configuration, where a plain word is a value and no variable or label:
    /// a literal beside a user's name, or a line of its own such as `DB_PASSWORD: word` or `db.password=word`.
    pub fn is_configured(&self, text: &[u8], name: &Range<usize>) -> bool {
        let earlier = before(text, name.start, 80);
        let ends_line = || matches!(text.get(self.end(text, judge::SAMPLE)), None | Some(b'\n' | b'\r'));
        match (self.link, self.form, text[name.end]) {
            (Link::Beside, ..) => false,
            (_, Form::Quoted, _) => (0..earlier.len()).any(|at| starts_with_any_case(&earlier[at..], "user")),
            (.., b':') => !text[name.clone()].iter().any(u8::is_ascii_lowercase) && ends_line(),
            (.., b'=') => matches!(earlier, [] | [.., b'\n']) && ends_line(),
            _ => false,
        }
    }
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
        ([b'|', b' ', ..], _) => beside(skip_blanks(text, at + 1)),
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
        (b' ' | b'"' | b'\'' | b'`', None) => true,
        (b',' | b';' | b'<' | b'>' | b'(' | b')' | b'[' | b']' | b'}', None) if form == Form::Bare => true,
        (b'&' | b',' | b';' | b'<' | b')', None) => ends_field(after(rest, at + 1, 32)),
        _ => false,
    };
    (0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())
}

/// Whether what follows a sign such as `&` or `;` is more of a URL, a list or a command, and not of a password.
fn ends_field(rest: &[u8]) -> bool {
    let name = rest.iter().take_while(|&&byte| byte == b' ' || Alphabet::DOTTED.has(byte)).count();
    !Alphabet::WORD.has_at(rest, 0) && !matches!(rest, [b'!' | b'#' | b'$' | b'%' | b'*' | b'@' | b'^', ..])
        || rest.starts_with(b"amp;")
        || rest.get(name) == Some(&b'=')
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
