//! Substitutions that pick one of a few programs or paths, as `$(command -v a || command -v b)` does. No one text
//! stands for all of them, so the command is followed once for each.

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Flow, State, Variable, holes},
    },
    programs::{self, Arg},
    shell::{Expansion, Item, Kind, Link, Part, Word},
};

const PICKERS: [&str; 6] = ["command", "which", "type", "echo", "true", ":"];
const MOST_CHOICES: usize = 6;

impl Interpreter<'_> {
    /// Runs `command` for each choice of the first such substitution in its words.
    pub fn for_each_choice<'w, 'a: 'w>(
        &mut self,
        words: impl Iterator<Item = &'w Word<'a>>,
        mut state: State,
        command: &mut dyn FnMut(&mut Self, State) -> Flow,
    ) -> Flow {
        let Some(list) = words.flat_map(|word| &word.parts).find_map(picking_list) else {
            return command(self, state);
        };
        let mut choices = Vec::new();
        self.maybe(&mut |this| {
            let print = |way| this.in_copy(&mut state, true, &mut |this, state| this.list(way, vec![state]));
            choices = ways(list).map(print).collect();
        });
        if !choices.iter().all(|choice| holes::is_exact(choice)) || !choices.iter().any(|choice| is_runnable(choice)) {
            return command(self, state);
        }
        let mut flow = Flow::new();
        for choice in choices {
            let mut state = state.clone();
            state.replace(&key(list), Some(Variable::list(vec![choice])));
            self.maybe(&mut |this| flow.extend(this.scoped(|this| command(this, state.clone()))));
        }
        flow
    }
}

/// What the substitution prints on this way through the command, if it is one that is followed apart.
pub fn take_choice(list: &[Item], state: &mut State) -> Option<String> {
    (list.len() > 1).then(|| state.replace(&key(list), None))??.at(Some(0))
}

fn key(list: &[Item]) -> String {
    format!("choice {:p}", list.as_ptr())
}

fn ways<'l, 'a>(list: &'l [Item<'a>]) -> impl Iterator<Item = &'l [Item<'a>]> {
    list.split_inclusive(|item| item.link == Link::Or)
}

fn picking_list<'p, 'a>(part: &'p Part<'a>) -> Option<&'p [Item<'a>]> {
    let Part::Expansion { expansion, .. } = part else { return None };
    let Expansion::Command(list) = &**expansion else { return None };
    let starts_with = |item: &Item, names: &[&str]| matches!(&item.command.kind, Kind::Simple { words, .. } if words.first().is_some_and(|word| names.contains(&word.text)));
    // Only tests may come before the picker, so that each way does the same on its own as after the others.
    let is_test = |item: &Item| {
        let is_silent = starts_with(item, &PICKERS[..3]) && !item.command.redirects.is_empty();
        item.link == Link::And
            && (is_silent || matches!(item.command.kind, Kind::Test(_)) || starts_with(item, &["[", "test"]))
    };
    let picks = |way: &[Item]| {
        way.split_last().is_some_and(|(last, tests)| starts_with(last, &PICKERS) && tests.iter().all(is_test))
    };
    ((2..=MOST_CHOICES).contains(&ways(list).count()) && ways(list).all(picks)).then_some(list)
}

fn is_runnable(choice: &str) -> bool {
    let name = choice.split_whitespace().next().unwrap_or_default();
    name.contains('/')
        || !matches!(name, "true" | "false" | "yes") && programs::describe(&[Arg::known(name)], None).is_some()
}
