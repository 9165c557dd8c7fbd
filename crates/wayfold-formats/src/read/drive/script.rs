//! What happens at set times: the rider's `joystick` and `creep_from`, and `faults`.

use wayfold_sim::{Outage, OutageKind, Push, Scene};

use crate::read::keyed::{KeyError, PushRow, bounded, choice, each, in_range};
use crate::read::scene_file::{FaultKeys, SceneFile};

const KINDS: [(&str, OutageKind); 4] = [
    ("stale_scan", OutageKind::StaleScan),
    ("nan_readings", OutageKind::NanReadings),
    ("missing_readings", OutageKind::MissingReadings),
    ("lost_position", OutageKind::LostPosition),
];

pub(super) fn add(file: &SceneFile, scene: &mut Scene) -> Result<(), KeyError> {
    for (row, &PushRow([time, forward, turn])) in (1..).zip(&file.joystick) {
        let refuse = |problem| Err(KeyError::of("joystick", format!("is wrong in row {row}: {problem}")));
        if forward.abs() > 1.0 || turn.abs() > 1.0 {
            return refuse("forward and turn must be from -1 to 1");
        } else if scene.joystick.last().is_some_and(|last| time <= last.time) {
            return refuse("the times must rise");
        }
        scene.joystick.push(Push { time, forward, turn });
    }
    scene.creep_from = bounded!(file.creep_from, 0.0..=f64::INFINITY)?;
    if scene.creep_from.is_some() && scene.joystick.is_empty() {
        return Err(KeyError::of("creep_from", "needs a `joystick`"));
    }
    scene.outages = each("faults", &file.faults, outage)?;
    Ok(())
}

fn outage(keys: &FaultKeys) -> Result<Outage, KeyError> {
    Ok(Outage {
        kind: choice("kind", &keys.kind, &KINDS)?,
        from: in_range("from", keys.from, 0.0..=f64::INFINITY)?,
        to: bounded!(keys.to, keys.from..=f64::INFINITY)?.unwrap_or(f64::INFINITY),
    })
}
