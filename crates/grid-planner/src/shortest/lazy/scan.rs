//! Fills the depth buffer with the faces round an eye, from the nearest chain outwards. Hidden boxes of the index are
//! skipped, so only chains that may be visible get simplified.

use wayfold_geom::Point;

use super::graph::SimplifiedChain;
use super::horizon::{Horizon, Spot};
use super::sweep::Visibility;
use crate::inflated::Arc;
use crate::shortest::table::NONE;

impl<'a> Visibility<'a> {
    /// Adds the faces that may be visible, up to the squared distance `limit`. Visits each convex corner with its
    /// position in the sector, its number, its point, its cone and its vertex.
    #[inline]
    pub fn scan(
        &self,
        eye: Point,
        limit: f64,
        horizon: &mut Horizon,
        mut visit: impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (graph, walls) = (self.graph, &*self.graph.inflated.walls);
        walls.chains_outwards(eye, |bounds, distance, chain| {
            // A branch that is large for its distance is seldom hidden, and not worth the closer look.
            let is_near = distance <= if chain.is_some() { 0.0 } else { bounds.size().norm_squared() / 4.0 };
            let may_show = distance <= limit
                && horizon.reaches(bounds, distance)
                && (is_near || horizon.may_show(bounds, distance));
            if let Some(chain) = chain.filter(|_| may_show) {
                let simplified = graph.simplified(chain);
                if self.opened.iter().any(|pocket| {
                    [pocket.walls.start, pocket.end].iter().any(|&corner| walls.chain_of(corner) == chain)
                }) {
                    self.scan_opened(simplified, eye, horizon, &mut visit);
                } else {
                    self.scan_chain(simplified, eye, horizon, &mut visit);
                }
                horizon.settle(distance);
            }
            may_show
        });
    }

    #[inline]
    fn scan_chain(
        &self,
        simplified: &'a SimplifiedChain,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let (places, face_corners) = (&simplified.places, self.graph.face_corners(simplified));
        for first in (0..face_corners.len()).step_by(64) {
            let faces = |bits: u64| {
                let left = std::iter::successors(Some(bits), |&bits| Some(bits & bits.wrapping_sub(1)));
                left.take_while(|&bits| bits != 0).map(move |bits| first + bits.trailing_zeros() as usize)
            };
            let [covering, inside, on_silhouette] =
                horizon.sift(&places[first..places.len().min(first + 65)]);
            for face in faces(covering).filter(|&face| places[face] != eye && places[face + 1] != eye) {
                horizon.cover(&horizon.spot(places[face]), &horizon.spot(places[face + 1]), 0.0);
            }
            for face in faces(if self.graph.inflated.is_point() { on_silhouette } else { inside }) {
                let (spot, face_corner) = (horizon.spot(places[face]), &face_corners[face]);
                if face_corner.vertex != NONE && spot.is_inside() {
                    visit(
                        &spot,
                        simplified.corners[face],
                        places[face],
                        &face_corner.cone,
                        face_corner.vertex,
                    );
                }
            }
        }
    }

    /// The same for a chain that has an opened pocket, or that begins where one ends.
    #[cold]
    fn scan_opened(
        &self,
        simplified: &'a SimplifiedChain,
        eye: Point,
        horizon: &mut Horizon,
        visit: &mut impl FnMut(&Spot, u32, Point, &Arc, u32),
    ) {
        let walls = &*self.graph.inflated.walls;
        for ((&first, &end), face_corner) in
            simplified.corners.iter().zip(&simplified.places[1..]).zip(self.graph.face_corners(simplified))
        {
            let pocket = self.opened.iter().find(|pocket| pocket.walls.start == first);
            for corner in pocket.map_or(first..first + 1, |pocket| pocket.walls.clone()) {
                let places =
                    [walls.corner(corner), if pocket.is_some() { walls.wall(corner).to } else { end }];
                let (from, to) = (horizon.spot(places[0]), horizon.spot(places[1]));
                if from.is_inside() {
                    let cone = if self.has(corner) { self.cone(corner) } else { face_corner.cone };
                    visit(
                        &from,
                        corner,
                        places[0],
                        &cone,
                        if corner == first { face_corner.vertex } else { NONE },
                    );
                }
                if !places.contains(&eye) {
                    horizon.cover(&from, &to, 0.0);
                }
            }
        }
    }
}
