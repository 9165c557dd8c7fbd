//! Judges a saved route against a map and a robot, and tells the verdict in the map's own coordinates.

use grid_planner::check::{Rule, Sample, Violation};
use grid_planner::{Robot, Route, Site, Timeline};
use serde_json::{Value, json};
use wayfold_formats::{Map, PoseRow};
pub use wayfold_formats::{SavedRoute, read_routes};

use crate::words::{degrees, size};

/// Whether a robot can drive a saved route on a map.
#[derive(Clone, Copy, Debug)]
pub struct Verdict<'a> {
    map: &'a Map,
    robot: &'a Robot,
    route: &'a SavedRoute,
    violation: Option<Violation>,
    /// Too much jerk in a file that may be older than that rule.
    warning: Option<Violation>,
}

impl<'a> Verdict<'a> {
    /// Judges the route.
    pub fn new(map: &'a Map, robot: &'a Robot, route: &'a SavedRoute) -> Self {
        let site = Site::from(map);
        let judge = |robot| match route {
            SavedRoute::Segments(route) => site.check_route(robot, route),
            SavedRoute::Drawn(route) => check_drawn(&site, robot, route),
            SavedRoute::Poses(rows) => site.check_samples(robot, &samples(rows)),
            SavedRoute::Order(rows) => site.check_limited_samples(robot, &samples(rows)),
        };
        let (violation, lenient) = (judge(robot).err(), robot.clone().without_jerk_limit());
        let is_held_to_jerk = matches!(route, SavedRoute::Segments(route) if route.limits_jerk.is_some());
        let warning = violation.filter(|it| it.rule == Rule::Jerk && !is_held_to_jerk);
        let violation = if warning.is_some() { judge(&lenient).err() } else { violation };
        Self { map, robot, route, violation, warning }
    }

    /// The first place where it collides or breaks a limit, on the plane of the map's field.
    pub fn violation(&self) -> Option<&Violation> {
        self.violation.as_ref()
    }

    /// The verdict for a person, with what could not be judged.
    pub fn summary(&self) -> String {
        let verdict = match (&self.violation, &self.warning) {
            (None, None) => "The route is fine: the body is clear, and no limit is broken.".to_owned(),
            (None, Some(warning)) => format!("The route is fine, with a warning {}.", self.reason(warning)),
            (Some(violation), _) => format!("The route fails {}.", self.reason(violation)),
        };
        let caveats = [
            (!self.has_headings(), "\nIt has no headings, so they were taken from the direction of travel."),
            (!self.has_speeds(), "\nIt has neither times nor speeds, so only its shape was judged."),
            (
                matches!(self.route, SavedRoute::Drawn(_)),
                "\nIt follows a drawing, so it was judged as a table of poses is, with no notches of the steering.",
            ),
            (
                matches!(self.route, SavedRoute::Order(_)),
                "\nOf an order, the corridors and the nodes' tolerances are not judged.",
            ),
        ];
        caveats.into_iter().filter(|caveat| caveat.0).fold(verdict, |text, caveat| text + caveat.1)
    }

    /// The verdict as one line of JSON, for the query of this number.
    pub fn json(&self, query: usize) -> String {
        let mut record = json!({
            "version": 1,
            "query": query,
            "status": if self.violation.is_none() { "ok" } else { "violation" },
            "has_headings": self.has_headings(),
            "has_speeds": self.has_speeds(),
        });
        if let Some(violation) = &self.violation {
            record["reason"] = self.reason(violation).into();
            record["violation"] = self.details(violation);
        }
        if let Some(warning) = &self.warning {
            record["warning"] = self.details(warning);
        }
        record.to_string()
    }

    fn details(&self, violation: &Violation) -> Value {
        let (coordinates, pose, (part, number)) =
            (&self.map.coordinates, violation.pose, self.part(violation));
        json!({
            "rule": violation.rule.as_str(),
            "distance": violation.distance,
            "at": <[f64; 2]>::from(coordinates.to_map(pose.position)),
            "heading": coordinates.heading_to_map(pose.position, pose.heading),
            part: number,
            "found": violation.excess.map(|excess| excess[0]),
            "limit": violation.excess.map(|excess| excess[1]),
        })
    }

    fn reason(&self, violation: &Violation) -> String {
        let (coordinates, pose, (part, number)) =
            (&self.map.coordinates, violation.pose, self.part(violation));
        let is_kept_out = matches!(violation.rule, Rule::Collision | Rule::Margin)
            && self
                .map
                .keepout
                .as_ref()
                .is_some_and(|zones| !zones.fits(&self.robot.footprint, pose, self.robot.margin + 1e-3));
        format!(
            "after {}, at {} facing {} ({part} {number}): {violation}{}",
            size((violation.distance * 1e3).round() / 1e3, self.map.is_grid),
            coordinates.in_words(pose.position),
            degrees(coordinates.heading_to_map(pose.position, pose.heading)),
            if is_kept_out { ", in this case a keep-out zone" } else { "" },
        )
    }

    /// Where the user finds the place in the file.
    fn part(&self, violation: &Violation) -> (&'static str, usize) {
        match self.route {
            SavedRoute::Segments(_) | SavedRoute::Drawn(_) => ("segment", violation.index + 1),
            SavedRoute::Poses(rows) => ("line", rows[violation.index].line),
            SavedRoute::Order(rows) => ("sequenceId", rows[violation.index].line),
        }
    }

    fn has_headings(&self) -> bool {
        !matches!(self.route, SavedRoute::Poses(rows) if rows.iter().any(|row| row.heading.is_none()))
    }

    fn has_speeds(&self) -> bool {
        match self.route {
            SavedRoute::Segments(route) | SavedRoute::Drawn(route) => !route.profile.is_empty(),
            SavedRoute::Poses(rows) => rows.iter().all(|row| row.time.or(row.speed).is_some()),
            SavedRoute::Order(_) => true,
        }
    }
}

/// Judges the poses that the route's table would have. A route that cannot be timed to its end is judged by its segments.
fn check_drawn(site: &Site, robot: &Robot, route: &Route) -> Result<(), Violation> {
    /// In seconds.
    const PERIOD: f64 = 0.05;
    const LONGEST: f64 = 86_400.0;
    let verdict = site.check_route(robot, route);
    let Some(first) = route.segments.first().filter(|_| verdict.is_err_and(|it| it.rule != Rule::Numbers))
    else {
        return verdict;
    };
    let timeline = Timeline::new(route, robot, first.start_pose());
    let duration = timeline.duration();
    if !(duration <= LONGEST && (timeline.at(duration).distance - route.length()).abs() < 1e-6) {
        return verdict;
    }
    let steps = (duration / PERIOD).ceil().max(1.0);
    let times = (0..=steps as u32).map(|step| duration * f64::from(step) / steps);
    let sample = |time| {
        let state = timeline.at(time);
        Sample {
            position: state.pose.position,
            heading: Some(state.pose.heading),
            time: Some(time),
            speed: None,
        }
    };
    site.check_samples(robot, &times.map(sample).collect::<Vec<_>>()).map_err(|mut violation| {
        let mut end = 0.0;
        let on = route.segments.iter().position(|segment| {
            end += segment.length;
            end >= violation.distance
        });
        violation.index = on.unwrap_or(route.segments.len() - 1);
        violation
    })
}

fn samples(rows: &[PoseRow]) -> Vec<Sample> {
    rows.iter()
        .map(|&PoseRow { position, heading, time, speed, .. }| Sample { position, heading, time, speed })
        .collect()
}
