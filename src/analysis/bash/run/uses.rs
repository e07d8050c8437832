//! Turns what the table says of a program into effects with real places.

use super::Run;
use crate::{
    analysis::{
        bash::{
            interpreter::Interpreter,
            values::{
                Field, Variable,
                holes::{self, ANY, JOB},
            },
        },
        git,
    },
    effects::{Access, Action, Change, Doubt, Place, Purpose},
    paths::Follow,
    programs::{Arg, Language, Use, Value},
    shell,
};

impl Interpreter<'_> {
    pub(super) fn carry_out(&mut self, run: &mut Run) {
        let invocation = run.invocation;
        if invocation.program == "git" {
            let findings = self.ask(&run.state, &|context| git::analyse(&run.args[1..], context));
            self.place_findings(findings, &run.fields[1..], &run.state);
        }
        if invocation.program == "env" {
            self.unset_variables(run);
        }
        // Of git's own uses only `-C` is left, on which its output depends.
        for one in invocation.uses.iter().filter(|one| invocation.program != "git" || matches!(one, Use::ChangeDir(_)))
        {
            self.apply(one, run);
        }
    }

    fn apply(&mut self, one: &Use, run: &mut Run) {
        match one {
            Use::ChangeDir(dir) => {
                let path = holes::absolute(&run.state.dir, &self.path(*dir, run).text);
                let real = holes::is_exact(&path).then(|| self.real(&path, Follow::All)).flatten();
                run.state.dir = real.unwrap_or(path).into();
            }
            Use::Read(path, access) => self.read_selected(&self.path(*path, run), *access, run),
            Use::Mention(path) => self.mention(&self.path(*path, run), &run.state),
            Use::Write(path, change) => self.write_with_text(&self.path(*path, run), *change, run),
            Use::WriteBeside(path) => {
                let path = self.path(*path, run);
                let name = holes::basename(&path.text);
                // `gunzip a.gz` writes `a`, so only the name's stem is sure.
                let stem = name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(&name);
                let beside = format!("{}/{stem}{}", holes::dirname(&path.text), holes::STAR);
                self.write(&path.with(beside), Change::Replace, &run.state);
            }
            Use::RemoveEach(paths) => {
                for path in self.found_paths(paths, run).lines() {
                    self.write(&Field::new(path), Change::Remove, &run.state);
                }
            }
            Use::Transfer(transfer) => {
                let sources: Vec<_> = transfer.sources.iter().map(|&source| self.path(source, run)).collect();
                let destination = self.path(transfer.destination, run);
                let overwrites = !(run.invocation.program == "cp" && run.invocation.has("-n --no-clobber"))
                    || run.invocation.has("-f --force -i --interactive");
                self.transfer(transfer.kind, &sources, &destination, transfer.landing, overwrites, &run.state);
            }
            Use::SetVariable(assignment) => {
                let assignment = run.field(*assignment).text;
                run.state.shadow(shell::assigned_name(&assignment), Variable { exported: true, ..Variable::default() });
                self.assign_text(&assignment, &mut run.state);
            }
            Use::Command(command) => self.launch_wrapped(command, run),
            Use::Shell { text, args } => {
                let mut text = run.joined(text, " ");
                if run.invocation.program == "concurrently" {
                    text = spell_out_script(text);
                }
                let printed = self.run_shell_text(&text, run.words(args), &run.state);
                run.printed += &printed;
            }
            Use::Code { language: Language::Shell, source, args } => {
                let printed = self.run_shell_source(source, run.words(args), run);
                run.printed += &printed;
            }
            Use::Code { language, source, args } => self.scan_code(*language, source, args, run),
            Use::PackageScript(script) => self.run_package_script(script, run),
            Use::Recipes(runner) => self.run_recipes(*runner, run),
            Use::RunsCode if run.is_inline() => self.run_inline_code(&run.state),
            Use::RunsCode => {
                // What it hands on may be run in another folder, and is judged there.
                if !run.invocation.uses.iter().any(|one| matches!(one, Use::PackageScript(_) | Use::Command(_))) {
                    self.write_outputs(&run.fields[1..], &run.state);
                    self.mention_services(&run.fields[1..]);
                }
                self.run_code(&run.state);
            }
            Use::Network(connection) if connection.purpose == Purpose::Install => self.install(&run.state),
            Use::Network(connection) => self.emit(Action::Network(connection.clone())),
            Use::System if self.frame.lenient && run.only_asks_docker() => self.run_code(&run.state),
            Use::System => self.emit(Action::System { what: run.title() }),
            Use::Signal(targets) => {
                let is_own = |&target: &Value| run.field(target).text.trim_start_matches('-').starts_with(['%', JOB]);
                self.emit(Action::Signal { own: !targets.is_empty() && targets.iter().all(is_own) });
            }
            Use::Tamper => self.emit(Action::Tamper { what: run.title() }),
            Use::Catastrophe => self.emit(Action::Catastrophe { what: run.title() }),
            Use::Detaches => self.effects.background = true,
            Use::Unknown => self.doubt(Doubt::Program, &run.title()),
            // A tool such as `npm version`, which commits or tags on its own.
            Use::Git(_) => {
                let findings = self.ask(&run.state, &|context| git::analyse(&[Arg::known("commit")], context));
                self.place_findings(findings, &[], &run.state);
            }
        }
    }

    pub(super) fn path(&self, value: Value, run: &Run) -> Field {
        match value {
            Value::Fixed(path) if path.starts_with('~') => Field::new(self.tilde("", &run.state) + &path[1..]),
            _ => run.field(value),
        }
    }

    fn read_selected(&mut self, path: &Field, access: Access, run: &Run) {
        let selectors = &run.invocation.selectors;
        if access != Access::Search || selectors.is_empty() {
            return self.read(path, access, &run.state);
        }
        for &selector in selectors {
            self.search(path, &holes::fill(&run.field(selector).text, "*"), access, &run.state);
        }
    }

    fn write_with_text(&mut self, path: &Field, change: Change, run: &Run) {
        let places = self.write(path, change, &run.state);
        if run.invocation.program == "tee" {
            let text = self.input_text().unwrap_or_else(|| ANY.to_string().into());
            self.note_text(&places, &text, run.invocation.has("-a --append"));
        } else if let [Place::Path { real, .. }] = places.as_slice()
            && matches!(change, Change::InPlace | Change::Replace)
        {
            self.disk.blur(real);
            self.note_spelled(real, &run.inline_code().unwrap_or_default(), true);
        }
    }
}

impl Run<'_> {
    /// A Makefile finds out at its top whether Docker runs, whichever goal is asked for.
    fn only_asks_docker(&self) -> bool {
        let question = self.fields.get(1).map(|word| word.text.as_str());
        self.invocation.program == "docker" && matches!(question, Some("info" | "version" | "ps" | "images"))
    }
}

/// To `concurrently`, `npm:lint` is short for `npm run lint`.
fn spell_out_script(command: String) -> String {
    match command.split_once(':') {
        Some((runner @ ("npm" | "pnpm" | "yarn" | "bun"), script)) => format!("{runner} run {script}"),
        _ => command,
    }
}
