//! All that the glue needs to save, confine, run and record a call, from one judgement.

use serde::Serialize;

use super::{Guard, Judgement, Request};
use crate::{
    confine::Needs,
    effects::{Action, Effects, ShellState},
    policy::{Decision, Rule, Verdict},
    record::Entry,
    undo::Plan,
};

#[derive(Serialize)]
pub struct Prepared {
    verdict: Verdict,
    entry: Entry,
    /// For stderr.
    line: Option<String>,
    /// Set if the call has to wait for the Keeper.
    plan: Option<Plan>,
    needs: Option<Needs>,
    shell: Option<ShellState>,
}

impl Guard {
    pub fn prepare(&mut self, request: &Request) -> Prepared {
        let Judgement { mut verdict, effects } = self.judge(request);
        let (scope, files) = (&self.scope, &*self.files);
        let redactor = self.filter.redactor(files);
        // A denial quotes scripts, and goes to the model without passing the filter for results.
        verdict.reason = redactor.redact(&verdict.reason).into_owned();
        let mut entry = Entry::of(&request.call, &verdict, request.session.as_deref(), request.turn, redactor);
        if [Rule::GitGuard, Rule::GitGuardStrict].iter().any(|rule| rule.id() == verdict.rule) {
            entry = entry.of_git(git_subcommand(&effects, &verdict).map(|name| redactor.redact(name)).as_deref());
        }

        let runs = verdict.decision == Decision::Allow;
        let plan = runs.then(|| Plan { confined: request.proven.masks, ..Plan::new(&effects, scope, files) });
        // The tools that say why no net works must stay usable.
        let needs_a_net = scope.settings.fail_closed_block_reads && !request.call.tool.starts_with("tm_");
        Prepared {
            line: scope.settings.verbose.then(|| entry.console_line()),
            plan: plan.filter(|plan| !plan.is_empty() || needs_a_net),
            needs: runs.then(|| Needs::new(&effects, scope, &verdict.grant, files)),
            shell: effects.shell,
            verdict,
            entry,
        }
    }
}

fn git_subcommand<'a>(effects: &'a Effects, verdict: &Verdict) -> Option<&'a str> {
    effects.list.iter().filter(|effect| effect.step == verdict.step).find_map(|effect| match &effect.action {
        Action::Git(git) => git.subcommand.as_deref(),
        _ => None,
    })
}
