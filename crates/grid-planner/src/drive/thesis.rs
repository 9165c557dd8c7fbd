//! The radius-graphic outline as the thesis constructs it (chapter 3).
//!
//! On a smooth curve, mark where the radius is one of the series. Place osculating circles at every other mark, and
//! join each pair by an arc of the radius between them. The smooth curve here is the swept transition, whose marks
//! are evenly spaced. Each joint then gets a transition of one notch, as the wheels cannot turn at once.

use wayfold_geom::{Bend, Route, Segment, Vector, heading};

use super::vehicle::{Vehicle, steering_share, transition};

/// Steps, each with its notches and its length, in place of a swept transition of this `length`.
pub(super) fn ramp(vehicle: &Vehicle, [from, to]: [i32; 2], length: f64) -> Vec<([i32; 2], f64)> {
    let spacing = length / f64::from((to - from).abs());
    let nearest = 0.clamp(from.min(to), from.max(to));
    let outwards = |end: i32| {
        let steps = tightening(vehicle, [nearest.abs(), end.abs()], spacing);
        steps.into_iter().map(move |(notches, length)| (notches.map(|notch| notch * end.signum()), length))
    };
    outwards(from).rev().map(|([a, b], length)| ([b, a], length)).chain(outwards(to)).collect()
}

/// The steps of a turn to the left that tightens from one notch to another, with marks `spacing` apart.
fn tightening(vehicle: &Vehicle, [from, to]: [i32; 2], spacing: f64) -> Vec<([i32; 2], f64)> {
    let count = to - from;
    if count == 0 {
        return Vec::new();
    }
    // The length of the arc at each notch. Marks are counted from the top, so an odd count has half a step first.
    let mut arcs = vec![0.0; count as usize + 1];
    arcs[..2].fill(f64::from(count % 2) * spacing / 2.0);
    for first in (count % 2..count).step_by(2) {
        let joined = arcs[first as usize..].iter_mut().zip(join(vehicle, from + first, spacing));
        joined.for_each(|(arc, length)| *arc += length);
    }
    let half =
        arcs.iter().fold(steering_share(vehicle.smoothing) * spacing / 2.0, |half, arc| half.min(0.75 * arc));
    let half = arcs[1..count as usize].iter().fold(half, |half, arc| half.min(0.45 * arc));
    let mut steps = vec![([from; 2], arcs[0] - half)];
    for (notch, arc) in (from + 1..).zip(&arcs[1..]) {
        let kept = arc - if notch == to { half } else { 2.0 * half };
        steps.extend([([notch - 1, notch], 2.0 * half), ([notch; 2], kept)]);
    }
    steps
}

/// The lengths on the circle that osculates at mark `first`, on the arc between, and on the circle two marks on.
fn join(vehicle: &Vehicle, first: i32, spacing: f64) -> [f64; 3] {
    let end = transition(vehicle, [first, first + 2], 2.0 * spacing).end_pose();
    let [outer, middle, inner] = [0, 1, 2].map(|i| vehicle.radius(first + i));
    let center = end.to_world([0.0, inner].into());
    let (lead, [enter, leave]) = if first == 0 {
        let leave = libm::acos((middle - center.y) / (middle - inner));
        (center.x - (middle - inner) * libm::sin(leave), [0.0, leave])
    } else {
        // Circles touch on the line through their centers, so the three centers make a triangle of known sides.
        let (near, far, across) = (outer - middle, middle - inner, Vector::new(outer - center.y, center.x));
        let sweep = libm::acos((across.norm_squared() - near * near - far * far) / (2.0 * near * far));
        let enter =
            heading(across) - heading(Vector::new(near + far * libm::cos(sweep), far * libm::sin(sweep)));
        (enter * outer, [enter, enter + sweep])
    };
    let lengths = [lead, (leave - enter) * middle, (end.heading - leave) * inner];
    // Marks that are very close leave the triangle to rounding. These are the lengths that it tends to.
    let between = 2.0 / 3f64.sqrt();
    let is_sound = lengths.iter().all(|&length| length > 0.1 * spacing);
    if is_sound {
        lengths
    } else {
        [1.0 - between / 2.0, between, 1.0 - between / 2.0].map(|share| share * spacing)
    }
}

/// How far a car strays from `route`, at most, if it is steered by the plain arc-to-arc outline instead: the same arcs,
/// each running on to the middle of the transitions beside it. The errors add up along the way, which is the
/// thesis' reason for modelling the transitions.
pub fn outline_stray(route: &Route) -> f64 {
    let mut plain = route.segments.first().map(Segment::start_pose).unwrap_or_default();
    let mut stray = 0.0;
    for segment in &route.segments {
        for (curvature, fraction) in segment.curvature().into_iter().zip([0.5, 1.0]) {
            let bend = match segment.bend {
                Bend::Spin { .. } | Bend::Slide(_) => segment.part(0.0, 0.5).bend,
                _ => Bend::Constant(curvature),
            };
            let half = Segment {
                start: plain.position,
                heading: plain.heading,
                length: segment.length / 2.0,
                bend,
                ..*segment
            };
            plain = half.end_pose();
            stray = (plain.position - segment.pose_at(fraction).position).norm().max(stray);
        }
    }
    stray
}

#[cfg(test)]
mod tests {
    use wayfold_control::{Car, Chassis, Robot, RobotSpec};
    use wayfold_geom::{Footprint, Pose};

    use super::*;
    use crate::Smoothing;
    use crate::drive::path::Piece;

    #[test]
    fn three_arcs_lead_from_one_osculating_circle_to_the_next() {
        let car = Car {
            wheelbase: 1.2,
            max_steer: 0.7,
            steer_step: 0.1,
            steer_rate: 0.5,
            max_lateral_accel: 1.0,
            reverse: false,
        };
        let footprint = Footprint::disc(0.5).unwrap();
        let spec = RobotSpec {
            footprint,
            margin: 0.0,
            max_speed: 1.0,
            max_accel: 1.0,
            delay: 0.0,
            chassis: Chassis::Car(car),
        };
        let vehicle = Vehicle::new(&Robot::new(spec).unwrap(), Smoothing::Thesis);
        for first in 0..=5 {
            let arcs = (first..)
                .zip(join(&vehicle, first, 0.4))
                .map(|(notch, travel)| Piece::Roll { notch, travel });
            let by_arcs = arcs.fold(Pose::default(), |pose, arc| vehicle.after(pose, arc));
            let by_curve = transition(&vehicle, [first, first + 2], 0.8).end_pose();
            assert!(
                (by_arcs.position - by_curve.position).norm() + (by_arcs.heading - by_curve.heading).abs()
                    < 1e-9
            );
        }
    }
}
