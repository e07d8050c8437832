//! Credentials that their place gives away: in URLs, cookies, netrc entries and command lines.

use std::ops::Range;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use crate::redact::{
    alphabet::{Alphabet, after, before, contains, starts_with_any_case},
    judge,
    mask::Finding,
};

/// How far a command's options, or a URL's user and password, are followed.
const REACH: usize = 400;

/// The password of the URL whose `://` is at `at`, or a token in its user's place.
pub fn in_url(text: &[u8], at: usize) -> Option<Finding> {
    let start = at + "://".len();
    let rest = after(text, start, REACH);
    let ends = |byte: &u8| !byte.is_ascii_graphic() && byte.is_ascii() || b"/\"'`<>\\".contains(byte);
    let authority = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
    let login = &rest[..login_length(rest, authority)?];
    let Some(colon) = login.iter().position(|&byte| byte == b':') else {
        return is_login_token(login).then(|| Finding::new(start..start + login.len(), "url-token"));
    };
    let (user, password) = (&login[..colon], &login[colon + 1..]);
    if contains(user, b"[redacted") {
        // The colon was the mask's. What follows the mask may still be a password.
        let password = password.splitn(2, |&byte| byte == b':').nth(1)?;
        return password_at(text, start + login.len() - password.len()..start + login.len());
    }
    if is_login_token(user) && !judge::could_be_password(password) {
        return Some(Finding::new(start..start + colon, "url-token"));
    }
    let is_slot = |byte: &u8| matches!(byte, b'{' | b'}');
    let is_template = password.iter().filter(|byte| is_slot(byte)).count() >= 2 || user.contains(&b'?');
    password_at(text, start + colon + 1..start + login.len()).filter(|_| user != password && !is_template)
}

/// A password may hold `@`, so the last one before the host counts. One in base64 may hold a slash too.
fn login_length(rest: &[u8], authority: &[u8]) -> Option<usize> {
    if let Some(length) = authority.iter().rposition(|&byte| byte == b'@') {
        return Some(length);
    }
    let password = authority.iter().position(|&byte| byte == b':')? + 1;
    let end = password + Alphabet::BASE64.leading(&rest[password..]);
    let is_port = Alphabet::DIGIT.spells(&authority[password..]);
    (!is_port && rest.get(end) == Some(&b'@')).then_some(end)
}

fn is_login_token(user: &[u8]) -> bool {
    Alphabet::TOKEN.spells(user) && judge::is_random(user, 20)
}

fn password_at(text: &[u8], range: Range<usize>) -> Option<Finding> {
    judge::could_be_password(&text[range.clone()]).then(|| Finding::new(range, "password"))
}

/// Whether a value is `user:password` in base64.
pub fn is_basic_login(value: &[u8]) -> bool {
    let whole_groups = &value[..Alphabet::BASE64.leading(value)];
    let whole_groups = whole_groups.split(|&byte| byte == b'=').next().unwrap_or_default();
    STANDARD_NO_PAD.decode(whole_groups).is_ok_and(|login| {
        let password = login.splitn(2, |&byte| byte == b':').nth(1);
        password.is_some()
            && login.iter().all(|&byte| byte >= b' ')
            && !judge::is_everyday(password.filter(|password| !password.is_empty()).unwrap_or(&login))
    })
}

/// The random values in the `Cookie` or `Set-Cookie` header whose word `cookie` is at `at`.
pub fn in_cookies(text: &[u8], at: usize, findings: &mut Vec<Finding>) -> Option<usize> {
    let rest = &text[at..];
    let sign = "cookie".len() + after(rest, "cookie".len(), 3).iter().position(|&byte| byte == b':')?;
    if !starts_with_any_case(rest, "cookie") {
        return None;
    }
    let mut at = at + sign + 1;
    loop {
        at += after(text, at, 8).iter().take_while(|byte| b" ;\"'[".contains(byte)).count();
        let name = Alphabet::DOTTED.leading(after(text, at, 64));
        if name == 0 || text.get(at + name) != Some(&b'=') {
            return Some(at);
        }
        let start = at + name + 1;
        at = start + Alphabet::UNBROKEN.leading(&text[start..]);
        if judge::is_random(&text[start..at], 16) {
            findings.push(Finding::new(start..at, "cookie"));
        }
    }
}

/// The signature of a signed URL, whose name ends before the `=` at `sign`.
pub fn in_signed_url(text: &[u8], sign: usize) -> Option<Finding> {
    let lead = before(text, sign, 24);
    let (lead, name) = lead.split_at(lead.len() - Alphabet::URL.trailing(lead));
    let is_signature = judge::is_listed("sig signature x-amz-signature x-goog-signature", name);
    if !is_signature || !matches!(lead, [.., b'?' | b'&' | b';']) || text.get(sign) != Some(&b'=') {
        return None;
    }
    let value = sign + 1..sign + 1 + Alphabet::TOKEN.leading(&text[sign + 1..]);
    judge::is_random(&text[value.clone()], 20).then(|| Finding::new(value, "url-signature"))
}

/// The value after the word `password`, which is `word`, in a netrc entry.
pub fn in_netrc(text: &[u8], word: Range<usize>) -> Option<Finding> {
    if &text[word.clone()] != b"password" || !matches!(text.get(word.end)?, b' ' | b'\t') {
        return None;
    }
    let lead = before(text, word.start, 160);
    // Line numbers may come between the words.
    let is_word = |word: &&[u8]| !word.ends_with(b":") && !Alphabet::DIGIT.spells(word);
    let mut earlier = lead.rsplit(u8::is_ascii_whitespace).filter(is_word);
    let is_entry = match earlier.nth(1)? {
        b"login" => {
            matches!(earlier.next(), None | Some(b"default"))
                || earlier.next().is_some_and(|word| word.ends_with(b"machine"))
        }
        keyword => keyword.ends_with(b"machine") && contains(after(text, word.end, 120), b"login "),
    };
    password_at(text, argument_at(text, word.end).filter(|_| is_entry)?)
}

/// The password in `curl -u user:password`, where the program's name is at `at`.
pub fn in_curl(text: &[u8], at: usize) -> Option<Finding> {
    let mut words = arguments(text, at, "curl");
    let login = loop {
        let word = words.next()?;
        match &text[word.clone()] {
            b"--user" | b"--proxy-user" | b"-U" => break words.next()?,
            [b'-', flags @ .., b'u'] if Alphabet::LETTER.spells(flags) => break words.next()?,
            [b'-', b'u', _, ..] => break word.start + 2..word.end,
            option if option.starts_with(b"--user=") => break word.start + "--user=".len()..word.end,
            _ => {}
        }
    };
    let colon = login.start + text[login.clone()].iter().position(|&byte| byte == b':')?;
    if contains(&text[login.clone()], b"[redacted:") {
        return None;
    }
    let token = || is_login_token(&text[login.start..colon]).then(|| Finding::new(login.start..colon, "secret"));
    password_at(text, colon + 1..login.end).or_else(token)
}

/// The password in `mysql -ppassword`, where the program's name is at `at`.
pub fn in_mysql(text: &[u8], at: usize) -> Option<Finding> {
    let mut words = arguments(text, at, "mysql");
    let option = words.find(|word| text[word.clone()].starts_with(b"-p"))?;
    let password = argument_at(text, option.start + 2).filter(|_| option.len() > 2)?;
    let is_port_map = text[password.clone()].iter().all(|&byte| byte.is_ascii_digit() || byte == b':');
    password_at(text, password).filter(|_| !is_port_map)
}

/// The password in `docker login -p password` or `sshpass -p password`, where the blank before the option is at `at`.
pub fn in_login_command(text: &[u8], at: usize) -> Option<Finding> {
    let command = before(text, at, 120).rsplit(|byte| b"\n;&|".contains(byte)).next()?;
    let is_login = command.ends_with(b"sshpass") || contains(command, b" login ") && contains(command, b" -u ");
    password_at(text, argument_at(text, at + " -p".len()).filter(|_| is_login)?)
}

/// The password in `user:password@tcp(host)/database`, where the `@` is at `at`.
pub fn in_go_dsn(text: &[u8], at: usize) -> Option<Finding> {
    let login = before(text, at, 120).rsplit(|byte| !byte.is_ascii_graphic() || b"\"'`".contains(byte)).next()?;
    let password = login.rsplit(|&byte| byte == b':').next()?;
    let is_dsn = text[at..].starts_with(b"@tcp(") && password.len() < login.len() && !password.ends_with(b"]");
    password_at(text, at - password.len()..at).filter(|_| is_dsn)
}

/// The password in `IDENTIFIED BY 'password'`, where the last letter of the first word is at `at`.
pub fn in_sql_grant(text: &[u8], at: usize) -> Option<Finding> {
    let is_grant = starts_with_any_case(text.get(at.checked_sub("identifie".len())?..)?, "identified by '");
    password_at(text, argument_at(text, at + "d by".len()).filter(|_| is_grant && text[at] == b'D')?)
}

/// The private parts of the JSON Web Key whose `"kty"` is at `at`.
pub fn in_web_key(text: &[u8], at: usize, floor: usize, findings: &mut Vec<Finding>) -> Option<usize> {
    const LONGEST_KEY: usize = 6000;
    text[at..].strip_prefix(b"\"kty\"")?;
    let lead = before(&text[floor..], at - floor, LONGEST_KEY);
    let start = at - lead.iter().rev().take_while(|&&byte| byte != b'{').count();
    let end = at + after(text, at, LONGEST_KEY).iter().take_while(|&&byte| byte != b'}').count();
    let (mut offset, mut is_private) = (start, [false; 2]);
    for part in text[start..end].split(|&byte| byte == b'"') {
        if is_private[0] && judge::is_random(part, 20) {
            findings.push(Finding::new(offset..offset + part.len(), super::key_block::KIND));
        }
        is_private = [is_private[1], judge::is_listed("d p q dp dq qi k", part)];
        offset += part.len() + 1;
    }
    Some(end)
}

/// The arguments of the command at `at`, if that starts with `program`.
fn arguments(text: &[u8], at: usize, program: &str) -> impl Iterator<Item = Range<usize>> {
    let name_end = at + Alphabet::LETTER.leading(after(text, at, 12));
    let is_command = text[at..].starts_with(program.as_bytes()) && after(text, name_end, 1) == b" ";
    let first = is_command.then(|| argument_at(text, name_end)).flatten();
    std::iter::successors(first, move |word| {
        let is_quoted =
            matches!(text[word.start - 1], b'"' | b'\'') && text.get(word.end) == Some(&text[word.start - 1]);
        argument_at(text, word.end + usize::from(is_quoted))
    })
    .take_while(move |word| {
        word.start < at + REACH && !matches!(&text[word.clone()], b"|" | b"&&" | b"curl" | b"mysql")
    })
}

/// The next word on the line or its continuation, without its quotes.
fn argument_at(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    let limit = at + REACH;
    while at < limit {
        match after(text, at, 3) {
            [b' ' | b'\t', ..] => at += 1,
            [b'\\', b'\n', ..] => at += 2,
            b"\\\r\n" => at += 3,
            _ => break,
        }
    }
    let quote = text.get(at).copied().filter(|byte| matches!(byte, b'"' | b'\''));
    let start = at + usize::from(quote.is_some());
    let ends = |&byte: &u8| byte < b' ' || quote.map_or(b" \"'`\\".contains(&byte), |quote| byte == quote);
    let rest = after(text, start, REACH);
    let length = rest.iter().position(ends).or((rest.len() < REACH).then_some(rest.len()))?;
    (length > 0 || quote.is_some()).then_some(start..start + length)
}
