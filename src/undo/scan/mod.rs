//! Brings the store up to date with the disk: walks, saves what changed, and records whose doing that was.

mod authors;
mod bounds;
mod region;
mod save;
mod walk;

pub use authors::{Finishing, TICK_MS};
pub use bounds::{is_dependency_folder, looks_like_cache};
pub use region::{Claim, Region};

use crate::{
    ports::machine::{Machine, Meta},
    settings::Scope,
    store::{Entry, Listing, Record, Result, State, Store, Target},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    ToTheEnd,
    /// Stops when another job waits, and keeps what it has saved.
    WhileIdle,
}

#[derive(Clone, Copy)]
pub enum Occasion {
    BetweenCalls,
    /// An operation has ended, which could have done anything.
    After(Finishing),
    /// The targets are about to be restored.
    BeforeUndo,
}

impl Pace {
    fn pauses(self, machine: &dyn Machine) -> bool {
        self == Self::WhileIdle && machine.is_wanted()
    }
}

/// A path whose entry in the index is out of date.
struct Finding {
    path: Vec<u8>,
    /// `None` the first time that the path is looked at.
    before: Option<State>,
    entry: Entry,
    /// Its ctime, or its folder's if it is gone.
    changed_ns: i64,
    /// It went with its folder, whose finding says all that the index needs.
    implied: bool,
    /// The file is as it was, and has only now been saved.
    is_overdue: bool,
    /// A folder has taken the place of a file or a link.
    is_retyped: bool,
}

/// A file whose contents may have changed. So far its finding has only the stamp.
struct Unread {
    finding: Finding,
    previous: Option<Entry>,
}

/// Scans `targets` and commits what it finds, though not durably. False if it paused.
pub fn scan(store: &mut Store, scope: &Scope, targets: &[Target], pace: Pace, occasion: Occasion) -> Result<bool> {
    let walk::Walked { mut findings, unread, deferred, paused, opened } =
        walk::walk(store, scope, &Region::new(targets, scope.ignores_case), pace, occasion);
    let saved = if paused { Ok(false) } else { save::save_all(store, scope, unread, pace, &mut findings) };
    for (dir, mode) in opened.iter().rev() {
        // If this fails, the folder has gone.
        let _ = store.folder.machine.set_mode(dir, *mode);
    }
    let finished = saved?;
    if !finished {
        findings
            .iter_mut()
            .filter(|finding| finding.entry.state.is_dir())
            .for_each(|finding| leave_open(store, finding));
    }
    let now_ms = store.folder.machine.now_ms();
    let finishing = if let Occasion::After(finishing) = occasion { Some(finishing) } else { None };
    let mut records = authors::attribute(&store.history, &findings, finishing, scope.ignores_case, now_ms);
    let seen = findings.into_iter().filter(|finding| !finding.implied);
    records.extend(seen.map(|finding| Record::Seen(finding.path, finding.entry)));
    records.extend(deferred.into_iter().filter(|dir| !store.history.deferred.contains(dir)).map(Record::Deferred));
    store.commit(records)?;
    Ok(finished)
}

/// After a pause a folder's children may be missing from the index, so it has to be listed again.
fn leave_open(store: &Store, finding: &mut Finding) {
    let is_new = finding.before == Some(State::Absent);
    if !is_new && !store.index.get(&finding.path).is_some_and(|node| node.is_complete()) {
        finding.entry.listing = Listing::Partial;
    }
    finding.entry.trusted = false;
}

/// The entry for `state`, which was read no earlier than `read_ms`.
fn stamped(state: State, meta: &Meta, read_ms: u64) -> Entry {
    // A volume that keeps whole seconds may keep only even ones. The others tick at least every 10 ms.
    let tick_ms = if meta.changed_ns % 1_000_000_000 == 0 { 2100 } else { 50 };
    let trusted = meta.changed_ns / 1_000_000 + tick_ms < read_ms as i64;
    Entry { state, stamp: meta.into(), trusted, listing: Listing::Partial }
}
