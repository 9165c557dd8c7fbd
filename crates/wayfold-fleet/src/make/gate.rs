//! A station with its straight approach and departure.

use grid_planner::{Pose, Segment};

use super::fleet::{Fleet, Users};
use crate::brief::Brief;
use crate::error::{Cause, Unjoined};

/// In metres. A straight of this length at the end of a curve makes the planner straighten the steering.
pub(super) const STUB: f64 = 0.1;

pub(super) struct Gate {
    pub pose: Pose,
    /// The approach and the departure, negative in reverse. Both are 0, or neither.
    pub straights: [f64; 2],
    /// The vehicles that serve it, and that can drive the straights.
    pub users: Users,
}

impl Gate {
    /// Adds the vehicles that have no room there to `unjoined`.
    pub fn new(fleet: &Fleet<'_>, brief: &Brief, station: usize, unjoined: &mut Vec<Unjoined>) -> Self {
        let given = &brief.stations[station];
        let users = fleet.those(|vehicle, _| given.is_served_by(&brief.vehicles[vehicle]));
        let may_reverse = fleet.among(users).all(|(_, driver)| driver.robot.may_reverse());
        let back = if given.approach < 0.0 || may_reverse { -given.approach } else { 0.0 };
        let straights = match [given.approach, given.depart.unwrap_or(back)] {
            [0.0, 0.0] => [0.0; 2],
            [0.0, depart] => [if depart < 0.0 || !may_reverse { STUB } else { -STUB }, depart],
            [approach, 0.0] => [approach, if approach > 0.0 && may_reverse { -STUB } else { STUB }],
            both => both,
        };
        let pose = Pose { heading: wayfold_geom::wrap(given.pose.heading), ..given.pose };
        let mut gate = Self { pose, straights, users };
        for (vehicle, driver) in fleet.among(users) {
            let cause = match gate.lines() {
                _ if !driver.fits(gate.pose) => Cause::Blocked,
                Some([line, _]) if !driver.drives(&[line]) => Cause::Approach(straights[0]),
                Some([_, line]) if !driver.drives(&[line]) => Cause::Departure(straights[1]),
                _ => continue,
            };
            gate.users &= !(1 << vehicle);
            unjoined.push(Unjoined { station, vehicle, cause });
        }
        gate
    }

    /// Where the approach begins.
    pub fn entry(&self) -> Pose {
        self.pose.then(&Pose::new(-self.straights[0], 0.0, 0.0))
    }

    /// Where the departure ends.
    pub fn exit(&self) -> Pose {
        self.pose.then(&Pose::new(self.straights[1], 0.0, 0.0))
    }

    pub fn lines(&self) -> Option<[Segment; 2]> {
        let line = |from: Pose, travel: f64| Segment {
            reverse: travel < 0.0,
            ..Segment::line(from.position, from.heading, travel.abs())
        };
        (self.straights[0] != 0.0)
            .then(|| [line(self.entry(), self.straights[0]), line(self.pose, self.straights[1])])
    }

    /// The stubs to choose from at the entry (`end` 0) or the exit (`end` 1).
    pub fn stubs(&self, end: usize) -> &'static [f64] {
        match self.straights[end] {
            0.0 => &[STUB, -STUB],
            ..0.0 => &[-STUB],
            _ => &[STUB],
        }
    }
}
