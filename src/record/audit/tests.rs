use std::{fs, os::unix::fs::symlink, path::PathBuf};

use tempfile::TempDir;

use super::*;
use crate::{
    ports::machine::{MachineFiles, NativeMachine},
    settings::Setup,
};

struct Site {
    root: TempDir,
    log: AuditLog,
}

impl Site {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        fs::create_dir(root.path().join("ws")).unwrap();
        Self { log: Self::open(&root), root }
    }

    /// The log as another host would have it.
    fn open(root: &TempDir) -> AuditLog {
        let [workspace, home] = ["ws", "home"].map(|name| root.path().join(name).display().to_string());
        let machine = Rc::new(NativeMachine::default());
        let scope = Scope::new(Setup { workspace, home, ..Setup::default() }, &MachineFiles(&*machine)).unwrap();
        AuditLog::new(machine, &scope)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn add(&mut self, tool: &str) {
        self.log.append(&entry(tool), true).unwrap();
    }

    fn tools_in_copy(&self) -> Vec<String> {
        let copy = fs::read_to_string(self.path(COPY)).unwrap();
        copy.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok()).map(|entry| entry.tool).collect()
    }
}

const COPY: &str = "ws/.tm-guard/audit.jsonl";

fn entry(tool: &str) -> Entry {
    Entry { v: 1, tool: tool.into(), decision: "deny".into(), ..Entry::default() }
}

#[test]
fn the_copy_is_whole_again_after_any_damage() {
    let damages: [fn(&Site); 4] = [
        |site| fs::remove_dir_all(site.path("ws/.tm-guard")).unwrap(),
        |site| fs::write(site.path(COPY), "").unwrap(),
        |site| fs::write(site.path(COPY), "forged\n".repeat(500)).unwrap(),
        |site| {
            fs::write(site.path(COPY), fs::read_to_string(site.path(COPY)).unwrap().replace("first", "fiRst")).unwrap()
        },
    ];
    for damage in damages {
        let mut site = Site::new();
        site.add("first");
        // A file system's clock is coarse.
        std::thread::sleep(std::time::Duration::from_millis(20));
        damage(&site);
        site.add("second");
        assert_eq!(site.tools_in_copy(), ["first", "second"]);
        assert_eq!(fs::read_to_string(site.path("ws/.tm-guard/.gitignore")).unwrap(), "*\n");
    }
}

#[test]
fn nothing_is_written_or_read_through_a_link() {
    let links: [fn(&Site); 4] = [
        |site| symlink(site.path("outside"), site.path("ws/.tm-guard")).unwrap(),
        |site| symlink(site.path("outside/audit.jsonl"), site.path(COPY)).unwrap(),
        |site| fs::hard_link(site.path("outside/audit.jsonl"), site.path(COPY)).unwrap(),
        |site| symlink(site.path("outside/new"), site.path("ws/.tm-guard/.gitignore")).unwrap(),
    ];
    for (index, link) in links.into_iter().enumerate() {
        let mut site = Site::new();
        fs::create_dir(site.path("outside")).unwrap();
        fs::write(site.path("outside/audit.jsonl"), "private\n").unwrap();
        if index > 0 {
            fs::create_dir(site.path("ws/.tm-guard")).unwrap();
        }
        link(&site);
        site.add("first");
        assert_eq!(fs::read_to_string(site.path("outside/audit.jsonl")).unwrap(), "private\n");
        assert_eq!(fs::read_dir(site.path("outside")).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(site.path(COPY)).unwrap().lines().count(), 1);
    }
}

#[test]
fn an_older_log_is_carried_on_even_if_its_last_line_is_torn() {
    let mut site = Site::new();
    fs::create_dir(site.path("ws/.tm-guard")).unwrap();
    fs::write(site.path(COPY), "{\"tool\":\"old\",\"decision\":\"allow\"}\n{\"tool\":\"to").unwrap();
    site.add("new");
    assert_eq!(site.tools_in_copy(), ["old", "new"]);
    assert_eq!((site.log.tally().decisions, site.log.tally().denied), (2, 1));
}

#[test]
fn two_hosts_share_one_log() {
    let mut site = Site::new();
    site.add("a");
    Site::open(&site.root).append(&entry("b"), true).unwrap();
    site.add("c");
    assert_eq!(site.tools_in_copy(), ["a", "b", "c"]);
    assert!(!site.path("ws/.tm-guard/audit.jsonl.replaced").exists());
}

#[test]
fn a_log_of_many_chunks_is_read_whole_in_both_directions() {
    let mut site = Site::new();
    site.add("0");
    let lines: String =
        (1..20_000).map(|index| serde_json::to_string(&entry(&index.to_string())).unwrap() + "\n").collect();
    site.log.lines().append(lines.trim_end()).unwrap();
    assert_eq!(site.log.tally().decisions, 20_000);
    site.add("20000");
    assert_eq!((site.log.tally().decisions, site.tools_in_copy().len()), (20_001, 20_001));
    let tools = site.log.recent(usize::MAX, &|_| true).unwrap().into_iter().map(|entry| entry.tool);
    assert!(tools.eq((0..=20_000).map(|index| index.to_string())));
}

#[test]
fn a_newer_format_is_refused() {
    let mut site = Site::new();
    site.log.append(&Entry { v: 2, ..entry("future") }, true).unwrap();
    assert!(site.log.recent(1, &|_| true).unwrap_err().contains("format 2"));
}
