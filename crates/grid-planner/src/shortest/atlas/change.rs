//! What an atlas forgets when the walls change.

use rustc_hash::FxHashSet;
use wayfold_geom::Bounds;
use wayfold_map::Splice;

use super::Atlas;
use super::steps::Step;
use crate::grown::Grown;
use crate::shortest::{NONE, lids};

impl Atlas {
    /// Forgets the lids near the changes, and the steps of every post that had those lids or the changes in view.
    /// A prepared atlas finds them again at once.
    pub fn update(&mut self, grown: &Grown, splices: &[Splice]) {
        let (walls, reach) = (grown.walls, 2.0 * grown.radius + lids::depth(grown) + 1e-3);
        self.shores.make_room(walls.chain_numbers() as usize);
        let near = splices
            .iter()
            .flat_map(|splice| walls.chains_in_box(splice.area.grown(reach)).chain(splice.added.clone()));
        let relidded: FxHashSet<_> = near.filter(|&chain| !walls.chain(chain).is_empty()).collect();
        // A shore's first turn depends on the shore before it.
        let following = relidded.iter().map(|&chain| walls.chain_of(walls.next(walls.chain(chain).end - 1)));
        let redone: FxHashSet<_> = following.chain(relidded.iter().copied()).collect();

        let mut areas: Vec<_> = splices.iter().map(|splice| splice.area).collect();
        let removed = splices.iter().flat_map(|splice| splice.removed.iter().copied());
        for (chain, bounds) in removed.chain(redone.iter().map(|&chain| (chain, walls.chain_bounds(chain)))) {
            areas.push(bounds);
            self.forget_turns(chain);
            if relidded.contains(&chain) || walls.chain(chain).is_empty() {
                self.shores.take(chain);
            }
        }
        let mut stale = self.forget_steps(areas.into_iter().map(|area| area.grown(reach)).collect());
        self.most_posts = self.post_numbers() + walls.len();
        self.posts.make_room(self.most_posts);

        if *self.has_all_steps.get_mut() {
            stale.extend(
                redone.into_iter().flat_map(|chain| self.of(grown).posts_of(chain).collect::<Vec<_>>()),
            );
            self.renew_steps(grown, &stale);
        }
        if let Some(mut landmarks) = self.landmarks.take() {
            landmarks.repair(&self.of(grown), &stale);
            self.landmarks = landmarks.into();
        }
    }

    /// A post that has looked only upwards does not know that a new step comes to it from below.
    fn renew_steps(&mut self, grown: &Grown, posts: &[u32]) {
        let chart = self.of(grown);
        let ends = posts.iter().flat_map(|&post| chart.steps(post).iter().map(move |step| (post, step)));
        let is_one_way = |&(post, step): &(u32, &Step)| {
            !chart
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

    fn forget_turns(&mut self, chain: u32) {
        let turns = self.shores.get_mut(chain).and_then(|shore| shore.turns.take());
        for turn in turns.iter().flatten().filter(|turn| turn.post != NONE) {
            self.posts.take(turn.post);
        }
    }

    /// Returns the posts that are still there and had one of these areas in view.
    fn forget_steps(&mut self, areas: Vec<Bounds>) -> Vec<u32> {
        let whole = areas.iter().fold(Bounds::EMPTY, |whole, area| whole.union(area));
        let is_stale = |seen: Bounds| seen.overlaps(&whole) && areas.iter().any(|area| seen.overlaps(area));
        let mut stale: Vec<_> =
            self.views().extract_if(.., |view| is_stale(view.seen())).map(|view| view.post).collect();
        stale.retain(|&post| self.posts.get_mut(post).map(|post| post.steps.take()).is_some());
        stale
    }
}
