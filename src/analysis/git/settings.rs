//! Settings that run programs: now, when given for one run, or later, when `git config` stores them.

use super::{Run, config};
use crate::{
    analysis::code::{Found, Target, command_line},
    effects::{Access, Action, Change, Doubt},
    paths::{self, glob},
    programs::{Arg, GitPart, Value, is_listed},
};

/// Keys whose value is a shell command.
const COMMAND_KEYS: &str = "core.editor core.pager core.sshcommand core.askpass core.fsmonitor core.gitproxy \
    core.alternaterefscommand sequence.editor pager.* interactive.difffilter diff.external diff.*.command \
    diff.*.textconv difftool.*.cmd difftool.*.path merge.*.driver mergetool.*.cmd mergetool.*.path filter.*.clean \
    filter.*.smudge filter.*.process gpg.program gpg.*.program gpg.ssh.defaultkeycommand remote.*.uploadpack \
    remote.*.receivepack uploadpack.packobjectshook trailer.*.cmd trailer.*.command browser.*.cmd browser.*.path \
    man.*.cmd man.*.path guitool.*.cmd sendemail.*cmd sendemail.smtpserver tar.*.command gc.recentobjectshook \
    imap.tunnel hook.*.command";

/// Keys that lead git to programs in some other way, or to another work tree.
const LEADING_KEYS: &str = "core.hookspath core.worktree include.path includeif.*.path init.templatedir \
    credential.helper credential.*.helper protocol.allow protocol.ext.allow remote.*.vcs";

const COMMAND_VARIABLES: &str =
    "GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER GIT_EXTERNAL_DIFF GIT_SSH_COMMAND GIT_SSH GIT_PROXY_COMMAND GIT_ASKPASS";

/// Values that switch a program on or off, or name one that does nothing.
const INERT: [&str; 14] =
    ["", "true", "false", "0", "1", "yes", "no", "on", "off", ":", "cat", "less", "more", "/usr/bin/true"];

impl Run<'_> {
    /// What `-c` and git's variables make this one run do.
    pub(super) fn passing_settings(&mut self) {
        for (key, value) in self.overrides() {
            if key.is_empty() {
                self.act(Action::unknown(Doubt::Dynamic, "git -c"));
            } else if is_among(COMMAND_KEYS, &key) {
                self.configured_command(value, key.ends_with("editor"));
            } else if let Some(command) = value.text.strip_prefix('!').filter(|_| key.ends_with(".helper")) {
                self.configured_command(Arg { text: command, ..value }, false);
            }
        }
        for (name, value) in self.context.exported {
            let is_editor = name.ends_with("EDITOR");
            if is_listed(COMMAND_VARIABLES, name) && (!is_editor || self.has(GitPart::Mutates)) {
                self.configured_command(value.as_deref().map_or(Arg::starting(""), Arg::known), is_editor);
            } else if let Some(log) = value.as_ref().filter(|log| name.starts_with("GIT_TRACE") && log.starts_with('/'))
            {
                self.write_to(Some(Target::Path(log.clone())), Change::InPlace);
            }
        }
        let moves_programs = self.flag_values("--exec-path", true).next().is_some();
        if moves_programs || self.context.exported("GIT_EXEC_PATH").is_some() {
            self.act(Action::unknown(Doubt::Dynamic, "git --exec-path"));
        }
        if matches!(self.subcommand(), "init" | "clone") {
            self.inherited_settings();
        }
    }

    fn configured_command(&mut self, command: Arg, is_editor: bool) {
        if !command.complete {
            return self.doubt(Doubt::Dynamic);
        }
        if !INERT.contains(&command.text) {
            let edited =
                self.repository().filter(|_| is_editor).map(|found| format!("{}/COMMIT_EDITMSG", found.git_dir));
            let operand = edited.as_deref().map(Arg::known);
            self.run_at_top(format!("{} {}", command.text, command_line(operand.as_slice())));
        }
    }

    /// What a new repository is given to keep.
    fn inherited_settings(&mut self) {
        for setting in self.flag_values("-c --config", false) {
            let (key, value) = config::split_setting(self.arg(setting));
            self.stores(&key, value);
        }
        let template = self.flag_values("--template", false).last().map(|dir| self.arg(dir));
        let from_variable = || Some(self.context.exported("GIT_TEMPLATE_DIR")?.map_or(Arg::starting(""), Arg::known));
        if template.or_else(from_variable).is_some_and(|dir| dir != Arg::known("") && dir.text != "/dev/null") {
            self.act(Action::Tamper { what: format!("{} --template", self.name()) });
        }
    }

    pub(super) fn config_command(&mut self) {
        let file = self.flag_values("-f --file", false).last();
        if !self.has(GitPart::Mutates) {
            if let Some(file) = file {
                self.read(file, Access::Contents);
            }
            for blob in self.flag_values("--blob", false) {
                self.shown(blob);
            }
            return;
        }
        match file {
            Some(file) if self.is_own_config(file) => self.changes_git_dirs(),
            Some(file) => self.write(file, Change::InPlace),
            None if self.has_flag("--system") => self.global_change(Some("/etc/gitconfig".into())),
            None if self.has_flag("--global") => self.global_change(self.global_file()),
            None => match self.given_path("", "GIT_CONFIG") {
                Some(file) => self.write_to(file.map(Target::Path), Change::InPlace),
                None => self.changes_git_dirs(),
            },
        }
        let asks = |action: &str| self.subcommand_at(1) == action || self.has_flag(&format!("--{action}"));
        let operand = |index: usize| self.invocation.operands.get(index).map(|&operand| self.arg(operand));
        if asks("edit") || self.has_flag("-e") {
            self.act(Action::Tamper { what: "git config --edit".into() });
        } else if asks("rename-section") {
            let section = operand(1).map_or(String::new(), |name| name.text.to_ascii_lowercase());
            let family = section.split('.').next().unwrap_or_default();
            let mut keys = COMMAND_KEYS.split(' ').chain(LEADING_KEYS.split(' ')).chain(["alias."]);
            if family != "remote" && keys.any(|key| key.split('.').next() == Some(family)) {
                self.act(Action::Tamper { what: format!("git config --rename-section {section}") });
            }
        } else if let (Some(key), Some(value), false) = (operand(0), operand(1), asks("unset") || asks("unset-all")) {
            // `branch.$name.remote` cannot turn into a key that runs a program.
            let is_known = key.complete || key.text.starts_with("branch.");
            self.stores(&if is_known { key.text.to_ascii_lowercase() } else { String::new() }, value);
        }
    }

    fn is_own_config(&self, file: Value) -> bool {
        let path = self.spelt(self.arg(file).text).map(|path| paths::join("/", &path));
        self.repository().is_some_and(|found| path == Some(paths::join(&found.common_dir, "config")))
    }

    /// With its home folder moved to a scratch one, as tests do, nothing global changes.
    fn global_change(&mut self, file: Option<String>) {
        let scope = self.context.scope;
        let is_saved = |file: &&String| scope.protected_root(file).or(scope.temp_root(file)).is_some();
        match file.as_ref().filter(is_saved) {
            Some(file) => self.findings.push(Found::Write(Target::Path(file.clone()), Change::InPlace).into()),
            None => self.act(Action::System { what: "git config for all repositories".into() }),
        }
    }

    fn stores(&mut self, key: &str, value: Arg) {
        let is_inert = value.complete && INERT.contains(&value.text);
        let runs_program = match key.split('.').next() {
            Some("") => true,
            Some("alias") => !value.complete || alias_runs_program(value.text),
            Some("submodule") => value.text.starts_with('!'),
            Some("remote") if value.text.starts_with("ext::") => true,
            _ if key == "core.hookspath" && value == Arg::known("/dev/null") => false,
            _ if is_among(COMMAND_KEYS, key) => !is_inert,
            _ => is_among(LEADING_KEYS, key) && value != Arg::known(""),
        };
        if runs_program {
            self.act(Action::Tamper { what: format!("git config {key}").trim_end().into() });
        }
    }
}

fn alias_runs_program(alias: &str) -> bool {
    let words = config::split_words(alias);
    let starts = |start: &str| words.iter().any(|word| word.starts_with(start));
    let takes_command = matches!(words.first().map(String::as_str), Some("rebase" | "difftool")) && starts("-x");
    alias.starts_with(['!', '-'])
        || takes_command
        || ["--exec", "--extcmd", "--upload-pack", "foreach", "run"].into_iter().any(starts)
}

fn is_among(patterns: &str, key: &str) -> bool {
    // A subsection may hold slashes, which a glob's `*` would not pass.
    let key = key.replace('/', "-");
    patterns.split(' ').any(|pattern| glob::matches(pattern, &key))
}
