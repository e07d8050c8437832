//! Saves what a call may change, or refuses the call.

use rustc_hash::FxHashSet;

use super::{
    Plan,
    keep::Keep,
    scan::{Claim, Region},
};
use crate::{
    ports::FileKind,
    store::{Error, ErrorKind, Gap, Label, Operation, OperationId, Reach, Result, Target, retention},
};

impl Keep<'_> {
    pub fn begin(&mut self, plan: &Plan, label: Label) -> Result<OperationId> {
        let mut targets: Vec<_> =
            plan.saves.iter().map(|save| Target { path: save.path.clone().into(), reach: save.reach }).collect();
        for save in plan.saves.iter().filter(|save| save.in_place) {
            targets.extend(self.other_names(save.path.as_bytes())?);
        }
        self.scan(&targets)?;
        let mut gaps = self.gaps_in(&targets);
        if self.make_room_for(&gaps)? {
            self.scan(&targets)?;
            gaps = self.gaps_in(&targets);
        }
        if let Some((path, gap)) = self.intolerable(gaps, &targets, plan)? {
            let advice = match gap {
                Gap::TooLarge => "Raise storeBudgetMb, or list it in disposablePaths if it need not be kept.",
                Gap::Unstable => "Stop whatever writes to it, and try again.",
                _ => "Leave it out of the command.",
            };
            let path = self.display(&path);
            let message = format!("{path} {}, so a change to it could not be undone. {advice}", gap.describe());
            return Err(Error::new(ErrorKind::Unsaved, message));
        }
        self.start(Operation { label, background: plan.background, ..Operation::default() }, targets)
    }

    /// All names of the file at `path`, if it has several.
    fn other_names(&mut self, path: &[u8]) -> Result<Vec<Target>> {
        let meta = self.machine.stat(path).ok();
        let Some(meta) = meta.filter(|meta| meta.kind == FileKind::File && meta.links > 1) else {
            return Ok(Vec::new());
        };
        let mut targets = self.everything(Reach::Within);
        targets.push(Target { path: path.into(), reach: Reach::Entry });
        self.scan(&targets)?;
        let mut names = Vec::new();
        self.store.index.walk(b"", &mut |other, entry| {
            if entry.stamp.inode == meta.inode && self.machine.stat(other) == Ok(meta) {
                names.push(Target { path: other.into(), reach: Reach::Entry });
            }
        });
        let is_disposable = self.store.index.state_at(path).blob().is_none();
        if names.len() >= meta.links as usize || is_disposable && names.is_empty() {
            return Ok(names);
        }
        let message = format!(
            "{} is a hard link to a file outside the protected folders, which a write in place would change too. \
             Replace the file instead: write a new one, and move it over this name.",
            self.display(path)
        );
        Err(Error::new(ErrorKind::Unsaved, message))
    }

    fn gaps_in(&self, targets: &[Target]) -> Vec<(Vec<u8>, Gap)> {
        let region = Region::new(targets, self.scope.ignores_case);
        let mut gaps = self.notable().gaps;
        gaps.retain(|(path, gap)| {
            !matches!(gap, Gap::Disposable | Gap::Special) && region.claim(path) > Some(Claim::OnTheWay)
        });
        gaps
    }

    fn make_room_for(&mut self, gaps: &[(Vec<u8>, Gap)]) -> Result<bool> {
        let too_large = gaps.iter().filter(|(_, gap)| *gap == Gap::TooLarge);
        let sizes = too_large.filter_map(|(path, _)| self.store.index.entry_at(path)).map(|entry| entry.stamp.size);
        let sizes: Vec<u64> = sizes.filter(|&size| size <= retention::high_water(self.scope)).collect();
        sizes.iter().min().map_or(Ok(false), |&least| self.make_room(sizes.iter().sum(), least))
    }

    /// What a call names has to be saved. Of what it only might touch, an unreadable file is no reason to stop every
    /// test run, and one that is too large is none if the kernel keeps code from it, or git ignores it.
    fn intolerable(
        &self,
        gaps: Vec<(Vec<u8>, Gap)>,
        targets: &[Target],
        plan: &Plan,
    ) -> Result<Option<(Vec<u8>, Gap)>> {
        if gaps.is_empty() {
            return Ok(None);
        }
        let [trees, named, within] = [Reach::Tree, Reach::Entry, Reach::Within].map(|reach| {
            let targets: Vec<_> = targets.iter().filter(|target| target.reach == reach).cloned().collect();
            Region::new(&targets, self.scope.ignores_case)
        });
        let too_large: FxHashSet<&[u8]> =
            gaps.iter().filter(|(_, gap)| *gap == Gap::TooLarge).map(|(path, _)| &path[..]).collect();
        let asks_git = !plan.opaque && !too_large.is_empty();
        let ignored =
            if asks_git { self.store.git.ignored(&self.scope.protected, &too_large)? } else { FxHashSet::default() };
        Ok(gaps.into_iter().find(|(path, gap)| {
            let is_in = |region: &Region| region.claim(path) > Some(Claim::OnTheWay);
            let is_spared = if plan.opaque { plan.confined } else { ignored.contains(path) };
            is_in(&trees)
                || is_in(&named) && !self.store.index.state_at(path).is_dir()
                || *gap == Gap::TooLarge && (!is_spared || is_in(&within))
        }))
    }
}
