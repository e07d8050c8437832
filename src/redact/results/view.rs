//! What a call's output shows, as its effects tell.

use super::patches::is_named_patch;
use crate::{
    effects::{Access, Action, Effects, Place},
    paths,
    settings::Scope,
};

const MOST_PLACES: usize = 16;
const GIT_LISTINGS: [&str; 5] = ["status", "ls-files", "ls-tree", "clean", "check-ignore"];
const GIT_HISTORY: [&str; 8] = ["log", "show", "diff", "grep", "cat-file", "archive", "format-patch", "stash"];

#[derive(Clone, Debug, Default)]
pub struct View {
    /// The folders that relative paths in the output may start from, the likeliest first.
    pub bases: Vec<String>,
    /// Files whose contents may be printed.
    pub read: Vec<String>,
    /// Folders from whose files any line may be printed.
    pub searched: Vec<String>,
    pub lists: bool,
    pub may_diff: bool,
    /// Search hits come without their file's name, as from `grep -h`.
    pub omits_names: bool,
    /// Search hits are parts of lines, as from `grep -o`.
    pub shows_parts: bool,
    /// Changed lines are not marked at their start, as with `git diff --word-diff`.
    pub diffs_words: bool,
    /// Lines may be from hidden files as they once were, out of git's history, an archive or a patch.
    pub shows_past: bool,
    /// Each line has a number, so none can be dropped.
    pub keeps_lines: bool,
}

impl View {
    pub fn of(effects: &Effects, scope: &Scope) -> Self {
        let mut view = Self::default();
        for action in effects.actions() {
            match action {
                Action::Read { place: Place::Path { real, .. }, access: Access::Contents } => add(&mut view.read, real),
                // `find . -exec cat {} +` prints files that it was not given by name, as a search does.
                Action::Read { place, access: Access::Search | Access::Contents } => {
                    view.may_diff = true;
                    view.add_bases(place, scope);
                    view.add_searched(place.bound().unwrap_or(&scope.workspace));
                }
                Action::Read { place, access: Access::List } => {
                    view.lists = true;
                    view.add_bases(place, scope);
                }
                Action::Git(git) => {
                    view.may_diff = true;
                    view.lists |= git.subcommand.as_deref().is_some_and(|name| GIT_LISTINGS.contains(&name));
                    view.shows_past |= git.subcommand.as_deref().is_some_and(|name| GIT_HISTORY.contains(&name));
                }
                Action::RunCode { .. } => view.may_diff = true,
                _ => {}
            }
        }
        if !view.bases.contains(&scope.workspace) {
            view.bases.push(scope.workspace.clone());
        }
        for step in &effects.steps {
            if prints_archive(&step.words) {
                (view.shows_past, view.may_diff) = (true, true);
                view.add_searched(&scope.workspace);
                // The archive holds the very lines that are to be withheld.
                view.read.clear();
            }
            let searches = step.words.iter().any(|word| word.ends_with("grep") || word == "rg");
            for word in &step.words {
                let letters =
                    word.strip_prefix('-').filter(|rest| searches && !rest.starts_with('-')).unwrap_or_default();
                view.omits_names |= letters.contains('h') || word == "--no-filename";
                view.shows_parts |= letters.contains('o') || word == "--only-matching";
                view.diffs_words |= word.starts_with("--word-diff") || word.starts_with("--color-words");
            }
        }
        view.with_patches()
    }

    /// For the numbered lines of the files that were read.
    pub fn numbered(&self) -> Self {
        Self { read: self.read.clone(), bases: self.bases.clone(), keeps_lines: true, ..Self::default() }.with_patches()
    }

    fn with_patches(mut self) -> Self {
        if self.read.iter().any(|path| is_named_patch(path)) {
            (self.shows_past, self.may_diff) = (true, true);
        }
        self
    }

    /// For output whose command is not known.
    pub fn cautious(scope: &Scope) -> Self {
        let workspace = vec![scope.workspace.clone()];
        Self { bases: workspace.clone(), searched: workspace, may_diff: true, ..Self::default() }
    }

    pub fn may_show_hidden(&self) -> bool {
        self.lists || self.may_diff
    }

    /// The command may have changed to any folder between the workspace and the place.
    fn add_bases(&mut self, place: &Place, scope: &Scope) {
        let Some(dir) = place.bound() else { return };
        add(&mut self.bases, dir);
        for above in paths::ancestors(dir).take_while(|above| paths::is_within(above, &scope.workspace)) {
            add(&mut self.bases, above);
        }
    }

    /// None is left out. Past the limit, the last grows to hold the rest.
    fn add_searched(&mut self, dir: &str) {
        if self.searched.iter().any(|known| paths::is_within(dir, known)) {
            return;
        }
        let last = if self.searched.len() < MOST_PLACES { None } else { self.searched.pop() };
        let common = paths::ancestors(dir).find(|above| last.as_ref().is_none_or(|last| paths::is_within(last, above)));
        self.searched.extend(common.map(String::from));
    }
}

fn prints_archive(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let is_to_stdout = |word: &String| word == "--to-stdout" || word.contains('O') && !word.contains(['.', '/']);
    match paths::name(program) {
        "tar" | "bsdtar" => arguments.iter().any(is_to_stdout),
        "unzip" => arguments.iter().any(|word| word == "-p" || word == "-c"),
        _ => false,
    }
}

fn add(places: &mut Vec<String>, place: &str) {
    if places.len() < MOST_PLACES && places.iter().all(|known| known != place) {
        places.push(place.into());
    }
}
