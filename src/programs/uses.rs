//! What a command line asks a program to do, in terms that know nothing of the shell or the disk.

use std::ops::Range;

use super::{Language, is_listed};
use crate::effects::{Access, Change, Connection};

/// One word of a command line, after expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arg<'a> {
    /// All of the word, or as much of its start as is known before run time.
    pub text: &'a str,
    pub complete: bool,
}

impl<'a> Arg<'a> {
    pub fn known(text: &'a str) -> Self {
        Self { text, complete: true }
    }

    pub fn starting(text: &'a str) -> Self {
        Self { text, complete: false }
    }
}

/// An operand, or the value of a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// The word at `index` without its first `skip` bytes (`--out=`, `-o`, `of=`), which are always known ones.
    Word { index: usize, skip: usize },
    /// The program's own default, such as `.`. A leading `~` is the home folder.
    Fixed(&'static str),
}

impl Value {
    pub const HERE: Self = Self::Fixed(".");

    pub fn word(index: usize) -> Self {
        Self::Word { index, skip: 0 }
    }

    pub fn index(self) -> Option<usize> {
        match self {
            Self::Word { index, .. } => Some(index),
            Self::Fixed(_) => None,
        }
    }

    /// The value without its first `bytes`.
    pub(super) fn after(self, bytes: usize) -> Self {
        match self {
            Self::Word { index, skip } => Self::Word { index, skip: skip + bytes },
            Self::Fixed(text) => Self::Fixed(text.get(bytes..).unwrap_or_default()),
        }
    }

    pub fn of<'a>(self, args: &[Arg<'a>]) -> Arg<'a> {
        match self {
            Self::Fixed(text) => Arg::known(text),
            Self::Word { index, skip } => {
                let arg = args.get(index).copied().unwrap_or(Arg::starting(""));
                Arg { text: arg.text.get(skip..).unwrap_or_default(), ..arg }
            }
        }
    }
}

/// One run of a program that the table describes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    /// The first name of the program's entry: `python` for `/usr/bin/python3.12`.
    pub program: &'static str,
    /// The words that chose a subcommand, outermost first. An unknown subcommand is the last of them.
    pub subcommands: Vec<usize>,
    pub flags: Vec<Flag>,
    pub operands: Vec<Value>,
    pub uses: Vec<Use>,
    /// If there are any, a search opens only files whose names match one of these globs (`--include`, `-g`).
    pub selectors: Vec<Value>,
    pub output: Output,
}

/// A flag as it was given. A cluster such as `-rf` is two of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub name: String,
    pub value: Option<Value>,
    /// How many subcommand words came before it: 0 for the `-c` of `git -c k=v switch`, 1 for that of `git switch -c`.
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Use {
    /// Later uses are relative to this folder.
    ChangeDir(Value),
    Read(Value, Access),
    /// A word that code is pointed at and may open. It matters only if it is a hidden file or an address.
    Mention(Value),
    Write(Value, Change),
    /// Creates or replaces files in the folder of this path, under names that begin like its own: `gzip`, `sed -i.bak`.
    WriteBeside(Value),
    /// Removes paths that are only found at run time: `find -delete`.
    RemoveEach(Paths),
    Transfer(Transfer),
    /// `NAME=value`, for the command that follows.
    SetVariable(Value),
    Command(Command),
    /// Shell source: the values joined by spaces. `args` are its `$0`, `$1` and so on.
    Shell {
        text: Vec<Value>,
        args: Range<usize>,
    },
    /// `args` are the words that the code receives. The table adds `RunsCode` where that applies.
    Code {
        language: Language,
        source: CodeSource,
        args: Range<usize>,
    },
    PackageScript(PackageScript),
    /// Runs recipes of a Makefile or justfile, as all of its arguments say. It comes before any `ChangeDir`.
    Recipes(Runner),
    /// Runs the project's code, or a tool that may change anything in the current folder.
    RunsCode,
    Network(Connection),
    System,
    /// Sends a signal to these process ids or jobs. With none, the processes are chosen by name.
    Signal(Vec<Value>),
    /// Arranges for a program to be run later, outside the guard.
    Tamper,
    Catastrophe,
    /// Something goes on running after the program has ended.
    Detaches,
    /// The table does not say what this subcommand or form does.
    Unknown,
    Git(GitPart),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    pub kind: TransferKind,
    pub sources: Vec<Value>,
    pub destination: Value,
    pub landing: Landing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferKind {
    Copy,
    CopyTree,
    Move,
    /// The sources are the links' text, and so relative to the links' folder.
    Symlink,
    HardLink,
}

/// Where the sources of a transfer end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// Inside the destination if that is a folder, and otherwise at it.
    Either,
    Inside,
    At,
}

/// Another program that this one starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Never empty.
    pub words: Range<usize>,
    pub lookup: Lookup,
    pub feed: Option<Feed>,
}

/// What a name means that the table does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// An unknown program.
    Path,
    /// One of the project's installed tools, and so project code: `pnpm exec`, `uv run`, `bundle exec`.
    Project,
    /// Project code if a `node_modules/.bin` here or above has it, and otherwise an install: `npx`, `bunx`.
    ProjectOrFetch,
}

/// Further arguments that a command gets at run time.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    pub items: Items,
    /// The text that stands for an item in the command's words. With none, the items are appended.
    pub placeholder: Option<Value>,
    /// The command runs in each item's own folder: `find -execdir`.
    pub in_item_folder: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Items {
    Stdin,
    Paths(Paths),
    Unknown,
}

/// Paths at or below `roots`.
#[derive(Clone, Debug, PartialEq)]
pub struct Paths {
    pub roots: Vec<Value>,
    /// If there are any, the last component of each path matches one of these globs.
    pub names: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CodeSource {
    File(Value),
    /// The values joined by line breaks.
    Inline(Vec<Value>),
    Stdin,
    /// `python -m name`, `node -r name`, `ruby -r name`, `perl -Mname`.
    Module(Value),
}

/// A script in `package.json`. `RunsCode` is listed beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackageScript {
    pub name: Value,
    /// The words that are appended to it.
    pub args: Range<usize>,
    pub members: Members,
    /// What runs if there is no such script: `pnpm tsc`, `yarn jest`.
    pub fallback: Option<Command>,
}

/// The packages of a monorepo in which a script is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    Nearest,
    All,
    Matching(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Make,
    Just,
}

/// What the table knows of a run of git. Its work tree, aliases and config keys are left to the analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitPart {
    /// Changes refs, the index, objects or the config.
    Mutates,
    /// Changes working files, wherever in the work tree they are.
    ChangesWorkTree,
    /// Looks at working files that it was not given by name.
    WalksWorkTree,
    /// Prints the contents of tracked files, past or present.
    ShowsContents,
    /// A revision, a path or `REV:path` whose contents are printed.
    Shown(Value),
    /// A path or pathspec that is acted on, and not printed.
    Pathspec(Value),
}

/// What a program prints, as far as that bounds `$(…)` and `| xargs`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Output {
    #[default]
    Unknown,
    Paths(Paths),
    /// Bare names of what is in the operands, or the operands themselves: `ls`.
    Names(Vec<Value>),
    /// Some of the lines of its standard input, unchanged.
    InputLines,
    /// A new path in the temp folder.
    TempPath,
    /// A number, date, hash or name: never an absolute path, and with no `..`.
    Plain,
    CurrentDir,
    /// The top folder of the repository or project.
    ProjectRoot,
    /// Of each operand, as are the next two.
    Dirname,
    Basename,
    RealPath,
    /// Where this program is installed.
    ProgramPath(Value),
    /// A folder of installed programs.
    ProgramDir,
    /// Lines of `path:line: message` about the files that it checked.
    Report,
    /// Shell code that only sets variables.
    Settings,
}

impl Invocation {
    /// Whether any of these flags, separated by spaces, was given.
    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| is_listed(names, &flag.name))
    }
}
