use crate::ports::machine::{Machine, Progress};

const EVERY_MS: u64 = 500;

/// Counts the steps of a task, and reports now and then. A short task is never heard of.
pub struct Meter<'a> {
    machine: &'a dyn Machine,
    progress: Progress<'static>,
    shown_ms: u64,
}

impl<'a> Meter<'a> {
    pub fn new(machine: &'a dyn Machine, task: &'static str, steps: usize) -> Self {
        Self { machine, progress: Progress { task, done: 0, total: steps as u64 }, shown_ms: machine.now_ms() }
    }

    /// To be called before each step.
    pub fn step(&mut self) {
        let now_ms = self.machine.now_ms();
        if now_ms >= self.shown_ms + EVERY_MS {
            self.machine.progress(self.progress);
            self.shown_ms = now_ms;
        }
        self.progress.done += 1;
    }
}
