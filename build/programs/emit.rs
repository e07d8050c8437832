//! Writes out, as Rust, the tools' files and the examples.

use std::collections::BTreeMap;

use super::source::{Entry, Program};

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
    for program in programs.iter().filter(|program| !program.is_template()) {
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
