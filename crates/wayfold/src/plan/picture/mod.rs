//! A picture of a map with its routes, or with what blocks them.

mod caption;
mod corridor;
mod events;
mod extent;
mod failure;
mod graphs;
mod inset;
mod legend;
mod markers;
mod page;
mod passage;
mod routes;
mod subject;
mod sweep;
mod wave;

use wayfold_geom::Vector;
use wayfold_render::{Drawing, Viewport};

use crate::draw::{Figure, Header, world};
use inset::Inset;
pub use subject::Picture;

const LARGEST_MAP: Vector = Vector::new(1344.0, 1200.0);
/// Gives each of 64 x 64 cells room for three digits.
const LARGEST_MAP_WITH_CELLS: Vector = Vector::new(1700.0, 1700.0);

impl Picture<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        self.drawing().svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.drawing().png()
    }

    /// What the picture shows, as a ROS 2 bag.
    #[cfg(feature = "bags")]
    pub fn mcap(&self) -> Vec<u8> {
        let routes: Vec<_> = self.outcomes.iter().filter_map(|outcome| outcome.route()).collect();
        crate::bag::of_routes(&self.map.field, &routes, self.robot)
    }

    fn figure(&self) -> Figure {
        Figure {
            header: Header { title: self.title.to_owned(), captions: caption::lines(self) },
            world: extent::overview(self),
            is_grid: self.map.is_grid,
            largest: if self.cells.is_empty() { LARGEST_MAP } else { LARGEST_MAP_WITH_CELLS },
            beside: 0.0,
            legend: legend::of(self),
            graphs: self
                .drive()
                .map(|(robot, route)| graphs::of(robot, route, &self.map.field))
                .unwrap_or_default(),
        }
    }

    fn drawing(&self) -> Drawing {
        let mut figure = self.figure();
        let (view, inset) = (figure.view(), Inset::new(self, &figure));
        figure.beside = inset.as_ref().map_or(0.0, |_| Inset::ROOM);
        // The wave would cover most of the corridor.
        let has_corridor = self.cells.is_empty();
        let mut drawing = figure.picture(|drawing| self.draw_world(drawing, &view, has_corridor));
        if let Some(inset) = &inset {
            figure.draw_view(&mut drawing, &inset.view, |drawing| {
                self.draw_world(drawing, &inset.view, has_corridor)
            });
            inset.draw_leaders(&mut drawing, &view);
        }
        failure::draw_gap_width(&mut drawing, self, &inset.map_or(view, |inset| inset.view));
        drawing
    }

    fn draw_world(&self, drawing: &mut Drawing, view: &Viewport, has_corridor: bool) {
        const CELLS: &str = "cells and zones";
        const ZONES: &str = "keep-out and speed zones";
        world::draw_floor(drawing, view);
        if let Some((_, route)) = self.drive().filter(|_| has_corridor) {
            drawing.on_layer("corridor", |drawing| corridor::draw(drawing, &self.map.field, route, view));
        }
        drawing.on_layer(CELLS, |drawing| wave::draw_cells(drawing, &self.cells, view));
        if let Some((robot, route)) = self.drive() {
            drawing.on_layer("swept body", |drawing| sweep::draw_sweep(drawing, robot, route, view));
        }
        drawing.on_layer(ZONES, |drawing| self.speed_zones().draw(drawing, view));
        for zone in &self.map.one_way {
            drawing.on_layer(ZONES, |drawing| crate::draw::draw_one_way(drawing, zone, view));
        }
        world::draw_map(drawing, &self.map.field, view);
        if let Some(keepout) = &self.map.keepout {
            drawing.on_layer(ZONES, |drawing| drawing.draw(view.obstacles(keepout), world::KEEPOUT));
        }
        drawing.on_layer(CELLS, |drawing| wave::draw_gates(drawing, &self.cells, view));
        drawing.on_layer("route", |drawing| routes::draw(drawing, self, view));
        drawing.on_layer(CELLS, |drawing| wave::draw_values(drawing, &self.cells, view));
        drawing.on_layer("markers", |drawing| markers::draw(drawing, self, view));
    }
}

#[cfg(test)]
mod tests;
