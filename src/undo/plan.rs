//! What has to be saved before a call, worked out from its effects.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::outward::{MOST_STUDIED, Merge};
use crate::{
    analysis::git::git_dirs,
    effects::{Action, Change, Connection, Effect, Effects, Place, Purpose},
    paths,
    ports::{FileKind, Files},
    settings::Scope,
    store::Reach,
};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Plan {
    pub saves: Vec<Save>,
    pub merges: Vec<Merge>,
    /// Something may go on writing after the call has returned.
    pub background: bool,
    /// Code runs. If none does, it is git that reaches for what is not named.
    pub opaque: bool,
    /// The kernel will keep code from changing what is too large to save, so that is no reason to deny the call.
    pub confined: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Save {
    pub path: String,
    pub reach: Reach,
    /// Files there are written through, so what they are linked to changes too.
    pub in_place: bool,
}

impl Plan {
    pub fn new(effects: &Effects, scope: &Scope, files: &dyn Files) -> Self {
        // Git leaves ignored folders alone, and so installed dependencies, unless it is asked to clear them away.
        let sparing_steps: FxHashSet<usize> = (effects.list.iter())
            .filter(|effect| match &effect.action {
                Action::Git(git) => !matches!(git.subcommand.as_deref(), Some("clean" | "stash" | "rm" | "mv")),
                _ => false,
            })
            .filter_map(|effect| effect.step)
            .collect();
        let steps = effects.steps.iter().enumerate();
        let detours: FxHashSet<usize> = steps.filter(|(_, step)| makes_detour(&step.words)).map(|(at, _)| at).collect();
        let mut saves = Saves::default();
        let (mut anywhere, mut strays) = (false, false);
        let mut merges = Vec::new();
        let mut merge = |effect: &Effect, dir: &str, name: Option<&str>| {
            // Each takes a pass over the effects. Past that many, nothing is known of it but its folder.
            let (name, studied) =
                if merges.len() < MOST_STUDIED { (name, effects) } else { (None, &Effects::default()) };
            merges.push(Merge::of(effect, dir, name, studied));
        };
        let mut moves = FxHashMap::default();
        for (position, effect) in effects.list.iter().enumerate() {
            let sparing = effect.step.is_some_and(|step| sparing_steps.contains(&step));
            match &effect.action {
                Action::Write { place: Place::Path { real, .. }, change } if !is_device(real) => {
                    let reach = match change {
                        Change::Remove | Change::Tree if sparing => Reach::Code,
                        Change::Remove | Change::Tree => Reach::Tree,
                        _ => Reach::Entry,
                    };
                    let in_place = writes_through(real, *change, files);
                    saves.add_bounded(real, reach, in_place, scope);
                    if let Some(dir) = folder_of_unspelt(real).filter(|_| *change != Change::Remove) {
                        merge(effect, dir, None);
                    } else if in_place && reach == Reach::Tree {
                        merge(effect, real, None);
                    }
                    // The file may have other names, which can only be looked for where it is before the call.
                    if let Some(origin) = origin_of(real, &moves).filter(|_| in_place) {
                        saves.add_bounded(&origin, reach, true, scope);
                    }
                    if let Some(source) = moved_by(&effects.list[position..]) {
                        moves.insert(real.as_str(), origin_of(source, &moves).unwrap_or_else(|| source.into()));
                    }
                    strays |= effect.step.is_some_and(|step| detours.contains(&step));
                }
                Action::Write { place: Place::Within { dir, name }, change } => {
                    let reach = if sparing { Reach::Code } else { Reach::Within };
                    let in_place = writes_through(dir, *change, files);
                    saves.add_bounded(dir, reach, in_place, scope);
                    if in_place && !sparing {
                        merge(effect, dir, name.as_deref());
                    }
                }
                // A client that the settings let through, such as `terraform` or `docker`, may write here too.
                Action::Network(Connection { host: None, purpose: Purpose::Request | Purpose::Install, .. })
                | Action::System { .. }
                | Action::Write { place: Place::Unknown { .. }, .. }
                | Action::RunCode { .. }
                | Action::Unknown { .. } => {
                    anywhere = true;
                }
                _ => {}
            }
        }
        if (anywhere || strays) && !scope.covers_home() {
            roots(scope, files).iter().for_each(|root| saves.add(root, Reach::Code, false));
        }
        let mut seen = FxHashSet::default();
        let merges = merges.into_iter().flatten().filter(|merge| seen.insert(merge.clone())).collect();
        Self { saves: saves.list, merges, background: effects.background, opaque: anywhere, confined: false }
    }

    /// Whether the call changes nothing that undo keeps.
    pub fn is_empty(&self) -> bool {
        self.saves.is_empty()
    }

    /// What would be saved, a phrase for each target.
    pub fn describe(&self, scope: &Scope) -> Vec<String> {
        let describe = |save: &Save| match (save.reach, scope.display(&save.path)) {
            (Reach::Entry | Reach::Tree, path) if path != "." => path,
            (_, path) if path == "." => "the whole workspace".into(),
            (_, path) => format!("everything in {path}"),
        };
        self.saves.iter().map(describe).collect()
    }
}

/// The folders that are checkpointed whole: the protected ones, and the git directories outside them.
pub(super) fn roots(scope: &Scope, files: &dyn Files) -> Vec<String> {
    let outside = git_dirs(scope, files).into_iter().filter(|dir| scope.protected_root(dir).is_none());
    scope.protected.iter().cloned().chain(outside).collect()
}

fn writes_through(path: &str, change: Change, files: &dyn Files) -> bool {
    matches!(change, Change::InPlace | Change::Create)
        || change == Change::Tree && files.stat(path).is_some_and(|found| found.kind == FileKind::Dir)
}

/// Analysis works on text, so of a name that is not UTF-8 only the folder is known.
fn folder_of_unspelt(path: &str) -> Option<&str> {
    paths::parent(&path[..path.find(char::REPLACEMENT_CHARACTER)? + 3])
}

/// The source, if the effects start as those of a move end: with a write to the new name, and the removal of the old.
fn moved_by(effects: &[Effect]) -> Option<&str> {
    match (
        &effects.first()?.action,
        effects.get(1).filter(|next| next.step == effects[0].step).map(|next| &next.action)?,
    ) {
        (
            Action::Write { change: Change::Replace | Change::Tree, .. },
            Action::Write { place: Place::Path { real, .. }, change: Change::Remove },
        ) => Some(real),
        _ => None,
    }
}

/// Where `path` was before `moves`, which have the source for each destination.
fn origin_of(path: &str, moves: &FxHashMap<&str, String>) -> Option<String> {
    paths::ancestors(path).find_map(|above| Some(format!("{}{}", moves.get(above)?, &path[above.len()..])))
}

/// `mkdir -p a/../b` also makes `a`, of which the effects say nothing.
fn makes_detour(words: &[String]) -> bool {
    let climbs_back =
        |word: &String| word.split('/').skip_while(|name| matches!(*name, "." | "..")).any(|name| name == "..");
    words.first().is_some_and(|program| matches!(paths::name(program), "mkdir" | "install"))
        && words.iter().any(climbs_back)
}

pub(super) fn is_device(path: &str) -> bool {
    paths::is_within(path, "/dev") && !paths::is_within(path, "/dev/shm") || paths::is_within(path, "/proc")
}

#[derive(Default)]
struct Saves {
    list: Vec<Save>,
    positions: FxHashMap<String, usize>,
}

impl Saves {
    fn add(&mut self, path: &str, reach: Reach, in_place: bool) {
        let position = *self.positions.entry(path.into()).or_insert(self.list.len());
        match self.list.get_mut(position) {
            Some(save) => (save.reach, save.in_place) = (save.reach.max(reach), save.in_place || in_place),
            None => self.list.push(Save { path: path.into(), reach, in_place }),
        }
    }

    fn add_bounded(&mut self, path: &str, reach: Reach, in_place: bool, scope: &Scope) {
        if let Some(dir) = folder_of_unspelt(path) {
            return self.add_bounded(dir, Reach::Within, true, scope);
        }
        // A temp folder as a whole is other programs' too, and so is whatever lies above the protected folders.
        let is_shared = scope.temp_dirs.iter().any(|temp| paths::is_within(temp, path));
        if reach == Reach::Entry || !is_shared || scope.protected_root(path).is_some() {
            return self.add(path, reach, in_place);
        }
        for root in scope.protected.iter().filter(|root| paths::is_within(root, path)) {
            self.add(root, reach.min(Reach::Within), false);
        }
    }
}
