//! What can be wrong with a layout.

use grid_planner::check::Violation;

/// Something that keeps a vehicle from using a layout as it is drawn. Lanes and stations are named by their places in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The body does not fit along a lane, or cannot steer it.
    Lane {
        /// Which.
        lane: usize,
        /// What goes wrong first.
        violation: Violation,
    },
    /// The trailers can enter a lane at so many angles that not all were followed.
    Unproved {
        /// Which.
        lane: usize,
    },
    /// A lane lets the vehicle go faster than a speed zone does.
    TooFast {
        /// Which.
        lane: usize,
        /// The zone's limit.
        limit: f64,
    },
    /// The layout allows a turn on the spot for which there is no room.
    Turn {
        /// The lane before it and the lane after.
        lanes: [usize; 2],
        /// What goes wrong first.
        violation: Violation,
    },
    /// Lanes go on from the end of this one, but the vehicle can turn into none of them.
    DeadEnd {
        /// Which.
        lane: usize,
    },
    /// A station is cut off from the largest group of stations.
    Unjoined {
        /// Which.
        station: usize,
        /// A station of that group.
        other: usize,
        /// Whether the vehicle can come from there. If so, it cannot go back.
        is_reached: bool,
    },
}
