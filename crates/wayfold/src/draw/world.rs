//! The things in a world: its floor, obstacles, movers and robots.

use wayfold_control::{HitchAngles, Robot};
use wayfold_geom::{Bounds, Footprint, Point, Pose};
use wayfold_map::{Field, Mover, Obstacle};
use wayfold_render::{Drawing, Shape, Style, Viewport};

use super::palette;

pub const OBSTACLE: Style = Style::fill(palette::OBSTACLE).with_stroke(palette::WALL, 0.9);
pub const KEEPOUT: Style = Style::fill(palette::KEEPOUT).with_stroke(palette::FAULT, 1.0);
pub const MOVER: Style = Style::fill(palette::TRACE).with_stroke(palette::CONTACT, 1.2);

/// Draws within a view's frame, and then the frame.
pub fn draw_framed(drawing: &mut Drawing, view: &Viewport, draw: impl FnOnce(&mut Drawing)) {
    drawing.within(view.frame(), draw);
    drawing.draw(Shape::rectangle(view.frame()), Style::stroke(palette::FAINT_INK, 1.0));
}

/// What to show of a field round a subject. Of one that is much larger, that is only a part.
pub fn with_surroundings(own: Bounds, field: &Field) -> Bounds {
    let (near, map) = (own.grown(own.span()), field.bounds());
    let world = if map.is_empty() {
        own
    } else {
        own.union(&Bounds::around(map.corners().map(|it| near.nearest(it))))
    };
    world.grown(world.span() / 100.0)
}

pub fn draw_floor(drawing: &mut Drawing, view: &Viewport) {
    drawing.draw(Shape::rectangle(view.frame()), Style::fill(palette::FLOOR));
}

pub fn draw_map(drawing: &mut Drawing, field: &Field, view: &Viewport) {
    // Outlines keep thin walls visible, but where corners are dense they would darken the free space. So they are drawn
    // only if there are at least this many pixels for each corner.
    const PIXELS_A_CORNER: f64 = 12.0;
    let area = (field.bounds().size() * view.scale()).product();
    let corners = field.corner_count() as f64;
    let is_crowded = corners > 10_000.0 && area < PIXELS_A_CORNER * corners;
    drawing.draw(view.obstacles(field), if is_crowded { Style::fill(palette::OBSTACLE) } else { OBSTACLE });
}

pub fn draw_obstacles(drawing: &mut Drawing, obstacles: &[Obstacle], view: &Viewport, style: Style) {
    for obstacle in obstacles {
        let shape = match obstacle {
            Obstacle::Disc { center, radius } => view.disc(*center, *radius),
            Obstacle::Polygon(polygon) => view.polygon(polygon.outline.iter().copied()),
            Obstacle::Line(points) => view.line(points.iter().copied()),
        };
        drawing.draw(shape, style);
    }
}

pub fn draw_movers(drawing: &mut Drawing, movers: &[Mover], time: f64, view: &Viewport) {
    let shape = |mover: &Mover| match mover.footprint() {
        Some(body) => Some(outline(body, mover.pose_at(time)?, view)),
        None => Some(view.disc(mover.center_at(time)?, mover.radius())),
    };
    movers.iter().filter_map(shape).for_each(|shape| drawing.draw(shape, MOVER));
}

/// Draws the paths of the movers that have appeared by the time `until`.
pub fn draw_mover_paths(drawing: &mut Drawing, movers: &[Mover], until: f64, view: &Viewport) {
    for mover in movers.iter().filter(|mover| mover.appears().is_none_or(|time| time <= until)) {
        drawing.draw(view.line(mover.path()), Style::stroke(palette::TRACE, 1.0));
    }
}

/// A dot whose radius is in pixels, however far a page zooms.
pub fn draw_dot(drawing: &mut Drawing, at: Point, radius: f64, view: &Viewport, style: Style) {
    let center = view.pixel(at);
    drawing.pinned(center, |drawing| drawing.draw(Shape::Circle { center, radius }, style));
}

pub fn outline(body: &Footprint, pose: Pose, view: &Viewport) -> Shape {
    match body.corners() {
        [_] => view.disc(pose.position, body.radius()),
        corners => view.polygon(corners.iter().map(|&corner| pose.to_world(corner))),
    }
}

/// The outline, with a chevron that shows which way it faces.
fn draw_body(drawing: &mut Drawing, body: &Footprint, pose: Pose, view: &Viewport, style: Style) {
    drawing.draw(outline(body, pose, view), style);
    let nose = body.bounds().max.x.max(0.0);
    let size = 0.2 * nose.min(body.bounds().size().y);
    let chevron =
        [(-1.6, 1.0), (-0.6, 0.0), (-1.6, -1.0)].map(|(x, y)| Point::new(nose + x * size, y * size));
    drawing.draw(view.line(chevron.map(|point| pose.to_world(point))), style);
}

/// The vehicle, and each trailer with its drawbar.
pub fn draw_train(
    drawing: &mut Drawing,
    robot: &Robot,
    (pose, angles): (Pose, HitchAngles),
    view: &Viewport,
    style: Style,
) {
    let bodies: Vec<_> = robot.bodies(pose, angles).collect();
    for (&[(_, ahead), (_, own)], trailer) in bodies.array_windows().zip(robot.trailers()) {
        let coupling = ahead.to_world([trailer.hitch, 0.0].into());
        drawing.draw(view.line([ahead.position, coupling, own.position]), Style::stroke(palette::INK, 1.4));
    }
    bodies.into_iter().for_each(|(body, pose)| draw_body(drawing, body, pose, view, style));
}
