//! Reads changed files into the store.

use super::{Finding, Pace, Unread, stamped};
use crate::{
    ports::{
        FileKind,
        machine::{FaultKind, Open, OpenFile},
    },
    settings::Scope,
    store::{Blob, CHUNK, Entry, Error, Gap, Result, Stamp, State, Store, read_blob, retention},
    undo::progress::Meter,
};

const TRIES: usize = 3;
/// Git takes over the spool before it grows past this, or past the first if room is short.
const FULL_SPOOL: u64 = 32 << 20;
const FULLEST_SPOOL: u64 = 512 << 20;

/// Adds a finding for each file that is not as the index has it. False if it paused before the last.
pub fn save_all(
    store: &mut Store,
    scope: &Scope,
    mut unread: Vec<Unread>,
    pace: Pace,
    findings: &mut Vec<Finding>,
) -> Result<bool> {
    let machine = store.folder.machine.clone();
    // If the budget runs out, it is the largest files that go unsaved.
    unread.sort_unstable_by_key(|file| file.finding.entry.stamp.size / CHUNK as u64);
    check_free_space(store, scope, &unread)?;
    let mut meter = Meter::new(&*machine, "Saving files", unread.len());
    for Unread { finding, previous } in unread {
        if pace.pauses(&*machine) {
            return Ok(false);
        }
        if is_spool_full(store, scope)? {
            store.import()?;
        }
        meter.step();
        let entry = save(store, scope, &finding, machine.now_ms())?;
        if previous.as_ref() != Some(&entry) {
            let is_overdue = previous.is_some_and(|old| old.state.gap().is_some() && old.stamp == entry.stamp);
            findings.push(Finding { changed_ns: entry.stamp.changed_ns, entry, is_overdue, ..finding });
        }
    }
    Ok(true)
}

/// Compressing takes far longer than saving, so it is left for when no call waits, as long as there is room.
fn is_spool_full(store: &Store, scope: &Scope) -> Result<bool> {
    let size = store.objects.compressible_bytes();
    Ok(size > FULL_SPOOL
        && (size > FULLEST_SPOOL.min(retention::budget(scope) / 8)
            || store.objects.bytes() > retention::budget(scope) / 2
            || size > store.folder.machine.free_bytes(store.folder.dir.as_bytes())? / 4))
}

/// Refuses a large capture that would fill the disk. Until git has taken the spool, its contents are there twice.
fn check_free_space(store: &Store, scope: &Scope, unread: &[Unread]) -> Result<()> {
    let is_new = |file: &&Unread| {
        let stamp = file.finding.entry.stamp;
        fits(store, scope, stamp.size) && file.previous.as_ref().is_none_or(|old| old.stamp != stamp)
    };
    let sizes = || unread.iter().filter(is_new).map(|file| file.finding.entry.stamp.size);
    let needed = sizes().sum::<u64>().min(retention::budget(scope)) + sizes().max().unwrap_or(0);
    if needed > FULL_SPOOL {
        let free = store.folder.machine.free_bytes(store.folder.dir.as_bytes())?;
        if needed > free {
            return Err(Error::lacks_space("a checkpoint", needed, free));
        }
    }
    Ok(())
}

fn fits(store: &Store, scope: &Scope, size: u64) -> bool {
    let budget = retention::budget(scope);
    store.objects.bytes().saturating_add(size)
        <= if size > budget / 1000 { retention::high_water(scope) } else { budget }
}

fn save(store: &mut Store, scope: &Scope, finding: &Finding, now_ms: u64) -> Result<Entry> {
    let unsaved =
        |gap| Entry { state: State::Unsaved { gap, changed_ns: finding.entry.stamp.changed_ns }, ..finding.entry };
    for _ in 0..TRIES {
        let file = match store.folder.machine.open(&finding.path, Open::Read) {
            Ok(file) => file,
            Err(fault) if fault.kind == FaultKind::Missing => return Ok(Entry::unstamped(State::Absent)),
            Err(fault) => return Ok(Entry { trusted: fault.kind == FaultKind::Denied, ..unsaved(Gap::Unreadable) }),
        };
        let meta = file.meta()?;
        if meta.kind != FileKind::File {
            break;
        }
        let read = read(store, &*file, meta.size, fits(store, scope, meta.size))?;
        match read {
            _ if Stamp::from(&file.meta()?) != Stamp::from(&meta) => {}
            Ok(blob) => return Ok(stamped(State::File { mode: meta.mode, blob }, &meta, now_ms)),
            Err(gap) => return Ok(Entry { trusted: false, ..unsaved(gap) }),
        }
    }
    Ok(Entry { trusted: false, ..unsaved(Gap::Unstable) })
}

fn read(store: &mut Store, file: &dyn OpenFile, size: u64, fits: bool) -> Result<std::result::Result<Blob, Gap>> {
    let objects = &mut store.objects;
    let is_small = size <= CHUNK as u64;
    // A large file that was only moved or touched need not be copied to find that out.
    if is_small || objects.holds_any_of_size(size) {
        let mut bytes = Vec::new();
        let blob = read_blob(&*store.folder.machine, file, 0, size, &mut |chunk| {
            bytes.extend_from_slice(if is_small { chunk } else { &[] });
            Ok(())
        })?;
        match blob {
            None => return Ok(Err(Gap::Unreadable)),
            Some(blob) if objects.holds(blob) => return Ok(Ok(blob)),
            Some(blob) if is_small && fits => return objects.add(blob, &bytes).map(|()| Ok(blob)),
            Some(_) => {}
        }
    }
    Ok(if fits { objects.add_file(file, size)?.ok_or(Gap::Unreadable) } else { Err(Gap::TooLarge) })
}
