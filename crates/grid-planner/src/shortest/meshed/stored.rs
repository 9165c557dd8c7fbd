//! The tangent graph of a survey, with its landmarks. It serves where hub labels would be too large.

use wayfold_geom::{Point, Side};

use super::survey::Line;
use super::visibility::{Query, Visibility};
use crate::effort::{Effort, Stopped, Work};
use crate::inflated::Inflated;
use crate::shortest::explore::Ways;
use crate::shortest::graph::{Connector, Step, StepGraph, bearing, both_ways};
use crate::shortest::landmarks::Landmarks;
use crate::shortest::table::{NONE, Table};

pub(super) struct Stored {
    pub graph: WholeGraph,
    pub landmarks: Landmarks,
}

pub(super) struct WholeGraph {
    /// For each corner, its vertex or [`NONE`].
    vertex_at: Vec<u32>,
    corners: Vec<(Point, u32)>,
    /// Two rows for each vertex: its left side, and its right.
    steps: Table<Step>,
}

impl Stored {
    pub fn new(visibility: &Visibility, lines: Vec<Line>, effort: &Effort) -> Result<Self, Stopped> {
        let (inflated, mut vertex_at) = (visibility.inflated, vec![NONE; visibility.inflated.walls.len()]);
        let corners: Vec<_> =
            visibility.convex_corners().map(|corner| (inflated.walls.corner(corner), corner)).collect();
        corners.iter().zip(0..).for_each(|(&(_, corner), vertex)| vertex_at[corner as usize] = vertex);
        let tangent = |Line { ends, length }| {
            let [from, to] = ends.map(|end| vertex_at[end.corner as usize]);
            let bearings =
                ends.map(|end| bearing(inflated, end.corner, &visibility.cone(end.corner), end.normal));
            (from, Step::new(inflated, to, length, [ends[0].side, ends[1].side.opposite()], bearings))
        };
        let mut tangents: Vec<_> = lines.into_iter().map(tangent).collect();
        tangents.shrink_to_fit();
        let (steps, vertices) = (
            both_ways(corners.len(), inflated.radius, vec![tangents]),
            Vec::from_iter(0..corners.len() as u32),
        );
        let rows = steps
            .iter()
            .zip(0..)
            .flat_map(|(steps, vertex)| steps.iter().map(move |step| (row(vertex, step.sides[0]), *step)));
        let steps = Table::new(2 * corners.len(), rows);
        let graph = WholeGraph { vertex_at, corners, steps };
        Ok(Self {
            landmarks: Landmarks::new(&(&graph, inflated), &vertices, effort, |_| Work::Preparing(1.0))?,
            graph,
        })
    }
}

#[inline]
fn row(vertex: u32, side: Side) -> u32 {
    2 * vertex + u32::from(side == Side::Right)
}

impl WholeGraph {
    pub fn connectors(&self, ways: &Ways) -> impl Iterator<Item = Connector> {
        ways.connectors(|corner| self.vertex_at[corner as usize])
    }
}

/// The bearing at which one of an end's connectors arrives, unless it is blocked.
pub(super) fn check(query: &Query, ways: &Ways, connector: &Connector) -> Option<f32> {
    let (arrival, visibility) = (&ways.arrivals[connector.arrival as usize], &query.visibility);
    let cone = &visibility.cones.simplified[arrival.corner as usize];
    ways.is_clear(query, connector.arrival)
        .then(|| bearing(visibility.inflated, arrival.corner, cone, arrival.normal()))
}

impl StepGraph for (&WholeGraph, &Inflated) {
    fn inflated(&self) -> &Inflated {
        self.1
    }

    fn most_vertices(&self) -> usize {
        self.0.corners.len()
    }

    #[inline]
    fn corner(&self, vertex: u32) -> (Point, u32) {
        self.0.corners[vertex as usize]
    }

    #[inline]
    fn steps(&self, vertex: u32) -> &[Step] {
        let [left, right] = [Side::Left, Side::Right].map(|side| self.0.steps.range(row(vertex, side)));
        self.0.steps.slice(left.start..right.end)
    }

    #[inline]
    fn steps_on(&self, vertex: u32, side: Side) -> &[Step] {
        self.0.steps.row(row(vertex, side))
    }
}
