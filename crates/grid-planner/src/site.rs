//! A field with the rules that hold on it.

use wayfold_geom::{Footprint, Pose};
use wayfold_map::{Field, OneWayZone, SpeedZone};

/// A field with the rules that hold on it, for [planning](crate::DrivePlanner::on) and for [judging](crate::check).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The obstacles, keep-out zones among them.
    pub field: Field,
    /// Each binds the fastest point of the robot, while any of its bodies is there.
    pub speed_zones: Vec<SpeedZone>,
    /// Each binds the reference point.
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
    /// All else.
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
