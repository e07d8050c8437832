//! The table's entries, and how a command's first word finds one.

use std::iter::successors;

use super::packed;
use super::vocabulary::{Does, Language, Prints, Role, Syntax};

/// A program, a subcommand, or a variant of either. What is `None` is taken from the entry that it is like.
pub struct Entry {
    /// For a variant, the conditions under which it holds.
    pub names: Vec<&'static str>,
    pub like: Option<usize>,
    pub does: Option<Vec<Does>>,
    pub slots: Option<Vec<Slot>>,
    pub defaults: Option<Vec<(Role, &'static str)>>,
    pub flags: Vec<Flags>,
    pub variants: Vec<Entry>,
    pub subcommands: Vec<Entry>,
    pub prints: Option<Prints>,
    pub language: Option<Language>,
    pub syntax: Option<Syntax>,
}

/// The place of one operand, or of `many`.
#[derive(Clone, Copy)]
pub struct Slot {
    pub role: Role,
    pub many: bool,
}

/// Flags that take one value for each of the roles.
pub struct Flags {
    pub names: Vec<&'static str>,
    pub roles: Vec<Role>,
}

const SYSTEM_FOLDERS: [&str; 7] =
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin", "/opt/local/bin"];

/// In a `bin` folder these are what they seem, whatever the folder above is called: `/tmp/v/bin/pip`.
const TOOLCHAIN: [&str; 11] = ["python", "pip", "uv", "node", "npm", "npx", "cargo", "go", "ruby", "gem", "java"];

/// Names that follow a convention, and the entries that stand for all such programs.
const FAMILIES: [&str; 7] = ["*lint", "*-linter", "*fmt", "*-format", "*-formatter", "protoc-gen-*", "cargo-*"];

/// The entry that a command's first word names.
pub struct Named {
    pub entry: &'static Entry,
    /// The word is a path to an installed copy that is not the system's, such as one in a virtualenv.
    pub private_copy: bool,
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    /// This entry, then each that it is like.
    pub fn layers(&'static self) -> impl Iterator<Item = &'static Self> {
        successors(Some(self), |entry| entry.like.map(packed::program))
    }

    pub fn syntax(&'static self) -> Option<Syntax> {
        self.layers().find_map(|layer| layer.syntax)
    }

    pub fn has_subcommands(&'static self) -> bool {
        self.layers().any(|layer| !layer.subcommands.is_empty())
    }

    pub fn subcommand(&'static self, word: &str) -> Option<&'static Self> {
        let mut subcommands = self.layers().flat_map(|layer| &layer.subcommands);
        subcommands.find(|subcommand| subcommand.names.iter().any(|name| wildcard_matches(name, word)))
    }

    pub fn roles_of(&'static self, flag: &str) -> Option<&'static [Role]> {
        let mut groups = self.layers().flat_map(|layer| &layer.flags);
        groups.find(|group| group.names.contains(&flag)).map(|group| &*group.roles)
    }

    /// The listed long flag that begins with `start`.
    pub fn long_flag(&'static self, start: &str) -> Option<&'static str> {
        let groups = self.layers().flat_map(|layer| &layer.flags);
        groups.flat_map(|group| &group.names).copied().find(|name| name.starts_with(start))
    }
}

/// The entry with exactly this name. Those that begin with `_` are templates.
pub fn entry(name: &str) -> Option<&'static Entry> {
    packed::number_of(name).filter(|_| !name.starts_with('_')).map(packed::program)
}

pub fn named(word: &str) -> Option<Named> {
    let shared = |entry| Named { entry, private_copy: false };
    let Some((folder, name)) = word.rsplit_once('/') else {
        return on_search_path(word).map(shared);
    };
    if word.starts_with('@') {
        return entry(word).map(shared);
    }
    if SYSTEM_FOLDERS.contains(&folder) {
        return on_search_path(name).map(shared);
    }
    let is_toolchain = folder.ends_with("/bin") && TOOLCHAIN.contains(&without_version(name));
    let installed = (is_toolchain || holds_installed_programs(folder)).then(|| on_search_path(name)).flatten();
    installed.or_else(|| entry(&format!("./{name}"))).map(|entry| Named { entry, private_copy: true })
}

/// The entry for a program that has none of its own, but whose name says what kind of tool it is.
pub fn family_of(name: &str) -> Option<&'static str> {
    FAMILIES.into_iter().find(|family| wildcard_matches(family, name))
}

/// Also finds `python3.12`, `gcc-13`, `gsed` and `arm-none-eabi-gcc`.
fn on_search_path(name: &str) -> Option<&'static Entry> {
    let is_gnu = |entry: &&'static Entry| matches!(entry.syntax(), Some(Syntax::Gnu | Syntax::Tar | Syntax::Find));
    let unversioned = without_version(name);
    entry(name)
        .or_else(|| entry(unversioned))
        .or_else(|| entry(name.strip_prefix('g')?).filter(is_gnu))
        .or_else(|| cross_tool(unversioned))
}

fn without_version(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-')
}

fn cross_tool(name: &str) -> Option<&'static Entry> {
    let (target, tool) = name.rsplit_once('-')?;
    let is_target = target.split('-').any(|part| matches!(part, "llvm" | "linux" | "none" | "elf" | "apple" | "w64"));
    is_target.then(|| entry(&format!("*-{tool}")))?
}

/// A project's own `bin` does not count: what is in it may be anything, whatever it is called.
fn holds_installed_programs(folder: &str) -> bool {
    let Some((above, last)) = folder.rsplit_once('/') else { return false };
    let is_installation = |part: &str| {
        matches!(part, "node_modules" | "vendor" | "env" | "envs" | "go" | "opt" | "usr" | "Library")
            || part.contains("venv")
            || part.contains("conda")
            || (part.starts_with('.') && !part.ends_with('.'))
    };
    matches!(last, "bin" | ".bin" | "sbin" | "shims") && above.split('/').any(is_installation)
}

/// Whether `word` is among the words of `list`, which are separated by spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `*` stands for any text, slashes included.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some(star) = pattern.bytes().position(|byte| byte == b'*') else { return pattern == text };
    let (start, rest) = (&pattern[..star], &pattern[star + 1..]);
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    text.strip_prefix(start).and_then(|text| text.strip_suffix(end)).is_some_and(|text| text.contains(middle))
}
