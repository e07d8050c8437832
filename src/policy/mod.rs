//! Judges effects: the gate, hidden paths and the git guard. The strictest answer wins.

mod gate;
mod git_guard;
mod grants;
mod hidden;
mod objection;
mod rule;
mod verdict;

pub use gate::Proven;
pub use grants::Grant;
pub use hidden::Hidden;
pub use objection::Objection;
pub use rule::Rule;
pub use verdict::{Category, Decision, Verdict};

use crate::{
    effects::{Call, Effects},
    ports::Files,
    settings::{OnIrreversible, Scope, Settings},
};

/// All that a call is judged against.
pub struct Policy<'a> {
    pub scope: &'a Scope,
    pub hidden: &'a Hidden,
    pub files: &'a dyn Files,
    pub proven: Proven,
    /// What the person said, if the call was put to them.
    pub approved: Option<bool>,
}

impl Policy<'_> {
    /// Programs and tools that the settings let through unread are turned into local code in `effects`,
    /// so that all they might change is saved.
    pub fn judge(&self, call: &Call, effects: &mut Effects) -> Verdict {
        let settings = &self.scope.settings;
        if grants::lists_tool(&settings.extra_deny_tools, &call.tool) {
            return Verdict::deny(
                Objection::new(Rule::DeniedTool, format!("uses the tool `{}`, which is turned off", call.tool)),
                call,
                effects,
            );
        }
        let never_waived =
            hidden::check(self, call, effects).or_else(|| git_guard::check(&settings.git_guard, effects));
        if let Some(objection) = never_waived {
            return Verdict::deny(objection, call, effects);
        }

        let gated = settings.gate && !grants::lists_tool(&settings.extra_allow_tools, &call.tool);
        grants::adopt_allowed_programs(self.scope, effects);
        if gated {
            gate::narrow_to_workspace(self, effects);
        }
        let mut objections = gate::check(self, call, effects);
        let mut grant = Grant::None;
        if !gated {
            objections.retain(|objection| objection.rule.blinds_the_guard());
        } else if let Some(steps) = grants::waive_for_trusted(self.scope, effects, &mut objections) {
            grant = Grant::Trusted(steps);
        }

        let Some(gravest) = objections.into_iter().min_by_key(|objection| objection.rule) else {
            grants::adopt_unknown(self.scope, effects);
            return Verdict::allow(call, effects, grant);
        };
        if settings.on_irreversible == OnIrreversible::Ask
            && gravest.rule.may_be_approved()
            && self.approved != Some(false)
        {
            grants::adopt_unknown(self.scope, effects);
            let asked = Verdict::ask(gravest, call, effects);
            return if self.approved.is_some() { asked.approved() } else { asked };
        }
        Verdict::deny(gravest, call, effects)
    }
}

/// Whether an approval request for an allowed call may be answered in the person's place.
///
/// `escalation` is the session's sandbox mode if the tool asks to leave it. Only a file tool may, since the gate has
/// seen all that it will do; and a session that is read-only is so by the person's choice.
pub fn auto_approves(settings: &Settings, tool: &str, escalation: Option<&str>) -> bool {
    let is_gated = settings.gate && !grants::lists_tool(&settings.extra_allow_tools, tool);
    let may_escalate = |mode| is_gated && mode == "workspace-write" && matches!(tool, "write" | "edit");
    settings.auto_approve && settings.gate && escalation.is_none_or(may_escalate)
}
