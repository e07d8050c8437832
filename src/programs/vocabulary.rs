//! The words that `data/programs` is written in. The build script reads the data with these same types.

use serde::Deserialize;

/// What an operand, or the value of a flag, is to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    /// Text, and so is every word after it.
    Rest,
    /// Text that is an operand unless a flag has given it, like the pattern of `grep`.
    Pattern,
    PatternFile,
    /// A glob for the names of the files that are searched.
    Selector,
    /// An optional value in the flag's own word. If there is one, replaced files are first copied beside themselves.
    Suffix,

    Probe,
    List,
    Read,
    Search,
    Pack,
    Load,
    Mention,
    /// Text, or a file to read if it is spelt `@file` or `name=@file`.
    Data,

    Write,
    Replace,
    Remove,
    Mkdir,
    Metadata,
    Tree,
    Beside,
    /// A tree that a formatter rewrites. One that is wholly unknown is taken to be among the project's files.
    Rewrite,

    Source,
    Dest,
    /// A destination that is always a folder.
    Into,

    Chdir,
    /// A folder that the operands are relative to, but not the values of other flags.
    Base,
    /// `NAME=value`.
    Variable,

    /// A program on the search path, and its arguments.
    Command,
    /// One of the project's installed tools, and its arguments.
    Tool,
    /// A tool that is fetched if the project lacks it, and its arguments.
    Package,
    /// What stands for each item in a command that is fed.
    Placeholder,
    Shell,
    /// Shell source in this and all later words.
    ShellLine,

    /// The file of code that an interpreter runs.
    Entry,
    Inline,
    /// A module that is run in place of an entry file.
    Module,
    /// A module that is loaded first.
    Preload,

    Script,
    ScriptOrTool,
    /// The package of a monorepo in which a script is run.
    Member,

    Url,
    Host,
    Port,
    Pid,
    Database,
    Sql,
    Shown,
    Pathspec,
}

/// What a program does, whatever its operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Does {
    Run,
    Network,
    /// Uses the network, to reach the `host` and `port` that it was given.
    Connect,
    RemoteGit,
    Install,
    System,
    Signal,
    Tamper,
    Catastrophe,
    Detach,
    Unknown,

    Copy,
    CopyTree,
    Move,
    Symlink,
    HardLink,
    /// The destination is the new name, even if it is a folder.
    Onto,

    /// Its command gets the items on standard input.
    Feed,
    /// Its command gets items from elsewhere.
    FeedUnknown,
    Make,
    Just,
    AllMembers,

    Mutate,
    Checkout,
    Walk,
    Show,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    Anything,
    Paths,
    Names,
    InputLines,
    TempPath,
    Plain,
    CurrentDir,
    ProjectRoot,
    Dirname,
    Basename,
    RealPath,
    ProgramPath,
    ProgramDir,
    Report,
    Settings,
}

/// How flags are spelt, where `-abc` is not simply three flags or `--name` must not be shortened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    /// Long flags may be shortened, and macOS users have the program with a `g` in front.
    Gnu,
    /// As `Gnu`, and the first word is a cluster even with no dash: `tar czf`.
    Tar,
    /// `-name` is one flag.
    Words,
    /// The program's own flags come before the subcommand, and mean nothing after it. The subcommand's long flags
    /// may be shortened.
    Leading,
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Shell,
    Python,
    /// TypeScript too.
    JavaScript,
    Ruby,
    Perl,
    Php,
    Go,
    Lua,
    Sed,
    Awk,
    /// The format of `apply_patch`.
    Patch,
}
