use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Field,
    holes::{self, ANY},
};
use crate::shell::MOST_BYTES;

/// Whatever else a shell remembers is kept among its variables, under names that no variable can have. It is then
/// copied, merged and stored with them.
pub const ARGUMENTS: &str = "@";
pub const TRAPS: &str = "trap handlers";
const MOST_TRAPS: usize = 64;
const MOST_SEPARATORS: usize = 128;

/// The shell on one way through the command.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// As `pwd` prints it. It may have holes.
    pub dir: Rc<str>,
    pub variables: Rc<FxHashMap<Rc<str>, Variable>>,
    /// What `local` has hidden, to be put back when its function returns.
    pub shadowed: Vec<(Rc<str>, Option<Variable>)>,
    /// What has been printed, if anything will read it.
    pub output: Option<String>,
    pub status: Status,
    pub jump: Option<Jump>,
    /// It seems that the shell cannot get here. What follows is judged all the same, in case that is wrong.
    pub unreachable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    /// One for a string, several for an array, and none once it is unset.
    pub values: Rc<[String]>,
    /// Nothing is known of the values' number or positions.
    pub unordered: bool,
    pub exported: bool,
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    Either,
}

/// Why commands are being skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

impl Status {
    pub fn of(holds: Option<bool>) -> Self {
        holds.map_or(Self::Either, |holds| if holds { Self::Succeeded } else { Self::Failed })
    }

    pub fn negated(self) -> Self {
        Self::of((self != Self::Either).then_some(self == Self::Failed))
    }
}

impl Variable {
    pub fn list(values: Vec<String>) -> Self {
        Self { values: values.into(), ..Self::default() }
    }

    pub fn arguments(fields: &[Field]) -> Self {
        Self::list(fields.iter().map(|field| field.text.clone()).collect())
    }

    /// The value at `index`, or a text that stands for any of them.
    pub fn at(&self, index: Option<usize>) -> Option<String> {
        match index {
            Some(index) if !self.unordered => self.values.get(index).cloned(),
            _ => (!self.values.is_empty()).then(|| holes::cover(self.values.iter().map(String::as_str))),
        }
    }

    fn cover(&self, other: &Self) -> Self {
        let value = holes::cover(self.values.iter().chain(other.values.iter()).map(String::as_str));
        let unordered = self.unordered || other.unordered || self.values.len() != 1 || other.values.len() != 1;
        Self { values: [value].into(), unordered, exported: self.exported || other.exported, read_only: false }
    }
}

impl State {
    pub fn new(dir: &str) -> Self {
        Self {
            dir: dir.into(),
            variables: Rc::default(),
            shadowed: Vec::new(),
            output: None,
            status: Status::Either,
            jump: None,
            unreachable: false,
        }
    }

    /// The state in which a shell that this one starts begins.
    pub fn child(&self) -> Self {
        let exported = self.variables.iter().filter(|(_, variable)| variable.exported);
        let variables = Rc::new(exported.map(|(name, variable)| (name.clone(), variable.clone())).collect());
        Self { variables, output: self.output.as_ref().map(|_| String::new()), ..Self::new(&self.dir) }
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name)
    }

    pub fn values(&self, name: &str) -> &[String] {
        self.get(name).map_or(&[], |variable| &variable.values)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.values(name).first().map(String::as_str)
    }

    /// The characters of `IFS`. Splitting compares each letter with all of them, so there is a limit to how many count.
    pub fn separators(&self) -> &str {
        let all = self.text("IFS").unwrap_or(" \t\n");
        &all[..all.floor_char_boundary(MOST_SEPARATORS)]
    }

    pub fn entry(&mut self, name: &str) -> &mut Variable {
        Rc::make_mut(&mut self.variables).entry(name.into()).or_default()
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.set_list(name, vec![value.into()], false);
    }

    pub fn set_list(&mut self, name: &str, values: Vec<String>, unordered: bool) {
        let exports_all = self.has_option("allexport");
        let variable = self.entry(name);
        if !variable.read_only {
            *variable = Variable { unordered, exported: variable.exported || exports_all, ..Variable::list(values) };
        }
    }

    /// Puts `variable` in the place of whatever had the name, and gives that back.
    pub fn replace(&mut self, name: &str, variable: Option<Variable>) -> Option<Variable> {
        match variable {
            Some(variable) => Rc::make_mut(&mut self.variables).insert(name.into(), variable),
            None if self.get(name).is_some() => Rc::make_mut(&mut self.variables).remove(name),
            None => None,
        }
    }

    pub fn shadow(&mut self, name: &str, variable: Variable) {
        let hidden = self.replace(name, Some(variable));
        self.shadowed.push((name.into(), hidden));
    }

    /// Puts back what has been hidden since there were `count` such variables.
    pub fn unshadow(&mut self, count: usize) {
        for (name, hidden) in self.shadowed.split_off(count.min(self.shadowed.len())).into_iter().rev() {
            self.replace(&name, hidden);
        }
    }

    /// A function's or alias's entry. `kind` is the word that defines it.
    pub fn definition(&self, kind: &str, name: &str) -> Option<&Variable> {
        if self.variables.is_empty() { None } else { self.get(&[kind, " ", name].concat()) }
    }

    pub fn define(&mut self, kind: &str, name: &str, definition: Option<Variable>) {
        self.replace(&[kind, " ", name].concat(), definition);
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.definition("set", name).is_some()
    }

    pub fn set_option(&mut self, name: &str, on: bool) {
        self.define("set", name, on.then(Variable::default));
    }

    pub fn print(&mut self, text: &str) {
        match &mut self.output {
            Some(output) if output.len() + text.len() <= MOST_BYTES => output.push_str(text),
            Some(output) if !output.ends_with(ANY) => output.push(ANY),
            _ => {}
        }
    }

    pub fn ending(self, status: Status) -> Vec<Self> {
        vec![Self { status, ..self }]
    }

    /// Whether commands would do the same in both.
    pub fn is_like(&self, other: &Self) -> bool {
        self.dir == other.dir && self.variables == other.variables && self.shadowed == other.shadowed
    }

    /// Widens this state until it stands for `other` too.
    pub fn absorb(&mut self, other: &Self) {
        if self.status != other.status {
            self.status = Status::Either;
        }
        if let (Some(own), Some(others)) = (&mut self.output, &other.output) {
            cover_output(own, others);
        }
        if self.dir != other.dir {
            self.dir = holes::cover_paths(&[&self.dir, &other.dir]).into();
        }
        if self.variables == other.variables {
            return;
        }
        let unknown = Variable::list(vec![ANY.into()]);
        let own = Rc::clone(&self.variables);
        for name in own.keys().chain(other.variables.keys()) {
            let (own, others) = (own.get(name), other.get(name));
            if &**name == TRAPS {
                let handlers = own
                    .into_iter()
                    .chain(others.filter(|_| own != others))
                    .flat_map(|traps| traps.values.iter().cloned());
                *self.entry(name) = Variable::list(handlers.take(MOST_TRAPS).collect());
            } else if own != others {
                *self.entry(name) = own.unwrap_or(&unknown).cover(others.unwrap_or(&unknown));
            }
        }
    }
}

/// Keeps the lines with which both begin, and covers the rest. Of a whole and a cut-off output, the whole one counts.
pub(super) fn cover_output(own: &mut String, other: &str) {
    let pairs = own.split_inclusive('\n').zip(other.split_inclusive('\n'));
    let shared: usize = pairs.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum();
    let rest = match (&own[shared..], &other[shared..]) {
        (_, "") => return,
        ("", rest) => rest.to_owned(),
        (a, b) => holes::cover([a, b].into_iter()) + "\n",
    };
    own.replace_range(shared.., &rest);
}
