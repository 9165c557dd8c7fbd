//! Path shortening: poses along a searched path, and beside it, are connected again by the steering function.

use wayfold_geom::{Pose, heading};

use super::checker::Checker;
use super::connect::{Node, PartialPath};
use super::path::Piece;

/// The heuristic of a pass: the rest of the path is estimated at this share of its present cost.
const HEURISTIC_SHARE: f64 = 0.85;

/// It goes on while a pass saves this share.
const WORTHWHILE: f64 = 0.02;
const MOST_PASSES: usize = 5;

impl Checker<'_> {
    /// `found` leads from one of the `starts` to one of the `goals`. The rest is as for [`Self::connect`].
    pub async fn shorten(
        &mut self,
        starts: &[PartialPath],
        found: (usize, PartialPath),
        goals: &[Node],
        spread: f64,
    ) -> Vec<(usize, PartialPath)> {
        let vehicle = &self.context.vehicle;
        let whole_cost = |(goal, partial): &(usize, PartialPath)| partial.whole_cost(vehicle, &goals[*goal]);
        let mut best = vec![found];
        for pass in 0..MOST_PASSES {
            let (partial, cost) = (&best[0].1, whole_cost(&best[0]));
            let pinned = &partial.path.pieces[..partial.path.pinned()];
            let is_its_start = |start: &&PartialPath| {
                start.path.start == partial.path.start && start.path.pieces[..] == *pinned
            };
            let Some(start) = starts.iter().find(is_its_start) else { break };
            let nodes = self.nodes_along(start, &partial.path.pieces[pinned.len()..], cost, pass);
            let mut better = self.connect(starts, &nodes, goals, spread).await.goals;
            let saving = better.first().map_or(0.0, |better| cost - whole_cost(better));
            if saving > 0.0 {
                std::mem::swap(&mut best, &mut better);
            }
            // At a via point the other headings may suit the next leg.
            best.extend(better.into_iter().filter(|_| spread > 0.0 && saving <= 0.0));
            if saving < WORTHWHILE * (cost - start.cost) && pass > 0 {
                break;
            }
        }
        best
    }

    fn nodes_along(
        &mut self,
        start: &PartialPath,
        pieces: &[Piece],
        whole_cost: f64,
        pass: usize,
    ) -> Vec<Node> {
        let vehicle = &self.context.vehicle;
        let (mut partial, mut on_path) = (start.clone(), Vec::new());
        for &piece in pieces {
            let extent = piece.length() + vehicle.steady(piece).turn.abs() * vehicle.scale / 2.0;
            // Each pass cuts in other places.
            let parts = (extent / vehicle.scale * (1.5 + 0.4 * pass as f64))
                .round()
                .clamp(1.0, 3.0 + (pass % 2) as f64);
            for part in std::iter::repeat_n(piece.scaled(1.0 / parts), parts as usize) {
                on_path.push(Node::new(
                    partial.end,
                    Some(part),
                    HEURISTIC_SHARE * (whole_cost - partial.cost),
                ));
                let verdict = self
                    .evaluate(partial.end, partial.angles, &[part])
                    .unwrap_or((partial.angles, Default::default()));
                partial = partial.extended(vehicle, &[part], vehicle.after(partial.end, part), verdict);
            }
        }
        on_path.push(Node::new(partial.end, None, HEURISTIC_SHARE * (whole_cost - partial.cost)));
        let mut nodes = Vec::new();
        for (i, &node) in on_path.iter().enumerate() {
            let beside = self.beside(&on_path[i.saturating_sub(1)..on_path.len().min(i + 2)], node);
            let leads_to = node.onward.map(|_| nodes.len() + 1 + usize::from(beside.is_some()));
            nodes.push(Node { leads_to, ..node });
            nodes.extend(beside);
        }
        nodes
    }

    /// An alternative to the middle one of three poses: moved away from obstacles, and straightened if the path zigzags
    /// there.
    fn beside(&mut self, around: &[Node], node: Node) -> Option<Node> {
        let (vehicle, [before, _, after]) = (&self.context.vehicle, around.try_into().ok()?);
        let (before, after): (Node, Node) = (before, after);
        let [arriving, leaving] = [before.onward?, node.onward?];
        let smoothed = match (arriving, leaving) {
            (Piece::Roll { travel, .. }, Piece::Roll { .. })
                if arriving.flows_into(&leaving) && arriving.notch() * leaving.notch() < 0 =>
            {
                Pose { heading: heading((after.pose.position - before.pose.position) * travel), ..node.pose }
            }
            _ => node.pose,
        };
        let pose = self.centred(smoothed, 1.2 * vehicle.preferred_clearance);
        let moved = (pose.position - node.pose.position).norm() > vehicle.preferred_clearance / 10.0;
        ((moved || smoothed != node.pose) && self.fits(pose)).then_some(Node { pose, ..node })
    }
}
