//! `test` and `[[ ]]`. Their results decide which lines of a script count, and what variables hold afterwards.

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, Flow, State, Status,
            holes::{self, ANY},
        },
    },
    effects::Access,
    paths,
    ports::{FileKind, Files},
    shell::{Part, Word},
};

const MOST_GROUPED_WORDS: usize = 64;
const FILE_TESTS: &str = "abcdefghkprsuwxGLNOS";

impl Interpreter<'_> {
    pub(super) fn test(&mut self, arguments: &[Field], mut state: State) -> Flow {
        let arguments = arguments.split_last().filter(|(last, _)| last.text == "]").map_or(arguments, |(_, rest)| rest);
        let holds = self.expression(arguments, ["-o", "-a"], &mut state);
        state.ending(Status::of(holds))
    }

    pub fn extended_test(&mut self, words: &[Word], mut state: State) -> Flow {
        let mut fields: Vec<Field> = Vec::new();
        for word in words {
            let text = match fields.as_slice() {
                // A match is turned into a comparison with the same result.
                [.., subject, operator] if matches!(operator.text.as_str(), "=" | "==" | "!=") => {
                    match self.matches(word, &subject.text, &mut state) {
                        Some(true) => subject.text.clone(),
                        Some(false) => format!("not {}", subject.text),
                        None => ANY.into(),
                    }
                }
                _ => self.text(word, &mut state),
            };
            if word.text == "=~" {
                state.set_list("BASH_REMATCH", vec![ANY.into()], true);
            }
            fields.push(Field::new(text));
        }
        let holds = self.expression(&fields, ["||", "&&"], &mut state);
        state.ending(Status::of(holds))
    }

    /// `(( flag ))` and its negation. Any other sum may come to anything.
    pub fn arithmetic_test(&mut self, expression: &[Part], mut state: State) -> Flow {
        let text = self.arithmetic(expression, &mut state);
        let name = text.trim_matches([' ', '!']);
        let number = state.text(name).unwrap_or(name).parse::<i64>().ok();
        state.ending(Status::of(number.map(|number| (number != 0) == text.matches('!').count().is_multiple_of(2))))
    }

    fn expression(&mut self, fields: &[Field], [or, and]: [&str; 2], state: &mut State) -> Option<bool> {
        // A group is worked out first, and stands for a test with the same result.
        if let Some(close) =
            fields.iter().position(|field| field.text == ")").filter(|_| fields.len() <= MOST_GROUPED_WORDS)
            && let Some(open) =
                fields[..close].iter().rposition(|field| field.text == "(").filter(|open| close > open + 1)
        {
            let holds = self.expression(&fields[open + 1..close], [or, and], state);
            let group = Field::new(holds.map_or(ANY.into(), |holds| if holds { "true" } else { "" }.to_owned()));
            return self.expression(&[&fields[..open], &[group], &fields[close + 1..]].concat(), [or, and], state);
        }
        let mut any = Some(false);
        for alternative in fields.split(|field| field.text == or) {
            let mut all = Some(true);
            for term in alternative.split(|field| field.text == and) {
                all = decisive(false, all, self.term(term, state));
            }
            any = decisive(true, any, all);
        }
        any.filter(|_| !fields.iter().any(|field| field.text == "("))
    }

    fn term(&mut self, fields: &[Field], state: &mut State) -> Option<bool> {
        fields.iter().for_each(|field| self.run_subscripts(&field.text, state));
        let negations = fields.iter().take_while(|field| field.text == "!").count();
        let holds = match &fields[negations..] {
            [only] => is_filled(only),
            [operator, operand] => match operator.text.strip_prefix('-')? {
                "n" => is_filled(operand),
                "z" => is_filled(operand).map(|is_filled| !is_filled),
                letter if letter.len() == 1 && FILE_TESTS.contains(letter) => self.file_test(letter, operand, state),
                _ => None,
            },
            [left, operator, right] => compare(left.exact()?, &operator.text, right.exact()?),
            _ => None,
        };
        holds.map(|holds| holds != (negations % 2 == 1))
    }

    fn file_test(&mut self, letter: &str, path: &Field, state: &State) -> Option<bool> {
        self.read(path, Access::Probe, state);
        // Only a script's lines are skipped for it. Of the command's own tests, one that guards a dotenv file counts.
        let real = (self.frame.lenient || paths::is_dotenv(&path.text)).then(|| self.real_path(path, state))??;
        match (self.kind(path, state), letter) {
            (_, "h" | "L") => None,
            (None, _) => (!self.disk_is_stale).then_some(false),
            (Some(_), "e" | "r") => Some(true),
            (Some(_), "s") => self.disk.stat(&real).is_some_and(|stat| stat.size > 0).then_some(true),
            (Some(_), "x") => path.text.contains("bin/").then_some(true),
            (Some(kind), "f") => Some(kind == FileKind::File),
            (Some(kind), "d") => Some(kind == FileKind::Dir),
            _ => None,
        }
    }
}

/// `winner` if either side is that, as `true` is for "or".
fn decisive(winner: bool, left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(winner) || right == Some(winner) { Some(winner) } else { left.and(right) }
}

fn is_filled(field: &Field) -> Option<bool> {
    let is_filled = !field.text.chars().all(holes::is_hole);
    (is_filled || field.text.is_empty()).then_some(is_filled)
}

fn compare(left: &str, operator: &str, right: &str) -> Option<bool> {
    let order = || Some(left.parse::<i64>().ok()?.cmp(&right.parse().ok()?));
    Some(match operator {
        "=" | "==" => left == right,
        "!=" => left != right,
        "-eq" => order()?.is_eq(),
        "-ne" => order()?.is_ne(),
        "-lt" => order()?.is_lt(),
        "-le" => order()?.is_le(),
        "-gt" => order()?.is_gt(),
        "-ge" => order()?.is_ge(),
        _ => return None,
    })
}
