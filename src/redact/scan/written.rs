//! Finds the value that goes with a name, in the syntax of any common language or format.

use std::ops::Range;

use crate::redact::{
    alphabet::{Alphabet, after, before, colour_code, contains, starts_with_any_case},
    judge,
};

/// Words between an `Authorization` header's name and its credential.
const SCHEMES: &str = "bearer basic token apikey api-key key bot ssws oauth negotiate ntlm splunk geniekey";

/// What stands between the sign and a literal that is wrapped in a type.
const WRAPPERS: &str = "Some( Secret( SecretStr( Secret::new( String::from( []byte( Buffer.from( aws.String(";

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
    /// It is the first of a list, or follows that.
    is_listed: bool,
}

impl<'a> Written<'a> {
    /// `None` also if what follows the name is called or indexed.
    pub fn after(text: &'a [u8], name: &Range<usize>) -> Option<Self> {
        let (link, start) = separator(text, name)?;
        let opening = start + wrapper_length(after(text, start, 24));
        let is_listed = after(text, opening, 1) == b"[";
        let (start, quote) = match before(text, opening, 6) {
            b"CDATA[" => (opening, Some(b']')),
            b"&quot;" => (opening, Some(b'&')),
            // ODBC's quotes.
            [.., b';', b'P', b'W' | b'w', b'D' | b'd', b'='] if after(text, opening, 1) == b"{" => {
                (opening + 1, Some(b'}'))
            }
            _ => opening_quote(text, opening),
        };
        let scheme = scheme_at(text, start);
        let start = start + scheme.map_or(0, |scheme| scheme.len() + 1);
        let word = after(text, start, judge::SAMPLE);
        let (word, next) = word.split_at(Alphabet::DOTTED.leading(word));
        let is_argument = matches!(next, [b',' | b')'] | [b',' | b')', b' ' | b'\n' | b'\r' | b')' | b',' | b';', ..]);
        let is_call =
            matches!(next, [b'(' | b'[', ..] | [b'<', b'A'..=b'z', ..]) && judge::oddness(word) < 45 && word.len() > 2;
        let form = match quote {
            Some(_) => Form::Quoted,
            None if is_scrambled_scalar(text, start) => Form::Setting,
            None if is_call || before(text, start, 3) == b"== " => return None,
            None if start == name.end + 1 && text[name.end] == b'=' && !is_argument && is_setting(text, name) => {
                Form::Setting
            }
            None => Form::Bare,
        };
        Some(Self { start, link, form, scheme, quote, is_listed })
    }

    /// The value after this one, which ends at `end`: the next of a list, or the new one in `"old" -> "new"`.
    pub fn next(self, text: &[u8], end: usize) -> Option<Self> {
        let sign = match after(text, end + 1, 4) {
            b" -> " => 4,
            [b',', ..] if self.is_listed => 1,
            _ => return None,
        };
        let (start, quote) = opening_quote(text, skip_space(text, end + 1 + sign));
        quote.filter(|_| quote == self.quote).map(|_| Self { start, ..self })
    }

    /// Where the value ends, or its first `limit` bytes do.
    pub fn end(&self, text: &[u8], limit: usize) -> usize {
        let is_nested = before(text, self.start, 2).starts_with(b"\\");
        self.start + value_length(after(text, self.start, limit), self.quote, is_nested, self.form)
    }

    pub fn ends_statement(&self, text: &[u8], value: &[u8]) -> bool {
        self.form == Form::Bare && text[self.start - 1] == b' ' && after(text, self.start + value.len(), 1) == b";"
    }

    /// `NAME="value"`, as a shell or a `.env` file has it.
    pub fn is_exported(&self, text: &[u8], name: &Range<usize>) -> bool {
        self.start == name.end + 2 && text[name.end] == b'=' && is_in_capitals(&text[name.clone()])
    }

    pub fn ends_line(&self, text: &[u8]) -> bool {
        matches!(text.get(self.end(text, judge::SAMPLE)), None | Some(b'\n' | b'\r'))
    }

    /// Whether the syntax is that of a configuration, where a plain word is a value and no variable or label:
    /// a literal beside a user's name, or a line of its own such as `DB_PASSWORD: word` or `db.password=word`.
    pub fn is_configured(&self, text: &[u8], name: &Range<usize>) -> bool {
        let earlier = before(text, name.start, 80);
        let follows_user = || {
            (0..earlier.len()).any(|at| ["user", "email"].iter().any(|word| starts_with_any_case(&earlier[at..], word)))
        };
        let is_constant = is_in_capitals(&text[name.clone()]);
        // In code, the fields before it end with commas.
        let is_yaml = || follows_user() && !earlier.iter().any(|byte| b",;({".contains(byte));
        match (self.link, self.form, text[name.end]) {
            (Link::Beside, ..) => false,
            (_, Form::Quoted, _) | (.., b'>') => is_constant || follows_user(),
            (.., b' ') if starts_line(earlier) => self.ends_line(text) && follows_user(),
            (.., b' ') => text[name.start] == b'-' && follows_user(),
            (.., b':') => self.ends_line(text) && (is_constant || is_yaml()),
            (.., b'=') => self.ends_line(text) && starts_line(earlier),
            _ => false,
        }
    }
}

fn is_in_capitals(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase)
}

/// Whether the rest of the line after `name: ` is one random word, whose brackets and commas are then its own.
fn is_scrambled_scalar(text: &[u8], start: usize) -> bool {
    let rest = after(text, start, 40);
    let (word, next) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_graphic()).count());
    before(text, start, 2) == b": "
        && matches!(next, [b'\n' | b'\r', ..])
        && matches!(word, [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', .., last] if !b",;)]>({[".contains(last))
        && word.iter().any(|byte| b",;()[]<>}".contains(byte))
        && judge::odd_share(word) >= 60
}

/// Whether nothing but a line number, a diff's sign or a byte order mark is on the line at the end of `earlier`.
fn starts_line(earlier: &[u8]) -> bool {
    matches!(
        earlier,
        [] | [.., b'\n']
            | [.., 0xbb, 0xbf]
            | [.., b'\n', b'+']
            | [.., b'0'..=b'9', b':' | b'\t']
            | [.., b'0'..=b'9', b':', b' ']
    )
}

/// Whether `name=` is that of a variable in capitals, an option, or a field of a URL or a connection string.
fn is_setting(text: &[u8], name: &Range<usize>) -> bool {
    let spelling = &text[name.clone()];
    let earlier = before(text, name.start, 120);
    let earlier = earlier.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    is_in_capitals(spelling)
        || spelling.starts_with(b"-")
        || matches!(earlier, [.., b'?' | b'&']) && !earlier.ends_with(b"&&") && !spelling.contains(&b'.')
        || earlier.ends_with(b";") && spelling[0].is_ascii_uppercase() && !spelling.contains(&b'.')
        || contains(earlier, b"dbname=")
        || earlier.ends_with(b";") && contains(earlier, b"jdbc:")
        || earlier.ends_with(b" ") && contains(earlier, b"user=") && !earlier.contains(&b',')
}

/// What joins a name to its value, and where the value starts.
fn separator(text: &[u8], name: &Range<usize>) -> Option<(Link, usize)> {
    let (closed, quote) = opening_quote(text, name.end);
    let closed = closed
        + match after(text, closed, 6) {
            [b']', ..] => 1,
            [b'[', b']', ..] => 2,
            [b'*', b'*', b':', ..] => 2,
            b"&quot;" => 6,
            _ => 0,
        };
    let at = skip_blanks(text, closed);
    let quoted_from = |start| Some(skip_space(text, start)).filter(|&at| opening_quote(text, at).1.is_some());
    let assigned =
        |length| Some((Link::Assigned, quoted_from(at + length).unwrap_or_else(|| skip_blanks(text, at + length))));
    let beside = |start| Some((Link::Beside, start));
    if let Some(start) = value_field(text, at) {
        return Some((Link::Assigned, start));
    }
    let rest = after(text, at, 48);
    // Every language's way to assign or compare: `=`, `:=`, `??=`, `+=`, `===`, `=>`.
    let operator = rest.iter().take(4).take_while(|byte| b":?+.|!".contains(byte)).count();
    match (rest, &rest[operator..]) {
        (_, [b'=', b'>', b'\n', ..]) => Some((Link::Assigned, skip_space(text, at + 2))),
        (_, [b'=', b'=', b'=', ..]) => assigned(operator + 3),
        (_, [b'=', b'=' | b'>', ..]) => assigned(operator + 2),
        // `NAME= other` sets nothing.
        ([b'=', b' ', ..], _) if at == name.end && quoted_from(at + 1).is_none() && is_setting(text, name) => None,
        (_, [b'=', ..]) => assigned(operator + 1),
        ([b':', b':', ..], _) => None,
        // A fallback for a variable that is not set, and R's assignment.
        ([b'|', b'|', b' ', ..] | [b'?', b'?', b' ', ..] | [b'o', b'r', b' ', ..] | [b'<', b'-', b' ', ..], _) => {
            Some((Link::Assigned, quoted_from(at + 2)?))
        }
        ([b':', b' ', b'|' | b'>', ..], _) => {
            beside(skip_space(text, at + 3 + usize::from(rest.get(3) == Some(&b'-'))))
        }
        ([b':', b'*', b'*', b' ', ..], _) => assigned(3),
        ([b':', b'\n' | b'\r', ..] | [b'\n' | b'\r', ..], _) if let Some(start) = first_item(text, at) => beside(start),
        ([b':', annotation @ ..], _) => assigned(1 + type_annotation(annotation)),
        ([b'%', b'3', b'D', ..], _) => assigned(3),
        _ if rest.starts_with("：".as_bytes()) => assigned(3),
        // Ruby's fallback for a variable.
        ([b')', b' ', b'{', b' ', ..], _) if quote.is_some() => Some((Link::Assigned, quoted_from(at + 3)?)),
        ([b'>', ..], _) if before(text, name.start, 1) == b"<" || quote.is_some() => {
            Some((Link::Assigned, skip_space(text, at + 1)))
        }
        ([b',' | b'(', ..], _) => beside(quoted_from(at + 1).unwrap_or(at + 1)),
        _ if at == closed => None,
        ([b'|', b' ', ..], _) => beside(skip_blanks(text, at + 1)),
        _ if text[name.start..].starts_with(b"--") => Some((Link::Assigned, at)),
        ([b'f', b'o', b'r', b' ', ..] | [b'i', b's', b' ', b'g', ..], _) if let Some(start) = after_colon(text, at) => {
            beside(start)
        }
        ([b'0' | b'7', b' ', ..], _) => beside(at + 2),
        _ if rest.starts_with(b"string =") => assigned("string =".len()),
        _ if rest.starts_with(b"As String =") => assigned("As String =".len()),
        ([b'-', b' ', ..] | [b'-', b'>', b' ', ..], _) => beside(skip_blanks(text, at + 2)),
        ([b'i', b's', b' ' | b':', ..] | [b'0'..=b'9', b':', b' ', ..], _) => beside(skip_blanks(text, at + 3)),
        _ => beside(at),
    }
}

/// Where the first item of the YAML list on the line after `at` starts.
fn first_item(text: &[u8], at: usize) -> Option<usize> {
    let dash = skip_space(text, at + usize::from(text[at] == b':'));
    (after(text, dash, 2) == b"- ").then_some(dash + 2)
}

/// In `password for root@localhost: value`, where the value starts.
fn after_colon(text: &[u8], at: usize) -> Option<usize> {
    let colon = at + after(text, at, 48).iter().position(|byte| matches!(byte, b':' | b'=' | b'\n'))?;
    matches!(after(text, colon, 2), b": " | b"= ").then_some(colon + 2)
}

/// In `name: API_KEY` followed by `value: …`, and in `key="ApiKey" value="…"`, where the value starts.
fn value_field(text: &[u8], mut at: usize) -> Option<usize> {
    let is_between = |byte: &&u8| {
        matches!(byte, b',' | b' ' | b'\t' | b'\r' | b'\n' | b'"' | b'\'' | b'\\' | b'+' | b'{' | b'0'..=b':')
    };
    let tag = ["</name>", "</key>"].into_iter().find(|tag| text[at..].starts_with(tag.as_bytes()));
    if let Some(tag) = tag {
        let next = skip_space(text, at + tag.len());
        let field = ["<value>", "<string>"].into_iter().find(|field| text[next..].starts_with(field.as_bytes()))?;
        return Some(next + field.len());
    }
    if text.get(at) == Some(&b':') && !matches!(after(text, at + 1, 2), b" {" | [b'{' | b'\n' | b'\r', _]) {
        return None;
    }
    for _ in 0..4 {
        at += after(text, at, 48).iter().take_while(is_between).count();
        at += if after(text, at, 8) == b"android:" { 8 } else { 0 };
        if !matches!(text.get(at)? | 0x20, b'v' | b'd' | b'p' | b't' | b's') {
            return None;
        }
        let field = after(text, at, Alphabet::LETTER.leading(after(text, at, 16)));
        let sign = skip_blanks(text, opening_quote(text, at + field.len()).0);
        if !matches!(text.get(sign)?, b':' | b'=') {
            return None;
        }
        if judge::is_listed("value default defaultValue parameterValue", field) {
            return Some(skip_blanks(text, sign + 1));
        }
        let line = after(text, sign, 120).iter().position(|byte| matches!(byte, b'\n' | b','))?;
        at = judge::is_listed("type sensitive description", field).then_some(sign + line)?;
    }
    None
}

fn wrapper_length(rest: &[u8]) -> usize {
    match rest {
        [b'<', b'!', ..] if rest.starts_with(b"<![CDATA[") => "<![CDATA[".len(),
        [b'&', b'q', ..] if rest.starts_with(b"&quot;") => "&quot;".len(),
        // PHP's `var_dump`.
        [b's', b't', b'r', b'i', b'n', b'g', b'(', ..] => rest.iter().position(|&byte| byte == b'"').unwrap_or(0),
        [b'S' | b'[' | b'B' | b'a', ..] => {
            let length = rest.iter().position(|&byte| byte == b'(').map_or(0, |at| at + 1);
            let wraps = matches!(rest.get(length), Some(b'"' | b'\'')) && judge::is_listed(WRAPPERS, &rest[..length]);
            if wraps { length } else { 0 }
        }
        _ => 0,
    }
}

/// The length of ` &str =` in `name: &str = value`, or 0.
fn type_annotation(rest: &[u8]) -> usize {
    let length = rest.iter().take_while(|&&byte| Alphabet::WORD.has(byte) || b" &'[]<>|?".contains(&byte)).count();
    if rest[..length].ends_with(b" ") && rest[length..].starts_with(b"= ") { length + 1 } else { 0 }
}

/// Steps over a quote, which nested JSON escapes, and over a literal's prefix such as Python's `b` or a list's `[`.
fn opening_quote(text: &[u8], at: usize) -> (usize, Option<u8>) {
    let lead = match after(text, at, 8) {
        [b'b' | b'r' | b'u' | b'@' | b'N', b'"' | b'\'', ..] => 1,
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

/// A literal that `is_nested` in another ends at an escaped quote. Any other may hold one.
fn value_length(rest: &[u8], quote: Option<u8>, is_nested: bool, form: Form) -> usize {
    let mut at = 0;
    while let Some(&byte) = rest.get(at) {
        let next = || rest.get(at + 1).copied();
        let ends = match (byte, quote) {
            (b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', _) => false,
            (..b' ', _) => true,
            (b'\\', Some(_))
                if !is_nested && (next() == quote || next() == Some(b'\\')) && Alphabet::ALNUM.has_at(rest, at + 2) =>
            {
                at += 1;
                false
            }
            (b'\\', _) => quote.is_none() || matches!(next(), Some(b'"' | b'\'' | b'\\' | b'n' | b'r')),
            (byte, Some(quote)) => byte == quote,
            (b' ' | b'"' | b'\'' | b'`', None) => true,
            // Chinese punctuation.
            (0xe3, None) => next() == Some(0x80),
            (0xef, None) => next() == Some(0xbc),
            (b',' | b';' | b'<' | b'>' | b'(' | b')' | b'[' | b']' | b'}', None) if form == Form::Bare => true,
            (b'&' | b',' | b';' | b'<' | b')', None) => ends_field(after(rest, at + 1, 32)),
            _ => false,
        };
        if ends {
            break;
        }
        at += 1;
    }
    at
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
