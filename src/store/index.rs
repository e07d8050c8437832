//! The last state that was seen of every path, and what `lstat` said then.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{Gap, State, path};
use crate::ports::machine::Meta;

/// While all of this stays the same, so does the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub mode: u32,
    pub inode: u64,
    pub size: u64,
    pub modified_ns: i64,
    pub changed_ns: i64,
}

impl From<&Meta> for Stamp {
    fn from(meta: &Meta) -> Self {
        let &Meta { kind, mode, inode, size, modified_ns, changed_ns, .. } = meta;
        Self { mode: (kind as u32) << 12 | mode, inode, size, modified_ns, changed_ns }
    }
}

/// How much is known of the names in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Partial,
    /// A name that the index lacks was not there.
    Complete,
    Blocked(Gap),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub state: State,
    pub stamp: Stamp,
    /// False if a write in the same clock tick could have left the stamp as it is.
    pub trusted: bool,
    pub listing: Listing,
}

impl Entry {
    pub fn unstamped(state: State) -> Self {
        Self { state, stamp: Stamp::default(), trusted: false, listing: Listing::Partial }
    }

    pub fn is_current(&self, meta: &Meta) -> bool {
        self.trusted && self.stamp == meta.into()
    }

    pub fn gap(&self) -> Option<Gap> {
        if let Listing::Blocked(gap) = self.listing { Some(gap) } else { self.state.gap() }
    }
}

/// A path in the index. The root of the file system is the root of the index.
#[derive(Debug, Default)]
pub struct Node {
    /// `None` if it has never been looked at.
    pub entry: Option<Entry>,
    pub children: FxHashMap<Box<[u8]>, Node>,
    /// Lets a reader skip a subtree that it has dealt with. Any change at or below the node clears it.
    pub reviewed: Cell<bool>,
}

impl Node {
    pub fn get(&self, path: &[u8]) -> Option<&Self> {
        path::components(path).try_fold(self, |node, name| node.children.get(name))
    }

    pub fn entry_at(&self, path: &[u8]) -> Option<&Entry> {
        self.get(path)?.entry.as_ref()
    }

    pub fn state_at(&self, path: &[u8]) -> &State {
        self.entry_at(path).map_or(&State::Absent, |entry| &entry.state)
    }

    pub fn is_complete(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.listing == Listing::Complete)
    }

    /// Visits every entry below this node, whose path is `dir`. A folder comes before what it holds.
    pub fn walk<'a>(&'a self, dir: &[u8], visit: &mut dyn FnMut(&[u8], &'a Entry)) {
        for (name, child) in &self.children {
            let path = path::join(dir, name);
            child.entry.iter().for_each(|entry| visit(&path, entry));
            child.walk(&path, visit);
        }
    }

    /// How many paths lie below, counted no further than `limit`.
    pub fn count(&self, limit: usize) -> usize {
        let mut count = self.children.len();
        for child in self.children.values() {
            if count >= limit {
                break;
            }
            count += child.count(limit - count);
        }
        count
    }

    pub(super) fn set(&mut self, path: &[u8], entry: Entry) {
        let (dir, name) = path::split(path);
        self.reviewed.set(false);
        let parent = path::components(dir).fold(self, Self::touch);
        if entry.state == State::Absent && parent.is_complete() {
            parent.children.remove(name);
            return;
        }
        let node = parent.touch(name);
        if !entry.state.is_dir() {
            node.children = FxHashMap::default();
        }
        node.entry = Some(entry);
    }

    fn touch(&mut self, name: &[u8]) -> &mut Self {
        let child = self.children.entry(name.into()).or_default();
        child.reviewed.set(false);
        child
    }
}
