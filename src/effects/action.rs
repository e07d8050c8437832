use super::Place;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Read {
        place: Place,
        access: Access,
    },
    Write {
        place: Place,
        change: Change,
    },
    /// Tests, builds, scripts and the like, started in `dir`. They may change anything in the workspace.
    RunCode {
        dir: Place,
    },
    Network(Connection),
    /// Manages the machine, its services or its users, or changes a global setting.
    System {
        what: String,
    },
    /// `own` is set when the targets are the shell's own jobs (`%1`, `$!`).
    Signal {
        own: bool,
    },
    Git(GitUse),
    /// Sets something that runs a program later, outside the guard, such as `git config core.hooksPath`.
    Tamper {
        what: String,
    },
    /// A fork bomb, formatting a disk and their like. No setting but `gate` allows it.
    Catastrophe {
        what: String,
    },
    /// Asks the host to run the call outside its sandbox.
    LeaveSandbox,
    Unknown {
        doubt: Doubt,
        what: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Only whether it exists and what it is: `test -f`, `stat`.
    Probe,
    /// The names in it: `ls`, `find`.
    List,
    /// Its bytes, which may be printed or copied.
    Contents,
    /// The bytes of every file in or below it, which may be printed: `grep -r`, `diff -r`, `git log -p`.
    Search,
    /// Every file in or below it is copied or packed, not printed: `cp -r`, `tar -c`.
    CopyTree,
    /// A program takes it in without printing it: `source`, `--env-file`, `open()` in a script.
    Load,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Creates the file or writes through it, so that its other hard links change too: `>`, `tee`, `cp`.
    InPlace,
    /// Writes the file only if it is missing: `cp -n`, `[ -f a ] || cp b a`. It is saved all the same.
    Create,
    /// Puts another file under the name: `sed -i`, `ln -f`.
    Replace,
    /// Removes the path, with all that is below it.
    Remove,
    /// Creates a folder, and those above it.
    MakeDir,
    /// Changes its mode or times, or creates it empty: `chmod`, `touch`.
    Metadata,
    /// Creates, changes or removes anything at or below the path: `cp -r`, `tar -x`, `chmod -R`, the target of `mv`.
    Tree,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    pub purpose: Purpose,
    /// Set only if it is the one host that is contacted.
    pub host: Option<String>,
    pub port: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Request,
    RemoteGit,
    Install,
}

/// One run of git. What it reads, writes and connects to are actions of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct GitUse {
    /// With aliases expanded. `None` for bare `git`.
    pub subcommand: Option<String>,
    /// False for `status`, `log`, `fetch` and the listing forms. True if in doubt.
    pub mutates: bool,
    /// Whether it looks at working files that it was not given by name, as `status`, `add -A` and `stash` do.
    pub walks_work_tree: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// `what` is a program, or a program and subcommand, that the table does not describe.
    Program,
    /// `what` is a command or code that is only put together at run time.
    Dynamic,
    /// `what` says where and why parsing stopped.
    Syntax,
    /// `what` says which stated limit was passed.
    Limit,
    /// `what` says which of the tool's arguments is wrong, and how.
    Arguments,
    /// `what` is a tool that is not mapped.
    Tool,
    /// `what` is a tool that runs code or agents out of the gate's sight.
    Ungated,
}

impl Action {
    pub fn network(purpose: Purpose) -> Self {
        Self::Network(Connection { purpose, host: None, port: None })
    }

    pub fn unknown(doubt: Doubt, what: impl Into<String>) -> Self {
        Self::Unknown { doubt, what: what.into() }
    }
}

impl Connection {
    pub fn is_loopback(&self) -> bool {
        self.host.as_deref().is_some_and(|host| {
            let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
            host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
        })
    }
}
