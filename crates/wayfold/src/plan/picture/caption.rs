//! The answer in words.

use grid_planner::Robot;
use wayfold_render::Color;

use super::subject::Picture;
use crate::draw::palette::{FAINT_INK, FAULT};
use crate::words::{capitalised, size};

pub fn lines(picture: &Picture) -> Vec<(String, Color)> {
    let size = |value| size(value, picture.map.is_grid);
    let robot = match (picture.robot, picture.radius) {
        (Some(robot), _) => kind(robot),
        (None, 0.0) => "a point robot".to_owned(),
        (None, radius) => format!("a robot of radius {}", size(radius)),
    };
    match picture.only_outcome().map(|outcome| outcome.answer().result) {
        Some(Ok(route)) => {
            let time = route.duration().map(|time| format!(", driven in {time:.1} s")).unwrap_or_default();
            vec![(format!("Route of {} for {robot}{time}", size(route.length())), FAINT_INK)]
        }
        Some(Err(failure)) => {
            // On one line, a reason would be wider than most maps.
            let (what, why) = failure.reason.split_once(": ").unwrap_or((&failure.reason, ""));
            let clauses = why.split_terminator("; ").map(|clause| (capitalised(clause), FAINT_INK));
            [(format!("{} for {robot}", capitalised(what)), FAULT)].into_iter().chain(clauses).collect()
        }
        None => {
            let found = picture.outcomes.iter().filter_map(|outcome| outcome.route()).count();
            let count = picture.outcomes.len();
            vec![(format!("{found} of the {count} queries shown have a route for {robot}"), FAINT_INK)]
        }
    }
}

fn kind(robot: &Robot) -> String {
    let kind = match robot.car() {
        Some(_) => "a car",
        None if robot.is_omni() => "an omnidirectional robot",
        None => "a differential robot",
    };
    match robot.trailers().len() {
        0 => kind.to_owned(),
        1 => format!("{kind} with a trailer"),
        count => format!("{kind} with {count} trailers"),
    }
}
