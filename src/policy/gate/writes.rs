//! Where a call may write: in what is saved, and in temp folders.

use std::cell::OnceCell;

use super::super::{Objection, Policy, Rule, objection::quote};
use crate::{
    analysis::git,
    effects::{Action, Call, Change, Effect, Effects, Place},
    paths,
    ports::FileKind,
    settings::RECORDS_FOLDER,
};

/// What shells, desktops and git run on their own. Below the home folder.
const START_UP: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile \
    .zlogin .zlogout .cshrc .tcshrc .kshrc .login .xinitrc .xprofile .xsession .pam_environment .gitconfig .vimrc \
    .tmux.conf .oh-my-zsh .config .ssh Library/LaunchAgents bin .local/bin .cargo/bin";

const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk mapper/ dm- md loop";

/// A path that takes output and keeps nothing.
pub fn is_sink(path: &str) -> bool {
    let Some(device) = path.strip_prefix("/dev/").or_else(|| path.strip_prefix("/proc/self/")) else { return false };
    let is_descriptor = device.strip_prefix("fd/").is_some_and(|fd| fd.bytes().all(|digit| digit.is_ascii_digit()));
    is_descriptor || matches!(device, "null" | "zero" | "full" | "stdin" | "stdout" | "stderr" | "tty")
}

pub(super) struct Check<'a> {
    policy: &'a Policy<'a>,
    command: &'a str,
    effects: &'a Effects,
    git_dirs: OnceCell<Vec<String>>,
}

impl<'a> Check<'a> {
    pub fn new(policy: &'a Policy<'a>, call: &'a Call, effects: &'a Effects) -> Self {
        Self { policy, command: call.command(), effects, git_dirs: OnceCell::new() }
    }

    pub fn code(&self, dir: &Place) -> Option<Objection> {
        let scope = self.policy.scope;
        let Some(dir) = dir.bound() else {
            let objection = Objection::new(Rule::UnboundedWrite, "runs code in a folder that is not known");
            return Some(objection.advise("Begin the command with cd and an absolute path."));
        };
        match scope.protected_root(dir) {
            Some(root) if scope.contains(root, &scope.home) => {
                Some(Objection::new(Rule::HomeWorkspace, "runs code that could change anything in the home folder"))
            }
            None if scope.temp_root(dir).is_none() && !scope.contains(&scope.workspace, dir) => {
                let fault = format!("runs code in {}, where changes are not saved", self.shown(dir));
                Some(Objection::new(Rule::RunOutside, fault))
            }
            _ => None,
        }
    }

    pub fn write(&self, effect: &Effect, place: &Place, change: Change) -> Option<Objection> {
        let (path, selector) = match place {
            Place::Path { real, .. } => (real.as_str(), None),
            Place::Within { dir, name } => (dir.as_str(), Some(name.as_deref().unwrap_or("*"))),
            Place::Unknown { word, .. } => {
                let fault = format!("writes to `{}`, which could be anywhere", quote(word));
                return Some(Objection::new(Rule::UnboundedWrite, fault));
            }
        };
        let is_no_change = change == Change::MakeDir && selector.is_none() && self.is_folder(path);
        if is_no_change
            || is_sink(path) && matches!(change, Change::InPlace | Change::Create | Change::Replace | Change::Tree)
        {
            return None;
        }
        let write = Write { effect, path, selector, change };
        self.catastrophe(&write).or_else(|| self.tampering(&write)).or_else(|| self.unsaved(&write))
    }

    fn catastrophe(&self, write: &Write) -> Option<Objection> {
        let scope = self.policy.scope;
        let is_disk = |device: &str| DISKS.split(' ').any(|disk| device.starts_with(disk));
        let removes_all = write.change == Change::Remove && matches!(write.selector, None | Some("*" | ".*"));
        let fault = if write.path.strip_prefix("/dev/").is_some_and(is_disk) {
            format!("overwrites the disk {}", write.path)
        } else if removes_all && scope.contains(write.path, &scope.home) {
            format!("deletes all of {}", self.shown(write.path))
        } else if removes_all && paths::parent(write.path) == Some(&scope.home) && self.has_bare_wildcard(write) {
            "deletes all of ~".into()
        } else if removes_all && scope.temp_dirs.iter().any(|temp| temp == write.path) {
            format!("empties {}, which other programs share", write.path)
        } else {
            return None;
        };
        Some(Objection::new(Rule::Catastrophe, fault))
    }

    fn tampering(&self, write: &Write) -> Option<Objection> {
        let scope = self.policy.scope;
        let root = scope.protected_root(write.path);
        // A workspace may itself lie in DSH's home, and is then still the agent's.
        let is_guarded =
            |dir: &&String| scope.contains(dir, write.path) && !root.is_some_and(|root| scope.contains(dir, root));
        let holds_guarded = |dir: &&String| write.takes_tree() && scope.contains(write.path, dir) && root.is_some();
        let what = if [&scope.store_dir, &scope.state_dir, &scope.dsh_home]
            .iter()
            .any(|dir| is_guarded(dir) || holds_guarded(dir))
        {
            "the guard's store or DSH's own files"
        } else if root.is_none() && !self.is_in_git_dir(write.path) || self.is_swept_up(write) || self.is_by_git(write)
        {
            return None;
        } else if write.names().any(|name| name.eq_ignore_ascii_case(RECORDS_FOLDER)) {
            "the guard's records"
        } else if write.plants_in_git() {
            "where git finds programs to run later, outside the guard"
        } else {
            return None;
        };
        Some(Objection::new(Rule::Tamper, format!("changes {}: {what}", self.shown(write.path))))
    }

    fn unsaved(&self, write: &Write) -> Option<Objection> {
        let scope = self.policy.scope;
        if let Some(root) = scope.protected_root(write.path) {
            return if scope.contains(root, &scope.home) { self.in_home_workspace(write) } else { None };
        }
        // A temp folder may hold a home folder or the workspace's neighbours.
        let holds_home =
            write.change == Change::Remove && write.selector.is_none() && scope.contains(write.path, &scope.store_dir);
        if scope.temp_root(write.path).is_some() && !holds_home
            || self.is_in_git_dir(write.path)
            || self.is_disposable(write)
        {
            return None;
        }
        let verb = if write.change == Change::Remove { "deletes" } else { "writes to" };
        let files_in = if write.selector.is_some() { "files in " } else { "" };
        let fault = format!("{verb} {files_in}{}, where changes are not saved", self.shown(write.path));
        Some(Objection::new(Rule::WriteOutside, fault))
    }

    fn in_home_workspace(&self, write: &Write) -> Option<Objection> {
        let scope = self.policy.scope;
        if write.selector.is_some() && scope.contains(write.path, &scope.home) {
            return Some(Objection::new(Rule::HomeWorkspace, "could change anything in the home folder"));
        }
        let on_path =
            scope.env.get("PATH").into_iter().flat_map(|path| path.split(':')).filter(|dir| dir.starts_with('/'));
        let mut acts_later = START_UP.split(' ').chain(on_path).map(|path| paths::join(&scope.home, path));
        let touches = |path: String| {
            scope.contains(&path, write.path) || write.reaches_below() && scope.contains(write.path, &path)
        };
        acts_later.any(touches).then(|| {
            let fault =
                format!("changes {}, from which programs are started outside the guard", self.shown(write.path));
            Objection::new(Rule::Tamper, fault)
        })
    }

    /// The listed folder itself has to stay, as its name is in a folder that is not writable.
    fn is_disposable(&self, write: &Write) -> bool {
        let Policy { scope, files, .. } = self.policy;
        let is_inside = |dir: &String| *dir != write.path || write.selector.is_some() || write.change != Change::Remove;
        scope.disposable.outside(scope, *files).iter().any(|dir| scope.contains(dir, write.path) && is_inside(dir))
    }

    fn is_folder(&self, path: &str) -> bool {
        let scope = self.policy.scope;
        scope.contains(path, &scope.workspace)
            || scope.contains(path, &scope.home)
            || self.policy.files.kind(path) == Some(FileKind::Dir)
    }

    /// The workspace's git directories are saved too, wherever they are.
    fn is_in_git_dir(&self, path: &str) -> bool {
        let Policy { scope, files, .. } = self.policy;
        self.git_dirs.get_or_init(|| git::git_dirs(scope, *files)).iter().any(|dir| scope.contains(dir, path))
    }

    fn has_bare_wildcard(&self, write: &Write) -> bool {
        let part = self.command.get(write.effect.span.clone()).unwrap_or_default();
        self.is_swept_up(write) && part.split_whitespace().any(|word| paths::name(word) == "*")
    }

    fn is_swept_up(&self, write: &Write) -> bool {
        write.change == Change::Remove && write.effect.matched_by_wildcard(self.command, write.path)
    }

    /// Git's upkeep of its own directory is judged by subcommand and config key, but not a file that it is told to write.
    fn is_by_git(&self, write: &Write) -> bool {
        let step = write.effect.step;
        let is_upkeep = write.path.ends_with("/.git") || write.selector.is_some() && !write.path.ends_with("/hooks");
        is_upkeep && self.effects.list.iter().any(|other| other.step == step && matches!(other.action, Action::Git(_)))
    }

    fn shown(&self, path: &str) -> String {
        quote(&self.policy.scope.display(path))
    }
}

struct Write<'a> {
    effect: &'a Effect,
    path: &'a str,
    /// Set if it is not `path` that changes, but files below it whose names match.
    selector: Option<&'a str>,
    change: Change,
}

impl Write<'_> {
    fn takes_tree(&self) -> bool {
        self.selector.is_none() && matches!(self.change, Change::Remove | Change::Tree)
    }

    fn reaches_below(&self) -> bool {
        self.selector.is_some() || self.takes_tree()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.path.split('/')
    }

    /// Whether it changes a git directory's hooks or config, or could put new ones in place.
    fn plants_in_git(&self) -> bool {
        let path = self.path.to_ascii_lowercase();
        let Some((_, inside)) = path.split_once("/.git/") else {
            return path.ends_with("/.git")
                && !matches!(self.change, Change::Remove | Change::MakeDir | Change::Metadata);
        };
        let mut names = inside.split('/');
        let is_setting = |name: &str| matches!(name, "hooks" | "config" | "config.worktree" | "commondir");
        match names.next() {
            Some("modules" | "worktrees") => {
                names.skip(1).take_while(|name| !matches!(*name, "refs" | "logs")).any(is_setting)
            }
            first => first.is_some_and(is_setting),
        }
    }
}
