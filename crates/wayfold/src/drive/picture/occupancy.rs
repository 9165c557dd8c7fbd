//! A navigator's occupancy grid as it grows, for a page.
//!
//! The grid is in the odometry frame, which drifts. Each part is drawn at its position relative to the true robot when
//! it first appeared.

use std::collections::{HashMap, HashSet};

use mobile_nav::{Memory, Seen};
use wayfold_control::Rig;
use wayfold_geom::{Bounds, Point};
use wayfold_render::{Shape, Style, Viewer};
use wayfold_sim::Step;

use super::trip::sensor_range;
use crate::draw::palette;
use crate::draw::replay::{MEMORY, Surfaces};

pub const FREE: Style = Style::fill(palette::START.with_opacity(0.13));

/// Free space is shown in squares, of which this many span the sensor's range.
const SQUARES: i64 = 50;

/// In metres: surfaces are shown as one dot for each cell of this side.
const CELL: f64 = 0.04;

pub struct OccupancyLayer {
    surfaces: Surfaces,
    /// By their cells.
    dots: HashMap<[i64; 2], Point>,
    /// Of a square.
    side: f64,
    shown_free: HashSet<[i64; 2]>,
}

impl OccupancyLayer {
    pub fn new(rig: &Rig) -> Self {
        let side = sensor_range(rig) / SQUARES as f64;
        Self { surfaces: Surfaces::default(), dots: HashMap::new(), side, shown_free: HashSet::new() }
    }

    pub fn note(&mut self, viewer: &mut Viewer, moment: usize, step: &Step, memory: &Memory) {
        let (truth, odometry, view) = (step.pose.axes(), step.estimate.axes(), viewer.view());
        let to_world = |point| truth.to_world(odometry.to_body(point));
        self.renew_dots(memory, step.estimate.position);
        self.surfaces.note(moment, self.dots.values().copied(), to_world);
        let strips = self.newly_free(memory, step.estimate.position).into_iter();
        let rings = strips.map(|strip| strip.corners().map(|corner| view.pixel(to_world(corner))).to_vec());
        let free = Shape::Rings(rings.collect());
        viewer.show(moment.., |drawing| drawing.on_layer(MEMORY, |drawing| drawing.draw(free, FREE)));
    }

    pub fn finish(self, viewer: &mut Viewer) {
        self.surfaces.show(viewer);
    }

    /// Scan matching shifts the whole grid a little with each scan, and storing every shift would make the page huge.
    /// So a dot is kept while an obstacle point is in or beside its cell, or while it is out of the sensors' range.
    fn renew_dots(&mut self, memory: &Memory, robot: Point) {
        const AROUND: [i64; 3] = [0, -1, 1];
        let is_near = |point: &Point| (point - robot).norm() < self.side * (SQUARES + 2) as f64;
        let before: HashMap<_, _> = self.dots.extract_if(|_, dot| is_near(dot)).collect();
        for point in memory.surfaces().filter(is_near) {
            let [x, y] = [point.x, point.y].map(|part| (part / CELL).floor() as i64);
            let mut cells = AROUND.iter().flat_map(|across| AROUND.map(|up| [x + across, y + up]));
            let (cell, dot) =
                cells.find_map(|cell| Some((cell, *before.get(&cell)?))).unwrap_or(([x, y], point));
            self.dots.entry(cell).or_insert(dot);
        }
    }

    /// The squares near the robot whose centres have become free, joined into horizontal strips.
    fn newly_free(&mut self, memory: &Memory, robot: Point) -> Vec<Bounds> {
        let side = self.side;
        let place = |x: i64, y: i64| Point::new(x as f64, y as f64) * side;
        let around = |middle: f64| (middle / side) as i64 - SQUARES..=(middle / side) as i64 + SQUARES;
        let mut strips = Vec::new();
        for y in around(robot.y) {
            let is_new = |&x: &i64| memory.seen(place(x, y)) == Seen::Free && self.shown_free.insert([x, y]);
            let columns: Vec<_> = around(robot.x).filter(is_new).collect();
            let strip = |run: &[i64]| Bounds::around([run[0], run[run.len() - 1]].map(|x| place(x, y)));
            strips.extend(columns.chunk_by(|a, b| a + 1 == *b).map(|run| strip(run).grown(side / 2.0)));
        }
        strips
    }
}
