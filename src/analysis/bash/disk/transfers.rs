//! Copying, moving and linking: where things land, and what is there afterwards.

use super::Node;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, State,
            holes::{self, ANY},
        },
    },
    effects::{Access, Change, Place},
    paths::{self, Follow},
    ports::{FileKind, Files},
    programs::{Landing, TransferKind},
};

impl Interpreter<'_> {
    pub fn transfer(
        &mut self,
        kind: TransferKind,
        sources: &[Field],
        destination: &Field,
        landing: Landing,
        overwrites: bool,
        state: &State,
    ) {
        // `mv src/ new/` gives the folder a new name.
        let is_new_name = matches!(sources, [only] if self.kind(only, state) == Some(FileKind::Dir))
            && destination.text.len() > 1
            && self.kind(destination, state).is_none();
        let destination =
            if is_new_name { &destination.with(destination.text.trim_end_matches('/')) } else { destination };
        let is_inside = match landing {
            Landing::Either => match self.kind(destination, state) {
                Some(there) => there == FileKind::Dir,
                None => sources.len() > 1 || self.is_surely_folder(destination, state),
            },
            landing => landing == Landing::Inside,
        };
        for source in sources {
            let inside =
                is_inside.then(|| destination.with(format!("{}/{}", destination.text, holes::basename(&source.text))));
            let target = inside.as_ref().unwrap_or(destination);
            match kind {
                TransferKind::Symlink | TransferKind::HardLink => self.link(kind, source, target, state),
                _ => self.copy(kind, source, target, overwrites, state),
            }
        }
    }

    /// Known to be a folder without a look at the disk.
    fn is_surely_folder(&self, field: &Field, state: &State) -> bool {
        matches!(paths::name(&field.text), "" | "." | "..")
            || self.real_path(field, state).is_some_and(|path| self.is_landmark(&path))
    }

    /// A hard link is noted like a symbolic one, since writing through either changes the original.
    fn link(&mut self, kind: TransferKind, source: &Field, target: &Field, state: &State) {
        let leads_to = if kind == TransferKind::Symlink {
            let pointed_at = source.with(holes::absolute(&holes::dirname(&target.text), &source.text));
            self.read(&pointed_at, Access::Contents, state);
            source.exact().map(String::from)
        } else {
            self.read(source, Access::Contents, state);
            self.real_path(source, state)
        };
        if let [Place::Path { real, .. }] = self.write(target, Change::Replace, state).as_slice() {
            self.disk.put(real, Node::Link(leads_to.unwrap_or_else(|| format!("/{ANY}"))));
        }
    }

    fn copy(&mut self, kind: TransferKind, source: &Field, target: &Field, overwrites: bool, state: &State) {
        let takes_trees = kind != TransferKind::Copy;
        let follow = if takes_trees { Follow::Parents } else { Follow::All };
        let original = self.real(&holes::absolute(&state.dir, &source.text), follow);
        let is_file = original.as_ref().and_then(|path| self.disk.kind(path)).is_some_and(|kind| kind != FileKind::Dir);
        let change = match kind {
            _ if takes_trees && !is_file => Change::Tree,
            TransferKind::Move => Change::Replace,
            _ if overwrites => Change::InPlace,
            _ => Change::Create,
        };
        self.read(source, if takes_trees { Access::CopyTree } else { Access::Contents }, state);
        // What is merged into a folder hides nothing that is there.
        let is_merged =
            change == Change::Tree && (self.kind(target, state).is_some() || self.is_surely_folder(target, state));
        let is_kept = change == Change::Create && self.kind(target, state).is_some();
        let is_new = !is_merged && !is_kept && holes::is_exact(&source.text);
        if let ([Place::Path { real, .. }], Some(original)) = (self.write(target, change, state).as_slice(), original)
            && is_new
        {
            self.disk.copy(&original, real);
        }
        if kind == TransferKind::Move {
            self.write(source, Change::Remove, state);
        }
    }
}
