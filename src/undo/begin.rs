//! Saves what a call may change, or refuses the call.

use rustc_hash::FxHashSet;

use super::{
    Plan,
    allowance::Allowance,
    keep::Keep,
    scan::{Claim, Pace, Region, TICK_MS},
};
use crate::{
    ports::machine::FaultKind,
    store::{Error, ErrorKind, Gap, Label, Operation, OperationId, Reach, Result, Target, path, retention},
};

impl Keep<'_> {
    pub fn begin(&mut self, plan: &Plan, label: Label, allowance: &mut Allowance) -> Result<OperationId> {
        let asked_ms = self.machine.now_ms();
        let mut targets: Vec<_> =
            plan.saves.iter().map(|save| Target { path: save.path.clone().into(), reach: save.reach }).collect();
        for save in plan.saves.iter().filter(|save| save.in_place) {
            targets.extend(self.linked_to(save)?);
        }
        self.claim_missing(&mut targets);
        self.scan(&targets)?;
        let named = targets.len();
        for merge in &plan.merges {
            targets.extend(self.reached_by(merge, plan.confined)?);
        }
        if targets.len() > named {
            self.scan(&targets[named..])?;
        }
        // A person may have edited a dependency that the call is about to overwrite.
        let has_deferred = !self.store.history.deferred.is_empty();
        let scanned_ms = self.machine.now_ms();
        if has_deferred && targets.iter().any(|target| target.reach == Reach::Code) && allowance.is_left(scanned_ms) {
            self.sweep(Pace::ToTheEnd)?;
            allowance.spend(scanned_ms, self.machine.now_ms().saturating_sub(scanned_ms + TICK_MS));
        }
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
        // Only its time tells whose a change to dependencies is, so the tick of the last one has to be over.
        if plan.opaque && has_deferred {
            let passed_ms = self.machine.now_ms().saturating_sub(asked_ms);
            self.machine.sleep((TICK_MS + 1).saturating_sub(passed_ms) as _);
        }
        self.start(Operation { label, background: plan.background, ..Operation::default() }, targets)
    }

    /// Whatever appears at or below a name that a call has to create is its doing, as when `mv a/ b/` only renames.
    fn claim_missing(&self, targets: &mut Vec<Target>) {
        let is_missing = |path: &&[u8]| self.machine.stat(path).is_err_and(|fault| fault.kind == FaultKind::Missing);
        let mut folders = Vec::new();
        for target in targets.iter_mut().filter(|target| target.reach != Reach::Code && is_missing(&&target.path[..])) {
            target.reach = Reach::Tree;
            let topmost = path::parents(&target.path).take_while(is_missing).last();
            folders.extend(topmost.map(|dir| Target { path: dir.into(), reach: Reach::Tree }));
        }
        folders.dedup();
        targets.append(&mut folders);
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
