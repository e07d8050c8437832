//! The commands and their options, as one table that both the parser and `--help` read.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    Check,
    #[default]
    Status,
    Log,
    Diff,
    Undo,
    Redo,
    Doctor,
    Migrate,
}

pub struct Command {
    pub verb: Verb,
    pub name: &'static str,
    pub operand: &'static str,
    /// The options that it takes besides [`COMMON_OPTIONS`].
    options: &'static str,
    purpose: &'static str,
}

pub const COMMANDS: &[Command] = &[
    command(Verb::Check, "check", "COMMAND", "--workdir", "Show the verdict for a shell command, without running it"),
    command(Verb::Status, "status", "", "", "Show the safety nets, what is protected and the policy"),
    command(Verb::Log, "log", "", "--limit --session", "List what the agent changed and was denied, by turn"),
    command(Verb::Diff, "diff", "[OPERATION]", "--turn --session --path --to --stat --patch", "Show what was changed"),
    command(
        Verb::Undo,
        "undo",
        "[OPERATION]",
        "--turn --session --path --to --dry-run --skip-conflicts --force",
        "Take back the last operation, or the ones named",
    ),
    command(Verb::Redo, "redo", "", "--dry-run --skip-conflicts --force", "Take back the last undo"),
    command(Verb::Doctor, "doctor", "", "", "Check that all is ready for an unattended run"),
    command(Verb::Migrate, "migrate", "[FILE]", "--profile", "Print one row made from the older plugins' rows"),
];

const fn command(
    verb: Verb,
    name: &'static str,
    operand: &'static str,
    options: &'static str,
    purpose: &'static str,
) -> Command {
    Command { verb, name, operand, options, purpose }
}

const COMMON_OPTIONS: &str = "--workspace --json --help --version";

/// Each option's name, the value that it takes, and its meaning.
const OPTIONS: &[(&str, &str, &str)] = &[
    ("--workdir", "DIR", "Judge it as if started there"),
    ("--limit", "N", "Show the last N entries (50)"),
    ("--turn", "[N]", "Every operation of turn N, or of the last turn"),
    ("--session", "ID", "Only that session; the start of its id is enough"),
    ("--path", "PATH", "Only that file or folder"),
    ("--to", "NAME", "Everything since that named checkpoint"),
    ("--stat", "", "Only the names and line counts"),
    ("--patch", "", "The changed lines"),
    ("--dry-run", "", "List what would be restored, and change nothing"),
    ("--skip-conflicts", "", "Leave the files that were changed since, and restore the rest"),
    ("--force", "", "Overwrite the files that were changed since; redo brings them back"),
    ("--profile", "NAME", "The DSH profile whose rows to read"),
    ("--workspace", "DIR", "The workspace, if it is not the one around the current folder"),
    ("--json", "", "Print JSON"),
    ("--help", "", "Show this help, or a command's"),
    ("--version", "", "Print the version"),
];

impl Command {
    pub fn options(&self) -> impl Iterator<Item = &'static str> {
        self.options.split_whitespace().chain(COMMON_OPTIONS.split(' '))
    }

    pub fn help(&self) -> String {
        let Self { name, operand, purpose, .. } = self;
        let usage = format!("dsh-undo-guard {name} [OPTIONS] {operand}");
        format!("{purpose}.\n\nUsage: {}\n\n{}", usage.trim_end(), option_help(&mut self.options()))
    }
}

pub fn help() -> String {
    let commands: String = COMMANDS.iter().map(|command| row(command.name, command.operand, command.purpose)).collect();
    format!(
        "See what an agent did in this workspace, and take it back.\n\nUsage: dsh-undo-guard COMMAND [OPTIONS]\n\n\
         Commands:\n{commands}\n{}\nExit code: 0 for success or allow; 1 for deny, a conflict or a failure; \
         2 for bad usage or settings.\n",
        option_help(&mut COMMON_OPTIONS.split(' '))
    )
}

fn option_help(names: &mut dyn Iterator<Item = &str>) -> String {
    let options = names.filter_map(|name| OPTIONS.iter().find(|option| option.0 == name));
    options.fold("Options:\n".into(), |text, (name, value, meaning)| text + &row(name, value, meaning))
}

fn row(name: &str, value: &str, meaning: &str) -> String {
    format!("  {:18} {meaning}\n", format!("{name} {value}"))
}
