//! Scan matching. Odometry knows nothing of sideslip, so each lidar sweep is aligned to an earlier one.
//!
//! This is point-to-line ICP (Censi, "An ICP variant using a point-to-line metric"), with the odometry as a prior. The
//! prior allows only the error that the motion since then can have caused, so a robot that stands is never dragged along
//! by a vehicle that passes.

use nalgebra::{Matrix3, Vector3};
use wayfold_geom::{Point, Pose, Vector, cross, left_of};

use super::Sweep;

/// About this many echoes are matched.
const SAMPLES: usize = 64;
const ITERATIONS: usize = 3;

/// The standard deviation of odometry's error: metres for each metre and for each radian, and radians for the same.
const SLIP: [f64; 2] = [0.05, 0.08];
const TURN_SLIP: [f64; 2] = [0.03, 0.1];

/// In seconds: how far off a scan's stamp may be.
const LATENCY: f64 = 0.1;

/// Where the frame of `sweep` should be for its surfaces to lie on those of `reference`. The robot is at `robot`, and has
/// gone this many metres and radians between the two. Its speed and turn rate have changed by `jolt`.
pub(super) fn align(
    sweep: &Sweep,
    reference: &Sweep,
    robot: Point,
    [metres, radians]: [f64; 2],
    jolt: [f64; 2],
) -> Pose {
    let [shift, turn] = [SLIP, TURN_SLIP].map(|slip| slip[0] * metres + slip[1] * radians);
    let [shift, turn] = [shift + LATENCY * jolt[0], turn + LATENCY * jolt[1]];
    if shift < 1e-4 {
        return Pose::default();
    }
    let noise = 0.01 + sweep.noise;
    let prior =
        Matrix3::from_diagonal(&Vector3::new(shift, shift, turn).map(|sigma| sigma.max(1e-4).powi(-2)));
    let samples = sweep.echoes.iter().step_by(sweep.echoes.len() / SAMPLES + 1);
    let mut change = Vector3::zeros();
    for iteration in 0..ITERATIONS {
        let (mut information, mut pull) = (prior, -prior * change);
        for echo in samples.clone() {
            let arm = echo.at - robot;
            let point = echo.at + change.xy() + left_of(arm) * change.z;
            let Some((on_line, normal)) = line_near(reference, point) else { continue };
            let (residual, slopes) =
                (normal.dot(&(on_line - point)), Vector3::new(normal.x, normal.y, cross(arm, normal)));
            // What lies farther off than odometry can explain has moved, or is another surface.
            let gate = 2.0 * noise + (shift + turn * echo.range) * 2.0 / (1 << (2 * iteration)) as f64;
            let weight = (1.0 - (residual / gate).powi(2)).max(0.0).powi(2) / (noise * noise);
            information += slopes * slopes.transpose() * weight;
            pull += slopes * (residual * weight);
        }
        let Some(inverse) = information.try_inverse() else { break };
        let step = inverse * pull;
        change += step;
        if step.amax() < 5e-4 {
            break;
        }
    }
    let about_robot = Pose { position: robot + change.xy(), heading: change.z };
    about_robot.then(&Pose { position: (-robot.coords).into(), heading: 0.0 })
}

/// A point and the normal of the reference's surface in the direction of a place, if that is smooth and still.
fn line_near(reference: &Sweep, point: Point) -> Option<(Point, Vector)> {
    /// In metres: the normal is taken over about this much of the surface on each side.
    const SPAN: f64 = 0.04;
    let (beam, distance) = reference.rays.locate(point)?;
    let (echoes, at) =
        (&reference.echoes, reference.echoes.partition_point(|echo| (echo.beam as f64) < beam - 0.5));
    let span = (SPAN / (distance * reference.rays.spacing())).min(8.0) as usize + 1;
    let [before, middle, after] =
        [echoes.get(at.checked_sub(span)?)?, echoes.get(at)?, echoes.get(at + span)?];
    let (chord, bend) = (after.at - before.at, (middle.at - before.at) - (after.at - middle.at));
    let is_smooth = chord.norm_squared() < 0.5 * 0.5 && bend.norm_squared() < 0.5 * chord.norm_squared();
    (is_smooth && !middle.is_moving && (middle.at - point).norm_squared() < 0.4 * 0.4)
        .then(|| (middle.at, left_of(chord).normalize()))
}
