//! The Guard: decides on the caller's thread, and can only read.

use super::{Request, filter::Filter};
use crate::{
    analysis::{bash::Replays, tools},
    confine,
    effects::{Call, Effects},
    policy::{self, Decision, Hidden, Objection, Policy, Rule, Verdict},
    ports::Files,
    settings::{Scope, SettingsError, Setup},
};

pub struct Guard {
    pub(super) scope: Scope,
    pub(super) files: Box<dyn Files>,
    pub(super) hidden: Hidden,
    pub(super) filter: Filter,
    replays: Replays,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub effects: Effects,
}

impl Guard {
    pub fn new(setup: Setup, files: Box<dyn Files>) -> Result<Self, Vec<SettingsError>> {
        let scope = Scope::new(setup, &*files)?;
        let hidden = Hidden::new(&scope);
        Ok(Self { filter: Filter::new(&scope, &hidden, &*files), hidden, replays: Replays::default(), scope, files })
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn effects(&self, call: &Call) -> Effects {
        tools::analyse(call, &self.scope, &*self.files, &self.replays)
    }

    pub fn decide(&mut self, request: &Request) -> Verdict {
        self.judge(request).verdict
    }

    pub fn judge(&mut self, request: &Request) -> Judgement {
        let Request { call, proven, approved, failure, .. } = request;
        let (scope, hidden, files) = (&self.scope, &self.hidden, &*self.files);
        if let Some(failure) = failure {
            let objection = Objection::new(Rule::Internal, format!("could not be checked or saved: {failure}"));
            let effects = Effects::default();
            return Judgement { verdict: Verdict::deny(objection, call, &effects), effects };
        }
        let mut effects = self.effects(call);
        let mut verdict =
            Policy { scope, hidden, files, proven: *proven, approved: *approved }.judge(call, &mut effects);
        if !verdict.is_denial() {
            let unconfinable = || confine::objection(&effects, scope, hidden, files, *proven);
            if let Some(objection) = self.filter.write_back(&effects, scope, files).or_else(unconfinable) {
                verdict = Verdict::deny(objection, call, &effects);
            }
        }
        Judgement { verdict, effects }
    }

    /// Whether to answer an approval request for this call in the person's place.
    pub fn auto_approves(&mut self, request: &Request) -> bool {
        policy::auto_approves(&self.scope.settings, &request.call.tool, request.escalation.as_deref())
            && self.decide(request).decision == Decision::Allow
    }
}
