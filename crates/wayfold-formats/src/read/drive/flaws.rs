//! What goes wrong in a simulated robot: `flaws`, `odometry`, `fixes`, and each sensor's `miss_rate`.

use wayfold_sim::{Fixes, Flaws, Localiser, Odometry, PERIOD, Scene};

use crate::read::keyed::{KeyError, Within, bounded, in_range};
use crate::read::scene_file::{FixKeys, FlawKeys, OdometryKeys, SceneFile};

pub(super) fn add(file: &SceneFile, scene: &mut Scene) -> Result<(), KeyError> {
    scene.other_miss_rates =
        file.each_sensor(|sensor| Ok(bounded!(sensor.miss_rate, 0.0..=1.0)?.unwrap_or(0.0)))?;
    scene.miss_rate = scene.other_miss_rates.remove(0);
    scene.odometry = odometry(&file.odometry).within("odometry")?;
    scene.fixes = file.fixes.as_ref().map(fixes).transpose().within("fixes")?;
    scene.flaws = flaws(&file.flaws).within("flaws")?;
    Ok(())
}

fn flaws(keys: &FlawKeys) -> Result<Flaws, KeyError> {
    let localiser = Localiser {
        error: bounded!(keys.jumps, 0.0..=10.0)?.unwrap_or(0.0),
        turn_error: bounded!(keys.jumps_deg, 0.0..=180.0)?.unwrap_or(0.0).to_radians(),
    };
    if let Some(angle) = keys.masts_deg.iter().flat_map(|mast| mast.0).find(|angle| angle.abs() > 360.0) {
        return Err(KeyError::of("masts_deg", format!("has {angle}; its angles must be from -360 to 360")));
    }
    Ok(Flaws {
        lag: in_range("lag", keys.lag, 0.0..=3.0)?,
        sideslip: in_range("sideslip", keys.sideslip, 0.0..=1.0)?,
        encoder_noise: in_range("encoder_noise", keys.encoder_noise, 0.0..=1.0)?,
        late_steps: in_range("late_steps", keys.late_steps, 0.0..=0.5)?,
        sweep: keys.sweep,
        dropouts: in_range("dropouts", keys.dropouts, 0.0..=1.0)?,
        mixed_pixels: in_range("mixed_pixels", keys.mixed_pixels, 0.0..=1.0)?,
        masts: keys.masts_deg.iter().map(|mast| mast.0.map(f64::to_radians)).collect(),
        localiser: keys.jumps.or(keys.jumps_deg).map(|_| localiser),
    })
}

fn odometry(keys: &OdometryKeys) -> Result<Odometry, KeyError> {
    Ok(Odometry {
        distance_error: in_range("distance_error", keys.distance_error, -0.5..=0.5)?,
        turn_error: in_range("turn_error", keys.turn_error, -0.5..=0.5)?,
        drift: in_range("drift_deg", keys.drift_deg, -45.0..=45.0)?.to_radians(),
        noise: in_range("noise_deg", keys.noise_deg, 0.0..=45.0)?.to_radians(),
    })
}

fn fixes(keys: &FixKeys) -> Result<Fixes, KeyError> {
    Ok(Fixes {
        rate: in_range("rate", keys.rate, 0.001..=1.0 / PERIOD)?,
        noise: in_range("noise", keys.noise, 0.0..=100.0)?,
    })
}
