//! What goes wrong in a simulated robot: `flaws`, `odometry`, `fixes`, and each sensor's `miss_rate`.

use wayfold_sim::{Fixes, Flaws, Localiser, Odometry, PERIOD, Scene};

use super::rig::sensor_tables;
use crate::ReadError;
use crate::read::keys::Keys;

const KEYS: &[&str] = &[
    "lag",
    "sideslip",
    "encoder_noise",
    "late_steps",
    "sweep",
    "dropouts",
    "mixed_pixels",
    "masts_deg",
    "jumps",
    "jumps_deg",
];

pub(super) fn read(keys: &Keys<'_>, scene: &mut Scene) -> Result<(), ReadError> {
    let miss_rate = |sensor: &Keys<'_>| sensor.bounded("miss_rate", 0.0..=1.0).map(Option::unwrap_or_default);
    scene.other_miss_rates = sensor_tables(keys)?.iter().map(miss_rate).collect::<Result<_, _>>()?;
    scene.miss_rate = scene.other_miss_rates.remove(0);
    scene.odometry = keys.table("odometry")?.as_ref().map(odometry).transpose()?.unwrap_or_default();
    scene.fixes = keys.table("fixes")?.as_ref().map(fixes).transpose()?;
    scene.flaws = keys.table("flaws")?.as_ref().map(flaws).transpose()?.unwrap_or_default();
    Ok(())
}

fn flaws(keys: &Keys<'_>) -> Result<Flaws, ReadError> {
    keys.only(KEYS, "`flaws`")?;
    let up_to = |key, most| keys.bounded(key, 0.0..=most).map(Option::unwrap_or_default);
    let localiser =
        Localiser { error: up_to("jumps", 10.0)?, turn_error: up_to("jumps_deg", 180.0)?.to_radians() };
    let masts = keys.rows("masts_deg", "[from, to]")?.unwrap_or_default();
    if let Some(angle) = masts.as_flattened().iter().find(|angle| !(-360.0..=360.0).contains(*angle)) {
        return Err(keys.refuse("masts_deg", format!("has {angle}; its angles must be from -360 to 360")));
    }
    Ok(Flaws {
        lag: up_to("lag", 3.0)?,
        sideslip: up_to("sideslip", 1.0)?,
        encoder_noise: up_to("encoder_noise", 1.0)?,
        late_steps: up_to("late_steps", 0.5)?,
        sweep: keys.switch("sweep")?.unwrap_or(false),
        dropouts: up_to("dropouts", 1.0)?,
        mixed_pixels: up_to("mixed_pixels", 1.0)?,
        masts: masts.into_iter().map(|mast| mast.map(f64::to_radians)).collect(),
        localiser: (keys.has("jumps") || keys.has("jumps_deg")).then_some(localiser),
    })
}

fn odometry(keys: &Keys<'_>) -> Result<Odometry, ReadError> {
    keys.only(&["distance_error", "turn_error", "drift_deg", "noise_deg"], "`odometry`")?;
    let error = |key, range| keys.bounded(key, range).map(Option::unwrap_or_default);
    Ok(Odometry {
        distance_error: error("distance_error", -0.5..=0.5)?,
        turn_error: error("turn_error", -0.5..=0.5)?,
        drift: error("drift_deg", -45.0..=45.0)?.to_radians(),
        noise: error("noise_deg", 0.0..=45.0)?.to_radians(),
    })
}

fn fixes(keys: &Keys<'_>) -> Result<Fixes, ReadError> {
    keys.only(&["rate", "noise"], "`fixes`")?;
    Ok(Fixes {
        rate: keys.needed_bounded("rate", 0.001..=1.0 / PERIOD)?,
        noise: keys.needed_bounded("noise", 0.0..=100.0)?,
    })
}
