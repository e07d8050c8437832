#![no_main]

use undo_guard::timemachine::output;

libfuzzer_sys::fuzz_target!(|text: &str| {
    output::created_snapshot(text);
    output::snapshots(text);
    output::destinations(text);
    output::exclusions(text);
    output::progress(text);
    output::backups(text);
});
