//! Keeps toolchains working: their settings and programs stay readable, and their caches writable.

use super::{Exposure, Layout, Planner, Profile};
use crate::{
    paths::{self, Follow},
    programs::{self, ToolFiles},
    settings::Platform,
};

/// Variables that move a folder in which tools keep their caches.
const MOVED_BY: &[(&str, &str)] = &[
    ("~/.cache/", "XDG_CACHE_HOME"),
    ("~/.local/share/", "XDG_DATA_HOME"),
    ("~/.cargo/", "CARGO_HOME"),
    ("~/go/", "GOPATH"),
];

/// Caches that a tool cannot run without: the variable that names it, and its usual place on Linux and on macOS.
const INDISPENSABLE: &[(&str, [&str; 2])] = &[
    ("GOCACHE", ["~/.cache/go-build", "~/Library/Caches/go-build"]),
    ("UV_CACHE_DIR", ["~/.cache/uv", "~/.cache/uv"]),
    ("npm_config_cache", ["~/.npm", "~/.npm"]),
    ("DENO_DIR", ["~/.cache/deno", "~/Library/Caches/deno"]),
    ("ZIG_GLOBAL_CACHE_DIR", ["~/.cache/zig", "~/.cache/zig"]),
    ("CCACHE_DIR", ["~/.cache/ccache", "~/Library/Caches/ccache"]),
];

/// What is kept below `/run` although it is no socket: NixOS's system and drivers, and removable disks.
const KEPT_IN_RUN: [&str; 3] = ["/run/current-system", "/run/opengl-driver", "/run/media"];

impl Planner<'_> {
    pub(super) fn open_for_tools(&self, layout: &mut Layout, profile: &mut Profile) {
        let Self { scope, needs, .. } = *self;
        let is_mac = scope.platform == Platform::Darwin;
        // Code may start any tool.
        let is_used = |tool: &&ToolFiles| !needs.transparent || needs.tools.iter().any(|used| used == tool.program);
        for tool in programs::all_tool_files().iter().filter(is_used) {
            let is_granted = needs.logins.iter().any(|granted| granted == tool.program);
            for path in tool.settings.iter().chain(tool.logins.iter().filter(|_| is_granted)) {
                self.reveal(layout, &scope.absolute(path));
            }
            for cache in tool.caches.iter().filter(|path| is_mac || !path.starts_with("~/Library/")) {
                self.open_cache(layout, profile, &self.place_of(cache), is_granted);
            }
        }
        if !needs.transparent || !needs.tools.is_empty() {
            self.redirect_closed_caches(layout, profile);
        }

        self.reveal_programs(layout);
        for path in scope.settings.programs_may_read.iter().filter(|path| path.contains('/')) {
            self.reveal(layout, &scope.absolute(path));
        }
        for path in KEPT_IN_RUN.into_iter().chain(profile.network.then_some("/etc/resolv.conf")) {
            self.reveal(layout, path);
        }
    }

    fn place_of(&self, cache: &str) -> String {
        let moved = MOVED_BY.iter().find_map(|(usual, variable)| {
            let base = self.scope.env.get(*variable).filter(|base| base.starts_with('/'))?;
            Some(paths::join(base, cache.strip_prefix(usual)?))
        });
        moved.unwrap_or_else(|| self.scope.absolute(cache))
    }

    /// What a trusted command downloads has to outlast the session, so its cache is made if there is none yet.
    fn open_cache(&self, layout: &mut Layout, profile: &mut Profile, cache: &str, is_granted: bool) {
        match self.existing(cache) {
            Some(real) if !self.hidden.is_sealed(&real) => layout.set(&real, Exposure::Writable),
            None if is_granted && !self.is_lock_file(cache) && !layout.at(cache).is_masked() => {
                layout.set(cache, Exposure::Writable);
                profile.create.push(cache.to_owned());
            }
            _ => {}
        }
    }

    /// Such as `~/.cargo/.package-cache`. Other caches are folders.
    fn is_lock_file(&self, cache: &str) -> bool {
        paths::name(cache).starts_with('.') && paths::parent(cache) != Some(&self.scope.home)
    }

    fn redirect_closed_caches(&self, layout: &mut Layout, profile: &mut Profile) {
        for (variable, usual) in INDISPENSABLE {
            let chosen = self.scope.env.get(*variable).map(|path| self.scope.absolute(path));
            // A project can set the variable, so it opens only what says of itself that it is a cache.
            let is_tagged = |dir: &&String| self.files.exists(&paths::join(dir, "CACHEDIR.TAG"));
            if let Some(dir) = chosen.as_ref().filter(is_tagged) {
                self.open_cache(layout, profile, dir, false);
            }
            let cache =
                chosen.unwrap_or_else(|| self.place_of(usual[usize::from(self.scope.platform == Platform::Darwin)]));
            if !layout.at(&self.existing(&cache).unwrap_or(cache)).is_writable() {
                profile.set.push((variable, paths::join(&self.session.cache_dir, &variable.to_lowercase())));
            }
        }
    }

    /// Version managers install below `~/.config` and `/run`, with their libraries beside the folder on `PATH`.
    fn reveal_programs(&self, layout: &mut Layout) {
        let on_path = self.scope.env.get("PATH").into_iter().flat_map(|path| path.split(':'));
        for dir in on_path.filter(|dir| dir.starts_with('/')).map(|dir| paths::join("/", dir)) {
            let Some((mask, _)) = layout.rule(&dir).filter(|(mask, how)| how.is_masked() && *mask != dir) else {
                continue;
            };
            self.reveal(layout, paths::parent(&dir).filter(|parent| *parent != mask).unwrap_or(&dir));
        }
    }

    /// Makes `path` readable through any mask that is on the way to it, be it over a link or over the link's target.
    fn reveal(&self, layout: &mut Layout, path: &str) {
        let Some(real) = self.existing(path).filter(|real| !self.hidden.is_sealed(real)) else { return };
        if real != path && !self.hidden.is_sealed(path) {
            let behind_mask = paths::ancestors(path).skip(1).find_map(|dir| {
                let real_dir = paths::resolve(self.files, "/", dir, Follow::All)?;
                layout.at(&real_dir).is_masked().then_some(paths::join(&real_dir, paths::relative(path, dir)?))
            });
            behind_mask.inspect(|link| layout.set(link, Exposure::ReadOnly));
        }
        if layout.at(&real).is_masked() {
            layout.set(&real, Exposure::ReadOnly);
        }
    }
}
