//! Git's settings, from its files and from the command line.

use super::Run;
use crate::{analysis::code::Context, paths, ports::Files, programs::Arg, settings::Scope};

const MOST_FILE_BYTES: usize = 1 << 20;
const MOST_FILES: usize = 16;

/// Keys in lower case with their values. The last of a key counts.
#[derive(Default)]
pub struct Config {
    entries: Vec<(String, String)>,
    files_read: usize,
}

impl Config {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().rev().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    /// Whether `url.<base>.insteadOf` turns this repository's address into another.
    pub fn rewrites(&self, address: &str) -> bool {
        self.entries.iter().any(|(key, start)| key.ends_with("insteadof") && address.starts_with(start))
    }

    /// A conditional include is taken to apply.
    pub fn read(&mut self, path: &str, scope: &Scope, files: &dyn Files) {
        self.files_read += 1;
        let text = files.read_text(path, MOST_FILE_BYTES).filter(|_| self.files_read <= MOST_FILES);
        for (key, value) in parse(&text.unwrap_or_default()) {
            if key.starts_with("include") && key.ends_with(".path") && self.files_read < MOST_FILES {
                let beside = || paths::join(paths::parent(path).unwrap_or("/"), &value);
                self.read(&if value.starts_with('~') { scope.absolute(&value) } else { beside() }, scope, files);
            }
            self.entries.push((key, value));
        }
    }
}

impl<'a> Run<'a> {
    pub(super) fn config(&self) -> &Config {
        self.config.get_or_init(|| {
            let Context { scope, files, .. } = *self.context;
            let mut config = Config::default();
            let xdg = self.given_path("", "XDG_CONFIG_HOME").flatten().or(scope.env.get("XDG_CONFIG_HOME").cloned());
            let xdg = paths::join(&xdg.unwrap_or_else(|| scope.absolute("~/.config")), "git/config");
            let system = self.given_path("", "GIT_CONFIG_SYSTEM").flatten().unwrap_or("/etc/gitconfig".into());
            let own = self.repository().into_iter().flat_map(|found| {
                [paths::join(&found.common_dir, "config"), paths::join(&found.git_dir, "config.worktree")]
            });
            for path in [system, xdg].into_iter().chain(self.global_file()).chain(own) {
                config.read(&path, scope, files);
            }
            for (key, value) in self.overrides().into_iter().filter(|(_, value)| value.complete) {
                if key == "include.path" {
                    config.read(value.text, scope, files);
                }
                config.entries.push((key, value.text.into()));
            }
            config
        })
    }

    pub(super) fn global_file(&self) -> Option<String> {
        let in_home = || match self.given_path("", "HOME") {
            Some(home) => Some(paths::join(&home?, ".gitconfig")),
            None => Some(self.context.scope.absolute("~/.gitconfig")),
        };
        self.given_path("", "GIT_CONFIG_GLOBAL").unwrap_or_else(in_home)
    }

    /// The settings of this one run. A key that is only known at run time is empty.
    pub(super) fn overrides(&self) -> Vec<(String, Arg<'a>)> {
        let variable =
            |name: &str| self.context.exported(name).map(|value| value.map_or(Arg::starting(""), Arg::known));
        let numbered = (0..64).map_while(|index| {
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

fn parse(text: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n").replace("\\\n", "");
    let (mut entries, mut section) = (Vec::new(), String::new());
    for mut line in text.lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            section = header.chars().take(256).collect::<String>().replacen(" \"", ".", 1).replace('"', "");
            line = rest.trim();
        }
        if let Some((name, value)) = line.split_once('=').filter(|_| !line.starts_with(['#', ';'])) {
            entries.push((format!("{section}.{}", name.trim()).to_ascii_lowercase(), unquote(value.trim())));
        }
    }
    entries
}

fn unquote(written: &str) -> String {
    let (mut value, mut is_quoted, mut chars) = (String::new(), false, written.chars());
    while let Some(next) = chars.next() {
        match next {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => value.extend(chars.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            other => value.push(other),
        }
    }
    value.trim_end().into()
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
