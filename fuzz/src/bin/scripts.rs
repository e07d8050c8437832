#![no_main]

use undo_guard::ports::MemoryFiles;

const RUNS: [(&str, &str); 11] = [
    ("/ws/a.py", "python3 a.py"),
    ("/ws/a.ts", "node a.ts"),
    ("/ws/a.rb", "ruby a.rb"),
    ("/ws/a.pl", "perl a.pl"),
    ("/ws/a.php", "php a.php"),
    ("/ws/a.go", "go run a.go"),
    ("/ws/a.lua", "lua a.lua"),
    ("/ws/Makefile", "make"),
    ("/ws/justfile", "just"),
    ("/ws/package.json", "npm test"),
    ("/ws/.git/config", "git st"),
];

// The first byte picks the language.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((choice, text)) = input.split_at_checked(1) else { return };
    let (path, command) = RUNS[usize::from(choice.as_bytes()[0]) % RUNS.len()];
    let files = MemoryFiles::default();
    files.file("/ws/.git/HEAD", "ref: refs/heads/main").file(path, text);
    undo_guard_fuzz::judge(files, &[command]);
});
