#![no_main]

use undo_guard::{ports::MemoryFiles, redact::Redactor, settings::Scope};

thread_local! {
    static REDACTOR: Redactor =
        Redactor::new(&Scope::new(undo_guard_fuzz::setup(), &MemoryFiles::default()).expect("the default settings are valid"));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    REDACTOR.with(|redactor| {
        let once = redactor.redact(text);
        assert_eq!(redactor.redact(&once), once);
    });
});
