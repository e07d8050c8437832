//! What an undo is going to do to each path, and what stands in its way.

use rustc_hash::FxHashMap;

use crate::store::{Gap, Node, State, path};

pub struct Step {
    pub current: State,
    pub wanted: State,
    pub merged: bool,
    /// It needs a file of its own, because another name of the same file is not to get its mode.
    pub is_unlinked: bool,
    /// The changes that it takes back.
    pub serials: Vec<u64>,
}

impl Step {
    pub fn new(current: State, wanted: State, serials: Vec<u64>) -> Self {
        Self { current, wanted, merged: false, is_unlinked: false, serials }
    }

    /// Whether the file stays, and only gets another mode.
    pub fn keeps_contents(&self) -> bool {
        !self.is_unlinked && self.wanted.blob().is_some() && self.wanted.blob() == self.current.blob()
    }

    pub fn action(&self) -> &'static str {
        match (&self.current, &self.wanted) {
            (_, State::Absent) => "removed",
            (State::Absent, _) => "recreated",
            _ if self.merged => "merged",
            _ => "restored",
        }
    }
}

/// A path, and the rest of a sentence about it.
pub type Remark = (Vec<u8>, String);

#[derive(Default)]
pub struct Course {
    pub steps: FxHashMap<Vec<u8>, Step>,
    /// Changes that are taken back already.
    pub moot: Vec<u64>,
    pub conflicts: Vec<Remark>,
    /// Conflicts in git directories, which do not hold up the working files.
    pub git_conflicts: Vec<Remark>,
    pub failed: Vec<Remark>,
    pub kept: Vec<Remark>,
}

impl Course {
    /// The paths of the steps, each folder before what it holds.
    pub fn paths(&self) -> Vec<Vec<u8>> {
        let mut paths: Vec<_> = self.steps.keys().cloned().collect();
        paths.sort_unstable();
        paths
    }

    /// Makes the steps fit together: a folder goes only if it ends up empty, and a file needs a folder to be in.
    pub fn fit(&mut self, index: &Node, force: bool, last_mode: &dyn Fn(&[u8]) -> Option<u32>) {
        let paths = self.paths();
        paths.iter().rev().for_each(|dir| self.clear_out(index, dir, force));
        paths.iter().for_each(|path| self.provide_parents(index, path, last_mode));
        self.unlink(index);
    }

    fn unlink(&mut self, index: &Node) {
        let inode = |path: &[u8]| index.entry_at(path).map(|entry| entry.stamp.inode);
        let mut names: FxHashMap<u64, Vec<Vec<u8>>> = FxHashMap::default();
        let kept = self.steps.iter().filter(|(_, step)| step.keeps_contents());
        names.extend(kept.filter_map(|(path, _)| Some((inode(path)?, Vec::new()))));
        if !names.is_empty() {
            index.walk(b"", &mut |path, entry| {
                names.get_mut(&entry.stamp.inode).into_iter().for_each(|names| names.push(path.into()));
            });
        }
        for names in names.values() {
            if names.iter().any(|name| self.outcome(index, name) != self.outcome(index, &names[0])) {
                names
                    .iter()
                    .for_each(|name| self.steps.get_mut(name).into_iter().for_each(|step| step.is_unlinked = true));
            }
        }
    }

    pub fn remove_folder(&mut self, index: &Node, dir: &[u8]) {
        if index.state_at(dir).is_dir() && !self.steps.contains_key(dir) {
            self.add(dir, index.state_at(dir), State::Absent);
        }
    }

    fn outcome<'a>(&'a self, index: &'a Node, path: &[u8]) -> &'a State {
        self.steps.get(path).map_or_else(|| index.state_at(path), |step| &step.wanted)
    }

    fn add(&mut self, path: &[u8], current: &State, wanted: State) {
        self.steps.insert(path.into(), Step::new(current.clone(), wanted, Vec::new()));
    }

    fn clear_out(&mut self, index: &Node, dir: &[u8], force: bool) {
        let step = self.steps.get(dir).filter(|step| step.current.is_dir() && !step.wanted.is_dir());
        let (Some(step), Some(node)) = (step, index.get(dir)) else { return };
        let is_replaced = step.wanted != State::Absent;
        let children = node.children.keys().map(|name| path::join(dir, name));
        let staying: Vec<_> = children.filter(|child| *self.outcome(index, child) != State::Absent).collect();
        let is_expendable = |state: &State| state.gap() == Some(Gap::Disposable);
        if staying.iter().all(|child| is_expendable(self.outcome(index, child))) {
            return staying.iter().for_each(|child| self.add(child, index.state_at(child), State::Absent));
        }
        let mut all_saved = true;
        if is_replaced && force {
            node.walk(dir, &mut |_, entry| all_saved &= entry.gap().is_none() || is_expendable(&entry.state));
            if all_saved {
                return node.walk(dir, &mut |path, entry| {
                    if entry.state != State::Absent {
                        self.add(path, &entry.state, State::Absent);
                    }
                });
            }
        }
        let serials = self.steps.remove(dir).map(|step| step.serials).unwrap_or_default();
        let remark = (dir.into(), "holds files that are not part of this undo".into());
        match (is_replaced, all_saved) {
            (false, _) => {
                self.moot.extend(serials);
                self.kept.push(remark);
            }
            (true, true) => self.conflicts.push(remark),
            (true, false) => self.failed.push(remark),
        }
    }

    fn provide_parents(&mut self, index: &Node, path: &[u8], last_mode: &dyn Fn(&[u8]) -> Option<u32>) {
        if self.steps.get(path).is_none_or(|step| step.wanted == State::Absent) {
            return;
        }
        let lacking: Vec<_> = path::parents(path).take_while(|dir| !self.outcome(index, dir).is_dir()).collect();
        if lacking.iter().any(|dir| *self.outcome(index, dir) != State::Absent) {
            self.steps.remove(path);
            return self.conflicts.push((path.into(), "belongs in a folder that something else has replaced".into()));
        }
        for dir in lacking {
            self.add(dir, index.state_at(dir), State::Dir { mode: last_mode(dir).unwrap_or(0o755) });
        }
    }
}
