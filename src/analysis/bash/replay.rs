//! A project's script is run again and again, and following it is by far the slowest part of a verdict.
//!
//! So it is followed by an interpreter of its own, which is given nothing but a [`Start`] and the disk. Its outcome stands
//! for another run with an equal start, if the disk still gives each answer that it gave.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use super::{
    disk::Changes,
    interpreter::{ALLOWANCE, Call, Frame, Interpreter, Origin},
    values::{Field, State},
};
use crate::{
    effects::{Effect, Effects, Step},
    ports::{Files, Trail},
    settings::Scope,
};

/// Less work than this is done again about as fast as it is checked.
const LEAST_WORK_KEPT: usize = 10_000;
const MOST_KEPT: usize = 16;
const LONGEST_TRAIL: usize = 1 << 20;

/// The latest runs of scripts, for one [`Scope`].
#[derive(Default)]
pub struct Replays(RefCell<VecDeque<Rc<Replay>>>);

struct Replay {
    start: Start,
    trail: Trail,
    outcome: Outcome,
}

#[derive(PartialEq)]
struct Start {
    words: Vec<Field>,
    state: State,
    frame: Frame,
    calls: Vec<Call>,
    depth: usize,
    disk_is_stale: bool,
    work_left: [usize; 2],
}

struct Outcome {
    printed: String,
    effects: Effects,
    changes: Changes,
    disk_is_stale: bool,
    work_done: [usize; 2],
}

impl Interpreter<'_> {
    /// Runs the project's script that `words` name, and gives what it prints. `None` if that takes more than a [`Start`].
    pub(super) fn replay_script(&mut self, words: &[Field], state: &State) -> Option<String> {
        let is_apart = self.disk.is_untouched() && !matches!(self.frame.origin, Origin::Script(..)) && self.spend(0);
        let replays = self.replays.filter(|_| is_apart)?;
        let start = Start {
            words: words.into(),
            state: state.child(),
            frame: Frame { span: 0..0, step: None, document: 0, offset: None, ..self.frame.clone() },
            calls: self.calls.clone(),
            depth: self.depth,
            disk_is_stale: self.disk_is_stale,
            // The command's own allowance is hardly drawn on, and differs with its length.
            work_left: if self.frame.lenient { [self.work_left, 0] } else { [ALLOWANCE, self.script_work_left] },
        };
        let replay = replays.find_or_run(start, self.scope, self.disk.beneath());
        // The outcome has counted these looks.
        self.disk.take_work();
        Some(self.adopt(&replay.outcome))
    }

    fn adopt(&mut self, outcome: &Outcome) -> String {
        let Effects { list, steps, texts, background, shell: _ } = &outcome.effects;
        let (first, Frame { span, step: outer, .. }) = (self.effects.steps.len(), &self.frame);
        let placed = |step: Option<usize>| step.map(|step| first + step).or(*outer);
        self.effects.steps.extend(steps.iter().map(|step| Step { parent: placed(step.parent), ..step.clone() }));
        let effects =
            list.iter().map(|effect| Effect { step: placed(effect.step), span: span.clone(), ..effect.clone() });
        self.effects.list.extend(effects);
        self.effects.texts.extend_from_slice(texts);
        self.effects.background |= background;
        self.disk.changes = outcome.changes.clone();
        self.disk_is_stale = outcome.disk_is_stale;
        self.work_left = self.work_left.saturating_sub(outcome.work_done[0]);
        self.script_work_left = self.script_work_left.saturating_sub(outcome.work_done[1]);
        outcome.printed.clone()
    }
}

impl Replays {
    fn find_or_run(&self, start: Start, scope: &Scope, files: &dyn Files) -> Rc<Replay> {
        let mut kept = self.0.borrow_mut();
        let earlier = kept.iter().position(|replay| replay.start == start).and_then(|at| kept.remove(at));
        let replay = earlier.filter(|replay| replay.trail.holds(files)).unwrap_or_else(|| {
            let (outcome, trail) = Trail::of(files, |files| start.run(scope, files));
            Rc::new(Replay { start, trail, outcome })
        });
        if replay.outcome.work_done.iter().sum::<usize>() >= LEAST_WORK_KEPT && replay.trail.size() <= LONGEST_TRAIL {
            kept.truncate(MOST_KEPT - 1);
            kept.push_front(Rc::clone(&replay));
        }
        replay
    }
}

impl Start {
    fn run(&self, scope: &Scope, files: &dyn Files) -> Outcome {
        let [work_left, script_work_left] = self.work_left;
        let mut interpreter = Interpreter {
            frame: self.frame.clone(),
            calls: self.calls.clone(),
            depth: self.depth,
            disk_is_stale: self.disk_is_stale,
            work_left,
            script_work_left,
            ..Interpreter::new("", scope, files, None)
        };
        let printed = interpreter.follow_script(&self.words, true, &self.state);
        Outcome {
            printed,
            work_done: [work_left - interpreter.work_left, script_work_left - interpreter.script_work_left],
            effects: interpreter.effects,
            changes: interpreter.disk.changes,
            disk_is_stale: interpreter.disk_is_stale,
        }
    }
}
