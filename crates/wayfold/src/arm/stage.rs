//! The arm in its world, in one square of a page.

use arm_planner::{Goal, Joints};
use wayfold_geom::{Bounds, Point};
use wayfold_map::Obstacle;
use wayfold_render::{Color, Drawing, Shape, Style, Text, View, YAxis};

use super::{Method, Reach, Status};
use crate::picture::marker::Marker;
use crate::picture::{EDGED_OBSTACLE, palette};

pub const MARGIN: f64 = 20.0;
/// The room for the title and the caption.
pub const HEADER: f64 = 76.0;

pub fn world(reach: &Reach<'_>) -> Bounds {
    Bounds::around([Point::origin()]).grown(1.2 * reach.task.scene.arm.reach())
}

pub struct Stage<'a> {
    reach: &'a Reach<'a>,
    view: View,
}

impl<'a> Stage<'a> {
    pub fn new(reach: &'a Reach<'a>, frame: Bounds) -> Self {
        Self { reach, view: View::fit(world(reach), frame, YAxis::Up) }
    }

    /// All that does not move: the obstacles, the movers' ways and the goal.
    pub fn draw_set(&self, drawing: &mut Drawing) {
        let (scene, frame) = (&self.reach.task.scene, self.view.frame());
        drawing
            .draw(Shape::rectangle(frame), Style::fill(palette::FLOOR).with_stroke(palette::FAINT_INK, 1.0));
        drawing.within(frame, |drawing| {
            for mover in &scene.movers {
                drawing.draw(self.line(mover.path()), Style::stroke(palette::TRACE, 1.0));
            }
            for obstacle in &scene.obstacles {
                let shape = match obstacle {
                    Obstacle::Disc { center, radius } => self.disc(*center, *radius),
                    Obstacle::Polygon(polygon) => {
                        Shape::polygon(polygon.outline.iter().map(|&it| self.view.pixel(it)))
                    }
                    Obstacle::Line(points) => self.line(points.iter().copied()),
                };
                drawing.draw(shape, EDGED_OBSTACLE);
            }
            match scene.goal {
                Goal::Angles(angles) => self.draw_arm(drawing, &angles, palette::GOAL.with_opacity(0.3)),
                Goal::Tip(tip) => Marker::Goal.draw(drawing, self.view.pixel(tip), 0.6),
            }
        });
    }

    /// The arm and the movers at an iteration, and the way that the tip has come.
    pub fn draw_moment(&self, drawing: &mut Drawing, iteration: usize) {
        drawing.within(self.view.frame(), |drawing| {
            self.draw_trail(drawing, 0, iteration);
            self.draw_bodies(drawing, iteration);
        });
    }

    /// The way of the tip from one iteration to another.
    pub fn draw_trail(&self, drawing: &mut Drawing, first: usize, last: usize) {
        let steps = self.reach.episode.steps[first..=last].iter().rev().step_by(1 + (last - first) / 2000);
        let tips = steps.map(|step| self.reach.task.scene.arm.tip(&step.angles));
        drawing.draw(self.line(tips), Style::stroke(palette::SWEPT, 1.4));
    }

    pub fn draw_bodies(&self, drawing: &mut Drawing, iteration: usize) {
        let (scene, episode) = (&self.reach.task.scene, &self.reach.episode);
        for mover in &scene.movers {
            if let Some(center) = mover.center_at(iteration as f64 * scene.arm.period()) {
                let style = Style::fill(palette::TRACE).with_stroke(palette::CONTACT, 1.2);
                drawing.draw(self.disc(center, mover.radius()), style);
            }
        }
        let has_collided = iteration == episode.iterations() && episode.status == Status::Collided;
        let color = if has_collided { palette::FAULT } else { palette::ROUTE };
        self.draw_arm(drawing, &episode.steps[iteration].angles, color);
    }

    fn draw_arm(&self, drawing: &mut Drawing, angles: &Joints, color: Color) {
        let arm = &self.reach.task.scene.arm;
        let (posture, width) = (arm.posture(angles), (2.0 * arm.link_radius() * self.view.scale()).max(1.5));
        drawing.draw(self.line(posture.joints().iter().copied()), Style::stroke(color, width).to_scale());
        for axis in posture.axes() {
            drawing.draw(self.disc(axis.from, arm.link_radius() / 2.0), Style::fill(Color::WHITE));
        }
    }

    fn line(&self, points: impl IntoIterator<Item = Point>) -> Shape {
        Shape::line(points.into_iter().map(|point| self.view.pixel(point)))
    }

    fn disc(&self, center: Point, radius: f64) -> Shape {
        Shape::Circle { center: self.view.pixel(center), radius: (radius * self.view.scale()).max(0.5) }
    }
}

impl Reach<'_> {
    pub(super) fn heading(&self, title: &str) -> String {
        let planner =
            if self.task.method == Method::Paper { "the paper's planner" } else { "the full planner" };
        format!("{title}, by {planner}")
    }

    pub(super) fn write_title(&self, drawing: &mut Drawing, title: &str) {
        let text = Text::new(&self.heading(title), Point::new(MARGIN, 26.0), 20.0, palette::INK);
        drawing.write(text.shortened(drawing.bounds().size().x - 2.0 * MARGIN));
    }

    /// What the arm does at an iteration, or at the last, how it ended.
    pub(super) fn caption(&self, iteration: usize) -> String {
        let reason = self.episode.steps[iteration].reason;
        reason.map_or_else(|| self.outcome(), |reason| format!("Iteration {iteration}: {}", reason.name()))
    }

    pub(super) fn write_caption(&self, drawing: &mut Drawing, iteration: usize) {
        let color = match self.episode.steps[iteration].reason {
            Some(_) => palette::INK,
            None if self.episode.status.is_success() => palette::FAINT_INK,
            None => palette::FAULT,
        };
        let text = Text::new(&self.caption(iteration), Point::new(MARGIN, 55.0), 14.0, color);
        drawing.write(text.shortened(drawing.bounds().size().x - 2.0 * MARGIN));
    }
}
