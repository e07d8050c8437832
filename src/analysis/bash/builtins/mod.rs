//! The commands that bash runs itself.

mod conditions;
mod control;
mod directories;
mod printing;
mod variables;

use super::{
    interpreter::Interpreter,
    values::{
        Field, Flow, State, Status,
        holes::{ANY, JOB},
    },
};
use crate::shell::Word;

/// The options in front of a builtin's operands.
struct Options<'a> {
    /// Each letter with its sign, and its value if it takes one.
    given: Vec<(char, char, &'a str)>,
    operands: &'a [Field],
}

impl<'a> Options<'a> {
    fn parse(arguments: &'a [Field], with_value: &str) -> Self {
        let mut options = Self { given: Vec::new(), operands: arguments };
        while let Some((first, rest)) = options.operands.split_first() {
            let mut letters = first.text.chars();
            let Some(sign @ ('-' | '+')) = letters.next().filter(|_| first.text.len() > 1) else { break };
            options.operands = rest;
            if first.text == "--" {
                break;
            }
            while let Some(letter) = letters.next() {
                if !with_value.contains(letter) {
                    options.given.push((sign, letter, ""));
                    continue;
                }
                let mut value = letters.as_str();
                if let ("", [next, rest @ ..]) = (value, options.operands) {
                    (value, options.operands) = (&next.text, rest);
                }
                options.given.push((sign, letter, value));
                break;
            }
        }
        options
    }

    fn value(&self, wanted: char) -> Option<&'a str> {
        self.given.iter().find(|(sign, letter, _)| *sign == '-' && *letter == wanted).map(|(.., value)| *value)
    }

    fn has(&self, letters: &str) -> bool {
        letters.chars().any(|letter| self.value(letter).is_some())
    }
}

impl Interpreter<'_> {
    /// Gives the state back if `fields` name no builtin that is handled here.
    pub(super) fn builtin(&mut self, words: &[Word], fields: &[Field], mut state: State) -> Result<Flow, State> {
        let Some((name, arguments)) = fields.split_first() else { return Ok(vec![state]) };
        let name = name.text.as_str();
        match name {
            ":" | "true" => return Ok(state.ending(Status::Succeeded)),
            "false" => return Ok(state.ending(Status::Failed)),
            "test" | "[" => return Ok(self.test(arguments, state)),
            "cd" | "pushd" | "popd" => return Ok(self.change_dir(name, arguments, state)),
            "read" => return Ok(self.read_line(arguments, state)),
            "break" | "continue" | "return" | "exit" | "logout" => return Ok(self.leave(name, arguments, state)),
            "eval" | "source" | "." | "exec" | "command" | "builtin" => {
                let unchanged = state.clone();
                return Ok(self
                    .nested(|this| this.run_further(name, arguments, state))
                    .unwrap_or_else(|| vec![unchanged]));
            }
            "type" | "hash" | "which"
                if let [program] = arguments
                    && self.frame.lenient
                    && state.output.is_none() =>
            {
                let status = self.finds_program(program, &state);
                return Ok(state.ending(status));
            }
            "getopts" => return Ok(variables::next_option(arguments, state)),
            "echo" | "printf" => self.print(name, arguments, &mut state),
            "type" if Options::parse(arguments, "").has("pP") => {
                arguments.iter().skip(1).for_each(|program| state.print(&self.program_path(program)));
            }
            "pwd" => self.print_dir(arguments, &mut state),
            "jobs" if !arguments.iter().any(|argument| argument.text == "-x") => state.print(&format!("{JOB}\n")),
            "declare" | "typeset" | "local" | "export" | "readonly" => self.declare(name, words, arguments, &mut state),
            "unset" => self.unset(arguments, &mut state),
            "mapfile" | "readarray" => self.read_array(arguments, &mut state),
            "let" => arguments.iter().for_each(|argument| self.calculate(&argument.text, &mut state)),
            "set" => variables::set(arguments, &mut state),
            "shopt" => variables::set_shell_options(arguments, &mut state),
            "shift" => variables::shift(arguments, &mut state),
            "trap" => self.trap(arguments, &mut state),
            "alias" | "unalias" | "hash" => control::rename(name, arguments, &mut state),
            "compgen" | "complete" | "enable" | "bind" | "fc" | "history" | "jobs" => self.interactive(fields),
            "type" | "wait" | "disown" | "fg" | "bg" | "umask" | "ulimit" | "times" | "dirs" | "help" | "caller" => {}
            _ => return Err(state),
        }
        if lists_something(name, arguments) {
            state.print(&format!("{ANY}\n"));
        }
        Ok(state.ending(Status::Either))
    }
}

/// Whether a builtin prints variables, definitions or the like.
fn lists_something(name: &str, arguments: &[Field]) -> bool {
    match name {
        "compgen" | "history" | "fc" | "dirs" | "help" | "caller" => true,
        "type" => !Options::parse(arguments, "").has("pP"),
        "alias" => arguments.iter().all(|argument| !argument.text.contains('=')),
        "declare" | "typeset" | "export" | "set" | "trap" => {
            arguments.is_empty() || name != "set" && Options::parse(arguments, "").has("pfF")
        }
        _ => false,
    }
}
