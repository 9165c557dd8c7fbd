//! Asking grid-planner for a car's route.

use grid_planner::{DrivePlanner, Field, PlanError, Route};
use wayfold_control::{Car, Chassis, Robot, RobotSpec};
use wayfold_geom::{Point, Pose, direction};

use crate::now::Now;

/// Routes keep this much more than the margin if they can, and else this much, so that the guard lets the car by.
const SPARE: [f64; 2] = [0.12, 0.03];

pub(super) struct NoRoute {
    /// If it is not, the search merely gave up.
    pub is_certain: bool,
}

/// The car as it is planned for, from the most cautious on. One that cannot see behind goes forwards if it can.
pub(super) fn robots_to_try(now: &Now<'_>, car: &Car) -> Vec<Robot> {
    let sees_behind = now.view.covers(Point::new(-10.0 * car.wheelbase, 0.0));
    let mut gears = vec![car.reverse && sees_behind, car.reverse];
    gears.dedup();
    let robot = |reverse, spare| {
        let (margin, chassis) = (now.rig.margin() + spare, Chassis::Car(Car { reverse, ..*car }));
        let own = now.rig.robot();
        Robot::new(RobotSpec { margin, chassis, ..RobotSpec::clone(own) }).unwrap_or_else(|_| own.clone())
    };
    gears.into_iter().flat_map(|reverse| SPARE.map(|spare| robot(reverse, spare))).collect()
}

/// To the goal, or if the body does not fit there, to a place within its tolerance.
pub(super) fn route(field: &Field, robot: &Robot, now: &Now<'_>) -> Result<Route, NoRoute> {
    let evenly =
        |count: u8| (0..count).map(move |part| (f64::from(part) * 360.0 / f64::from(count)).to_radians());
    // The planner would find this too, but only after a long look for the nearest place that is free.
    let fits = |&position: &Point| {
        field.clearance(position) >= robot.footprint.depth(Point::origin()) + robot.margin
            && evenly(72)
                .any(|heading| field.fits(&robot.footprint, Pose { position, heading }, robot.margin))
    };
    let around = evenly(8).map(|angle| now.goal.at + direction(angle) * 0.8 * now.goal.tolerance);
    let end = [now.goal.at].into_iter().chain(around).find(fits).ok_or(NoRoute { is_certain: true })?;
    DrivePlanner::new(field, robot).route(now.pose, end).map_err(|error| NoRoute {
        is_certain: matches!(error, PlanError::NoRoute { .. } | PlanError::OutsideMap { .. }),
    })
}
