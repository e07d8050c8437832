//! The programs that the host confines commands with, and how each is told of a profile.

mod bubblewrap;
mod landlock;
mod seatbelt;

pub use bubblewrap::View;
use serde::{Deserialize, Serialize};

use super::{Profile, Session, Withheld, profile::Exposure};
use crate::paths;

/// What a holder runs. It reaps orphans by ignoring them, and ends when the host's end of its input closes.
const HOLD: &str = "trap '' CHLD; exec cat";

/// Bubblewrap takes 9,000 arguments in all. A mount takes three, and an emptied folder one more.
const MOST_MOUNT_ARGUMENTS: usize = 8700;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Kind {
    #[serde(rename = "bubblewrap")]
    Bubblewrap,
    Landlock,
    Seatbelt,
}

/// The host's command line, up to the `--` before the command.
pub struct Runner<'a> {
    pub kind: Kind,
    program: &'a str,
    options: Vec<&'a str>,
}

#[derive(Debug, Default, Serialize)]
pub struct Tightened {
    /// The words to put before a command instead of the host's.
    pub runner: Vec<String>,
    /// A quicker way to the same sandbox.
    pub view: Option<View>,
    /// Folders that have to be made first.
    pub create: Vec<String>,
    /// For the note, if the command runs code.
    pub withheld: Option<Withheld>,
}

impl<'a> Runner<'a> {
    /// `None` unless `words` are those of a runner whose options are understood well enough to add to them.
    pub fn recognise(words: &'a [String]) -> Option<Self> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let [program, options @ .., "--"] = words.as_slice() else { return None };
        let kind = match (paths::name(program), options) {
            _ if options.contains(&"--") => return None,
            ("bwrap", _) if options.windows(3).any(|mount| mount == ["--ro-bind", "/", "/"]) => Kind::Bubblewrap,
            ("landlock-run", _) => Kind::Landlock,
            ("sandbox-exec", ["-p", profile]) if profile.starts_with("(version 1)") => Kind::Seatbelt,
            _ => return None,
        };
        Some(Self { kind, program, options: options.to_vec() })
    }

    /// DSH would take bubblewrap's own refusal for a broken sandbox, and advise running without one.
    pub fn check_size(&self, profile: &Profile) -> Result<(), String> {
        let count = profile.rules.len();
        let emptied = profile.rules.iter().filter(|(_, exposure)| *exposure == Exposure::EmptyFolder).count();
        if self.kind != Kind::Bubblewrap || 3 * count + emptied <= MOST_MOUNT_ARGUMENTS {
            return Ok(());
        }
        Err(format!(
            "Running code here takes {count} mounts to mask the hidden files, more than bubblewrap can make. \
             The user can list the folder that holds most of them in hiddenPaths, which takes one, or in programsMayRead."
        ))
    }

    pub fn tightened(&self, profile: Profile, session: &Session) -> Tightened {
        let words = match self.kind {
            Kind::Bubblewrap => bubblewrap::command(self, &profile, session),
            Kind::Landlock => landlock::command(self, &profile, session),
            Kind::Seatbelt => seatbelt::command(self, &profile),
        };
        let view = (self.kind == Kind::Bubblewrap).then(|| bubblewrap::view(self, &profile, session)).flatten();
        Tightened { runner: words.0, view, create: profile.create, withheld: profile.withheld }
    }

    /// The command of a process that keeps namespaces alive for the agent's commands to share.
    /// It writes its id to descriptor 3, as `{"child-pid": N}`, and echoes its input once it is ready.
    pub fn holder(&self, session: &Session) -> Option<Vec<String>> {
        match self.kind {
            Kind::Bubblewrap => Some(bubblewrap::holder(self.program, session).0),
            Kind::Landlock => Some(landlock::holder(session).0),
            Kind::Seatbelt => None,
        }
    }

    /// The words that put a command on the holder's loopback, and do nothing else.
    pub fn on_loopback(session: &Session) -> Option<Vec<String>> {
        Some(Words::default().entering(session.holder?, session, &["--net"]).0)
    }
}

#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn add(&mut self, words: &[&str]) {
        self.0.extend(words.iter().map(|&word| word.to_owned()));
    }

    fn entering(mut self, holder: u32, session: &Session, namespaces: &[&str]) -> Self {
        self.add(&["nsenter", "--target", &holder.to_string()]);
        if !session.account.is_root() {
            self.add(&["--user", "--preserve-credentials"]);
        }
        self.add(namespaces);
        self.add(&["--"]);
        self
    }

    /// For runners that cannot change the environment themselves.
    fn add_env(&mut self, unset: &[String], set: &[(&str, String)]) {
        if !unset.is_empty() || !set.is_empty() {
            self.add(&["env"]);
        }
        unset.iter().for_each(|name| self.add(&["-u", name]));
        set.iter().for_each(|(name, value)| self.add(&[&format!("{name}={value}")]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_runners_are_recognised() {
        for (line, expected) in [
            ("/usr/bin/bwrap --ro-bind / / --dev /dev --", Some(Kind::Bubblewrap)),
            ("/opt/dsh/bin/landlock-run --ro / --", Some(Kind::Landlock)),
            ("bwrap --bind / / --", None),
            ("bwrap --ro-bind / / -- firejail --", None),
            ("my-runner --ro-bind / / --", None),
            ("sandbox-exec -f profile.sb --", None),
            ("bwrap", None),
            ("", None),
        ] {
            let words: Vec<String> = line.split_whitespace().map(String::from).collect();
            assert_eq!(Runner::recognise(&words).map(|runner| runner.kind), expected, "{line}");
        }
    }
}
