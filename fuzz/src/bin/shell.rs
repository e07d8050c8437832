#![no_main]

use undo_guard::ports::MemoryFiles;

libfuzzer_sys::fuzz_target!(|command: &str| {
    let files = MemoryFiles::default();
    files.file("/ws/src/a.txt", "a").file("/ws/.env", "A=1").link("/ws/out", "/home/user").link("/ws/loop", "loop");
    undo_guard_fuzz::judge(files, &[command]);
});
