//! What `echo` and `printf` print.

use super::Options;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, State,
            holes::{ANY, NAME},
        },
    },
    shell::{self, MOST_BYTES},
};

impl Interpreter<'_> {
    pub(super) fn print(&mut self, name: &str, arguments: &[Field], state: &mut State) {
        if name == "echo" {
            return state.output.is_some().then(|| echo(arguments)).iter().for_each(|text| state.print(text));
        }
        let has_options = arguments.first().is_some_and(|first| first.text.starts_with("-v") || first.text == "--");
        let options = if has_options {
            Options::parse(arguments, "v")
        } else {
            Options { given: Vec::new(), operands: arguments }
        };
        let Some((format, values)) = options.operands.split_first() else { return };
        let text = printf(&format.text, values);
        self.spend(text.len());
        match options.value('v') {
            Some(variable) => self.assign_text(&format!("{variable}={text}"), state),
            None => state.print(&text),
        }
    }
}

fn echo(arguments: &[Field]) -> String {
    let is_option = |field: &&Field| {
        field
            .text
            .strip_prefix('-')
            .is_some_and(|letters| !letters.is_empty() && letters.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (options, words) = arguments.split_at(arguments.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.text.contains(letter));
    let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let last_mode = options.iter().flat_map(|option| option.text.chars()).rfind(|letter| matches!(letter, 'e' | 'E'));
    (if last_mode == Some('e') { decode_argument(&text) } else { text }) + if has('n') { "" } else { "\n" }
}

/// Here an octal escape has a zero in front of its three digits.
fn decode_argument(text: &str) -> String {
    shell::decode_escapes(&text.replace(r"\01", r"\1"))
}

fn printf(format: &str, values: &[Field]) -> String {
    let mut printed = String::new();
    let mut values = values.iter().map(|value| value.text.as_str());
    loop {
        let unused = values.len();
        let mut rest = format;
        while let Some((plain, after)) = rest.split_once('%') {
            printed += &shell::decode_escapes(plain);
            let (flags, after) =
                after.split_at(after.len() - after.trim_start_matches(|flag| "-+ #.*0123456789".contains(flag)).len());
            let mut letters = after.chars();
            let conversion = letters.next().unwrap_or('%');
            let value = if conversion == '%' { "%" } else { values.next().unwrap_or_default() };
            match conversion {
                _ if flags.contains('*') => printed.push(ANY),
                's' if flags.contains('.') => printed.push(ANY),
                '%' | 's' => printed += value,
                'b' => printed += &decode_argument(value),
                'q' => printed += &shell::quote(value),
                'c' => printed.extend(value.chars().next()),
                'd' if flags.is_empty() && value.parse::<u32>().is_ok() => printed += value,
                _ => printed.push(NAME),
            }
            rest = letters.as_str();
        }
        printed += &shell::decode_escapes(rest);
        if printed.len() > MOST_BYTES {
            return ANY.into();
        }
        if values.len() == 0 || values.len() == unused {
            return printed;
        }
    }
}
