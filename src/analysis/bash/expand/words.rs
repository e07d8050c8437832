//! The steps of expansion, in bash's order: braces, `~`, substitutions, splitting and wildcards.

use std::{borrow::Cow, rc::Rc};

use super::{
    braces, choices,
    fields::{Fields, Piece},
    operators,
};
use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{
            Field, Flow, State,
            holes::{self, ANY, NAME},
        },
    },
    paths::{self, glob},
    shell::{self, Expansion, Item, Kind, Operator, Part, Word},
};

/// What a field counts as, besides its bytes.
const FIELD_WORK: usize = 16;

impl Interpreter<'_> {
    pub fn fields(&mut self, words: &[Word], state: &mut State) -> Vec<Field> {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            let first = fields.len();
            self.push_fields(word, state, &mut fields);
            self.spend(fields[first..].iter().map(|field| FIELD_WORK + field.text.len()).sum());
        }
        fields
    }

    fn push_fields(&mut self, word: &Word, state: &mut State, fields: &mut Vec<Field>) {
        if word.parts.is_empty() && !word.text.bytes().any(|byte| b"*?[({~".contains(&byte)) {
            return fields.push(Field::new(word.text));
        }
        let parts = parts_of(word);
        let has_braces = parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')));
        let mut pieces = Vec::new();
        let choices = if has_braces { braces::expand(&parts, &mut |work| self.spend(work)) } else { Vec::new() };
        for parts in choices.iter().map(Vec::as_slice).chain((!has_braces).then_some(&*parts)) {
            let mut builder = Fields::split_at(state.separators());
            self.push_parts(parts, word.is_assignment(), state, &mut builder);
            pieces.extend(builder.into_pieces());
        }
        let mut written: Option<Rc<str>> = None;
        let mut push = |text: String| {
            let written = (!holes::is_exact(&text)).then(|| written.get_or_insert_with(|| word.text.into()).clone());
            fields.push(Field { text, written });
        };
        for Piece { text, pattern } in pieces {
            match pattern.filter(|pattern| glob::is_pattern(pattern)) {
                Some(pattern) => self.expand_pattern(&pattern, text, state).into_iter().for_each(&mut push),
                None => push(text),
            }
        }
    }

    /// A word that is neither split nor matched against files, as in an assignment.
    pub fn text(&mut self, word: &Word, state: &mut State) -> String {
        self.whole(&parts_of(word), word.is_assignment(), state).text
    }

    pub(super) fn whole(&mut self, parts: &[Part], is_assignment: bool, state: &mut State) -> Piece {
        let mut builder = Fields::default();
        self.push_parts(parts, is_assignment, state, &mut builder);
        builder.into_whole()
    }

    pub(super) fn pattern(&mut self, parts: &[Part], state: &mut State) -> String {
        let Piece { text, pattern } = self.whole(parts, false, state);
        pattern.unwrap_or_else(|| glob::escape(&text).into_owned())
    }

    /// Whether `subject` matches the pattern in `word`, if that can be told.
    pub fn matches(&mut self, word: &Word, subject: &str, state: &mut State) -> Option<bool> {
        let pattern = self.pattern(&parts_of(word), state);
        let is_plain = holes::is_exact(subject) && operators::is_plain(&pattern);
        let is_known = is_plain && !state.has_option("nocasematch") && self.spend(pattern.len() * subject.len() / 8);
        (is_known || pattern == "*").then(|| glob::matches(&pattern, subject))
    }

    /// Expands text as the body of a here-document.
    pub fn template(&mut self, text: &str, state: &mut State) -> String {
        let expanded = match shell::parse_template(text) {
            Ok(parts) => self.nested(|this| {
                this.frame.offset = None;
                this.whole(&parts, false, state).text
            }),
            Err(error) => {
                self.refuse(&error, text);
                None
            }
        };
        expanded.unwrap_or_else(|| ANY.into())
    }

    pub(super) fn push_parts(&mut self, parts: &[Part], is_assignment: bool, state: &mut State, fields: &mut Fields) {
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Bare(text) if text.contains('~') => {
                    let may_end = parts.get(index + 1).is_none_or(|next| matches!(next, Part::Bare(_)));
                    self.push_with_tildes(text, index == 0, is_assignment, may_end, state, fields);
                }
                Part::Bare(text) => fields.push_bare(text),
                Part::Quoted(text) => fields.push_quoted(text),
                Part::Expansion { expansion, quoted } => {
                    self.nested(|this| this.push_expansion(expansion, *quoted, state, fields));
                }
            }
        }
    }

    /// `~` counts at the start of a word, and in an assignment after `=` and `:`. Nothing quoted may follow it directly.
    fn push_with_tildes(
        &self,
        text: &str,
        at_start: bool,
        is_assignment: bool,
        may_end: bool,
        state: &State,
        fields: &mut Fields,
    ) {
        for (index, piece) in text.split_inclusive(|letter| is_assignment && matches!(letter, '=' | ':')).enumerate() {
            let end = piece.find(['/', ':']).or(may_end.then_some(piece.len()));
            match end.filter(|_| (at_start || index > 0) && piece.starts_with('~')) {
                Some(end) => {
                    fields.push_quoted(&self.tilde(&piece[1..end], state));
                    fields.push_bare(&piece[end..]);
                }
                None => fields.push_bare(piece),
            }
        }
    }

    pub fn tilde(&self, user: &str, state: &State) -> String {
        let home = &self.scope.home;
        match user {
            "" => state.text("HOME").unwrap_or(home).into(),
            "+" => state.dir.to_string(),
            "-" => state.text("OLDPWD").map_or(ANY.into(), String::from),
            _ if !user.starts_with(char::is_alphabetic) && user.trim_matches(['+', '-']).parse::<u8>().is_ok() => {
                ANY.into()
            }
            _ if user == paths::name(home) => home.clone(),
            "root" => "/root".into(),
            _ if user.contains(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter)) => {
                format!("~{user}")
            }
            _ => paths::join(paths::parent(home).filter(|dir| *dir != "/").unwrap_or("/home"), user),
        }
    }

    fn push_expansion(&mut self, expansion: &Expansion, quoted: bool, state: &mut State, fields: &mut Fields) {
        let text = match expansion {
            Expansion::Parameter(parameter) => return self.push_parameter(parameter, quoted, state, fields),
            Expansion::Command(list) => self.substitute(list, state),
            Expansion::Backquoted(text) => {
                self.substitution(state, &mut |this, state| this.source_text(text, None, vec![state]))
            }
            Expansion::Arithmetic(expression) => {
                self.arithmetic(expression, state);
                NAME.into()
            }
            Expansion::Process { list, is_written } => {
                if *is_written {
                    self.frame.input = Input::unknown();
                }
                let printed = self.substitute(list, state);
                self.disk.add_pipe(printed)
            }
            Expansion::Array(words) => {
                let items: Vec<_> =
                    self.fields(words, state).iter().map(|field| shell::quote(&field.text).into_owned()).collect();
                format!("({})", items.join(" "))
            }
        };
        if self.spend(text.len()) {
            fields.push_expanded(text.trim_end_matches('\n'), quoted);
        }
    }

    /// Bash turns `set -e` off in a substitution.
    fn substitution(&mut self, state: &mut State, inner: &mut dyn FnMut(&mut Self, State) -> Flow) -> String {
        self.in_copy(state, true, &mut |this, mut state| {
            if state.has_option("errexit") && !state.has_option("inherit_errexit") {
                state.set_option("errexit", false);
            }
            inner(this, state)
        })
    }

    fn substitute(&mut self, list: &[Item], state: &mut State) -> String {
        if let Some(choice) = choices::take_choice(list, state) {
            return choice;
        }
        let printed = self.substitution(state, &mut |this, state| this.list(list, vec![state]));
        // `$(<file)` is the file's text.
        let only_reads = matches!(list, [item] if matches!(&item.command.kind, Kind::Simple { words, .. } if words.is_empty())
            && item.command.redirects.iter().any(|redirect| matches!(redirect.operator, Operator::Read)));
        if only_reads { ANY.into() } else { printed }
    }
}

pub(super) fn parts_of<'w, 'a>(word: &'w Word<'a>) -> Cow<'w, [Part<'a>]> {
    if word.parts.is_empty() { vec![Part::Bare(word.text)].into() } else { word.parts.as_slice().into() }
}
