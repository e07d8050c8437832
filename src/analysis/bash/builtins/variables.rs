//! Builtins that set variables, arguments and options.

use super::Options;
use crate::{
    analysis::bash::{
        expand::Fields,
        interpreter::Interpreter,
        values::{
            ARGUMENTS, Field, Flow, State, Status, Variable,
            holes::{self, ANY, NAME},
        },
    },
    paths::glob,
    shell::{self, Word},
};

/// `read` is followed for each line of its input, up to as many. More lines are covered by one text.
const MOST_LINES: usize = 8;

const MOST_OPTION_LETTERS: usize = 8;

impl Interpreter<'_> {
    pub(super) fn declare(&mut self, builtin: &str, words: &[Word], arguments: &[Field], state: &mut State) {
        let options = Options::parse(arguments, "");
        if options.has("fF") {
            for Field { text, .. } in options.operands.iter().filter(|_| builtin == "export" || options.has("x")) {
                let function = state.definition("function", text).cloned();
                state.define("function", text, function.map(|function| Variable { exported: true, ..function }));
            }
            return;
        }
        let is_local = self.frame.in_function && !matches!(builtin, "export" | "readonly") && !options.has("gp");
        for Field { text, .. } in options.operands {
            let name = shell::assigned_name(text);
            if is_local {
                state.shadow(name, Variable::default());
            } else if state.get(name).is_none() && name == text && !options.has("aAi") {
                let inherited = self.variable(name, state).unwrap_or_else(|| Variable::list(vec![ANY.into()]));
                state.replace(name, Some(inherited));
            }
            let hides = builtin == "export" && options.has("n") || options.given.contains(&('+', 'x', ""));
            let exported = &mut state.entry(name).exported;
            *exported = !hides && (*exported || builtin == "export" || options.has("x"));
            self.assign_text(text, state);
        }
        words.iter().filter(|word| word.array().is_some()).for_each(|word| self.assign(word, state));
        for Field { text, .. } in options.operands {
            let name = shell::assigned_name(text);
            if options.has("i") {
                self.calculate(text, state);
            }
            // A reference, and a variable that changes what it is given, are not followed.
            if builtin != "export" && options.has("nlu") {
                let target = text.split_once('=').filter(|_| options.has("n")).map(|(_, target)| target);
                for name in target.into_iter().chain([name]) {
                    *state.entry(name) = Variable { read_only: true, ..Variable::list(vec![ANY.into()]) };
                }
            }
            let variable = state.entry(name);
            variable.read_only |= builtin == "readonly" || options.has("r");
            variable.unordered |= options.has("A");
        }
    }

    pub(super) fn unset(&mut self, arguments: &[Field], state: &mut State) {
        let options = Options::parse(arguments, "");
        for Field { text, .. } in options.operands {
            self.run_subscripts(text, state);
            if options.has("f") || state.get(text).is_none() {
                state.define("function", text, None);
            }
            match text.split_once('[') {
                _ if options.has("f") => {}
                Some((array, _)) => state.entry(array).unordered = true,
                None if state.get(text).is_some_and(|variable| variable.read_only) => {}
                None => *state.entry(text) = Variable::default(),
            }
        }
    }

    /// The lines of standard input, each of which may stand for many.
    fn input_lines(&mut self, options: &Options) -> Vec<String> {
        let text = self.input_text().filter(|_| !options.has("unN")).unwrap_or_else(|| ANY.to_string().into());
        self.spend(text.len());
        let delimiter = options.value('d').and_then(|delimiter| delimiter.chars().next());
        let lines = text.split(|letter| matches!(letter, '\n' | '\0') || Some(letter) == delimiter);
        lines.filter(|line| !line.is_empty()).map(String::from).collect()
    }

    pub(super) fn read_line(&mut self, arguments: &[Field], state: State) -> Flow {
        let options = Options::parse(arguments, "adinNptu");
        let mut lines = self.input_lines(&options);
        if lines.len() > MOST_LINES || lines.is_empty() {
            lines = vec![holes::cover(lines.iter().map(String::as_str))];
        }
        if !options.has("r") {
            lines.iter_mut().for_each(|line| *line = glob::unescape(line).into());
        }
        let separators = state.separators();
        let is_separator = |letter| separators.contains(letter);
        let reply = [Field::new("REPLY")];
        let names = if options.operands.is_empty() { &reply } else { options.operands };
        let read = |line: &String| {
            let mut state = State { status: Status::Either, ..state.clone() };
            if let Some(array) = options.value('a') {
                let mut fields = Fields::split_at(separators);
                fields.push_expanded(line, false);
                let values = fields.into_pieces().into_iter().map(|piece| piece.text).collect();
                self.set_array(array, values, !holes::is_exact(line), &mut state);
                return state;
            }
            let is_padding = |letter: char| letter.is_whitespace() && is_separator(letter);
            let mut rest = if options.operands.is_empty() { line } else { line.trim_matches(is_padding) };
            for (index, name) in names.iter().enumerate() {
                let (value, after) = match rest.split_once(is_separator).filter(|_| index + 1 < names.len()) {
                    Some((value, after)) => (value, after.trim_start_matches(is_padding)),
                    // A hole may hold the further fields.
                    None => (rest, if holes::is_exact(rest) { "" } else { rest }),
                };
                self.assign_text(&format!("{}={value}", name.text), &mut state);
                rest = after;
            }
            state
        };
        lines.iter().map(read).collect()
    }

    pub(super) fn read_array(&mut self, arguments: &[Field], state: &mut State) {
        let options = Options::parse(arguments, "dnOsuCc");
        if let Some(callback) = options.value('C') {
            self.evaluate(callback, state.clone());
        }
        let lines = self.input_lines(&options);
        self.set_array(options.operands.first().map_or("MAPFILE", |name| &name.text), lines, true, state);
    }
}

/// One way for each letter among the options, so that no arm for another runs.
pub fn next_option(arguments: &[Field], mut state: State) -> Flow {
    let Some(name) = arguments.get(1) else { return state.ending(Status::Either) };
    let words = state.values(ARGUMENTS).iter().filter(|value| value.starts_with(['-', ANY]));
    let mut letters: Vec<char> = words.flat_map(|word| word.chars().skip(usize::from(word.starts_with('-')))).collect();
    letters.sort_unstable();
    letters.dedup();
    if arguments.len() > 2
        || letters.len() > MOST_OPTION_LETTERS
        || letters.iter().any(|&letter| holes::is_hole(letter))
    {
        letters = vec![NAME];
    }
    // Bash gives this at the end, and for a letter that the script does not take.
    letters.push('?');
    state.set("OPTARG", ANY);
    let way = |letter| {
        let mut state = State { status: Status::Either, ..state.clone() };
        state.set(&name.text, letter);
        state
    };
    letters.into_iter().map(way).collect()
}

pub fn set(arguments: &[Field], state: &mut State) {
    let options = Options::parse(arguments, "o");
    for &(sign, letter, value) in &options.given {
        let name = match letter {
            'a' => "allexport",
            'e' => "errexit",
            'f' => "noglob",
            'P' => "physical",
            _ => value,
        };
        state.set_option(name, sign == '-');
    }
    if !options.operands.is_empty() || arguments.last().is_some_and(|last| last.text == "--") {
        state.replace(ARGUMENTS, Some(Variable::arguments(options.operands)));
    }
}

pub fn set_shell_options(arguments: &[Field], state: &mut State) {
    let options = Options::parse(arguments, "");
    for name in options.operands.iter().filter(|_| options.has("su")) {
        state.set_option(&name.text, options.has("s"));
    }
}

pub fn shift(arguments: &[Field], state: &mut State) {
    let count = arguments.first().map_or(Some(1), |count| count.text.parse().ok());
    let all = state.entry(ARGUMENTS);
    match count {
        _ if all.unordered => {}
        Some(count) => all.values = all.values.get(count..).unwrap_or(&all.values).into(),
        None => all.unordered = true,
    }
}
