//! Reads a Makefile's variables and rules.

use super::{HOLE, Line, MOST_PATTERNS, Makefile, Rule, Variable, expand};
use crate::{
    analysis::code::{Finding, Found, Target, read_source},
    effects::{Access, Source},
    paths,
};

const MOST_FILES: usize = 32;

/// One `ifeq` or its like that is open.
#[derive(Clone, Copy)]
struct Conditional {
    is_active: bool,
    /// An earlier branch was surely taken. Where that cannot be told, all branches are read.
    is_settled: bool,
}

impl Makefile<'_> {
    pub(super) fn read(&mut self, name: &str) {
        self.files_read += 1;
        if self.files_read > MOST_FILES {
            return;
        }
        let path = paths::join(&self.dir, name);
        match read_source(&path, self.context.files) {
            Ok(text) => {
                self.assign("MAKEFILE_LIST", "+", name);
                self.parse(logical_lines(&text, &path));
            }
            Err(too_large) => self.findings.push(too_large.into()),
        }
    }

    fn parse(&mut self, lines: Vec<Line>) {
        let (mut lines, mut conditionals, mut rule) = (lines.into_iter(), Vec::new(), None::<usize>);
        while let Some(line) = lines.next() {
            let is_active = conditionals.last().is_none_or(|open: &Conditional| open.is_active);
            if let (Some(text), Some(rule)) = (line.text.strip_prefix('\t'), rule) {
                self.rules[rule].recipe.extend(is_active.then(|| Line { text: text.into(), ..line.clone() }));
                continue;
            }
            let text = without_comment(&line.text).replace("\\\n", " ");
            self.line = line;
            let text = text.trim().trim_start_matches("override ").trim_start_matches("export ");
            let (word, rest) = text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim()));
            match word {
                "" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let outer = Conditional { is_active, is_settled: !is_active };
                    conditionals.push(self.next_branch(outer, text));
                }
                "else" => {
                    let next = conditionals.pop().map(|open| self.next_branch(open, rest));
                    conditionals.extend(next);
                }
                "endif" => drop(conditionals.pop()),
                "define" => {
                    let body = lines.by_ref().map(|line| line.text).take_while(|text| text.trim() != "endef");
                    let body = body.collect::<Vec<_>>().join("\n");
                    if is_active {
                        self.assign(rest.trim_end_matches([' ', '=', ':']), "", &body);
                    }
                }
                _ if !is_active => {}
                "include" | "-include" | "sinclude" => {
                    for name in self.expand(rest).split_whitespace() {
                        self.include(name);
                    }
                }
                _ => rule = self.statement(text),
            }
        }
    }

    /// Projects include their `.env` this way.
    fn include(&mut self, name: &str) {
        let path = paths::join(&self.dir, name);
        if self.files_read < MOST_FILES && self.context.files.kind(&path).is_some() {
            let Line { file, number, text } = &self.line;
            let source = Source { file: Some(file.to_string()), line: *number, excerpt: text.clone(), scanned: false };
            self.findings.push(Finding { what: Found::Read(Target::Path(path), Access::Load), source: Some(source) });
            self.read(name);
        }
    }

    /// `test` is empty for a plain `else`.
    fn next_branch(&mut self, before: Conditional, test: &str) -> Conditional {
        if before.is_settled {
            return Conditional { is_active: false, ..before };
        }
        let (kind, operands) = test.split_once([' ', '\t']).map_or((test, ""), |(kind, rest)| (kind, rest.trim()));
        let (left, right) = match kind {
            "" => Default::default(),
            "ifdef" | "ifndef" => (self.expand(&format!("$({operands})")), String::new()),
            _ => match operands
                .strip_prefix('(')
                .and_then(|inside| inside.strip_suffix(')'))
                .map(expand::arguments)
                .as_deref()
            {
                Some([left, right]) => (self.expand(left), self.expand(right)),
                _ => (HOLE.into(), String::new()),
            },
        };
        let is_known = !left.contains(HOLE) && !right.contains(HOLE);
        let holds = (left.trim() == right.trim()) == matches!(kind, "" | "ifeq" | "ifndef");
        Conditional { is_active: holds || !is_known, is_settled: holds && is_known }
    }

    /// An assignment or a rule. Gives the index of a rule.
    fn statement(&mut self, text: &str) -> Option<usize> {
        let Some(sign) = expand::find_outside_brackets(text, b":=") else {
            self.expand(text);
            return None;
        };
        let (head, tail) = text.split_at(sign);
        if let Some(value) = tail.trim_start_matches(':').strip_prefix('=') {
            let name = head.trim_end_matches(['+', '?', '!']);
            let operator = if tail.starts_with(':') { ":" } else { &head[name.len()..] };
            let name = self.expand(name.trim());
            self.assign(&name, operator, value.trim());
            return None;
        }
        let tail = tail.trim_start_matches(':');
        let (prerequisites, recipe) = tail.split_at(expand::find_outside_brackets(tail, b";").unwrap_or(tail.len()));
        // A variable for one target only.
        if expand::find_outside_brackets(prerequisites, b"=").is_some() {
            return None;
        }
        let (targets, prerequisites) = (self.expand(head), self.expand(prerequisites));
        let (pattern, prerequisites) = prerequisites.split_once(':').unwrap_or(("", &prerequisites));
        let recipe =
            Vec::from_iter(recipe.strip_prefix(';').map(|text| Line { text: text.into(), ..self.line.clone() }));
        let prerequisites = prerequisites.split_whitespace().filter(|name| *name != "|").map(String::from).collect();
        let index = self.rules.len();
        self.rules.push(Rule { prerequisites, recipe });
        for target in targets.split_whitespace().chain(pattern.split_whitespace()) {
            self.add_target(target, index, pattern.is_empty());
        }
        Some(index)
    }

    fn add_target(&mut self, target: &str, rule: usize, has_own_rule: bool) {
        if target.contains('%') {
            self.patterns.extend((self.patterns.len() < MOST_PATTERNS).then(|| (target.into(), rule)));
            return;
        }
        if !target.starts_with('.') || target.contains('/') {
            self.first_target.get_or_insert_with(|| target.into());
        }
        if has_own_rule {
            self.targets.entry(target.into()).or_default().push(rule);
        }
    }

    fn assign(&mut self, name: &str, operator: &str, text: &str) {
        let old = self.variables.get_mut(name);
        let text = match (operator, old) {
            (_, Some(Variable { is_fixed: true, .. })) | ("?", Some(_)) => return,
            ("+", Some(old)) => return old.text.extend([" ", text]),
            (":", _) => self.expand(text).replace('$', "$$"),
            ("!", _) => self.expand(&format!("$(shell {text})")),
            _ => text.into(),
        };
        self.variables.insert(name.into(), Variable { text, is_fixed: false });
    }
}

/// A line that ends in a backslash goes on in the next.
fn logical_lines(text: &str, path: &str) -> Vec<Line> {
    let file: std::rc::Rc<str> = path.into();
    let mut lines: Vec<Line> = Vec::new();
    for (index, text) in text.lines().enumerate() {
        match lines.last_mut().filter(|last| last.text.ends_with('\\')) {
            Some(last) => last.text.extend(["\n", text.trim_start_matches('\t')]),
            None => lines.push(Line { file: file.clone(), number: index + 1, text: text.into() }),
        }
    }
    lines
}

fn without_comment(text: &str) -> &str {
    let mut hashes = text.match_indices('#').map(|(index, _)| index);
    &text[..hashes.find(|&index| !text[..index].ends_with('\\')).unwrap_or(text.len())]
}
