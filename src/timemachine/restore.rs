//! Gets a path back that the store lacks: from a backup, else from a mounted snapshot, else by hand.

use super::{
    TimeMachine, output,
    system::{LONG_MS, Printed, QUICK_MS},
};
use crate::{
    paths::{self, Follow},
    ports::{Files, machine::MachineFiles},
};

const DATA_VOLUME: &str = "/System/Volumes/Data";
const MOST_MOUNTS: usize = 10;

#[derive(Debug, PartialEq)]
pub enum Recovery {
    /// `strategy` is `tm-backup` or `manual-mount`.
    Restored { strategy: &'static str, stamp: String },
    /// A person with root can do it, by running these commands.
    Manual { obstacles: Vec<String>, commands: Vec<Vec<String>> },
}

/// Where to look for a path.
pub struct Sources<'a> {
    stamp: Option<&'a str>,
    /// Snapshots are purged when space runs low, so one is offered only while it is still listed.
    snapshots: Result<Vec<String>, String>,
}

impl TimeMachine {
    /// The backup or snapshot `stamp`, or else all that there are now: one taken later shows only the damage.
    pub fn sources<'a>(&self, stamp: Option<&'a str>) -> Sources<'a> {
        Sources { stamp, snapshots: self.snapshots() }
    }

    /// Replaces `path` with its latest copy in `sources`. `mount_point` must be out of the agent's sight,
    /// since a mounted snapshot shows every secret under a second path.
    pub fn restore(&self, path: &str, sources: Sources, mount_point: &str) -> Result<Recovery, String> {
        let no_backup = match self.copy_from_backup(path, sources.stamp) {
            Ok(stamp) => return Ok(Recovery::Restored { strategy: "tm-backup", stamp }),
            Err(obstacle) => format!("tm-backup: {obstacle}"),
        };
        let snapshots = sources.snapshots.map_err(|obstacle| format!("{no_backup}; manual-mount: {obstacle}"))?;
        let wanted = snapshots.into_iter().rev().filter(|listed| sources.stamp.is_none_or(|stamp| stamp == listed));
        for stamp in wanted.take(MOST_MOUNTS) {
            let name = format!("com.apple.TimeMachine.{stamp}.local");
            let mount = ["-o", "ro,nobrowse", "-s", &name, volume_of(path), mount_point];
            self.system.machine.make_dirs(mount_point.as_bytes(), 0o700)?;
            if let Err(obstacle) = self.system.run("mount_apfs", &mount, QUICK_MS).and_then(Printed::succeeded) {
                let obstacles = vec![no_backup, format!("manual-mount: {obstacle}")];
                return Ok(Recovery::Manual { obstacles, commands: commands_by_hand(&mount, mount_point, path) });
            }
            let replaced = self.copy_in(mount_point, path).map(|copy| self.replace(path, &copy));
            _ = self.system.run("umount", &[mount_point], QUICK_MS);
            if let Some(replaced) = replaced {
                return replaced.map(|()| Recovery::Restored { strategy: "manual-mount", stamp });
            }
        }
        Err(format!("{no_backup}; manual-mount: no such local snapshot holds it"))
    }

    fn copy_from_backup(&self, path: &str, stamp: Option<&str>) -> Result<String, String> {
        let mut printed = self.ask(&["listbackups", "-m"])?;
        if output::backups(&printed.text).is_empty() {
            // Older systems do not know -m, and have their backups mounted anyway.
            printed = self.ask(&["listbackups"])?;
        }
        let backups = output::backups(&printed.text);
        backups.first().ok_or_else(|| printed.complaint())?;
        let wanted = backups.into_iter().rev().filter(|backup| stamp.is_none_or(|stamp| stamp == backup.stamp));
        let mut copies = wanted.filter_map(|backup| Some((self.copy_in_backup(&backup.path?, path)?, backup.stamp)));
        let (copy, stamp) = copies.next().ok_or("no browsable backup holds it")?;
        self.replace(path, &copy).map(|()| stamp)
    }

    /// A backup has a folder for each volume, under names that vary. On APFS they may lie one level deeper.
    fn copy_in_backup(&self, backup: &str, path: &str) -> Option<String> {
        let files = MachineFiles(&*self.system.machine);
        [backup.to_owned(), paths::join(backup, paths::name(backup))].iter().find_map(|dir| {
            let volumes = files.list(dir)?.into_iter().map(|volume| volume.name);
            let mut likely =
                volumes.filter(|name| volume_of(path) == DATA_VOLUME || name == paths::name(volume_of(path)));
            likely.find_map(|volume| self.copy_in(&paths::join(dir, &volume), path))
        })
    }

    /// A link on the way would lead out of the copy to today's files, hidden ones among them.
    fn copy_in(&self, volume: &str, path: &str) -> Option<String> {
        let files = MachineFiles(&*self.system.machine);
        let copy = on_volume(&paths::resolve(&files, "/", volume, Follow::All)?, path);
        let folder = paths::parent(&copy)?;
        let is_direct = paths::resolve(&files, "/", folder, Follow::All)? == folder;
        (is_direct && files.stat(&copy).is_some()).then_some(copy)
    }

    /// What is at `path` stays until the whole copy is beside it.
    fn replace(&self, path: &str, copy: &str) -> Result<(), String> {
        let machine = &self.system.machine;
        let folder = paths::parent(path).unwrap_or("/");
        let [new, old] =
            ["new", "old"].map(|age| paths::join(folder, &format!(".undo-guard-{age}-{}", machine.now_ms())));
        machine.make_dirs(folder.as_bytes(), 0o777)?;
        let swapped = self.system.run("cp", &["-pPR", copy, &new], LONG_MS).and_then(|printed| {
            // Time Machine guards a backup's files with ACLs, which `cp -p` copies and which would forbid any change.
            _ = self.system.run("chmod", &["-RN", &new], LONG_MS);
            printed.succeeded()?;
            _ = machine.rename(path.as_bytes(), old.as_bytes());
            let moved = machine.rename(new.as_bytes(), path.as_bytes());
            Ok(moved.inspect_err(|_| _ = machine.rename(old.as_bytes(), path.as_bytes()))?)
        });
        _ = machine.remove_tree(if swapped.is_ok() { old.as_bytes() } else { new.as_bytes() });
        swapped
    }
}

/// Where the volume that holds `path` is mounted.
fn volume_of(path: &str) -> &str {
    paths::ancestors(path).find(|dir| paths::parent(dir) == Some("/Volumes")).unwrap_or(DATA_VOLUME)
}

fn on_volume(volume: &str, path: &str) -> String {
    paths::join(volume, paths::relative(path, volume_of(path)).unwrap_or(path).trim_start_matches('/'))
}

fn commands_by_hand(mount: &[&str], mount_point: &str, path: &str) -> Vec<Vec<String>> {
    let commands: [&[&str]; 3] = [
        &[&["sudo", "mount_apfs"], mount].concat(),
        &["cp", "-pPR", &on_volume(mount_point, path), &format!("{path}.restored")],
        &["sudo", "umount", mount_point],
    ];
    commands.iter().map(|words| words.iter().map(|&word| word.into()).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_looked_for_on_its_own_volume() {
        for (path, volume, copy) in [
            ("/Users/me/a", DATA_VOLUME, "/m/Users/me/a"),
            ("/System/Volumes/Data/Users/me/a", DATA_VOLUME, "/m/Users/me/a"),
            ("/Volumes/Work Disk/project/a", "/Volumes/Work Disk", "/m/project/a"),
        ] {
            assert_eq!((volume_of(path), on_volume("/m", path).as_str()), (volume, copy));
        }
    }
}
