//! Inverse kinematics: postures for a goal of the tip, by damped least squares from many seeded starts.

use nalgebra::{Matrix2, SMatrix};
use wayfold_control::arm::MAX_LINKS;
use wayfold_geom::left_of;

use crate::full::random::Random;
use crate::full::scales::Scales;
use crate::full::steps::periods;
use crate::{Arm, Goal, Joints, Point, SetupError};

const STARTS: usize = 64;
const ROUNDS: usize = 200;

/// Angles that meet a goal, the quickest to get to from `start` first. There is at least one.
///
/// For a goal of the tip they are found numerically, to 1e-10 m. An arm of more than two links has infinitely many,
/// of which these are a sample.
pub fn postures(arm: &Arm, start: &Joints, goal: &Goal) -> Result<Vec<Joints>, SetupError> {
    arm.angles(&start.as_slice()[..arm.links().len()]).map_err(SetupError::Start)?;
    postures_near(arm, start, goal)
}

/// Like [`postures`], without a check of the start.
pub(crate) fn postures_near(arm: &Arm, start: &Joints, goal: &Goal) -> Result<Vec<Joints>, SetupError> {
    let tip = match goal {
        Goal::Angles(angles) => {
            return Ok(vec![arm.angles(&angles.as_slice()[..arm.links().len()]).map_err(SetupError::Goal)?]);
        }
        Goal::Tip(tip) => *tip,
    };
    let mut random = Random::default();
    let guesses = std::iter::once(*start).chain((1..STARTS).map(|_| random.angles(arm)));
    let mut found: Vec<Joints> = Vec::new();
    for angles in guesses.filter_map(|guess| solve(arm, guess, tip)) {
        let is_new = found.iter().all(|other| (other - angles).amax() > 1e-3);
        if is_new && arm.posture(&angles).self_gap() > 0.0 {
            found.push(angles);
        }
    }
    found.sort_by(|a, b| periods(arm, &(a - start)).total_cmp(&periods(arm, &(b - start))));
    // Postures in which the arm nearly touches itself go last: the guard may refuse them.
    found.sort_by_key(|angles| arm.posture(angles).self_gap() < 2.0 * Scales::new(arm).margin);
    if found.is_empty() { Err(SetupError::TipOutOfReach) } else { Ok(found) }
}

fn solve(arm: &Arm, mut angles: Joints, goal: Point) -> Option<Joints> {
    for _ in 0..ROUNDS {
        let posture = arm.posture(&angles);
        let (&tip, roots) = posture.joints().split_last()?;
        let error = goal - tip;
        if error.norm() < 1e-10 {
            return Some(angles);
        }
        let jacobian = SMatrix::<f64, 2, MAX_LINKS>::from_fn(|row, joint| {
            roots.get(joint).map_or(0.0, |root| left_of(tip - root)[row])
        });
        // Damping that fades with the error is steady far away, and still converges at a straight arm.
        let damping = Matrix2::identity() * (0.2 * arm.reach() * error.norm());
        let turn =
            jacobian.transpose() * ((jacobian * jacobian.transpose() + damping).try_inverse()? * error);
        angles = arm.within_limits(&(angles + turn));
    }
    None
}
