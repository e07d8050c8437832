//! Tells a value that could be a secret from words, placeholders and code.

use super::alphabet::{Alphabet, after, contains, starts_with_any_case};

/// A value is judged by this many bytes at its start.
pub const SAMPLE: usize = 96;

/// For each letter, those that commonly follow it in English and in identifiers.
const FOLLOWERS: &str = "bcdgiklmnprstuvwy aeijlorsu acehiklorstu adeilorsu acdefglmnopqrstvwxy aefiloru aehilnrsu \
    aeiort abcdefglmnoprstvxz e eis adefilostuy abeimopsu acdefgiklnostuv abcdfgiklmnoprstuvw aeiloprstuy u \
    acdegikmnorstuvy acehilopstuy acdehilmoprstuy abceilmnprst aei aehinor cept pst e";

static COMMON_PAIRS: [u32; 26] = {
    let (mut pairs, mut letter, mut rest) = ([0; 26], 0, FOLLOWERS.as_bytes());
    while let [byte, tail @ ..] = rest {
        match *byte {
            b' ' => letter += 1,
            follower => pairs[letter] |= 1 << (follower - b'a'),
        }
        rest = tail;
    }
    pairs
};

/// A value with one of these words asks to be replaced.
const PLACEHOLDER_WORDS: &str = "your example changeme changeit change replace placeholder here dummy fake sample \
    todo fixme insert redacted hidden masked removed ignored";

/// What defaults and test fixtures are made of. Where one word starts another, the longer comes first.
const EVERYDAY_WORDS: &str = "keycloak localstack password passwd passphrase pass pwd pw secret token key api oauth auth credentials access refresh client \
    username user name admin root guest testing test development dev production prod staging localhost local default \
    demo postgresql postgres mysql mariadb mongodb mongo redis rabbitmq minio wordpress homestead supabase \
    elasticsearch elastic neo4j grafana docker database db app my the some new \
    old wrong bad invalid valid mock foo bar baz abc none null nil true false undefined string required optional \
    empty unset value enabled disabled x-oauth-basic opensesame 1234567890 123456789 12345678 1234567 123456 12345 1234 123 1 2 3";

pub fn is_listed(list: &str, word: &[u8]) -> bool {
    let (list, Some(first)) = (list.as_bytes(), word.first()) else { return false };
    (0..(list.len() + 1).saturating_sub(word.len())).any(|start| {
        list[start] | 0x20 == first | 0x20
            && (start == 0 || list[start - 1] == b' ')
            && matches!(list.get(start + word.len()), None | Some(b' '))
            && list[start..start + word.len()].eq_ignore_ascii_case(word)
    })
}

/// The words of an identifier: `apiKey2`, `API_KEY2` and `APIKey2` all give `api`, `key` and `2`, in their own case.
pub fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = &text[text.iter().position(u8::is_ascii_alphanumeric)?..];
        let ends_word = |&at: &usize| match (text[at - 1], text[at]) {
            (b'0'..=b'9', next) => !next.is_ascii_digit(),
            (b'A'..=b'Z', b'A'..=b'Z') => text.get(at + 1).is_some_and(u8::is_ascii_lowercase),
            (_, next) => !next.is_ascii_lowercase(),
        };
        let (word, rest) = text.split_at((1..text.len()).find(ends_word).unwrap_or(text.len()));
        text = rest;
        Some(word)
    })
}

/// The percentage of neighbouring characters that words would not put side by side.
///
/// Identifiers score about 20, random small letters 63, and random letters and digits 78. Unlike entropy, this
/// tells a long identifier from a key. A long random part counts alone, so that words around it do not dilute it.
pub fn oddness(value: &[u8]) -> usize {
    let sample = after(value, 0, SAMPLE);
    let parts = sample.split(|byte| !byte.is_ascii_alphanumeric());
    parts.filter(|part| (16..sample.len()).contains(&part.len())).map(odd_share).fold(odd_share(sample), usize::max)
}

pub fn odd_share(text: &[u8]) -> usize {
    let (mut odd, mut all) = (0, 0);
    for (&first, &second) in text.iter().zip(text.iter().skip(1)) {
        let is_odd = match (first, second) {
            (b'0'..=b'9', b'0'..=b'9') => continue,
            _ if !Alphabet::ALNUM.has(first) || !Alphabet::ALNUM.has(second) => continue,
            (b'0'..=b'9', _) | (_, b'0'..=b'9') | (b'a'..=b'z', b'A'..=b'Z') => true,
            _ => COMMON_PAIRS[usize::from((first | 0x20) - b'a')] & (1 << ((second | 0x20) - b'a')) == 0,
        };
        odd += usize::from(is_odd);
        all += 1;
    }
    (100 * odd).checked_div(all).unwrap_or(0)
}

/// How many different characters a text has.
pub fn variety(text: &[u8]) -> u32 {
    text.iter().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones()
}

/// Whether a token's body was typed to fill the space: `xxxxxxxx`, `00000000`, `…EXAMPLE`.
pub fn is_filler(body: &[u8]) -> bool {
    let sample = after(body, 0, SAMPLE);
    variety(sample) < 4
        || contains(sample, b"xxxxxx")
        || contains(sample, b"XXXXXX")
        || (0..sample.len()).any(|at| sample[at] | 0x20 == b'e' && starts_with_any_case(&sample[at..], "example"))
}

/// Whether a value stands for another: a variable, a template's slot, a mask, or a request to fill it in.
pub fn is_placeholder(value: &[u8]) -> bool {
    const SLOTS: [&[u8]; 9] = [b"${", b"$(", b"{{", b"#{", b"%(", b"<%", b"***", b"...", b"[redacted:"];
    let sample = after(value, 0, SAMPLE);
    let is_slot = match sample {
        [b'$', name @ ..] => Alphabet::WORD.spells(name) && (name.len() < 3 || oddness(name) < 50),
        [b'{', .., b'}'] | [b'<', .., b'>'] | [b'[', .., b']'] | [b'%', .., b'%'] | [b'@', .., b'@'] => true,
        [b'_', b'_', .., b'_', b'_'] | [b'%', _] => true,
        [b'{' | b'<', name @ .., b'!', b'r' | b's'] | [b'{' | b'<', name @ ..] => Alphabet::DOTTED.spells(name),
        _ => false,
    };
    is_slot || is_filler(sample) || SLOTS.iter().any(|slot| contains(sample, slot)) || asks_to_be_replaced(sample)
}

pub fn asks_to_be_replaced(value: &[u8]) -> bool {
    oddness(value) < 40 && words(value).any(|word| is_listed(PLACEHOLDER_WORDS, word))
}

/// Whether a value is made only of words such as `postgres`, `test` and `123`.
pub fn is_everyday(value: &[u8]) -> bool {
    let mut rest = after(value, 0, SAMPLE);
    while !rest.is_empty() {
        match EVERYDAY_WORDS.split(' ').chain(["-", "_", ".", " ", "%20"]).find(|word| starts_with_any_case(rest, word))
        {
            Some(word) => rest = &rest[word.len()..],
            None => return false,
        }
    }
    true
}

/// Whether a value says where something is. Base64 may start with a slash too, but does not read as words.
pub fn is_location(value: &[u8]) -> bool {
    let sample = after(value, 0, SAMPLE);
    let is_path = match sample {
        [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..] | [_, b':', b'\\', ..] => true,
        [b'/', ..] => !Alphabet::BASE64.spells(sample) || odd_share(sample) < 45,
        _ => false,
    };
    is_path || contains(sample, b"://") || sample.starts_with(b"arn:")
}

/// A host name, a mail address or a file name.
pub fn is_address(value: &[u8]) -> bool {
    let end = value.iter().rposition(|byte| !matches!(byte, b'0'..=b':')).map_or(0, |last| last + 1);
    let ending = Alphabet::LETTER.trailing(&value[..end]);
    ending <= 8 && value[..end - ending].ends_with(b".")
}

/// Whether a value was made by a machine and is at least `least` bytes long.
pub fn is_random(value: &[u8], least: usize) -> bool {
    let sample = after(value, 0, SAMPLE);
    if sample.len() < least || !sample.iter().all(u8::is_ascii_graphic) {
        return false;
    }
    let needed = if sample.iter().any(u8::is_ascii_digit) { 45 } else { 52 };
    // Hex has few letters to judge by, and may have none.
    let is_hex = sample.len() >= 24 && Alphabet::UUID.spells(sample) && sample.iter().any(u8::is_ascii_digit);
    (is_hex || oddness(sample) >= needed) && !is_location(sample) && !is_placeholder(sample) && !is_everyday(sample)
}

/// Whether a value in a password's place could be a real one, chosen by a person or not.
pub fn could_be_password(value: &[u8]) -> bool {
    value.len() >= 4 && !is_placeholder(value) && !is_everyday(value)
}
