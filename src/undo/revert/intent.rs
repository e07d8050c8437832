//! From a request as it was written to a selection that can only mean one thing.

use super::{
    repository::{git_dir_of, stands_alone},
    select::{Search, Selection},
};
use crate::{
    paths::{self, Follow},
    ports::machine::MachineFiles,
    store::{Error, Kind, Reach, Result, Target, path},
    undo::{Options, Selector, keep::Keep, scan::Pace},
};

impl Keep<'_> {
    /// Brings the history up to date as far as the selector needs, and applies it.
    pub fn select(&mut self, selector: &Selector, options: &Options) -> Result<Selection> {
        self.store.recall(selector.since_ms)?;
        let path = selector.path.as_deref().map(|written| self.real_path(written)).transpose()?;
        let history = &self.store.history;
        let named_or_last = selector.operation.map_or(history.operations.last(), |id| history.get(id));
        let spans_time =
            selector.to.is_some() || selector.turn.is_some() || named_or_last.is_some_and(|last| last.background);
        let bytes = path.as_deref().map(|path| self.bytes_of(path));
        match path.as_ref().map(|path| (path, self.scope.protected_root(path))) {
            Some((path, None)) if options.by_agent => {
                return Err(Error::request(format!("{} is outside the protected folders.", self.scope.display(path))));
            }
            Some((path, Some(_))) => {
                let reach = if self.scope.covers_home() { Reach::Entry } else { Reach::Code };
                self.scan(&[Target { path: self.bytes_of(path), reach }])?;
            }
            None if spans_time => self.refresh()?,
            _ => {}
        }
        self.sweep(Pace::ToTheEnd)?;
        let git_dirs = self.git_dirs();
        let search = Search {
            history: &self.store.history,
            session: selector.session.as_ref(),
            path: bytes.as_deref(),
            force: options.forces(),
            is_in_reach: &|path| !options.by_agent || self.is_protected(path, &git_dirs),
        };
        search.for_undo(selector)
    }

    pub(super) fn check_request(&self, selector: &Selector, selection: &Selection) -> Result<()> {
        let is_empty = selection.changes.is_empty() && selection.shared.is_empty();
        let Some(written) = &selector.path else {
            let turn = selector.turn.filter(|_| is_empty && selection.outside.is_empty());
            return turn.map_or(Ok(()), |turn| Err(Error::request(format!("Turn {turn} has no change left to undo."))));
        };
        let (path, shown) = (self.real_path(written)?, self.scope.display(written));
        match git_dir_of(path.as_bytes(), &self.git_dirs()) {
            Some(dir) if dir.len() < path.len() && !stands_alone(&path.as_bytes()[dir.len()..]) => Err(Error::request(
                format!("{shown} goes back only with the rest of {}. Name that.", self.display(dir)),
            )),
            // Changes between calls that lie deeper are listed, so that they can be named.
            _ if is_empty && selection.outside.iter().all(|change| *change.path == *path.as_bytes()) => {
                Err(Error::request(format!("Among those changes, none to {shown} is left to undo.")))
            }
            _ => Ok(()),
        }
    }

    /// Force finishes what an undo has left half done. But it may be meant for the next operation, if that needs it too.
    pub(super) fn check_force(&mut self, forced: &Selection, unforced: Result<Selection>) -> Result<()> {
        let Some(next) = unforced.ok().filter(|next| next.operations.first() != forced.operations.first()) else {
            return Ok(());
        };
        let next = self.revert(next, Kind::Undo, &Options { dry_run: true, ..Options::default() })?;
        match (forced.operations.first(), next.reverts.first()) {
            (Some(half), Some(other)) if !next.ok => Err(Error::request(format!(
                "Operations {half} and {other} both have conflicts. Name the one to force, as in `undo {other} --force`."
            ))),
            _ => Ok(()),
        }
    }

    /// A call may have put a link in a folder's place, so links are followed only until the history knows the path.
    fn real_path(&self, written: &str) -> Result<String> {
        let absolute = self.scope.absolute(written);
        let resolve = |follow| paths::resolve(&MachineFiles(self.machine), &self.scope.workspace, &absolute, follow);
        let is_known = |path: &String| {
            self.store.history.changes.iter().any(|change| path::is_within(&change.path, path.as_bytes()))
        };
        let known = [Some(absolute.clone()), resolve(Follow::Parents)].into_iter().flatten().find(is_known);
        known
            .or_else(|| resolve(Follow::All))
            .ok_or_else(|| Error::request(format!("{written} leads into a loop of links.")))
    }

    /// A name that is not UTF-8 is given as the log shows it, or arrives with U+FFFD in place of those bytes.
    fn bytes_of(&self, written: &str) -> Vec<u8> {
        let changes = self.store.history.changes.iter().rev().filter(|change| str::from_utf8(&change.path).is_err());
        let mut known = changes.flat_map(|change| [&*change.path].into_iter().chain(path::parents(&change.path)));
        let found = known.find(|path| path::text(path) == written || String::from_utf8_lossy(path) == written);
        found.filter(|_| self.machine.stat(written.as_bytes()).is_err()).unwrap_or(written.as_bytes()).to_vec()
    }
}
