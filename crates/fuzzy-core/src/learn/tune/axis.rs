//! The parameters of one variable. Each is an offset from the engine as it is, in a unit that makes 1 a large change.

use alloc::vec;
use alloc::vec::Vec;

use super::numbers::{Kind, Number, numbers};
use super::order::Chain;
use super::settings::Tuning;
use crate::Variable;

/// What a parameter does to one number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub parameter: usize,
    pub number: Number,
    /// The number grows by this times the offset. For a scale, its logarithm does.
    pub rate: f64,
}

/// The parameters so far.
#[derive(Default)]
pub(super) struct Freedom {
    pub count: usize,
    pub chains: Vec<Chain>,
}

/// Numbers that move as one.
struct Knot {
    place: f64,
    numbers: Vec<Number>,
    is_pinned: bool,
}

pub(super) struct Axis<'a> {
    tuning: &'a Tuning,
    variable: &'a Variable<'a>,
    numbers: Vec<Number>,
    extent: [f64; 2],
    /// The place that the variable is to stay symmetric about.
    mirror: Option<f64>,
}

/// In doublings.
const MOST_SCALING: f64 = 2.0;

impl<'a> Axis<'a> {
    pub fn new(tuning: &'a Tuning, variable: &'a Variable<'a>) -> Self {
        let mut axis =
            Self { tuning, variable, numbers: numbers(variable), extent: variable.extent(), mirror: None };
        let middle = axis.extent[0].midpoint(axis.extent[1]);
        let has_twin =
            |one: &Number| axis.places().any(|other| axis.is_same(one.value - middle, middle - other.value));
        axis.mirror = Some(middle).filter(|_| tuning.is_symmetric && axis.places().all(has_twin));
        axis
    }

    /// Adds its parameters. `inputs` are the engine's.
    pub fn effects(&self, inputs: &[Variable<'_>], freedom: &mut Freedom) -> Vec<Effect> {
        if !self.span().is_normal() || !self.variable.is_enabled {
            return Vec::new();
        }
        [self.of_places(freedom), self.of_scales(freedom), self.of_coefficients(inputs, freedom)].concat()
    }

    fn span(&self) -> f64 {
        self.extent[1] - self.extent[0]
    }

    fn is_same(&self, a: f64, b: f64) -> bool {
        (a - b).abs() <= 1e-9 * self.span()
    }

    fn is_held(&self, number: &Number) -> bool {
        self.tuning.holds(self.variable, &self.variable.terms[number.term])
    }

    fn places(&self) -> impl Iterator<Item = &Number> + Clone {
        self.numbers
            .iter()
            .filter(|number| matches!(number.kind, Kind::Corner | Kind::Center | Kind::Constant))
    }

    /// A place, or its mirror image if that is greater.
    fn folded(&self, place: f64) -> f64 {
        self.mirror.map_or(place, |middle| middle + (place - middle).abs())
    }

    /// From left to right.
    fn knots(&self) -> Vec<Knot> {
        let (mut knots, [min, max]) = (Vec::<Knot>::new(), self.variable.range);
        for number in self.places() {
            let place = self.folded(number.value);
            // Equal constants may part. Each has at most one twin, on the other side of the mirror.
            let may_join = |knot: &Knot| {
                number.kind != Kind::Constant
                    || matches!(knot.numbers[..], [twin] if twin.value != number.value)
            };
            let is_pinned = self.is_held(number)
                || (number.kind == Kind::Corner && (number.value <= min || number.value >= max))
                || self.mirror.is_some_and(|middle| self.is_same(place, middle));
            match knots.iter_mut().find(|knot| self.is_same(knot.place, place) && may_join(knot)) {
                Some(knot) => {
                    knot.numbers.push(*number);
                    knot.is_pinned |= is_pinned;
                }
                None => knots.push(Knot { place, numbers: vec![*number], is_pinned }),
            }
        }
        knots.sort_by(|a, b| a.place.total_cmp(&b.place));
        knots
    }

    fn of_places(&self, freedom: &mut Freedom) -> Vec<Effect> {
        let (knots, mut effects) = (self.knots(), Vec::new());
        let is_free =
            self.tuning.frees_constants && self.places().all(|number| number.kind == Kind::Constant);
        let unit =
            self.span() / if is_free { 4.0 } else { 2.0 * self.variable.terms.len().clamp(2, 5) as f64 };
        let pins = Vec::from_iter(knots.iter().filter(|knot| knot.is_pinned).map(|knot| knot.place));
        let moving = Vec::from_iter(knots.iter().filter(|knot| !knot.is_pinned));
        let are_linked =
            |a: &&Knot, b: &&Knot| !is_free && !pins.iter().any(|&pin| a.place < pin && pin <= b.place);
        for run in moving.chunk_by(are_linked) {
            let first = freedom.count;
            for (parameter, knot) in (first..).zip(run) {
                let rate = |number: &Number| {
                    if self.mirror.is_some_and(|it| number.value < it) { -unit } else { unit }
                };
                effects.extend(knot.numbers.iter().map(|number| Effect {
                    parameter,
                    number: *number,
                    rate: rate(number),
                }));
            }
            freedom.count += run.len();
            let ends = [run[0].place, run[run.len() - 1].place];
            let bounds = if is_free { self.outer_bounds(ends) } else { self.bounds(ends, &pins) };
            let scaled = |place: f64| (place - ends[0]) / unit;
            let starts = run.iter().map(|knot| scaled(knot.place)).collect();
            freedom.chains.push(Chain {
                parameters: first..freedom.count,
                starts,
                bounds: bounds.map(scaled),
            });
        }
        effects
    }

    /// The range, or more if the places are outside it.
    fn outer_bounds(&self, [first, last]: [f64; 2]) -> [f64; 2] {
        [self.extent[0].min(first), self.extent[1].max(last)]
    }

    /// As far as the nearest pinned place on each side, or the mirror.
    fn bounds(&self, ends @ [first, last]: [f64; 2], pins: &[f64]) -> [f64; 2] {
        let ([low, high], pins) = (self.outer_bounds(ends), pins.iter().copied().chain(self.mirror));
        let above = pins.clone().filter(|&pin| pin > last);
        [pins.filter(|&pin| pin <= first).fold(low, f64::max), above.fold(high, f64::min)]
    }

    fn of_scales(&self, freedom: &mut Freedom) -> Vec<Effect> {
        let center =
            |scale: &Number| self.places().find(|it| it.term == scale.term).map(|it| self.folded(it.value));
        let are_twins = |a: &Number, b: &Number| {
            let are_mirrored = center(a).zip(center(b)).is_some_and(|(a, b)| self.is_same(a, b));
            self.mirror.is_some() && are_mirrored && a.value.abs() == b.value.abs()
        };
        let mut effects: Vec<Effect> = Vec::new();
        for &number in
            self.numbers.iter().filter(|number| number.kind == Kind::Scale && !self.is_held(number))
        {
            let twin = effects.iter().find(|effect| are_twins(&effect.number, &number));
            let parameter = twin.map_or_else(|| freedom.add_within(MOST_SCALING), |twin| twin.parameter);
            effects.push(Effect { parameter, number, rate: core::f64::consts::LN_2 });
        }
        effects
    }

    /// A slope turns its plane about the middle of the input's range, so that it does not fight with the constant.
    fn of_coefficients(&self, inputs: &[Variable<'_>], freedom: &mut Freedom) -> Vec<Effect> {
        let mut effects = Vec::new();
        for &number in
            self.numbers.iter().filter(|number| number.kind == Kind::Coefficient && !self.is_held(number))
        {
            let (parameter, rise) = (freedom.count, self.span() / 4.0);
            match inputs.get(number.slot).map(Variable::extent) {
                Some([min, max]) if min < max => {
                    let (rate, constant) =
                        (2.0 * rise / (max - min), Number { slot: inputs.len(), ..number });
                    effects.push(Effect { parameter, number, rate });
                    effects.push(Effect { parameter, number: constant, rate: -rate * min.midpoint(max) });
                }
                Some(_) => continue,
                None => effects.push(Effect { parameter, number, rate: rise }),
            }
            freedom.count += 1;
        }
        effects
    }
}

impl Freedom {
    /// A new parameter, which stays within about this distance of 0.
    fn add_within(&mut self, most: f64) -> usize {
        self.count += 1;
        self.chains.push(Chain {
            parameters: self.count - 1..self.count,
            starts: vec![0.0],
            bounds: [-most, most],
        });
        self.count - 1
    }
}
