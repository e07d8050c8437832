//! macOS: rules added to the host's profile. Of those that match, the last one wins.

use super::{Runner, Words};
use crate::{
    confine::{Profile, profile::Exposure},
    paths,
};

/// Starting an application or scripting one would leave the sandbox.
const NO_WAY_OUT: &str = "(deny lsopen appleevent-send)";

/// Outbound has to test the remote address: every connection's local one matches `localhost`.
const LOOPBACK_ONLY: &str = r#"(deny network*)
(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))"#;

pub(super) fn command(runner: &Runner, profile: &Profile) -> Words {
    let mut rules: Vec<String> = runner.options.iter().skip(1).map(|&rules| rules.into()).collect();
    add_file_rules(&mut rules, profile);
    add_network_rules(&mut rules, profile);
    if !profile.host_sockets {
        rules.push(NO_WAY_OUT.into());
    }
    let mut words = Words::default();
    words.add(&[runner.program, "-p", &rules.join("\n"), "--"]);
    words.add_env(&profile.unset, &profile.set);
    words
}

/// A masked path's metadata stays readable, so that tools can find their way to what shows through it.
fn add_file_rules(rules: &mut Vec<String>, profile: &Profile) {
    rules.push(r#"(deny file-write*) (allow file-write* (literal "/dev/null"))"#.into());
    for (path, exposure) in &profile.rules {
        let tree = format!("(subpath {})", quote(path));
        rules.push(match exposure {
            Exposure::ReadOnly => format!("(allow file-read-data {tree}) (deny file-write* {tree})"),
            Exposure::Writable | Exposure::Pinned => format!("(allow file-read-data file-write* {tree})"),
            _ => format!("(deny file-read-data file-write* {tree})"),
        });
    }
    // Rules go by path, so renaming a folder would take all that is in it out of them.
    let mut pinned: Vec<&str> = Vec::new();
    for (path, _) in profile.rules.iter().filter(|(_, exposure)| !exposure.is_writable()) {
        let is_writable = |dir: &&str| {
            let rule = profile.rules.iter().rfind(|(tree, _)| paths::is_within(dir, tree));
            rule.is_some_and(|(_, exposure)| exposure.is_writable())
        };
        pinned.extend(paths::ancestors(path).skip(1).filter(is_writable));
    }
    pinned.sort_unstable();
    pinned.dedup();
    rules.extend(pinned.into_iter().map(|dir| format!("(deny file-write-unlink (literal {}))", quote(dir))));
}

fn add_network_rules(rules: &mut Vec<String>, profile: &Profile) {
    if !profile.network {
        rules.push(LOOPBACK_ONLY.into());
        let closed = profile.closed_ports.iter();
        rules.extend(closed.map(|port| format!(r#"(deny network-outbound (remote ip "localhost:{port}"))"#)));
        let own = profile.rules.iter().filter(|(_, exposure)| *exposure == Exposure::Writable);
        for dir in own.map(|(dir, _)| dir.as_str()).chain(profile.host_sockets.then_some("/")) {
            let socket = format!("unix-socket (subpath {})", quote(dir));
            rules.push(format!("(allow network-bind (local {socket})) (allow network-outbound (remote {socket}))"));
        }
    }
    for (path, _) in profile.rules.iter().filter(|(_, exposure)| exposure.is_masked() && !profile.host_sockets) {
        rules.push(format!("(deny network-outbound (remote unix-socket (subpath {})))", quote(path)));
    }
}

fn quote(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', r"\\").replace('"', "\\\""))
}
