//! One picture of a whole drive.

use wayfold_geom::{Point, Vector, wrap};
use wayfold_render::{Drawing, Style};
use wayfold_sim::Step;

use super::first_route::FirstRoute;
use super::stage::{DOT, GUARD, SUBGOAL, Stage, is_guarded};
use crate::draw::{Sample, palette, world};
use crate::drive::Drive;

const LARGEST_WORLD: Vector = Vector::new(1100.0, 860.0);

impl Drive<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self, title: &str) -> String {
        self.picture(title).svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self, title: &str) -> Vec<u8> {
        self.picture(title).png()
    }

    fn picture(&self, title: &str) -> Drawing {
        let (steps, route) = (&self.episode.steps, FirstRoute::of(self));
        let mut figure = self.figure(title, LARGEST_WORLD, vec![self.trip().speed_graph()]);
        route.add_to_legend(&mut figure.legend);
        if steps.iter().any(|step| step.subgoal().is_some()) {
            figure.legend.add(Sample::Disc(2.5, SUBGOAL), "sub-goal");
        }
        if steps.iter().any(is_guarded) {
            figure.legend.add(Sample::Disc(DOT, GUARD), "guard stepped in");
        }
        let stage = Stage { trip: self.trip(), view: figure.view() };
        figure.picture(|drawing| {
            stage.draw_background(drawing);
            route.draw(drawing, &stage.view);
            draw_run(&stage, drawing);
        })
    }
}

fn draw_run(stage: &Stage<'_>, drawing: &mut Drawing) {
    let (scene, steps, view) = (&stage.trip.source.scene, stage.trip.steps, &stage.view);
    let (last, robot) = (&steps[steps.len() - 1], scene.rig.robot());
    world::draw_mover_paths(drawing, stage.trip.movers, last.time, view);
    let mut poses: Vec<_> = steps.iter().map(|step| (step.pose, step.hitch_angles)).collect();
    poses.dedup_by(|(pose, _), (kept, _)| {
        (pose.position - kept.position).norm() < robot.train_reach()
            && wrap(pose.heading - kept.heading).abs() < 0.5
    });
    for pose in poses {
        world::draw_train(drawing, robot, pose, view, Style::stroke(palette::SWEPT, 1.0));
    }
    let mut dots = |mut places: Vec<Point>, radius, style| {
        places.dedup_by(|place, kept| (*place - *kept).norm() * view.scale() < 2.0 * DOT);
        places.into_iter().for_each(|place| world::draw_dot(drawing, place, radius, view, style));
    };
    dots(steps.iter().filter_map(Step::subgoal).collect(), 1.6, SUBGOAL);
    dots(steps.iter().filter(|step| is_guarded(step)).map(|step| step.pose.position).collect(), DOT, GUARD);
    stage.draw_trail(drawing, steps);
    stage.draw_step(drawing, last);
    stage.draw_markers(drawing);
}
