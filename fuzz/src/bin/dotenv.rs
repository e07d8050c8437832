#![no_main]

use undo_guard::{ports::MemoryFiles, redact::Redactor, settings::Scope};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = MemoryFiles::default();
    files.file("/ws/.env", text);
    let scope = Scope::new(undo_guard_fuzz::setup(), &files).expect("the default settings are valid");
    let mut redactor = Redactor::new(&scope);
    redactor.refresh(&files);
    redactor.redact(text);
});
