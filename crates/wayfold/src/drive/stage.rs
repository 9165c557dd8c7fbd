//! A drive's world and robot, as every picture of it shows them.

use wayfold_control::Reading;
use wayfold_geom::{Point, Pose, direction};
use wayfold_map::Obstacle;
use wayfold_render::{Color, Drawing, Shape, Style, View};
use wayfold_sim::{Status, Step};

use super::Drive;
use super::page::{MOVER, SUBGOAL, color, markers};
use crate::picture::{EDGED_OBSTACLE, palette};

pub struct Stage<'a> {
    pub drive: &'a Drive<'a>,
    pub view: View,
}

impl Stage<'_> {
    pub fn draw_world(&self, drawing: &mut Drawing) {
        let scene = &self.drive.source.scene;
        drawing.draw(Shape::rectangle(self.view.frame()), Style::fill(palette::FLOOR));
        if let Some(map) = &scene.map {
            drawing.draw(Shape::obstacles(map, &self.view), EDGED_OBSTACLE);
        }
        for obstacle in &scene.obstacles {
            let shape = match obstacle {
                Obstacle::Disc { center, radius } => self.disc(*center, *radius),
                Obstacle::Polygon(polygon) => {
                    Shape::Rings(vec![self.pixels(polygon.outline.iter().copied())])
                }
                Obstacle::Line(points) => Shape::line(self.pixels(points.iter().copied())),
            };
            drawing.draw(shape, EDGED_OBSTACLE);
        }
        for stop in scene.stops() {
            drawing.draw(self.disc(stop.at, stop.tolerance), Style::stroke(palette::GOAL, 1.0).dashed());
        }
        self.draw_markers(drawing);
    }

    pub fn draw_markers(&self, drawing: &mut Drawing) {
        markers(self.drive).for_each(|(marker, at)| marker.draw(drawing, self.view.pixel(at), 0.9));
    }

    /// The way of the reference point, coloured by why it went there.
    pub fn draw_trail(&self, drawing: &mut Drawing, steps: &[Step]) {
        let reason = |step: &Step| step.decision.map(|decision| decision.reason);
        let mut first = 0;
        for run in steps.chunk_by(|a, b| reason(a) == reason(b)) {
            let places = steps[first..].iter().take(run.len() + 1).map(|step| step.pose.position);
            if let Some(reason) = reason(&run[0]) {
                drawing.draw(Shape::line(self.pixels(places)), Style::stroke(color(reason), 3.0));
            }
            first += run.len();
        }
    }

    /// Its outline, and a line from the reference point to its front.
    pub fn draw_body(&self, drawing: &mut Drawing, pose: Pose, style: Style) {
        let footprint = &self.drive.source.scene.rig.robot().footprint;
        let outline = match footprint.corners() {
            [_] => self.disc(pose.position, footprint.radius()),
            corners => Shape::polygon(self.pixels(corners.iter().map(|&corner| pose.to_world(corner)))),
        };
        drawing.draw(outline, style);
        let front = pose.to_world(Point::new(footprint.bounds().max.x, 0.0));
        drawing.draw(Shape::line(self.pixels([pose.position, front])), style);
    }

    fn draw_movers(&self, drawing: &mut Drawing, time: f64) {
        let movers = self.drive.source.scene.movers.iter();
        let discs = movers.filter_map(|mover| Some(self.disc(mover.center_at(time)?, mover.radius())));
        discs.for_each(|disc| drawing.draw(disc, MOVER));
    }

    /// The movers, the sub-goal and the body at one step.
    pub fn draw_step(&self, drawing: &mut Drawing, step: &Step) {
        self.draw_movers(drawing, step.time);
        if let Some(subgoal) = step.subgoal() {
            drawing.on_layer("sub-goal", |drawing| self.draw_dot(drawing, subgoal, 4.0, SUBGOAL));
        }
        let has_collided = step.decision.is_none() && self.drive.episode.status == Status::Collided;
        self.draw_body(
            drawing,
            step.pose,
            body_style(if has_collided { palette::FAULT } else { palette::ROUTE }),
        );
    }

    /// The radius is in pixels.
    pub fn draw_dot(&self, drawing: &mut Drawing, at: Point, radius: f64, style: Style) {
        let center = self.view.pixel(at);
        drawing.pinned(center, |drawing| drawing.draw(Shape::Circle { center, radius }, style));
    }

    /// An arc across each sonar's cone, and a dot for each of a lidar's beams.
    pub fn echoes(&self, step: &Step, ranges: &[f64]) -> Shape {
        const PARTS: u8 = 6;
        let sensor = self.drive.source.scene.rig.sensor();
        let hits = ranges.iter().enumerate().filter_map(|(beam, &range)| match sensor.read(range) {
            Reading::Hit(range) => Some((step.pose.then(&sensor.beam(beam)), range)),
            _ => None,
        });
        let pixel = |(from, range): (Pose, f64), off: f64| {
            self.view.pixel(from.position + direction(from.heading + off) * range)
        };
        let Some(cone) = sensor.cone() else { return Shape::dots(hits.map(|hit| pixel(hit, 0.0))) };
        let arc = |hit| {
            (0..=PARTS).map(|part| pixel(hit, cone * (f64::from(part) / f64::from(PARTS) - 0.5))).collect()
        };
        Shape::Lines(hits.map(arc).collect())
    }

    pub fn pixels(&self, places: impl IntoIterator<Item = Point>) -> Vec<Point> {
        places.into_iter().map(|place| self.view.pixel(place)).collect()
    }

    fn disc(&self, center: Point, radius: f64) -> Shape {
        Shape::Circle { center: self.view.pixel(center), radius: (radius * self.view.scale()).max(0.5) }
    }
}

fn body_style(color: Color) -> Style {
    Style::fill(color.with_opacity(0.25)).with_stroke(color, 1.6)
}
