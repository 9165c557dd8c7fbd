//! What an atlas forgets when the walls change.

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::{Bounds, Point};
use wayfold_map::Splice;

use super::Atlas;
use super::chain::{LiddedChain, Vertex};
use super::steps::Step;
use crate::grown::Grown;
use crate::shortest::{NONE, lids};

impl Atlas {
    /// Redoes the lids near the changes, and forgets the steps of every post that had a difference in view.
    /// A prepared atlas finds them again at once.
    pub fn update(&mut self, grown: &Grown, splices: &[Splice]) {
        let (walls, reach) = (&*grown.walls, 2.0 * grown.radius + lids::depth(grown) + 1e-3);
        self.chains.make_room(walls.chain_numbers() as usize);
        let near = splices
            .iter()
            .flat_map(|splice| walls.chains_in_box(splice.area.grown(reach)).chain(splice.added.clone()));
        let relidded: FxHashSet<_> = near.filter(|&chain| !walls.chain(chain).is_empty()).collect();
        // A chain's first vertex depends on the chain before it.
        let following = relidded.iter().map(|&chain| walls.chain_of(walls.next(walls.chain(chain).end - 1)));
        let redone: FxHashSet<_> = following.chain(relidded.iter().copied()).collect();

        self.most_posts = self.post_numbers() + walls.len();
        self.posts.make_room(self.most_posts);
        self.one_sided.make_room(self.most_posts);

        let removed = splices.iter().flat_map(|splice| splice.removed.iter().map(|&(chain, _)| chain));
        let old =
            Vec::from_iter(removed.chain(redone.iter().copied()).filter_map(|chain| self.chains.take(chain)));
        let (mut areas, new_posts) = self.replace_chains(grown, &old, &redone);
        areas.extend(splices.iter().map(|splice| splice.area));
        let mut stale = self.forget_steps(areas.into_iter().map(|area| area.grown(reach)).collect());

        if *self.has_all_steps.get_mut() {
            stale.extend(new_posts);
            self.renew_steps(grown, &stale);
        }
        if let Some(mut landmarks) = self.landmarks.take() {
            landmarks.repair(&self.of(grown), &stale);
            self.landmarks = landmarks.into();
        }
    }

    /// A post that has looked only upwards does not know that a new step comes to it from below.
    fn renew_steps(&mut self, grown: &Grown, posts: &[u32]) {
        let graph = self.of(grown);
        let ends = posts.iter().flat_map(|&post| graph.steps(post).iter().map(move |step| (post, step)));
        let is_one_way = |&(post, step): &(u32, &Step)| {
            !graph
                .steps(step.to)
                .iter()
                .any(|back| back.to == post && back.sides == step.reversed(post).sides)
        };
        let unaware: Vec<_> = ends.filter(is_one_way).map(|(_, step)| step.to).collect();
        for &post in &unaware {
            self.posts.get_mut(post).map(|post| post.steps.take());
        }
        for &post in posts.iter().chain(&unaware) {
            // The steps that come to a post may now go on from it.
            for neighbour in Vec::from_iter(self.of(grown).steps(post).iter().map(|step| step.to)) {
                let steps = self.posts.get_mut(neighbour).and_then(|neighbour| neighbour.steps.get_mut());
                steps.into_iter().flatten().for_each(|step| step.is_last &= step.to != post);
            }
        }
    }

    /// Works out the lids of these chains, which take the place of the `old` ones. A post that is as it was keeps its
    /// number and its steps. Returns the boxes round the faces that differ, and the posts that are new.
    fn replace_chains(
        &mut self,
        grown: &Grown,
        old: &[LiddedChain],
        chains: &FxHashSet<u32>,
    ) -> (Vec<Bounds>, Vec<u32>) {
        let faces = |lidded: &LiddedChain| {
            Vec::from_iter(lidded.places.array_windows().map(|ends: &[Point; 2]| ends.map(bits)))
        };
        let key =
            |at: Point, vertex: &Vertex| [at, vertex.cone.first.into(), vertex.cone.last.into()].map(bits);
        let old_faces: FxHashSet<_> = old.iter().flat_map(faces).collect();
        let old_vertices = old
            .iter()
            .flat_map(|lidded| lidded.places.iter().zip(lidded.vertices.get().into_iter().flatten()));
        let mut old_posts: FxHashMap<_, _> = old_vertices
            .filter(|(_, vertex)| vertex.post != NONE)
            .map(|(&at, vertex)| (key(at, vertex), vertex.post))
            .collect();

        let (mut new_faces, mut new_posts) = (FxHashSet::default(), Vec::new());
        for &chain in chains {
            _ = self.of(grown).posts_of(chain);
            let Some(lidded) = self.chains.get_mut(chain) else { continue };
            new_faces.extend(faces(lidded));
            let vertices = lidded
                .vertices
                .get_mut()
                .into_iter()
                .flatten()
                .zip(lidded.places.iter().zip(&lidded.corners));
            for (vertex, (&at, &corner)) in vertices.filter(|(vertex, _)| vertex.post != NONE) {
                match old_posts.remove(&key(at, vertex)) {
                    Some(post) => {
                        self.posts.take(std::mem::replace(&mut vertex.post, post));
                        self.posts.get_mut(post).into_iter().for_each(|post| post.corner = corner);
                    }
                    None => new_posts.push(vertex.post),
                }
            }
        }
        let gone = old_posts
            .into_values()
            .filter_map(|post| self.posts.take(post))
            .map(|post| Bounds::around([post.at]));
        let differing = old_faces.symmetric_difference(&new_faces);
        (
            differing
                .map(|ends| Bounds::around(ends.map(|end| end.map(f64::from_bits).into())))
                .chain(gone)
                .collect(),
            new_posts,
        )
    }

    /// Returns the posts that are still there and had one of these areas in view.
    fn forget_steps(&mut self, areas: Vec<Bounds>) -> Vec<u32> {
        let whole = areas.iter().fold(Bounds::EMPTY, |whole, area| whole.union(area));
        let is_stale = |seen: Bounds| seen.overlaps(&whole) && areas.iter().any(|area| seen.overlaps(area));
        let mut stale: Vec<_> =
            self.seen_boxes().extract_if(.., |seen| is_stale(seen.bounds())).map(|seen| seen.post).collect();
        stale.iter().for_each(|&post| drop(self.one_sided.take(post)));
        stale.retain(|&post| self.posts.get_mut(post).map(|post| post.steps.take()).is_some());
        stale
    }
}

fn bits(place: Point) -> [u64; 2] {
    [place.x, place.y].map(f64::to_bits)
}
