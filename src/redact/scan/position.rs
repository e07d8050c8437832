//! Credentials that their place gives away: in URLs, cookies, netrc entries and connection strings.

use std::ops::Range;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{commands::argument_at, values};
use crate::redact::{
    alphabet::{Alphabet, after, before, contains, starts_with_any_case},
    judge,
    mask::Finding,
};

/// How far a URL's user and password are followed.
const REACH: usize = 400;

/// The password of the URL whose `://` ends at `start`, or a token in its user's place.
pub fn in_url(text: &[u8], start: usize) -> Option<Finding> {
    let rest = after(text, start, REACH);
    let ends = |byte: &u8| !byte.is_ascii_graphic() && byte.is_ascii() || b"/\"'`<>\\".contains(byte);
    let authority = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
    let login = &rest[..login_length(rest, authority)?];
    let Some(colon) = login.iter().position(|&byte| byte == b':') else {
        return is_login_token(login).then(|| Finding::new(start..start + login.len(), "url-token"));
    };
    let (user, password) = (&login[..colon], &login[colon + 1..]);
    // After a port come settings, whose `@` is their own.
    if matches!(password[Alphabet::DIGIT.leading(password)..], [b';' | b'?' | b',', ..]) && password.contains(&b'=') {
        return None;
    }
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

pub fn is_login_token(user: &[u8]) -> bool {
    Alphabet::TOKEN.spells(user) && judge::is_random(user, 20)
}

pub fn password_at(text: &[u8], range: Range<usize>) -> Option<Finding> {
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
        keyword => {
            let later = after(text, argument_at(text, word.end)?.end, 80);
            keyword.ends_with(b"machine") && later.split(u8::is_ascii_whitespace).find(is_word) == Some(b"login")
        }
    };
    password_at(text, argument_at(text, word.end).filter(|_| is_entry)?)
}

/// The password in Oracle's `user/password@database`, which starts at `start`.
pub fn in_oracle_login(text: &[u8], start: usize, needs_database: bool) -> Option<Finding> {
    let user = Alphabet::WORD.leading(after(text, start, 64));
    let start = start + user + 1;
    let rest = after(text, start, 80);
    if user == 0 || text.get(start - 1) != Some(&b'/') {
        return None;
    }
    if let [b'"', quoted @ ..] = rest {
        let length = Alphabet::GRAPHIC.leading(quoted);
        return password_at(text, start + 1..start + 1 + length).filter(|_| quoted[length..].starts_with(b"\"@"));
    }
    let word = &rest[..Alphabet::GRAPHIC.leading(rest)];
    let length = word.iter().rposition(|&byte| byte == b'@').or((!needs_database).then_some(word.len()))?;
    password_at(text, start..start + length)
        .filter(|_| !word[..length].contains(&b'/') && !judge::is_address(&word[..length]))
}

/// The password in `user/password@//host/service`, where the `@` is at `at`.
pub fn before_oracle_address(text: &[u8], at: usize) -> Option<Finding> {
    let lead = before(text, at, 80);
    let slash = lead.iter().rposition(|&byte| byte == b'/')?;
    let user = at - lead.len() + slash - Alphabet::WORD.trailing(&lead[..slash]);
    in_oracle_login(text, user, true).filter(|found| found.range.end + 1 >= at)
}

/// What follows the Chinese for a password or a key, which starts at `at`.
pub fn after_chinese_label(text: &[u8], at: usize) -> Option<Finding> {
    let signs = ["：", "是", "为", "“", ":", "=", " ", "|", "*", "`", "\"", "'"].map(str::as_bytes);
    let (label, kind) = [("密码", "password"), ("密钥", "secret")]
        .into_iter()
        .find(|label| text[at..].starts_with(label.0.as_bytes()))?;
    let mut start = at + label.len();
    while let Some(sign) = signs.iter().find(|sign| start < at + 24 && text[start..].starts_with(sign)) {
        start += sign.len();
    }
    let value = after(text, start, REACH);
    let value = &value[..Alphabet::GRAPHIC.leading(value)];
    let length = value.iter().rposition(|byte| !b".)*|".contains(byte))? + 1;
    values::is_strong(&value[..length]).then(|| Finding::new(start..start + length, kind))
}

/// The login of `sqlplus` or another of Oracle's programs, whose name ends at `at`.
pub fn in_oracle_command(text: &[u8], mut at: usize) -> Option<Finding> {
    for _ in 0..3 {
        let word = argument_at(text, at).filter(|word| word.start > at)?;
        if text.get(word.start) != Some(&b'-') {
            return in_oracle_login(text, word.start, false);
        }
        at = word.end;
    }
    None
}

/// The password in `user:password@tcp(host)/database`, where the `@` is at `at`.
pub fn in_go_dsn(text: &[u8], at: usize) -> Option<Finding> {
    let login = before(text, at, 120).rsplit(|byte| !byte.is_ascii_graphic() || b"\"'`".contains(byte)).next()?;
    let password = login.rsplit(|&byte| byte == b':').next()?;
    let is_dsn = (text[at..].starts_with(b"@tcp(") || text[at..].starts_with(b"@unix("))
        && password.len() < login.len()
        && !password.ends_with(b"]");
    password_at(text, at - password.len()..at).filter(|_| is_dsn)
}

/// The password in `IDENTIFIED BY 'password'`, where the last letter of the first word is at `at`.
pub fn in_sql_grant(text: &[u8], at: usize) -> Option<Finding> {
    let lead = before(text, at + "d by ".len(), "identified by ".len());
    if !starts_with_any_case(lead, "identified by ") && !lead.ends_with(b"_password BY ") {
        return None;
    }
    let password = argument_at(text, at + "d by".len())?;
    // In small letters or with no quotes, it may be prose.
    let is_plainly_sql = lead.ends_with(b" BY ") && text[password.start - 1] != b' ';
    password_at(text, password.clone()).filter(|_| is_plainly_sql || values::is_unmistakable(&text[password]))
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
