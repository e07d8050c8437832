//! Works out what one path should become, by winding its changes back from the state that it is in now.

use super::course::{Course, Step};
use crate::{
    store::{Blob, Change, Gap, Result, State, Store},
    undo::lines,
};

/// Comparing larger texts can take too long.
const LARGEST_MERGE: u64 = 2 << 20;

pub enum Resolution {
    Step(Step),
    /// Someone else's later change is in the way.
    Conflict,
}

/// `changes` are those of one path, oldest first.
pub fn resolve(
    store: &mut Store,
    changes: &[Change],
    current: State,
    may_merge: bool,
    force: bool,
) -> Result<Resolution> {
    let (mut wanted, mut merged) = (current.clone(), false);
    // What was too large when the call ended may have been saved by the scan for this very undo.
    if let Some(Change { path, after: after @ State::Unsaved { changed_ns, .. }, .. }) = changes.last()
        && current.blob().is_some()
        && store.index.entry_at(path).is_some_and(|entry| entry.stamp.changed_ns == *changed_ns)
    {
        wanted = after.clone();
    }
    for Change { before, after, .. } in changes.iter().rev() {
        wanted = match (&wanted, before, after) {
            _ if wanted == *after || wanted == *before => before.clone(),
            (State::Dir { .. }, State::Absent, State::Dir { .. }) => State::Absent,
            (State::Dir { .. }, State::Dir { .. }, State::Absent) => wanted,
            _ => match if may_merge { merge(store, &wanted, before, after)? } else { None } {
                Some(state) => {
                    merged = true;
                    state
                }
                None if force => before.clone(),
                None => return Ok(Resolution::Conflict),
            },
        };
    }
    let serials = changes.iter().map(|change| change.serial).collect();
    Ok(Resolution::Step(Step { merged, ..Step::new(current, wanted, serials) }))
}

/// `current` without the change from `before` to `after`, if the two touch different lines.
fn merge(store: &mut Store, current: &State, before: &State, after: &State) -> Result<Option<State>> {
    let (
        &State::File { mode, blob },
        &State::File { mode: old_mode, blob: old },
        &State::File { mode: new_mode, blob: new },
    ) = (current, before, after)
    else {
        return Ok(None);
    };
    let mode = if mode == new_mode { old_mode } else { mode };
    if blob == new || blob == old || old == new {
        return Ok(Some(State::File { mode, blob: if blob == new { old } else { blob } }));
    }
    let blobs = [new, blob, old];
    if blobs.iter().any(|blob| blob.size > LARGEST_MERGE) {
        return Ok(None);
    }
    let fetched = store.fetch(&blobs)?;
    let text = |blob| fetched.bytes(blob).map(|bytes| bytes.filter(|bytes| !bytes.contains(&0)));
    let (Some(base), Some(theirs), Some(ours)) = (text(new)?, text(blob)?, text(old)?) else { return Ok(None) };
    let Some(bytes) = lines::merge(&base, [&theirs, &ours]) else { return Ok(None) };
    let blob = Blob::of(&bytes);
    store.objects.add(blob, &bytes)?;
    Ok(Some(State::File { mode, blob }))
}

/// Why a path cannot be put back in `state`, if it cannot. What is disposable is not missed.
pub fn why_lost(store: &Store, state: &State) -> Option<String> {
    match state {
        State::Unsaved { gap, .. } if *gap != Gap::Disposable => {
            Some(format!("was not saved, because it {}", gap.describe()))
        }
        State::File { blob, .. } if !store.objects.holds(*blob) => {
            Some("was dropped to keep the store within storeBudgetMb".into())
        }
        _ => None,
    }
}

impl Course {
    /// Adds the step, unless there is nothing to do or it cannot be done.
    pub fn admit(&mut self, store: &Store, path: &[u8], step: Step, last: Option<&Change>) {
        let is_foreign = last.is_some_and(|change| change.after != step.current);
        let failure = match (step.wanted.gap(), step.current.gap()) {
            _ if step.wanted == step.current => return self.moot.extend(step.serials),
            (Some(Gap::Disposable), _) => {
                self.moot.extend(step.serials);
                return self.kept.push((path.into(), "is disposable, and was not saved".into()));
            }
            (_, Some(gap)) if is_foreign && gap != Gap::Disposable => {
                format!("{}, so it is not overwritten", gap.describe())
            }
            _ => match why_lost(store, &step.wanted) {
                Some(reason) => reason,
                None => return drop(self.steps.insert(path.into(), step)),
            },
        };
        self.failed.push((path.into(), failure));
    }
}
