//! The commands that `just` runs for its recipes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arg, Commands, Context, Entry, Finding, Language, finding::HOLE, read_source, scan};
use crate::paths;

const USUAL_NAMES: [&str; 3] = ["justfile", "Justfile", ".justfile"];
const ONLY_PRINT: [&str; 9] = ["-l", "--list", "--summary", "-s", "--show", "-n", "--dry-run", "--dump", "--evaluate"];
const LONGEST_VALUE: usize = 1024;

#[derive(Default)]
struct Justfile<'a> {
    variables: FxHashMap<&'a str, &'a str>,
    aliases: FxHashMap<&'a str, &'a str>,
    recipes: FxHashMap<&'a str, Recipe<'a>>,
    first: Option<&'a str>,
}

#[derive(Default)]
struct Recipe<'a> {
    parameters: Vec<&'a str>,
    dependencies: &'a str,
    /// With their numbers.
    lines: Vec<(usize, &'a str)>,
}

/// `args` are the words after `just`.
pub fn just(args: &[Arg], context: &Context) -> Vec<Finding> {
    let (mut file, mut words, mut args) = (None, Vec::new(), args.iter());
    while let Some(arg) = args.next() {
        match arg.text {
            flag if words.is_empty() && ONLY_PRINT.contains(&flag) => return Vec::new(),
            "-f" | "--justfile" if words.is_empty() => file = args.next().and_then(|path| context.absolute(path.text)),
            flag if words.is_empty() && (flag.starts_with('-') || flag.contains('=')) => {}
            word => words.push(if arg.complete { word } else { "\0" }),
        }
    }
    let usual = context
        .dir
        .into_iter()
        .flat_map(paths::ancestors)
        .flat_map(|dir| USUAL_NAMES.map(|name| paths::join(dir, name)));
    let Some(path) = file.into_iter().chain(usual).find(|path| context.files.kind(path).is_some()) else {
        return Vec::new();
    };
    match read_source(&path, context.files) {
        Ok(text) => Justfile::parse(&text).run(&words, &path, context),
        Err(too_large) => vec![too_large.into()],
    }
}

impl<'a> Justfile<'a> {
    fn parse(text: &'a str) -> Self {
        let (mut justfile, mut current) = (Self::default(), None);
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            if line.starts_with([' ', '\t']) {
                if let Some(recipe) = current.and_then(|name| justfile.recipes.get_mut(name)) {
                    recipe.lines.push((index + 1, line.trim_end()));
                }
            } else if let Some((name, value)) = line.split_once(":=") {
                match name.strip_prefix("alias ") {
                    Some(alias) => justfile.aliases.insert(alias.trim(), value.trim()),
                    None => justfile.variables.insert(name.trim_start_matches("export ").trim(), literal(value)),
                };
                current = None;
            } else if let Some((header, dependencies)) = line.split_once(':').filter(|_| !line.starts_with(['#', '[']))
            {
                let mut words = header.trim_start_matches('@').split_whitespace();
                current = words.next();
                justfile.first = justfile.first.or(current);
                let dependencies = dependencies.split('#').next().unwrap_or_default();
                let recipe = Recipe { parameters: words.take(64).collect(), dependencies, lines: Vec::new() };
                justfile.recipes.extend(current.map(|name| (name, recipe)));
            }
        }
        justfile
    }

    fn run(&self, mut words: &[&'a str], path: &str, context: &Context) -> Vec<Finding> {
        let mut pending: Vec<(&str, &[&str])> =
            Vec::from_iter(self.first.filter(|_| words.is_empty()).map(|name| (name, &[][..])));
        while let [name, rest @ ..] = words {
            let name = self.aliases.get(name).unwrap_or(name);
            let parameters = self.recipes.get(name).map_or(&[][..], |recipe| &recipe.parameters);
            let takes_all = parameters.last().is_some_and(|last| last.starts_with(['*', '+']));
            let given;
            (given, words) = rest.split_at(if takes_all { rest.len() } else { parameters.len().min(rest.len()) });
            pending.push((name, given));
        }
        let (mut findings, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((name, given)) = pending.pop() {
            if let Some(recipe) = self.recipes.get(name).filter(|_| seen.insert(name)) {
                let dependencies = recipe.dependencies.split(|sign: char| sign.is_whitespace() || "()&".contains(sign));
                pending.extend(dependencies.map(|name| (name, &[][..])));
                findings.extend(self.recipe_findings(name, recipe, given, path, context));
            }
        }
        findings
    }

    fn recipe_findings(
        &self,
        name: &str,
        recipe: &Recipe,
        given: &[&str],
        path: &str,
        context: &Context,
    ) -> Vec<Finding> {
        let Some(&(first_number, first)) = recipe.lines.first() else { return Vec::new() };
        let indent = &first[..first.len() - first.trim_start().len()];
        let lines =
            recipe.lines.iter().map(|&(_, line)| self.fill(line.strip_prefix(indent).unwrap_or(line), recipe, given));
        let body = lines.collect::<Vec<_>>().join("\n");
        let dir = paths::parent(path);
        let task = |text: &str, line| {
            Finding::task(Commands::new(text, dir.map(String::from), text.contains(HOLE)), path, line, name)
        };
        let Some(interpreter) = first.trim_start().strip_prefix("#!") else {
            let joined = body.replace("\\\n", " ");
            let commands = joined.lines().map(|line| line.trim_start_matches(['@', '-', ' ']));
            return commands.zip(&recipe.lines).map(|(command, &(number, _))| task(command, number)).collect();
        };
        let languages = [
            ("python", Language::Python),
            ("node", Language::JavaScript),
            ("ruby", Language::Ruby),
            ("perl", Language::Perl),
        ];
        match languages.into_iter().find(|(program, _)| interpreter.contains(program)) {
            Some((_, language)) => scan(language, Entry::Inline(&body), &[], &Context { dir, ..*context }),
            None => vec![task(&body, first_number)],
        }
    }

    /// Puts values in place of `{{ … }}`.
    fn fill(&self, line: &str, recipe: &Recipe, given: &[&str]) -> String {
        let (mut filled, mut rest) = (String::new(), line);
        while let Some((before, (name, after))) =
            rest.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
        {
            let value = self.value(name.trim(), recipe, given);
            filled.extend([before, if value.len() > LONGEST_VALUE { "\0" } else { &value }]);
            rest = after;
        }
        filled + rest
    }

    fn value(&self, name: &str, recipe: &Recipe, given: &[&str]) -> String {
        for (index, parameter) in recipe.parameters.iter().enumerate() {
            let (own, default) = parameter.split_once('=').unwrap_or((parameter, ""));
            if own.trim_start_matches(['*', '+', '$']) == name {
                return match given.get(index) {
                    Some(_) if own.starts_with(['*', '+']) => given[index..given.len().min(index + 256)].join(" "),
                    Some(value) => (*value).into(),
                    None if own.starts_with('*') && default.is_empty() => String::new(),
                    None => literal(default).into(),
                };
            }
        }
        self.variables.get(name).filter(|value| value.len() <= LONGEST_VALUE).copied().unwrap_or("\0").into()
    }
}

/// The text of an expression that is one string, and otherwise a hole.
fn literal(expression: &str) -> &str {
    let inside =
        |quote| expression.trim().strip_prefix(quote)?.strip_suffix(quote).filter(|text: &&str| !text.contains(quote));
    inside('"').or_else(|| inside('\'')).unwrap_or("\0")
}
