//! Programs, scripts and code that the shell starts.

mod addresses;
mod code;
mod environment;
mod feeds;
mod files;
mod filters;
mod findings;
mod launch;
mod opaque;
mod outputs;
mod scripts;
mod uses;

use std::ops::Range;

use super::values::{Field, State, holes};
use crate::{
    paths,
    programs::{Arg, Invocation, Use, Value, is_listed},
};

/// A program that the table describes, as it is being run.
struct Run<'a> {
    fields: &'a [Field],
    args: &'a [Arg<'a>],
    invocation: &'a Invocation,
    /// The program's own folder and variables, which it may change as it goes.
    state: State,
    /// What the commands that it starts have printed.
    printed: String,
}

impl Run<'_> {
    fn field(&self, value: Value) -> Field {
        match value {
            Value::Fixed(text) => Field::new(text),
            Value::Word { index, skip } => self
                .fields
                .get(index)
                .map(|field| field.with(field.text.get(skip..).unwrap_or_default()))
                .unwrap_or_default(),
        }
    }

    fn joined(&self, values: &[Value], separator: &str) -> String {
        values.iter().map(|&value| self.field(value).text).collect::<Vec<_>>().join(separator)
    }

    /// The last value of any of these flags.
    fn value_of(&self, names: &str) -> Option<String> {
        let flag = self.invocation.flags.iter().rfind(|flag| is_listed(names, &flag.name))?;
        Some(self.field(flag.value?).text)
    }

    fn words(&self, range: &Range<usize>) -> &[Field] {
        self.fields.get(range.clone()).unwrap_or_default()
    }

    fn files_read(&self) -> impl Iterator<Item = Value> {
        self.invocation.uses.iter().filter_map(|one| if let Use::Read(file, _) = one { Some(*file) } else { None })
    }

    /// The program's name and subcommands.
    fn title(&self) -> String {
        let subcommands = self.invocation.subcommands.iter().filter_map(|&index| self.fields.get(index));
        let name = self.fields.first().map(|name| holes::fill(paths::name(&name.text), "…").into_owned());
        subcommands.fold(name.unwrap_or_default(), |title, word| title + " " + &word.shown())
    }
}
