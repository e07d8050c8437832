//! Runs git on the store's own repository, with nothing of the user's environment or settings.

use rustc_hash::FxHashSet;

use super::{CHUNK, Error, ErrorKind, Folder, Result, path};
use crate::{
    paths,
    ports::{
        Files,
        machine::{Command, MachineFiles, Output},
    },
    settings::Scope,
};

pub(super) const INPUT: &str = "git.in";
const STAND_IN: &str = "git.tmp";
const STAND_IN_CONFIG: &str =
    "[core]\nrepositoryformatversion=1\nsparseCheckout=true\nsparseCheckoutCone=true\n[index]\nsparse=true\n";
const PID_FILE: &str = "git.pid";
const ORPHAN_PATIENCE_MS: u64 = 2 * 60 * 1000;
const TIMEOUT_MS: u32 = 60 * 60 * 1000;

/// Git outlives a Keeper that is killed, so it leaves its pid for the next one to wait on.
const LAUNCHER: &str = r#"umask 077; echo $$ >"$0" 2>&-; exec git "$@""#;

const SETTINGS: &[&str] = &[
    "core.bigFileThreshold=1m",
    "core.fsync=all",
    "core.fsyncMethod=fsync",
    "core.packedGitLimit=32m",
    "core.packedGitWindowSize=8m",
    "fastimport.unpackLimit=0",
    "gc.auto=0",
    "pack.compression=1",
    "pack.window=0",
    "repack.updateServerInfo=false",
    "repack.writeBitmaps=false",
];

#[derive(Clone)]
pub struct Git {
    folder: Folder,
    search_path: String,
}

/// One run of git. Files are named within the store.
#[derive(Default)]
pub(super) struct Run<'a> {
    pub args: &'a [&'a str],
    pub env: &'a [(&'a str, &'a str)],
    pub input_file: Option<&'a str>,
    pub output_file: Option<&'a str>,
}

impl Git {
    pub(super) fn new(folder: &Folder, scope: &Scope) -> Self {
        // This git runs outside the sandbox, so it must not be one that the agent could have written.
        let is_trusted =
            |dir: &&str| dir.starts_with('/') && (scope.covers_home() || scope.protected_root(dir).is_none());
        let dirs = scope.env.get("PATH").map_or("/usr/bin:/bin", String::as_str).split(':').filter(is_trusted);
        let search_path = dirs.chain(["/nonexistent"]).collect::<Vec<_>>().join(":");
        Self { folder: folder.clone(), search_path }
    }

    /// What an index file of the repository in `git_dir` lists, as `flag mode id stage<TAB>path<NUL>`. `None` if git
    /// cannot read it.
    pub fn list_index(&self, index_file: &str, git_dir: &str) -> Option<Vec<u8>> {
        let stand_in = self.folder.path(STAND_IN);
        let env = &[("GIT_INDEX_FILE", index_file), ("GIT_DIR", &stand_in), ("GIT_WORK_TREE", &stand_in)];
        let list = |args| self.start(&Run { args, env, ..Run::default() }).ok().filter(|output| output.code == Some(0));
        // Before version 2.35 git does not know `--sparse`, without which it would need the repository's trees.
        let args = ["ls-files", "--stage", "-v", "-z", "--sparse"];
        let output = self.stand_in_for(git_dir).ok().and_then(|()| list(&args).or_else(|| list(&args[..4])));
        self.folder.remove(STAND_IN).ok().and(output).map(|output| output.stdout)
    }

    /// The repository's own settings could make git run programs. This one has only what it takes to read its index:
    /// the same kind of hash, and the shared parts of a split index.
    fn stand_in_for(&self, git_dir: &str) -> Result<()> {
        let (machine, files) = (&*self.folder.machine, MachineFiles(&*self.folder.machine));
        let inside = |name: &str| format!("{STAND_IN}/{name}");
        self.folder.remove(STAND_IN)?;
        for dir in ["objects", "refs"] {
            machine.make_dirs(self.folder.path(&inside(dir)).as_bytes(), 0o700)?;
        }
        let common = files.read_text(&format!("{git_dir}/commondir"), 4096).unwrap_or_default();
        let config = files.read_text(&paths::join(&paths::join(git_dir, common.trim()), "config"), CHUNK);
        let is_sha256 = config
            .is_some_and(|config| config.to_ascii_lowercase().replace([' ', '\t'], "").contains("objectformat=sha256"));
        let config = format!("{STAND_IN_CONFIG}{}", if is_sha256 { "[extensions]\nobjectformat=sha256\n" } else { "" });
        self.folder.create(&inside("config"))?.append(config.as_bytes())?;
        self.folder.create(&inside("HEAD"))?.append(b"ref: refs/heads/none\n")?;
        for name in machine.list(git_dir.as_bytes())?.iter().filter(|name| name.starts_with(b"sharedindex.")) {
            let link = self.folder.path(&inside(&path::text(name)));
            machine.make_link(link.as_bytes(), &path::join(git_dir.as_bytes(), name))?;
        }
        Ok(())
    }

    /// Those of `paths` that the ignore files in one of `work_trees` cover.
    pub fn ignored(&self, work_trees: &[String], paths: &FxHashSet<&[u8]>) -> Result<FxHashSet<Vec<u8>>> {
        let mut ignored = FxHashSet::default();
        for top in work_trees {
            let inside = paths.iter().filter_map(|path| path.strip_prefix(top.as_bytes())?.strip_prefix(b"/"));
            self.folder
                .create(INPUT)?
                .append(&inside.flat_map(|path| [b"./", path, b"\0"].concat()).collect::<Vec<u8>>())?;
            let args = &["-C", top, "--work-tree=.", "check-ignore", "--no-index", "--stdin", "-z"];
            let answer = self.start(&Run { args, input_file: Some(INPUT), ..Run::default() })?.stdout;
            let names = answer.split(|&byte| byte == 0).filter_map(|name| name.strip_prefix(b"./"));
            ignored.extend(names.map(|name| path::join(top.as_bytes(), name)));
        }
        self.folder.remove(INPUT).map(|()| ignored)
    }

    pub(super) fn run_with(&self, args: &[&str], input: &str, output_file: Option<&str>) -> Result<Vec<u8>> {
        self.folder.create(INPUT)?.append(input.as_bytes())?;
        let output = self.run(&Run { args, input_file: Some(INPUT), output_file, ..Run::default() });
        self.folder.remove(INPUT).and(output)
    }

    pub(super) fn run_plain(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.run(&Run { args, ..Run::default() })
    }

    pub(super) fn run(&self, run: &Run) -> Result<Vec<u8>> {
        let output = self.start(run)?;
        if output.code == Some(0) { Ok(output.stdout) } else { Err(self.explain(&output)) }
    }

    /// Waits for a git that a killed Keeper left running.
    pub(super) fn wait_for_orphan(&self) -> Result<()> {
        let machine = &self.folder.machine;
        let read = |_| machine.read(self.folder.path(PID_FILE).as_bytes(), 0, 32);
        let Ok(pid) = self.folder.stat(PID_FILE).and_then(read) else { return Ok(()) };
        let deadline = machine.now_ms() + ORPHAN_PATIENCE_MS;
        while machine.is_running(String::from_utf8_lossy(&pid).trim()) && machine.now_ms() < deadline {
            machine.sleep(10);
        }
        self.folder.remove(PID_FILE)
    }

    fn start(&self, run: &Run) -> Result<Output> {
        let (pid_file, git_dir) = (self.folder.path(PID_FILE), self.folder.path("git"));
        let settings = SETTINGS.iter().flat_map(|setting| ["-c", setting]);
        let args = ["-c", LAUNCHER, &pid_file].into_iter().chain(settings).chain(run.args.iter().copied());
        let env = [
            ("PATH", self.search_path.as_str()),
            ("HOME", &self.folder.dir),
            ("LC_ALL", "C"),
            ("GIT_DIR", &git_dir),
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_DEFAULT_HASH", "sha1"),
            ("GIT_DEFAULT_REF_FORMAT", "files"),
            // Otherwise glibc hands zlib's buffers back to the kernel after each blob, and asks for them again.
            ("MALLOC_TRIM_THRESHOLD_", "16777216"),
        ];
        let output = self.folder.machine.run(&Command {
            program: "/bin/sh".into(),
            args: args.map(String::from).collect(),
            env: env.iter().chain(run.env).map(|&(name, value)| (name.into(), value.into())).collect(),
            timeout_ms: TIMEOUT_MS,
            input_file: run.input_file.map(|name| self.folder.path(name)),
            output_file: run.output_file.map(|name| self.folder.path(name)),
        });
        self.folder.remove(PID_FILE)?;
        Ok(output?)
    }

    fn explain(&self, failed: &Output) -> Error {
        let said = failed.stderr.lines().find(|line| !line.is_empty()).unwrap_or("it gave no reason");
        let is_full =
            |line: &&str| ["No space left", "diskspace", "quota", "too large"].iter().any(|sign| line.contains(sign));
        let is_nearly_full =
            self.folder.machine.free_bytes(self.folder.dir.as_bytes()).is_ok_and(|free| free < CHUNK as u64);
        if let Some(line) = failed.stderr.lines().find(is_full).or(is_nearly_full.then_some(said)) {
            return Error::disk_full(line);
        }
        let works = self.start(&Run { args: &["--version"], ..Run::default() }).is_ok_and(|run| run.code == Some(0));
        let message = match failed.code {
            _ if !works => {
                format!("Checkpoints need git, which cannot be run ({said}). Install git, or add it to PATH.")
            }
            None => "Git was killed while it worked on the checkpoint store.".into(),
            Some(_) => return self.folder.damaged(&format!("git says \"{said}\"")),
        };
        Error::new(ErrorKind::Unavailable, message)
    }
}
