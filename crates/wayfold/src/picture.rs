//! A picture of a map with its routes, or with what blocks them.

mod body;
mod caption;
pub(crate) mod curves;
mod extent;
pub(crate) mod graphs;
mod html;
pub(crate) mod key;
mod layout;
pub(crate) mod marker;
pub(crate) mod palette;
mod trips;
mod wave;
mod zones;

use grid_planner::{Blockage, Bounds, Field, PlanError, Point, Robot, Route, SpeedZone, WaveCell};
use wayfold_render::{Drawing, Shape, Style, View, YAxis};

use layout::Layout;

pub(crate) const EDGED_OBSTACLE: Style = Style::fill(palette::OBSTACLE).with_stroke(palette::WALL, 0.9);

/// One query and its answer.
#[derive(Clone, Copy, Debug)]
pub struct Trip<'a> {
    /// The start, any via points, and the goal.
    pub stops: &'a [Point],
    /// The heading at each stop. One that is missing is free.
    pub headings: &'a [Option<f64>],
    /// What the planner answered.
    pub result: &'a Result<Route, PlanError>,
    /// What closes the way, if there is no route and that was looked for.
    pub blockage: Option<Blockage>,
}

/// A map with trips on it. One trip is shown in full; of several, only the routes and their ends.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// The heading, such as the map's file name.
    pub title: &'a str,
    /// The map.
    pub field: &'a Field,
    /// Whether this is a Moving AI map, whose y points down and whose unit is the cell.
    pub is_grid: bool,
    /// The radius of a robot that is a plain disc.
    pub radius: f64,
    /// The robot, unless it is a plain disc.
    pub robot: Option<&'a Robot>,
    /// Those of the field's obstacles that are keep-out zones.
    pub keepout: Option<&'a Field>,
    /// The speed limits.
    pub speed_zones: &'a [SpeedZone],
    /// The trips.
    pub trips: &'a [Trip<'a>],
    /// The wave's cells, or none to leave them out.
    pub cells: &'a [WaveCell],
}

impl Picture<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        self.drawing().svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.drawing().png()
    }

    fn drawing(&self) -> Drawing {
        let layout = Layout::new(self);
        let mut drawing = layout.page();
        caption::draw(&mut drawing, self, layout.header);
        for view in [Some(layout.map), layout.inset].iter().flatten() {
            // The wave would cover most of the corridor.
            drawing.within(view.frame(), |drawing| self.draw_scene(drawing, view, self.cells.is_empty()));
            drawing.draw(Shape::rectangle(view.frame()), Style::stroke(palette::FAINT_INK, 1.0));
            key::draw_scale_bar(&mut drawing, self, view);
        }
        layout.draw_magnifier(&mut drawing);
        trips::draw_gap_width(&mut drawing, self, &layout.inset.unwrap_or(layout.map));
        key::draw_legend(&mut drawing, self, layout.legend);
        graphs::draw(&mut drawing, self, layout.graphs);
        drawing
    }

    fn draw_scene(&self, drawing: &mut Drawing, view: &View, has_corridor: bool) {
        const CELLS: &str = "cells and zones";
        const ZONES: &str = "keep-out and speed zones";
        drawing.draw(Shape::rectangle(view.frame()), Style::fill(palette::FLOOR));
        if let Some((_, route)) = self.drive().filter(|_| has_corridor) {
            drawing.on_layer("corridor", |drawing| body::draw_corridor(drawing, route, view));
        }
        drawing.on_layer(CELLS, |drawing| wave::draw_cells(drawing, self.cells, view));
        if let Some((robot, route)) = self.drive() {
            drawing
                .on_layer("swept body", |drawing| body::draw_sweep(drawing, &robot.footprint, route, view));
        }
        drawing.on_layer(ZONES, |drawing| zones::draw_speed_zones(drawing, self, view));
        draw_obstacles(drawing, self.field, view);
        drawing.on_layer(ZONES, |drawing| zones::draw_keepout(drawing, self, view));
        drawing.on_layer(CELLS, |drawing| wave::draw_gates(drawing, self.cells, view));
        drawing.on_layer("route", |drawing| trips::draw_ways(drawing, self, view));
        drawing.on_layer(CELLS, |drawing| wave::draw_values(drawing, self.cells, view));
        drawing.on_layer("markers", |drawing| trips::draw_markers(drawing, self, view));
    }

    fn only_trip(&self) -> Option<&Trip<'_>> {
        if let [trip] = self.trips { Some(trip) } else { None }
    }

    /// The robot and its route, if that is what the picture shows.
    fn drive(&self) -> Option<(&Robot, &Route)> {
        self.robot.zip(self.only_trip()?.result.as_ref().ok())
    }

    /// How far the robot reaches from its reference point.
    fn reach(&self) -> f64 {
        self.robot.map_or(self.radius, |robot| robot.footprint.reach())
    }

    fn view(&self, world: Bounds, frame: Bounds) -> View {
        View::fit(world, frame, self.y_axis())
    }

    fn y_axis(&self) -> YAxis {
        if self.is_grid { YAxis::Down } else { YAxis::Up }
    }
}

fn draw_obstacles(drawing: &mut Drawing, field: &Field, view: &View) {
    // An edge keeps thin walls in sight, but where corners crowd it would darken the free space too.
    const PIXELS_A_CORNER: f64 = 12.0;
    let area = (field.bounds().size() * view.scale()).product();
    let corners = field.walls().len() as f64;
    let is_crowded = corners > 10_000.0 && area < PIXELS_A_CORNER * corners;
    let style = if is_crowded { Style::fill(palette::OBSTACLE) } else { EDGED_OBSTACLE };
    drawing.draw(Shape::obstacles(field, view), style);
}

#[cfg(test)]
mod tests;
