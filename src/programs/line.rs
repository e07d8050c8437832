//! Sorts the words of a command line into subcommands, flags and operands.

use super::form::Form;
use super::table::{Entry, Named};
use super::vocabulary::{Does, Role, Syntax};
use super::{Arg, Flag, Value};

/// No entry has a command, script or entry file later than this among its operands.
const LAST_TAKEOVER: usize = 3;
/// A subcommand may be like its own program, and so nest without end: `pnpm recursive recursive …`.
const DEEPEST_SUBCOMMAND: usize = 4;

pub struct Line<'a> {
    pub args: &'a [Arg<'a>],
    pub program: &'static Entry,
    pub private_copy: bool,
    /// The subcommands that were recognised, with the index of each one's word.
    pub subcommands: Vec<(usize, &'static Entry)>,
    pub flags: Vec<Flag>,
    pub flag_values: Vec<FlagValue>,
    pub variables: Vec<Value>,
    pub operands: Vec<Value>,
    /// How many operands came before `--`.
    pub before_separator: Option<usize>,
    next: usize,
    flags_ended: bool,
}

pub struct FlagValue {
    /// An index into the line's flags.
    pub flag: usize,
    pub role: Role,
    pub value: Value,
}

impl<'a> Line<'a> {
    /// `first` is the index of the word after the program's name.
    pub fn parse(named: Named, args: &'a [Arg<'a>], first: usize) -> Self {
        let mut line = Self {
            args,
            program: named.entry,
            private_copy: named.private_copy,
            subcommands: Vec::new(),
            flags: Vec::new(),
            flag_values: Vec::new(),
            variables: Vec::new(),
            operands: Vec::new(),
            before_separator: None,
            next: first,
            flags_ended: false,
        };
        if line.program.syntax() == Some(Syntax::Tar) {
            line.dashless_cluster();
        }
        while let Some(index) = line.take_word() {
            if line.flags_ended || !line.flag(index) {
                line.operand(index);
            }
        }
        line
    }

    /// The innermost subcommand, or the program.
    pub fn entry(&self) -> &'static Entry {
        self.subcommands.last().map_or(self.program, |&(_, entry)| entry)
    }

    pub fn text(&self, value: Value) -> &'a str {
        value.of(self.args).text
    }

    /// The flags that the innermost subcommand sees.
    pub fn visible_flags(&self) -> impl Iterator<Item = &Flag> {
        let hides_own = self.hides_program_flags();
        self.flags.iter().filter(move |flag| !hides_own || flag.depth > 0)
    }

    fn hides_program_flags(&self) -> bool {
        !self.subcommands.is_empty() && self.program.syntax() == Some(Syntax::Leading)
    }

    fn take_word(&mut self) -> Option<usize> {
        let index = self.next;
        (index < self.args.len()).then(|| {
            self.next += 1;
            index
        })
    }

    fn roles_of(&self, flag: &str) -> Option<&'static [Role]> {
        let program = (!self.hides_program_flags()).then_some(self.program);
        self.subcommands.iter().rev().map(|&(_, entry)| entry).chain(program).find_map(|entry| entry.roles_of(flag))
    }

    /// Takes the word as one or more flags, if that is what it is.
    fn flag(&mut self, index: usize) -> bool {
        let Arg { text, complete } = self.args[index];
        if text == "--" && complete {
            self.flags_ended = true;
            self.before_separator = Some(self.operands.len());
            return true;
        }
        let (name, attached) = match text.split_once('=') {
            Some((name, _)) => (name, Some(Value::Word { index, skip: name.len() + 1 })),
            None => (text, None),
        };
        let syntax = self.entry().syntax().or(self.program.syntax());
        if !text.starts_with('-') || text == "-" {
            // `of=file` for dd, `+o name` for a shell, `+nightly` for cargo.
            let name = if attached.is_some() { &text[..=name.len()] } else { name };
            let listed = (attached.is_some() || text.starts_with('+')) && self.roles_of(name).is_some();
            let is_flag = listed || (text.starts_with('+') && self.entry().has_subcommands());
            if is_flag {
                self.add_flag(name, attached);
            }
            return is_flag;
        }
        if name.starts_with("--") {
            let owner = match syntax {
                Some(Syntax::Gnu | Syntax::Tar) => Some(self.program),
                Some(Syntax::Leading) => self.subcommands.first().map(|&(_, subcommand)| subcommand),
                _ => None,
            };
            let long = owner.filter(|_| self.roles_of(name).is_none()).and_then(|owner| owner.long_flag(name));
            self.add_flag(long.filter(|_| name.len() > 2).unwrap_or(name), attached);
        } else if name.len() > 2 && self.roles_of(name).is_some() {
            self.add_flag(name, attached);
        } else if syntax == Some(Syntax::Words) {
            match text.split_at_checked(2) {
                Some((letter, path)) if path.starts_with(['/', '.']) || (path.is_empty() && !complete) => {
                    self.add_flag(letter, Some(Value::Word { index, skip: 2 }));
                }
                _ => self.add_flag(name, attached),
            }
        } else {
            self.cluster(index);
        }
        true
    }

    fn cluster(&mut self, index: usize) {
        let Arg { text, complete } = self.args[index];
        for (at, letter) in text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let skip = at + letter.len_utf8();
            let takes_value = self.roles_of(&name).is_some_and(|roles| !roles.is_empty());
            if takes_value && (skip < text.len() || !complete) {
                return self.add_flag(&name, Some(Value::Word { index, skip }));
            }
            self.add_flag(&name, None);
        }
    }

    /// Each letter that takes a value takes the next word.
    fn dashless_cluster(&mut self) {
        let Some(first) = self.args.get(self.next).filter(|first| first.complete && !first.text.starts_with('-'))
        else {
            return;
        };
        self.next += 1;
        for letter in first.text.chars() {
            self.add_flag(&format!("-{letter}"), None);
        }
    }

    fn add_flag(&mut self, name: &str, mut attached: Option<Value>) {
        let mut flag = Flag { name: name.into(), value: attached, depth: self.subcommands.len() };
        for &role in self.roles_of(name).unwrap_or_default() {
            let Some(value) = attached.take().or_else(|| self.detached_value(role)) else { break };
            flag.value.get_or_insert(value);
            self.flag_values.push(FlagValue { flag: self.flags.len(), role, value });
            match role {
                Role::Module => self.flags_ended = true,
                Role::Command | Role::Tool => self.next = self.args.len(),
                _ => {}
            }
        }
        self.flags.push(flag);
    }

    fn detached_value(&mut self, role: Role) -> Option<Value> {
        if role == Role::Suffix {
            // BSD's sed wants its suffix as a word of its own, where GNU's would take that for the script.
            let Arg { text, complete } = *self.args.get(self.next)?;
            let script_is_to_come = self.operands.is_empty() && self.flag_values.is_empty();
            let is_suffix = text.is_empty() || (script_is_to_come && text.starts_with('.') && !text.contains('/'));
            if !(complete && is_suffix) {
                return None;
            }
        }
        self.take_word().map(Value::word)
    }

    fn operand(&mut self, index: usize) {
        let Arg { text, complete } = self.args[index];
        let may_be_subcommand = self.operands.is_empty() && self.before_separator.is_none();
        if may_be_subcommand && complete && self.subcommands.len() < DEEPEST_SUBCOMMAND {
            if let Some(subcommand) = self.entry().subcommand(text) {
                return self.subcommands.push((index, subcommand));
            }
            if self.is_value_of_unlisted_flag(index) {
                return;
            }
        }
        if self.operands.len() <= LAST_TAKEOVER {
            let form = Form::of(self);
            if self.operands.is_empty() && form.has_slot(Role::Variable) && text.find('=').is_some_and(|at| at > 0) {
                return self.variables.push(Value::word(index));
            }
            self.flags_ended |= form.takes_over_at(self, self.operands.len());
        }
        self.operands.push(Value::word(index));
    }

    /// In `npm --new-flag value test`, the subcommand is `test`. Git's `value` could be an alias.
    fn is_value_of_unlisted_flag(&self, index: usize) -> bool {
        let entry = self.entry();
        let before = self.args[index - 1].text;
        self.program.syntax() != Some(Syntax::Leading)
            && before.starts_with('-')
            && !before.contains('=')
            && self.roles_of(before).is_none()
            && self.args.get(index + 1).is_some_and(|after| entry.subcommand(after.text).is_some())
            && Form::of(self).does() == [Does::Unknown]
    }
}
