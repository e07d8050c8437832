//! Compares the disk with the index, by `lstat` alone.

use std::{collections::VecDeque, ops::Range};

use rustc_hash::FxHashSet;

use super::{
    Finding, Occasion, Pace, Region, Unread,
    bounds::{Bounds, is_dependency_folder},
    stamped,
};
use crate::{
    ports::{
        FileKind,
        machine::{FaultKind, Machine, Meta},
    },
    settings::Scope,
    store::{Entry, Gap, Listing, Node, Reach, State, Store, path},
};

const OPEN_TO_LOOK: u32 = 0o500;
const PATHS_IN_BATCH: usize = 4096;
/// Smaller dependency folders are scanned with everything else.
const FEW_DEPENDENCIES: usize = 2000;

#[derive(Default)]
pub struct Walked {
    /// A folder comes before what it holds.
    pub findings: Vec<Finding>,
    pub unread: Vec<Unread>,
    pub deferred: Vec<Vec<u8>>,
    pub paused: bool,
    /// Folders that have to be given these modes again, outermost first.
    pub opened: Vec<(Vec<u8>, u32)>,
}

/// A folder that waits for its children to be looked at.
struct Folder<'a> {
    path: Vec<u8>,
    node: Option<&'a Node>,
    region: Option<&'a Region>,
    /// `None` if only the children that the region names are of interest.
    reach: Option<Reach>,
    /// Its names, unless they are those in the index.
    listed: Option<Vec<Vec<u8>>>,
    parent: Parent,
}

/// What a path takes over from its folder.
#[derive(Clone, Copy, Default)]
struct Parent {
    was_complete: bool,
    device: u64,
    changed_ns: i64,
}

#[derive(Clone, Copy)]
struct Child<'a> {
    node: Option<&'a Node>,
    region: Option<&'a Region>,
    reach: Option<Reach>,
    parent: Parent,
}

impl Child<'_> {
    fn entry(&self) -> Option<&Entry> {
        self.node?.entry.as_ref()
    }

    /// `None` if nothing is known.
    fn before(&self) -> Option<State> {
        self.entry().map(|entry| entry.state.clone()).or(self.parent.was_complete.then_some(State::Absent))
    }

    fn finding(&self, path: &[u8], entry: Entry) -> Finding {
        let changed_ns = if entry.state == State::Absent { self.parent.changed_ns } else { entry.stamp.changed_ns };
        Finding {
            path: path.into(),
            before: self.before(),
            entry,
            changed_ns,
            implied: false,
            is_overdue: false,
            is_retyped: false,
        }
    }
}

struct Walk<'a> {
    machine: &'a dyn Machine,
    scope: &'a Scope,
    bounds: Bounds<'a>,
    started_ms: u64,
    occasion: Occasion,
    queue: VecDeque<Folder<'a>>,
    /// The next batch: paths that each end in a NUL, and what is known of each.
    paths: Vec<u8>,
    children: Vec<(Range<usize>, Child<'a>)>,
    walked: Walked,
}

pub fn walk(store: &Store, scope: &Scope, region: &Region, pace: Pace, occasion: Occasion) -> Walked {
    let machine = &*store.folder.machine;
    let (node, region) = (Some(&store.index), Some(region));
    let root = Folder { path: Vec::new(), node, region, reach: None, listed: None, parent: Parent::default() };
    let (bounds, started_ms, queue) = (Bounds::new(scope, store), machine.now_ms(), [root].into());
    let (paths, children, walked) = Default::default();
    let mut walk = Walk { machine, scope, bounds, started_ms, occasion, queue, paths, children, walked };
    while !walk.queue.is_empty() && !walk.walked.paused {
        while walk.children.len() < PATHS_IN_BATCH
            && let Some(folder) = walk.queue.pop_front()
        {
            walk.add_children(&folder);
        }
        let (paths, children) = (std::mem::take(&mut walk.paths), std::mem::take(&mut walk.children));
        for ((range, child), meta) in children.into_iter().zip(machine.stat_all(&paths)) {
            walk.compare(&paths[range], child, meta);
        }
        walk.walked.paused = pace.pauses(machine);
    }
    walk.walked
}

fn holds_contents(node: &Node) -> bool {
    node.entry.as_ref().is_some_and(|entry| entry.state.blob().is_some())
}

impl<'a> Walk<'a> {
    fn add_children(&mut self, folder: &Folder<'a>) {
        let known = folder.node.into_iter().flat_map(|node| &node.children);
        match (&folder.listed, folder.reach, folder.region) {
            (None, Some(_), _) => known.for_each(|(name, node)| self.add(folder, name, Some(node), true)),
            (None, None, region) => {
                let named = region.into_iter().flat_map(|region| region.children.values());
                named.flat_map(|child| &child.spellings).for_each(|name| self.add(folder, name, None, true));
            }
            (Some(listed), Some(_), _) => {
                listed.iter().for_each(|name| self.add(folder, name, None, true));
                let listed: FxHashSet<&[u8]> = listed.iter().map(Vec::as_slice).collect();
                let gone = known.filter(|(name, _)| !listed.contains(&name[..]));
                gone.for_each(|(name, node)| self.add(folder, name, Some(node), false));
            }
            // Where case is ignored `lstat` answers to any spelling, and only the listing has the true one.
            (Some(listed), None, region) => {
                let Some(region) = region else { return };
                let present: Vec<&[u8]> =
                    listed.iter().map(Vec::as_slice).filter(|name| region.child(name).is_some()).collect();
                let asked = region.children.values().flat_map(|child| &child.spellings);
                let others = asked.chain(known.map(|(name, _)| name).filter(|name| region.child(name).is_some()));
                let taken: FxHashSet<_> = present.iter().map(|name| region.key(name)).collect();
                let names: FxHashSet<&[u8]> = others.map(|name| &name[..]).chain(present.iter().copied()).collect();
                let present: FxHashSet<&[u8]> = present.into_iter().collect();
                for name in names {
                    self.add(folder, name, None, present.contains(name) || !taken.contains(&region.key(name)));
                }
            }
        }
    }

    fn add(&mut self, folder: &Folder<'a>, name: &[u8], node: Option<&'a Node>, may_exist: bool) {
        let node = node.or_else(|| folder.node?.children.get(name));
        let region = folder.region.and_then(|region| region.child(name));
        let child = Child { node, region, reach: folder.reach, parent: folder.parent };
        if !may_exist {
            return self.note_absent(&path::join(&folder.path, name), child);
        }
        let start = self.paths.len();
        self.paths.extend_from_slice(&folder.path);
        self.paths.push(b'/');
        self.paths.extend_from_slice(name);
        self.children.push((start..self.paths.len(), child));
        self.paths.push(0);
    }

    fn compare(&mut self, path: &[u8], child: Child<'a>, meta: Result<Meta, FaultKind>) {
        let unsaved = |gap| Entry::unstamped(State::Unsaved { gap, changed_ns: 0 });
        let is_settled = |meta: &Meta| {
            let is_retried = |entry: &Entry| matches!(entry.state.gap(), Some(Gap::TooLarge | Gap::Disposable));
            child.entry().is_some_and(|entry| entry.is_current(meta) && !is_retried(entry))
        };
        let entry = match meta {
            Ok(meta) if meta.kind != FileKind::Dir && is_settled(&meta) => return,
            _ if self.bounds.is_own(path) => return,
            Err(FaultKind::Missing) => return self.note_absent(path, child),
            // What was saved stays the best that is known. What was not must never pass for absent.
            Err(_) if child.entry().is_some() => return,
            Err(_) => unsaved(Gap::Unreadable),
            Ok(meta) if self.is_disposable(path, child, &meta) => unsaved(Gap::Disposable),
            Ok(meta) => match meta.kind {
                FileKind::Dir => self.enter(path, child, &meta),
                FileKind::Other => unsaved(Gap::Special),
                FileKind::Link => match self.machine.read_link(path) {
                    Ok(target) => stamped(State::Link { target: target.into() }, &meta, self.started_ms),
                    Err(_) => unsaved(Gap::Unstable),
                },
                FileKind::File => {
                    self.note_emptied(path, child);
                    let finding = child.finding(path, stamped(State::Absent, &meta, self.started_ms));
                    return self.walked.unread.push(Unread { finding, previous: child.entry().cloned() });
                }
            },
        };
        if child.entry() != Some(&entry) {
            if !entry.state.is_dir() && entry.gap() != Some(Gap::Disposable) {
                self.note_emptied(path, child);
            }
            let is_retyped = meta.is_ok_and(|meta| meta.kind == FileKind::Dir)
                && matches!(child.before(), Some(State::File { .. } | State::Link { .. }));
            self.walked.findings.push(Finding { is_retyped, ..child.finding(path, entry) });
        }
    }

    fn is_disposable(&self, path: &[u8], child: Child, meta: &Meta) -> bool {
        // A folder that was saved stays saved whatever tag is put in it, and so does one that a call makes by name.
        let may_be_cache = meta.kind == FileKind::Dir
            && match child.before() {
                Some(State::Dir { .. }) => false,
                Some(State::Absent) => child.region.is_none(),
                _ => true,
            };
        // Its files may have become tracked. Asking git costs too much for each test run, but not before it is removed.
        let is_aimed_at = child.reach.max(child.region.and_then(|region| region.reach)) > Some(Reach::Code);
        let was_cache = !is_aimed_at && child.entry().is_some_and(|entry| entry.gap() == Some(Gap::Disposable));
        self.bounds.is_listed_as_disposable(path) || may_be_cache && self.bounds.is_cache(path, was_cache)
    }

    /// Queues a folder's children, and gives its own entry.
    fn enter(&mut self, path: &[u8], child: Child<'a>, meta: &Meta) -> Entry {
        let state = State::Dir { mode: meta.mode };
        let known = child.entry().filter(|entry| entry.state.is_dir());
        let was_complete = match child.before() {
            Some(State::Dir { .. }) => child.node.is_some_and(Node::is_complete),
            None | Some(State::Unsaved { gap: Gap::Disposable | Gap::Unreadable, .. }) => false,
            Some(_) => true,
        };
        let is_unchanged = was_complete && known.is_some_and(|entry| entry.is_current(meta));
        let named_reach = child.region.and_then(|region| region.reach).filter(|&reach| reach > Reach::Entry);
        let mut reach = child.reach.max(named_reach);
        if reach == Some(Reach::Code)
            && is_unchanged
            && is_dependency_folder(path::split(path).1)
            && child.node.is_some_and(|node| node.count(FEW_DEPENDENCIES) >= FEW_DEPENDENCIES)
        {
            self.walked.deferred.push(path.into());
            reach = None;
        }

        // Nobody edits git's objects between calls, and a folder that has gained or lost one is not unchanged.
        if matches!(self.occasion, Occasion::BetweenCalls)
            && reach == Some(Reach::Code)
            && is_unchanged
            && path::split(path).0.ends_with(b"/.git/objects")
            && path::split(path).1.len() == 2
            && child.node.is_some_and(|node| node.children.values().all(holds_contents))
        {
            reach = None;
        }

        // What a call did in a folder before locking its owner out can only be seen by opening it for a moment.
        let may_open = || match self.occasion {
            Occasion::BetweenCalls => false,
            Occasion::After(_) => child.before().is_some_and(|before| before != state),
            Occasion::BeforeUndo => child.region.is_some_and(|region| region.reach.is_some()),
        };
        if meta.mode & OPEN_TO_LOOK != OPEN_TO_LOOK
            && may_open()
            && self.machine.set_mode(path, meta.mode | OPEN_TO_LOOK).is_ok()
        {
            self.walked.opened.push((path.into(), meta.mode));
        }

        let mut listed = None;
        let mut entry = Entry { listing: Listing::Complete, ..stamped(state.clone(), meta, self.started_ms) };
        if reach.is_none() {
            let listing = if was_complete { Listing::Complete } else { Listing::Partial };
            entry = match known {
                Some(known) if known.state == state => known.clone(),
                _ => Entry { listing, trusted: false, ..entry },
            };
        } else if named_reach.is_none() && meta.device != child.parent.device {
            (entry.listing, reach) = (Listing::Blocked(Gap::Mount), None);
        } else if !is_unchanged {
            listed = self.machine.list(path).ok();
            if listed.is_none() {
                (entry.listing, reach) = (Listing::Blocked(Gap::Unreadable), None);
            }
        }
        let leads_on = child.region.is_some_and(|region| !region.children.is_empty());
        if reach.is_none()
            && leads_on
            && self.scope.ignores_case
            && self.scope.protected_root(&path::text(path)).is_some()
        {
            listed = self.machine.list(path).ok();
        }
        let parent = Parent { was_complete, device: meta.device, changed_ns: meta.changed_ns };
        self.queue.push_back(Folder {
            path: path.into(),
            node: child.node,
            region: child.region,
            reach,
            listed,
            parent,
        });
        entry
    }

    fn note_absent(&mut self, path: &[u8], child: Child) {
        if child.before() != Some(State::Absent) {
            self.note_emptied(path, child);
            self.walked.findings.push(child.finding(path, Entry::unstamped(State::Absent)));
        }
    }

    /// All that the index has below `path` is gone, because that is no folder any more.
    fn note_emptied(&mut self, path: &[u8], child: Child) {
        let Some(node) = child.node else { return };
        node.walk(path, &mut |path, entry| {
            let gone = child.finding(path, Entry::unstamped(State::Absent));
            self.walked.findings.push(Finding { before: Some(entry.state.clone()), implied: true, ..gone });
        });
    }
}
