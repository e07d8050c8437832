//! A verdict seldom needs the redactor, so it is built, and its code compiled, on first use.

use super::{Effort, Redactor, known};
use crate::{
    paths,
    policy::Hidden,
    ports::{FileKind, Files},
    settings::Scope,
};

pub struct LazyRedactor {
    scope: Scope,
    /// The paths and texts of the hidden files at the top of the workspace, which may have changed by then.
    first_texts: Vec<(String, String)>,
    built: Option<Redactor>,
}

impl LazyRedactor {
    pub fn new(scope: &Scope, hidden: &Hidden, files: &dyn Files) -> Self {
        let mut first_texts = Vec::new();
        for entry in files.list(&scope.workspace).unwrap_or_default() {
            let path = paths::join(&scope.workspace, &entry.name);
            if entry.kind != FileKind::Dir && first_texts.len() < 16 && hidden.covers_file(&path) {
                first_texts.extend(known::text_of(&path, files).map(|text| (path, text)));
            }
        }
        Self { scope: scope.clone(), first_texts, built: None }
    }

    pub fn get(&mut self, files: &dyn Files) -> &mut Redactor {
        self.built.get_or_insert_with(|| build(&self.scope, std::mem::take(&mut self.first_texts), files))
    }
}

#[inline(never)]
fn build(scope: &Scope, first_texts: Vec<(String, String)>, files: &dyn Files) -> Redactor {
    let mut redactor = Redactor::new(scope);
    for (path, text) in first_texts {
        known::secrets_of_file(&path, &text).iter().for_each(|secret| redactor.recall(secret));
    }
    redactor.refresh_with(Effort::FIRST, files);
    redactor
}
