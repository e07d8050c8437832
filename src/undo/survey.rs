//! The paths in the index that call for attention: those that are not saved, and those that are hidden.

use super::scan::is_dependency_folder;
use crate::{
    policy::Hidden,
    ports::Files,
    store::{Gap, Node, State, path},
};

/// In no order.
#[derive(Default)]
pub struct Notable {
    pub hidden: Vec<Vec<u8>>,
    pub gaps: Vec<(Vec<u8>, Gap)>,
}

/// Subtrees with nothing notable are passed over until they change, so this is quick after the first time.
pub fn notable(index: &Node, hidden: &Hidden, files: &dyn Files) -> Notable {
    let mut notable = Notable::default();
    notable.visit(index, b"", Some(&|path| hidden.covers(&path::text(path), files)));

    notable
}

type IsHidden<'a> = &'a dyn Fn(&[u8]) -> bool;

impl Notable {
    fn visit(&mut self, node: &Node, dir: &[u8], is_hidden: Option<IsHidden>) {
        for (name, child) in node.children.iter().filter(|(_, child)| !child.reviewed.get()) {
            let path = path::join(dir, name);
            let found = self.hidden.len() + self.gaps.len();
            let mut below = is_hidden.filter(|_| !is_dependency_folder(name) && **name != *b".git");
            if let Some(entry) = child.entry.as_ref().filter(|entry| entry.state != State::Absent) {
                self.gaps.extend(entry.gap().map(|gap| (path.clone(), gap)));
                // A folder that is only on the way to the workspace does not hide it.
                if (child.is_complete() || !entry.state.is_dir()) && is_hidden.is_some_and(|is_hidden| is_hidden(&path))
                {
                    self.hidden.push(path.clone());
                    below = None;
                }
            }
            self.visit(child, &path, below);
            child.reviewed.set(found == self.hidden.len() + self.gaps.len());
        }
    }
}
