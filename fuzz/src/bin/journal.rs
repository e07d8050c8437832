#![no_main]

use undo_guard::store::Record;

libfuzzer_sys::fuzz_target!(|line: &str| {
    Record::parse(line);
});
