//! Judges a route against a field and a robot, sharing nothing with the planner but the swept-body query.
//!
//! ```
//! use grid_planner::check::{self, Rule};
//! use grid_planner::*;
//!
//! let limits = Differential { max_turn_rate: 1.0, max_turn_accel: 2.0, max_jerk: None };
//! let (footprint, chassis) = (Footprint::disc(0.5)?, Chassis::Differential(limits));
//! let robot = Robot::new(RobotSpec { footprint, margin: 0.1, max_speed: 1.0, max_accel: 1.0, delay: 0.0, chassis })?;
//! let wall = Obstacle::rectangle(Point::new(4.0, -1.0), Point::new(5.0, 1.0));
//! let field = Field::builder().obstacle(wall).build()?;
//!
//! let route = Route::new(vec![Segment::line(Point::origin(), 0.0, 9.0)], Vec::new());
//! let violation = check::route(&field, &robot, &[], &route).unwrap_err();
//! assert_eq!(violation.rule, Rule::Collision);
//! assert!((violation.distance - 3.5).abs() < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clearance;
mod headings;
mod interval;
mod one_way;
mod profile;
mod section;
mod segments;
mod speed_limits;
mod strides;
mod trailers;
mod violation;

use wayfold_control::Robot;
use wayfold_geom::Route;
use wayfold_map::{Field, Movement, SpeedZone};

use crate::Site;
pub use interval::Sample;
use interval::{Interval, Slack};
use section::Section;
use violation::earliest;
pub use violation::{Rule, Violation};

/// The first place where a route collides or breaks a limit. Without a profile, only its shape is judged.
///
/// A body that starts within its margin may leave it, if it never comes over 1 mm nearer than it began and keeps
/// the margin once it has gained it.
pub fn route(field: &Field, robot: &Robot, zones: &[SpeedZone], route: &Route) -> Result<(), Violation> {
    Site { speed_zones: zones.to_vec(), ..Site::new(field) }.check_route(robot, route)
}

/// The first place where a path of samples, or the motion between them, collides or breaks a limit. With neither
/// times nor speeds, only its shape is judged. Rounding to a millimetre, 0.1° and a millisecond is allowed for.
pub fn samples(
    field: &Field,
    robot: &Robot,
    zones: &[SpeedZone],
    samples: &[Sample],
) -> Result<(), Violation> {
    Site { speed_zones: zones.to_vec(), ..Site::new(field) }.check_samples(robot, samples)
}

/// As [`samples`], for a path that the robot times by itself, such as that of a VDA 5050 order. A sample's speed is the
/// limit on the fastest point up to the next sample. It must be safe to hold, and without one the robot may go at its top speed.
pub fn limited_samples(
    field: &Field,
    robot: &Robot,
    zones: &[SpeedZone],
    samples: &[Sample],
) -> Result<(), Violation> {
    Site { speed_zones: zones.to_vec(), ..Site::new(field) }.check_limited_samples(robot, samples)
}

/// In metres: how much of its margin a route may lack and still pass. The sweep's own tolerance is a fifth of this.
pub const MARGIN_SLACK: f64 = 1e-4;

impl Site {
    /// As [`route`], with all the site's zones. A start just inside a keep-out may be left by a way that goes no deeper.
    #[doc(alias = "IsPathValid")]
    pub fn check_route(&self, robot: &Robot, route: &Route) -> Result<(), Violation> {
        let sections = trailers::hitched(robot, segments::sections(&route.segments)?);
        earliest([
            segments::judge(robot, &sections),
            self.judge_bodies(robot, &sections, MARGIN_SLACK),
            one_way::judge(&self.one_way, &sections),
            profile::judge(robot, &self.speed_zones, &sections, &route.profile),
        ])
    }

    /// As [`samples`], with all the site's zones.
    pub fn check_samples(&self, robot: &Robot, samples: &[Sample]) -> Result<(), Violation> {
        interval::check_numbers(samples)?;
        let (nodes, slack) = headings::nodes(robot, samples);
        let coarse = interval::sections(robot, nodes.iter().filter(|node| !node.is_inserted), slack);
        earliest([
            self.judge_shape(robot, &interval::sections(robot, nodes.iter(), slack), slack),
            strides::judge_pace(robot, &coarse, slack),
            interval::judge_speeds(robot, &self.speed_zones, &coarse),
        ])
    }

    /// As [`limited_samples`], with all the site's zones.
    pub fn check_limited_samples(&self, robot: &Robot, samples: &[Sample]) -> Result<(), Violation> {
        interval::check_numbers(samples)?;
        let (nodes, slack) = headings::nodes(robot, samples);
        let sections = interval::sections(robot, nodes.iter(), slack);
        let judge_limit =
            |it: &Section<_>| speed_limits::judge(robot, &self.speed_zones, it, samples[it.index].speed);
        earliest([self.judge_shape(robot, &sections, slack), sections.iter().try_for_each(judge_limit)])
    }

    fn judge_shape(
        &self,
        robot: &Robot,
        sections: &[Section<Interval>],
        slack: Slack,
    ) -> Result<(), Violation> {
        earliest([
            strides::judge_shape(robot, sections, slack),
            self.judge_bodies(robot, sections, slack.margin),
            one_way::judge_samples(&self.one_way, sections),
        ])
    }

    fn judge_bodies(
        &self,
        robot: &Robot,
        sections: &[Section<impl Movement>],
        slack: f64,
    ) -> Result<(), Violation> {
        earliest([
            clearance::judge_vehicle(self, robot, sections, slack),
            trailers::judge(&self.field, robot, sections, slack),
        ])
    }
}
