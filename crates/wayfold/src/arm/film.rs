//! An arm's episode as an animated GIF. It is slower than life, in which an episode can be over in a second.

use wayfold_render::Drawing;

use super::Reach;
use super::stage::Stage;
use crate::draw::{Figure, Graphs};

/// In seconds.
const FRAME_TIME: f64 = 0.04;

impl Reach<'_> {
    /// The film as a GIF file.
    pub fn gif(&self, title: &str) -> Vec<u8> {
        let figure = Figure { graphs: Graphs::default(), ..self.figure(title) };
        let stage = Stage { reach: self, view: figure.view() };
        let draw_step = |drawing: &mut Drawing, iteration| {
            stage.draw_moment(drawing, iteration);
            self.caption(iteration)
        };
        figure.film(self.episode.iterations(), 1, FRAME_TIME, |drawing| stage.draw_set(drawing), draw_step)
    }
}
