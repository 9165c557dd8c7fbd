//! The three fuzzy behaviours, and their blend. Their rules are in `seek.rs`, `avoid.rs` and `follow.rs`.
//!
//! ```
//! use wayfold_geom::Point;
//! use wayfold_sim::worlds;
//! use wheelchair::behaviours::{Blend, Ranges, Situation, Weights};
//!
//! let rig = worlds::chair(worlds::ring());
//! let mut ranges = Ranges::clear(&rig);
//! ranges.add(Point::new(1.6, 0.2));
//! let situation = Situation { ranges, distance: 8.0, bearing: 0.0 };
//! // The post is ahead and to the left, so the chair turns right.
//! assert!(Blend::new(rig.dynamics(), &situation, Weights::AVOID).twist.turn_rate < 0.0);
//! ```

mod avoid;
mod follow;
mod ranges;
mod seek;
mod situation;
mod terms;

use fuzzy_core::Engine;
pub use ranges::Ranges;
pub use situation::Situation;
pub(crate) use terms::evaluate;
use wayfold_control::{Decision, Dynamics, Reason, Twist};

/// A behaviour with less weight than this is not evaluated.
pub const K: f64 = 0.01;

/// The behaviours' rule bases. Others may take their place if only their terms' numbers differ, as after `fuzzy_core`'s
/// tuning.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// Seeking the goal.
    pub seek: &'a Engine<'a>,
    /// Avoiding obstacles.
    pub avoid: &'a Engine<'a>,
    /// Following a wall.
    pub follow: &'a Engine<'a>,
}

impl Rules<'static> {
    /// Set by hand. Every chair drives by them.
    pub const PLAIN: Self = Self { seek: &seek::RULES, avoid: &avoid::RULES, follow: &follow::RULES };
}

/// The weight of each behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// Seeking the goal.
    pub seek: f64,
    /// Avoiding obstacles.
    pub avoid: f64,
    /// Following a wall.
    pub follow: f64,
}

impl Weights {
    /// Each with the name that [`explain`](crate::paper::PaperChair::explain) gives its behaviour.
    pub fn named(self) -> [(&'static str, f64); 3] {
        [("seek", self.seek), ("avoid", self.avoid), ("follow", self.follow)]
    }

    /// No behaviour runs, and the chair stops.
    pub const NONE: Self = Self { seek: 0.0, avoid: 0.0, follow: 0.0 };
    /// That behaviour alone.
    pub const SEEK: Self = Self { seek: 1.0, ..Self::NONE };
    /// That behaviour alone.
    pub const AVOID: Self = Self { avoid: 1.0, ..Self::NONE };
    /// That behaviour alone.
    pub const FOLLOW: Self = Self { follow: 1.0, ..Self::NONE };
}

/// The weighted mean of the behaviours' commands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blend {
    /// Within the robot's top speed and turn rate, and never backwards. It may change faster than the robot can.
    pub twist: Twist,
    /// Those under [`K`] are 0, and the rest add up to 1.
    pub weights: Weights,
    situation: Situation,
}

impl Blend {
    /// Evaluates the behaviours whose weights are [`K`] or more.
    pub fn new(dynamics: &Dynamics, situation: &Situation, weights: Weights) -> Self {
        Self::by(Rules::PLAIN, dynamics, situation, weights)
    }

    pub(crate) fn by(rules: Rules<'_>, dynamics: &Dynamics, situation: &Situation, weights: Weights) -> Self {
        let behaviours = [
            (weights.seek, rules.seek, seek::run as fn(_, _) -> _),
            (weights.avoid, rules.avoid, avoid::run),
            (weights.follow, rules.follow, follow::run),
        ];
        let active =
            behaviours.map(|(weight, rules, run)| (weight >= K).then(|| (weight, run(rules, situation))));
        let total = active.iter().flatten().map(|(weight, _)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let mean = |part: usize| {
            active.iter().flatten().map(|(weight, shares)| weight * shares[part]).sum::<f64>() / total
        };
        let [seek, avoid, follow] = active.map(|active| active.map_or(0.0, |(weight, _)| weight / total));
        Self {
            twist: Twist::new(mean(0) * dynamics.max_speed, mean(1) * dynamics.max_turn_rate),
            weights: Weights { seek, avoid, follow },
            situation: *situation,
        }
    }

    /// Calls `each` with the name, the engine and the inputs of every behaviour that was evaluated.
    pub(crate) fn explain(&self, mut each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        let Self { weights, situation, .. } = self;
        let behaviours = [
            (weights.seek, "seek", &seek::RULES, &seek::inputs(situation)[..]),
            (weights.avoid, "avoid", &avoid::RULES, &avoid::inputs(situation)),
            (weights.follow, "follow", &follow::RULES, &follow::inputs(situation)),
        ];
        for (_, name, engine, inputs) in behaviours.into_iter().filter(|&(weight, ..)| weight > 0.0) {
            each(name, engine, inputs);
        }
    }

    /// The twist, with the heaviest behaviour as its reason.
    pub fn decision(&self) -> Decision {
        let Weights { seek, avoid, follow } = self.weights;
        let reason = match seek.max(avoid).max(follow) {
            0.0 => Reason::Blocked,
            most if most == seek => Reason::Seeking,
            most if most == avoid => Reason::Avoiding,
            _ => Reason::FollowingWall,
        };
        Decision::new(self.twist, reason)
    }
}
