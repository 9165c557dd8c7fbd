//! What sonars add to the grid.
//!
//! A cone is free up to its echo. The echo came from somewhere on an arc. So every part of the arc that has not been seen
//! to be free is marked, until other cones clear all but the real surface.

use std::collections::VecDeque;

use wayfold_control::{Beam, Rays};
use wayfold_geom::{Axes, Bounds, Point, Vector, cross, direction};

use super::{Mark, OccupancyGrid, Seen, TILE, corner, split};
use crate::perception::Sweep;

/// In cells: how far a cone is believed.
const FREE_WITHIN: f64 = 80.0;

/// An arc no wider than this, in cells, shows where its surface is.
const SHARP: f64 = 6.0;

/// Where a ring's cones were in its latest scans, the latest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct SonarHistory(VecDeque<Rays>);

impl OccupancyGrid {
    pub(crate) fn clear_cones(&mut self, sweep: &Sweep, history: &mut SonarHistory) {
        history.0.push_front(sweep.rays.clone());
        history.0.truncate(sweep.convincing_run.max(3));
        for (sonar, &beam) in sweep.beams.iter().enumerate() {
            match beam {
                Beam::Echo(range) => {
                    self.clear_inside(sweep, &[sweep.rays.axes(sonar)], range - 2.5 * sweep.noise)
                }
                // A cone that swings may touch something for only a scan or two, and miss those echoes.
                Beam::Clear(range) if sweep.silence.run_of(sonar) >= sweep.convincing_run.max(3) => {
                    let cones: Vec<_> = history.0.iter().map(|rays| rays.axes(sonar)).collect();
                    self.clear_inside(sweep, &cones, range);
                }
                _ => {}
            }
        }
    }

    /// Marks the arcs that are `within` some range. A farther one is so wide that it would hide the gaps beside its
    /// surface. With `only_sharp`, no wide arc is marked. The body is where `is_outside` is false.
    pub(crate) fn add_arcs(
        &mut self,
        sweep: &Sweep,
        within: f64,
        only_sharp: bool,
        is_outside: impl Fn(Point) -> bool,
    ) {
        for echo in sweep.echoes.iter().filter(|echo| echo.range < within) {
            let is_sharp = echo.range * sweep.cone < SHARP * self.cell_grid.cell;
            if is_sharp || !only_sharp {
                let arc: Vec<_> =
                    sweep.rays.arc(echo.beam, echo.range).filter(|&point| is_outside(point)).collect();
                self.add_arc(&arc, sweep.rays.origin(echo.beam), sweep.sensor, is_sharp);
            }
        }
    }

    /// Frees what lies inside every one of these cones.
    fn clear_inside(&mut self, sweep: &Sweep, cones: &[Axes], range: f64) {
        // A cell counts as free only if its centre is well inside, as a surface may cut the rest of it.
        let cell_grid = self.cell_grid;
        let (inset, range) = (cell_grid.cell / 4.0, range.min(FREE_WITHIN * cell_grid.cell));
        let edge = direction(sweep.cone / 2.0);
        let is_inside = |point: Point, inset: f64| {
            cones.iter().all(|axes| {
                let offset = axes.to_body(point);
                cross(Vector::new(offset.x, offset.y.abs()), edge) > inset
                    && range > inset
                    && offset.coords.norm_squared() < (range - inset) * (range - inset)
            })
        };
        let far = [-0.5, -0.25, 0.0, 0.25, 0.5].map(|part| Point::from(direction(sweep.cone * part) * range));
        let outline = far.into_iter().chain([Point::origin()]).map(|point| cones[0].to_world(point));
        let area = Bounds::around(outline).grown(cell_grid.cell);
        let ([left, bottom], [right, top]) = (cell_grid.cell_at(area.min), cell_grid.cell_at(area.max));
        for key in cell_grid.tiles_over(area) {
            self.unmark(key, |mark| {
                (usize::from(mark.sensor) == sweep.sensor && is_inside(mark.at, 0.003)).then_some(false)
            });
            let (tile, [x, y]) = (self.tile_mut(key), corner(key));
            for row in bottom.max(y)..=top.min(y + TILE - 1) {
                for column in left.max(x)..=right.min(x + TILE - 1) {
                    let cell = split([column, row]).1;
                    if !tile.free.get(cell)
                        && !tile.occupied.get(cell)
                        && is_inside(cell_grid.center([column, row]), inset)
                    {
                        tile.free.set(cell, true);
                    }
                }
            }
        }
    }

    fn add_arc(&mut self, arc: &[Point], origin: Point, sensor: usize, is_sharp: bool) {
        let is_free = |point: Point| self.seen_at(point) == Seen::Free;
        let behind = |point: Point| point + (point - origin).normalize() * self.cell_grid.cell;
        let among = |test: &dyn Fn(Point) -> bool| {
            arc.iter().copied().filter(|&point| test(point)).collect::<Vec<_>>()
        };
        let mut suspects = among(&|point| !is_free(point));
        if suspects.is_empty() {
            suspects =
                among(&|point| self.clearance(point) < 1.5 * self.cell_grid.cell || !is_free(behind(point)));
        }
        // An echo from space that was all free is of something new.
        let is_new = suspects.is_empty();
        for &point in if is_new { arc } else { &suspects } {
            // The guard measures its margin from the centres of unseen cells. A mark deeper in the cell would let the
            // body come too near.
            let is_unseen = self.seen_at(point) == Seen::Unseen;
            let at = if is_unseen { self.cell_grid.center(self.cell_grid.cell_at(point)) } else { point };
            self.mark(Mark::new(at, sensor, is_new || !is_sharp));
        }
    }
}
