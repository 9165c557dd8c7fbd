//! A drive's world and robot, as every picture of it shows them.

use wayfold_control::Goal;
use wayfold_geom::direction;
use wayfold_render::{Drawing, Style, Viewport};
use wayfold_sim::{Scene, Step};

use super::symbols::{UNMAPPED, color, markers, runs, speed_zones};
use super::trip::Trip;
use crate::draw::{draw_one_way, palette, world};

pub const SUBGOAL: Style = Style::fill(palette::GOAL.with_opacity(0.55));
pub const GUARD: Style = Style::stroke(palette::FAULT, 1.2);
/// In pixels, of a sub-goal or of a place where the guard stepped in.
pub const DOT: f64 = 4.0;

pub struct Stage<'a> {
    pub trip: Trip<'a>,
    pub view: Viewport,
}

impl Stage<'_> {
    /// All that does not move.
    pub fn draw_background(&self, drawing: &mut Drawing) {
        let (scene, view) = (&self.trip.source.scene, &self.view);
        world::draw_floor(drawing, view);
        if scene.map.is_some() {
            draw_map(drawing, scene, view);
            drawing.on_layer("not on the map", |drawing| {
                world::draw_obstacles(drawing, &scene.obstacles, view, UNMAPPED)
            });
        } else {
            world::draw_obstacles(drawing, &scene.obstacles, view, world::OBSTACLE);
        }
        scene.stops().for_each(|stop| draw_tolerances(drawing, stop, view));
        self.draw_markers(drawing);
    }

    pub fn draw_markers(&self, drawing: &mut Drawing) {
        markers(&self.trip.source.scene)
            .for_each(|(marker, at)| marker.draw(drawing, self.view.pixel(at), 0.9));
    }

    /// The way of the reference point, coloured by why it went there.
    pub fn draw_trail(&self, drawing: &mut Drawing, steps: &[Step]) {
        for (reason, run) in runs(steps) {
            drawing.draw(
                self.view.line(run.iter().map(|step| step.pose.position)),
                Style::stroke(color(reason), 3.0),
            );
        }
    }

    /// The movers, the sub-goal and the body at one step.
    pub fn draw_step(&self, drawing: &mut Drawing, step: &Step) {
        let (scene, view) = (&self.trip.source.scene, &self.view);
        world::draw_movers(drawing, self.trip.movers, step.time, view);
        if let Some(subgoal) = step.subgoal() {
            drawing.on_layer("sub-goal", |drawing| world::draw_dot(drawing, subgoal, DOT, view, SUBGOAL));
        }
        let has_collided = step.decision.is_none() && self.trip.has_collided;
        let color = if has_collided { palette::FAULT } else { palette::ROUTE };
        let style = Style::fill(color.with_opacity(0.25)).with_stroke(color, 1.6);
        world::draw_train(drawing, scene.rig.robot(), (step.pose, step.hitch_angles), view, style);
    }
}

/// The scene's map with its zones, if it has one.
pub fn draw_map(drawing: &mut Drawing, scene: &Scene, view: &Viewport) {
    let Some(map) = &scene.map else { return };
    drawing.on_layer("speed zones", |drawing| speed_zones(scene).draw(drawing, view));
    drawing.on_layer("one-way zones", |drawing| {
        map.one_way().iter().for_each(|zone| draw_one_way(drawing, zone, view))
    });
    world::draw_map(drawing, map, view);
    if let Some(keepouts) = &scene.keepouts {
        drawing.draw(view.obstacles(&keepouts.area), world::KEEPOUT);
    }
}

/// How near a stop is near enough, and a line along any heading that it has.
pub fn draw_tolerances(drawing: &mut Drawing, stop: Goal, view: &Viewport) {
    /// In metres.
    const HEADING_LINE: f64 = 0.6;
    drawing.draw(view.disc(stop.at, stop.tolerance), Style::stroke(palette::GOAL, 1.0).dashed());
    if let Some(heading) = stop.heading {
        let line = view.line([stop.at, stop.at + direction(heading.angle) * HEADING_LINE]);
        drawing.draw(line, Style::stroke(palette::GOAL, 2.0));
    }
}

pub fn is_guarded(step: &Step) -> bool {
    step.decision.is_some_and(|decision| decision.guarded.intervened())
}
