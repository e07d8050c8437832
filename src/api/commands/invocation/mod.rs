//! Reads the words of a terminal command or the line of a slash command.

mod grammar;
#[cfg(test)]
mod tests;

use std::{iter::Peekable, slice};

pub use grammar::Verb;
use grammar::{COMMANDS, Command};

use crate::{
    api::keeper::{Selection, Turn},
    record::text::{one_line, shell_line},
    settings::suggestion,
};

#[derive(Debug, Default, PartialEq)]
pub struct Invocation {
    pub verb: Verb,
    /// The command to check, or the file to migrate.
    pub operand: Option<String>,
    pub selection: Selection,
    pub workspace: Option<String>,
    pub workdir: Option<String>,
    pub profile: Option<String>,
    pub json: bool,
}

/// Why there is nothing to carry out.
#[derive(Debug, PartialEq)]
pub enum Stop {
    /// `--help` or `--version` was asked for, and this is it.
    Shown(String),
    Misuse(String),
}

type Words<'a> = Peekable<slice::Iter<'a, String>>;

impl Invocation {
    pub fn from_words(words: &[String]) -> Result<Self, Stop> {
        let mut invocation = Self::default();
        let mut words = words.iter().peekable();
        while let Some(option) = words.next_if(|word| word.starts_with('-')) {
            invocation.option(None, option, &mut words)?;
        }
        let command = match words.next().map(String::as_str) {
            None => return Err(Stop::Misuse(format!("a command is missing\n\n{}", grammar::help().trim_end()))),
            Some("help") => {
                let topic = words.next().map(|name| find(name)).transpose()?;
                return Err(Stop::Shown(topic.map_or_else(grammar::help, Command::help)));
            }
            Some(name) => find(name)?,
        };
        invocation.verb = command.verb;
        invocation.arguments(command, &mut words)?;
        invocation.validate()?;
        Ok(invocation)
    }

    /// `line` is what was typed after the slash: `undo 3`, `changes --patch`, `guard check git push`.
    pub fn from_slash(line: &str) -> Result<Self, Stop> {
        let (name, rest) = first_word(line);
        let words = |start: &[&str]| Ok(start.iter().map(|&word| word.into()).chain(split(rest)?).collect());
        let words: Result<Vec<String>, Stop> = match (name, first_word(rest)) {
            ("guard", ("", _)) => words(&["status"]),
            ("guard", ("check", command)) if !command.starts_with('-') => Ok(vec!["check".into(), command.into()]),
            ("guard", _) => words(&[]),
            ("changes", ("" | "--patch", "")) => words(&["diff", "--stat", "--turn"]),
            ("changes", _) => words(&["diff", "--stat"]),
            _ => words(&[name]),
        };
        Self::from_words(&words?)
    }

    fn arguments(&mut self, command: &Command, words: &mut Words) -> Result<(), Stop> {
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            if word == "--" {
                operands.extend(words.by_ref().cloned());
            } else if word.starts_with('-') {
                self.option(Some(command), word, words)?;
            } else {
                operands.push(word.clone());
                // In `check rm -rf src` the options are the checked command's own.
                let ours_follow = words.peek().is_some_and(|next| command.options().take(3).any(|name| name == *next));
                if command.verb == Verb::Check && !word.contains(char::is_whitespace) && !ours_follow {
                    operands.extend(words.by_ref().cloned());
                }
            }
        }
        match (command.verb, operands.as_slice()) {
            (_, []) => {}
            (Verb::Check | Verb::Migrate, [only]) => self.operand = Some(only.clone()),
            (Verb::Check, words) => self.operand = Some(shell_line(words)),
            (Verb::Diff | Verb::Undo, [only]) => {
                let hint = "an operation's number, as log shows it (a file takes --path, a checkpoint --to)";
                self.selection.operation = Some(number(only.trim_start_matches('#'), hint)?);
            }
            (_, [.., surplus]) => return Err(misuse(&format!("{} does not take `{surplus}`", command.name))),
        }
        Ok(())
    }

    fn option(&mut self, command: Option<&Command>, word: &str, words: &mut Words) -> Result<(), Stop> {
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let name = match name {
            "-h" => "--help",
            "-V" | "-v" => "--version",
            "-n" if self.verb == Verb::Log => "--limit",
            "-n" => "--dry-run",
            name => name,
        };
        let known: Vec<&str> = command.unwrap_or(&COMMANDS[Verb::Status as usize]).options().collect();
        if !known.contains(&name) {
            let place = command.map_or("dsh-undo-guard", |command| command.name);
            return Err(misuse(&format!("{place} has no option `{name}`{}", suggestion(name, &known))));
        }
        let next_is_value = words.peek().is_some_and(|next| !next.starts_with('-'));
        let mut attached = attached.map(String::from);
        let mut value = || {
            let value = attached.take().or_else(|| words.next_if(|_| next_is_value).cloned());
            value.filter(|value| !value.is_empty()).ok_or_else(|| misuse(&format!("{name} needs a value")))
        };
        let selection = &mut self.selection;
        match name {
            "--help" => return Err(Stop::Shown(command.map_or_else(grammar::help, Command::help))),
            "--version" => return Err(Stop::Shown(concat!(env!("CARGO_PKG_VERSION"), "\n").into())),
            "--workspace" => self.workspace = Some(value()?),
            "--workdir" => self.workdir = Some(value()?),
            "--profile" => self.profile = Some(value()?),
            "--session" => selection.session = Some(value()?),
            "--path" => selection.path = Some(value()?),
            "--to" => selection.to = Some(value()?),
            "--limit" => selection.limit = Some(number(&value()?, "a whole number for --limit")?),
            "--turn" if name == word && !next_is_value => selection.turn = Some(Turn::Last),
            "--turn" => selection.turn = Some(Turn::Number(number(&value()?, "a turn's number")?)),
            "--stat" | "--patch" => selection.stat = name == "--stat",
            "--dry-run" => selection.dry_run = true,
            "--skip-conflicts" => selection.skip_conflicts = true,
            "--force" => selection.force = true,
            _ => self.json = true,
        }
        attached.map_or(Ok(()), |_| Err(misuse(&format!("{name} takes no value"))))
    }

    fn validate(&self) -> Result<(), Stop> {
        if self.verb == Verb::Check && self.operand.as_deref().is_none_or(|command| command.trim().is_empty()) {
            return Err(misuse("check needs a command, such as: check 'rm -rf src'"));
        }
        self.selection.validate().map_err(Stop::Misuse)
    }
}

fn find(name: &str) -> Result<&'static Command, Stop> {
    COMMANDS.iter().find(|command| command.name == name).ok_or_else(|| {
        let names: Vec<&str> = COMMANDS.iter().map(|command| command.name).collect();
        misuse(&format!("there is no command `{name}`{}", suggestion(name, &names)))
    })
}

fn misuse(message: &str) -> Stop {
    Stop::Misuse(one_line(message))
}

fn number(word: &str, expected: &str) -> Result<u64, Stop> {
    word.parse().map_err(|_| misuse(&format!("expected {expected}, not `{word}`")))
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Splits at white space outside quotes.
fn split(line: &str) -> Result<Vec<String>, Stop> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for char in line.chars() {
        match (quote, char) {
            (None, '\'' | '"') => quote = Some(char),
            (Some(open), _) if open == char => quote = None,
            (None, _) if char.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(char),
        }
    }
    words.extend(word);
    quote.map_or(Ok(words), |open| Err(misuse(&format!("a {open} is not closed"))))
}
