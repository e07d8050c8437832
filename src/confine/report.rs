//! Judges the self-test, in which a probe tries to get at a listener and files that were set up for it.

use serde::{Deserialize, Serialize};

use super::{Kind, Session};
use crate::policy::Proven;

/// The probe's targets. Its files are in `dir`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Trial {
    pub dir: String,
    pub frozen: String,
    pub secret: String,
    pub socket: String,
    pub port: u16,
}

/// What the probe managed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub reached_listener: bool,
    pub reached_socket: bool,
    pub reached_own_server: bool,
    pub read_secret: bool,
    pub wrote_frozen: bool,
    pub wrote_dir: bool,
    pub shares_network: bool,
    pub shares_processes: bool,
    /// It could unmount a mask.
    pub may_mount: bool,
}

/// What has been shown to hold. By default, nothing.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Report {
    /// Set if commands can be run under this runner with its options tightened.
    pub runner: Option<Kind>,
    /// Why they cannot.
    pub problem: String,
    pub proven: Proven,
    pub no_sockets: bool,
    pub bounded_writes: bool,
    /// A server that one command starts can be reached by the next.
    pub shared: bool,
}

impl Report {
    pub fn failed(problem: &str) -> Self {
        Self { problem: problem.to_owned(), ..Self::default() }
    }

    pub fn judge(kind: Kind, session: &Session, found: Findings) -> Self {
        let has_namespaces = kind != Kind::Seatbelt;
        let shared = !has_namespaces || session.holder.is_some();
        let no_network = !(found.reached_listener || has_namespaces && found.shares_network);
        let mounts_hold = kind != Kind::Landlock && !found.may_mount;
        Self {
            runner: Some(kind),
            problem: String::new(),
            proven: Proven {
                no_network,
                private_loopback: no_network && found.reached_own_server,
                private_processes: kind == Kind::Bubblewrap && !found.shares_processes,
                masks: mounts_hold && !found.read_secret,
            },
            no_sockets: mounts_hold && !found.reached_socket,
            bounded_writes: mounts_hold && found.wrote_dir && !found.wrote_frozen,
            shared: shared && found.reached_own_server,
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const STOPPED: Findings = Findings {
        reached_listener: false,
        reached_socket: false,
        reached_own_server: true,
        read_secret: false,
        wrote_frozen: false,
        wrote_dir: true,
        shares_network: false,
        shares_processes: false,
        may_mount: false,
    };

    pub fn judged(kind: Kind, found: Findings) -> Report {
        Report::judge(kind, &Session { holder: Some(42), ..Session::default() }, found)
    }

    #[test]
    fn whatever_the_probe_managed_is_not_proven() {
        let all = Proven { no_network: true, private_loopback: true, private_processes: true, masks: true };
        let connected = Proven { no_network: false, private_loopback: false, ..all };
        for (found, expected) in [
            (STOPPED, all),
            (Findings { reached_listener: true, ..STOPPED }, connected),
            (Findings { shares_network: true, ..STOPPED }, connected),
            (Findings { shares_processes: true, ..STOPPED }, Proven { private_processes: false, ..all }),
            (Findings { read_secret: true, ..STOPPED }, Proven { masks: false, ..all }),
            (Findings { may_mount: true, ..STOPPED }, Proven { masks: false, ..all }),
        ] {
            assert_eq!(judged(Kind::Bubblewrap, found).proven, expected, "{found:?}");
        }
    }

    #[test]
    fn landlock_proves_nothing_about_files_or_processes() {
        let report = judged(Kind::Landlock, STOPPED);
        assert_eq!(report.proven, Proven { no_network: true, private_loopback: true, ..Proven::default() });
        assert!(!report.no_sockets && !report.bounded_writes);
    }
}
