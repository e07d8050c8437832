//! Writes into a folder under names that the call does not give, which links there can carry out of it.

use serde::{Deserialize, Serialize};

use super::{keep::Keep, plan::is_device};
use crate::{
    effects::{Access, Action, Change, Effect, Effects, Place},
    paths::{self, glob},
    ports::FileKind,
    store::{Error, ErrorKind, Reach, Result, State, Target, path},
};

/// How much of what a link leads to is saved on the chance that it is written.
const MOST_BYTES: u64 = 64 << 20;
/// What a path counts for besides its contents, which keeps their number to about 2,000.
const BYTES_FOR_PATH: u64 = 32 << 10;

/// How many merges of one call, and sources of one merge, are looked into.
pub const MOST_STUDIED: usize = 64;

const MANNERS: &[(&str, Option<Manner>)] = &[
    ("chgrp chmod chown git mv patch", None),
    ("cp", Some(Manner::Copy)),
    ("7z 7za 7zz bsdtar cpio ditto gtar jar pax rsync tar unrar unzip", Some(Manner::Unpack)),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Merge {
    dir: String,
    /// A glob that the names match, if that much is known.
    name: Option<String>,
    /// The folders whose files it gets. Empty if those files are not known beforehand.
    sources: Vec<String>,
    manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
enum Manner {
    /// Writes through whatever has the name of one of its files.
    Copy,
    /// Follows links to files and to folders, or replaces them, depending on its options and its input.
    Unpack,
    /// May follow links to files.
    Other,
}

impl Merge {
    /// `effect` writes through files in the folder `dir`. Code is left out, since it can write anywhere without a link.
    pub(super) fn of(effect: &Effect, dir: &str, name: Option<&str>, effects: &Effects) -> Option<Self> {
        let program = effects.lineage(effect.step).next().and_then(|step| step.words.first());
        let is_program = |names: &str| names.split(' ').any(|name| program.is_some_and(|it| paths::name(it) == name));
        let manner = MANNERS.iter().find(|(names, _)| is_program(names)).map_or(Some(Manner::Other), |row| row.1)?;
        let (mut sources, mut are_settled) = (Vec::new(), true);
        for other in effects.list.iter().filter(|other| other.step == effect.step) {
            match &other.action {
                Action::RunCode { .. } if effect.step.is_some() => return None,
                Action::Read { place: Place::Path { real, .. }, access: Access::CopyTree } => {
                    sources.push(real.clone())
                }
                Action::Read { access: Access::CopyTree, .. } => are_settled = false,
                _ => {}
            }
        }
        are_settled &= sources.len() <= MOST_STUDIED;
        sources.truncate(MOST_STUDIED);
        let touches =
            |written: &str| sources.iter().any(|it| paths::is_within(it, written) || paths::is_within(written, it));
        are_settled &=
            !effects.list.iter().filter(|other| other.step != effect.step).any(|other| match &other.action {
                Action::Write { place, change } => *change != Change::Remove && place.bound().is_none_or(touches),
                action => matches!(action, Action::RunCode { .. }),
            });
        sources.retain(|_| are_settled);
        Some(Self { dir: dir.into(), name: name.map(String::from), sources, manner })
    }
}

impl Keep<'_> {
    /// What the merge may change besides its folder, which has just been scanned. Fails if that cannot be allowed.
    pub(super) fn reached_by(&mut self, merge: &Merge, confined: bool) -> Result<Vec<Target>> {
        let is_certain = merge.manner == Manner::Copy && !merge.sources.is_empty();
        let (mut links, mut files) = (Vec::new(), Vec::new());
        if let Some(node) = self.store.index.get(merge.dir.as_bytes()) {
            node.walk(merge.dir.as_bytes(), &mut |path, entry| match entry.state {
                State::Link { .. } => links.push(path.to_vec()),
                State::File { .. } if is_certain && self.has_other_names(path).is_some() => files.push(path.to_vec()),
                _ => {}
            });
        }
        links.retain(|link| self.may_land_on(link, merge));
        files.retain(|file| self.may_land_on(file, merge));

        let mut targets = self.all_names(&files)?;
        for link in links {
            let Some(path) = self.end_of(&link) else { continue };
            let end = path::text(&path);
            if self.scope.protected_root(&end).is_some() || is_device(&end) {
                continue;
            }
            let is_temp = self.scope.temp_root(&end).is_some();
            let is_folder = self.machine.stat(&path).is_ok_and(|meta| meta.kind == FileKind::Dir);
            if is_certain && !is_temp {
                return Err(self.leads_outside(&link, &end, "Remove the link first, or leave that name out."));
            }
            if confined && !is_temp || is_folder && merge.manner == Manner::Other {
                continue;
            }
            if self.is_small(&path, &mut { MOST_BYTES }) {
                targets.push(Target { path, reach: Reach::Within });
            } else if merge.manner != Manner::Other {
                return Err(self.leads_outside(&link, &end, "Use a new folder, then cp -R from it in another call."));
            }
        }
        Ok(targets)
    }

    /// A source may be poured into the folder, or be put in it under its own name.
    fn may_land_on(&self, path: &[u8], merge: &Merge) -> bool {
        let inside = &path[merge.dir.len()..];
        let has_it = |source: &String| {
            let (above, _) = path::split(source.as_bytes());
            let mut places = [source.as_bytes(), above].into_iter().map(|dir| [dir, inside].concat());
            places.any(|place| path::is_within(&place, source.as_bytes()) && self.machine.stat(&place).is_ok())
        };
        merge.name.as_ref().is_none_or(|name| glob::matches(name, &path::text(path::split(path).1)))
            && (merge.sources.is_empty() || merge.sources.iter().any(has_it))
    }

    fn is_small(&self, path: &[u8], room: &mut u64) -> bool {
        let Ok(meta) = self.machine.stat(path) else { return true };
        let Some(left) = room.checked_sub(meta.size + BYTES_FOR_PATH) else { return false };
        *room = left;
        let names = if meta.kind == FileKind::Dir { self.machine.list(path).unwrap_or_default() } else { Vec::new() };
        names.iter().all(|name| self.is_small(&path::join(path, name), room))
    }

    fn leads_outside(&self, link: &[u8], end: &str, advice: &str) -> Error {
        let (link, end) = (self.display(link), self.scope.display(end));
        let fault = format!("{link} is a link to {end}, outside the protected folders, and could be written through.");
        Error::new(ErrorKind::Unsaved, format!("{fault} {advice}"))
    }
}
