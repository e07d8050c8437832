//! The library on a real disk, with real git.

mod authors;
mod conflicts;
mod coverage;
mod damage;
mod lines;
mod random;
mod requests;
mod retention;
mod window;

use std::{collections::BTreeMap, fs, os::unix::fs::PermissionsExt, path::PathBuf, process::Command, rc::Rc};

use serde_json::{Value, json};

use super::*;
use crate::{
    ports::machine::{Machine, MachineFiles, NativeMachine},
    settings::{Scope, Setup},
    store::{self, Reach},
};

/// A workspace, a home folder and the checkpoints of the workspace.
struct Bench {
    _root: Rc<tempfile::TempDir>,
    machine: Rc<NativeMachine>,
    scope: Scope,
    checkpoints: Checkpoints,
    label: Label,
}

impl Bench {
    fn new(setup: &str) -> Self {
        Self::with(json!({}), setup)
    }

    fn with(config: Value, setup: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let [workspace, home] = ["ws", "home"].map(|name| root.path().join(name).to_str().unwrap().to_owned());
        [&workspace, &home].iter().for_each(|dir| fs::create_dir(dir).unwrap());
        let env = [("PATH".into(), std::env::var("PATH").unwrap())].into_iter().collect();
        let files = MachineFiles(&NativeMachine::default());
        let bench = Self::at(
            root.into(),
            Scope::new(Setup { workspace, home, config, env, ..Setup::default() }, &files).unwrap(),
        );
        bench.sh(setup);
        bench
    }

    fn at(root: Rc<tempfile::TempDir>, scope: Scope) -> Self {
        let machine = Rc::new(NativeMachine::default());
        let checkpoints = Checkpoints::new(machine.clone(), scope.clone());
        Self { _root: root, machine, scope, checkpoints, label: Label::default() }
    }

    /// Another Keeper on the same workspace.
    fn another(&self) -> Self {
        Self::at(self._root.clone(), self.scope.clone())
    }

    /// Runs a script with no checkpoint, as a person would, and gives what it prints.
    fn sh(&self, script: &str) -> String {
        let identity = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        let output = Command::new("bash")
            .args(["-ec", script])
            .current_dir(&self.scope.workspace)
            .env_clear()
            .envs(self.scope.env.iter())
            .envs([("HOME", &self.scope.home), ("STORE", &store::location(&self.scope))])
            .envs(identity.map(|name| (name, "test")))
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn plan(&self, paths: &[&str], reach: Reach) -> Plan {
        let save = |path: &&str| Save { path: self.scope.absolute(path), reach, in_place: false };
        Plan { saves: paths.iter().map(save).collect(), ..Plan::default() }
    }

    fn begin(&mut self, paths: &[&str], reach: Reach) -> Result<OperationId> {
        self.checkpoints.begin(&self.plan(paths, reach), self.label.clone())
    }

    fn finish(&mut self, id: OperationId) -> OperationId {
        self.checkpoints.finish(id, Ending::default()).unwrap();
        id
    }

    /// A call with known targets.
    fn call(&mut self, paths: &[&str], script: &str) -> OperationId {
        let id = self.begin(paths, Reach::Tree).unwrap();
        self.sh(script);
        self.finish(id)
    }

    /// A call that may change anything.
    fn code(&mut self, script: &str) -> OperationId {
        let id = self.begin(&["."], Reach::Code).unwrap();
        self.sh(script);
        self.finish(id)
    }

    fn name(&mut self, name: &str) {
        self.checkpoints.name_checkpoint(Label { summary: name.into(), ..self.label.clone() }).unwrap();
    }

    /// `request` holds both the selector and the options.
    fn try_undo(&mut self, request: Value) -> Result<Outcome> {
        let options =
            Options { by_agent: request["byAgent"] == true, ..serde_json::from_value(request.clone()).unwrap() };
        self.checkpoints.undo(&serde_json::from_value(request).unwrap(), &options)
    }

    fn undo(&mut self, request: Value) -> Outcome {
        self.try_undo(request).unwrap()
    }

    #[track_caller]
    fn undo_ok(&mut self, request: Value) -> Outcome {
        let outcome = self.undo(request);
        assert!(outcome.ok, "{outcome:?}");
        outcome
    }

    #[track_caller]
    fn redo_ok(&mut self) {
        let outcome = self.checkpoints.redo(&Options::default()).unwrap();
        assert!(outcome.ok, "{outcome:?}");
    }

    fn disposable(&mut self) -> Vec<String> {
        let gaps = self.checkpoints.health().unwrap().gaps.into_iter();
        gaps.filter(|gap| gap.reason == store::Gap::Disposable.describe()).map(|gap| gap.path).collect()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.scope.absolute(path)).unwrap_or_else(|_| "(missing)".into())
    }

    /// The mode, and the contents or target, of everything in the workspace.
    fn tree(&self) -> BTreeMap<PathBuf, (u32, String)> {
        let (mut tree, mut dirs) = (BTreeMap::new(), vec![PathBuf::from(&self.scope.workspace)]);
        while let Some(dir) = dirs.pop() {
            for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
                let meta = path.symlink_metadata().unwrap();
                let contents = match fs::read_link(&path) {
                    Ok(target) => format!("{target:?}"),
                    Err(_) if meta.is_file() => Blob::of(&fs::read(&path).unwrap()).id.to_string(),
                    Err(_) => String::new(),
                };
                dirs.extend(meta.is_dir().then(|| path.clone()));
                tree.insert(path, (meta.permissions().mode(), contents));
            }
        }
        tree
    }

    /// Has git import the spool, as it does with one that has been touched.
    fn pack(&mut self) {
        self.sh(r#"touch -t 200001010000 "$STORE/spool""#);
        self.checkpoints.check().unwrap();
    }

    /// Long enough for timestamps to tell what came before from what comes after.
    fn pause(&self) {
        self.machine.sleep(70);
    }
}

fn paths(problems: &[Problem]) -> Vec<&str> {
    problems.iter().map(|problem| problem.path.as_str()).collect()
}

const LINES: &str = "seq 1 20 > a.txt";
const REPOSITORY: &str = "git init -q -b main; echo one > a.txt; git add .; git commit -qm one";
