//! The Guard: decides on the caller's thread, and can only read.

use serde::Serialize;
use serde_json::{Value, json};

use super::Request;
use crate::{
    analysis::tools,
    effects::{Call, Effects, ShellState},
    policy::{Decision, Hidden, Objection, Policy, Rule, Verdict},
    ports::Files,
    settings::{Scope, SettingsError, Setup},
};

pub struct Guard {
    pub(super) scope: Scope,
    pub(super) files: Box<dyn Files>,
    pub(super) hidden: Hidden,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub effects: Effects,
}

#[derive(Serialize)]
pub struct Explanation {
    pub verdict: Verdict,
    /// The part of the command at fault, in bytes.
    pub span: std::ops::Range<usize>,
    #[serde(flatten)]
    pub effects: Effects,
}

/// All that the glue needs to save, run and record a call.
#[derive(Serialize)]
pub struct Prepared {
    verdict: Verdict,
    runs: bool,
    shell: Option<ShellState>,
}

impl Guard {
    pub fn new(setup: Setup, files: Box<dyn Files>) -> Result<Self, Vec<SettingsError>> {
        let scope = Scope::new(setup, &*files)?;
        Ok(Self { hidden: Hidden::new(&scope), scope, files })
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn describe(&self) -> Value {
        json!({ "settings": self.scope.settings, "workspace": self.scope.workspace })
    }

    pub fn effects(&self, call: &Call) -> Effects {
        tools::analyse(call, &self.scope, &*self.files)
    }

    pub fn judge(&mut self, request: &Request) -> Judgement {
        let call = &request.call;
        if let Some(failure) = &request.failure {
            let objection = Objection::new(Rule::Internal, format!("could not be checked: {failure}"));
            let effects = Effects::default();
            return Judgement { verdict: Verdict::deny(objection, call, &effects), effects };
        }
        let mut effects = self.effects(call);
        let policy = Policy { scope: &self.scope, hidden: &self.hidden, files: &*self.files, proven: request.proven };
        let mut verdict = policy.judge(call, &mut effects);
        if request.approved && verdict.decision == Decision::Ask {
            verdict = verdict.approved();
        }
        Judgement { verdict, effects }
    }

    pub fn decide(&mut self, request: &Request) -> Verdict {
        self.judge(request).verdict
    }

    pub fn explain(&mut self, request: &Request) -> Explanation {
        let Judgement { verdict, effects } = self.judge(request);
        Explanation { span: verdict.span.clone(), verdict, effects }
    }

    pub fn prepare(&mut self, request: &Request) -> Prepared {
        let Judgement { verdict, effects } = self.judge(request);
        Prepared { runs: verdict.decision == Decision::Allow, verdict, shell: effects.shell }
    }
}
