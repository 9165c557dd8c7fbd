//! The first route that a navigator planned on its map.

use wayfold_geom::Point;
use wayfold_render::{Drawing, Viewport};

use super::rerun::Rerun;
use crate::draw::replay::PLANNED;
use crate::draw::{Legend, Sample};
use crate::drive::Drive;

/// It shows what the map alone would have had the robot do.
#[derive(Default)]
pub struct FirstRoute(Vec<Point>);

impl FirstRoute {
    pub fn of(drive: &Drive<'_>) -> Self {
        let scene = &drive.source.scene;
        if scene.map.is_none() {
            return Self::default();
        }
        let (mut rerun, mut navigator) = (Rerun::of(drive), drive.navigator_again());
        let mut routes = (0..drive.episode.steps.len() - 1).filter_map(|index| {
            navigator.step(&rerun.observation(index)?);
            Some(navigator.route())
        });
        Self(routes.find(|route| !route.is_empty()).unwrap_or_default())
    }

    pub fn add_to_legend(&self, legend: &mut Legend) {
        if !self.0.is_empty() {
            legend.add(Sample::Line(PLANNED), "route first planned");
        }
    }

    pub fn draw(&self, drawing: &mut Drawing, view: &Viewport) {
        if !self.0.is_empty() {
            drawing.draw(view.line(self.0.iter().copied()), PLANNED);
        }
    }
}
