//! The part of the Guard that filters what reaches the model.

mod json;
mod results;
mod text;

use rustc_hash::FxHashMap;

use crate::{
    effects::Effects,
    policy::{Hidden, Objection},
    ports::Files,
    redact::{Effort, LazyRedactor, Redactor, WriteBack, results::Job},
    settings::Scope,
};

/// What filtering keeps from one call to the next.
pub struct Filter {
    redactor: LazyRedactor,
    write_back: WriteBack,
    /// By session and job id.
    jobs: FxHashMap<String, Job>,
    /// The glue encodes text straight into this.
    input: Vec<u8>,
    /// How many known values the glue has been given to keep.
    handed_out: usize,
}

impl Filter {
    pub fn new(scope: &Scope, hidden: &Hidden, files: &dyn Files) -> Self {
        let (write_back, jobs, input) = Default::default();
        Self { redactor: LazyRedactor::new(scope, hidden, files), write_back, jobs, input, handed_out: 0 }
    }

    /// For our own texts, such as a denial. It has checked the hidden files at the top of the workspace.
    pub fn redactor(&mut self, files: &dyn Files) -> &Redactor {
        let redactor = self.redactor.get(files);
        redactor.refresh_with(Effort::GLANCE, files);
        redactor
    }

    /// Objects to a call that would put a mask in place of a real value.
    pub fn write_back(&mut self, effects: &Effects, scope: &Scope, files: &dyn Files) -> Option<Objection> {
        WriteBack::suspects(effects).iter().find_map(|written| {
            let redactor = self.redactor.get(files);
            redactor.refresh(files);
            self.write_back.check(written, redactor, scope, files)
        })
    }
}
