//! The rules that suit the reactive navigator's distances and patience to the room that it has.

use fuzzy_core::Shape::{Constant, Ramp};
use fuzzy_core::{Defuzzifier, Engine, Operators, Output, Slot, Term, Variable, engine};

/// In turning radii.
pub const FARTHEST: f64 = 4.0;

/// How to drive just now.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// How much more room is wished for beside the body, in halves of its width.
    pub berth: f64,
    /// Surfaces beyond so many of the body's reaches are not steered round.
    pub sight: f64,
    /// How far a wall is followed from, in turning radii.
    pub standoff: f64,
    /// The share of the top speed along a wall.
    pub pace: f64,
    /// Getting no nearer to the goal for so many seconds is a trap.
    pub patience: f64,
}

macro_rules! output {
    ($name:ident, $range:expr) => {{
        const TERMS: &[Term] = &[
            Term::new("tight", Constant(Style::PLAIN.$name)),
            Term::new("open", Constant(Style::PLAIN.$name)),
        ];
        Output::new(Defuzzifier::WeightedAverage, Variable::new(stringify!($name), $range, TERMS))
    }};
}

/// Where tuning starts: the plain style everywhere. The input is the distance to the nearest surface, in turning radii.
pub static STYLE: Engine = engine! {
    inputs: &[Variable::new("nearest", [0.0, FARTHEST], &[
        Term::new("close", Ramp(2.5, 1.0)),
        Term::new("far", Ramp(1.0, 2.5)),
    ])],
    outputs: &[
        output!(berth, [0.0, 1.5]),
        output!(sight, [2.0, 8.0]),
        output!(standoff, [0.6, 1.6]),
        output!(pace, [0.2, 1.0]),
        output!(patience, [0.5, 5.0]),
    ],
    operators: Operators::PRODUCT,
    rules: {
        if nearest is close then berth is tight and sight is tight and standoff is tight and pace is tight
            and patience is tight;
        if nearest is far then berth is open and sight is open and standoff is open and pace is open
            and patience is open;
    }
};

impl Style {
    /// Set by hand.
    pub const PLAIN: Self = Self { berth: 0.6, sight: 4.0, standoff: 1.2, pace: 0.5, patience: 2.5 };

    /// By rules that have the variables of [`STYLE`]. It is plain if they give no answer.
    pub fn by(rules: &Engine<'_>, nearest: f64) -> Self {
        let mut scratch = [Slot::EMPTY; STYLE.scratch_len()];
        let answer =
            rules.evaluate(&[nearest], &mut scratch).ok().filter(|_| rules.design().outputs.len() == 5);
        let style = answer.and_then(|answer| {
            let [berth, sight, standoff, pace, patience] =
                [0, 1, 2, 3, 4].map(|output| answer.output(output).ok());
            Some(Self { berth: berth?, sight: sight?, standoff: standoff?, pace: pace?, patience: patience? })
        });
        style.unwrap_or(Self::PLAIN)
    }
}
