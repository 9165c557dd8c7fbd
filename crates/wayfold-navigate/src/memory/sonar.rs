//! What sonars add to the memory.
//!
//! A cone is free up to its echo. The echo lies somewhere on an arc, so all of that which has not been seen to be
//! free is taken as a surface, until other cones wear it down to where the surface really is.

use std::collections::VecDeque;

use wayfold_control::{Reading, Silence, View};
use wayfold_geom::{Bounds, Point, Pose, Vector, cross, direction};

use super::tile::Source;
use super::{Memory, Seen, TILE, corner, split};

/// In cells: how far a cone is believed.
const FREE_WITHIN: f64 = 80.0;

/// In turning radii: an arc farther off than this is so wide that it would hide the gaps beside its surface.
const SURFACES_WITHIN: f64 = 3.5;

/// An arc no wider than this, in cells, shows where its surface is.
const SHARP: f64 = 6.0;

/// What the memory needs of earlier scans.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sonars {
    silence: Silence,
    /// The latest first.
    poses: VecDeque<Pose>,
}

impl Sonars {
    /// With `only_sharp`, a wide arc is not taken as a surface.
    pub fn add(&mut self, memory: &mut Memory, view: &View<'_>, pose: Pose, only_sharp: bool) {
        let (sensor, cell) = (view.sensor(), memory.scale.cell);
        let cone = sensor.cone().unwrap_or(0.0);
        self.silence.listen(view);
        self.poses.push_front(pose);
        self.poses.truncate(Silence::SCANS - 1);
        for sonar in 0..sensor.beams() {
            match view.reading(sonar) {
                Reading::Hit(range) => {
                    memory.clear_cones(&[pose.then(&view.beam(sonar))], cone, range - 2.5 * sensor.noise())
                }
                // A cone that swings may touch something for only a scan or two, and miss those echoes.
                Reading::Clear if self.silence.has_lasted(sonar) => {
                    let cones: Vec<_> = self.poses.iter().map(|pose| pose.then(&view.beam(sonar))).collect();
                    memory.clear_cones(&cones, cone, sensor.range());
                }
                _ => {}
            }
        }
        for (sonar, range) in (0..sensor.beams()).filter_map(|sonar| Some((sonar, view.echo(sonar)?))) {
            let is_sharp = range * cone < SHARP * cell;
            if range < SURFACES_WITHIN * memory.scale.turning && (is_sharp || !only_sharp) {
                let arc = view.arc(sonar, range).map(|point| pose.to_world(point));
                let origin = pose.then(&view.beam(sonar)).position;
                memory.add_arc(&arc.collect::<Vec<_>>(), origin, is_sharp);
            }
        }
    }
}

impl Memory {
    /// Frees what lies inside every one of these cones.
    fn clear_cones(&mut self, cones: &[Pose], cone: f64, range: f64) {
        // A cell counts as free only if its centre is well inside, as a surface may cut the rest of it.
        let (inset, range) = (self.scale.cell / 4.0, range.min(FREE_WITHIN * self.scale.cell));
        let (from, axes, edge) =
            (cones[0], Vec::from_iter(cones.iter().map(Pose::axes)), direction(cone / 2.0));
        let is_inside = |point: Point, inset: f64| {
            axes.iter().all(|axes| {
                let offset = axes.to_body(point);
                cross(Vector::new(offset.x, offset.y.abs()), edge) > inset
                    && range > inset
                    && offset.coords.norm_squared() < (range - inset) * (range - inset)
            })
        };
        let far = [-0.5, -0.25, 0.0, 0.25, 0.5]
            .map(|part| from.position + direction(from.heading + cone * part) * range);
        let area = Bounds::around(far.into_iter().chain([from.position])).grown(self.scale.cell);
        let ([left, bottom], [right, top], cell) =
            (self.cell_at(area.min), self.cell_at(area.max), self.scale.cell);
        for index in self.tiles_over(area) {
            self.forget_in(index, |mark| is_inside(mark.at, 0.003).then_some(Seen::Unseen));
            let (tile, [x, y]) = (self.tile_mut(index), corner(index));
            for row in bottom.max(y)..=top.min(y + TILE - 1) {
                for column in left.max(x)..=right.min(x + TILE - 1) {
                    let seen = &mut tile.seen[split([column, row]).1];
                    if matches!(seen, Seen::Unseen | Seen::Presumed)
                        && is_inside(
                            Point::new((column as f64 + 0.5) * cell, (row as f64 + 0.5) * cell),
                            inset,
                        )
                    {
                        *seen = Seen::Free;
                    }
                }
            }
        }
    }

    fn add_arc(&mut self, arc: &[Point], origin: Point, is_sharp: bool) {
        let is_free = |point: Point| self.seen(point) == Seen::Free;
        let behind = |point: Point| point + (point - origin).normalize() * self.scale.cell;
        let among = |test: &dyn Fn(Point) -> bool| {
            arc.iter().copied().filter(|&point| test(point)).collect::<Vec<_>>()
        };
        let mut suspects = among(&|point| !is_free(point));
        if suspects.is_empty() {
            suspects =
                among(&|point| self.clearance(point) < 1.5 * self.scale.cell || !is_free(behind(point)));
        }
        // An echo from where all was free is something that has come since.
        let is_new = suspects.is_empty();
        for &point in if is_new { arc } else { &suspects } {
            // The guard's margin is reckoned from the centres of unseen cells. A point deeper in one would let it too near.
            let at = if self.seen(point) == Seen::Unseen { self.center(self.cell_at(point)) } else { point };
            self.occupy(at, Source::sensed(is_new || !is_sharp), false);
        }
    }
}
