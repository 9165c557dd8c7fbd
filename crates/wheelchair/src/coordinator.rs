//! The network that weighs the behaviours.

use wayfold_control::Dynamics;

use crate::behaviours::{Blend, Rules, Situation, Weights};
use crate::weights::NETWORK;

/// The behaviours as the network weighs them. `is_trapped` is the paper's I, which leaves only the seeking of the
/// goal, with no avoiding.
pub(crate) fn coordinate(
    rules: Rules<'_>,
    dynamics: &Dynamics,
    situation: &Situation,
    is_trapped: bool,
) -> Blend {
    let mut scratch = [0.0; NETWORK.scratch_len()];
    let weights = match NETWORK.run(&situation.ranges.network_inputs(is_trapped), &mut scratch) {
        Ok(&[seek, avoid, follow]) => {
            Weights { seek: seek.into(), avoid: avoid.into(), follow: follow.into() }
        }
        _ => Weights::NONE,
    };
    Blend::by(rules, dynamics, situation, weights)
}
