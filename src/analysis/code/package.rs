//! The commands behind `npm run` and its like.

use serde_json::Value;

use super::{Arg, Commands, Context, Finding, Found, command_line, read_source};
use crate::paths::{self, glob};

const MOST_MEMBERS: usize = 256;

/// The packages of a monorepo in which a script is run.
#[derive(Clone, Copy, Debug)]
pub enum Members<'a> {
    Nearest,
    All,
    /// By name, glob or folder, as after `--filter` or `--workspace`.
    Matching(&'a str),
}

struct Package {
    dir: String,
    text: String,
    manifest: Value,
    /// Why it cannot be read, if it is too large.
    refusal: Option<Found>,
}

/// The script `name` with `args` appended, between its `pre` and `post` scripts. `None` if no package has it.
/// The name may be a glob, as in `run-s 'build:*'`.
pub fn package_script(name: &str, args: &[Arg], members: Members, context: &Context) -> Option<Vec<Finding>> {
    let mut enclosing = paths::ancestors(context.dir?).filter_map(|dir| Package::read(dir, context));
    let packages = match members {
        Members::Nearest => vec![enclosing.next()?],
        _ => {
            let packages = enclosing.map(|root| root.members(context)).find(|packages| !packages.is_empty())?;
            packages.into_iter().filter(|package| package.is_among(members, context)).collect()
        }
    };
    let mut findings = Vec::new();
    for package in &packages {
        findings.extend(package.refusal.clone().map(Finding::from));
        for name in package.script_names().filter(|own| *own == name || glob::matches(name, own)) {
            findings.extend(package.finding(&format!("pre{name}"), &[]));
            findings.extend(package.finding(name, args));
            findings.extend(package.finding(&format!("post{name}"), &[]));
        }
    }
    Some(findings).filter(|findings| !findings.is_empty())
}

impl Package {
    fn read(dir: &str, context: &Context) -> Option<Self> {
        let (text, refusal) = match read_source(&paths::join(dir, "package.json"), context.files) {
            Ok(text) => (text, None),
            Err(refusal) => ("{}".into(), Some(refusal)),
        };
        Some(Self { dir: dir.into(), manifest: serde_json::from_str(&text).ok()?, text, refusal })
    }

    fn script_names(&self) -> impl Iterator<Item = &String> {
        self.manifest.get("scripts").and_then(Value::as_object).into_iter().flat_map(|scripts| scripts.keys())
    }

    fn script(&self, name: &str) -> Option<&str> {
        self.manifest.get("scripts")?.get(name)?.as_str()
    }

    fn finding(&self, name: &str, args: &[Arg]) -> Option<Finding> {
        let text = format!("{} {}", self.script(name)?, command_line(args));
        let scripts = self.text.find("\"scripts\"").unwrap_or(0);
        let offset = scripts + self.text[scripts..].find(&format!("\"{name}\"")).unwrap_or(0);
        let commands = Commands { text: text.trim_end().into(), dir: Some(self.dir.clone()), best_effort: false };
        let line = self.text[..offset].matches('\n').count() + 1;
        Some(Finding::task(commands, &paths::join(&self.dir, "package.json"), line, name))
    }

    /// The packages that its `workspaces` or its `pnpm-workspace.yaml` list.
    fn members(&self, context: &Context) -> Vec<Self> {
        let listed = self.manifest.get("workspaces").and_then(|list| list.get("packages").unwrap_or(list).as_array());
        let yaml = read_source(&paths::join(&self.dir, "pnpm-workspace.yaml"), context.files).unwrap_or_default();
        let items = yaml.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
        let items = items.take_while(|line| !line.starts_with(char::is_alphabetic));
        let items = items.filter_map(|line| line.trim().strip_prefix('-')?.split(" #").next());
        let patterns = listed.into_iter().flatten().filter_map(Value::as_str).chain(items);
        let patterns = patterns.map(|pattern| pattern.trim().trim_matches(['"', '\''])).take(MOST_MEMBERS);
        // Expanding `**` in full would walk every `node_modules`.
        let patterns = patterns.flat_map(|pattern| match pattern.contains("**") {
            true => vec![pattern.replace("**", "*"), pattern.replace("**", "*/*")],
            false => vec![pattern.into()],
        });
        let dirs =
            patterns.flat_map(|pattern| glob::expand(context.files, &self.dir, &pattern, false).unwrap_or_default());
        dirs.filter_map(|dir| Self::read(&paths::join(&self.dir, &dir), context)).take(MOST_MEMBERS).collect()
    }

    fn is_among(&self, members: Members, context: &Context) -> bool {
        let Members::Matching(filter) = members else { return true };
        // Dependents, dependencies, exclusions and changed packages can be any of them.
        if filter.contains("...") || filter.starts_with(['!', '[']) {
            return true;
        }
        let filter = filter.trim_matches(['{', '}']);
        let name = self.manifest.get("name").and_then(Value::as_str).unwrap_or_default();
        let matches = |pattern: &str, text: &str| glob::matches(&pattern.replace('/', ":"), &text.replace('/', ":"));
        let is_folder =
            context.absolute(filter).is_some_and(|dir| matches(&dir, &self.dir) || paths::is_within(&self.dir, &dir));
        matches(filter, name) || matches(filter, paths::name(name)) || is_folder
    }
}
