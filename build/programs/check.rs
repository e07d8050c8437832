//! Mistakes in the data that would compile, and then quietly give wrong verdicts.

use std::collections::BTreeSet;

use super::source::{Entry, Program};

pub fn programs(programs: &[Program]) -> Result<(), String> {
    let mut faults = Vec::new();
    let mut names = BTreeSet::new();
    for program in programs {
        let taken = program.names.iter().filter(|name| !names.insert(name.as_str()));
        let mut own: Vec<_> = taken.map(|name| format!("`{name}` has an entry already")).collect();
        let entries = program.entry.family();
        if !program.is_template() && entries.iter().all(|entry| entry.allow.is_empty() && entry.deny.is_empty()) {
            own.push("it has no example under `allow` or `deny`".into());
        }
        let is_entry = |name: &&String| programs.iter().any(|other| other.name() == *name);
        let unknown = entries.iter().filter_map(|entry| entry.like.as_ref()).filter(|name| !is_entry(name));
        own.extend(unknown.map(|name| format!("it is like `{name}`, which is not the first name of an entry")));
        own.extend(entries.into_iter().flat_map(faults_of));
        faults.extend(own.into_iter().map(|fault| program.error(fault)));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn faults_of(entry: &Entry) -> Vec<String> {
    let mut faults = Vec::new();
    let flags = || entry.flags.values().chain([&entry.switch]).flat_map(|flags| flags.split_whitespace());
    faults.extend(repeated(flags()).map(|flag| format!("the flag `{flag}` is listed twice")));
    let misspelt = flags().filter(|flag| !flag.starts_with(['-', '+']) && !flag.ends_with('='));
    faults.extend(misspelt.map(|word| format!("`{word}` is listed as a flag")));

    let subcommands = entry.sub.iter().flat_map(|(key, subcommand)| subcommand.names(key));
    faults.extend(repeated(subcommands).map(|name| format!("the subcommand `{name}` is listed twice")));

    if entry.args.as_ref().is_some_and(|args| args.replace("variable...", "").matches("...").count() > 1) {
        faults.push("`args` has more than one role with `...`".into());
    }
    if entry.when.values().any(|variant| !variant.when.is_empty() || !variant.sub.is_empty()) {
        faults.push("a `when` cannot hold another `when` or a `sub`".into());
    }
    let paths = [&entry.settings, &entry.caches, &entry.logins].into_iter().flat_map(|paths| paths.split_whitespace());
    faults
        .extend(paths.filter(|path| !path.starts_with("~/")).map(|path| format!("`{path}` does not begin with `~/`")));
    faults
}

fn repeated<T: Ord + Clone>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen = BTreeSet::new();
    items.filter(move |item| !seen.insert(item.clone()))
}
