//! The header and captions that a drive's picture, film and page share.

use wayfold_geom::Vector;
use wayfold_sim::{Status, Step};

use super::trip::Trip;
use crate::draw::{Figure, Graph, Header, palette};
use crate::drive::{Drive, wording};

impl Drive<'_> {
    pub(super) fn trip(&self) -> Trip<'_> {
        let (episode, source) = (&self.episode, self.source);
        let has_collided = episode.status == Status::Collided;
        Trip { source, steps: &episode.steps, weights: &self.weights, movers: &episode.movers, has_collided }
    }

    /// As [`Trip::figure`], under a header that says how the drive ended.
    pub(super) fn figure(&self, title: &str, largest: Vector, graphs: Vec<Graph>) -> Figure {
        let title = format!("{title}, driven by {}", self.navigator.name);
        let mut header = Header::of_run(title, self.ending(), self.episode.status.is_success());
        header.captions.extend(self.advice().map(|advice| (advice.to_owned(), palette::FAINT_INK)));
        self.trip().figure(header, largest, graphs)
    }

    /// What happens at a step, or at the last, how the drive ended.
    pub(super) fn caption(&self, step: &Step) -> String {
        wording::caption(step).unwrap_or_else(|| self.ending())
    }
}
