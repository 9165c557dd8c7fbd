//! The guard, or collision monitor, which runs last and on raw readings: no link moves into what has been sensed.

use wayfold_geom::{Edge, cross};

use crate::full::scales::Scales;
use crate::full::smoothing::Smoother;
use crate::full::steps::{Pace, brake, periods, step_towards};
use crate::{Arm, Joints, Point, Posture, Scan};

/// The arm must be able to stop within this share of its sensors' range.
pub(crate) const SIGHT: f64 = 0.9;
/// The sweep overstates how far a folded arm moves, so it may be this many times longer. That bounds the work.
const LONGEST_SWEEP: f64 = 3.0;

/// The step nearest to `wanted` after which the arm can still stop without contact. If there is none, the arm brakes.
pub(crate) fn limit(arm: &Arm, scan: &Scan, smoother: &Smoother, wanted: &Joints, last: &Joints) -> Joints {
    let is_safe = |step: &Joints| is_safe(arm, scan, &smoother.turns_to_rest(arm, step));
    if is_safe(wanted) {
        return *wanted;
    }
    let braking = brake(arm, last);
    let blends =
        |step: Joints| (1..=6).map(move |halvings| braking + (step - braking) / f64::from(1 << halvings));
    let backings = backing_off(arm, scan, last).into_iter().flat_map(blends);
    // No joint speeds up. One that nears its limit can then slow down alone, where braking would slow them all.
    let coasting = wanted.zip_map(last, |wanted, last| if wanted.abs() < last.abs() { wanted } else { last });
    backings.chain([coasting]).chain(blends(*wanted)).find(is_safe).unwrap_or(braking)
}

/// A step straight away from the nearest echo, if the arm is pressed against the margin. From there, nearly every
/// path that a global planner knows would begin by coming a little nearer.
fn backing_off(arm: &Arm, scan: &Scan, last: &Joints) -> Option<Joints> {
    let echoes = (0..arm.links().len()).flat_map(|link| scan.echoes(link).map(move |(_, echo)| (link, echo)));
    let (link, echo) = echoes.min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))?;
    let (posture, at) = (scan.posture(), scan.posture().axis(link).nearest(echo.point));
    let torque = |joint: usize| cross(at - posture.joints()[joint], at - echo.point);
    let away = arm.each(|joint, _| if joint <= link { torque(joint) } else { 0.0 });
    let is_pressed = echo.gap < 1.5 * Scales::new(arm).margin && away != Joints::zeros();
    is_pressed.then(|| step_towards(arm, &(away / periods(arm, &away)), last, Pace::cruise(arm, 0.0)))
}

/// Whether the motion to rest stays in sensed space and keeps the margin. Where the gap is already less than the
/// margin, it must not shrink.
fn is_safe(arm: &Arm, scan: &Scan, turns: &[Joints]) -> bool {
    let margin = Scales::new(arm).margin;
    let rest = scan.angles() + turns.iter().sum::<Joints>();
    let sweep: f64 = turns.iter().map(|turn| arm.sweep(turn)).sum();
    let sight = SIGHT * arm.sensor_range();
    if sweep > LONGEST_SWEEP * sight || (arm.within_limits(&rest) - rest).amax() > 1e-12 {
        return false;
    }
    let hazards = Hazard::within(sweep + margin, margin, arm, scan);
    let self_gap = scan.posture().self_gap();
    if sweep <= sight && hazards.is_empty() && self_gap > 2.0 * sweep + margin {
        return true;
    }
    // Between postures that are this close, a gap dips by at most a quarter of itself.
    let least = hazards.iter().map(|it| it.gap).fold(margin.min(self_gap), f64::min).max(margin / 100.0);
    let spacing = (2.0 * least * (least + arm.link_radius())).sqrt().min(arm.sensor_range() - sight);
    let count = (sweep / spacing).ceil().max(1.0);
    let (mut from, mut swept, mut checked) = (*scan.angles(), 0.0, 0.0);
    let is_clear = |angles: Joints| {
        let posture = arm.posture(&angles);
        let mut joints = posture.joints().iter().zip(scan.posture().joints());
        joints.all(|(then, now)| (then - now).norm() <= sight)
            && posture.self_gap() >= margin.min(self_gap)
            && hazards.iter().all(|it| it.is_kept_by(&posture, arm))
    };
    for turn in turns {
        let length = arm.sweep(turn);
        while checked + 1.0 < count && (checked + 1.0) * sweep / count < swept + length {
            checked += 1.0;
            if !is_clear(from + turn * ((checked * sweep / count - swept) / length)) {
                return false;
            }
        }
        (from, swept) = (from + turn, swept + length);
    }
    is_clear(rest)
}

/// An echo that is near enough to matter.
struct Hazard {
    point: Point,
    link: usize,
    /// A segment across its whole patch, at its distance. A patch reports one point, and the surface may be wider.
    front: Edge,
    /// The gap to keep.
    gap: f64,
}

impl Hazard {
    fn within(distance: f64, margin: f64, arm: &Arm, scan: &Scan) -> Vec<Self> {
        let mut hazards = Vec::new();
        for link in 0..arm.links().len() {
            for (patch, echo) in scan.echoes(link).filter(|(_, echo)| echo.gap < distance) {
                let [from, to] = [patch, patch + 1].map(|border| {
                    let (root, outwards) = scan.border(link, border);
                    root + outwards * (echo.gap + arm.link_radius())
                });
                let (point, front) = (echo.point, Edge::new(from, to));
                let to_front =
                    front.distance_squared(scan.posture().axis(link).to).sqrt() - arm.link_radius();
                let gap = margin.min(scan.posture().gap(point)).min(to_front) - 1e-12;
                hazards.push(Self { point, link, front, gap });
            }
        }
        hazards
    }

    fn is_kept_by(&self, posture: &Posture, arm: &Arm) -> bool {
        posture.gap(self.point) >= self.gap
            && !posture.axis(self.link).is_within(&self.front, self.gap + arm.link_radius())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::full::steps::turn_to_rest;
    use crate::{ArmSpec, Link};

    #[test]
    fn a_joint_that_nears_its_limit_does_not_brake_the_others() {
        let links = ArmSpec::PAPER.links.iter().map(|&link| Link { max_accel: Some(35.0), ..link });
        let arm = &Arm::new(ArmSpec { links: &links.collect::<Vec<_>>(), ..ArmSpec::PAPER }).unwrap();
        let joints = |values: [f64; 2]| arm.each(|joint, _| values[joint]);
        let last = joints([-4.5, 1.7]) * arm.period();
        // Braking from here ends just short of the second joint's limit.
        let elbow = arm.links()[1].limits[1] - turn_to_rest(arm, &brake(arm, &last))[1] - 1e-6;
        let wanted = last - arm.each(|joint, _| arm.max_step_change(joint));
        let scan = Scan::new(arm, joints([1.0, elbow]));
        let step = limit(arm, &scan, &Smoother::new(arm, arm), &wanted, &last);
        assert!(step[0] <= last[0] && step[1] < last[1], "{step}");
    }
}
