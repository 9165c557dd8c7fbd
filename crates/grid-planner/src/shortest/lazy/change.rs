//! Updates the lazy graph after the walls have changed.

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::{Bounds, Point};
use wayfold_map::Splice;

use super::graph::{FaceCorner, LazyGraph, SimplifiedChain};
use crate::inflated::Inflated;
use crate::shortest::chords;
use crate::shortest::graph::{Step, StepGraph};
use crate::shortest::table::NONE;

impl LazyGraph {
    /// Simplifies the chains near the changes again, and drops the steps of every vertex from which a change is
    /// visible. A prepared graph computes those steps again at once.
    pub fn update(&mut self, inflated: &Inflated, splices: &[Splice]) {
        let (walls, reach) = (&*inflated.walls, 2.0 * inflated.radius + chords::depth(inflated) + 1e-3);
        self.chains.make_room(walls.chain_numbers() as usize);
        let near = splices
            .iter()
            .flat_map(|splice| walls.chains_in_box(splice.area.grown(reach)).chain(splice.added.clone()));
        let resimplified: FxHashSet<_> = near.filter(|&chain| !walls.chain(chain).is_empty()).collect();
        // A chain's first corner depends on the chain before it.
        let following =
            resimplified.iter().map(|&chain| walls.chain_of(walls.next(walls.chain(chain).end - 1)));
        let redone: FxHashSet<_> = following.chain(resimplified.iter().copied()).collect();

        self.most_vertices = self.vertex_numbers() + walls.len();
        self.vertices.make_room(self.most_vertices);
        self.one_sided.make_room(self.most_vertices);

        let removed = splices.iter().flat_map(|splice| splice.removed.iter().map(|&(chain, _)| chain));
        let old =
            Vec::from_iter(removed.chain(redone.iter().copied()).filter_map(|chain| self.chains.take(chain)));
        let (mut areas, new_vertices) = self.replace_chains(inflated, &old, &redone);
        areas.extend(splices.iter().map(|splice| splice.area));
        let mut stale = self.forget_steps(areas.into_iter().map(|area| area.grown(reach)).collect());

        if *self.has_all_steps.get_mut() {
            stale.extend(new_vertices);
            self.renew_steps(inflated, &stale);
        }
        if let Some(mut landmarks) = self.landmarks.take() {
            landmarks.repair(&self.of(inflated), self.vertex_numbers(), &stale);
            self.landmarks = landmarks.into();
        }
    }

    /// Computes the steps of these vertices again, and of any neighbour that lacks the step back. Preparing sweeps only
    /// towards greater y, so a neighbour's box may not have covered the change.
    fn renew_steps(&mut self, inflated: &Inflated, vertices: &[u32]) {
        let graph = self.of(inflated);
        let ends =
            vertices.iter().flat_map(|&vertex| graph.steps(vertex).iter().map(move |step| (vertex, step)));
        let is_one_way = |&(vertex, step): &(u32, &Step)| {
            !graph
                .steps(step.to)
                .iter()
                .any(|back| back.to == vertex && back.sides == step.reversed(vertex).sides)
        };
        let unaware: Vec<_> = ends.filter(is_one_way).map(|(_, step)| step.to).collect();
        for &vertex in &unaware {
            self.vertices.get_mut(vertex).map(|vertex| vertex.steps.take());
        }
        for &vertex in vertices.iter().chain(&unaware) {
            // A step that leads to this vertex may no longer be a dead end.
            for neighbour in Vec::from_iter(self.of(inflated).steps(vertex).iter().map(|step| step.to)) {
                let steps = self.vertices.get_mut(neighbour).and_then(|neighbour| neighbour.steps.get_mut());
                steps.into_iter().flatten().for_each(|step| step.is_last &= step.to != vertex);
            }
        }
    }

    /// Simplifies these chains, which replace the `old` ones. An unchanged vertex keeps its number and its steps.
    /// Returns the boxes round the faces that differ, and the new vertices.
    fn replace_chains(
        &mut self,
        inflated: &Inflated,
        old: &[SimplifiedChain],
        chains: &FxHashSet<u32>,
    ) -> (Vec<Bounds>, Vec<u32>) {
        let faces = |simplified: &SimplifiedChain| {
            Vec::from_iter(simplified.places.array_windows().map(|ends: &[Point; 2]| ends.map(bits)))
        };
        let key = |at: Point, face_corner: &FaceCorner| {
            [at, face_corner.cone.first.into(), face_corner.cone.last.into()].map(bits)
        };
        let old_faces: FxHashSet<_> = old.iter().flat_map(faces).collect();
        let old_face_corners = old.iter().flat_map(|simplified| {
            simplified.places.iter().zip(simplified.face_corners.get().into_iter().flatten())
        });
        let mut old_vertices: FxHashMap<_, _> = old_face_corners
            .filter(|(_, face_corner)| face_corner.vertex != NONE)
            .map(|(&at, face_corner)| (key(at, face_corner), face_corner.vertex))
            .collect();

        let (mut new_faces, mut new_vertices) = (FxHashSet::default(), Vec::new());
        for &chain in chains {
            _ = self.of(inflated).vertices_of(chain);
            let Some(simplified) = self.chains.get_mut(chain) else { continue };
            new_faces.extend(faces(simplified));
            let face_corners = simplified
                .face_corners
                .get_mut()
                .into_iter()
                .flatten()
                .zip(simplified.places.iter().zip(&simplified.corners));
            for (face_corner, (&at, &corner)) in
                face_corners.filter(|(face_corner, _)| face_corner.vertex != NONE)
            {
                match old_vertices.remove(&key(at, face_corner)) {
                    Some(vertex) => {
                        self.vertices.take(std::mem::replace(&mut face_corner.vertex, vertex));
                        self.vertices.get_mut(vertex).into_iter().for_each(|vertex| vertex.corner = corner);
                    }
                    None => new_vertices.push(face_corner.vertex),
                }
            }
        }
        let gone = old_vertices
            .into_values()
            .filter_map(|vertex| self.vertices.take(vertex))
            .map(|vertex| Bounds::around([vertex.at]));
        let differing = old_faces.symmetric_difference(&new_faces);
        (
            differing
                .map(|ends| Bounds::around(ends.map(|end| end.map(f64::from_bits).into())))
                .chain(gone)
                .collect(),
            new_vertices,
        )
    }

    /// Drops the steps of the vertices from which one of these areas was visible. Returns those that still exist.
    fn forget_steps(&mut self, areas: Vec<Bounds>) -> Vec<u32> {
        let whole = areas.iter().fold(Bounds::EMPTY, |whole, area| whole.union(area));
        let is_stale = |seen: Bounds| seen.overlaps(&whole) && areas.iter().any(|area| seen.overlaps(area));
        let mut stale: Vec<_> = self
            .seen_boxes()
            .extract_if(.., |seen| is_stale(seen.bounds()))
            .map(|seen| seen.vertex)
            .collect();
        stale.iter().for_each(|&vertex| drop(self.one_sided.take(vertex)));
        stale.retain(|&vertex| self.vertices.get_mut(vertex).map(|vertex| vertex.steps.take()).is_some());
        stale
    }
}

fn bits(place: Point) -> [u64; 2] {
    [place.x, place.y].map(f64::to_bits)
}
