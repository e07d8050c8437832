//! The part of the Guard that makes sandbox profiles. It keeps nothing: each question brings what was learnt before.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Guard;
use crate::{
    confine::{
        self, Ending, Findings, Mode, Needs, Planner, Report, Runner, Scan, Session, Status, Survey, Tightened, Trial,
        Withheld,
    },
    ports::Recalled,
    settings::Confine,
};

const UNKNOWN_RUNNER: &str = "DSH's sandbox is of a kind that undo-guard does not know";

/// `ask` names the question. Each uses only some of the other fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Question {
    ask: String,
    session: Session,
    report: Report,
    /// The host's sandbox mode.
    mode: String,
    /// The words that the host puts before a command.
    runner: Vec<String>,
    needs: Needs,
    scan: Scan,
    trial: Trial,
    findings: Option<Findings>,
    withheld: Withheld,
    ending: Ending,
}

impl Guard {
    /// An error means that the command must not run.
    pub fn sandbox(&self, question: &Question) -> Result<Value, String> {
        let Question { session, report, needs, scan, .. } = question;
        let (scope, hidden, files) = (&self.scope, &self.hidden, &Recalled::new(&*self.files));
        let planner = Planner { scope, hidden, files, session, needs, scan };
        let mode = Mode::parse(&question.mode);
        let runner = Runner::recognise(&question.runner).ok_or(UNKNOWN_RUNNER);

        Ok(match question.ask.as_str() {
            "survey" => json!(Survey::take(scope, hidden, files, &session.account)),
            // The report, if there is no need for a self-test.
            "foregone" if scope.settings.confine == Confine::Off => json!(Report::default()),
            "foregone" => json!(runner.err().map(Report::failed)),
            "holder" => json!(runner?.holder(session)),
            "trial" => json!(runner?.tightened(planner.trial(&question.trial), session)),
            "judge" => json!(match question.findings {
                Some(findings) => Report::judge(runner?.kind, session, findings),
                None => Report::failed(&format!("the self-test could not run: {}", cause(&question.ending.output))),
            }),
            "forward" => json!({ "enter": Runner::on_loopback(session), "ports": scope.settings.allow_local_ports }),
            "tighten" if report.runner.is_none() => {
                json!(Tightened { runner: question.runner.clone(), ..Tightened::default() })
            }
            "tighten" => {
                let runner = runner.ok().filter(|runner| Some(runner.kind) == report.runner);
                let runner = runner.ok_or("DSH's sandbox has changed since undo-guard tested it. Restart DSH.")?;
                let profile = planner.profile(mode);
                runner.check_size(&profile)?;
                json!(runner.tightened(profile, session))
            }
            "status" => json!(Status::new(report, mode, &scope.settings, session)),
            "note" => json!(confine::note(needs, &question.withheld, report, mode, &scope.settings, &question.ending)),
            other => return Err(format!("there is no question \"{other}\" about the sandbox")),
        })
    }
}

fn cause(output: &str) -> &str {
    output.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("no output")
}
