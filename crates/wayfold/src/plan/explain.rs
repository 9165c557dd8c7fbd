//! Turns a planner's error into a reason that a person can act on.

use grid_planner::{Blockage, Gap, Obstruction, PlanError, Point, Stop};
use wayfold_formats::{Cause, Caution, Failure, Map};

use super::any_planner::AnyPlanner;
use super::blame::Blame;
use crate::words::{degrees, size, size_rounded_down, stop_name};

pub struct Explainer<'a> {
    pub map: &'a Map,
    pub planner: &'a AnyPlanner,
    pub stops: &'a [Stop],
    pub blame: &'a Blame,
}

impl Explainer<'_> {
    pub fn explain(&self, error: &PlanError, blockage: Option<Blockage>) -> Failure {
        let mut failure = self.describe(error, blockage);
        let cautions = self.blame.cautions(self.map, self.planner, self.stops, error);
        failure.reason.extend(cautions.iter().map(|&caution| remedy(caution)));
        failure
    }

    fn describe(&self, error: &PlanError, blockage: Option<Blockage>) -> Failure {
        match *error {
            PlanError::Blocked { stop, at, obstruction } => self.blocked(stop, at, obstruction),
            PlanError::NoRoute { stop } => {
                let (why, cause) = match blockage {
                    Some(Blockage::Gap(gap)) => self.gap(gap),
                    Some(Blockage::Sealed { obstacle, at }) => self.sealed(obstacle, at),
                    None => ("obstacles close the way".to_owned(), Cause::Closed {}),
                };
                let reason = format!("no route from {} to {}: {why}", self.name(stop), self.name(stop + 1));
                Failure { reason, stop, cause }
            }
            PlanError::NoDrivableRoute { stop } => self.undrivable(stop),
            PlanError::NoStraight { stop, travel } => {
                let (name, at) = (self.name(stop), self.stops[stop].position);
                let reason = format!(
                    "{name} at {} is blocked: an obstacle or a one-way zone is in the way of its straight {} of {}{}",
                    self.in_words(at),
                    if stop == 0 { "departure" } else { "approach" },
                    self.size(travel.abs()),
                    if travel < 0.0 { " in reverse" } else { "" },
                );
                Failure {
                    reason,
                    stop,
                    cause: Cause::Blocked { at: self.place(at), overlap: 0.0, nearest_free: None },
                }
            }
            _ => Failure { reason: error.to_string(), stop: 0, cause: Cause::Closed {} },
        }
    }

    fn blocked(&self, stop: usize, at: Point, Obstruction { overlap, nearest_free }: Obstruction) -> Failure {
        let how = match overlap {
            f64::INFINITY => "the map has no free space".to_owned(),
            ..=0.0 => "it touches an obstacle".to_owned(),
            _ => self.overlap(self.stops[stop], &self.size(overlap)),
        };
        let free = nearest_free.map(|point| {
            (self.short_free_place(Stop { position: point, ..self.stops[stop] }), (point - at).norm())
        });
        let nowhere =
            if self.planner.robot().is_some() { "it fits nowhere near" } else { "the robot fits nowhere" };
        let advice = free.map_or(nowhere.to_owned(), |(place, distance)| {
            format!("the nearest free place is {},{}, {} away", place.x, place.y, self.size(distance))
        });
        Failure {
            reason: format!("{} at {} is blocked: {how}; {advice}", self.name(stop), self.in_words(at)),
            stop,
            cause: Cause::Blocked {
                at: self.place(at),
                overlap,
                nearest_free: free.map(|free| free.0.into()),
            },
        }
    }

    fn overlap(&self, stop: Stop, size: &str) -> String {
        let is_kept_out = self.map.keepout.as_ref().is_some_and(|zones| !self.planner.fits(zones, stop));
        let what = if is_kept_out { "a keep-out zone" } else { "an obstacle" };
        match (self.planner, stop.heading) {
            (AnyPlanner::Disc { radius: 0.0, .. }, _) => format!("it is {size} inside {what}"),
            (AnyPlanner::Disc { .. }, _) => format!("the robot overlaps {what} by {size}"),
            (AnyPlanner::Body { robot, .. }, _)
                if !robot.trailers().is_empty() && self.planner.fits(&self.map.field, stop) =>
            {
                format!("a trailer, in line behind the vehicle, is {size} too near to an obstacle")
            }
            (AnyPlanner::Body { .. }, None) => {
                format!("whichever way it faces, the body with its margin overlaps {what}, by {size}")
            }
            (AnyPlanner::Body { .. }, Some(heading)) => {
                let facing = degrees(self.map.coordinates.heading_to_map(stop.position, heading));
                format!("facing {facing}, the body with its margin overlaps {what} by {size}")
            }
        }
    }

    fn undrivable(&self, stop: usize) -> Failure {
        let may_reverse = self.planner.robot().is_none_or(|robot| robot.may_reverse());
        let reason = format!(
            "no drivable route from {} to {}: no gap is too narrow for the body, but the search found no way \
             to steer it there{}; there may still be one, so try other headings or a via point",
            self.name(stop),
            self.name(stop + 1),
            if may_reverse { "" } else { " without reversing" },
        );
        Failure { reason, stop, cause: Cause::Undrivable {} }
    }

    fn gap(&self, gap: Gap) -> (String, Cause) {
        let (at, width, largest_radius) = (gap.center(), gap.width(), gap.largest_radius());
        let why = match (largest_radius, self.planner) {
            (Some(_), AnyPlanner::Body { planner, .. }) => format!(
                "the widest way narrows to {} at {}; the body with its margin needs at least {}",
                self.size(width),
                self.in_words(at),
                self.size(planner.least_gap())
            ),
            (Some(radius), _) => format!(
                "the widest way narrows to {} at {}; the largest robot that would pass has a radius of {}",
                self.size(width),
                self.in_words(at),
                size_rounded_down(radius, self.map.is_grid)
            ),
            (None, _) => format!("obstacles touch at {}, so that no robot would pass", self.in_words(at)),
        };
        let between = gap.between.map(|side| self.place(side));
        (why, Cause::Gap { at: self.place(at), between, width, largest_radius })
    }

    fn sealed(&self, obstacle: usize, at: Point) -> (String, Cause) {
        let place = self.in_words(at);
        let why = format!("a wall without any gap lies between them at {place}, so that no robot would pass");
        (why, Cause::Sealed { obstacle, at: self.place(at) })
    }

    /// A place of the map beside a free `stop` that has few decimals and is itself free. The robot only just
    /// fits at the stop, so plain rounding would block it half of the time.
    fn short_free_place(&self, stop: Stop) -> Point {
        let Map { field, coordinates, .. } = self.map;
        let exact = coordinates.to_map(stop.position);
        let is_free = |place: &Point| {
            coordinates
                .to_plane(*place)
                .is_some_and(|position| self.planner.fits(field, Stop { position, ..stop }))
        };
        let by_distance = |a: &Point, b: &Point| (a - exact).norm().total_cmp(&(b - exact).norm());
        let fewest = coordinates.decimals();
        (fewest..fewest + 3)
            .find_map(|decimals| neighbours(exact, decimals).filter(is_free).min_by(by_distance))
            .unwrap_or(exact)
    }

    fn place(&self, point: Point) -> [f64; 2] {
        self.map.coordinates.to_map(point).into()
    }

    fn in_words(&self, point: Point) -> String {
        self.map.coordinates.in_words(point)
    }

    fn size(&self, value: f64) -> String {
        size(value, self.map.is_grid)
    }

    fn name(&self, stop: usize) -> String {
        stop_name(stop, self.stops.len())
    }
}

fn remedy(caution: Caution) -> &'static str {
    match caution {
        Caution::ZeroSpeed => {
            ". Cells where the speed mask gives a speed of 0 are in the way: they are keep-outs here, though Nav2 takes \
             them for no limit. To pass them, paint them lighter, or change --speed-base or --speed-multiplier"
        }
        Caution::GradedCells => {
            ". Graded cells of this scale or raw map are in the way: all that are not free are blocked here, though \
             Nav2 passes any that is not occupied. To do the same, add --graded free"
        }
        _ => ". Unknown cells of the map are in the way. If they are safe to pass, add --unknown free",
    }
}

/// The five by five places with this many decimals round `place`.
fn neighbours(place: Point, decimals: i32) -> impl Iterator<Item = Point> {
    let steps = 10f64.powi(decimals);
    let near =
        move |value: f64| (-2..=2).map(move |step| ((value * steps).round() + f64::from(step)) / steps);
    near(place.x).flat_map(move |x| near(place.y).map(move |y| Point::new(x, y)))
}
