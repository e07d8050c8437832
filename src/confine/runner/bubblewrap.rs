//! Linux: mounts and namespaces.

use serde::Serialize;

use super::{HOLD, Runner, Words};
use crate::confine::{Profile, Session, profile::Exposure};

/// Under the host's own options root keeps every capability, and could lift a mask. Builds need no more than these.
const ROOT_KEEPS: &str = "CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID NET_BIND_SERVICE";

/// A command that is vouched for sees more than code beside it, which must not look in through `/proc`.
/// One capability more, however harmless, sees to that.
const RANK_ABOVE_CODE: &str = "AUDIT_WRITE";

/// `nsenter` is run without a locale, because loading one takes it a millisecond.
const RESTORE_LOCALE: &str = r#"--unsetenv LC_ALL ${LC_ALL+--setenv LC_ALL "$LC_ALL"}"#;

/// A profile's mounts, made once in a namespace that later commands start from. Making them is most of a sandbox's cost.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// Makes the namespace, prints the id of a process in it as the holder counts them, and ends with its input.
    pub build: Vec<String>,
    /// The namespace is whole only if something is mounted at each.
    pub mount_points: Vec<String>,
    /// A command is put after these two, with the path of the namespace between them.
    pub enter: [Vec<String>; 2],
}

pub(super) fn holder(bwrap: &str, session: &Session) -> Words {
    let mut words = Words::default();
    words.add(&[bwrap, "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", "--info-fd", "3"]);
    if !session.host_processes {
        words.add(&["--unshare-pid", "--unshare-ipc", "--proc", "/proc", "--as-pid-1"]);
    }
    words.add(&["--", "bash", "-c", HOLD]);
    words
}

pub(super) fn command(runner: &Runner, profile: &Profile, session: &Session) -> Words {
    let mut words = start(runner.program, profile, session);
    let options = without_scratch_and_processes(&runner.options, session.holder.is_some() && !profile.host_processes);
    add_mounts(&mut words, &options, profile);
    add_process(&mut words, profile, session);
    words
}

pub(super) fn view(runner: &Runner, profile: &Profile, session: &Session) -> Option<View> {
    // What a command with a grant leaves in a mask or in `/dev` is not for the next one.
    let holder = session.holder.filter(|_| session.keeps_views && !profile.host_processes && !profile.granted)?;
    let options = without_scratch_and_processes(&runner.options, true);
    let flags = flags_among_mounts(&options)?;

    let mut build = Words::default().entering(holder, session, &["--pid", "--mount"]);
    build.add(&[runner.program]);
    add_mounts(&mut build, &options, profile);
    build.add(&["--", "/bin/sh", "-c", "echo $$; read -r _"]);

    // The command gets a copy, in which an ordinary user's mounts are locked.
    let mut inside = Words::default();
    inside.add(&["--dev-bind", "/", "/"]);
    inside.add(&flags);
    add_process(&mut inside, profile, session);
    let script = format!("view=$1; shift; {}", entering(holder, profile, session, r#"--mount="$view""#));
    Some(View {
        build: build.0,
        mount_points: profile.rules.iter().map(|(path, _)| path.clone()).collect(),
        enter: [["/bin/sh", "-c", &script, runner.program].map(String::from).into(), inside.0],
    })
}

/// Starts bubblewrap in the holder's namespaces, or else tells it to make its own.
fn start(bwrap: &str, profile: &Profile, session: &Session) -> Words {
    let (own_network, own_processes) = (!profile.network, !profile.host_processes);
    let mut words = Words::default();
    let Some(holder) = session.holder.filter(|_| own_network || own_processes) else {
        words.add(&[bwrap]);
        words.add(if own_network { &["--unshare-net"] } else { &[] });
        words.add(if own_processes { &["--unshare-pid", "--unshare-ipc"] } else { &[] });
        return words;
    };
    if !own_processes {
        words = words.entering(holder, session, &["--net"]);
        words.add(&[bwrap]);
        return words;
    }
    // The holder's mounts come with its processes, since only they have the `/proc` that goes with those.
    words.add(&["/bin/sh", "-c", &entering(holder, profile, session, "--mount"), bwrap]);
    words
}

/// A script that runs bubblewrap, its `$0`, among the holder's processes.
fn entering(holder: u32, profile: &Profile, session: &Session, mounts: &str) -> String {
    let namespaces = ["--net", "--pid", "--ipc", mounts];
    let enter = Words::default().entering(holder, session, &namespaces[usize::from(profile.network)..]).0.join(" ");
    // Entering other mounts loses the working folder, which only the process that the host starts can tell.
    format!(r#"LC_ALL=C exec {enter} "$0" {RESTORE_LOCALE} --chdir "$PWD" "$@""#)
}

/// Leaves out the host's empty `/tmp` and, if the holder's is used, a process namespace for this command alone.
fn without_scratch_and_processes<'a>(options: &[&'a str], shares_processes: bool) -> Vec<&'a str> {
    let mut kept = options.to_vec();
    if let Some(at) = kept.windows(2).position(|mount| mount == ["--tmpfs", "/tmp"]) {
        kept.drain(at..at + 2);
    }
    kept.retain(|option| !(shares_processes && *option == "--unshare-pid"));
    kept
}

/// The options that are about the process. `None` if one is not known, since it may not carry over from a view.
fn flags_among_mounts<'a>(mut options: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut flags = Vec::new();
    loop {
        options = match options {
            [] => return Some(flags),
            ["--ro-bind" | "--bind", _, _, rest @ ..] | ["--dev" | "--proc", _, rest @ ..] => rest,
            [flag @ ("--die-with-parent" | "--new-session"), rest @ ..] => {
                flags.push(*flag);
                rest
            }
            _ => return None,
        };
    }
}

fn add_mounts(words: &mut Words, options: &[&str], profile: &Profile) {
    // Our mounts replace that of the workspace, and so lie under whatever another plugin has added after it.
    let is_workspace = |mount: &[&str]| mount[0] == "--bind" && mount[1] == mount[2];
    let (before, after) = match options.windows(3).position(is_workspace) {
        Some(at) => (&options[..at], &options[at + 3..]),
        None => (options, &[][..]),
    };
    words.add(before);
    for (path, exposure) in &profile.rules {
        match exposure {
            Exposure::ReadOnly => words.add(&["--ro-bind-try", path, path]),
            Exposure::Writable | Exposure::Pinned => words.add(&["--bind-try", path, path]),
            Exposure::EmptyFolder => words.add(&["--tmpfs", path]),
            Exposure::EmptyFile => words.add(&["--dev-bind", "/dev/null", path]),
            // An ordinary bind allows no devices, so opening this one fails.
            Exposure::RefusedFile | Exposure::DeadSocket => words.add(&["--ro-bind", "/dev/null", path]),
        }
    }
    // Code should learn that a write into a mask is lost. This comes last, as what shows through needs a place there.
    for (path, _) in profile.rules.iter().filter(|(_, how)| *how == Exposure::EmptyFolder && !profile.vouched) {
        words.add(&["--remount-ro", path]);
    }
    words.add(after);
}

fn add_process(words: &mut Words, profile: &Profile, session: &Session) {
    if session.account.is_root() {
        words.add(&["--cap-drop", "ALL"]);
        for capability in ROOT_KEEPS.split(' ').chain(profile.vouched.then_some(RANK_ABOVE_CODE)) {
            words.add(&["--cap-add", &format!("CAP_{capability}")]);
        }
    }
    profile.unset.iter().for_each(|name| words.add(&["--unsetenv", name]));
    profile.set.iter().for_each(|(name, value)| words.add(&["--setenv", name, value]));
    words.add(&["--"]);
}
