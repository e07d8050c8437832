//! Writes the entries out as Rust.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::source::{Entry, Program, term};
use super::vocabulary::{Does, Role};

type Code = Result<String, String>;

pub fn table(programs: &[Program]) -> Code {
    let mut code = String::new();
    let mut index = Vec::new();
    for (number, program) in programs.iter().enumerate() {
        let entry = entry(&program.names, &program.entry, programs).map_err(|error| program.error(error))?;
        code += &format!("static PROGRAM_{number}: Entry = {entry};\n");
        let mut at = 0;
        for name in program.names.iter().filter(|_| !program.is_template()) {
            index.push((name, number, at));
            at += name.len() + 1;
        }
    }
    index.sort();
    let all = slice((0..programs.len()).map(|number| Ok(format!("&PROGRAM_{number}"))))?;
    let index = slice(index.iter().map(|(_, number, at)| Ok(format!("({number}, {at})"))))?;
    Ok(format!("{code}static PROGRAMS: &[&Entry] = {all};\nstatic INDEX: &[(u16, u16)] = {index};\n"))
}

pub fn tool_files(programs: &[Program]) -> String {
    let mut code = String::new();
    for program in programs {
        let Entry { settings, caches, logins, .. } = &program.entry;
        let lists = [settings, caches, logins].map(|paths| paths.split_whitespace().collect::<Vec<_>>());
        if let [settings, caches, logins] = &lists
            && lists.iter().any(|paths| !paths.is_empty())
        {
            let name = program.name();
            code += &format!(
                "ToolFiles {{ program: {name:?}, settings: &{settings:?}, caches: &{caches:?}, logins: &{logins:?} }},\n"
            );
        }
    }
    format!("&[{code}]")
}

/// One call of the tests' `examples!` macro for each file.
pub fn examples(programs: &[Program]) -> String {
    let mut families: BTreeMap<String, (Vec<&String>, Vec<&String>)> = BTreeMap::new();
    for program in programs {
        let (allowed, denied) = families.entry(program.family.replace('-', "_")).or_default();
        for entry in program.entry.family() {
            allowed.extend(&entry.allow);
            denied.extend(&entry.deny);
        }
    }
    families
        .iter()
        .map(|(family, (allowed, denied))| format!("examples!({family}, {allowed:?}, {denied:?});\n"))
        .collect()
}

fn entry(names: &[String], entry: &Entry, programs: &[Program]) -> Code {
    let like = optional(&entry.like, |like| {
        let number = programs.iter().position(|program| program.name() == like);
        number.map(|number| format!("&PROGRAM_{number}")).ok_or(format!("no entry begins with the name `{like}`"))
    })?;
    let does = optional(&entry.does, |does| words(does, |word| Ok(format!("Does::{:?}", term::<Does>(word)?))))?;
    let slots = optional(&entry.args, |args| words(args, slot))?;
    let defaults = optional(&entry.default, |defaults| words(defaults, default))?;
    let switches = (!entry.switch.is_empty()).then(|| flags("", &entry.switch));
    let flags = slice(entry.flags.iter().map(|(roles, names)| flags(roles, names)).chain(switches))?;
    let nested = |entries: &BTreeMap<String, Entry>| {
        slice(entries.iter().map(|(key, nested)| self::entry(&nested.names(key), nested, programs)))
    };
    Ok(format!(
        "Entry {{ names: {:?}, like: {like}, does: {does}, slots: {slots}, defaults: {defaults}, flags: {flags}, \
         variants: {}, subcommands: {}, prints: {}, language: {}, syntax: {} }}",
        names.join(" "),
        nested(&entry.when)?,
        nested(&entry.sub)?,
        variant("Prints", entry.prints),
        variant("Language", entry.language),
        variant("Syntax", entry.syntax),
    ))
}

fn role(word: &str) -> Code {
    Ok(format!("Role::{:?}", term::<Role>(word)?))
}

fn slot(word: &str) -> Code {
    Ok(format!("Slot {{ role: {}, many: {} }}", role(word.trim_end_matches("..."))?, word.ends_with("...")))
}

fn default(word: &str) -> Code {
    let (name, value) = word.split_once('=').ok_or(format!("the default `{word}` is not spelt role=value"))?;
    Ok(format!("({}, {value:?})", role(name)?))
}

fn flags(roles: &str, names: &str) -> Code {
    let names: Vec<_> = names.split_whitespace().collect();
    Ok(format!("Flags {{ names: {:?}, roles: {} }}", names.join(" "), words(roles, role)?))
}

fn variant(of: &str, value: Option<impl Debug>) -> String {
    value.map_or("None".into(), |value| format!("Some({of}::{value:?})"))
}

fn optional(text: &Option<String>, code: impl Fn(&str) -> Code) -> Code {
    text.as_deref().map_or(Ok("None".into()), |text| Ok(format!("Some({})", code(text)?)))
}

fn words(text: &str, code: impl Fn(&str) -> Code) -> Code {
    slice(text.split_whitespace().map(code))
}

fn slice(items: impl Iterator<Item = Code>) -> Code {
    Ok(format!("&[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", ")))
}
