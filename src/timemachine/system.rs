//! Runs the system's own programs. They run outside any sandbox, so none may come from where the agent writes.

use std::rc::Rc;

use crate::{
    paths::{self, Follow},
    ports::machine::{Command, FaultKind, Machine, MachineFiles},
    settings::Scope,
};

pub const QUICK_MS: u32 = 10_000;
/// For a whole backup or a copy out of one.
pub const LONG_MS: u32 = 2 * 3_600_000;

const NO_FULL_DISK_ACCESS: i32 = 80;

pub struct System {
    pub(super) machine: Rc<dyn Machine>,
    dirs: Vec<String>,
    env: Vec<(String, String)>,
}

pub struct Printed {
    program: String,
    code: Option<i32>,
    /// Both streams, since reports differ on which one carries what.
    pub text: String,
}

impl System {
    pub fn new(machine: Rc<dyn Machine>, scope: &Scope) -> Self {
        let listed =
            scope.env.get("PATH").into_iter().flat_map(|path| path.split(':')).filter(|dir| dir.starts_with('/'));
        let real = listed.filter_map(|dir| paths::resolve(&MachineFiles(&*machine), "/", dir, Follow::All));
        let trusted = real.filter(|dir| scope.protected_root(dir).is_none());
        let dirs: Vec<String> = trusted.chain(["/usr/bin", "/bin", "/sbin"].map(String::from)).collect();
        // A stamp is in the machine's own time zone, and a project's .env must not get to load libraries.
        let is_kept =
            |name: &str| !matches!(name, "PATH" | "TZ") && !name.starts_with("LD_") && !name.starts_with("DYLD_");
        let kept =
            scope.env.iter().filter(|(name, _)| is_kept(name)).map(|(name, value)| (name.clone(), value.clone()));
        Self { env: kept.chain([("PATH".into(), dirs.join(":"))]).collect(), machine, dirs }
    }

    pub fn has(&self, program: &str) -> bool {
        self.dirs.iter().any(|dir| self.machine.stat(paths::join(dir, program).as_bytes()).is_ok())
    }

    pub fn run(&self, program: &str, args: &[&str], timeout_ms: u32) -> Result<Printed, String> {
        let args = args.iter().map(|&arg| arg.into()).collect();
        let command =
            Command { program: program.into(), args, env: self.env.clone(), timeout_ms, ..Command::default() };
        let output = self.machine.run(&command).map_err(|fault| match fault.kind {
            FaultKind::TimedOut => format!("{program} did not answer within {} s", timeout_ms / 1000),
            FaultKind::Missing => format!("{program} is not installed"),
            _ => fault.message,
        })?;
        let text = format!("{}\n{}", String::from_utf8_lossy(&output.stdout), output.stderr);
        Ok(Printed { program: command.program, code: output.code, text })
    }
}

impl Printed {
    pub fn lacks_full_disk_access(&self) -> bool {
        self.code == Some(NO_FULL_DISK_ACCESS)
    }

    /// Why it did not give what was asked for.
    pub fn complaint(&self) -> String {
        let program = &self.program;
        match self.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("NOTE:")) {
            _ if self.lacks_full_disk_access() => super::health::NO_FULL_DISK_ACCESS.into(),
            Some(line) if line.starts_with("Failed to mount backup destination") => super::health::DISK_AWAY.into(),
            Some(line) => format!("{program} said \"{line:.200}\""),
            None => format!("{program} failed without a word"),
        }
    }

    pub fn succeeded(self) -> Result<String, String> {
        if self.code == Some(0) { Ok(self.text) } else { Err(self.complaint()) }
    }
}
