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
        let mut follows_space = false;
        for piece in text.split_inclusive(is_separator) {
            let separator = piece.chars().next_back().filter(|&last| is_separator(last));
            self.push_bare(&piece[..piece.len() - separator.map_or(0, char::len_utf8)]);
            if let Some(separator) = separator {
                // Any but white space ends a field even if that is empty.
                let (had_begun, is_space) = (self.has_begun, separator.is_whitespace());
                self.has_begun |= !is_space && !follows_space;
                follows_space = is_space && (had_begun || follows_space);
                self.end_field();
            }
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
