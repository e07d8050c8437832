//! The disk, with what the command has done to it so far.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::{
    analysis::{bash::values::holes, code::RUNTIME_VALUE},
    paths,
    ports::{Entry, FileKind, Files, Recalled, Stat},
    shell::MOST_BYTES,
};

/// Further removals are not noted, which errs on the side of links and scripts still being there.
const MOST_REMOVALS: usize = 64;
/// Bash numbers its pipes from 63 down. These cannot be mistaken for a descriptor that the command opens.
const FIRST_PIPE: usize = 1000;
/// What one look at the disk counts as.
const LOOK_WORK: usize = 32;

pub struct Overlay<'a> {
    files: Recalled<'a>,
    pub changes: Changes,
    work: Cell<usize>,
}

#[derive(Clone, Default)]
pub struct Changes {
    made: FxHashMap<String, Node>,
    removed: Vec<String>,
}

#[derive(Clone)]
pub enum Node {
    Dir,
    Link(String),
    /// It may have holes. With `appended`, it follows what the disk holds.
    Text {
        text: String,
        appended: bool,
    },
    /// What the disk holds at this other path.
    Copy(String),
}

enum Found<'a> {
    Made(&'a Node),
    OnDisk(String),
    Unchanged,
    Gone,
}

impl<'a> Overlay<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files: Recalled::new(files), changes: Changes::default(), work: Cell::new(0) }
    }

    pub fn is_untouched(&self) -> bool {
        self.changes.made.is_empty() && self.changes.removed.is_empty()
    }

    /// The disk as it was before the command.
    pub fn beneath(&self) -> &dyn Files {
        &self.files
    }

    /// The work that has been done on the disk since this was last asked.
    pub fn take_work(&self) -> usize {
        self.work.take().saturating_add(LOOK_WORK * self.files.take_looks())
    }

    fn add_work(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work));
    }

    pub fn put(&mut self, path: &str, node: Node) {
        self.changes.removed.retain(|removed| !paths::is_within(path, removed));
        self.add_work(LOOK_WORK + if let Node::Text { text, .. } = &node { text.len() } else { 0 });
        self.changes.made.insert(path.into(), node);
    }

    pub fn put_text(&mut self, path: &str, text: &str, appends: bool) {
        match self.changes.made.get_mut(path) {
            Some(Node::Text { text: before, .. }) if appends && before.len() > MOST_BYTES => {}
            Some(Node::Text { text: before, .. }) if appends => before.push_str(text),
            _ => self.put(path, Node::Text { text: text.into(), appended: appends }),
        }
    }

    /// Gives a path from which `text` can be read.
    pub fn add_pipe(&mut self, text: String) -> String {
        let path = format!("/dev/fd/{}", FIRST_PIPE + self.changes.made.len());
        self.put(&path, Node::Text { text, appended: false });
        path
    }

    /// A number that no path made so far was given.
    pub fn serial(&self) -> usize {
        self.changes.made.len()
    }

    /// `dir`, a folder that has no links on the disk, unless the command has put something in its place.
    pub fn link_free<'d>(&self, dir: &'d str) -> &'d str {
        let is_replaced = |above| self.changes.made.get(above).is_some_and(|node| !matches!(node, Node::Dir));
        if !self.changes.made.is_empty() && paths::ancestors(dir).any(is_replaced) { "/" } else { dir }
    }

    /// Whether `path` was missing before the command began.
    pub fn lacks(&self, path: &str) -> bool {
        !self.files.exists(path)
    }

    /// The file on the disk of which `path` is a copy, or else `path`.
    pub fn original(&self, path: &str) -> String {
        if let Found::OnDisk(original) = self.find(path) { original } else { path.into() }
    }

    pub fn copy(&mut self, from: &str, to: &str) {
        let node = match self.find(from) {
            Found::Made(node) => node.clone(),
            _ => Node::Copy(self.original(from)),
        };
        if !matches!(node, Node::Text { .. }) && self.kind(from) != Some(FileKind::File) {
            self.add_work(self.changes.made.len());
            let inside =
                |(path, node): (&String, &Node)| Some((paths::join(to, paths::relative(path, from)?), node.clone()));
            for (path, node) in self.changes.made.iter().filter_map(inside).collect::<Vec<_>>() {
                self.put(&path, node);
            }
        }
        self.put(to, node);
    }

    /// Notes that a program has changed the file, so that its text is no longer all known.
    pub fn blur(&mut self, path: &str) {
        if let Some(Node::Text { text, .. }) = self.changes.made.get_mut(path) {
            text.extend(['\n', holes::ANY]);
        }
    }

    pub fn remove(&mut self, path: &str) {
        if self.changes.removed.len() < MOST_REMOVALS {
            self.changes.removed.push(path.into());
        }
    }

    pub fn removals(&self) -> usize {
        self.changes.removed.len()
    }

    pub fn forget_removals(&mut self, from: usize) {
        self.changes.removed.truncate(from);
    }

    /// All that the file holds, if the command itself has put it there. An empty one is likely for a program to fill.
    pub fn written(&self, path: &str) -> Option<&str> {
        match self.find(path) {
            Found::Made(Node::Text { text, appended: false }) if !text.is_empty() => {
                self.add_work(text.len());
                Some(text)
            }
            _ => None,
        }
    }

    /// Like [`Files::read_text`], but with holes left in.
    pub fn text(&self, path: &str, limit: usize) -> Option<String> {
        match self.find(path) {
            Found::Made(Node::Text { text, appended }) => {
                Some(appended.then(|| self.files.read_text(path, limit)).flatten().unwrap_or_default() + text)
            }
            _ => self.read_text(path, limit),
        }
    }

    fn list_changed(&self, dir: &str) -> Option<Vec<Entry>> {
        let dir = paths::resolve(self, "/", dir, paths::Follow::All)?;
        let mut entries = match self.find(&dir) {
            Found::Gone => return None,
            _ => self.files.list(&self.original(&dir)).unwrap_or_default(),
        };
        for path in self.changes.made.keys().filter(|path| paths::parent(path) == Some(&dir)) {
            let name = paths::name(path);
            if let Err(at) = entries.binary_search_by(|entry| entry.name.as_str().cmp(name)) {
                entries.insert(at, Entry { name: name.into(), kind: self.kind(path).unwrap_or(FileKind::File) });
            }
        }
        Some(entries)
    }

    fn find(&self, path: &str) -> Found<'_> {
        if self.changes.removed.iter().any(|removed| paths::is_within(path, removed)) {
            return Found::Gone;
        }
        if self.changes.made.is_empty() {
            return Found::Unchanged;
        }
        self.add_work(path.len() * path.len() / 512);
        let nearest = paths::ancestors(path).find_map(|above| match self.changes.made.get(above)? {
            Node::Copy(original) => Some(Found::OnDisk([original, &path[above.len()..]].concat())),
            Node::Link(target) if above != path => {
                Some(Found::OnDisk(paths::join(paths::parent(above)?, target) + &path[above.len()..]))
            }
            node => (above == path).then_some(Found::Made(node)),
        });
        nearest.unwrap_or(Found::Unchanged)
    }
}

impl Node {
    fn kind(&self) -> FileKind {
        match self {
            Self::Dir => FileKind::Dir,
            Self::Link(_) => FileKind::Link,
            Self::Text { .. } | Self::Copy(_) => FileKind::File,
        }
    }
}

impl Files for Overlay<'_> {
    fn kind(&self, path: &str) -> Option<FileKind> {
        match self.find(path) {
            Found::Made(node) => Some(node.kind()),
            Found::OnDisk(original) => self.files.kind(&original),
            Found::Unchanged => self.files.kind(path),
            Found::Gone => None,
        }
    }

    fn stat(&self, path: &str) -> Option<Stat> {
        match self.find(path) {
            Found::Made(node) => {
                let size = if let Node::Text { text, .. } = node { text.len() as u64 } else { 0 };
                Some(Stat { kind: node.kind(), size, links: 1, inode: 0, changed_ms: 0.0 })
            }
            Found::OnDisk(original) => self.files.stat(&original),
            Found::Unchanged => self.files.stat(path),
            Found::Gone => None,
        }
    }

    fn read_link(&self, path: &str) -> Option<String> {
        match self.find(path) {
            Found::Made(Node::Link(target)) => Some(target.clone()),
            Found::OnDisk(original) => self.files.read_link(&original),
            Found::Unchanged => self.files.read_link(path),
            Found::Made(_) | Found::Gone => None,
        }
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        let entries = if self.changes.made.is_empty() { self.files.list(dir) } else { self.list_changed(dir) };
        self.add_work(LOOK_WORK + self.changes.made.len() + entries.as_ref().map_or(0, |entries| 4 * entries.len()));
        entries
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        let bytes = match self.find(path) {
            // As after `jq … > new && mv new package.json`, which leaves most scripts as they were.
            Found::Made(Node::Text { text, .. })
                if paths::name(path) == "package.json" && text.trim().chars().all(holes::is_hole) =>
            {
                self.files.read(path, limit)
            }
            Found::Made(Node::Text { .. }) => {
                Some(holes::fill(&self.text(path, limit)?, RUNTIME_VALUE).bytes().take(limit).collect())
            }
            Found::OnDisk(original) => self.files.read(&original, limit),
            Found::Unchanged => self.files.read(path, limit),
            Found::Made(_) | Found::Gone => None,
        };
        self.add_work(LOOK_WORK + bytes.as_ref().map_or(0, |bytes| bytes.len() / 64));
        bytes
    }
}
