//! What a run of git reads, changes, starts and connects to.
//!
//! The program table knows the subcommands and their flags. This adds what depends on the disk and on git's settings.

mod changes;
mod config;
mod reads;
mod repository;
mod settings;
mod start;

use std::cell::OnceCell;

use config::Config;
pub use repository::{Repository, git_dirs};

use super::code::{Commands, Context, Finding, Found, Target, command_line};
use crate::{
    effects::{Access, Action, Change, Doubt, GitUse, Place, Purpose},
    programs::{self, Arg, GitPart, Invocation, Use, Value, is_listed},
};

/// Aliases of aliases.
const MOST_ALIASES: usize = 8;

/// One run of git.
struct Run<'a> {
    /// With `git` itself first.
    args: &'a [Arg<'a>],
    /// Whether `args` are as the caller gave them, with no alias expanded.
    is_as_given: bool,
    invocation: &'a Invocation,
    context: &'a Context<'a>,
    /// The real folder in which git works, after `-C`.
    dir: Option<String>,
    repository: OnceCell<Option<Repository>>,
    work_tree: OnceCell<Option<String>>,
    config: OnceCell<Config>,
    /// The index of `--`.
    dashes: OnceCell<Option<usize>>,
    findings: Vec<Finding>,
}

/// `args` are the words after `git`.
pub fn analyse(args: &[Arg], context: &Context) -> Vec<Finding> {
    analyse_line(&[&[Arg::known("git")], args].concat(), context, 0)
}

fn analyse_line(args: &[Arg], context: &Context, aliases: usize) -> Vec<Finding> {
    let invocation = &programs::describe(args, None).unwrap_or_default();
    let (repository, work_tree, config, dashes) = Default::default();
    let dir = start::working_dir(invocation, args, context);
    let mut run = Run {
        args,
        is_as_given: aliases == 0,
        invocation,
        context,
        dir,
        repository,
        work_tree,
        config,
        dashes,
        findings: Vec::new(),
    };
    match run.alias().filter(|_| aliases < MOST_ALIASES) {
        Some((index, alias)) => match alias.strip_prefix('!') {
            Some(command) => run.shell_alias(command, index),
            None => {
                let words = config::split_words(&alias);
                let words: Vec<Arg> = words.iter().map(|word| Arg::known(word)).collect();
                return analyse_line(&[&args[..index], &words, &args[index + 1..]].concat(), context, aliases + 1);
            }
        },
        None => run.subcommand_effects(),
    }
    run.passing_settings();
    run.findings
}

impl<'a> Run<'a> {
    fn subcommand_effects(&mut self) {
        let is_unknown = self.invocation.uses.contains(&Use::Unknown);
        self.announce(self.has(GitPart::Mutates) || is_unknown);
        for one in &self.invocation.uses {
            self.apply(one);
        }
        if self.is_remote_in_disguise() {
            self.act(Action::network(Purpose::RemoteGit));
        }
        if self.has(GitPart::ShowsContents) {
            self.shows_contents();
        }
        if self.subcommand() == "config" {
            self.config_command();
        } else if self.has(GitPart::Mutates) || self.subcommand() == "fetch" {
            self.changes();
        }
    }

    fn is_remote_in_disguise(&self) -> bool {
        let looks_local = matches!(self.subcommand(), "fetch" | "pull" | "push" | "clone" | "ls-remote" | "submodule")
            && !self.invocation.uses.iter().any(|one| matches!(one, Use::Network(_)));
        looks_local && self.invocation.operands.first().is_some_and(|&path| self.config().rewrites(self.arg(path).text))
    }

    fn announce(&mut self, mutates: bool) {
        let subcommand = self.invocation.subcommands.first().map(|_| self.subcommand().into());
        self.act(Action::Git(GitUse { subcommand, mutates, walks_work_tree: self.has(GitPart::WalksWorkTree) }));
    }

    fn apply(&mut self, one: &Use) {
        match one {
            Use::Read(path, access) => self.read(*path, *access),
            Use::Write(path, change) => self.named_write(*path, *change),
            Use::Transfer(transfer) => {
                for &source in &transfer.sources {
                    self.read(source, Access::CopyTree);
                    self.write(source, Change::Remove);
                }
                self.write(transfer.destination, Change::Tree);
            }
            Use::Git(GitPart::Shown(shown)) => self.shown(*shown),
            Use::Shell { text, .. } => {
                let words: Vec<Arg> = text.iter().map(|&value| self.arg(value)).collect();
                match words.iter().all(|word| word.complete) {
                    true => self.run_at_top(words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")),
                    false => self.doubt(Doubt::Dynamic),
                }
            }
            Use::Command(command) => self.run_at_top(command_line(&self.args[command.words.clone()])),
            Use::RunsCode => self.runs_code(),
            Use::Network(connection) => self.act(Action::Network(connection.clone())),
            Use::System => self.act(Action::System { what: self.name() }),
            Use::Tamper => self.act(Action::Tamper { what: self.name() }),
            Use::Git(_) | Use::ChangeDir(_) | Use::Mention(_) => {}
            _ if self.invocation.subcommands.iter().any(|&index| !self.args[index].complete) => {
                self.doubt(Doubt::Dynamic)
            }
            _ => self.doubt(Doubt::Program),
        }
    }

    /// The index of the subcommand's word and what it stands for. An alias cannot hide a subcommand of git's own.
    fn alias(&self) -> Option<(usize, String)> {
        let [index] = self.invocation.subcommands[..] else { return None };
        let is_candidate = self.args[index].complete && self.invocation.uses.contains(&Use::Unknown);
        let is_git_own = || !self.invocation.operands.iter().any(|operand| operand.index() == Some(index));
        if !is_candidate || is_git_own() {
            return None;
        }
        Some((index, self.config().get(&format!("alias.{}", self.subcommand()))?.into()))
    }

    fn shell_alias(&mut self, command: &str, index: usize) {
        self.announce(false);
        self.run_at_top(format!("{command} {}", command_line(&self.args[index + 1..])));
    }

    /// Git starts commands at the top of the work tree.
    fn run_at_top(&mut self, text: String) {
        let dir = self.work_tree();
        let text = if dir.is_some() { text } else { format!("cd {}\n{text}", command_line(&[Arg::starting("")])) };
        self.findings.push(Found::Shell(Commands { text, dir, best_effort: false }).into());
    }

    fn runs_code(&mut self) {
        let dir = self.dir.clone().map_or_else(|| Place::unknown(self.name()), Place::real);
        self.act(Action::RunCode { dir });
    }

    fn subcommand(&self) -> &'a str {
        self.subcommand_at(0)
    }

    fn subcommand_at(&self, depth: usize) -> &'a str {
        self.invocation.subcommands.get(depth).map_or("", |&index| self.args[index].text)
    }

    fn name(&self) -> String {
        format!("git {}", self.subcommand()).trim_end().into()
    }

    fn has(&self, part: GitPart) -> bool {
        self.invocation.uses.contains(&Use::Git(part))
    }

    fn arg(&self, value: Value) -> Arg<'a> {
        value.of(self.args)
    }

    /// The values of these flags of git itself, or of its subcommand.
    fn flag_values(&self, names: &'static str, of_git: bool) -> impl Iterator<Item = Value> + use<'a> {
        let flags = self.invocation.flags.iter().filter(move |flag| (flag.depth == 0) == of_git);
        flags.filter(move |flag| is_listed(names, &flag.name)).filter_map(|flag| flag.value)
    }

    /// Whether the subcommand was given any of these flags.
    fn has_flag(&self, names: &str) -> bool {
        self.invocation.flags.iter().any(|flag| flag.depth > 0 && is_listed(names, &flag.name))
    }

    fn act(&mut self, action: Action) {
        self.findings.push(Found::Action(action).into());
    }

    fn doubt(&mut self, doubt: Doubt) {
        self.act(Action::unknown(doubt, self.name()));
    }

    fn read(&mut self, path: Value, access: Access) {
        if let Some(target) = self.target(path) {
            self.findings.push(Found::Read(target, access).into());
        }
    }

    fn write(&mut self, path: Value, change: Change) {
        self.write_to(self.target(path), change);
    }

    /// `None` is a place that cannot be bounded.
    fn write_to(&mut self, target: Option<Target>, change: Change) {
        let anywhere = || Found::Action(Action::Write { place: Place::unknown(self.name()), change });
        self.findings.push(target.map_or_else(anywhere, |target| Found::Write(target, change)).into());
    }

    fn target(&self, path: Value) -> Option<Target> {
        let Arg { text, complete } = self.arg(path);
        let means_the_same = text.starts_with('/') || self.dir.as_deref() == self.context.dir;
        match path {
            Value::Fixed(text) if text.starts_with('~') => Some(Target::Path(self.context.scope.absolute(text))),
            _ if complete => self.spelt(text).map(Target::Path),
            Value::Word { index, skip: 0 } if self.is_as_given && means_the_same => Some(Target::Argument(index - 1)),
            _ => self.spelt(text.rsplit_once('/')?.0).filter(|dir| !dir.is_empty()).map(Target::Below),
        }
    }

    /// `path` as seen from git's working folder, with no link followed.
    fn spelt(&self, path: &str) -> Option<String> {
        if path.starts_with('/') { Some(path.into()) } else { Some(format!("{}/{path}", self.dir.as_ref()?)) }
    }
}
