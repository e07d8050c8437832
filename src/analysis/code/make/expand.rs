//! Expands a Makefile's variables and functions. What cannot be worked out becomes a hole.

use super::{HOLE, Makefile, Variable};
use crate::paths::{self, glob};

const MOST_DEPTH: usize = 32;

impl Makefile<'_> {
    pub(super) fn expand(&mut self, text: &str) -> String {
        self.budget = self.budget.saturating_sub(text.len() + 1);
        if text.contains('$') && (self.budget == 0 || self.depth == MOST_DEPTH) {
            return HOLE.into();
        }
        self.depth += 1;
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            expanded += before;
            let (reference, length) = match after.chars().next() {
                Some('(' | '{') => {
                    let end = find_outside_brackets(&after[1..], b")}").map_or(after.len(), |end| end + 1);
                    (&after[1..end], after.len().min(end + 1))
                }
                first => {
                    let length = first.map_or(0, char::len_utf8);
                    (&after[..length], length)
                }
            };
            rest = &after[length..];
            expanded += &if reference == "$" { "$".into() } else { self.reference(reference) };
        }
        self.depth -= 1;
        expanded + rest
    }

    fn reference(&mut self, reference: &str) -> String {
        let end = find_outside_brackets(reference, b" \t:").unwrap_or(reference.len());
        let (name, rest) = reference.split_at(end);
        if rest.starts_with([' ', '\t']) {
            return self.function(name, rest.trim_start());
        }
        let name = self.expand(name);
        let value = self.value(&name);
        match self.expand(rest).strip_prefix(':').and_then(|change| change.split_once('=')) {
            Some((from, to)) if from.contains('%') => substitute(from, to, &value),
            Some((from, to)) => substitute(&format!("%{from}"), &format!("%{to}"), &value),
            None => value,
        }
    }

    fn value(&mut self, name: &str) -> String {
        match self.variables.get(name) {
            Some(_) if self.budget == 0 => HOLE.into(),
            Some(variable) => self.expand(&variable.text.clone()),
            // The host's own variables may be secret, and a finding's text is shown.
            None if name.contains(HOLE) || self.context.scope.env.contains_key(name) => HOLE.into(),
            None => String::new(),
        }
    }

    fn function(&mut self, name: &str, written: &str) -> String {
        let written_arguments = arguments(written);
        match (name, &written_arguments[..]) {
            ("shell", _) => {
                let command = self.expand(written);
                self.report(&command, "$(shell …)");
                return if command.trim() == "pwd" { self.dir.clone() } else { HOLE.into() };
            }
            ("if", [condition, branches @ ..]) => {
                let condition = self.expand(condition);
                let branch = branches.get(usize::from(condition.trim().is_empty()));
                return branch.map(|branch| self.expand(branch)).unwrap_or_default();
            }
            ("foreach", [variable, list, body]) => {
                let list = self.expand(list);
                let each = list.split_whitespace().map_while(|word| {
                    (self.budget > 0).then(|| self.expand_with(&[(variable.trim().into(), word)], body))
                });
                return each.collect::<Vec<_>>().join(" ");
            }
            _ => {}
        }
        let values: Vec<String> = written_arguments.iter().map(|argument| self.expand(argument)).collect();
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        // Each of these makes at most a copy of one argument for each byte of another.
        let largest_result = values.iter().map(|value| value.len() + 1).rev().take(2).fold(1, usize::saturating_mul);
        let each = |words: &str, change: &dyn Fn(&str) -> String| {
            words.split_whitespace().map(change).collect::<Vec<_>>().join(" ")
        };
        let disk_work = if name == "wildcard" { 4096 } else { 0 };
        let result = match (name, &values[..]) {
            ("call", [function, given @ ..]) => {
                let numbered: Vec<_> =
                    given.iter().enumerate().map(|(index, value)| ((index + 1).to_string(), *value)).collect();
                self.expand_with(&numbered, &format!("$({})", function.trim()))
            }
            ("info" | "warning" | "error" | "eval", _) => String::new(),
            _ if values.iter().any(|value| value.contains(HOLE)) || largest_result > self.budget => HOLE.into(),
            ("strip" | "sort", [words]) => words.trim().into(),
            ("or", _) => values.iter().find(|value| !value.trim().is_empty()).copied().unwrap_or_default().into(),
            ("firstword", [words]) => words.split_whitespace().next().unwrap_or_default().into(),
            ("lastword", [words]) => words.split_whitespace().last().unwrap_or_default().into(),
            ("subst", [from, to, text]) if !from.is_empty() => text.replace(from, to),
            ("patsubst", [from, to, words]) => substitute(from.trim(), to, words),
            ("findstring", [needle, text]) => if text.contains(needle) { *needle } else { "" }.into(),
            ("filter" | "filter-out", [patterns, words]) => each(words, &|word| {
                let matches = patterns.split_whitespace().any(|pattern| stem(pattern, word).is_some());
                if matches == (name == "filter") { word } else { "" }.into()
            }),
            ("addprefix", [prefix, words]) => each(words, &|word| [prefix, word].concat()),
            ("addsuffix", [suffix, words]) => each(words, &|word| [word, suffix].concat()),
            ("notdir", [words]) => each(words, &|word| paths::name(word).into()),
            ("dir", [words]) => each(words, &|word| word.rfind('/').map_or("./", |slash| &word[..=slash]).into()),
            ("abspath" | "realpath", [words]) => each(words, &|word| paths::join(&self.dir, word)),
            ("wildcard", [patterns]) => each(patterns, &|pattern| {
                glob::expand(self.context.files, &self.dir, pattern, false).map_or(HOLE.into(), |found| found.join(" "))
            }),
            _ => HOLE.into(),
        };
        self.budget = self.budget.saturating_sub(result.len() + largest_result / 64 + disk_work);
        result
    }

    fn expand_with(&mut self, bindings: &[(String, &str)], text: &str) -> String {
        let bind = |(name, value): &(String, &str)| {
            let variable = Variable { text: value.replace('$', "$$"), is_fixed: false };
            (name.clone(), self.variables.insert(name.clone(), variable))
        };
        let hidden: Vec<_> = bindings.iter().map(bind).collect();
        let expanded = self.expand(text);
        for (name, variable) in hidden {
            match variable {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(&name),
            };
        }
        expanded
    }
}

/// What the `%` of `pattern` stands for in `word`.
pub fn stem<'a>(pattern: &str, word: &'a str) -> Option<&'a str> {
    match pattern.split_once('%') {
        Some((prefix, suffix)) => word.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == word).then_some(""),
    }
}

fn substitute(from: &str, to: &str, words: &str) -> String {
    if to.len() > 256 {
        return HOLE.into();
    }
    let change = |word| stem(from, word).map_or(word.into(), |stem| to.replacen('%', stem, 1));
    words.split_whitespace().map(change).collect::<Vec<String>>().join(" ")
}

pub fn find_outside_brackets(text: &str, wanted: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        let is_wanted = depth == 0 && wanted.contains(&byte);
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_wanted
    })
}

pub fn arguments(mut text: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    while let Some(comma) = find_outside_brackets(text, b",") {
        arguments.push(&text[..comma]);
        text = &text[comma + 1..];
    }
    arguments.push(text);
    arguments
}
