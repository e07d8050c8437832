use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;

use super::{Entry, FileKind, Files, Stat};

/// A file tree held in memory, for the playground and for tests. Clones share the tree.
#[derive(Clone, Default)]
pub struct MemoryFiles(Rc<RefCell<Tree>>);

#[derive(Default)]
struct Tree {
    nodes: FxHashMap<String, Node>,
    clock: u32,
}

struct Node {
    kind: FileKind,
    /// A file's contents or a link's target.
    text: String,
    written_at: u32,
}

const MOST_LINKS: usize = 40;

impl MemoryFiles {
    pub fn file(&self, path: &str, contents: &str) -> &Self {
        self.put(path, FileKind::File, contents)
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        self.put(path, FileKind::Link, target)
    }

    pub fn dir(&self, path: &str) -> &Self {
        self.put(path, FileKind::Dir, "")
    }

    fn put(&self, path: &str, kind: FileKind, text: &str) -> &Self {
        let tree = &mut *self.0.borrow_mut();
        tree.clock += 1;
        let written_at = tree.clock;
        for (end, _) in path.match_indices('/') {
            let folder = Node { kind: FileKind::Dir, text: String::new(), written_at };
            tree.nodes.entry(path[..end].to_owned()).or_insert(folder).written_at = written_at;
        }
        tree.nodes.insert(path.trim_end_matches('/').to_owned(), Node { kind, text: text.to_owned(), written_at });
        self
    }
}

impl Tree {
    /// Walks a path as the kernel would. The root's key is the empty string.
    fn find(&self, path: &str, follow_last: bool) -> Option<(&String, &Node)> {
        let mut pending: Vec<&str> = path.rsplit('/').collect();
        let mut key = String::new();
        let mut links = 0;
        while let Some(name) = pending.pop() {
            match name {
                "" | "." => {}
                ".." => key.truncate(key.rfind('/').unwrap_or(0)),
                _ => {
                    let next = format!("{key}/{name}");
                    let node = self.nodes.get(&next)?;
                    if node.kind != FileKind::Link || (pending.is_empty() && !follow_last) {
                        key = next;
                        continue;
                    }
                    links += 1;
                    if links > MOST_LINKS {
                        return None;
                    }
                    if node.text.starts_with('/') {
                        key.clear();
                    }
                    pending.extend(node.text.rsplit('/'));
                }
            }
        }
        self.nodes.get_key_value(&key)
    }
}

impl Files for MemoryFiles {
    fn stat(&self, path: &str) -> Option<Stat> {
        let tree = self.0.borrow();
        let (_, node) = tree.find(path, false)?;
        Some(Stat {
            kind: node.kind,
            size: node.text.len() as u64,
            links: 1,
            inode: node.written_at.into(),
            changed_ms: node.written_at.into(),
        })
    }

    fn read_link(&self, path: &str) -> Option<String> {
        let tree = self.0.borrow();
        let (_, node) = tree.find(path, false)?;
        (node.kind == FileKind::Link).then(|| node.text.clone())
    }

    fn list(&self, dir: &str) -> Option<Vec<Entry>> {
        let tree = self.0.borrow();
        let (dir, _) = tree.find(dir, true).filter(|(_, node)| node.kind == FileKind::Dir)?;
        let mut entries: Vec<Entry> = (tree.nodes.iter())
            .filter_map(|(path, node)| {
                let (parent, name) = path.rsplit_once('/')?;
                (parent == dir).then(|| Entry { name: name.to_owned(), kind: node.kind })
            })
            .collect();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Some(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        let tree = self.0.borrow();
        let (_, node) = tree.find(path, true).filter(|(_, node)| node.kind == FileKind::File)?;
        Some(node.text.bytes().take(limit).collect())
    }
}
