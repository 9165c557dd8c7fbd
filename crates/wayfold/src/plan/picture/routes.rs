//! The route of one query, or those of a batch.

use grid_planner::{Pose, Robot, Route};
use wayfold_render::{Drawing, Shape, Style, Viewport};

use super::subject::{CROWD, Picture};
use super::{failure, sweep};
use crate::draw::palette;
use crate::plan::Outcome;

pub const ROUTE: Style = Style::stroke(palette::ROUTE, 2.6);

pub fn draw(drawing: &mut Drawing, picture: &Picture, view: &Viewport) {
    if let (Some((robot, route)), [outcome]) = (picture.drive(), picture.outcomes) {
        return draw_drive(drawing, robot, outcome, route, view);
    }
    match picture.outcomes {
        [Outcome { result: Ok(route), stops, .. }] if route.segments.is_empty() => {
            stops.iter().take(1).for_each(|&start| {
                drawing.draw(view.disc(start, picture.radius), Style::fill(palette::BAND))
            });
        }
        [Outcome { result: Ok(route), .. }] => {
            let line = route_line(route, view);
            drawing.draw(
                line.clone(),
                Style::stroke(palette::BAND, 2.0 * picture.radius * view.scale()).to_scale(),
            );
            drawing.draw(line, ROUTE);
        }
        [outcome @ Outcome { result: Err(error), .. }] => {
            failure::draw(drawing, picture, view, outcome, error)
        }
        outcomes => {
            let routes = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
            let width = if outcomes.len() > CROWD { 1.4 } else { 2.4 };
            for (route, color) in routes.zip(palette::SERIES.iter().cycle()) {
                drawing.draw(route_line(route, view), Style::stroke(color.with_opacity(0.75), width));
            }
        }
    }
}

/// What lies over the swept body.
fn draw_drive(drawing: &mut Drawing, robot: &Robot, outcome: &Outcome, route: &Route, view: &Viewport) {
    let resting = outcome.stops.first().filter(|_| route.segments.is_empty());
    let heading = outcome.headings.iter().find_map(|&heading| heading).unwrap_or_default();
    let resting = resting.map(|&position| (Pose { position, heading }, Default::default()));
    for halt in sweep::halts(robot, route).into_iter().chain(resting) {
        crate::draw::world::draw_train(drawing, robot, halt, view, sweep::AT_REST);
    }
    drawing.draw(route_line(route, view), ROUTE);
    sweep::draw_reversing(drawing, route, view);
}

fn route_line(route: &Route, view: &Viewport) -> Shape {
    view.line(route.points(0.1 / view.scale()))
}
