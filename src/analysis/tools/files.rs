//! The tools that read, write and search files. None of them expands `~`.

use super::{Tool, effect, of};
use crate::{
    effects::{Access, Action, Change, Effects, Place, WrittenText},
    paths::{self, Follow, glob},
};

/// More alternatives than this in a selector are searched unread, and the result is filtered.
const MOST_ALTERNATIVES: usize = 64;

impl Tool<'_> {
    pub(super) fn read(&self, path: &str) -> Result<Effects, String> {
        Ok(of([Action::Read { place: self.place(path), access: Access::Contents }]))
    }

    /// The host writes beside the real file and renames, and its result holds what was there before.
    pub(super) fn write(&self, path: &str, text: &str, replaces: Option<&str>) -> Result<Effects, String> {
        let place = self.place(path);
        let real = place.bound().unwrap_or(path).to_owned();
        let mut effects = of([
            Action::Read { place: place.clone(), access: Access::Contents },
            Action::Write { place, change: Change::Replace },
        ]);
        // Only so can the tool reach a protected folder other than the workspace, and it runs no code.
        if self.leaves_sandbox()? && self.scope.contains(&self.scope.workspace, &real) {
            effects.list.push(effect(Action::LeaveSandbox));
        }
        effects.texts.push(WrittenText { path: real, text: text.into(), replaces: replaces.map(String::from) });
        Ok(effects)
    }

    pub(super) fn search(&self, access: Access, selector: Option<&str>) -> Result<Effects, String> {
        let (named, real) = self.kernel_path(self.arguments.optional_path("path")?.unwrap_or("."));
        let selectors = selector.filter(|selector| !selector.starts_with('!')).map(alternatives).unwrap_or_default();
        let selected = selectors.iter().map(|selector| {
            let mut names: Vec<&str> = selector.split('/').collect();
            let name = names.pop().map(String::from);
            names.retain(|name| !glob::is_pattern(name));
            Action::Read {
                place: Place::Within { dir: paths::join(&real, &names.join("/")), name },
                access: Access::Search,
            }
        });
        let root = Action::Read { place: Place::Path { named, real: real.clone() }, access };
        Ok(of([root].into_iter().chain(selected)))
    }

    /// The host takes `..` out of a path before it follows links.
    pub(super) fn place(&self, path: &str) -> Place {
        let (named, real) = self.kernel_path(&paths::join(&self.scope.workspace, path));
        Place::Path { named, real }
    }

    /// A path as named, and where a program that is handed it ends up. In a loop of links that is nowhere.
    pub(super) fn kernel_path(&self, path: &str) -> (String, String) {
        let workspace = &self.scope.workspace;
        let whole = if path.starts_with('/') { path.to_owned() } else { format!("{workspace}/{path}") };
        let named = paths::join(workspace, path);
        let real = paths::resolve(self.files, workspace, &whole, Follow::All).unwrap_or_else(|| named.clone());
        (named, real)
    }
}

/// `*.{ts,env}` as `*.ts` and `*.env`. ripgrep does not nest braces.
fn alternatives(selector: &str) -> Vec<String> {
    let mut expanded = vec![String::new()];
    for (index, piece) in selector.split(['{', '}']).take(MOST_ALTERNATIVES).enumerate() {
        let choices: Vec<&str> = if index % 2 == 1 { piece.split(',').collect() } else { vec![piece] };
        let longer = expanded.iter().flat_map(|head| choices.iter().map(move |choice| format!("{head}{choice}")));
        expanded = longer.take(MOST_ALTERNATIVES).collect();
    }
    expanded
}
