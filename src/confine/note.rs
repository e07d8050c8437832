//! Tells the agent when it may have been the sandbox that made a command fail, and what to do then.

use serde::{Deserialize, Serialize};

use super::{Mode, Needs, Report, profile::Exposure};
use crate::{
    paths,
    settings::{Scope, Settings},
};

const NO_NETWORK: &str = "Network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|Could not resolve|\
    failure in name resolution|network is unreachable|dns error|nodename nor servname";
const NO_LISTENER: &str =
    "Connection refused|connection refused|ECONNREFUSED|Couldn't connect|Could not connect|Cannot connect to";
const READ_ONLY: &str = "Read-only file system|read-only file system|EROFS|Operation not permitted|EPERM";
const REFUSED: &str = "Permission denied|permission denied|EACCES";
const MOUNTED: &str =
    "Device or resource busy|EBUSY|can only add regular files|unsupported file type|cannot create special file";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Ending {
    pub failed: bool,
    /// What the command printed.
    pub output: String,
}

/// What code could not see.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Withheld {
    /// Whether that includes files of the project, for lack of which anything may fail.
    in_project: bool,
    /// The machine's files and variables, which nearly no project needs.
    others: Vec<String>,
}

impl Withheld {
    pub(super) fn new(rules: &[(String, Exposure)], variables: &[String], scope: &Scope) -> Self {
        let mut withheld = Self { in_project: false, others: variables.to_vec() };
        for (path, _) in rules.iter().filter(|(path, exposure)| exposure.is_masked() && path != "/run") {
            match paths::relative(path, &scope.home) {
                _ if scope.protected_root(path).is_some() => withheld.in_project = true,
                rest => withheld.others.push(rest.unwrap_or(path).into()),
            }
        }
        withheld
    }

    /// Whether a failure with this output may be for lack of any of it.
    fn may_explain(&self, output: &str) -> bool {
        let is_word = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
        let is_named = |name: &String| {
            output.match_indices(name.as_str()).any(|(at, _)| {
                !is_word(output[..at].chars().next_back()) && !is_word(output[at + name.len()..].chars().next())
            })
        };
        self.in_project || self.others.iter().any(is_named)
    }
}

pub fn note(
    needs: &Needs,
    withheld: &Withheld,
    report: &Report,
    mode: Mode,
    settings: &Settings,
    ending: &Ending,
) -> Option<String> {
    let (failed, output) = (ending.failed, ending.output.as_str());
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
    if mode != Mode::ReadOnly && report.bounded_writes && settings.gate && suspect(READ_ONLY) && !says("special file") {
        causes.push(
            "Only the workspace, tool caches and new temp files are writable, and code cannot change git's hooks or \
             config. Write there instead; the user can add a folder to protectedPaths or disposablePaths.",
        );
    }
    if report.proven.masks && runs_code && suspect(MOUNTED) {
        causes.push(
            "While code runs, hidden files, git's config and the guard's records cannot be copied, replaced, \
             removed or staged, and git takes tracked hidden files for changed. Use a call that runs no code.",
        );
    }
    if causes.is_empty() && (failed || suspect(REFUSED)) && report.proven.masks {
        if runs_code && withheld.may_explain(output) {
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

    fn confined(needs: &Needs, withheld: &Withheld, mode: Mode, failed: bool, output: &str) -> Option<String> {
        let (report, ending) = (judged(Kind::Bubblewrap, STOPPED), Ending { failed, output: output.into() });
        note(needs, withheld, &report, mode, &Settings::default(), &ending)
    }

    #[test]
    fn a_failure_is_blamed_on_the_machines_secrets_only_if_it_names_one() {
        let scope = Scope::example(serde_json::json!({}), &crate::ports::MemoryFiles::default());
        let rules = ["/home/user/.aws", "/home/user/.config", "/run"].map(|path| (path.into(), Exposure::EmptyFolder));
        let withheld = Withheld::new(&rules, &["STRIPE_KEY".into()], &scope);
        for (output, is_blamed) in [
            ("expected 2, got 3", false),
            ("error in /ws/vite.config.js; see /ws/run.log", false),
            ("ENOENT: /home/user/.aws/credentials", true),
            ("KeyError: 'STRIPE_KEY'", true),
        ] {
            let note = confined(&Needs::default(), &withheld, Mode::WorkspaceWrite, true, output);
            assert_eq!(note.is_some(), is_blamed, "{output}");
        }
    }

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
            let withheld = Withheld { in_project: true, ..Withheld::default() };
            let note = confined(needs, &withheld, Mode::WorkspaceWrite, failed, output);
            assert_eq!(note.is_some(), setting.is_some(), "{output}");
            assert!(note.unwrap_or_default().contains(setting.unwrap_or_default()), "{output}");
        }
    }

    #[test]
    fn an_unconfined_command_gets_none() {
        let (needs, withheld, report, settings) = Default::default();
        let ending = Ending { failed: true, output: "EROFS ENOTFOUND".into() };
        assert_eq!(note(&needs, &withheld, &report, Mode::WorkspaceWrite, &settings, &ending), None);
    }

    #[test]
    fn a_read_only_session_is_not_told_to_write_in_the_workspace() {
        let needs = Needs { transparent: true, ..Needs::default() };
        assert_eq!(confined(&needs, &Withheld::default(), Mode::ReadOnly, true, "Read-only file system"), None);
    }
}
