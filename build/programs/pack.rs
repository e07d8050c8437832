//! Packs the entries into text, which `src/programs/packed.rs` reads.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::source::{Entry, Program, term};
use super::vocabulary::{Does, Role};

type Packed = Result<(), String>;

#[derive(Default)]
struct Packer {
    records: String,
    /// For each type of the vocabulary, its terms in the order of their numbers.
    terms: BTreeMap<&'static str, Vec<String>>,
}

pub fn table(programs: &[Program]) -> Result<String, String> {
    let mut packer = Packer::default();
    let mut starts = Vec::new();
    for program in programs {
        starts.push(packer.records.len());
        packer.entry(&program.entry).map_err(|error| program.error(error))?;
    }
    let names: String = programs.iter().map(|program| format!(" {} \n", program.names.join(" "))).collect();
    // Unlike `{:?}` it never writes `\0`, which reads as an octal escape before a digit.
    let records = packer.records.escape_default();
    let mut code = format!("static NAMES: &str = {names:?};\nstatic RECORDS: &str = \"{records}\";\n");
    code += &format!("const STARTS: &[u32] = &{starts:?};\n");
    for (kind, terms) in &packer.terms {
        code += &format!("const {}: &[{kind}] = &[{}];\n", kind.to_uppercase(), terms.join(", "));
    }
    Ok(code)
}

impl Packer {
    fn entry(&mut self, entry: &Entry) -> Packed {
        let words = |text: &String| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        self.list(&entry.like, |packer, like| packer.text(like))?;
        self.list(entry.does.as_ref().map(words), |packer, does| packer.list(&does, |packer, word| packer.does(word)))?;
        self.list(entry.args.as_ref().map(words), |packer, args| packer.list(&args, |packer, word| packer.slot(word)))?;
        self.list(entry.default.as_ref().map(words), |packer, defaults| {
            packer.list(&defaults, |packer, word| packer.default_value(word))
        })?;
        let switches = (!entry.switch.is_empty()).then_some((Vec::new(), &entry.switch));
        let flags: Vec<_> = entry.flags.iter().map(|(roles, names)| (words(roles), names)).chain(switches).collect();
        self.list(flags, |packer, (roles, names)| {
            packer.list(&roles, |packer, role| packer.role(role))?;
            packer.text(&words(names).join(" "))
        })?;
        for nested in [&entry.when, &entry.sub] {
            self.list(nested, |packer, (key, nested)| {
                packer.text(&nested.names(key).join(" "))?;
                packer.entry(nested)
            })?;
        }
        self.list(entry.prints, |packer, prints| packer.term("Prints", prints))?;
        self.list(entry.language, |packer, language| packer.term("Language", language))?;
        self.list(entry.syntax, |packer, syntax| packer.term("Syntax", syntax))
    }

    fn does(&mut self, word: &str) -> Packed {
        self.term("Does", term::<Does>(word)?)
    }

    fn role(&mut self, word: &str) -> Packed {
        self.term("Role", term::<Role>(word)?)
    }

    fn slot(&mut self, word: &str) -> Packed {
        self.role(word.trim_end_matches("..."))?;
        self.number(word.ends_with("...").into())
    }

    fn default_value(&mut self, word: &str) -> Packed {
        let (role, value) = word.split_once('=').ok_or(format!("the default `{word}` is not spelt role=value"))?;
        self.role(role)?;
        self.text(value)
    }

    fn term(&mut self, kind: &'static str, value: impl Debug) -> Packed {
        let (terms, term) = (self.terms.entry(kind).or_default(), format!("{kind}::{value:?}"));
        let number = terms.iter().position(|known| *known == term).unwrap_or(terms.len());
        if number == terms.len() {
            terms.push(term);
        }
        self.number(number)
    }

    /// An optional value is a list of at most one.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, pack: impl Fn(&mut Self, T) -> Packed) -> Packed {
        let items: Vec<_> = items.into_iter().collect();
        self.number(items.len())?;
        items.into_iter().try_for_each(|item| pack(self, item))
    }

    fn number(&mut self, number: usize) -> Packed {
        self.records.push(u8::try_from(number).map_err(|_| "a list has more than 255 items")?.into());
        Ok(())
    }

    fn text(&mut self, text: &str) -> Packed {
        self.records.extend([text, "\0"]);
        Ok(())
    }
}
