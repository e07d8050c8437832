//! What all parts of the analysis share: where it is, what it has found, and how much more it may do.

use std::{cell::Cell, mem, ops::Range, rc::Rc};

use rustc_hash::FxHasher;

use super::{
    Replays,
    disk::Overlay,
    values::{Field, holes},
};
use crate::{
    effects::{Action, Doubt, Effect, Effects, Place, Source, Step},
    ports::Files,
    settings::Scope,
    shell::{MOST_NESTING, ParseError},
};

/// Work is counted in bytes handled. A command gets a fixed allowance and a share for each of its bytes.
pub(super) const ALLOWANCE: usize = 2_000_000;
const SHARE: usize = 48;
const EXCERPT_LETTERS: usize = 120;

pub(super) struct Interpreter<'a> {
    pub scope: &'a Scope,
    pub disk: Overlay<'a>,
    /// `None` inside a script that may be replayed.
    pub replays: Option<&'a Replays>,
    pub effects: Effects,
    pub frame: Frame,
    /// The functions and scripts that are running, outermost first.
    pub calls: Vec<Call>,
    /// Whether files may have appeared or gone that the overlay does not know of.
    pub disk_is_stale: bool,
    pub work_left: usize,
    /// Scripts have an allowance of their own, so that a huge one cannot use up the command's.
    pub script_work_left: usize,
    pub depth: usize,
}

/// What a command inherits from the constructs around it.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Frame {
    pub span: Range<usize>,
    pub step: Option<usize>,
    pub origin: Origin,
    /// Tells the command and the scripts apart, also between the calls of a persistent shell.
    pub document: u64,
    /// Where the text being run begins in its document. `None` for text that was put together, as for `eval`.
    pub offset: Option<usize>,
    pub input: Input,
    /// Inside the project's own code, only what it plainly does counts.
    pub lenient: bool,
    /// Its status is tested, so `set -e` does not apply.
    pub tested: bool,
    pub can_return: bool,
    pub in_function: bool,
    /// Holes in shell code are items that `xargs` or `find` has put there, and are taken for data.
    pub is_fed: bool,
    pub loops: usize,
    /// How often the loops around it repeat it, less one.
    pub repeats: usize,
    pub branches: usize,
    pub forks: usize,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Origin {
    #[default]
    Command,
    Script(Rc<Script>, Range<usize>),
    /// A line that another reader found, such as a package script.
    Found(Rc<Source>),
}

#[derive(PartialEq)]
pub(super) struct Script {
    pub path: String,
    pub text: String,
    /// The last offset whose line was asked for, and that line. Counting on from there keeps it linear.
    cursor: Cell<(usize, usize)>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Input {
    #[default]
    Nothing,
    Text(Rc<str>),
    File(Field),
}

#[derive(Clone, PartialEq)]
pub(super) struct Call {
    pub name: String,
    pub arguments: Vec<String>,
    pub branches: usize,
    pub forks: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(command: &str, scope: &'a Scope, files: &'a dyn Files, replays: Option<&'a Replays>) -> Self {
        Self {
            scope,
            replays,
            disk: Overlay::new(files),
            effects: Effects::default(),
            frame: Frame { span: 0..command.len(), document: fingerprint(command), ..Frame::default() },
            calls: Vec::new(),
            disk_is_stale: false,
            work_left: command.len().saturating_mul(SHARE).saturating_add(ALLOWANCE),
            script_work_left: ALLOWANCE,
            depth: 0,
        }
    }

    pub fn finish(mut self) -> Effects {
        if self.work_left == 0 {
            self.doubt(Doubt::Limit, "its loops, braces and calls expand to more than can be followed");
        }
        self.effects
    }

    pub fn emit(&mut self, action: Action) {
        let is_vague = matches!(
            action,
            Action::Unknown { .. }
                | Action::Write { place: Place::Unknown { .. }, .. }
                | Action::RunCode { dir: Place::Unknown { .. } }
                | Action::Signal { own: true }
        );
        let action = if is_vague && self.frame.lenient { self.code_in_workspace() } else { action };
        self.disk_is_stale |= matches!(action, Action::Write { .. } | Action::RunCode { .. }) && !is_discarded(&action);
        let source = match &self.frame.origin {
            Origin::Command => None,
            Origin::Script(script, span) => Some(script.source(span)),
            Origin::Found(source) => Some(Source::clone(source)),
        };
        self.effects.list.push(Effect { action, step: self.frame.step, span: self.frame.span.clone(), source });
    }

    pub fn code_in_workspace(&self) -> Action {
        Action::RunCode { dir: Place::real(&self.scope.workspace) }
    }

    pub fn doubt(&mut self, doubt: Doubt, what: &str) {
        self.emit(Action::unknown(doubt, holes::fill(what, "…")));
    }

    pub fn refuse(&mut self, error: &ParseError, text: &str) {
        self.doubt(if error.is_limit() { Doubt::Limit } else { Doubt::Syntax }, &error.describe(text));
    }

    /// Makes the program in `fields` the step that further effects belong to.
    pub fn begin_step(&mut self, fields: &[Field]) {
        self.effects.steps.push(Step { words: fields.iter().map(Field::shown).collect(), parent: self.frame.step });
        self.frame.step = Some(self.effects.steps.len() - 1);
    }

    /// Points further effects at `span` of the text being run.
    pub fn point_at(&mut self, span: &Range<usize>) {
        let Some(offset) = self.frame.offset else { return };
        let span = span.start + offset..span.end + offset;
        match &mut self.frame.origin {
            Origin::Command => self.frame.span = span,
            Origin::Script(_, current) => *current = span,
            Origin::Found(_) => {}
        }
    }

    /// Counts `work`, and tells whether the analysis may go on.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work.saturating_add(self.disk.take_work()));
        self.work_left > 0
    }

    /// Runs `inner`, and then undoes its changes to the frame.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.clone();
        let result = inner(self);
        self.frame = outer;
        result
    }

    /// Like [`Self::scoped`], for whatever can recurse. `None` if that has gone too deep.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // The command itself and the program at the bottom are no levels of nesting.
        if self.depth >= MOST_NESTING + 2 {
            self.doubt(Doubt::Limit, &format!("nesting deeper than {MOST_NESTING} levels"));
            return None;
        }
        self.depth += 1;
        let result = self.scoped(inner);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `inner` as the project's own code, if `lenient` says so.
    pub fn leniently<T>(&mut self, lenient: bool, inner: impl FnOnce(&mut Self) -> T) -> T {
        let enters = lenient && !self.frame.lenient;
        if enters {
            mem::swap(&mut self.work_left, &mut self.script_work_left);
            self.frame.lenient = true;
        }
        let result = inner(self);
        if enters {
            if self.work_left == 0 {
                self.emit(self.code_in_workspace());
            }
            self.frame.lenient = false;
            mem::swap(&mut self.work_left, &mut self.script_work_left);
        }
        result
    }
}

impl Script {
    pub fn new(path: String, text: String) -> Self {
        Self { path, text, cursor: Cell::new((0, 1)) }
    }

    fn source(&self, span: &Range<usize>) -> Source {
        let (at, line) = self.cursor.get();
        let breaks = |range| self.text.get(range).map_or(0, |text: &str| text.matches('\n').count());
        let line = line + breaks(at..span.start) - breaks(span.start..at);
        self.cursor.set((span.start, line));
        let excerpt = self.text.get(span.clone()).unwrap_or_default().chars().take_while(|&letter| letter != '\n');
        let excerpt: String = excerpt.take(EXCERPT_LETTERS).collect();
        Source { file: Some(self.path.clone()), line, excerpt: holes::fill(&excerpt, "…").into(), scanned: false }
    }
}

pub(super) fn fingerprint(text: &str) -> u64 {
    use std::hash::Hasher;
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

fn is_discarded(action: &Action) -> bool {
    matches!(action, Action::Write { place, .. } if place.bound() == Some("/dev/null"))
}
