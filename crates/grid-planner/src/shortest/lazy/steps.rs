//! The clear tangents from a vertex to others, which are kept once a search has asked for them.

use std::cell::RefCell;
use std::f32::consts::PI;

use wayfold_geom::{Bounds, Side, Vector};

use super::graph::{Seen, Step, TangentGraph, Vertex};
use super::sectors::Directions;
use super::sweep::{Scratch, Visibility};
use crate::inflated::{Arc, TOUCH};
use crate::shortest::tangents::{Source, arcs};
use crate::taut::{Tangent, normal, turn};

/// A *bearing* tells where the robot is on a corner's circle. It is the angle of the normal, plus this much for each
/// free arc before the robot's own.
pub(super) const ARCS_APART: f32 = 16.0;

/// A point's step that is shorter than this is exempt from the test of tautness. On a long route its length is lost in
/// rounding, so it may win a tie although it is not taut.
const SHORTEST_AIMED: f64 = 1e-3;

pub(super) const BOTH_SIDES: [Side; 2] = [Side::Left, Side::Right];

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl<'a> TangentGraph<'a> {
    #[inline]
    pub(super) fn vertex(&self, vertex: u32) -> &'a Vertex {
        self.lazy.vertices.get(vertex).expect("no step leads to a vertex that is gone")
    }

    #[inline]
    pub(super) fn steps(&self, number: u32) -> &'a [Step] {
        self.vertex(number).steps.get_or_init(|| self.list_steps(number, &BOTH_SIDES))
    }

    /// Those that leave with the vertex on this side, and perhaps the others. A search seldom passes a vertex on both.
    #[inline]
    pub(super) fn steps_on(&self, number: u32, side: Side) -> &'a [Step] {
        if let Some(steps) = self.vertex(number).steps.get() {
            return steps;
        }
        match self.lazy.one_sided.get_or_make(number, || (side, self.list_steps(number, &[side]))) {
            (known, steps) if *known == side => steps,
            _ => self.steps(number),
        }
    }

    fn list_steps(&self, number: u32, sides: &[Side]) -> Box<[Step]> {
        let mut steps = Vec::with_capacity(8);
        let seen = self.find_steps(number, sides, Directions::All, |step| steps.push(step));
        self.lazy.seen_boxes().push(Seen::new(number, seen));
        steps.into()
    }

    /// Visits a vertex's steps, and returns the box round all that is visible from it.
    pub(super) fn find_steps(
        &self,
        vertex: u32,
        sides: &[Side],
        directions: Directions,
        mut visit: impl FnMut(Step),
    ) -> Bounds {
        let (inflated, visibility, &Vertex { at, corner, .. }) =
            (self.inflated, Visibility { graph: *self, opened: &[] }, self.vertex(vertex));
        let (eye, cone) = (visibility.eye_at(corner), visibility.cone(corner));
        SCRATCH.with_borrow_mut(|scratch| {
            let mut reached = Bounds::around([at]);
            scratch.seen = reached;
            for (side, arc) in
                arcs(inflated, corner, cone).flat_map(|arc| sides.iter().map(move |&side| (side, arc)))
            {
                let source = Source { at, leaving: Some((side, arc)) };
                visibility.links(eye, &source, directions, scratch, |link, to| {
                    let Tangent { direction, length } = link.tangent;
                    if inflated.is_point()
                        || inflated
                            .walls
                            .is_clear(source.line(link.tangent, inflated.radius), inflated.radius - TOUCH)
                    {
                        let leaving = self.bearing(corner, &cone, normal(direction, side));
                        let arriving = self.bearing(
                            link.corner,
                            &visibility.cone(link.corner),
                            normal(direction, link.side),
                        );
                        let bearings = match inflated.is_point() && length < SHORTEST_AIMED {
                            true => [side, link.side.opposite()].map(|side| side.sign() as f32 * PI),
                            false => [leaving, arriving],
                        };
                        visit(Step { length, to, bearings, sides: [side, link.side], is_last: false });
                        reached = reached.union(&Bounds::around([inflated.walls.corner(link.corner)]));
                    }
                });
            }
            scratch.seen.union(&reached)
        })
    }

    /// The bearing of a robot that touches a corner at `normal`.
    pub(super) fn bearing(&self, corner: u32, cone: &Arc, normal: Vector) -> f32 {
        let arcs = if self.inflated.is_point() { &[][..] } else { &self.inflated.rim(corner).arcs };
        let arc = arcs.iter().position(|arc| arc.contains(normal)).unwrap_or_default();
        turn(cone.middle(), normal) as f32 + ARCS_APART * arc as f32
    }
}
