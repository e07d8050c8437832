//! Makes up tokens for tests, so that no whole one is committed.

use serde_json::json;

use super::{Redactor, alphabet::Alphabet};
use crate::{ports::MemoryFiles, settings::Scope};

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Puts random characters in place of each `{alphabet:count}`. Other braces stay.
    pub fn fill(&mut self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let slot = part.split_once('}').and_then(|(slot, rest)| {
                let (name, count) = slot.split_once(':')?;
                Some((name, count.parse().ok()?, rest))
            });
            match slot {
                Some((name, count, rest)) => text += &(self.run(name, count) + rest),
                None => text.extend(["{", part]),
            }
        }
        text
    }

    fn run(&mut self, alphabet: &str, count: usize) -> String {
        let members: Vec<char> = match alphabet {
            "uuid" => return self.fill("{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}"),
            "hex" => "0123456789abcdef".chars().collect(),
            name => {
                (b'!'..=b'~').filter(|&byte| byte != b'=' && Alphabet::named(name).has(byte)).map(char::from).collect()
            }
        };
        (0..count).map(|_| self.pick(&members)).collect()
    }
}

/// A redactor for the workspace `/ws`, which has read its hidden files.
pub fn redactor(files: &MemoryFiles) -> Redactor {
    let mut redactor = Redactor::new(&Scope::example(json!({}), files));
    redactor.refresh(files);
    redactor
}
