//! Carries out the steps: removals deepest first, creations shallowest first, and folders' modes last.

use rustc_hash::FxHashMap;

use super::course::{Course, Step};
use crate::{
    ports::{
        FileKind,
        machine::{FaultKind, Machine, Open},
    },
    settings::RECORDS_FOLDER,
    store::{Blob, Fetched, Gap, Node, OperationId, State, path},
    undo::{keep::draft_path, progress::Meter},
};

/// What the owner needs of a folder in order to change it.
const OPEN_TO_OWNER: u32 = 0o700;

type Written = Result<(), String>;

pub struct Writer<'a> {
    pub machine: &'a dyn Machine,
    /// The disk as it was just scanned.
    pub index: &'a Node,
    pub contents: &'a Fetched,
    pub operation: OperationId,
    pub workspace: &'a [u8],
}

impl Writer<'_> {
    /// Goes on past a failure, and gives the reason for each.
    pub fn write(&self, course: &Course) -> FxHashMap<Vec<u8>, String> {
        let paths = course.paths();
        let steps = || paths.iter().filter_map(|path| Some((&path[..], course.steps.get(path)?)));
        let mut failures = FxHashMap::default();
        let mut note = |path: &[u8], written: Written| {
            failures.extend(written.err().map(|reason| (path.to_vec(), reason)));
        };

        let mut folders: Vec<Vec<u8>> =
            steps().flat_map(|(path, _)| [path::split(path).0.into(), path.into()]).collect();
        folders.sort_unstable();
        folders.dedup();
        let closed_mode = |dir: &[u8]| match self.index.state_at(dir) {
            &State::Dir { mode } if mode & OPEN_TO_OWNER != OPEN_TO_OWNER => Some(mode),
            _ => None,
        };
        for (dir, mode) in folders.iter().filter_map(|dir| Some((dir, closed_mode(dir)?))) {
            // If this fails, so does the step that needed it.
            let _ = self.set_mode(dir, mode | OPEN_TO_OWNER, FileKind::Dir);
        }
        let removals = || steps().rev().filter(|(_, step)| is_removed_first(step));
        let mut meter = Meter::new(self.machine, "Removing files", removals().count());
        for (path, step) in removals() {
            meter.step();
            note(path, self.remove(path, step));
        }
        let mut first_names = FxHashMap::default();
        let mut meter = Meter::new(self.machine, "Restoring files", paths.len());
        for (path, step) in steps() {
            meter.step();
            note(path, self.create(path, step, &mut first_names));
        }
        for dir in folders.iter().rev() {
            match (course.steps.get(dir).map(|step| &step.wanted), closed_mode(dir)) {
                (Some(&State::Dir { mode }), _) => note(dir, self.set_mode(dir, mode, FileKind::Dir)),
                (_, Some(mode)) => drop(self.set_mode(dir, mode, FileKind::Dir)),
                _ => {}
            }
        }
        failures
    }

    fn remove(&self, path: &[u8], step: &Step) -> Written {
        self.check_parents(path)?;
        Ok(match step.current {
            State::Dir { .. } => {
                // The store has the originals of these records, and no step stands for them.
                if path == self.workspace {
                    self.machine.remove_tree(&path::join(path, RECORDS_FOLDER.as_bytes()))?;
                }
                self.machine.remove_dir(path)
            }
            State::Unsaved { gap: Gap::Disposable, .. } => self.machine.remove_tree(path),
            _ => {
                self.check_untouched(path)?;
                self.machine.remove_file(path)
            }
        }?)
    }

    /// `first_names` has, by inode, the first name that was restored of each file, for its other names to link to.
    fn create<'p>(
        &self,
        path: &'p [u8],
        step: &'p Step,
        first_names: &mut FxHashMap<u64, (&'p [u8], &'p State)>,
    ) -> Written {
        let draft = draft_path(path, self.operation);
        match &step.wanted {
            State::Absent | State::Unsaved { .. } => return Ok(()),
            State::Dir { .. } if step.current.is_dir() => return Ok(()),
            State::File { mode, .. } if step.keeps_contents() => {
                return self.set_mode(path, *mode, FileKind::File);
            }
            _ => self.check_parents(path)?,
        }
        let inode =
            self.index.entry_at(path).filter(|entry| entry.state.blob().is_some()).map(|entry| entry.stamp.inode);
        let twin = inode.and_then(|inode| first_names.get(&inode)).filter(|(_, state)| **state == step.wanted);
        let drafted = match (&step.wanted, twin) {
            (State::Link { target }, _) => self.machine.make_link(&draft, target).map_err(String::from),
            (_, Some((first, _))) if self.machine.make_hard_link(&draft, first).is_ok() => Ok(()),
            (&State::File { mode, blob }, _) => self.write_file(&draft, blob, mode),
            _ => return Ok(self.machine.make_dir(path, OPEN_TO_OWNER)?),
        };
        let placed = drafted.and_then(|()| self.put_in_place(&draft, path, step));
        match (&placed, inode) {
            (Ok(()), Some(inode)) => drop(first_names.entry(inode).or_insert((path, &step.wanted))),
            (Ok(()), None) => {}
            (Err(_), _) => drop(self.machine.remove_file(&draft)),
        }
        placed
    }

    fn write_file(&self, path: &[u8], blob: Blob, mode: u32) -> Written {
        let file = self.machine.open(path, Open::Create)?;
        let mut written = Ok(());
        self.contents.stream(blob, &mut |chunk| {
            written = written.clone().and_then(|()| file.append(chunk));
            Ok(())
        })?;
        Ok(written.and_then(|()| file.set_mode(mode))?)
    }

    fn put_in_place(&self, draft: &[u8], path: &[u8], step: &Step) -> Written {
        if step.current != State::Absent && !is_removed_first(step) {
            self.check_untouched(path)?;
        } else if self.machine.stat(path).is_ok() {
            return Err("something else is in its place".into());
        }
        self.check_parents(path)?;
        Ok(self.machine.rename(draft, path)?)
    }

    fn set_mode(&self, path: &[u8], mode: u32, kind: FileKind) -> Written {
        self.check_parents(path)?;
        if self.machine.stat(path)?.kind != kind {
            return Err("something else is in its place".into());
        }
        Ok(match self.machine.open(path, Open::Read) {
            Err(fault) if fault.kind == FaultKind::Denied => self.machine.set_mode(path, mode),
            file => file?.set_mode(mode),
        }?)
    }

    /// Without `openat`, looking just before each write is the nearest one can get to never following a link.
    fn check_parents(&self, path: &[u8]) -> Written {
        let parents: Vec<u8> = path::parents(path).flat_map(|dir| [dir, b"\0"].concat()).collect();
        let all_real =
            self.machine.stat_all(&parents).iter().all(|meta| meta.is_ok_and(|meta| meta.kind == FileKind::Dir));
        if all_real { Ok(()) } else { Err("a folder above it is missing, or is a link".into()) }
    }

    /// The ctime is left out, because restoring another name of the same file moves it.
    fn check_untouched(&self, path: &[u8]) -> Written {
        let now = self.machine.stat(path)?;
        let is_same = self.index.entry_at(path).is_some_and(|entry| {
            let then = entry.stamp;
            entry.state.gap().is_some()
                || (then.inode, then.size, then.modified_ns) == (now.inode, now.size, now.modified_ns)
        });
        if is_same { Ok(()) } else { Err("it changed during the undo".into()) }
    }
}

/// A rename puts a file or a link in the place of another in one step, but a folder has to make way, or be given it.
fn is_removed_first(step: &Step) -> bool {
    step.current != State::Absent
        && (step.wanted == State::Absent
            || step.current.is_dir() != step.wanted.is_dir()
            || step.current.gap() == Some(Gap::Disposable))
}
