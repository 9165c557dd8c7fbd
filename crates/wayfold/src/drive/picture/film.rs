//! A drive as an animated GIF, with what the sensors saw.

use wayfold_geom::Vector;
use wayfold_render::Drawing;

use super::echoes::Echoes;
use super::first_route::FirstRoute;
use super::rerun::Rerun;
use super::stage::{DOT, SUBGOAL, Stage};
use crate::draw::Sample;
use crate::draw::replay::ECHO;
use crate::drive::Drive;

const LARGEST_WORLD: Vector = Vector::new(760.0, 560.0);
/// In seconds.
const FRAME_TIME: f64 = 0.1;

impl Drive<'_> {
    /// The film as a GIF file.
    pub fn gif(&self, title: &str) -> Vec<u8> {
        let (scene, steps, route) = (&self.source.scene, &self.episode.steps, FirstRoute::of(self));
        let mut figure = self.figure(title, LARGEST_WORLD, Vec::new());
        route.add_to_legend(&mut figure.legend);
        figure.legend.add(Sample::Disc(1.1, ECHO), "echo");
        figure.legend.add(Sample::Disc(DOT, SUBGOAL), "sub-goal");
        let stage = Stage { trip: self.trip(), view: figure.view() };
        let draw_still = |drawing: &mut Drawing| {
            stage.draw_background(drawing);
            route.draw(drawing, &stage.view);
        };
        let (mut rerun, mut echoes, mut next) = (Rerun::of(self), Echoes::new(&scene.rig), 0);
        let draw_step = |drawing: &mut Drawing, now: usize| {
            for (index, step) in steps[..=now].iter().enumerate().skip(std::mem::replace(&mut next, now + 1))
            {
                rerun.observation(index).iter().for_each(|seen| echoes.note(seen, step.pose));
            }
            stage.draw_trail(drawing, &steps[..=now]);
            echoes.shapes(&stage.view).for_each(|shape| drawing.draw(shape, ECHO));
            stage.draw_step(drawing, &steps[now]);
            self.caption(&steps[now])
        };
        let stride = (FRAME_TIME / scene.rig.dynamics().period).round() as usize;
        figure.film(steps.len() - 1, stride, FRAME_TIME, draw_still, draw_step)
    }
}
