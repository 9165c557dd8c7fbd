//! The clear tangents from a vertex to others, which are kept once a search has asked for them.

use std::cell::RefCell;

use wayfold_geom::{Bounds, Point, Side};

use super::graph::{Seen, TangentGraph, Vertex};
use super::sweep::{Scratch, Visibility};
use crate::inflated::{Inflated, TOUCH};
use crate::shortest::graph::{Step, StepGraph, bearing, on_side};
use crate::shortest::tangents::{Directions, Source, arcs};
use crate::taut::{Tangent, normal};

pub(super) const BOTH_SIDES: [Side; 2] = [Side::Left, Side::Right];

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl StepGraph for TangentGraph<'_> {
    fn inflated(&self) -> &Inflated {
        self.inflated
    }

    fn most_vertices(&self) -> usize {
        self.lazy.most_vertices
    }

    #[inline]
    fn corner(&self, vertex: u32) -> (Point, u32) {
        let vertex = self.vertex(vertex);
        (vertex.at, vertex.corner)
    }

    #[inline]
    fn steps(&self, number: u32) -> &[Step] {
        self.vertex(number).steps.get_or_init(|| self.list_steps(number, &BOTH_SIDES))
    }

    /// A search seldom passes a vertex on both sides, so at first only one is swept.
    #[inline]
    fn steps_on(&self, number: u32, side: Side) -> &[Step] {
        if let Some(steps) = self.vertex(number).steps.get() {
            return on_side(steps, side);
        }
        match self.lazy.one_sided.get_or_make(number, || (side, self.list_steps(number, &[side]))) {
            (known, steps) if *known == side => steps,
            (_, others) => {
                let all = self.vertex(number).steps.get_or_init(|| {
                    let mut steps = [&others[..], &self.list_steps(number, &[side])].concat();
                    steps.sort_unstable_by(Step::order);
                    steps.into()
                });
                on_side(all, side)
            }
        }
    }
}

impl<'a> TangentGraph<'a> {
    #[inline]
    pub(super) fn vertex(&self, vertex: u32) -> &'a Vertex {
        self.lazy.vertices.get(vertex).expect("no step leads to a vertex that is gone")
    }

    fn list_steps(&self, number: u32, sides: &[Side]) -> Box<[Step]> {
        let mut steps = Vec::with_capacity(8);
        let seen = self.find_steps(number, sides, Directions::All, |step| steps.push(step));
        self.lazy.seen_boxes().push(Seen::new(number, seen));
        steps.sort_unstable_by(Step::order);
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
                        let leaving = bearing(inflated, corner, &cone, normal(direction, side));
                        let arriving = bearing(
                            inflated,
                            link.corner,
                            &visibility.cone(link.corner),
                            normal(direction, link.side),
                        );
                        visit(Step::new(inflated, to, length, [side, link.side], [leaving, arriving]));
                        reached = reached.union(&Bounds::around([inflated.walls.corner(link.corner)]));
                    }
                });
            }
            scratch.seen.union(&reached)
        })
    }
}
