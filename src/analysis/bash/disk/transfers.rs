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
    paths::Follow,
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
        state: &State,
    ) {
        let is_many = sources.len() > 1 || sources.iter().any(|source| source.text.contains(holes::STAR));
        let there = if landing == Landing::Either { self.kind(destination, state) } else { None };
        let is_inside = match landing {
            Landing::Either => is_many || there == Some(FileKind::Dir) || self.is_surely_folder(destination, state),
            landing => landing == Landing::Inside,
        };
        for source in sources {
            let name = holes::basename(&source.text);
            let target =
                if is_inside { destination.with(format!("{}/{name}", destination.text)) } else { destination.clone() };
            // If an earlier step makes the destination a folder, the file lands below it.
            let may_be_folder = !is_inside && there.is_none() && landing == Landing::Either && self.effects.runs_code();
            self.transfer_one(kind, source, &target, may_be_folder, state);
        }
    }

    /// Known to be a folder without a look at the disk.
    fn is_surely_folder(&self, field: &Field, state: &State) -> bool {
        let is_known = |path: String| {
            [&self.scope.workspace, &self.scope.home].contains(&&path) || self.scope.temp_dirs.contains(&path)
        };
        field.text.ends_with('/')
            || matches!(crate::paths::name(&field.text), "." | "..")
            || self.real_path(field, state).is_some_and(is_known)
    }

    fn transfer_one(&mut self, kind: TransferKind, source: &Field, target: &Field, may_be_folder: bool, state: &State) {
        let follow =
            if matches!(kind, TransferKind::Copy | TransferKind::HardLink) { Follow::All } else { Follow::Parents };
        let original = match self.place(&holes::absolute(&state.dir, &source.text), follow, source) {
            Place::Path { real, .. } => Some(real),
            _ => None,
        };
        let is_file =
            original.as_ref().is_some_and(|path| self.disk.kind(path).is_some_and(|kind| kind != FileKind::Dir));
        let unknown_link = || Node::Link(format!("/{ANY}"));
        let (change, node) = match kind {
            TransferKind::Symlink => {
                let is_absolute = source.text.starts_with(['/', ANY]);
                let pointed_at = source.with(holes::absolute(&holes::dirname(&target.text), &source.text));
                self.read(if is_absolute { source } else { &pointed_at }, Access::Contents, state);
                (Change::Replace, Some(source.exact().map_or_else(unknown_link, |text| Node::Link(text.into()))))
            }
            // Writing through a hard link changes the original, as it does through a symbolic one.
            TransferKind::HardLink => {
                self.read(source, Access::Contents, state);
                (Change::Replace, Some(original.map_or_else(unknown_link, Node::Link)))
            }
            TransferKind::Copy => {
                self.read(source, Access::Contents, state);
                (Change::InPlace, original.map(|path| self.disk.copy_of(&path)))
            }
            TransferKind::CopyTree | TransferKind::Move => {
                self.read(source, Access::CopyTree, state);
                let for_file = if kind == TransferKind::Move { Change::Replace } else { Change::InPlace };
                (if is_file { for_file } else { Change::Tree }, original.map(|path| self.disk.copy_of(&path)))
            }
        };
        if kind == TransferKind::Move {
            self.write(source, Change::Remove, state);
        }
        let change = if may_be_folder && change == Change::InPlace { Change::Tree } else { change };
        let places = self.write(target, change, state);
        if let ([Place::Path { real, .. }], Some(node)) = (places.as_slice(), node)
            // What is merged into a folder hides nothing that is there.
            && (change != Change::Tree || self.disk.kind(real).is_none() && !self.is_surely_folder(target, state))
        {
            self.disk.put(real, node);
        }
    }
}
