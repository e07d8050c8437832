//! Reads what `tmutil` prints. Its exit code says little: several failures end with 0.

use serde::Serialize;

/// A stamp is `YYYY-MM-DD-HHMMSS` in local time, so it names a point but does not date it.
const STAMP_SHAPE: &[u8] = b"0000-00-00-000000";

pub fn is_stamp(text: &str) -> bool {
    let fits = |(byte, &shape): (u8, &u8)| if shape == b'0' { byte.is_ascii_digit() } else { byte == shape };
    text.len() == STAMP_SHAPE.len() && text.bytes().zip(STAMP_SHAPE).all(fits)
}

/// From `localsnapshot`.
pub fn created_snapshot(text: &str) -> Option<&str> {
    let mut stamps = text.lines().filter_map(|line| line.trim().strip_prefix("Created local snapshot with date:"));
    stamps.next().map(str::trim).filter(|stamp| is_stamp(stamp))
}

/// From `listlocalsnapshots`, oldest first. Those of system updates and those marked dataless hold no files.
pub fn snapshots(text: &str) -> Vec<String> {
    let names = text.lines().filter_map(|line| line.trim().strip_prefix("com.apple.TimeMachine."));
    let stamps = names.map(|name| name.strip_suffix(".local").unwrap_or(name)).filter(|stamp| is_stamp(stamp));
    let mut stamps: Vec<String> = stamps.map(String::from).collect();
    stamps.sort_unstable();
    stamps
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Destination {
    pub name: String,
    pub mounted: bool,
}

/// From `destinationinfo`.
pub fn destinations(text: &str) -> Vec<Destination> {
    let mut found = Vec::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        match (key.trim_start_matches('>').trim(), found.last_mut()) {
            ("Name", _) => found.push(Destination { name: value.trim().into(), mounted: false }),
            ("Mount Point", Some(last)) => last.mounted = true,
            _ => {}
        }
    }
    found
}

/// From `isexcluded`, for each path of which it could tell.
pub fn exclusions(text: &str) -> Vec<bool> {
    let answer = |line: &str| match line.split_whitespace().next()? {
        "[Excluded]" => Some(true),
        "[Included]" => Some(false),
        _ => None,
    };
    text.lines().filter_map(answer).collect()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub running: bool,
    pub phase: Option<String>,
    pub percent: Option<u8>,
}

/// From `status`, which prints an old-style property list.
pub fn progress(text: &str) -> Option<Progress> {
    let values = |wanted: &'static str| {
        let pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs.filter(move |(key, _)| key.trim() == wanted).map(|(_, value)| value.trim_matches([' ', '"', ';', '\r']))
    };
    Some(Progress {
        running: values("Running").next()? == "1",
        phase: values("BackupPhase").next().map(String::from),
        // Recent systems give the real figure only inside `Progress`.
        percent: values("Percent").find_map(percent),
    })
}

/// Of a fraction from 0 to 1. -1 stands for unknown, and a tiny one comes with an exponent.
fn percent(fraction: &str) -> Option<u8> {
    match fraction.split_once('.').unwrap_or((fraction, "")) {
        _ if fraction.contains("e-") => Some(0),
        ("0", digits) => format!("{digits}00").get(..2)?.parse().ok(),
        ("1", _) => Some(100),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Backup {
    pub stamp: String,
    /// The folder that holds its volumes, if `tmutil` named one. It need not be mounted.
    pub path: Option<String>,
}

/// From `listbackups` and `latestbackup`, oldest first. Unfinished ones are no restore points.
pub fn backups(text: &str) -> Vec<Backup> {
    let backup = |line: &str| {
        let line = line.trim().trim_end_matches('/');
        let name = crate::paths::name(line);
        let stamp = name.strip_suffix(".backup").unwrap_or(name);
        is_stamp(stamp).then(|| Backup { stamp: stamp.into(), path: line.starts_with('/').then(|| line.into()) })
    };
    text.lines().filter_map(backup).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_is_created_only_if_its_date_is_printed() {
        let printed =
            "NOTE: local snapshots are considered purgeable\nCreated local snapshot with date: 2026-09-06-120000\n";
        assert_eq!(created_snapshot(printed), Some("2026-09-06-120000"));
        assert_eq!(created_snapshot("Created local snapshot with date: ../../etc\n"), None);
    }

    #[test]
    fn only_snapshots_with_files_are_listed() {
        let printed = "Snapshots for volume group containing disk /:\ncom.apple.TimeMachine.2026-09-06-120000.local\n\
            com.apple.os.update-ABC\ncom.apple.TimeMachine.2026-09-01-080000.local (dataless)\n\
            com.apple.TimeMachine.2026-09-05-090000\n";
        assert_eq!(snapshots(printed), ["2026-09-05-090000", "2026-09-06-120000"]);
    }

    #[test]
    fn a_destination_without_a_mount_point_is_away() {
        let printed = "====\nName          : Old: disk\nKind          : Local\nID            : 1\n> ====\n\
            Name          : NAS\nURL           : smb://nas/tm\nMount Point   : /Volumes/NAS\n";
        let found: Vec<_> = destinations(printed).into_iter().map(|found| (found.name, found.mounted)).collect();
        assert_eq!(found, [("Old: disk".into(), false), ("NAS".into(), true)]);
        assert_eq!(destinations("tmutil: No destinations configured.\n"), []);
    }

    #[test]
    fn progress_is_found_at_either_level() {
        let busy = "Backup session status:\n{\n    BackupPhase = Copying;\n    Percent = \"-1\";\n    Progress =     {\n\
            Percent = \"0.4269\";\n \"_raw_Percent\" = \"0.9\";\n };\n    Running = 1;\n}\n";
        assert_eq!(progress(busy), Some(Progress { running: true, phase: Some("Copying".into()), percent: Some(42) }));
        assert_eq!(progress("{\n Percent = \"-1\";\n Running = 0;\n}"), Some(Progress::default()));
        assert_eq!(progress("Usage: tmutil"), None);
    }

    #[test]
    fn backups_come_as_paths_or_bare_names() {
        let printed = "/Volumes/TM/Backups.backupdb/mac/2026-09-01-080000\n2026-09-02-080000.backup\n\
            /Volumes/TM/2026-09-03-080000.previous\nFailed to mount backup destination, error: Code=18\n";
        let found: Vec<_> = backups(printed).into_iter().map(|backup| (backup.stamp, backup.path.is_some())).collect();
        assert_eq!(found, [("2026-09-01-080000".into(), true), ("2026-09-02-080000".into(), false)]);
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn any_output_gives_only_well_formed_stamps(
            text in "(com.apple.TimeMachine.|Created local snapshot with date: |2026-09-06-|120000|.local|.backup|Name|Percent|Running|[:=/\n\"; é0-9e.-]){0,30}"
        ) {
            let listed = snapshots(&text).into_iter().chain(backups(&text).into_iter().map(|backup| backup.stamp));
            proptest::prop_assert!(listed.chain(created_snapshot(&text).map(String::from)).all(|stamp| is_stamp(&stamp)));
            proptest::prop_assert!(progress(&text).and_then(|progress| progress.percent).unwrap_or(0) <= 100);
            proptest::prop_assert!(destinations(&text).len() <= text.lines().count() && exclusions(&text).is_empty());
        }
    }
}
