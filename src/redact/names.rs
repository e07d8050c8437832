//! What the name of a variable, field or option says about its value.

use super::{
    alphabet::before,
    judge::{is_listed, words},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    /// Plain `key`, which is more often a map's.
    BareKey,
    /// `stripeKey`, `MAPS_KEY`.
    SomeKey,
    /// `api_key`, `authToken`, `CLIENT_SECRET`.
    Secret,
    /// `JWT_SECRET`, `secret_key`: often made by a machine, but people choose some.
    Phrase,
    /// People choose these, so the value need not look random.
    Password,
}

/// After a secret-like word, these name something about the secret.
pub const ABOUT: &str = "id ids name names path file filename dir url uri endpoint host type kind hash digest sha md \
    fingerprint thumbprint checksum length len size count prefix suffix header field param label version arn ref \
    algorithm alg alphabet chars charset pattern regex format address sock provider method mode policy scope user \
    username email domain expiry expires ttl timeout error message text title hint placeholder code codes map \
    json js ts css html";

/// Before `key` or `token`, these say that it grants nothing.
const HARMLESS: &str = "public pub publishable site host primary foreign cache sort partition row object routing \
    idempotency lookup unique index storage translation message page next continuation cancellation sync \
    websocket gpg pgp meta hot short blob";

const GRANTING: &str = "api access secret private priv auth app application account client consumer license master \
    admin service signing encryption session subscription shared preshared deploy write server unseal recovery";

/// Before `pass`, these make it a round of work or a filter.
const ROUNDS: &str = "first second third last next final single multi one two render compute compiler low high band";

/// A name that starts so is a test's, and its value made up.
const MADE_UP: &str = "want fake dummy mock example wrong invalid";

pub fn promise(name: &[u8]) -> Option<Promise> {
    let mut promise = None;
    let mut previous: &[u8] = b"";
    let mut is_public = false;
    for word in words(name) {
        if previous.is_empty() && is_listed(MADE_UP, word) && name[0].is_ascii_lowercase() {
            return None;
        }
        promise = match promise_of_word(word, previous) {
            Some(Promise::Secret) if promise == Some(Promise::Phrase) && word.eq_ignore_ascii_case(b"key") => promise,
            Some(Promise::BareKey | Promise::SomeKey) if promise >= Some(Promise::Secret) => Some(Promise::Secret),
            Some(found) => Some(found),
            None if promise.is_none() || word[0].is_ascii_digit() => promise,
            None if is_listed(ABOUT, word) => None,
            None => promise.min(Some(Promise::Secret)),
        };
        is_public |= is_listed("public publishable", word);
        previous = word;
    }
    promise.filter(|&promise| !is_public || promise >= Promise::Secret && !previous.eq_ignore_ascii_case(b"key"))
}

fn promise_of_word(word: &[u8], previous: &[u8]) -> Option<Promise> {
    // The qualifier of `key` in `apikey` is in the word itself, and in `api_key` it is the word before.
    let qualifier = |ending: &str| {
        let stem = &word[..word.len().checked_sub(ending.len())?];
        let ends_so = before(word, word.len(), ending.len()).eq_ignore_ascii_case(ending.as_bytes());
        ends_so.then_some(if stem.is_empty() { previous } else { stem })
    };
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| qualifier(ending).is_some());
    if let Some(qualifier) = qualifier("key") {
        return match qualifier {
            _ if qualifier.is_empty() || is_listed("self this", qualifier) => Some(Promise::BareKey),
            _ if is_listed(HARMLESS, qualifier) => None,
            _ if is_listed(GRANTING, qualifier) => Some(Promise::Secret),
            _ => Some(Promise::SomeKey),
        };
    }
    if let Some(qualifier) = qualifier("keys").or_else(|| qualifier("seed")) {
        return (is_listed(GRANTING, qualifier) || is_listed("otp totp mfa wallet", qualifier))
            .then_some(Promise::Secret);
    }
    if let Some(qualifier) = qualifier("salt") {
        // Published test vectors are full of plain `salt`.
        let is_secret =
            word == b"SALT" || is_listed(GRANTING, qualifier) || is_listed("hash password token cookie", qualifier);
        return Some(if is_secret { Promise::Secret } else { Promise::BareKey });
    }
    if let Some(qualifier) = qualifier("token").or_else(|| qualifier("tokens")) {
        return (!is_listed(HARMLESS, qualifier)).then_some(Promise::Secret);
    }
    if let Some(qualifier) = qualifier("pass") {
        return (!is_listed(ROUNDS, qualifier) && !ends_with(&["compass", "ypass"])).then_some(Promise::Password);
    }
    if ends_with(&["password", "passwd", "passphrase", "passcode", "pwd"])
        || is_listed("pw psk rootpw bindpw adminpw dbpw userpw masterauth", word)
    {
        return (!is_listed("oldpwd", word)).then_some(Promise::Password);
    }
    if ends_with(&["secret"]) {
        return Some(Promise::Phrase);
    }
    let is_secret = ends_with(&["secrets", "credential", "credentials", "creds", "auth", "authorization", "bearer"]);
    (is_secret || is_listed("pat pepper mnemonic", word)).then_some(Promise::Secret)
}

impl Promise {
    pub fn kind(self) -> &'static str {
        if self == Self::Password { "password" } else { "secret" }
    }
}
