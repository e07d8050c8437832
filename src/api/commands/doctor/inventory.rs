//! How much lies in the protected folders, and which of it is hidden.

use serde::Serialize;

use crate::{api::keeper::Keeper, paths, ports::FileKind, settings::RECORDS_FOLDER, undo::looks_like_cache};

#[derive(Default, Serialize)]
pub struct Inventory {
    pub files: usize,
    pub bytes: u64,
    /// Files and outermost folders, as people write them.
    pub hidden: Vec<String>,
}

pub fn take(keeper: &Keeper) -> Inventory {
    let (scope, files) = (keeper.scope(), keeper.files());
    let mut inventory = Inventory::default();
    // A whole home folder is never saved at once, and would take minutes to walk.
    let roots = scope.protected.iter().filter(|root| !paths::is_within(&scope.home, root));
    let mut pending: Vec<(String, bool)> = roots.map(|root| (root.clone(), false)).collect();
    while let Some((dir, is_unlisted)) = pending.pop() {
        for name in keeper.machine.list(dir.as_bytes()).unwrap_or_default() {
            let Ok(meta) = keeper.machine.stat(&[dir.as_bytes(), b"/", &name].concat()) else { continue };
            let name = String::from_utf8_lossy(&name);
            let path = paths::join(&dir, &name);
            let is_hidden = !is_unlisted && keeper.guard.hidden.covers(&path, files);
            inventory.hidden.extend(is_hidden.then(|| scope.display(&path)));
            match meta.kind {
                _ if scope.disposable.names(&path) => {}
                FileKind::Dir if looks_like_cache(&path, scope, files) => {}
                FileKind::Dir if name == RECORDS_FOLDER || path == scope.store_dir => {}
                FileKind::Dir => {
                    pending.push((path, is_unlisted || is_hidden || matches!(&*name, ".git" | "node_modules")))
                }
                _ => (inventory.files, inventory.bytes) = (inventory.files + 1, inventory.bytes + meta.size),
            }
        }
    }
    inventory.hidden.sort_unstable();
    inventory
}
