//! Follows a vehicle's trailers along every sequence of lanes.
//!
//! Where a trailer runs on a lane depends on the lanes before. But a train that goes forwards forgets its past within a few
//! lengths, so it enters each lane with only so many different hitch angles. Each of them is swept.

use grid_planner::check::{Rule, Violation};
use grid_planner::{Field, HitchAngles, Robot, Segment};
use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_control::TOWING_STEP;

/// In metres. Two trains are taken as one if their angles move no trailer further than about this.
const RESOLUTION: f64 = 0.005;

/// In metres: the room beyond its margin that a trailer must have, for the trains that are taken as the same.
pub(crate) const ALLOWANCE: f64 = 4.0 * RESOLUTION;

/// Bounds the work for a long train on many short lanes.
const MOST_ENTRIES: usize = 4000;

/// A lane on which the trailers are not proved clear.
pub(crate) struct Mishap {
    pub lane: usize,
    /// The last lane with a bend up to there, which may be the same.
    pub bend: usize,
    /// None if there are too many ways into the lane to follow.
    pub violation: Option<Violation>,
}

/// The hitch angles at the end of some segments, if the trailers stay clear and within their angles.
pub(crate) fn tow(
    field: &Field,
    robot: &Robot,
    segments: &[Segment],
    mut angles: HitchAngles,
    allowance: f64,
) -> Result<HitchAngles, Violation> {
    let margin = robot.margin + allowance;
    for segment in segments {
        for step @ [_, to] in robot.towing(angles, segment.length, TOWING_STEP, |at| segment.pose_at(at)) {
            if let Some(excess) = robot.jackknife(to.angles) {
                let mut violation = Violation::at_start(Rule::HitchAngle, to.pose);
                violation.excess = Some(excess);
                return Err(violation);
            }
            let mut moves = robot.trailer_moves(step);
            if let Some((_, [_, pose])) = moves.find(|(body, it)| !field.sweeps_clear(body, it, margin)) {
                return Err(Violation::at_start(Rule::Trailer, pose));
            }
            angles = to.angles;
        }
    }
    Ok(angles)
}

/// A train starts in line on each of the `first` lanes, and then on each of the `others` that no train has entered.
pub(crate) fn mishaps<'a>(
    field: &Field,
    robot: &Robot,
    [first, others]: [Vec<usize>; 2],
    segments: impl Fn(usize) -> &'a [Segment],
    next: impl Fn(usize) -> Vec<usize>,
    allowance: f64,
) -> Vec<Mishap> {
    let step = RESOLUTION / robot.train_reach();
    let in_line = |lane| (lane, lane, HitchAngles::default());
    let (mut open, mut others): (Vec<_>, _) = (first.into_iter().map(in_line).collect(), others.into_iter());
    let mut entries = FxHashMap::<usize, FxHashSet<_>>::default();
    let (mut mishaps, mut failed) = (Vec::new(), FxHashSet::default());
    while let Some((lane, bend, angles)) =
        open.pop().or_else(|| others.find(|it| !entries.contains_key(it)).map(in_line))
    {
        let known = entries.entry(lane).or_default();
        if known.len() > MOST_ENTRIES || !known.insert(angles.0.map(|it| (it / step).round() as i32)) {
            continue;
        }
        let bend = if segments(lane).iter().all(|it| it.curvature() == [0.0; 2]) { bend } else { lane };
        let verdict = match known.len() > MOST_ENTRIES {
            true => Err(None),
            false => tow(field, robot, segments(lane), angles, allowance).map_err(Some),
        };
        match verdict {
            Ok(angles) => open.extend(next(lane).into_iter().map(|next| (next, bend, angles))),
            Err(violation) => mishaps.extend(failed.insert(lane).then_some(Mishap { lane, bend, violation })),
        }
    }
    mishaps.sort_by_key(|it| it.lane);
    mishaps
}
