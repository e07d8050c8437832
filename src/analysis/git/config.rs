//! Git's settings, from its files and from the command line.

use super::Run;
use crate::{analysis::code::Context, paths, ports::Files, programs::Arg, settings::Scope};

const MOST_FILE_BYTES: usize = 1 << 20;
const MOST_INCLUDES: usize = 64;
const MOST_NUMBERED_SETTINGS: usize = 64;

/// The last entry of a key counts.
#[derive(Default)]
pub struct Config {
    entries: Vec<Entry>,
    includes: usize,
}

struct Entry {
    /// In lower case.
    key: String,
    value: String,
    /// It comes from an `includeIf`, whose condition is not worked out.
    is_conditional: bool,
}

impl Config {
    /// A conditional include is taken to apply.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.possible(key).into_iter().next()?
    }

    /// Each value that the key may have, whichever conditional includes apply. `None` is no value.
    pub fn possible(&self, key: &str) -> Vec<Option<&str>> {
        let mut values = Vec::new();
        for entry in self.entries.iter().rev().filter(|entry| entry.key.eq_ignore_ascii_case(key)) {
            values.push(Some(entry.value.as_str()));
            if !entry.is_conditional {
                return values;
            }
        }
        values.push(None);
        values
    }

    /// Whether `url.<base>.insteadOf` turns this repository's address into another.
    pub fn rewrites(&self, address: &str) -> bool {
        self.entries.iter().any(|entry| entry.key.ends_with("insteadof") && address.starts_with(&entry.value))
    }

    pub fn read(&mut self, path: &str, scope: &Scope, files: &dyn Files) {
        self.read_file(path, false, scope, files);
    }

    fn read_file(&mut self, path: &str, is_conditional: bool, scope: &Scope, files: &dyn Files) {
        for (key, value) in parse(&files.read_text(path, MOST_FILE_BYTES).unwrap_or_default()) {
            self.add(Entry { key, value, is_conditional }, paths::parent(path).unwrap_or("/"), scope, files);
        }
    }

    /// `dir` holds the file that the entry stands in.
    fn add(&mut self, entry: Entry, dir: &str, scope: &Scope, files: &dyn Files) {
        let Entry { key, value, .. } = &entry;
        let has_condition = key.starts_with("includeif.") && key.ends_with(".path");
        if (has_condition || key == "include.path") && self.includes < MOST_INCLUDES {
            self.includes += 1;
            let path = if value.starts_with('~') { scope.absolute(value) } else { paths::join(dir, value) };
            self.read_file(&path, entry.is_conditional || has_condition, scope, files);
        }
        self.entries.push(entry);
    }
}

impl<'a> Run<'a> {
    pub(super) fn config(&self) -> &Config {
        self.config.get_or_init(|| {
            let Context { scope, files, .. } = *self.context;
            let mut config = Config::default();
            for path in [self.system_file(), self.xdg_file(), self.global_file()].into_iter().flatten() {
                config.read(&path, scope, files);
            }
            if let Some(found) = self.repository() {
                config.read(&paths::join(&found.common_dir, "config"), scope, files);
                if config.get("extensions.worktreeconfig").is_some_and(is_true) {
                    config.read(&paths::join(&found.git_dir, "config.worktree"), scope, files);
                }
            }
            for (key, value) in self.overrides().into_iter().filter(|(_, value)| value.complete) {
                config.add(Entry { key, value: value.text.into(), is_conditional: false }, "/", scope, files);
            }
            config
        })
    }

    fn system_file(&self) -> Option<String> {
        let is_skipped = self.context.exported("GIT_CONFIG_NOSYSTEM").flatten().is_some_and(is_true);
        self.path_variable("GIT_CONFIG_SYSTEM").unwrap_or_else(|| Some("/etc/gitconfig".into())).filter(|_| !is_skipped)
    }

    fn xdg_file(&self) -> Option<String> {
        let dir = self.path_variable("XDG_CONFIG_HOME").unwrap_or_else(|| self.in_home(".config"))?;
        self.path_variable("GIT_CONFIG_GLOBAL").is_none().then(|| paths::join(&dir, "git/config"))
    }

    pub(super) fn global_file(&self) -> Option<String> {
        self.path_variable("GIT_CONFIG_GLOBAL").unwrap_or_else(|| self.in_home(".gitconfig"))
    }

    fn in_home(&self, name: &str) -> Option<String> {
        let home = self.given_path("", "HOME").unwrap_or_else(|| Some(self.context.scope.home.clone()))?;
        Some(paths::join(&home, name))
    }

    /// As the command sets it, or else as the host does.
    fn path_variable(&self, name: &str) -> Option<Option<String>> {
        let inherited = || self.context.scope.env.get(name).filter(|path| !path.is_empty()).cloned().map(Some);
        self.given_path("", name).or_else(inherited)
    }

    /// The settings of this one run. A key that is only known at run time is empty.
    pub(super) fn overrides(&self) -> Vec<(String, Arg<'a>)> {
        let variable =
            |name: &str| self.context.exported(name).map(|value| value.map_or(Arg::starting(""), Arg::known));
        let count = variable("GIT_CONFIG_COUNT").map_or(0, |count| count.text.parse().unwrap_or(usize::MAX));
        let numbered = (0..count.min(MOST_NUMBERED_SETTINGS)).map_while(|index| {
            let key = variable(&format!("GIT_CONFIG_KEY_{index}"))?;
            Some((key.text.to_ascii_lowercase(), variable(&format!("GIT_CONFIG_VALUE_{index}"))?))
        });
        let given = self.flag_values("-c", true).map(|setting| split_setting(self.arg(setting)));
        let indirect = self.flag_values("--config-env", true).map(|setting| {
            let (key, name) = split_setting(self.arg(setting));
            (key, variable(name.text).unwrap_or(Arg::starting("")))
        });
        let packed = variable("GIT_CONFIG_PARAMETERS").map(|_| (String::new(), Arg::starting("")));
        numbered.chain(given).chain(indirect).chain(packed).collect()
    }
}

/// `key=value`, with the key in lower case.
pub fn split_setting(setting: Arg<'_>) -> (String, Arg<'_>) {
    match setting.text.split_once('=') {
        Some((key, text)) => (key.to_ascii_lowercase(), Arg { text, ..setting }),
        None if setting.complete => (setting.text.to_ascii_lowercase(), Arg::known("true")),
        None => (String::new(), Arg::starting("")),
    }
}

pub fn is_true(value: &str) -> bool {
    !["", "0", "false", "no", "off"].contains(&value.to_ascii_lowercase().as_str())
}

fn parse(text: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n");
    let (mut entries, mut section, mut rest) = (Vec::new(), String::new(), text.trim_start());
    while !rest.is_empty() {
        if let Some(header) = rest.strip_prefix('[') {
            (section, rest) = unquote_until(header, "]");
            section = section.chars().take(256).collect::<String>().replacen([' ', '\t'], ".", 1);
        } else {
            let (name, after) = rest.split_at(rest.find(['=', '\n', '#', ';']).unwrap_or(rest.len()));
            let value;
            (value, rest) = match after.strip_prefix('=') {
                Some(written) => unquote_until(written.trim_start_matches([' ', '\t']), "\n#;"),
                None => ("true".into(), after),
            };
            entries.push((format!("{section}.{}", name.trim()).to_ascii_lowercase(), value));
        }
        rest = rest.strip_prefix(']').or_else(|| Some(rest.split_once('\n')?.1)).unwrap_or_default().trim_start();
    }
    entries
}

/// The text up to the first of `ends` that is neither quoted nor escaped, and the rest from there.
fn unquote_until<'t>(written: &'t str, ends: &str) -> (String, &'t str) {
    let (mut value, mut is_quoted, mut chars) = (String::new(), false, written.char_indices());
    while let Some((at, next)) = chars.next() {
        match next {
            '"' => is_quoted = !is_quoted,
            _ if next == '\n' || ends.contains(next) && !is_quoted => return (value.trim_end().into(), &written[at..]),
            '\\' => value.extend(chars.next().and_then(|(_, escaped)| match escaped {
                'n' => Some('\n'),
                't' => Some('\t'),
                '\n' => None,
                other => Some(other),
            })),
            other => value.push(other),
        }
    }
    (value.trim_end().into(), "")
}

/// The words of an alias, which may be quoted.
pub fn split_words(alias: &str) -> Vec<String> {
    let (mut words, mut quote, mut chars) = (vec![String::new()], None, alias.chars());
    while let Some(next) = chars.next() {
        let literal = match next {
            '\'' | '"' if quote.is_none_or(|open| open == next) => {
                quote = quote.xor(Some(next));
                continue;
            }
            _ if next.is_whitespace() && quote.is_none() => {
                words.push(String::new());
                continue;
            }
            '\\' if quote != Some('\'') => chars.next(),
            _ => Some(next),
        };
        if let Some(word) = words.last_mut() {
            word.extend(literal);
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
