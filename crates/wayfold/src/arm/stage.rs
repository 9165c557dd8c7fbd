//! The arm in its world, as every picture of it shows them.

use arm_planner::{Goal, Joints};
use wayfold_render::{Color, Drawing, Style, Viewport};

use super::{Reach, Status};
use crate::draw::{Marker, palette, world};

pub const GOAL_POSTURE: Color = palette::GOAL.with_opacity(0.3);
pub const TRAIL: Style = Style::stroke(palette::SWEPT, 1.4);

pub struct Stage<'a> {
    pub reach: &'a Reach<'a>,
    pub view: Viewport,
}

impl Stage<'_> {
    /// All that does not move: the obstacles, the movers' paths and the goal.
    pub fn draw_set(&self, drawing: &mut Drawing) {
        let (scene, view) = (&self.reach.task.scene, &self.view);
        world::draw_floor(drawing, view);
        world::draw_mover_paths(drawing, &scene.movers, f64::INFINITY, view);
        world::draw_obstacles(drawing, &scene.obstacles, view, world::OBSTACLE);
        for goal in scene.waypoints.iter().chain([&scene.goal]) {
            match goal {
                Goal::Angles(angles) => self.draw_arm(drawing, angles, GOAL_POSTURE),
                Goal::Tip(tip) => Marker::Goal.draw(drawing, view.pixel(*tip), 0.6),
            }
        }
    }

    /// The arm and the movers at an iteration, and the tip's path so far.
    pub fn draw_moment(&self, drawing: &mut Drawing, iteration: usize) {
        self.draw_trail(drawing, 0, iteration);
        self.draw_bodies(drawing, iteration);
    }

    /// The path of the tip from one iteration to another.
    pub fn draw_trail(&self, drawing: &mut Drawing, first: usize, last: usize) {
        let steps = self.reach.episode.steps[first..=last].iter().rev().step_by(1 + (last - first) / 2000);
        drawing.draw(self.view.line(steps.map(|step| self.reach.task.scene.arm.tip(&step.angles))), TRAIL);
    }

    pub fn draw_bodies(&self, drawing: &mut Drawing, iteration: usize) {
        let (scene, episode) = (&self.reach.task.scene, &self.reach.episode);
        world::draw_movers(drawing, &scene.movers, iteration as f64 * scene.arm.period(), &self.view);
        let has_collided = iteration == episode.iterations() && episode.status == Status::Collided;
        let color = if has_collided { palette::FAULT } else { palette::ROUTE };
        self.draw_arm(drawing, &episode.steps[iteration].angles, color);
    }

    fn draw_arm(&self, drawing: &mut Drawing, angles: &Joints, color: Color) {
        let arm = &self.reach.task.scene.arm;
        let (posture, width) = (arm.posture(angles), (2.0 * arm.link_radius() * self.view.scale()).max(1.5));
        drawing
            .draw(self.view.line(posture.joints().iter().copied()), Style::stroke(color, width).to_scale());
        for axis in posture.axes() {
            drawing.draw(self.view.disc(axis.from, arm.link_radius() / 2.0), Style::fill(Color::WHITE));
        }
    }
}
