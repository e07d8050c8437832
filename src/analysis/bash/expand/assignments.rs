//! Assignments, and arithmetic as far as it assigns or runs anything.

use std::slice;

use super::words::parts_of;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, State, Variable,
            holes::{self, ANY, NAME},
        },
    },
    shell::{self, MOST_BYTES, Part, Word},
};

/// Builtins whose arguments are expanded as assignments.
const DECLARES: [&str; 5] = ["declare", "typeset", "local", "export", "readonly"];
/// The kind of definition that holds the keys which an array was given by name.
pub(super) const KEYS: &str = "keys of";
/// A longer array is kept as one text that stands for all of its values.
const MOST_ELEMENTS: usize = 1024;

impl Interpreter<'_> {
    /// The words of a simple command. An array that it declares is left for the builtin, and stands as its name.
    pub fn command_fields(&mut self, words: &[Word], state: &mut State) -> Vec<Field> {
        if !words.first().is_some_and(|word| DECLARES.contains(&word.text)) {
            return self.fields(words, state);
        }
        let expand = |word: &Word| match word.array() {
            Some(_) => vec![Field::new(shell::assigned_name(word.text))],
            None if word.is_assignment() => vec![Field::new(self.text(word, state))],
            None => self.fields(slice::from_ref(word), state),
        };
        words.iter().flat_map(expand).collect()
    }

    pub fn assign(&mut self, word: &Word, state: &mut State) {
        let Some(items) = word.array() else {
            let text = self.whole(&parts_of(word), true, state).text;
            return self.assign_text(&text, state);
        };
        let target = word.text.split('=').next().unwrap_or_default();
        let name = target.trim_end_matches('+');
        let before = state.get(name).filter(|_| name != target).cloned().unwrap_or_default();
        let (mut values, mut unordered) = (before.values.to_vec(), before.unordered);
        if name == target {
            state.define(KEYS, name, None);
        }
        let mut keys = Vec::new();
        for item in items {
            if item.text.starts_with('[') && item.text.contains("]=") {
                let text = self.text(item, state);
                if let Some((key, value)) = text.split_once("]=") {
                    keys.push(key.trim_start_matches('[').to_owned());
                    values.push(value.to_owned());
                }
                unordered = true;
            } else {
                let fields = self.fields(slice::from_ref(item), state);
                unordered |= fields.iter().any(|field| field.exact().is_none()) && !item.text.starts_with('"');
                values.extend(fields.into_iter().map(|field| field.text));
            }
        }
        self.add_keys(name, keys, state);
        self.set_array(name, values, unordered, state);
    }

    fn add_keys(&mut self, array: &str, keys: Vec<String>, state: &mut State) {
        if !keys.is_empty() {
            let name = format!("{KEYS} {array}");
            self.set_array(&name, [state.values(&name), &keys].concat(), true, state);
        }
    }

    /// Carries out `name=value`, `name+=value` or `name[key]=value`, already expanded.
    pub fn assign_text(&mut self, text: &str, state: &mut State) {
        let Some((target, value)) = text.split_once('=') else { return };
        let name = target.trim_end_matches('+');
        let before = match name.split_once('[') {
            Some((array, key)) => {
                self.run_subscripts(name, state);
                self.add_keys(array, vec![key.trim_end_matches(']').into()], state);
                let values = state.values(array).iter().cloned().chain([value.into()]).collect();
                return self.set_array(array, values, true, state);
            }
            None if name == target => None,
            None => self.variable(name, state).and_then(|variable| variable.at(Some(0))),
        };
        let value = before.unwrap_or_default() + value;
        self.spend(value.len());
        let is_inherited = state.get(name).is_none() && (name == "HOME" || self.scope.env.contains_key(name));
        let value = if value.len() > MOST_BYTES { ANY.into() } else { value };
        match state.get(name).filter(|array| array.values.len() > 1) {
            // Only an array's first element is replaced.
            Some(Variable { values, unordered, .. }) => {
                let (others, unordered) = (&values[usize::from(!unordered)..], *unordered);
                self.set_array(name, [&[value], others].concat(), unordered, state);
            }
            None => state.set(name, value),
        }
        state.entry(name).exported |= is_inherited;
        self.note_hook(name, state);
    }

    pub fn set_array(&mut self, name: &str, values: Vec<String>, unordered: bool, state: &mut State) {
        self.spend(values.iter().map(|value| value.len() + 1).sum());
        if values.len() > MOST_ELEMENTS {
            return state.set_list(name, vec![holes::cover(values.iter().map(String::as_str))], true);
        }
        state.set_list(name, values, unordered);
    }

    pub fn arithmetic(&mut self, expression: &[Part], state: &mut State) -> String {
        let text = self.whole(expression, false, state).text;
        self.calculate(&text, state);
        text
    }

    /// The result is never worked out: any number is as harmless as any other.
    pub fn calculate(&mut self, expression: &str, state: &mut State) {
        self.run_subscripts(expression, state);
        let assigns = expression.contains('=') || expression.contains("++") || expression.contains("--");
        let names = expression.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        for name in names.filter(|name| shell::is_name(name)) {
            let value = self.variable(name, state).and_then(|variable| variable.at(Some(0))).unwrap_or_default();
            if !self.spend(value.len()) {
                return;
            }
            self.run_subscripts(&value, state);
            // It may only be compared, so a path is kept.
            if assigns && !value.contains(['/', '.', ANY]) {
                state.set(name, NAME);
            }
        }
    }

    /// Wherever bash takes text for a number or a variable's name, it runs the commands in `a[$(…)]`.
    pub fn run_subscripts(&mut self, text: &str, state: &mut State) {
        if text.split_once('[').is_some_and(|(_, subscript)| subscript.contains("$(") || subscript.contains('`')) {
            self.template(text, state);
        }
    }
}
