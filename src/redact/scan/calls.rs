//! Credentials among the arguments of a call, or in a tuple: `login("user", "…")`, `auth=("user", "…")`.

use std::ops::Range;

use super::{values, written::Form};
use crate::redact::{
    alphabet::{Alphabet, after},
    judge,
    mask::{self, Finding},
};

/// By the last word of a name: how many arguments come before the password, at least.
const CALLS: [(&str, usize); 2] = [
    ("auth authenticate authentication authenticator credential credentials creds login", 1),
    ("connect connection pdo mysqli", 2),
];
/// These take a key after what it signs.
const SIGNERS: &str = "jwt.sign jwt.verify jwt.encode jwt.decode";
const MOST_ARGUMENTS: usize = 4;

pub fn after_name(text: &[u8], name: &Range<usize>) -> Option<Finding> {
    let (opening, is_tuple) = match after(text, name.end, 4) {
        [b'(', ..] => (1, false),
        [b'=', b'(' | b'[', ..] => (2, true),
        [b':', b' ', b'(', ..] => (3, true),
        [b' ', b'=', b' ', b'('] | [b'"' | b'\'', b':' | b'=', b' ', b'('] => (4, true),
        _ => return None,
    };
    let spelling = &text[name.clone()];
    // Most calls have no literal at all.
    memchr::memchr2(b'"', b'\'', after(text, name.end + opening, 80))?;
    let signs = judge::is_listed(SIGNERS, spelling);
    let last = judge::words(spelling).last()?;
    let first =
        CALLS.iter().find(|(words, _)| judge::is_listed(words, last)).map(|call| call.1).or(signs.then_some(1))?;
    // These take nothing but a login, so a plain word is a password too.
    let takes_login = is_tuple && last.eq_ignore_ascii_case(b"auth") && !spelling.ends_with(b"OAuth")
        || judge::words(spelling).any(|word| word.eq_ignore_ascii_case(b"basic"));

    let (mut at, mut follows_literal) = (name.end + opening, false);
    for index in 0..MOST_ARGUMENTS {
        let (argument, is_literal, next) = argument_at(text, at)?;
        let value = &text[argument.clone()];
        let is_password = || {
            values::is_strong(value)
                || (follows_literal || signs)
                    && value.len() >= 6
                    && !is_label(value)
                    && values::is_chosen(value, Form::Quoted)
                || follows_literal && takes_login && next.is_none() && values::is_chosen(value, Form::Setting)
        };
        if index >= first && mask::masks_in(value).next().is_some() {
            return None;
        }
        if index >= first && is_literal && !judge::is_address(value) && is_password() {
            return Some(Finding::new(argument, "password"));
        }
        (at, follows_literal) = (next?, is_literal && !Alphabet::DIGIT.spells(value));
    }
    None
}

/// A permission such as `read:users`, or a handler such as `onMessage`.
fn is_label(value: &[u8]) -> bool {
    value.contains(&b':') || matches!(value, [b'o', b'n', b'A'..=b'Z', ..])
}

/// A string without its quotes or a variable, whether it is a string, and where the next argument starts.
fn argument_at(text: &[u8], at: usize) -> Option<(Range<usize>, bool, Option<usize>)> {
    let rest = after(text, at, 200).trim_ascii_start();
    let start = at + after(text, at, 200).len() - rest.len();
    let (argument, end) = match *rest {
        [quote @ (b'"' | b'\''), ref inside @ ..] => {
            let length = inside.iter().position(|&byte| byte == quote || byte < b' ')?;
            (inside[length] == quote).then_some((start + 1..start + 1 + length, start + length + 2))?
        }
        _ => (start..start, start + Alphabet::UNBROKEN.leading(rest)),
    };
    Some((argument.clone(), argument.start > start, (after(text, end, 1) == b",").then_some(end + 1)))
}
