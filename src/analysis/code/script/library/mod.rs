//! What the functions of standard libraries and well-known packages do. Anything else is taken to do nothing.

mod go;
mod javascript;
mod lua;
mod perl;
mod php;
mod python;
mod ruby;

pub use go::GO;
pub use javascript::JAVASCRIPT;
pub use lua::LUA;
pub use perl::PERL;
pub use php::PHP;
pub use python::PYTHON;
pub use ruby::RUBY;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{syntax::Syntax, tokens::Keywords};
use crate::effects::{Access, Change};

/// Owners, their members, and what each of those does. Both lists are separated by spaces, and a space at
/// the start lists the empty name: [`GLOBAL`] among owners, and a call of the owner itself among members.
///
/// What a library's function or class makes has its name: `requests.Session().get` is `get` of `requests.Session`.
pub type Row = (&'static str, &'static str, Does);

/// The owner of names that need no import.
pub const GLOBAL: &str = "";
/// The owner of the methods of strings, paths and lists, which get their receiver as the first argument.
pub const TEXT: &str = "<text>";
/// The owner of methods that mean the same whatever they are called on.
pub const ANY: &str = "<any>";

pub struct Dialect {
    pub syntax: &'static Syntax,
    pub rows: &'static [Row],
    /// What may follow a module's name in the name of its file.
    pub module_suffixes: &'static [&'static str],
    /// Folders of the workspace in which modules are looked for by name.
    pub module_roots: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Does {
    /// Requests the URL in the argument at this index.
    Request(u8),
    /// The same, but a client's base URL may complete it.
    ClientRequest,
    /// Connects to the host and port in its arguments.
    Connect,
    /// Connects to the address in the second argument, if the first names an internet protocol.
    Dial,
    /// Talks to a service that the arguments do not name. So does any member of it: `client.users.list()`.
    Service,
    /// Downloads a model or data set by name, unless that is a local path.
    Download,
    /// Opens an SQLite file, or makes a client for the server in a URL.
    OpenDatabase,
    /// An open SQLite file, whose path is the call's name. Its methods take SQL.
    Database,
    /// Makes a client, unless it is given an application to call in place of a server.
    Client,

    /// Opens the first argument in the mode that the second gives.
    Open,
    /// Perl's `open`: a handle, then the mode and the path in one argument or two.
    OpenHandle,
    Read(Access),
    /// Gives the paths that match a pattern.
    Glob,
    /// Gives paths below a folder.
    Walk,
    /// Reads a path or requests a URL.
    Fetch,
    Write(Change),
    /// Saves the first argument in the file that the second names.
    WriteSecond,
    Copy(Access, Change),
    Move,
    Link,
    /// Loads `.env`, or the file that it is given.
    Dotenv,
    ChangeDir,

    /// Runs a shell command, or a program with its arguments.
    Run,
    /// The same, with the program's name repeated as its first argument.
    Exec,
    /// Does what this subcommand of git does. With none, the function has its name and takes its arguments.
    Git(&'static str),
    /// Runs the first argument as code.
    Eval,
    /// Makes a function of the code in the last argument.
    MakeFunction,
    /// Runs a function that was made of code which cannot be read.
    RunUnseen,
    /// Signals the process in the first argument.
    Signal,
    /// Loads a module by name.
    Import,
    /// The same, in a way that mostly serves to hide which.
    ImportUnseen,
    /// Loads a file whose names become the caller's own.
    Include,
    /// Adds its last argument to the folders in which modules are looked for.
    AddModuleRoot,
    /// Replaces the things that its arguments name with stand-ins.
    Mock,
    /// Answers all later requests with stand-ins.
    FakeNetwork,

    /// Gives its first argument back, as far as the scan cares.
    Same,
    /// The same, for the argument at this index.
    Argument(u8),
    Decode,
    Join,
    /// A join in which an absolute part starts over.
    Resolve,
    /// `new URL(path, base)`.
    Url,
    Dirname,
    ExpandHome,
    Format,
    Split,
    /// Joins a list with a separator, in whichever order they come.
    Glue,
    Append,
    /// A list from an index on.
    Slice,
    /// Calls the function among its arguments with each item of another.
    Each,
    /// Calls the function among its arguments with the first: `import('fs').then(…)`.
    Then,
    /// Numbers the items of a list, or gives a list of numbers.
    Count,
    /// Pairs the items of two lists.
    Zip,
    /// A map's keys, each with its value.
    Entries,
    /// The member of the first argument that the second names.
    Member,
    /// The environment variable that the first argument names.
    Variable,

    /// Is a value, whether it is called or not.
    Is(Known),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Home,
    TempDir,
    WorkingDir,
    ThisFile,
    ThisDir,
    /// The words that the code is given.
    Arguments,
    /// Another name of this part of the library.
    Library(&'static str),
    Text(&'static str),
}

/// The name of the environment in every language's table.
pub const ENVIRONMENT: &str = "<environment>";

/// The name of a client for a database server, which connects once it is used.
pub const SERVER: &str = "<server>";

/// A dialect's tables, ready for looking up.
pub struct Library {
    pub dialect: &'static Dialect,
    pub keywords: Keywords,
    members: FxHashMap<(&'static str, &'static str), Does>,
    /// Each owner, and each start of one that ends before a dot.
    owners: FxHashSet<&'static str>,
}

impl Library {
    pub fn new(dialect: &'static Dialect) -> Self {
        let mut library = Self {
            dialect,
            keywords: Keywords::default(),
            members: FxHashMap::default(),
            owners: FxHashSet::default(),
        };
        for &(keyword, words) in dialect.syntax.keywords {
            library.keywords.extend(words.split(' ').map(|word| (word, keyword)));
        }
        for &(owners, members, does) in dialect.rows {
            for owner in owners.split(' ') {
                library.owners.extend(owner.match_indices('.').map(|(end, _)| &owner[..end]).chain([owner]));
                library.members.extend(members.split(' ').map(|member| ((owner, member), does)));
            }
        }
        library
    }

    /// The member `*` stands for all of an owner's.
    pub fn member(&self, owner: &str, name: &str) -> Option<Does> {
        let members: &FxHashMap<(&str, &str), Does> = &self.members;
        members.get(&(owner, name)).or_else(|| members.get(&(owner, "*")).filter(|_| !name.is_empty())).copied()
    }

    pub fn is_owner(&self, name: &str) -> bool {
        self.owners.contains(name)
    }

    pub fn members_of(&self, owner: &str) -> impl Iterator<Item = &'static str> {
        self.members.keys().filter(move |(own, _)| *own == owner).map(|&(_, member)| member)
    }
}
