//! A call's verdict with the reasoning behind it, for people.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Guard, Judgement, Request};
use crate::{
    effects::{Access, Action, Change, Effect, Place, Purpose},
    policy::Verdict,
    settings::Scope,
    undo::Plan,
};

#[derive(Serialize)]
pub struct Explanation {
    pub verdict: Verdict,
    /// The part of the command at fault, in UTF-16 units as JavaScript counts them.
    pub fault: Option<[usize; 2]>,
    pub effects: Vec<Described>,
    /// What is saved before the call runs, a phrase for each target.
    pub saves: Vec<String>,
}

#[derive(Serialize)]
pub struct Described {
    pub kind: &'static str,
    /// The real path that it concerns, if that is known.
    pub path: Option<String>,
    pub text: String,
}

impl Guard {
    pub fn explain(&mut self, request: &Request) -> Explanation {
        let Judgement { verdict, effects } = self.judge(request);
        let command = request.call.command();
        let units = |end: usize| Some(command.get(..end)?.encode_utf16().count());
        let fault = units(verdict.span.start).zip(units(verdict.span.end)).filter(|(start, end)| start < end);
        let mut described: Vec<_> = effects.list.iter().map(|effect| describe(effect, &self.scope)).collect();
        let mut seen = FxHashSet::default();
        described.retain(|effect| seen.insert(effect.text.clone()));
        let saves = if verdict.is_denial() {
            Vec::new()
        } else {
            Plan::new(&effects, &self.scope, &*self.files).describe(&self.scope)
        };
        Explanation { verdict, fault: fault.map(Into::into), effects: described, saves }
    }
}

fn describe(effect: &Effect, scope: &Scope) -> Described {
    let at = |kind, verb: &str, place: &Place| Described {
        kind,
        path: place.bound().map(String::from),
        text: format!("{verb} {}", place_text(place, scope)),
    };
    let plain = |kind, text: String| Described { kind, path: None, text };
    let mut described = match &effect.action {
        Action::Read { place, access } => at("read", access_verb(*access), place),
        Action::Write { place, change } => at("write", change_verb(*change), place),
        Action::RunCode { dir } => at("code", "runs code in", dir),
        Action::Network(connection) => {
            let verb = match connection.purpose {
                Purpose::Request => "sends a request",
                Purpose::RemoteGit => "contacts a git remote",
                Purpose::Install => "fetches packages",
            };
            plain("network", connection.host.as_ref().map_or(verb.into(), |host| format!("{verb} ({host})")))
        }
        Action::Git(git) => {
            let verb = if git.mutates { "changes" } else { "reads" };
            plain("git", format!("{verb} a repository with git {}", git.subcommand.as_deref().unwrap_or_default()))
        }
        Action::Signal { .. } => plain("system", "signals processes".into()),
        Action::LeaveSandbox => plain("system", "leaves the sandbox".into()),
        Action::System { what } | Action::Tamper { what } | Action::Catastrophe { what } => {
            plain("system", format!("acts on the system: {what}"))
        }
        Action::Unknown { what, .. } => plain("unknown", format!("is not understood: {what}")),
    };
    if let Some(source) = &effect.source {
        let file = source.file.as_deref().map_or("its code".into(), |file| scope.display(file));
        described.text += &format!(" (line {} of {file})", source.line);
    }
    described
}

fn place_text(place: &Place, scope: &Scope) -> String {
    let shown = |path: &str| if path == scope.workspace { "the workspace".into() } else { scope.display(path) };
    match place {
        Place::Path { real, .. } => shown(real),
        Place::Within { dir, name } => format!("{} in {}", name.as_deref().unwrap_or("files"), shown(dir)),
        Place::Unknown { word, .. } => format!("{word}, which could be anywhere"),
    }
}

fn access_verb(access: Access) -> &'static str {
    match access {
        Access::Probe => "looks for",
        Access::List => "lists",
        Access::Contents => "reads",
        Access::Search => "searches",
        Access::CopyTree => "copies",
        Access::Load => "loads",
    }
}

fn change_verb(change: Change) -> &'static str {
    match change {
        Change::InPlace | Change::Create | Change::Replace => "writes",
        Change::Remove => "deletes",
        Change::MakeDir => "makes the folder",
        Change::Metadata => "touches",
        Change::Tree => "changes",
    }
}
