//! Programs that code starts, and strings that it evaluates.

use super::{
    HOLE, Scan, Site,
    cursor::{Cursor, Origin, Unit},
    value::{Arguments, CELL, UNKNOWN_TEXT, Value},
};
use crate::{
    analysis::code::{Commands, Found},
    effects::{Action, Doubt},
    shell,
};

impl Scan<'_> {
    /// `command` is shell text if it stands alone. Else it is followed by the arguments from `rest` on.
    pub(super) fn run(&mut self, command: Value, arguments: &Arguments, rest: usize, site: &Site) {
        let takes_list = matches!(arguments.positional.get(rest), Some(Value::List(_)));
        let takes_words = !site.name.ends_with("popen") && !site.name.starts_with("subprocess");
        let rest = if takes_list || takes_words { arguments.words_from(rest) } else { Vec::new() };
        // An argument of which nothing is known may as well be a callback or a map of options.
        let is_line = command.first_text().contains(' ') && rest.iter().all(|word| word == UNKNOWN_TEXT);
        let stands_alone = !takes_list && (rest.is_empty() || is_line);
        let texts = match &command {
            Value::Text(texts) if stands_alone => {
                texts.iter().map(|text| if text.contains(CELL) { line_of(text) } else { text.clone() }).collect()
            }
            _ => vec![line_of(&[command.items(), rest].concat().join(CELL))],
        };
        let dir = match self.option(arguments, "cwd chdir") {
            Some(dir) => dir.exact_text().and_then(|dir| self.spelt_for_caller(dir)),
            None => self.dir.exact_text().map(String::from),
        };
        let is_inline = site.unit.origin.path.is_none();
        for text in texts {
            if text.trim_start_matches(['"', ' ']).starts_with(HOLE) {
                if is_inline || matches!(command, Value::Decoded) {
                    self.unreadable(&command, site);
                }
                continue;
            }
            let text = if dir.is_some() { text } else { format!("cd \"{HOLE}\"\n{text}") };
            let best_effort = !is_inline || text.contains(HOLE);
            self.report(site, Found::Shell(Commands::new(&text, dir.clone(), best_effort)));
        }
    }

    /// Gives the library's object back, since such calls are often chained.
    pub(super) fn git(&mut self, subcommand: &str, arguments: &Arguments, site: &Site) -> Value {
        let (owner, function) = site.name.rsplit_once('.').unwrap_or_default();
        let words = match subcommand {
            "" if matches!(function, "raw" | "execute") => arguments.words_from(0),
            "" => [vec![function.replace('_', "-")], arguments.words_from(0)].concat(),
            _ => subcommand.split(' ').map(String::from).collect(),
        };
        let line = line_of(&words.join(CELL));
        let text = format!("git {}", line.trim_start_matches("git "));
        self.report(site, Found::Shell(Commands::new(&text, self.dir.exact_text().map(String::from), true)));
        Value::Library(owner.into())
    }

    pub(super) fn eval(&mut self, code: &Value, site: &Site) -> Value {
        if let Value::File(path) = code {
            if !self.include_file(path, site) {
                self.unreadable(code, site);
            }
            return Value::Unknown;
        }
        let mut result = Value::Unknown;
        for text in code.texts() {
            // Perl's way to load a module by name.
            let only_loads = ["require ", "use "].iter().any(|word| text.trim_start().starts_with(word));
            if (text.contains(HOLE) && !only_loads) || !self.spend(text.len() * 64 + 256) {
                self.unreadable(code, site);
                continue;
            }
            let origin = Origin { lines_before: site.unit.line_of(site.token) - 1, ..site.unit.origin.clone() };
            let unit = Unit::new(text, origin, self.library);
            self.units.push(unit.clone());
            let mut cursor = Cursor::new(&unit, unit.all(), site.frame);
            while !cursor.is_done() {
                result = self.statement(&mut cursor).or(result);
            }
        }
        result
    }

    /// A library may well build code at run time. That is held against the entry, against what it uses directly of a
    /// file beside it, and against anything that decodes what it runs.
    pub(super) fn unreadable(&mut self, code: &Value, site: &Site) {
        let origin = &site.unit.origin;
        let is_helper = origin.level == 1 && self.imported_calls <= 1 && self.modules.is_beside_entry(origin);
        if origin.level == 0 || is_helper || matches!(code, Value::Decoded) {
            self.report(site, Found::Action(Action::unknown(Doubt::Dynamic, format!("{}(…)", site.name))));
        }
    }
}

fn line_of(words: &str) -> String {
    words.split(CELL).map(quote).collect::<Vec<_>>().join(" ")
}

fn quote(word: &str) -> String {
    let pieces: Vec<_> = word
        .split(HOLE)
        .map(|piece| if piece.is_empty() && !word.is_empty() { "".into() } else { shell::quote(piece) })
        .collect();
    pieces.join("\"\0\"")
}
