//! Parts of a way, each with its own limits.

use grid_planner::{Bend, Robot, Segment};

/// A segment, or a part of one, with limits that are safe all along it. In a turn on the spot they are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stint {
    /// Where the reference point goes.
    pub segment: Segment,
    /// Of the reference point.
    pub max_speed: f64,
    /// For braking too.
    pub max_accel: f64,
}

impl Stint {
    /// With the robot's own limits, and at most this speed.
    pub(crate) fn new(robot: &Robot, segment: Segment, most: f64) -> Self {
        let [speed, max_accel] = match robot.spin_limits().filter(|_| segment.is_spin()) {
            Some(limits) => [limits.max_turn_rate, limits.max_turn_accel],
            None => robot.limits_on(robot.stretch_of(&segment)),
        };
        Self { segment, max_speed: speed.min(most), max_accel }
    }

    /// Its length, or the angle of a turn on the spot.
    pub fn extent(&self) -> f64 {
        if let Bend::Spin { turn, .. } = self.segment.bend { turn.abs() } else { self.segment.length }
    }

    /// The speed at which it can be left for the next.
    pub(crate) fn speed_into(&self, next: &Self) -> f64 {
        if self.segment.stops_before(&next.segment) { 0.0 } else { self.max_speed.min(next.max_speed) }
    }

    /// The time that is lost by passing one of its ends at this speed.
    fn loss(&self, speed: f64) -> f64 {
        let top = self.max_speed.min((speed * speed + 2.0 * self.max_accel * self.extent()).sqrt() * 2.0);
        (top - speed).powi(2) / (2.0 * self.max_accel * top)
    }
}

/// About how many seconds the stints take, after the one `before` or from rest.
pub(crate) fn duration(
    robot: &Robot,
    mut before: Option<Stint>,
    stints: &[Stint],
    ends_at_rest: bool,
) -> f64 {
    let mut time = 0.0;
    for stint in stints {
        let speed = before.map_or(0.0, |it| it.speed_into(stint));
        time += before.map_or(0.0, |it| it.loss(speed) + robot.pause_between(&it.segment, &stint.segment));
        time += stint.loss(speed) + stint.extent() / stint.max_speed;
        before = Some(*stint);
    }
    time + before.filter(|_| ends_at_rest).map_or(0.0, |it| it.loss(0.0))
}

/// Cuts a way into pieces of one length, which is at most `longest`. A turn on the spot is never cut.
pub(crate) fn cut(stints: &[Stint], longest: f64) -> Vec<Vec<Stint>> {
    /// In metres. A cut that is this near to a stint's end is made there.
    const SLIVER: f64 = 1e-3;
    let length: f64 = stints.iter().map(|it| it.segment.length).sum();
    let count = (length / longest).ceil().max(1.0);
    let (mut pieces, mut room) = (vec![Vec::new()], length / count);
    for &(mut stint) in stints {
        while pieces.len() < count as usize && stint.segment.length > room + SLIVER {
            if room > SLIVER {
                let (whole, share) = (stint.segment, room / stint.segment.length);
                pieces
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.push(Stint { segment: whole.part(0.0, share), ..stint }));
                (stint.segment, room) = (whole.part(share, 1.0), 0.0);
            }
            pieces.push(Vec::new());
            room += length / count;
        }
        room -= stint.segment.length;
        pieces.last_mut().into_iter().for_each(|it| it.push(stint));
    }
    pieces
}

/// In metres: how long a robot's pieces are. Longer ones make traffic stop and go, and shorter ones cost time to plan.
pub(crate) fn piece_length(robot: &Robot) -> f64 {
    robot.footprint.bounds().span().clamp(0.5, 1.5)
}

#[cfg(test)]
mod tests {
    use grid_planner::Point;

    use super::*;

    #[test]
    fn pieces_are_even_and_join_up() {
        let line = |x, length| Stint {
            segment: Segment::line(Point::new(x, 0.0), 0.0, length),
            max_speed: 1.0,
            max_accel: 1.0,
        };
        let pieces = cut(&[line(0.0, 0.3), line(0.3, 1.5), line(1.8, 0.9)], 1.0);
        let ends: Vec<_> =
            pieces.iter().map(|it| (it[it.len() - 1].segment.end().x * 1e6).round() / 1e6).collect();
        assert_eq!(ends, [0.9, 1.8, 2.7]);
        assert_eq!(pieces.iter().map(Vec::len).collect::<Vec<_>>(), [2, 1, 1]);
    }
}
