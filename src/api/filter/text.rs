//! Plain text in, findings out, and the upkeep of the known values.

use std::fmt::Write;

use crate::{
    api::Guard,
    redact::{Effort, LONGEST_RESULT, Redactor},
};

/// A larger input buffer is given back after use.
const KEPT_INPUT: usize = 1 << 20;

impl Guard {
    /// An input buffer of `length` bytes. `None` past the limit on results.
    pub fn input(&mut self, length: usize) -> Option<&mut [u8]> {
        let input = Some(&mut self.filter.input).filter(|_| length <= LONGEST_RESULT)?;
        if input.len() < length {
            // The old one goes first, so that its room can be used again.
            drop(std::mem::take(input));
            *input = vec![0; length];
        }
        Some(&mut input[..length])
    }

    /// Lends out the first `length` bytes of the input buffer.
    pub fn with_input<T>(&mut self, length: usize, action: impl FnOnce(&mut Self, &[u8]) -> T) -> T {
        let input = std::mem::take(&mut self.filter.input);
        let answer = action(self, input.get(..length).unwrap_or_default());
        if input.len() <= KEPT_INPUT {
            self.filter.input = input;
        }
        answer
    }

    /// The secrets in UTF-8 text, as a JSON list of `[start, end, mask, kind]`, or `None` if there are none.
    ///
    /// Offsets count UTF-16 units, so that the glue can cut its own string and nothing has to be decoded.
    /// The further lines of a secret have no kind.
    pub fn find_secrets(&mut self, text: &[u8]) -> Option<String> {
        let findings = self.filter.redactor(&*self.files).find(text);
        let (mut byte, mut unit) = (0, 0);
        let mut units_to = |end: usize| {
            unit += utf16_length(&text[std::mem::replace(&mut byte, end)..end]);
            unit
        };
        let mut json = String::new();
        for found in &findings {
            let (start, end) = (units_to(found.range.start), units_to(found.range.end));
            let (opening, kind) =
                (if json.is_empty() { '[' } else { ',' }, if found.continues { "" } else { found.kind });
            let _ = write!(json, r#"{opening}[{start},{end},"{}","{kind}"]"#, found.mask());
        }
        (!json.is_empty()).then(|| json + "]")
    }

    /// Looks for hidden files that are new or have changed, in all of the workspace.
    pub fn refresh_known_values(&mut self) {
        self.filter.redactor.get(&*self.files).refresh_with(Effort::USUAL, &*self.files);
    }

    pub fn learn_variable(&mut self, name: &str, value: &str) {
        self.redactor().learn_variable(name, value);
    }

    pub fn watch_hidden(&mut self, path: &str) {
        self.redactor().watch(path);
    }

    /// The next value that was learnt. The glue keeps them all, so that they stay masked after a trap.
    pub fn next_known_value(&mut self) -> Option<String> {
        let value = self.filter.redactor.get(&*self.files).known_values().get(self.filter.handed_out)?;
        self.filter.handed_out += 1;
        Some(value.clone())
    }

    pub fn known_values_owner(&self) -> &str {
        &self.scope.workspace
    }

    pub fn recall_known_value(&mut self, value: &str) {
        self.redactor().recall(value);
    }

    fn redactor(&mut self) -> &mut Redactor {
        self.filter.redactor.get(&*self.files)
    }
}

fn utf16_length(utf8: &[u8]) -> usize {
    let units = |byte: &u8| usize::from(byte & 0xc0 != 0x80) + usize::from(*byte >= 0xf0);
    utf8.chunks(256).map(|chunk| if chunk.is_ascii() { chunk.len() } else { chunk.iter().map(units).sum() }).sum()
}
