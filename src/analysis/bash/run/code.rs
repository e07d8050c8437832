//! Hands code in other languages, package scripts and recipes to their readers.

use std::ops::Range;

use super::Run;
use crate::{
    analysis::{
        bash::{
            interpreter::{Input, Interpreter},
            values::holes::{self, ANY},
        },
        code::{self, Entry, RUNTIME_VALUE},
    },
    effects::{Access, Doubt},
    programs::{CodeSource, Language, Members, PackageScript, Runner, Use},
};

impl Run<'_> {
    /// Whether all the code that it runs is spelled out in the command.
    pub fn is_inline(&self) -> bool {
        let sources = || {
            self.invocation
                .uses
                .iter()
                .filter_map(|one| if let Use::Code { source, .. } = one { Some(source) } else { None })
        };
        sources().next().is_some()
            && sources().all(|source| matches!(source, CodeSource::Inline(_) | CodeSource::Stdin))
    }

    pub fn inline_code(&self) -> Option<String> {
        self.invocation.uses.iter().find_map(|one| match one {
            Use::Code { source: CodeSource::Inline(values), .. } => Some(self.joined(values, "\n")),
            _ => None,
        })
    }
}

impl Interpreter<'_> {
    pub(super) fn code_of(&self, source: &CodeSource, run: &Run) -> Input {
        let file = match source {
            CodeSource::Inline(values) => return Input::Text(run.joined(values, "\n").into()),
            CodeSource::Stdin => return self.frame.input.clone(),
            CodeSource::File(file) | CodeSource::Module(file) => self.path(*file, run),
        };
        match file.text.as_str() {
            "-" | "/dev/stdin" | "/dev/fd/0" => self.frame.input.clone(),
            pipe if pipe.starts_with("/dev/fd/") => {
                self.disk.written(pipe).map_or_else(Input::unknown, |text| Input::Text(text.into()))
            }
            _ => Input::File(file),
        }
    }

    pub(super) fn scan_code(&mut self, language: Language, source: &CodeSource, args: &Range<usize>, run: &Run) {
        let words = run.words(args);
        self.write_outputs(words, &run.state);
        // The assignments that awk is given come before its program.
        let args =
            if language == Language::Awk { &run.args[1..] } else { run.args.get(args.clone()).unwrap_or_default() };
        let state = &run.state;
        let is_filter = matches!(language, Language::Sed | Language::Awk);
        let scan = |this: &Self, entry: Entry| this.ask(state, &|context| code::scan(language, entry, args, context));
        let findings = match self.code_of(source, run) {
            Input::Nothing => return,
            Input::Text(text)
                if text.contains(ANY) && text.chars().all(|letter| letter == ANY || letter.is_whitespace()) =>
            {
                return self.doubt(Doubt::Dynamic, &format!("the code for {}", run.invocation.program));
            }
            // In sed and awk a hole is mostly a line number, and a digit is at home anywhere else too.
            Input::Text(text) if self.spend(text.len()) => {
                scan(self, Entry::Inline(&holes::fill(&text, if is_filter { "1" } else { RUNTIME_VALUE })))
            }
            Input::Text(_) => return,
            Input::File(name) if matches!(source, CodeSource::Module(_)) => scan(self, Entry::Module(&name.text)),
            Input::File(file) => {
                self.read(&file, Access::Load, state);
                self.launch_as_tool(&file, words, state);
                match self.real_path(&file, state) {
                    Some(path) if self.spend(path.len()) => scan(self, Entry::File(&path)),
                    _ => return,
                }
            }
        };
        self.place_findings(findings, &[], state);
    }

    pub(super) fn run_package_script(&mut self, script: &PackageScript, run: &mut Run) {
        let name = run.field(script.name).text.replace(holes::STAR, "*");
        let filter =
            if let Members::Matching(filter) = script.members { run.field(filter).text } else { String::new() };
        let members = match script.members {
            Members::Nearest => code::Members::Nearest,
            Members::Matching(_) if holes::is_exact(&filter) => code::Members::Matching(&filter),
            _ => code::Members::All,
        };
        let args = run.args.get(script.args.clone()).unwrap_or_default();
        match (self.ask(&run.state, &|context| code::package_script(&name, args, members, context)), &script.fallback) {
            (Some(findings), _) => self.place_findings(findings, &[], &run.state),
            (None, Some(command)) => self.launch_wrapped(command, run),
            (None, None) if script.members == Members::Nearest => {
                self.run_unread(&name, run.words(&script.args), &run.state);
            }
            (None, None) => {
                run.words(&script.args).iter().for_each(|word| self.mention(word, &run.state));
                self.launch_if_wrapper(&name, run.words(&script.args), &run.state);
            }
        }
    }

    pub(super) fn run_recipes(&mut self, runner: Runner, run: &Run) {
        let read = if runner == Runner::Make { code::make } else { code::just };
        let findings = self.ask(&run.state, &|context| read(&run.args[1..], context));
        self.place_findings(findings, &run.fields[1..], &run.state);
        self.write_install_dir(&run.fields[1..], &run.state);
    }
}
