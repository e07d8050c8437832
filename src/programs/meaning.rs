//! Turns the roles of a command line's values, and what its entry does, into uses.

use std::ops::Range;

use super::form::Form;
use super::line::Line;
use super::vocabulary::{Does, Language, Prints, Role};
use super::{
    Arg, CodeSource, Command, Feed, GitPart, Items, Landing, Lookup, Members, Output, PackageScript, Paths, Runner,
    Transfer, TransferKind, Use, Value, address, sqlite,
};
use crate::effects::{Access, Change, Purpose};

pub struct Meaning<'a> {
    line: &'a Line<'a>,
    form: Form,
    does: Vec<Does>,
    values: Vec<(Role, Value)>,
    language: Option<Language>,
}

impl<'a> Meaning<'a> {
    pub fn of(line: &'a Line<'a>) -> Self {
        let form = Form::of(line);
        let language = line.entry().layers().chain(line.program.layers()).find_map(|layer| layer.language);
        Self { line, does: form.does(), values: form.values(line), form, language }
    }

    pub fn uses(&self, stdin: Option<&str>) -> Vec<Use> {
        let mut uses = Vec::new();
        for (does, runner) in [(Does::Make, Runner::Make), (Does::Just, Runner::Just)] {
            uses.extend(self.does.contains(&does).then_some(Use::Recipes(runner)));
        }
        let keeps_backups = self.all(Role::Suffix).any(|suffix| suffix.of(self.line.args) != Arg::known(""));
        for &(role, value) in &self.values {
            uses.extend(self.use_of_value(role, value));
            uses.extend((role == Role::Replace && keeps_backups).then_some(Use::WriteBeside(value)));
        }
        uses.extend(self.code());
        uses.extend(self.transfer());
        if let Some(database) = self.first(Role::Database) {
            uses.extend(sqlite::uses(database, &self.list(Role::Sql), self.line.args, stdin));
        }
        uses.extend(self.does.iter().filter_map(|&does| self.use_of_deed(does)));
        uses.dedup();
        uses
    }

    /// The module that `python -m` runs.
    pub fn module(&self) -> Option<Value> {
        self.first(Role::Module)
    }

    pub fn selectors(&self) -> Vec<Value> {
        self.all(Role::Selector).filter(|&glob| !self.line.text(glob).starts_with('!')).collect()
    }

    pub fn output(&self) -> Output {
        let program = self.first(Role::Probe).or(self.line.operands.first().copied());
        match self.form.prints() {
            Prints::Paths if !self.paths().roots.is_empty() => Output::Paths(self.paths()),
            Prints::Names => Output::Names(self.list(Role::List)),
            Prints::InputLines if self.first(Role::Read).is_none() => Output::InputLines,
            Prints::TempPath => Output::TempPath,
            Prints::Plain => Output::Plain,
            Prints::CurrentDir => Output::CurrentDir,
            Prints::ProjectRoot => Output::ProjectRoot,
            Prints::Dirname => Output::Dirname,
            Prints::Basename => Output::Basename,
            Prints::RealPath => Output::RealPath,
            Prints::ProgramPath => program.map_or(Output::Unknown, Output::ProgramPath),
            Prints::ProgramDir => Output::ProgramDir,
            Prints::Report => Output::Report,
            Prints::Settings => Output::Settings,
            Prints::Anything | Prints::Paths | Prints::InputLines => Output::Unknown,
        }
    }

    fn all(&self, wanted: Role) -> impl Iterator<Item = Value> {
        self.values.iter().filter(move |(role, _)| *role == wanted).map(|&(_, value)| value)
    }

    fn first(&self, role: Role) -> Option<Value> {
        self.all(role).next()
    }

    fn list(&self, role: Role) -> Vec<Value> {
        self.all(role).collect()
    }

    fn use_of_value(&self, role: Role, value: Value) -> Option<Use> {
        let arg = value.of(self.line.args);
        let path = (arg != Arg::known("-") && arg != Arg::known("")).then_some(value);
        let read = |access| path.map(|path| Use::Read(path, access));
        let write = |change| path.map(|path| Use::Write(path, change));
        match role {
            Role::Probe => read(Access::Probe),
            Role::List => read(Access::List),
            Role::Read | Role::PatternFile => read(Access::Contents),
            Role::Search => read(Access::Search),
            Role::Pack => read(Access::CopyTree),
            Role::Load => read(Access::Load),
            Role::Mention => path.filter(|&path| !self.is_excluded(path)).map(Use::Mention),
            Role::Data => {
                let at = if arg.text.starts_with('@') { 0 } else { arg.text.find("=@")? + 1 };
                self.use_of_value(Role::Read, value.after(at + 1))
            }
            Role::Write => write(Change::InPlace),
            Role::Replace => write(Change::Replace),
            Role::Remove => write(Change::Remove),
            Role::Mkdir => write(Change::MakeDir),
            Role::Metadata => write(Change::Metadata),
            Role::Tree => write(Change::Tree),
            Role::Rewrite if arg == Arg::starting("") => Some(Use::RunsCode),
            Role::Rewrite => write(Change::Tree),
            Role::Beside => path.map(Use::WriteBeside),
            Role::Chdir | Role::Base => path.map(Use::ChangeDir),
            Role::Variable => Some(Use::SetVariable(value)),
            Role::Command => self.command(value, Lookup::Path).map(Use::Command),
            Role::Tool => self.command(value, Lookup::Project).map(Use::Command),
            Role::Package if arg.text.rfind('@').is_some_and(|at| at > 0) => Some(address::anywhere(Purpose::Install)),
            Role::Package => self.command(value, Lookup::ProjectOrFetch).map(Use::Command),
            Role::Shell => Some(Use::Shell { text: vec![value], args: self.arguments_of(role, value) }),
            Role::ShellLine => {
                let text = [value].into_iter().chain(self.words_after(value).map(Value::word)).collect();
                Some(Use::Shell { text, args: 0..0 })
            }
            Role::Preload => {
                Some(Use::Code { language: self.language?, source: CodeSource::Module(value), args: 0..0 })
            }
            Role::Script => Some(self.package_script(role, value, None)),
            Role::ScriptOrTool => Some(self.package_script(role, value, self.command(value, Lookup::Project))),
            Role::Url => Some(address::of_url(value, arg)),
            Role::Shown => Some(Use::Git(GitPart::Shown(value))),
            Role::Pathspec => Some(Use::Git(GitPart::Pathspec(value))),
            _ => None,
        }
    }

    fn use_of_deed(&self, does: Does) -> Option<Use> {
        let last = |role| self.all(role).last().map(|value| value.of(self.line.args));
        Some(match does {
            Does::Run => Use::RunsCode,
            Does::Network => address::anywhere(Purpose::Request),
            Does::Connect => address::of_host(last(Role::Host), last(Role::Port)),
            Does::RemoteGit => address::anywhere(Purpose::RemoteGit),
            Does::Install => address::anywhere(Purpose::Install),
            Does::System => Use::System,
            Does::Signal => Use::Signal(self.list(Role::Pid)),
            Does::Tamper => Use::Tamper,
            Does::Catastrophe => Use::Catastrophe,
            Does::Detach => Use::Detaches,
            // With no subcommand, such a program only prints its usage.
            Does::Unknown if self.line.operands.is_empty() && self.line.entry().has_subcommands() => return None,
            Does::Unknown => Use::Unknown,
            Does::Mutate => Use::Git(GitPart::Mutates),
            Does::Checkout => Use::Git(GitPart::ChangesWorkTree),
            Does::Walk => Use::Git(GitPart::WalksWorkTree),
            Does::Show => Use::Git(GitPart::ShowsContents),
            _ => return None,
        })
    }

    /// Whether the word is, or follows, a flag such as `--exclude` or `--ignore-pattern`.
    fn is_excluded(&self, value: Value) -> bool {
        let words = value.index().and_then(|index| self.line.args.get(index - 1..=index)).unwrap_or_default();
        let excludes = |flag: &str| ["exclude", "ignore", "skip"].iter().any(|word| flag.contains(word));
        words.iter().any(|word| word.text.starts_with('-') && excludes(word.text))
    }

    /// The words from the first operand that follows `value`.
    fn words_after(&self, value: Value) -> Range<usize> {
        let Line { operands, args, .. } = self.line;
        let following = operands.partition_point(|operand| operand.index() <= value.index());
        operands.get(following).and_then(|operand| operand.index()).unwrap_or(args.len())..args.len()
    }

    /// Where several values have the role, as in `run-s lint test`, none is another's argument.
    fn arguments_of(&self, role: Role, value: Value) -> Range<usize> {
        if self.all(role).nth(1).is_some() {
            self.line.args.len()..self.line.args.len()
        } else {
            self.words_after(value)
        }
    }

    fn paths(&self) -> Paths {
        use Role::{List, Mention, Mkdir, Pathspec, Read, Rewrite, Search};
        let is_root = |role| matches!(role, List | Search | Read | Pathspec | Mkdir | Mention | Rewrite);
        let roots = self.values.iter().filter(|(role, _)| is_root(*role)).map(|&(_, value)| value);
        Paths { roots: roots.collect(), names: self.selectors() }
    }

    fn command(&self, program: Value, lookup: Lookup) -> Option<Command> {
        let words = program.index()?..self.line.args.len();
        let items = if self.does.contains(&Does::FeedUnknown) {
            Some(Items::Unknown)
        } else if self.does.contains(&Does::Feed) {
            Some(Items::Stdin)
        } else {
            (self.form.prints() == Prints::Paths).then(|| Items::Paths(self.paths()))
        };
        let is_used =
            |&mark: &Value| self.line.args[words.clone()].iter().any(|arg| arg.text.contains(self.line.text(mark)));
        let placeholder = self.first(Role::Placeholder).filter(is_used);
        Some(Command { words, lookup, feed: items.map(|items| Feed { items, placeholder, in_item_folder: false }) })
    }

    fn package_script(&self, role: Role, name: Value, fallback: Option<Command>) -> Use {
        let mut args = self.arguments_of(role, name);
        if self.line.args.get(args.start) == Some(&Arg::known("--")) {
            args.start += 1;
        }
        let members = match self.list(Role::Member)[..] {
            [member] => Members::Matching(member),
            [] if !self.does.contains(&Does::AllMembers) => Members::Nearest,
            _ => Members::All,
        };
        Use::PackageScript(PackageScript { name, args, members, fallback })
    }

    fn code(&self) -> Vec<Use> {
        let Some(language) = self.language else { return Vec::new() };
        let code = |source, last: Value| Use::Code { language, source, args: self.words_after(last) };
        let mut uses = Vec::new();
        for file in self.all(Role::Entry) {
            let is_stdin = matches!(self.line.text(file), "-" | "/dev/stdin");
            uses.push(code(if is_stdin { CodeSource::Stdin } else { CodeSource::File(file) }, file));
        }
        uses.extend(self.all(Role::Inline).last().map(|last| code(CodeSource::Inline(self.list(Role::Inline)), last)));
        uses.extend(self.module().map(|module| code(CodeSource::Module(module), module)));
        if uses.is_empty() && self.form.has_slot(Role::Entry) {
            uses.push(code(CodeSource::Stdin, Value::HERE));
        }
        uses
    }

    fn transfer(&self) -> Option<Use> {
        let kinds = [
            (Does::Symlink, TransferKind::Symlink),
            (Does::HardLink, TransferKind::HardLink),
            (Does::Move, TransferKind::Move),
            (Does::CopyTree, TransferKind::CopyTree),
            (Does::Copy, TransferKind::Copy),
        ];
        let (_, kind) = kinds.into_iter().find(|(does, _)| self.does.contains(does))?;
        let (destination, landing) = match self.first(Role::Into) {
            Some(folder) => (folder, Landing::Inside),
            None if self.does.contains(&Does::Onto) => (self.first(Role::Dest)?, Landing::At),
            None => match self.first(Role::Dest) {
                Some(destination) => (destination, Landing::Either),
                // A lone word that is only known at run time may stand for sources and destination alike.
                None => return self.first(Role::Source).map(|only| Use::Write(only, Change::Tree)),
            },
        };
        Some(Use::Transfer(Transfer { kind, sources: self.list(Role::Source), destination, landing }))
    }
}
