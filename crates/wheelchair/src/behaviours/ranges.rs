//! Five ranges from the body's outline, which any lidar or sonar is reduced to.

use wayfold_control::{Reading, Rig, Scan, Sensor};
use wayfold_geom::{Bounds, Point, Vector, direction};

/// Nothing farther than this matters.
pub const HORIZON: f64 = 2.5;
/// What lies beside the lane ahead counts towards the front range too, as if it were this many times as far out.
const OFF_LANE: f64 = 4.0;
/// What is behind the axle fades out at this rate, since driving on cannot hit it.
const BEHIND: f64 = 4.0;

/// The distances from the box round the body to the nearest thing in five sectors.
///
/// They are counted in stopping distances, so that one rule table suits any robot: the unit is what the robot needs to
/// stop from full speed, and at least 1 m. None is over 2.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranges {
    body: Bounds,
    /// In metres.
    pub(crate) unit: f64,
    pub(crate) front: f64,
    /// Ahead of the nose; the left half first.
    pub(crate) quarters: [f64; 2],
    /// Beside the body; the left first.
    pub(crate) flanks: [f64; 2],
}

impl Ranges {
    /// With nothing in sight.
    pub fn clear(rig: &Rig) -> Self {
        Self::clear_at(rig, rig.dynamics().max_speed)
    }

    /// The same, counted in the stopping distances of no more than this speed.
    pub(crate) fn clear_at(rig: &Rig, speed: f64) -> Self {
        let (dynamics, speed) = (rig.dynamics(), speed.min(rig.dynamics().max_speed));
        let stop = speed * ((speed / dynamics.max_accel + dynamics.ramp()) / 2.0 + dynamics.delay());
        let body = rig.robot().footprint.bounds();
        Self { body, unit: stop.max(1.0), front: HORIZON, quarters: [HORIZON; 2], flanks: [HORIZON; 2] }
    }

    /// From a scan of the rig's first sensor. A sonar's echo may come from anywhere across its cone.
    pub fn from_scan(rig: &Rig, scan: &Scan<'_>) -> Self {
        let (mut ranges, sensor) = (Self::clear(rig), rig.sensor());
        let echoes = (0..scan.ranges.len()).map(|beam| echo(sensor, scan.reading(sensor, beam)));
        if !sensor.is_sonar() {
            let (first, step) =
                (scan.beam(sensor, 0), direction(scan.angles.unwrap_or(sensor.angles()).increment));
            echoes.fold(direction(first.heading), |along, echo| {
                echo.into_iter().for_each(|range| ranges.add(first.position + along * range));
                turned(along, step)
            });
        } else if let Some(cone) = sensor.cone() {
            const PARTS: u8 = 6;
            let step = direction(cone / f64::from(PARTS));
            for (sonar, range) in
                echoes.take(sensor.beams()).enumerate().filter_map(|(i, echo)| Some((sensor.beam(i), echo?)))
            {
                (0..=PARTS).fold(direction(sonar.heading - cone / 2.0), |along, _| {
                    ranges.add(sonar.position + along * range);
                    turned(along, step)
                });
            }
        }
        ranges
    }

    /// Takes in something at this point, in the body's frame.
    #[inline]
    pub fn add(&mut self, point: Point) {
        let (side, beyond_side) = if point.y >= self.body.center().y {
            (0, point.y - self.body.max.y)
        } else {
            (1, self.body.min.y - point.y)
        };
        let (ahead, out) = ((point.x - self.body.max.x) / self.unit, beyond_side.max(0.0) / self.unit);
        if ahead > HORIZON || out > HORIZON {
            return;
        }
        let lower = |range: &mut f64, x: f64, y: f64| {
            if x * x + y * y < *range * *range {
                *range = libm::sqrt(x * x + y * y);
            }
        };
        // Each sector fades out past its edge, so that no range jumps as the chair moves.
        let (before, after) = (ahead.max(0.0), (-ahead).max(0.0));
        lower(&mut self.front, before, OFF_LANE * (out + after));
        lower(&mut self.quarters[side], before, out + BEHIND * after);
        lower(&mut self.flanks[side], BEHIND * before, out + BEHIND * (-point.x / self.unit).max(0.0));
    }

    /// What the coordinator's network takes: the nearness, from 0 to 1, of the left flank, the left quarter, the front,
    /// the right quarter and the right flank; and the flag I.
    pub fn network_inputs(&self, is_trapped: bool) -> [f32; 6] {
        let ranges = [self.flanks[0], self.quarters[0], self.front, self.quarters[1], self.flanks[1]];
        core::array::from_fn(|i| {
            ranges.get(i).map_or(f32::from(is_trapped), |range| (1.0 - range / HORIZON) as f32)
        })
    }

    /// The nearest thing on the left, and on the right.
    pub(crate) fn sides(&self) -> [f64; 2] {
        [0, 1].map(|side| self.quarters[side].min(self.flanks[side]))
    }
}

fn echo(sensor: &Sensor, reading: Reading) -> Option<f64> {
    match reading {
        Reading::Hit(range) => Some(range),
        Reading::TooNear => Some(sensor.min_range()),
        Reading::Clear | Reading::Invalid => None,
    }
}

fn turned(vector: Vector, by: Vector) -> Vector {
    Vector::new(vector.x * by.x - vector.y * by.y, vector.y * by.x + vector.x * by.y)
}
