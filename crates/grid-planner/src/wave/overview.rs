//! The cells and zones of a query's coarsest wave, for a picture.

use std::collections::{BTreeMap, HashSet};

use wayfold_geom::Point;

use crate::WaveCosts;
use crate::inflated::Inflated;
use crate::zones::{Band, Grid, Level, Wave, cell_bounds};

/// One of the wave's largest cells, in world coordinates.
#[derive(Clone, Debug)]
pub struct WaveCell {
    /// Its corners, in order round it.
    pub corners: [Point; 4],
    /// Those of its zones that the wave reached.
    pub zones: Vec<WaveZone>,
}

/// A part of a cell in which the robot can move freely.
#[derive(Clone, Debug)]
pub struct WaveZone {
    /// The stretches of the cell's border that belong to the zone. A cell is cut in two through each end.
    pub gates: Vec<[Point; 2]>,
    /// Where the wave came in.
    pub entry: Point,
    /// The wave's value: metres from the start, or steps with unit costs.
    pub value: f64,
    /// Whether one of the two back-traces runs through it.
    pub on_trace: bool,
}

pub(crate) fn overview(inflated: &Inflated, costs: WaveCosts, from: Point, to: Point) -> Vec<WaveCell> {
    let (grid, frame) = (Grid::new(inflated), inflated.field.frame());
    let mut level = Level::new(inflated, grid.size, Band::Whole(&grid), [grid.entry(from), grid.entry(to)]);
    let mut waves = Wave::from_both_ends(&mut level, costs);
    let traces = waves.iter_mut().filter_map(|wave| wave.finish(&mut level));
    let traced: HashSet<_> = traces.flatten().map(|zone| zone.node).collect();

    let unit = if costs == WaveCosts::Metric { frame.scale() } else { 1.0 };
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (zone, value) in waves[0].values(&level) {
        let gates =
            level.gates_of(zone.node).map(|gate| [gate.edge.from, gate.edge.to].map(|p| frame.to_world(p)));
        cells.entry(zone.cell).or_default().push(WaveZone {
            gates: gates.collect(),
            entry: frame.to_world(zone.entry),
            value: value * unit,
            on_trace: traced.contains(&zone.node),
        });
    }
    let corners = |cell| cell_bounds(cell, grid.size).corners().map(|corner| frame.to_world(corner));
    cells.into_iter().map(|(cell, zones)| WaveCell { corners: corners(cell), zones }).collect()
}
