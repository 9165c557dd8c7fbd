//! A route as the steps that a page plays.

use grid_planner::{HitchAngles, Pose, Robot, Route, Segment};
use wayfold_control::Timeline;
use wayfold_formats::Map;
use wayfold_geom::{direction, left_of};

use super::corridor::with_starts;
use crate::words::{fixed, size, unit};

/// In seconds: that of a CSV's rows by default, so that each step is one of those rows.
const PERIOD: f64 = 0.05;
/// In seconds: how long a disc takes, since its route has no speeds.
const DISC_TAKES: f64 = 15.0;
/// In metres: between a disc's steps, as far as the fewest and the most steps allow.
const DISC_STRIDE: f64 = 0.05;
const DISC_STEPS: [f64; 2] = [900.0, 6000.0];

pub struct Passage<'a> {
    pub map: &'a Map,
    pub route: &'a Route,
    /// The number of the last step.
    pub last: usize,
    pace: Pace<'a>,
}

enum Pace<'a> {
    Driven(Box<Timeline<'a>>),
    /// Each segment, with the distance at which it begins.
    Even(Vec<(f64, &'a Segment)>),
}

/// Where the robot is at one step.
pub struct Place {
    pub time: f64,
    pub pose: Pose,
    pub angles: HitchAngles,
    pub distance: f64,
    /// The speed and the curvature, unless it is a disc.
    pub motion: Option<[f64; 2]>,
}

impl<'a> Passage<'a> {
    /// The route must have a segment.
    pub fn new(map: &'a Map, route: &'a Route, robot: Option<&Robot>) -> Self {
        let (last, pace) = match robot {
            Some(robot) => {
                let timeline = Timeline::new(route, robot, route.segments[0].start_pose());
                (timeline.duration() / PERIOD, Pace::Driven(Box::new(timeline)))
            }
            None => {
                let steps = (route.length() / DISC_STRIDE).clamp(DISC_STEPS[0], DISC_STEPS[1]);
                (steps, Pace::Even(with_starts(route).collect()))
            }
        };
        Self { map, route, last: last.ceil() as usize, pace }
    }

    pub fn at(&self, step: usize) -> Place {
        match &self.pace {
            Pace::Driven(timeline) => {
                let time = step as f64 * PERIOD;
                let state = timeline.at(time);
                Place {
                    time,
                    pose: state.pose,
                    angles: state.angles,
                    distance: state.distance,
                    motion: Some([state.speed, state.curvature]),
                }
            }
            Pace::Even(segments) => {
                let (share, (last_start, last)) =
                    (step as f64 / self.last as f64, segments[segments.len() - 1]);
                let distance = share * (last_start + last.length);
                let (start, segment) =
                    segments[segments.partition_point(|&(start, _)| start <= distance) - 1];
                let fraction = if segment.length > 0.0 { (distance - start) / segment.length } else { 0.0 };
                Place {
                    time: share * DISC_TAKES,
                    pose: segment.pose_at(fraction),
                    angles: HitchAngles::default(),
                    distance,
                    motion: None,
                }
            }
        }
    }

    /// The widths to the left and to the right.
    pub fn corridor(&self, place: &Place) -> [f64; 2] {
        /// In metres. A point's route touches walls, which would then count on both its sides.
        const ASIDE: f64 = 1e-6;
        let (field, pose) = (&self.map.field, place.pose);
        if place.motion.is_some() {
            return field.corridor(pose);
        }
        [(0, ASIDE), (1, -ASIDE)].map(|(side, offset)| {
            let position = pose.position + left_of(direction(pose.heading)) * offset;
            if field.clearance(position) > 0.0 {
                field.corridor(Pose { position, ..pose })[side]
            } else {
                0.0
            }
        })
    }

    pub fn corridor_in_words(&self, place: &Place) -> String {
        let unit = unit(self.map.is_grid);
        let [left, right] = self.corridor(place).map(|width| fixed(width, 2));
        format!("corridor {left} {unit} to the left and {right} {unit} to the right")
    }

    /// How far it has come, in time if it has speeds.
    pub fn when(&self, place: &Place) -> String {
        match place.motion {
            Some(_) => format!("{:.2} s", place.time),
            None => format!("{} along the route", size(place.distance, self.map.is_grid)),
        }
    }

    pub fn caption(&self, place: &Place) -> String {
        let Some([speed, curvature]) = place.motion else { return self.when(place) };
        let (when, corridor) = (self.when(place), self.corridor_in_words(place));
        let (speed, curvature) = (fixed(speed, 2), fixed(curvature, 3));
        format!("{when}, {:.2} m along: {speed} m/s, curvature {curvature}/m; {corridor}", place.distance)
    }
}
