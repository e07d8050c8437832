//! An entry as it is written in TOML.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, value};
use serde::{Deserialize, Deserializer};

use super::vocabulary::{Language, Prints, Syntax};

pub struct Program {
    /// The name of its file.
    pub family: String,
    pub names: Vec<String>,
    pub entry: Entry,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub also: String,
    pub like: Option<String>,
    pub does: Option<String>,
    pub args: Option<String>,
    pub default: Option<String>,
    pub prints: Option<Prints>,
    pub language: Option<Language>,
    pub syntax: Option<Syntax>,
    #[serde(deserialize_with = "nested")]
    pub when: BTreeMap<String, Entry>,
    #[serde(deserialize_with = "nested")]
    pub sub: BTreeMap<String, Entry>,
    pub settings: String,
    pub caches: String,
    pub logins: String,
    pub allow: Vec<String>,
    pub deny: Vec<String>,
    /// Flags that take no value.
    pub switch: String,
    /// Every other key is a list of roles, and its value the flags that take such values.
    #[serde(flatten)]
    pub flags: BTreeMap<String, String>,
}

impl Program {
    pub fn new(family: &str, key: &str, entry: Entry) -> Self {
        Self { family: family.into(), names: entry.names(key), entry }
    }

    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    /// A template is only there for other entries to be like.
    pub fn is_template(&self) -> bool {
        self.name().starts_with('_')
    }

    pub fn error(&self, message: impl std::fmt::Display) -> String {
        format!("{}/{}.toml: {}: {message}", super::DATA, self.family, self.name())
    }
}

impl Entry {
    pub fn names(&self, key: &str) -> Vec<String> {
        key.split_whitespace().chain(self.also.split_whitespace()).map(String::from).collect()
    }

    /// This entry and all that are nested in it.
    pub fn family(&self) -> Vec<&Self> {
        let nested = self.when.values().chain(self.sub.values());
        [self].into_iter().chain(nested.flat_map(Self::family)).collect()
    }
}

/// A word of the vocabulary. The error lists those that there are.
pub fn term<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    T::deserialize(word.into_deserializer()).map_err(|error: value::Error| error.to_string())
}

/// A nested entry that has nothing but `does` may be written as that string.
fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Entry>, D::Error> {
    let entry = |value| match value {
        toml::Value::String(does) => Ok(Entry { does: Some(does), ..Entry::default() }),
        table => table.try_into().map_err(D::Error::custom),
    };
    toml::Table::deserialize(deserializer)?.into_iter().map(|(key, value)| Ok((key, entry(value)?))).collect()
}
