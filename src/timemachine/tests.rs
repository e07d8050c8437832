//! What depends on the clock. The rest is tested through the tools, in `tests/core/time-machine.test.js`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::{
    ports::machine::{MachineFiles, NativeMachine},
    settings::Setup,
};

struct Mac {
    state: TempDir,
    machine: Rc<NativeMachine>,
    time_machine: TimeMachine,
}

impl Mac {
    fn with_cooldown(seconds: i64) -> Self {
        let (state, machine) = (TempDir::new().unwrap(), Rc::new(NativeMachine::default()));
        let workspace = format!("{}/workspace", state.path().display());
        fs::create_dir(&workspace).unwrap();
        let stand_ins = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins");
        let env = [("PATH", stand_ins), ("TM_STATE", state.path().to_str().unwrap()), ("TM_SOURCE", &workspace)];
        let env = env.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let config = json!({ "snapshotCooldownSeconds": seconds });
        let setup = Setup { home: "/home/user".into(), workspace, config, env, ..Setup::default() };
        let time_machine = TimeMachine::find(machine.clone(), &Scope::new(setup, &MachineFiles(&*machine)).unwrap());
        Self { state, machine, time_machine: time_machine.unwrap() }
    }

    /// Whether a write at each of these seconds gets a snapshot.
    fn snapshots_at<const N: usize>(&mut self, seconds: [u64; N]) -> [bool; N] {
        seconds.map(|second| {
            self.machine.ahead_ms.set(second * 1000);
            self.time_machine.snapshot_if_due().is_some()
        })
    }
}

#[test]
fn the_cooldown_spaces_automatic_snapshots() {
    assert_eq!(Mac::with_cooldown(30).snapshots_at([0, 10, 31, 40]), [true, false, true, false]);
    assert_eq!(Mac::with_cooldown(0).snapshots_at([0, 0]), [true, true]);
    assert_eq!(Mac::with_cooldown(-1).snapshots_at([0, 1000]), [false, false]);
}

#[test]
fn automatic_snapshots_rest_after_a_failure() {
    let mut mac = Mac::with_cooldown(0);
    let faults = mac.state.path().join("faults");
    fs::write(&faults, "snapshot-fails\n").unwrap();
    assert_eq!(mac.snapshots_at([0]), [false]);
    fs::remove_file(&faults).unwrap();
    assert_eq!(mac.snapshots_at([60, 301]), [false, true]);
}
