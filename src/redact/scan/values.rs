//! Whether a value is a secret, given what its name promises and how it is written.

use super::written::Form;
use crate::redact::{
    alphabet::{Alphabet, after, contains},
    judge,
    names::Promise,
};

/// Numbers that names of types, algorithms and encodings hold.
const TECHNICAL_NUMBERS: &str = "16 32 64 128 224 256 384 512 509 1305 25519";
/// A text with one of these is a sentence, and no passphrase.
const SENTENCE_WORDS: &str = "the and for not are was has must should can cannot will with from this that please \
    enter invalid required missing password passwords passphrase characters only after before when used optional";

pub fn is_secret(promise: Promise, value: &[u8], form: Form) -> bool {
    let is_random = |least| {
        if form == Form::Bare { is_token(value, least) } else { judge::is_random(value, least) && !is_pattern(value) }
    };
    match promise {
        _ if promise > Promise::BareKey && form == Form::Quoted && is_noise(value) => true,
        Promise::SomeKey | Promise::Secret | Promise::Phrase if is_passphrase(value, 12) => true,
        Promise::BareKey => is_token(value, 24) && (form == Form::Setting || !Alphabet::UUID.spells(value)),
        Promise::SomeKey => is_token(value, 16),
        Promise::Secret => {
            is_random(if form == Form::Bare { 16 } else { 12 })
                || form == Form::Setting && value.len() >= 10 && is_chosen(value, Form::Quoted)
                || is_login(value)
        }
        Promise::Phrase => {
            // With fewer parts, it is more often the name of a secret in a store.
            let is_long = value.len() >= 20 && value.iter().filter(|&&byte| byte == b'-').count() >= 3;
            is_secret(Promise::Secret, value, form) || is_strong(value) || is_long && is_unmistakable(value)
        }
        Promise::Password => {
            is_random(12)
                || is_chosen(value, form)
                || is_padded_base64(value)
                || is_passphrase(value, 4)
                || form == Form::Quoted && Alphabet::DIGIT.spells(value) && judge::could_be_password(value)
        }
    }
}

/// Drawn from the whole keyboard, as the keys of Django and WordPress are, and so with signs of patterns by chance.
fn is_noise(value: &[u8]) -> bool {
    let count = |wanted: fn(&u8) -> bool| value.iter().filter(|byte| wanted(byte)).count();
    value.len() >= 40
        && count(|byte| b"!#$%&*@^~".contains(byte)) >= 2
        && count(|byte| *byte == b' ') <= 4
        && judge::variety(value) >= 24
        && judge::odd_share(value) >= 55
        && [b"\\".as_slice(), b"${", b"://", b"a-z", b"[redacted:"].iter().all(|sign| !contains(value, sign))
}

/// At least `least` plain words that make no sentence, as in a wallet's recovery phrase.
fn is_passphrase(value: &[u8], least: usize) -> bool {
    let words = || value.split(|&byte| byte == b' ');
    let is_plain = |word: &[u8]| Alphabet::LOWER.spells(word) && !judge::is_listed(SENTENCE_WORDS, word);
    words().filter(|word| word.len() >= 3).count() >= least
        && words().all(is_plain)
        && words().filter(|word| word.len() < 3).count() <= 1
        && !judge::is_placeholder(value)
}

/// `user:password` or `user/password`.
fn is_login(value: &[u8]) -> bool {
    let user = Alphabet::URL.leading(value);
    matches!(&value[user..], [b':' | b'/', password @ ..] if user > 0 && is_strong(password))
}

/// Unmistakable, and unlike `shop-2027`, which may name anything.
pub fn is_strong(value: &[u8]) -> bool {
    let is_name = value.iter().all(|&byte| Alphabet::LOWER.has(byte) || b"-_.".contains(&byte))
        && !value.windows(3).any(|three| matches!(three, [b'0'..=b'9', b'0'..=b'9', b'a'..=b'z']));
    (!is_name || is_token(value, 20)) && value.iter().any(u8::is_ascii_lowercase) && is_unmistakable(value)
        || is_token(value, 32)
}

pub fn mentions_password(value: &[u8]) -> bool {
    judge::words(value).any(|word| judge::is_listed("password passwd pass pwd pw", word))
}

/// A password that is no word, name or number, for places where those are as likely.
pub fn is_unmistakable(value: &[u8]) -> bool {
    let has_symbol = value.iter().any(|byte| b"!@#$%^&*".contains(byte)) && value.iter().any(u8::is_ascii_digit);
    let is_mixed = value.iter().any(u8::is_ascii_uppercase) && value.iter().any(u8::is_ascii_lowercase);
    value.len() >= 8
        && (is_token(value, 20)
            || Alphabet::ALNUM.has(value[0])
                && (has_own_number(value) || has_symbol || is_mixed && judge::is_random(value, 8))
                && value.iter().all(|&byte| Alphabet::URL.has(byte) || b"!@#$%^&*+?~.".contains(&byte))
                && !judge::is_address(value)
                && is_chosen(value, Form::Bare))
}

/// Whether a value has digits that an identifier would not have: a year, or a number inside a word.
fn has_own_number(value: &[u8]) -> bool {
    let mut numbers = value.split(|byte| !byte.is_ascii_digit()).filter(|number| !number.is_empty());
    numbers.clone().count() > 2
        || numbers.any(|number| number.len() > 1 && !judge::is_listed(TECHNICAL_NUMBERS, number))
}

/// As in a Kubernetes secret, where a short password does not look random.
fn is_padded_base64(value: &[u8]) -> bool {
    value.ends_with(b"=") && value.len().is_multiple_of(4) && Alphabet::BASE64.spells(value)
}

/// A random value that is no identifier or expression.
pub fn is_token(value: &[u8], least: usize) -> bool {
    let value = after(value, 0, judge::SAMPLE);
    let longest_part = value.split(|byte| matches!(byte, b'_' | b'.')).map(<[u8]>::len).max().unwrap_or(0);
    let could_be_identifier = !value.iter().any(u8::is_ascii_digit) && value.len() < 20;
    let is_plain = value.iter().all(|&byte| Alphabet::TOKEN.has(byte) || matches!(byte, b':' | b'|'));
    let is_date = matches!(value, [b'1' | b'2', b'0' | b'9', _, _, b'-', _, _, b'-', ..]);
    let is_digest = matches!(value, [b's', b'h', b'a', _, _, _, b'=' | b'-' | b':', ..]);
    is_plain
        && !is_digest
        && !is_date
        && longest_part >= least.min(12)
        && !could_be_identifier
        && judge::is_random(value, least)
        && !is_number(value)
}

/// A password as people choose them, which has to differ from a label, an identifier and a number.
pub fn is_chosen(value: &[u8], form: Form) -> bool {
    let has = |wanted: fn(&u8) -> bool| value.iter().any(wanted);
    let has_symbol = has(|byte| b"!@#$%^&*+?~".contains(byte));
    let is_varied = has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || has_symbol && !value.ends_with(b"?"));
    let is_identifier = mentions_password(value)
        && Alphabet::DOTTED.spells(value.strip_prefix(b"#").unwrap_or(value))
        && !(has_own_number(value) && (!value.contains(&b'_') || Alphabet::DIGIT.trailing(value) > 2));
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
    let is_variable =
        Alphabet::WORD.spells(value) && value.contains(&b'_') && judge::oddness(value) < 45 && !has_own_number(value);
    let is_constant = value.contains(&b'_') && value.iter().all(|&byte| byte == b'_' || Alphabet::UPPER.has(byte));
    let is_type = judge::words(value).any(|word| judge::is_listed("string str hash bytes array", word));
    is_member
        || is_type && Alphabet::WORD.spells(value) && !has_own_number(value)
        || is_constant && judge::words(value).count() > 3
        || is_variable
        || matches!(value, [b'&' | b'*' | b'!' | b'@' | b'$' | b'^' | b'~' | b'+', ..] | [.., b'!'])
            && !value.iter().any(u8::is_ascii_digit)
        || value.iter().filter(|&&byte| byte == b':').count() > 2
        || contains(value, b"::")
        || contains(value, b"&&")
        || contains(value, b"+=")
}

/// A literal such as `0x8008` or `1.5e9`, or a version such as `v0.1.0`.
fn is_number(value: &[u8]) -> bool {
    match value {
        [b'0', b'x', digits @ ..] => digits.len() <= 18,
        [b'v' | b'-', rest @ ..] | rest => match rest.split_at(Alphabet::DIGIT.leading(rest)) {
            ([_, ..], [b'.', b'0'..=b'9', ..]) => rest.iter().filter(|byte| byte.is_ascii_alphabetic()).count() < 13,
            ([_, ..], [b'u' | b'i' | b'f', bits @ ..]) => {
                judge::is_listed("8 16 32 64 128 size", bits) || bits.is_empty()
            }
            _ => false,
        },
    }
}

/// A regular expression, a format string, a version range, or code between two string literals.
fn is_pattern(value: &[u8]) -> bool {
    const SIGNS: [&[u8]; 11] =
        [b"\\d", b"\\w", b"\\s", b"\\x", b"\\u", b"a-z", b"0-9", b"(?", b".*", b"%s", b"required|"];
    !Alphabet::URL.spells(value) && SIGNS.iter().any(|sign| contains(value, sign))
        || is_number(value)
        || matches!(value, [b'.', b'0'..=b'9', ..])
        || matches!(
            value,
            [b'^' | b'~' | b'>' | b'=', b'0'..=b'9' | b'=', ..] | [b'+', .., b'+'] | [b',' | b')' | b';', ..]
        )
        || value.starts_with(b"+") && value.ends_with(b")")
        || value.contains(&b'{') && value.contains(&b'}') && judge::oddness(value) < 45
}
