//! The values of variables, and `${…}`.

use super::{fields::Fields, operators};
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            ARGUMENTS, State, Variable,
            holes::{self, ANY, JOB, NAME},
        },
    },
    effects::Doubt,
    programs::is_listed,
    settings::Platform,
    shell::{self, Parameter, Part},
};

const NUMBERS_AND_NAMES: &str = "$ ? - RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME LINENO BASHPID PPID UID EUID \
    HOSTNAME OSTYPE MACHTYPE HOSTTYPE BASH_VERSION BASH_VERSINFO PIPESTATUS FUNCNAME SHLVL OPTIND";

impl Interpreter<'_> {
    /// `None` if neither the command nor the host has set it. It is then most likely unset, but a profile may differ.
    pub fn variable(&self, name: &str, state: &State) -> Option<Variable> {
        if let Some(variable) = state.get(name) {
            return Some(variable.clone());
        }
        let from_host = self.scope.env.get(name).map(String::as_str);
        let value: String = match name {
            ARGUMENTS => return Some(Variable::default()),
            "PWD" => state.dir.to_string(),
            "HOME" => self.scope.home.clone(),
            "IFS" => " \t\n".into(),
            "0" => "bash".into(),
            "!" => JOB.into(),
            "#" => match state.get(ARGUMENTS) {
                Some(all) if all.unordered || !all.values.iter().all(|value| holes::is_exact(value)) => NAME.into(),
                _ => state.values(ARGUMENTS).len().to_string(),
            },
            "TMPDIR" => from_host.unwrap_or("/tmp").into(),
            "SHELL" | "BASH" => "/bin/bash".into(),
            "USER" | "LOGNAME" => from_host.map_or(NAME.into(), String::from),
            "OSTYPE" if self.scope.platform == Platform::Darwin => format!("darwin{NAME}"),
            "OSTYPE" => "linux-gnu".into(),
            "OLDPWD" | "_" => ANY.into(),
            _ if is_listed(NUMBERS_AND_NAMES, name) => NAME.into(),
            // Only paths are taken from the host: any other value may be a secret, and would show in a denial.
            _ => from_host.map(|value| if value.starts_with('/') { value.into() } else { ANY.into() })?,
        };
        Some(Variable { exported: from_host.is_some(), ..Variable::list(vec![value]) })
    }

    pub(super) fn push_parameter(
        &mut self,
        parameter: &Parameter,
        quoted: bool,
        state: &mut State,
        fields: &mut Fields,
    ) {
        let Parameter { prefix, name, operator, operand, .. } = parameter;
        let subscript = parameter.subscript.as_ref().map(|parts| self.whole(parts, false, state).text);
        let selector = subscript.as_deref().unwrap_or(name);
        let mut values = match *prefix {
            "" => self.select(name, subscript.as_deref(), state),
            "!" if subscript.is_none() => match state.text(name).filter(|target| shell::is_name(target)) {
                Some(target) => self.select(target, None, state),
                None => Some(vec![ANY.into()]),
            },
            "!" if let Some(keys) = state.definition(super::assignments::KEYS, name)
                && keys.values.len() == state.values(name).len() =>
            {
                Some(keys.values.to_vec())
            }
            "!" if state.get(name).is_none_or(|array| array.unordered) => Some(vec![ANY.into()]),
            _ => Some(vec![NAME.into()]),
        };
        if matches!(operator.trim_start_matches(':'), "-" | "=" | "+") {
            return self.push_choice(parameter, values, quoted, state, fields);
        }
        let values = values.get_or_insert_with(|| vec![ANY.into()]);
        // `${name:?}` ends the shell rather than give nothing.
        if operator.ends_with('?') && values.concat().is_empty() {
            *values = vec![NAME.into()];
        }
        self.transform(parameter, matches!(selector, "@" | "*"), values, state);
        // From bash 5.3, `${ command; }` runs the command.
        if name.is_empty()
            && matches!(operand.first(), Some(Part::Bare(text)) if text.starts_with([' ', '\t', '\n', '|']))
        {
            self.doubt(Doubt::Dynamic, "${ …; }");
        }
        if !self.spend(values.iter().map(|value| value.len() + 1).sum()) {
            return;
        }
        match selector {
            "@" => fields.push_list(values, quoted),
            "*" if !quoted => fields.push_list(values, quoted),
            _ => {
                let separator: String = state.separators().chars().take(1).collect();
                fields.push_expanded(&values.join(&separator), quoted);
            }
        }
    }

    /// The values that a name and subscript pick: none if it is unset, and `None` if nothing is known of it.
    fn select(&self, name: &str, subscript: Option<&str>, state: &State) -> Option<Vec<String>> {
        let (name, index) = match (name.parse::<usize>(), subscript.unwrap_or(name)) {
            (Ok(position @ 1..), _) => (ARGUMENTS, Some(position - 1)),
            (_, "@" | "*") => {
                let name = if subscript.is_some() { name } else { ARGUMENTS };
                return Some(self.variable(name, state)?.values.to_vec());
            }
            (_, "-1") => (name, state.values(name).len().checked_sub(1)),
            _ => (name, subscript.map_or(Some(0), |index| index.parse().ok())),
        };
        Some(self.variable(name, state)?.at(index).into_iter().collect())
    }

    /// `${name:-default}`, `${name:=default}` and `${name:+other}`.
    fn push_choice(
        &mut self,
        parameter: &Parameter,
        values: Option<Vec<String>>,
        quoted: bool,
        state: &mut State,
        fields: &mut Fields,
    ) {
        let Parameter { name, operator, operand, .. } = parameter;
        let values = values.unwrap_or_default();
        let is_set =
            if operator.starts_with(':') { values.iter().any(|value| !value.is_empty()) } else { !values.is_empty() };
        if is_set != operator.ends_with('+') {
            // The operand's commands count even so.
            let other = self.whole(operand, false, state).text;
            let may_be_empty =
                matches!(values.as_slice(), [value] if !value.is_empty() && value.chars().all(holes::is_hole));
            return match values.as_slice() {
                [value] if may_be_empty => {
                    fields.push_expanded(&holes::cover([value.as_str(), &other].into_iter()), quoted)
                }
                [_, ..] if is_set => fields.push_list(&values, quoted),
                _ => fields.push_expanded("", quoted),
            };
        }
        if operator.ends_with('=') {
            let default = self.whole(operand, false, state).text;
            fields.push_expanded(&default, quoted);
            return state.set(name, default);
        }
        fields.push_expanded("", quoted);
        for (index, part) in operand.iter().enumerate() {
            match part {
                Part::Bare(text) if quoted || index > 0 || !text.starts_with('~') => fields.push_expanded(text, quoted),
                _ => self.push_parts(std::slice::from_ref(part), false, state, fields),
            }
        }
    }

    fn transform(&mut self, parameter: &Parameter, is_list: bool, values: &mut Vec<String>, state: &mut State) {
        let Parameter { name, operator, operand, .. } = parameter;
        let (pattern, replacement) =
            if operator.starts_with('/') { split_at_slash(operand) } else { (operand.clone(), Vec::new()) };
        let pattern = self.pattern(&pattern, state);
        let replacement = self.whole(&replacement, false, state).text;
        if *operator == ":" && is_list {
            // `$@` counts from `$0`.
            let list =
                parameter.subscript.is_none().then(String::new).into_iter().chain(values.drain(..)).collect::<Vec<_>>();
            *values = operators::range(&pattern, list.len()).map_or(&list[..], |range| &list[range]).to_vec();
            return;
        }
        for value in values {
            *value = match *operator {
                "" if pattern.is_empty() && !name.is_empty() => continue,
                "?" | ":?" => continue,
                "@" if pattern == "P" => self.template(&shell::decode_escapes(value), state),
                _ if !self.spend(operators::work(operator, value, &pattern, &replacement)) => return,
                _ => operators::apply(operator, value, &pattern, &replacement),
            };
        }
    }
}

fn split_at_slash<'a>(parts: &[Part<'a>]) -> (Vec<Part<'a>>, Vec<Part<'a>>) {
    for (index, part) in parts.iter().enumerate() {
        if let Part::Bare(text) = part
            && let Some((before, after)) = text.split_once('/')
        {
            return (
                [&parts[..index], &[Part::Bare(before)]].concat(),
                [&[Part::Bare(after)], &parts[index + 1..]].concat(),
            );
        }
    }
    (parts.to_vec(), Vec::new())
}
