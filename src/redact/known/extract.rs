//! Picks the secrets among the values of a hidden file or a variable.
//!
//! A value that is picked is masked wherever it turns up, so `development` and `us-east-1` must not be.

use percent_encoding::percent_decode_str;

use super::assignments::{self, Assignment};
use crate::{
    paths,
    redact::{
        alphabet::{Alphabet, after},
        judge,
        names::{self, Promise},
        scan,
    },
};

const SHORTEST_SECRET: usize = 6;

/// The last words of names whose values configure a program, and turn up in its source and logs too.
const SETTINGS: &str = "env environment stage level region zone location model engine driver adapter backend strategy \
    connection db database schema table bucket queue topic channel index collection namespace project app service \
    hostname hosts server origin origins domains port base root home folder module class image tag branch repo org \
    locale lang language tz timezone from to sender subject description options opts flags args agent store storage \
    issuer audience realm scopes role profile theme target command cmd registry llm embedding embeddings deployment \
    worker cookie log feature features cache release commit revision pythonpath classpath encoding encoder \
    hasher mechanism route tokenizer debug";

const REMARKS: &str = "note todo fixme see usage example docs warning default format source";

pub fn secrets_of_file(path: &str, text: &str) -> Vec<String> {
    let mut secrets = self_evident(text);
    if text.trim_start().starts_with("-----BEGIN ") {
        return secrets;
    }
    let file_name = paths::name(path).to_ascii_lowercase();
    let is_dotenv = file_name.contains(".env") || file_name.contains(".vars");
    let assignments = assignments::parse(text);
    for Assignment { name, value, is_quoted } in &assignments {
        // Some loaders take any `#` for the start of a comment, and some turn escapes into characters.
        let other_reading = match is_quoted {
            true => value.replace("\\n", "\n").replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\"),
            false => value.split('#').next().unwrap_or_default().to_owned(),
        };
        // `# Note: …` is a remark.
        let is_dotenv = is_dotenv && (is_generated(value) || !judge::is_listed(REMARKS, name.as_bytes()));
        for line in other_reading.lines().chain(value.lines().filter(|line| !line.contains("\\n"))) {
            pick(name, line.trim(), is_dotenv, &mut secrets);
        }
    }
    for line in text.lines().map(str::trim) {
        if file_name == ".pgpass" {
            pick("password", line.splitn(5, ':').nth(4).unwrap_or_default(), false, &mut secrets);
        } else if Alphabet::TOKEN.spells(line.as_bytes()) && !line.trim_end_matches('=').contains('=') {
            // A file may be nothing but a key, as Rails' `master.key` is.
            secrets.extend(is_generated(line).then(|| line.to_owned()));
        }
    }
    // `POSTGRES_PASSWORD=shop_dev` beside `POSTGRES_DB=shop_dev` is the project's name, and so is a word of a variable's.
    let settings: Vec<_> = assignments.iter().filter(|assignment| is_setting(assignment.name)).take(64).collect();
    let named: Vec<_> =
        assignments.iter().take(64).flat_map(|assignment| judge::words(assignment.name.as_bytes())).collect();
    let is_name = |secret: &str| {
        settings.iter().any(|setting| setting.value == secret)
            || named.iter().any(|word| word.eq_ignore_ascii_case(secret.as_bytes()))
    };
    secrets.retain(|secret| is_generated(secret) || !is_name(secret));
    secrets
}

pub fn secrets_of_variable(name: &str, value: &str) -> Vec<String> {
    // Most variables are short or hold paths, and all are looked at before the first verdict.
    if value.len() < SHORTEST_SECRET || value.starts_with('/') && judge::is_location(value.as_bytes()) {
        return Vec::new();
    }
    let mut secrets = self_evident(value);
    if names::promise(name.as_bytes()).is_some() {
        value.lines().for_each(|line| pick(name, line.trim(), false, &mut secrets));
    } else if name.ends_with("_HEADERS") {
        secrets.extend(generated_parts(value));
    }
    secrets
}

pub fn is_credential_variable(name: &str, value: &str) -> bool {
    !secrets_of_variable(name, value).is_empty()
}

/// Whether a line reads as that of a `.env` file, with a value that a machine made and that is no setting.
pub fn assigns_generated(line: &str) -> bool {
    let Some((name, value)) = line.trim_start_matches("export ").split_once('=') else { return false };
    let is_variable = name.len() > 1 && is_constant(name);
    let value = value.split(' ').next().unwrap_or_default().trim_matches(['"', '\'']);
    is_variable && Alphabet::TOKEN.spells(value.as_bytes()) && is_generated(value) && !is_setting(name)
}

/// What the scan finds. A password in a URL is also taken as the program that uses it sees it.
fn self_evident(text: &str) -> Vec<String> {
    let mut secrets = Vec::new();
    for found in scan::find(text.as_bytes()).iter().filter_map(|found| text.get(found.range.clone())) {
        let readings = [found.into(), percent_decode_str(found).decode_utf8_lossy()];
        secrets.extend(readings.into_iter().filter(|secret| is_distinctive(secret, 8)).map(String::from));
    }
    secrets
}

/// In a `.env` file, any value is taken to be private unless its name or its looks say otherwise.
fn pick(name: &str, value: &str, is_dotenv: bool, secrets: &mut Vec<String>) {
    let fallback = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')?.split_once(":-"));
    let value = fallback.map_or(value, |(_, fallback)| fallback);
    let bytes = value.as_bytes();
    if let Some((_, address)) = value.split_once("://") {
        let parts = address.split(['/', '?', '&', '=']).skip(1);
        secrets.extend(parts.filter(|part| is_dotenv && is_generated(part)).map(String::from));
        return;
    }
    let promise = names::promise(name.as_bytes()).filter(|_| !is_setting(name));
    if promise.is_some() || is_dotenv && !is_setting(name) {
        secrets.extend(generated_parts(value));
    }
    let is_reference = value.strip_prefix('$').is_some_and(|name| name.contains('_') && is_constant(name));
    let is_unfilled = value.contains("${") || is_reference || judge::is_placeholder(bytes) && !is_varied(value);
    let is_structure = value.starts_with("-----") || value.starts_with(['{', '[', '"']) && value.contains("\":");
    if is_unfilled || is_structure || judge::is_location(bytes) || judge::is_everyday(bytes) {
        return;
    }
    let is_secret = match promise {
        Some(_) if names_a_slot(name) && is_identifier(value) => false,
        Some(Promise::Password) => is_distinctive(value, 8),
        Some(_) => is_distinctive(value, 10),
        None if !is_dotenv => false,
        None if is_generated(value) || is_recovery_phrase(value) => true,
        None if value.len() < 12 || value.contains([' ', ',']) || judge::is_address(bytes) => false,
        None if configures(name) || is_identifier(value) => false,
        None => is_varied(value) || value.contains(char::is_alphabetic) && judge::words(bytes).count() >= 3,
    };
    secrets.extend(is_secret.then(|| value.to_owned()));
}

/// The keys in a list, a login, a header or JSON, which a program uses one at a time.
fn generated_parts(value: &str) -> impl Iterator<Item = String> {
    let after_user =
        value.split_once('/').filter(|(user, _)| user.len() >= 4 && Alphabet::LOWER.spells(user.as_bytes()));
    let parts = after_user.map_or(value, |(_, rest)| rest).split([',', ';', ':', '=', ' ', '"', '\'', '{', '}', '|']);
    let is_key = move |part: &&str| part.len() + 2 < value.len() && part.len() >= 16 && is_generated(part);
    parts.filter(is_key).map(String::from)
}

fn is_recovery_phrase(value: &str) -> bool {
    let words = || value.split(' ');
    words().count() >= 12 && words().all(|word| word.len() >= 3 && Alphabet::LOWER.spells(word.as_bytes()))
}

fn is_constant(name: &str) -> bool {
    name.bytes().all(|byte| byte == b'_' || Alphabet::UPPER.has(byte))
}

/// Words joined as in code, a path or `host:port`. People join those of a passphrase with dashes.
fn is_identifier(value: &str) -> bool {
    let is_plain = value.bytes().all(|byte| Alphabet::DOTTED.has(byte) || b"/:".contains(&byte));
    let has_year = || judge::words(value.as_bytes()).any(|word| word.len() == 4 && word[0].is_ascii_digit());
    is_plain
        && (value.contains(['/', ':']) || value.contains(['_', '.']) && !has_year())
        && judge::oddness(value.as_bytes()) < 45
}

/// `SESSION_KEY` and `AUTH_FLOW` may say where or how a secret is kept.
fn names_a_slot(name: &str) -> bool {
    let words: Vec<_> = judge::words(name.as_bytes()).collect();
    match words[..] {
        [.., place, last] if last.eq_ignore_ascii_case(b"key") => {
            judge::is_listed("session storage cookie token user", place)
        }
        [.., last] => judge::is_listed("flow grant scheme", last),
        [] => false,
    }
}

/// Like [`is_setting`], by any word: `KAFKA_TOPIC_ORDERS`, `MODEL_ID`.
fn configures(name: &str) -> bool {
    judge::words(name.as_bytes()).any(|word| {
        judge::is_listed(SETTINGS, word) && !judge::is_listed("db database app service root store", word)
            || judge::is_listed("host user name group network container runner instance date", word)
    }) || is_setting(name)
}

fn is_setting(name: &str) -> bool {
    judge::words(name.as_bytes()).last().is_some_and(|word| {
        judge::is_listed(SETTINGS, word) || judge::is_listed(names::ABOUT, word) && !judge::is_listed("code id", word)
    })
}

/// Whether a value is unlikely to turn up by chance. Letters alone or digits alone need `least_plain` of them.
fn is_distinctive(value: &str, least_plain: usize) -> bool {
    value.len() >= if is_varied(value) { SHORTEST_SECRET } else { least_plain } && !judge::is_filler(value.as_bytes())
}

fn is_varied(value: &str) -> bool {
    value.contains(char::is_alphabetic) && value.contains(|c: char| c.is_ascii_digit() || "!#$%&*+?@^".contains(c))
}

fn is_generated(value: &str) -> bool {
    let sample = after(value.as_bytes(), 0, judge::SAMPLE);
    let has_long_part = sample.split(|byte| b"-_.:".contains(byte)).any(|part| part.len() >= 12);
    has_long_part && judge::is_random(sample, 12)
}
