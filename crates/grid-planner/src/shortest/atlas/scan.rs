//! Fills a horizon with the faces round an eye, from the nearest chain outwards. Boxes of the index that are already
//! hidden are not opened, so only the chains that may be in view get their lids.

use wayfold_geom::Point;

use super::chain::LiddedChain;
use super::horizon::{Horizon, Spot};
use super::look::Visibility;
use crate::grown::Arc;
use crate::shortest::NONE;

impl<'a> Visibility<'a> {
    /// Adds the faces that may be in view, no further off than the root of `limit`, and visits their convex corners:
    /// each with its spot, number, place, cone and post.
    #[inline]
    pub fn scan(
        &self,
        eye: Point,
        limit: f64,
        horizon: &mut Horizon,
        mut visit: impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (graph, walls) = (self.graph, &*self.graph.grown.walls);
        walls.chains_outwards(eye, |bounds, distance, chain| {
            // A branch that is large for its distance is seldom hidden, and not worth the closer look.
            let is_near = distance <= if chain.is_some() { 0.0 } else { bounds.size().norm_squared() / 4.0 };
            let may_show = distance <= limit
                && horizon.reaches(bounds, distance)
                && (is_near || horizon.may_show(bounds, distance));
            if let Some(chain) = chain.filter(|_| may_show) {
                let lidded = graph.lidded(chain);
                if self.lifted.iter().any(|pocket| {
                    [pocket.walls.start, pocket.end].iter().any(|&corner| walls.chain_of(corner) == chain)
                }) {
                    self.scan_lifted(lidded, eye, horizon, &mut visit);
                } else {
                    self.scan_chain(lidded, eye, horizon, &mut visit);
                }
                horizon.settle(distance);
            }
            may_show
        });
    }

    #[inline]
    fn scan_chain(
        &self,
        lidded: &'a LiddedChain,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (places, vertices) = (&lidded.places, self.graph.vertices(lidded));
        for first in (0..vertices.len()).step_by(64) {
            let faces = |bits: u64| {
                let left = std::iter::successors(Some(bits), |&bits| Some(bits & bits.wrapping_sub(1)));
                left.take_while(|&bits| bits != 0).map(move |bits| first + bits.trailing_zeros() as usize)
            };
            let [covering, inside, on_skyline] = horizon.sift(&places[first..places.len().min(first + 65)]);
            for face in faces(covering).filter(|&face| places[face] != eye && places[face + 1] != eye) {
                horizon.cover(&horizon.spot(places[face]), &horizon.spot(places[face + 1]), 0.0);
            }
            for face in faces(if self.graph.grown.is_point() { on_skyline } else { inside }) {
                let (spot, vertex) = (horizon.spot(places[face]), &vertices[face]);
                if vertex.post != NONE && spot.is_inside() {
                    visit(&spot, lidded.corners[face], places[face], &vertex.cone, vertex.post);
                }
            }
        }
    }

    /// The same for a chain that has a lifted lid, or begins at the end of one.
    #[cold]
    fn scan_lifted(
        &self,
        lidded: &'a LiddedChain,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let walls = &*self.graph.grown.walls;
        for ((&first, &end), vertex) in
            lidded.corners.iter().zip(&lidded.places[1..]).zip(self.graph.vertices(lidded))
        {
            let pocket = self.lifted.iter().find(|pocket| pocket.walls.start == first);
            for corner in pocket.map_or(first..first + 1, |pocket| pocket.walls.clone()) {
                let places =
                    [walls.corner(corner), if pocket.is_some() { walls.wall(corner).to } else { end }];
                let (from, to) = (horizon.spot(places[0]), horizon.spot(places[1]));
                if from.is_inside() {
                    let cone = if self.has(corner) { self.cone(corner) } else { vertex.cone };
                    visit(&from, corner, places[0], &cone, if corner == first { vertex.post } else { NONE });
                }
                if !places.contains(&eye) {
                    horizon.cover(&from, &to, 0.0);
                }
            }
        }
    }
}
