//! Tells the agent when it may have been the sandbox that made a command fail, and what to do then.

use super::{Mode, Needs, Report};
use crate::settings::Settings;

const NO_NETWORK: &str = "Network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|Could not resolve|\
    failure in name resolution|network is unreachable|dns error|nodename nor servname";
const NO_LISTENER: &str =
    "Connection refused|connection refused|ECONNREFUSED|Couldn't connect|Could not connect|Cannot connect to";
const READ_ONLY: &str = "Read-only file system|read-only file system|EROFS|Operation not permitted|EPERM";
const REFUSED: &str = "Permission denied|permission denied|EACCES";
const MOUNTED: &str = "Device or resource busy|EBUSY|can only add regular files|unsupported file type";

/// `output` is what the command printed.
pub fn note(
    needs: &Needs,
    report: &Report,
    mode: Mode,
    settings: &Settings,
    failed: bool,
    output: &str,
) -> Option<String> {
    let runs_code = !needs.transparent;
    let is_offline = report.proven.no_network && settings.gate && settings.deny_network && !needs.granted;
    let says = |signs: &str| signs.split('|').any(|sign| output.contains(sign));
    // A pipeline reports only its last command's success, so code's own words count too.
    let suspect = |signs: &str| (failed || runs_code && !needs.persistent) && says(signs);

    let mut causes = Vec::new();
    if is_offline && suspect(NO_NETWORK) {
        causes.push(
            "The network is cut off. Work offline with what is installed; the user can add the command to \
             trustedCommands, or set denyNetwork: false.",
        );
    }
    if is_offline && failed && says(NO_LISTENER) {
        causes.push(
            "Only servers that you started can be reached, and yours may still be starting. The user can open a \
             port of this machine with allowLocalPorts.",
        );
    }
    // DSH itself explains a session that is read-only.
    if mode != Mode::ReadOnly && report.bounded_writes && settings.gate && suspect(READ_ONLY) {
        causes.push(
            "Only the workspace, tool caches and new temp files are writable, and code cannot change git's hooks or \
             config. Write there instead; the user can add a folder to protectedPaths or disposablePaths.",
        );
    }
    if report.proven.masks && runs_code && suspect(MOUNTED) {
        causes.push(
            "While code runs, hidden files, git's config and the guard's records cannot be replaced, removed or \
             staged, and git takes tracked hidden files for changed. Use a call that runs no code.",
        );
    }
    if causes.is_empty() && (failed || suspect(REFUSED)) && report.proven.masks {
        if runs_code {
            causes.push(
                "Hidden files such as dotenv and key files, and credential variables, were withheld. If it failed for lack of \
                 one, use made-up values; the user can add the file to programsMayRead.",
            );
        } else if !settings.deny_network && !needs.granted && !needs.tools.is_empty() && says("auth|login|publickey") {
            causes.push("Login files were withheld. The user can add the command to trustedCommands.");
        }
    }
    (!causes.is_empty()).then(|| format!("[undo-guard] This ran in a sandbox. {}", causes.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::{
        super::{
            Kind,
            report::tests::{STOPPED, judged},
        },
        *,
    };

    #[test]
    fn the_note_names_the_setting_that_would_help() {
        let (code, plain) = (Needs::default(), Needs { transparent: true, ..Needs::default() });
        for (needs, failed, output, setting) in [
            (&code, true, "getaddrinfo EAI_AGAIN example.invalid", Some("trustedCommands")),
            (&code, false, "OSError: [Errno 30] Read-only file system", Some("protectedPaths")),
            (&code, true, "KeyError: 'DATABASE_URL'", Some("programsMayRead")),
            (&code, false, "Error: EACCES: permission denied, open 'server.key'", Some("programsMayRead")),
            (&plain, true, "curl: (7) Couldn't connect to server", Some("allowLocalPorts")),
            (&code, false, "3 passed", None),
            (&plain, true, "", None),
            (&plain, false, "errno.h: EROFS", None),
        ] {
            let note = note(
                needs,
                &judged(Kind::Bubblewrap, STOPPED),
                Mode::WorkspaceWrite,
                &Settings::default(),
                failed,
                output,
            );
            assert_eq!(note.is_some(), setting.is_some(), "{output}");
            assert!(note.unwrap_or_default().contains(setting.unwrap_or_default()), "{output}");
        }
    }

    #[test]
    fn an_unconfined_command_gets_none() {
        let (needs, settings) = Default::default();
        assert_eq!(note(&needs, &Report::default(), Mode::WorkspaceWrite, &settings, true, "EROFS ENOTFOUND"), None);
    }

    #[test]
    fn a_read_only_session_is_not_told_to_write_in_the_workspace() {
        let (needs, report) = (Needs { transparent: true, ..Needs::default() }, judged(Kind::Bubblewrap, STOPPED));
        assert_eq!(note(&needs, &report, Mode::ReadOnly, &Settings::default(), true, "Read-only file system"), None);
    }
}
