//! The commands that `make` runs for its goals.

mod expand;
mod parse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Arg, Commands, Context, Finding,
    finding::{HOLE, with_hole},
};
use crate::paths;

pub const MAKEFILE_NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const FLAGS_WITH_VALUE: [&str; 8] = ["-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"];
const MOST_TARGETS: usize = 2000;
const MOST_PATTERNS: usize = 64;

/// The bytes that expansion may produce in all. Past them, values are unknown.
const EXPANSION_BUDGET: usize = 4 << 20;

struct Makefile<'a> {
    context: &'a Context<'a>,
    dir: String,
    variables: FxHashMap<String, Variable>,
    rules: Vec<Rule>,
    /// The indexes of each target's rules.
    targets: FxHashMap<String, Vec<usize>>,
    patterns: Vec<(String, usize)>,
    first_target: Option<String>,
    files_read: usize,
    /// The line that is being expanded.
    line: Line,
    depth: usize,
    budget: usize,
    findings: Vec<Finding>,
    reported: FxHashSet<String>,
}

#[derive(Clone)]
struct Variable {
    /// Expanded at each use.
    text: String,
    /// Set on the command line, which the file cannot override.
    is_fixed: bool,
}

#[derive(Clone, Default)]
struct Rule {
    prerequisites: Vec<String>,
    recipe: Vec<Line>,
}

#[derive(Clone, Default)]
struct Line {
    file: std::rc::Rc<str>,
    number: usize,
    text: String,
}

/// `args` are the words after `make`.
pub fn make(args: &[Arg], context: &Context) -> Vec<Finding> {
    let request = Request::parse(args);
    let dir = request.dirs.iter().fold(context.dir.map(String::from), |dir, next| {
        Some(paths::join(if next.starts_with('/') { "/" } else { dir.as_deref()? }, next))
    });
    let Some(dir) = dir.filter(|dir| !dir.contains(HOLE)) else { return Vec::new() };
    let mut makefile = Makefile::new(dir, &request, context);
    let exists = |name: &&str| context.files.kind(&paths::join(&makefile.dir, name)).is_some();
    let usual = MAKEFILE_NAMES.into_iter().find(exists).filter(|_| request.files.is_empty());
    for name in request.files.iter().map(String::as_str).chain(usual) {
        makefile.read(name);
    }
    if !request.only_prints {
        let default = Some(makefile.expand("$(.DEFAULT_GOAL)")).filter(|goal| !goal.trim().is_empty());
        let default = default.map(|goal| goal.trim().into()).or(makefile.first_target.clone());
        makefile.build(if request.goals.is_empty() { Vec::from_iter(default) } else { request.goals });
    }
    makefile.findings
}

#[derive(Default)]
struct Request {
    dirs: Vec<String>,
    files: Vec<String>,
    assignments: Vec<(String, String)>,
    goals: Vec<String>,
    only_prints: bool,
}

impl Request {
    fn parse(args: &[Arg]) -> Self {
        let mut request = Self::default();
        let mut words = args.iter().map(with_hole);
        while let Some(word) = words.next() {
            if let Some(flag) = FLAGS_WITH_VALUE.into_iter().find(|flag| word.starts_with(flag)) {
                let attached =
                    Some(word[flag.len()..].trim_start_matches('=').to_owned()).filter(|value| !value.is_empty());
                let value = attached.or_else(|| words.next());
                match flag {
                    "-C" | "--directory" => request.dirs.extend(value),
                    "-f" | "--file" | "--makefile" => request.files.extend(value),
                    _ => {}
                }
            } else if let Some(flag) = word.strip_prefix('-') {
                let is_short = !flag.starts_with('-') && flag.contains(['n', 'q']) && !flag.starts_with('O');
                request.only_prints |= is_short || matches!(flag, "-dry-run" | "-just-print" | "-question");
            } else if let Some((name, value)) = word.split_once('=') {
                request.assignments.push((name.trim_end_matches([':', '+']).into(), value.into()));
            } else if word.parse::<u32>().is_err() {
                request.goals.push(word);
            }
        }
        request
    }
}

impl<'a> Makefile<'a> {
    fn new(dir: String, request: &Request, context: &'a Context<'a>) -> Self {
        let goals = request.goals.join(" ");
        let home = context.scope.home.as_str();
        let built_in = [("MAKE", "make"), ("RM", "rm -f"), ("CC", "cc"), ("CXX", "c++"), ("AR", "ar"), ("HOME", home)];
        let built_in = built_in.into_iter().chain([("CURDIR", &*dir), ("PWD", &dir), ("MAKECMDGOALS", &goals)]);
        let exported = context.exported.iter().map(|(name, value)| (name.as_str(), value.as_deref().unwrap_or("\0")));
        let given = request.assignments.iter().map(|(name, text)| (name.as_str(), text.as_str(), true));
        let variables = built_in.chain(exported).map(|(name, text)| (name, text, false)).chain(given);
        Self {
            variables: variables
                .map(|(name, text, is_fixed)| (name.into(), Variable { text: text.into(), is_fixed }))
                .collect(),
            context,
            dir,
            rules: Vec::new(),
            targets: FxHashMap::default(),
            patterns: Vec::new(),
            first_target: None,
            files_read: 0,
            line: Line::default(),
            depth: 0,
            budget: EXPANSION_BUDGET,
            findings: Vec::new(),
            reported: FxHashSet::default(),
        }
    }

    /// Every target that the goals reach is taken to be out of date, unless it is a file that depends on nothing.
    fn build(&mut self, goals: Vec<String>) {
        let mut seen = FxHashSet::default();
        // Each target comes up twice: to queue its prerequisites, and after them to run its recipe.
        let mut pending: Vec<(String, Option<Rule>)> = goals.into_iter().rev().map(|goal| (goal, None)).collect();
        while let Some((target, rule)) = pending.pop() {
            if let Some(rule) = rule {
                self.run_recipe(&target, &rule);
            } else if seen.len() < MOST_TARGETS && seen.insert(target.clone()) {
                let rule = self.rule_for(&target);
                let prerequisites: Vec<_> = rule.prerequisites.iter().rev().map(|name| (name.clone(), None)).collect();
                pending.push((target, Some(rule)));
                pending.extend(prerequisites);
            }
        }
    }

    fn rule_for(&mut self, target: &str) -> Rule {
        let mut merged = Rule::default();
        let mut indexes: Vec<(usize, &str)> =
            self.targets.get(target).into_iter().flatten().map(|&index| (index, "%")).collect();
        if indexes.iter().all(|&(index, _)| self.rules[index].recipe.is_empty()) {
            let matching =
                self.patterns.iter().filter_map(|(pattern, index)| Some((*index, expand::stem(pattern, target)?)));
            indexes.extend(matching.take(1));
        }
        for (index, stem) in indexes {
            let rule = &self.rules[index];
            let cost: usize =
                rule.prerequisites.iter().chain(rule.recipe.iter().map(|line| &line.text)).map(String::len).sum();
            self.budget = self.budget.saturating_sub(cost);
            if self.budget > 0 {
                merged.prerequisites.extend(rule.prerequisites.iter().map(|name| name.replacen('%', stem, 1)));
                merged.recipe.extend(rule.recipe.iter().cloned());
            }
        }
        merged
    }

    fn run_recipe(&mut self, target: &str, rule: &Rule) {
        if rule.recipe.is_empty() || (rule.prerequisites.is_empty() && self.is_existing_file(target)) {
            return;
        }
        let all = rule.prerequisites.join(" ");
        let first = rule.prerequisites.first().map_or("", String::as_str);
        let stem = target.rsplit_once('.').map_or(target, |(stem, _)| stem);
        let dir = target.rsplit_once('/').map_or(".", |(dir, _)| dir);
        let automatic = [("@", target), ("@D", dir), ("@F", paths::name(target)), ("<", first), ("*", stem)];
        for (name, text) in automatic.into_iter().chain(["^", "+", "?"].map(|name| (name, all.as_str()))) {
            self.variables.insert(name.into(), Variable { text: text.into(), is_fixed: false });
        }
        let mut script = String::new();
        for line in &rule.recipe {
            self.line = line.clone();
            // A variable may hold several lines of a recipe, each with its own prefixes.
            for command in self.expand(&line.text).replace("\\\n", " ").lines() {
                let command = command.trim_start_matches(['@', '-', '+', ' ', '\t']);
                if self.targets.contains_key(".ONESHELL") {
                    script.extend([command, "\n"])
                } else {
                    self.report(command, target)
                }
            }
        }
        self.report(&script, target);
    }

    fn is_existing_file(&self, target: &str) -> bool {
        let phony =
            self.targets.get(".PHONY").into_iter().flatten().flat_map(|&index| &self.rules[index].prerequisites);
        self.context.files.kind(&paths::join(&self.dir, target)).is_some()
            && !phony.into_iter().any(|name| name == target)
    }

    /// A command with a part that could not be worked out counts for what it plainly does.
    fn report(&mut self, command: &str, name: &str) {
        if !command.trim().is_empty() && self.reported.insert(command.into()) {
            let commands = Commands::new(command, Some(self.dir.clone()), command.contains(HOLE));
            self.findings.push(Finding::task(commands, &self.line.file, self.line.number, name));
        }
    }
}
