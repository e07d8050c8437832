#![no_main]

use undo_guard::ports::MemoryFiles;

libfuzzer_sys::fuzz_target!(|program: &str| {
    let files = MemoryFiles::default();
    files.file("/ws/program", program);
    undo_guard_fuzz::judge(files, &["sed -f program a.txt", "awk -f program a.txt"]);
});
