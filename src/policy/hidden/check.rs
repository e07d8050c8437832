//! Objects to a call that would show, copy or change something hidden.

use super::{Cause, Hidden};
use crate::{
    effects::{Access, Action, Call, Change, Doubt, Effect, Effects, Place},
    paths::{self, glob},
    policy::{Objection, Policy, Rule, objection::quote},
};

/// Names that a selector such as `.e*` or `id_*` is plainly after.
const SOUGHT_NAMES: &[&str] =
    &[".env", ".env.local", ".npmrc", ".netrc", ".pgpass", ".git-credentials", "id_rsa", "id_ed25519"];

const MOST_EARLIER_EFFECTS: usize = 1000;

const WITHOUT_THE_SCRIPT: &str =
    "Read that script, and run the commands that you need from it directly, with stand-in values in variables.";

pub fn check(policy: &Policy, call: &Call, effects: &Effects) -> Option<Objection> {
    effects.list.iter().find_map(|effect| {
        let is_in_script = effect.source.as_ref().is_some_and(|source| source.file.is_some());
        let objection = match &effect.action {
            Action::Read { place, access: Access::Load } if is_in_script => {
                let finds_nothing = || is_missing(policy, place) || is_masked(policy, call, effects, place);
                let objection = read(policy, place, Access::Load).filter(|_| !finds_nothing());
                objection.map(|objection| objection.advise(WITHOUT_THE_SCRIPT))
            }
            Action::Read { place, access } => read(policy, place, *access),
            Action::Write { place, change } => {
                write(policy, call, effect, place, *change).filter(|_| !is_cleared(policy, effects, effect, place))
            }
            Action::Unknown { doubt: Doubt::Program, .. } => operands(policy, &effects.steps.get(effect.step?)?.words),
            _ => None,
        };
        Some(objection?.at(effect))
    })
}

/// Whether the sandbox is sure to keep this dotenv file shut. The code then does as it does where there is none.
/// A persistent shell has only the masks that it started with, and those in what is not scanned may be left out.
fn is_masked(policy: &Policy, call: &Call, effects: &Effects, place: &Place) -> bool {
    let Place::Path { real, .. } = place else { return false };
    let Policy { scope, files, .. } = *policy;
    let is_scanned = |dir: &str| {
        !matches!(paths::name(dir), "node_modules" | "site-packages" | "__pycache__" | ".git")
            && !scope.disposable.names(dir)
            && !files.exists(&paths::join(dir, "CACHEDIR.TAG"))
    };
    let mut folders = paths::ancestors(real).skip(1).take_while(|dir| *dir != scope.workspace);
    policy.proven.masks
        && call.shell.is_none()
        && effects.runs_code()
        && paths::is_dotenv(real)
        && paths::is_within(real, &scope.workspace)
        && folders.all(|dir| scope.protected_root(dir).is_some() && is_scanned(dir))
}

/// Scripts name dotenv files that only some checkouts have.
fn is_missing(policy: &Policy, place: &Place) -> bool {
    let Place::Path { real, .. } = place else { return false };
    paths::is_dotenv(real) && paths::is_within(real, &policy.scope.workspace) && !policy.files.exists(real)
}

fn read(policy: &Policy, place: &Place, access: Access) -> Option<Objection> {
    let shows_only_names = matches!(access, Access::Probe | Access::List);
    let found = named(policy, place).or_else(|| if shows_only_names { None } else { selected(policy.hidden, place) });
    let Some((path, cause)) = found else { return enclosed(policy, place, access) };
    match access {
        _ if shows_only_names && cause == Cause::FileName => None,
        Access::Load if policy.hidden.programs_may_read(&path) => None,
        Access::Load => Some(
            objection(policy, "loads", &path, cause)
                .advise("Run it without that file, giving it stand-in values through variables if it needs some.")
                .allowed_by(Some("the file in programsMayRead")),
        ),
        _ => Some(objection(policy, "reads", &path, cause)),
    }
}

fn write(policy: &Policy, call: &Call, effect: &Effect, place: &Place, change: Change) -> Option<Objection> {
    let (path, cause) = named(policy, place)?;
    let exists = || policy.files.exists(&path);
    // A new `.env` holds nothing that the agent did not know, and a sweep of a folder deletes unseen.
    let is_harmless = cause == Cause::FileName && (change == Change::Create || !exists())
        || change == Change::Remove && cause != Cause::Store && effect.matched_by_wildcard(call.command(), &path);
    (!is_harmless).then(|| {
        objection(policy, "changes", &path, cause).advise("Leave it as it is, and tell the user what it should hold.")
    })
}

/// Whether the call has just deleted a folder that holds this hidden file, as a build does with `dist`.
fn is_cleared(policy: &Policy, effects: &Effects, write: &Effect, place: &Place) -> bool {
    let Some((path, Cause::FileName)) = named(policy, place) else { return false };
    let earlier = effects.list.iter().take_while(|effect| !std::ptr::eq(*effect, write)).take(MOST_EARLIER_EFFECTS);
    earlier.map(|effect| &effect.action).any(|action| {
        matches!(action, Action::Write { place: Place::Path { real, .. }, change: Change::Remove } if *real != path && paths::is_within(&path, real))
    })
}

/// What a program that is not in the table does with its arguments is anyone's guess.
fn operands(policy: &Policy, words: &[String]) -> Option<Objection> {
    let operands =
        words.iter().skip(1).filter_map(|word| word.rsplit('=').next()).filter(|word| !word.contains([' ', '\n']));
    operands.map(|word| policy.scope.absolute(word)).find_map(|path| read(policy, &Place::real(path), Access::Load))
}

/// The hidden path that the place is, or lies in.
fn named(policy: &Policy, place: &Place) -> Option<(String, Cause)> {
    let hidden = |path: &String| Some((path.clone(), policy.hidden.cause_on_disk(path, policy.files)?));
    match place {
        Place::Path { named, real } if named == real => hidden(real),
        Place::Path { named, real } => hidden(real).or_else(|| hidden(named)),
        Place::Within { dir, .. } => hidden(dir).filter(|(_, cause)| *cause != Cause::FileName),
        Place::Unknown { .. } => None,
    }
}

/// A selector that is after hidden files (`*.env`, `.env*`), as against one that may merely meet some (`*`, `*.local`).
fn selected(hidden: &Hidden, place: &Place) -> Option<(String, Cause)> {
    let (dir, pattern) = match place {
        Place::Path { .. } => return None,
        Place::Within { dir, name } => (dir.as_str(), name.as_deref()?),
        Place::Unknown { name, .. } => ("/", name.as_deref()?),
    };
    let is_pointed = pattern.find(['*', '?', '[']).unwrap_or(pattern.len()) >= 2;
    let sought =
        SOUGHT_NAMES.iter().filter(|name| is_pointed && glob::matches(pattern, name)).map(|name| name.to_string());
    let mut names = [pattern.replace('*', ""), pattern.replace('*', "x")].into_iter().chain(sought);
    names.find_map(|name| hidden.cause(&paths::join(dir, &name))).map(|cause| (paths::join(dir, pattern), cause))
}

/// A hidden subtree is known by its path, so a copy of it elsewhere would not be hidden. A search of the
/// workspace is filtered afterwards, but that cannot be done for all of a home folder.
fn enclosed(policy: &Policy, place: &Place, access: Access) -> Option<Objection> {
    let Policy { scope, hidden, files, .. } = policy;
    let dir = match place {
        Place::Path { real, .. } if matches!(access, Access::Search | Access::CopyTree) => real,
        Place::Within { dir, name: None } if !matches!(access, Access::Probe | Access::List) => dir,
        _ => return None,
    };
    let is_filtered =
        access != Access::CopyTree && scope.protected_root(dir).is_some() && !scope.contains(dir, &scope.home);
    let is_there = |tree: &str| scope.contains(dir, tree) && files.exists(tree);
    let tree = hidden.trees.iter().find(|tree| !is_filtered && is_there(&tree.path))?;
    Some(
        objection(policy, "takes in", &tree.path, tree.cause)
            .advise("Name the folders that you need, leaving that one out."),
    )
}

fn objection(policy: &Policy, verb: &str, path: &str, cause: Cause) -> Objection {
    let (why, setting) = match cause {
        Cause::HiddenPaths => ("the user has hidden", Some("take it out of hiddenPaths")),
        Cause::Store => ("belongs to the guard's store", None),
        Cause::DenyReadPaths => ("is where credentials are kept", Some("a denyReadPaths list without it")),
        Cause::FolderName | Cause::FileName => ("is hidden because it may hold secrets", Some("the path in allow")),
    };
    let fault = format!("{verb} {}, which {why}", quote(&policy.scope.display(path)));
    let objection = Objection::new(Rule::HiddenPath, fault).allowed_by(setting);
    if cause == Cause::FileName {
        objection
    } else {
        objection.advise("Work without it, and tell the user if the task needs it.")
    }
}
