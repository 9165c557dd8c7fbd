//! The routes that a navigator planned on its map. They are not kept, but the same scene gives them again.

use wayfold_geom::Point;
use wayfold_render::{Drawing, Style, Viewer, Viewport};
use wayfold_sim::Simulation;

use super::Drive;
use crate::draw::{Legend, Sample, palette};

const PLANNED: Style = Style::stroke(palette::WALL, 1.5).dashed();

/// Each route, after the moment at which it was new.
#[derive(Default)]
pub struct Routes(Vec<(usize, Vec<Point>)>);

impl Routes {
    /// Only the first, which shows what the map alone would have had the robot do.
    pub fn first_of(drive: &Drive<'_>) -> Self {
        let (scene, mut routes) = (&drive.source.scene, Self::default());
        if scene.map.is_none() {
            return routes;
        }
        let (mut simulation, mut navigator) = (Simulation::new(scene), drive.navigator.inspectable(scene));
        for decision in drive.episode.steps.iter().filter_map(|step| step.decision) {
            navigator.step(&simulation.observation());
            routes.note(0, navigator.route());
            if !routes.0.is_empty() {
                break;
            }
            simulation.advance(&decision);
        }
        routes
    }

    /// Takes what is left of the route at a moment.
    pub fn note(&mut self, moment: usize, left: Vec<Point>) {
        if !left.is_empty() && self.0.last().is_none_or(|(_, last)| !last.ends_with(&left)) {
            self.0.push((moment, left));
        }
    }

    pub fn add_to_legend(&self, legend: &mut Legend, name: &str) {
        if !self.0.is_empty() {
            legend.add(Sample::Line(PLANNED), name);
        }
    }

    pub fn draw(&self, drawing: &mut Drawing, view: &Viewport) {
        self.0.iter().for_each(|(_, route)| draw_route(drawing, route, view));
    }

    /// Shows each until the next is new.
    pub fn show(&self, viewer: &mut Viewer) {
        let view = viewer.view();
        for [(first, route), (until, _)] in self.0.array_windows() {
            viewer.show(first..until, |drawing| draw_route(drawing, route, &view));
        }
        if let Some((first, route)) = self.0.last() {
            viewer.show(first.., |drawing| draw_route(drawing, route, &view));
        }
    }
}

fn draw_route(drawing: &mut Drawing, route: &[Point], view: &Viewport) {
    drawing.on_layer("planned route", |drawing| drawing.draw(view.line(route.iter().copied()), PLANNED));
}
