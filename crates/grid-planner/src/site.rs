//! A field with its keep-out, speed and one-way zones: what Nav2's costmap filters hold.

use wayfold_geom::{Footprint, Pose};
use wayfold_map::{Field, OneWayZone, SpeedZone};

/// A field with its keep-out, speed and one-way zones, for [planning](crate::DrivePlanner::on) and for
/// [checking](crate::check).
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "costmap filter")]
pub struct Site {
    /// The obstacles, keep-out zones among them.
    pub field: Field,
    /// Each limits the speed of the robot's fastest point, while any of its bodies is in the zone.
    pub speed_zones: Vec<SpeedZone>,
    /// Each limits the direction in which the reference point travels.
    pub one_way: Vec<OneWayZone>,
    /// With this, a robot that starts just inside a keep-out zone may leave it.
    pub keepout: Option<Keepout>,
}

/// A field's obstacles, split into keep-out zones and solid ones.
#[derive(Clone, Debug)]
#[doc(alias = "keepout filter")]
pub struct Keepout {
    /// The keep-out zones alone.
    pub zones: Field,
    /// All the other obstacles.
    pub solid: Field,
}

impl Site {
    /// A site with no rules.
    pub fn new(field: &Field) -> Self {
        Self { field: field.clone(), speed_zones: Vec::new(), one_way: Vec::new(), keepout: None }
    }

    /// The keep-outs, if a body that starts at `pose` reaches into one, and may leave it.
    pub(crate) fn keepout_to_leave(&self, body: &Footprint, pose: Pose) -> Option<&Keepout> {
        /// How far inside the reference point may be, in metres.
        const DEEPEST: f64 = 0.5;
        self.keepout.as_ref().filter(|Keepout { zones, solid }| {
            !zones.fits(body, pose, 0.0)
                && solid.fits(body, pose, 0.0)
                && zones.clearance(pose.position) >= -DEEPEST
        })
    }
}
