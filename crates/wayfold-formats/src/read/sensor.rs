//! A scene's `sensor`, or one of its `sensors`.

use serde::{Deserialize, Serialize};
use wayfold_control::{Sensor, SensorKind, Zero};
use wayfold_geom::Pose;

use super::keyed::{Interval, KeyError, PoseRow, choice, first_given, needed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sensor")]
pub(super) struct SensorKeys {
    kind: Option<String>,
    pub name: Option<String>,
    rate: Option<f64>,
    range: Option<f64>,
    min_range: Option<f64>,
    noise: Option<f64>,
    pub miss_rate: Option<f64>,
    mount: Option<PoseRow>,

    // For a lidar, and the first also for a depth camera.
    field_deg: Option<f64>,
    beams: Option<u64>,
    blind_deg: Option<Vec<Interval>>,
    zero: Option<String>,

    // For sonars.
    angles_deg: Option<Vec<f64>>,
    mounts: Option<Vec<PoseRow>>,
    cone_deg: Option<f64>,

    // For a depth camera.
    height: Option<f64>,
    step: Option<f64>,
    headroom: Option<f64>,
}

impl SensorKeys {
    pub fn build(&self) -> Result<Sensor, KeyError> {
        let named = self.kind.as_deref().ok_or_else(|| KeyError::of("kind", "of the sensor is missing"))?;
        let kind = choice("kind", named, &["lidar", "sonar", "depth_camera"].map(|kind| (kind, kind)))?;
        let foreign = [
            first_given!(self: beams, blind_deg, zero).filter(|_| kind != "lidar"),
            first_given!(self: angles_deg, mounts, cone_deg).filter(|_| kind != "sonar"),
            first_given!(self: height, step, headroom).filter(|_| kind != "depth_camera"),
            first_given!(self: field_deg).filter(|_| kind == "sonar"),
        ];
        if let Some(key) = foreign.into_iter().flatten().next() {
            return Err(KeyError::of(key, format!("is not a key of a sensor with kind = {kind:?}")));
        }
        let (mount, range) = (self.mount.map(pose).unwrap_or_default(), needed!(self.range)?);
        let sensor = match kind {
            "lidar" => self.lidar(mount, range)?,
            "sonar" => self.sonars(mount, range)?,
            _ => self.camera(mount, range)?,
        };
        let sensor =
            sensor.with_noise(self.noise.unwrap_or(0.0))?.with_min_range(self.min_range.unwrap_or(0.0))?;
        Ok(self.rate.into_iter().try_fold(sensor, Sensor::with_rate)?)
    }

    fn lidar(&self, mount: Pose, range: f64) -> Result<Sensor, KeyError> {
        let beams = usize::try_from(needed!(self.beams)?).unwrap_or(usize::MAX);
        let zeros = [("invalid", Zero::Invalid), ("no_echo", Zero::NoEcho)];
        let zero = choice("zero", self.zero.as_deref().unwrap_or("invalid"), &zeros)?;
        let mut lidar =
            Sensor::lidar(mount, beams, needed!(self.field_deg)?.to_radians(), range)?.with_zero(zero)?;
        for Interval([from, to]) in self.blind_deg.iter().flatten() {
            lidar = lidar.with_blind_sector(from.to_radians(), to.to_radians())?;
        }
        Ok(lidar)
    }

    fn sonars(&self, ring: Pose, range: f64) -> Result<Sensor, KeyError> {
        let mounts = match (&self.angles_deg, &self.mounts) {
            (Some(angles), None) => angles.iter().map(|&angle| PoseRow([0.0, 0.0, angle])).collect(),
            (None, Some(mounts)) => mounts.clone(),
            (Some(_), Some(_)) => {
                return Err(KeyError::of("mounts", "and `angles_deg` are both given; keep one"));
            }
            (None, None) => return Err(KeyError::of("angles_deg", "is missing; give it, or `mounts`")),
        };
        let mounts = mounts.into_iter().map(|mount| ring.then(&pose(mount)));
        Ok(Sensor::sonars(mounts, needed!(self.cone_deg)?.to_radians(), range)?)
    }

    fn camera(&self, mount: Pose, range: f64) -> Result<Sensor, KeyError> {
        let (height, field) = (needed!(self.height)?, needed!(self.field_deg)?.to_radians());
        let camera = Sensor::depth_camera(mount, height, field, range)?;
        let SensorKind::DepthCamera { step, headroom, .. } = camera.kind() else { return Ok(camera) };
        Ok(camera.with_heights(self.step.unwrap_or(step), self.headroom.unwrap_or(headroom))?)
    }
}

fn pose(PoseRow([x, y, degrees]): PoseRow) -> Pose {
    Pose::new(x, y, degrees.to_radians())
}
