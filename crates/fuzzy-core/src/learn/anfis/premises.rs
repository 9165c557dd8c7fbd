//! The rules' conditions: layers 1 to 3 of Jang's network, which give each rule's share of the total strength.

use alloc::vec::Vec;

use super::membership::{Curve, Membership};

/// The weight of the default rule, which takes over far from all clusters. fuzzylite ignores strengths under 1e-6, and
/// beside this they are too small to matter.
pub(super) const DEFAULT_WEIGHT: f64 = 1e-3;
/// A grid has no default rule, so its strongest rule must be this strong everywhere.
const LEAST_STRENGTH: f64 = 1e-4;

#[derive(Clone, Debug, Default)]
pub(super) struct Premises {
    /// Those that the conditions speak of.
    pub inputs: Vec<usize>,
    pub terms: Vec<Membership>,
    /// For each rule, one term of each of the inputs. The default rule is not among them.
    pub rules: Vec<Vec<usize>>,
    /// For a grid, the range of each of the inputs, which its terms must cover.
    pub grid: Option<Vec<[f64; 2]>>,
}

/// The premises at one row.
#[derive(Default)]
pub(super) struct Firing {
    /// What [`Membership::at`] gives for each term.
    pub degrees: Vec<(f64, [f64; 3])>,
    /// Each rule's share. The default rule has what is left of 1.
    pub shares: Vec<f64>,
}

impl Premises {
    /// Bells spread evenly over each input's range, which cross at one half, and a rule for each combination.
    pub fn grid(inputs: &[usize], ranges: &[[f64; 2]], count: usize) -> Self {
        let bells = |&input: &usize| {
            let [min, max] = ranges[input];
            let pitch = (max - min) / (count - 1) as f64;
            (0..count)
                .map(move |term| Membership::new(input, Curve::Bell, min + pitch * term as f64, pitch / 2.0))
        };
        let digit = |rule: usize, axis: usize| rule / count.pow((inputs.len() - 1 - axis) as u32) % count;
        let rule = |rule| (0..inputs.len()).map(|axis| axis * count + digit(rule, axis)).collect();
        Self {
            inputs: inputs.to_vec(),
            terms: inputs.iter().flat_map(bells).collect(),
            rules: (0..count.pow(inputs.len() as u32)).map(rule).collect(),
            grid: Some(inputs.iter().map(|&input| ranges[input]).collect()),
        }
    }

    /// A rule for each cluster, whose Gaussians are given in the order of the inputs.
    pub fn scattered(inputs: &[usize], terms: Vec<Membership>) -> Self {
        let rules = Vec::from_iter(0..terms.len()).chunks(inputs.len()).map(<[_]>::to_vec).collect();
        Self { inputs: inputs.to_vec(), terms, rules, grid: None }
    }

    /// How many parameters the terms have.
    pub fn size(&self) -> usize {
        self.terms.iter().map(|term| term.curve.size()).sum()
    }

    pub fn departures(&self) -> impl Iterator<Item = f64> {
        self.terms.iter().flat_map(Membership::departures)
    }

    /// None if the step would leave some inputs with hardly any rule.
    pub fn moved(&self, step: &[f64]) -> Option<Self> {
        let steps = step.chunks(step.len() / self.terms.len());
        let terms = self.terms.iter().zip(steps).map(|(term, step)| term.moved(step)).collect();
        Some(Self { terms, ..self.clone() }).filter(Self::covers_ranges)
    }

    fn covers_ranges(&self) -> bool {
        let Some(ranges) = &self.grid else { return true };
        let axes = self.terms.chunks(self.terms.len() / ranges.len()).zip(ranges);
        axes.map(|(terms, &range)| least_degree(terms, range)).product::<f64>() >= LEAST_STRENGTH
    }

    /// The same rules, without their terms for these inputs.
    pub fn without(&self, dropped: &[usize]) -> Self {
        let inputs = Vec::from_iter(self.inputs.iter().copied().filter(|input| !dropped.contains(input)));
        Self::scattered(
            &inputs,
            self.terms.iter().copied().filter(|term| inputs.contains(&term.input)).collect(),
        )
    }

    pub fn fire(&self, row: &[f64], Firing { degrees, shares }: &mut Firing) {
        degrees.resize(self.terms.len(), Default::default());
        shares.resize(self.rules.len(), 0.0);
        for (degree, term) in degrees.iter_mut().zip(&self.terms) {
            *degree = term.at(row[term.input]);
        }
        let mut total = if self.grid.is_some() { 0.0 } else { DEFAULT_WEIGHT };
        for (strength, terms) in shares.iter_mut().zip(&self.rules) {
            let parts = terms.iter().map(|&term| degrees[term].0);
            *strength = if self.grid.is_some() { parts.product() } else { libm::exp(parts.sum()) };
            total += *strength;
        }
        // Products of smaller shares would be subnormal numbers, which are very slow.
        shares.iter_mut().for_each(|share| *share = if *share > 1e-60 { *share / total } else { 0.0 });
    }
}

/// A lower bound, over the range, on the highest of some bells. On an interval, a bell is lowest at one of its ends.
fn least_degree(bells: &[Membership], [min, max]: [f64; 2]) -> f64 {
    let intervals = 4 * bells.len();
    let at = |bell: &Membership, cut: usize| bell.at(min + (max - min) * cut as f64 / intervals as f64).0;
    let highest = |cut| bells.iter().map(|bell| at(bell, cut).min(at(bell, cut + 1))).fold(0.0, f64::max);
    (0..intervals).map(highest).fold(1.0, f64::min)
}
