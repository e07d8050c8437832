//! Collects the pieces of a word into fields, keeping track of which wildcards are unquoted.

use std::mem;

use crate::paths::glob;

#[derive(Default)]
pub struct Piece {
    pub text: String,
    /// The same as a pattern, once it has met an unquoted wildcard.
    pub pattern: Option<String>,
}

#[derive(Default)]
pub struct Fields {
    /// The characters at which unquoted expansions are split. `None` where the word stays whole.
    separators: Option<String>,
    done: Vec<Piece>,
    current: Piece,
    /// Quotes make a field even of nothing.
    has_begun: bool,
}

impl Fields {
    pub fn split_at(separators: &str) -> Self {
        Self { separators: Some(separators.into()), ..Self::default() }
    }

    pub fn push_quoted(&mut self, text: &str) {
        self.has_begun = true;
        self.current.text.push_str(text);
        if let Some(pattern) = &mut self.current.pattern {
            pattern.push_str(&glob::escape(text));
        }
    }

    pub fn push_bare(&mut self, text: &str) {
        let Piece { text: so_far, pattern } = &mut self.current;
        if pattern.is_some() || text.contains(['*', '?', '[', '(']) {
            pattern.get_or_insert_with(|| glob::escape(so_far).into_owned()).push_str(text);
        }
        so_far.push_str(text);
        self.has_begun |= !text.is_empty();
    }

    pub fn push_expanded(&mut self, text: &str, quoted: bool) {
        if quoted {
            return self.push_quoted(text);
        }
        let separators = self.separators.take();
        let is_separator = |letter| separators.as_ref().is_some_and(|separators| separators.contains(letter));
        for (index, piece) in text.split(is_separator).enumerate() {
            if index > 0 {
                self.end_field();
            }
            self.push_bare(piece);
        }
        self.separators = separators;
    }

    /// The elements of `$@` or an array, each of which is a field of its own.
    pub fn push_list(&mut self, texts: &[String], quoted: bool) {
        for (index, text) in texts.iter().enumerate() {
            match &self.separators {
                _ if index == 0 => {}
                Some(_) => self.end_field(),
                None => self.push_quoted(" "),
            }
            self.push_expanded(text, quoted);
        }
    }

    fn end_field(&mut self) {
        if mem::take(&mut self.has_begun) {
            self.done.push(mem::take(&mut self.current));
        }
    }

    pub fn into_pieces(mut self) -> Vec<Piece> {
        self.end_field();
        self.done
    }

    /// The one piece of a word that is not split.
    pub fn into_whole(self) -> Piece {
        self.current
    }
}
