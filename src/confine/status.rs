//! What holds for a session's commands: for the gate to rely on, and in words for the boot line and `tm_status`.

use serde::Serialize;

use super::{Kind, Mode, Report, Session};
use crate::{
    policy::Proven,
    settings::{Confine, Settings},
};

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub proven: Proven,
    /// One short phrase.
    pub summary: String,
    pub details: Vec<String>,
}

/// One thing that confinement is there for, and how to say that it holds or does not.
struct Promise {
    holds: bool,
    kept: &'static str,
    absent: &'static str,
}

impl Status {
    pub fn new(report: &Report, mode: Mode, settings: &Settings, session: &Session) -> Self {
        let kind = match report.runner {
            _ if settings.confine == Confine::Off => return Self::unconfined("confine: off", settings),
            _ if mode == Mode::Unconfined => return Self::unconfined("DSH runs with danger-full-access", settings),
            _ if mode == Mode::Unknown => {
                return Self::unconfined("DSH's shell is not known to use its sandbox", settings);
            }
            None => return Self::unconfined(&report.problem, settings),
            Some(kind) => kind,
        };
        let (cuts_network, cuts_processes) =
            (settings.gate && settings.deny_network, settings.gate && settings.deny_system);
        let proven = Proven {
            no_network: report.proven.no_network && cuts_network,
            private_loopback: report.proven.private_loopback && cuts_network,
            private_processes: report.proven.private_processes && cuts_processes,
            masks: report.proven.masks,
        };
        let promise = |holds, kept, absent| Promise { holds, kept, absent };
        let promises = [
            promise(proven.no_network, "no network", "network open"),
            promise(report.no_sockets && settings.gate, "no host sockets", "host sockets reachable"),
            promise(proven.masks, "hidden paths masked", "hidden paths not masked"),
            promise(
                report.bounded_writes && settings.gate,
                "writes only where saved",
                "writes limited only as DSH does",
            ),
            promise(proven.private_processes, "own processes only", "other processes visible"),
        ];
        let phrases = promises.map(|Promise { holds, kept, absent }| if holds { kept } else { absent });
        let name = match kind {
            Kind::Bubblewrap => "bubblewrap",
            Kind::Landlock => "Landlock",
            Kind::Seatbelt => "Seatbelt",
        };
        let summary = format!("{name} ({})", phrases.join(", "));
        Self { proven, summary, details: details(kind, report, proven, settings, session) }
    }

    fn unconfined(cause: &str, settings: &Settings) -> Self {
        let consequence = match settings.confine {
            Confine::Required => "Running code is denied, because confine is required.",
            _ => "Commands are only read: a program that hides what it does is not stopped.",
        };
        Self { proven: Proven::default(), summary: format!("none ({cause})"), details: vec![consequence.into()] }
    }
}

fn details(kind: Kind, report: &Report, proven: Proven, settings: &Settings, session: &Session) -> Vec<String> {
    let mut details = Vec::new();
    if proven.no_network {
        details.push(String::from(match kind {
            Kind::Seatbelt => "Local ports that were in use when the session began are closed; later ones are not.",
            _ if report.shared => "Commands share a private loopback: a server that one starts, the next can reach.",
            _ => "Each command is on its own: start a server, use it and stop it in one command.",
        }));
        let ports: Vec<String> = settings.allow_local_ports.iter().map(u16::to_string).collect();
        if !ports.is_empty() {
            let state =
                if report.shared { "open, and changes there cannot be undone" } else { "cannot be opened here" };
            details.push(format!("allowLocalPorts {}: {state}.", ports.join(", ")));
        }
    }
    if kind == Kind::Landlock {
        details.push("Install bubblewrap (bwrap) to get the rest.".into());
    }
    let left_out = session.survey.temp_entries_left_out;
    if report.bounded_writes && left_out > 0 {
        details.push(format!("The temp folders are crowded: code can change their {left_out} oldest entries unsaved."));
    }
    details
}

#[cfg(test)]
mod tests {
    use super::{
        super::report::tests::{STOPPED, judged},
        *,
    };

    fn status(mode: Mode, settings: Settings) -> Status {
        Status::new(&judged(Kind::Bubblewrap, STOPPED), mode, &settings, &Session::default())
    }

    #[test]
    fn nothing_is_relied_on_where_the_sandbox_is_not_used() {
        let off = Settings { confine: Confine::Off, ..Settings::default() };
        for status in [Mode::Unconfined, Mode::Unknown]
            .map(|mode| status(mode, Settings::default()))
            .into_iter()
            .chain([status(Mode::WorkspaceWrite, off)])
        {
            assert_eq!(status.proven, Proven::default());
            assert!(status.summary.starts_with("none ("));
        }
    }

    #[test]
    fn what_the_settings_open_is_not_claimed() {
        let status = status(Mode::WorkspaceWrite, Settings { deny_network: false, ..Settings::default() });
        assert_eq!(status.proven, Proven { private_processes: true, masks: true, ..Proven::default() });
        assert!(status.summary.starts_with("bubblewrap (network open, no host sockets"));
    }
}
