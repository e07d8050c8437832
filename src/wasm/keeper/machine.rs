//! The [`Machine`] that `host-glue/keeper/machine.js` provides.

use wasm_bindgen::prelude::*;

use crate::ports::machine::{Command, Fault, FaultKind, Machine, Meta, Open, OpenFile, Output, Progress, Result, Sha1};

/// How many numbers `host-glue/keeper/stats.js` gives for each path.
const STAT_FIELDS: usize = 7;

type Thrown<T> = std::result::Result<T, SystemError>;

#[wasm_bindgen]
extern "C" {
    pub type NodeMachine;
    type NodeFile;
    type SystemError;
    type Ran;
    type Hash;

    #[wasm_bindgen(method, js_name = now)]
    fn js_now(this: &NodeMachine) -> f64;
    #[wasm_bindgen(method, js_name = sleep)]
    fn js_sleep(this: &NodeMachine, ms: u32);
    #[wasm_bindgen(method, js_name = statAll)]
    fn js_stat_all(this: &NodeMachine, paths: &[u8]) -> Vec<i64>;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &NodeMachine, dir: &[u8]) -> Thrown<Vec<u8>>;
    #[wasm_bindgen(method, catch, js_name = readLink)]
    fn js_read_link(this: &NodeMachine, path: &[u8]) -> Thrown<Vec<u8>>;
    #[wasm_bindgen(method, catch, js_name = open)]
    fn js_open(this: &NodeMachine, path: &[u8], how: u32) -> Thrown<NodeFile>;
    #[wasm_bindgen(method, catch, js_name = freeBytes)]
    fn js_free_bytes(this: &NodeMachine, path: &[u8]) -> Thrown<f64>;
    #[wasm_bindgen(method, catch, js_name = makeDir)]
    fn js_make_dir(this: &NodeMachine, path: &[u8], mode: u32) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = makeLink)]
    fn js_make_link(this: &NodeMachine, path: &[u8], target: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = makeHardLink)]
    fn js_make_hard_link(this: &NodeMachine, path: &[u8], existing: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &NodeMachine, from: &[u8], to: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn js_remove_file(this: &NodeMachine, path: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = removeDir)]
    fn js_remove_dir(this: &NodeMachine, path: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = setMode)]
    fn js_set_mode(this: &NodeMachine, path: &[u8], mode: u32) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = run)]
    fn js_run(this: &NodeMachine, command: &str) -> Thrown<Ran>;
    #[wasm_bindgen(method, js_name = identity)]
    fn js_identity(this: &NodeMachine) -> String;
    #[wasm_bindgen(method, js_name = isRunning)]
    fn js_is_running(this: &NodeMachine, identity: &str) -> bool;
    #[wasm_bindgen(method, js_name = isWanted)]
    fn js_is_wanted(this: &NodeMachine) -> bool;
    #[wasm_bindgen(method, js_name = progress)]
    fn js_progress(this: &NodeMachine, task: &str, done: f64, total: f64);
    #[wasm_bindgen(method, js_name = sha1)]
    fn js_sha1(this: &NodeMachine) -> Hash;

    #[wasm_bindgen(method, js_name = update)]
    fn js_update(this: &Hash, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = digest)]
    fn js_digest(this: &Hash) -> Vec<u8>;

    #[wasm_bindgen(method, catch, js_name = readAt)]
    fn js_read_at(this: &NodeFile, offset: f64, buffer: &mut [u8]) -> Thrown<usize>;
    #[wasm_bindgen(method, catch, js_name = append)]
    fn js_append(this: &NodeFile, bytes: &[u8]) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = truncate)]
    fn js_truncate(this: &NodeFile, size: f64) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = setMode)]
    fn js_set_file_mode(this: &NodeFile, mode: u32) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = sync)]
    fn js_sync(this: &NodeFile) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = stat)]
    fn js_stat(this: &NodeFile) -> Thrown<Vec<i64>>;
    #[wasm_bindgen(method, catch, js_name = close)]
    fn js_close(this: &NodeFile) -> Thrown<()>;

    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn message(this: &SystemError) -> String;

    #[wasm_bindgen(method, getter)]
    fn status(this: &Ran) -> Option<i32>;
    #[wasm_bindgen(method, getter)]
    fn stdout(this: &Ran) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn stderr(this: &Ran) -> String;
}

impl From<SystemError> for Fault {
    fn from(error: SystemError) -> Self {
        let kind = match error.code().as_deref() {
            Some("ENOENT" | "ENOTDIR") => FaultKind::Missing,
            Some("EEXIST") => FaultKind::Exists,
            Some("EACCES" | "EPERM") => FaultKind::Denied,
            Some("ENOSPC" | "EDQUOT" | "EFBIG") => FaultKind::Full,
            Some("ETIMEDOUT") => FaultKind::TimedOut,
            _ => FaultKind::Other,
        };
        Self { kind, message: error.message() }
    }
}

/// In place of a mode, zero says that the path is missing and a negative number that it could not be looked at.
fn meta(fields: &[i64]) -> std::result::Result<Meta, FaultKind> {
    match *fields {
        [0, ..] => Err(FaultKind::Missing),
        [mode @ 1..=0xffff, links, device, inode, size, modified_ns, changed_ns] => Ok(Meta {
            kind: Meta::kind_of_mode(mode as u32),
            mode: mode as u32 & 0o7777,
            links: links as u32,
            device: device as u64,
            inode: inode as u64,
            size: size as u64,
            modified_ns,
            changed_ns,
        }),
        _ => Err(FaultKind::Denied),
    }
}

fn unseen(kind: FaultKind, path: &[u8]) -> Fault {
    let reason = if kind == FaultKind::Missing { "does not exist" } else { "cannot be looked at" };
    Fault { kind, message: format!("{} {reason}", String::from_utf8_lossy(path)) }
}

struct File(NodeFile);

impl OpenFile for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize> {
        Ok(self.0.js_read_at(offset as f64, buffer)?)
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.js_append(bytes)?)
    }

    fn truncate(&self, size: u64) -> Result<()> {
        Ok(self.0.js_truncate(size as f64)?)
    }

    fn set_mode(&self, mode: u32) -> Result<()> {
        Ok(self.0.js_set_file_mode(mode)?)
    }

    fn sync(&self) -> Result<()> {
        Ok(self.0.js_sync()?)
    }

    fn meta(&self) -> Result<Meta> {
        meta(&self.0.js_stat()?).map_err(|kind| unseen(kind, b"an open file"))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // Whatever had to reach the disk was synced, which reports the errors that closing could.
        let _ = self.0.js_close();
    }
}

impl Sha1 for Hash {
    fn update(&mut self, bytes: &[u8]) {
        self.js_update(bytes);
    }

    fn digest(&self) -> [u8; 20] {
        self.js_digest().try_into().unwrap_or_default()
    }
}

impl Machine for NodeMachine {
    fn sha1(&self) -> Box<dyn Sha1> {
        Box::new(self.js_sha1())
    }

    fn now_ms(&self) -> u64 {
        self.js_now() as u64
    }

    fn sleep(&self, ms: u32) {
        self.js_sleep(ms);
    }

    fn stat(&self, path: &[u8]) -> Result<Meta> {
        meta(&self.js_stat_all(&[path, b"\0"].concat())).map_err(|kind| unseen(kind, path))
    }

    fn stat_all(&self, paths: &[u8]) -> Vec<std::result::Result<Meta, FaultKind>> {
        self.js_stat_all(paths).chunks(STAT_FIELDS).map(meta).collect()
    }

    fn list(&self, dir: &[u8]) -> Result<Vec<Vec<u8>>> {
        Ok(self.js_list(dir)?.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(Vec::from).collect())
    }

    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        Ok(self.js_read_link(path)?)
    }

    fn open(&self, path: &[u8], how: Open) -> Result<Box<dyn OpenFile>> {
        Ok(Box::new(File(self.js_open(path, how as u32)?)))
    }

    fn free_bytes(&self, path: &[u8]) -> Result<u64> {
        Ok(self.js_free_bytes(path)? as u64)
    }

    fn make_dir(&self, path: &[u8], mode: u32) -> Result<()> {
        Ok(self.js_make_dir(path, mode)?)
    }

    fn make_link(&self, path: &[u8], target: &[u8]) -> Result<()> {
        Ok(self.js_make_link(path, target)?)
    }

    fn make_hard_link(&self, path: &[u8], existing: &[u8]) -> Result<()> {
        Ok(self.js_make_hard_link(path, existing)?)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        Ok(self.js_rename(from, to)?)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        Ok(self.js_remove_file(path)?)
    }

    fn remove_dir(&self, path: &[u8]) -> Result<()> {
        Ok(self.js_remove_dir(path)?)
    }

    fn set_mode(&self, path: &[u8], mode: u32) -> Result<()> {
        Ok(self.js_set_mode(path, mode)?)
    }

    fn run(&self, command: &Command) -> Result<Output> {
        let ran = self.js_run(&serde_json::to_string(command).unwrap_or_default())?;
        Ok(Output { code: ran.status(), stdout: ran.stdout(), stderr: ran.stderr() })
    }

    fn identity(&self) -> String {
        self.js_identity()
    }

    fn is_running(&self, identity: &str) -> bool {
        self.js_is_running(identity)
    }

    fn is_wanted(&self) -> bool {
        self.js_is_wanted()
    }

    fn progress(&self, Progress { task, done, total }: Progress) {
        self.js_progress(task, done as f64, total as f64);
    }
}
