//! What happens at set times: the rider's `joystick` and `creep_from`, and `faults`.

use wayfold_sim::{Outage, OutageKind, Push};

use crate::ReadError;
use crate::error::quoted;
use crate::read::keys::Keys;

const KINDS: [(&str, OutageKind); 4] = [
    ("stale_scan", OutageKind::StaleScan),
    ("nan_readings", OutageKind::NanReadings),
    ("missing_readings", OutageKind::MissingReadings),
    ("lost_position", OutageKind::LostPosition),
];

pub(super) fn joystick(scene: &Keys<'_>) -> Result<Vec<Push>, ReadError> {
    let mut pushes: Vec<Push> = Vec::new();
    for (row, [time, forward, turn]) in
        (1..).zip(scene.rows("joystick", "[time, forward, turn]")?.unwrap_or_default())
    {
        let refuse = |problem| Err(scene.refuse("joystick", format!("is wrong in row {row}: {problem}")));
        if forward.abs() > 1.0 || turn.abs() > 1.0 {
            return refuse("forward and turn must be from -1 to 1");
        } else if pushes.last().is_some_and(|last| time <= last.time) {
            return refuse("the times must rise");
        }
        pushes.push(Push { time, forward, turn });
    }
    Ok(pushes)
}

pub(super) fn creep_from(scene: &Keys<'_>, joystick: &[Push]) -> Result<Option<f64>, ReadError> {
    match scene.bounded("creep_from", 0.0..=f64::INFINITY)? {
        Some(_) if joystick.is_empty() => Err(scene.refuse("creep_from", "needs a `joystick`")),
        from => Ok(from),
    }
}

pub(super) fn outages(scene: &Keys<'_>) -> Result<Vec<Outage>, ReadError> {
    scene.tables("faults")?.iter().map(outage).collect()
}

fn outage(keys: &Keys<'_>) -> Result<Outage, ReadError> {
    keys.only(&["kind", "from", "to"], "a fault")?;
    let kind = keys.needed("kind", Keys::word)?;
    let Some((_, kind)) = KINDS.into_iter().find(|(name, _)| kind.trim().eq_ignore_ascii_case(name)) else {
        let names = KINDS.map(|(name, _)| name).join(", ");
        return Err(keys.refuse("kind", format!("is {}; it must be one of {names}", quoted(kind))));
    };
    let from = keys.needed_bounded("from", 0.0..=f64::INFINITY)?;
    Ok(Outage { kind, from, to: keys.bounded("to", from..=f64::INFINITY)?.unwrap_or(f64::INFINITY) })
}
