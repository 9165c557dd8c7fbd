//! A first-order Sugeno system on standardised columns.
//!
//! Each conclusion is a plane that all rules share, plus the rule's own correction in the inputs of its condition. The
//! penalty is on the corrections, so a rule with few rows falls back to the shared plane, and not to 0.

use alloc::vec;
use alloc::vec::Vec;

use super::premises::{Firing, Premises};

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub premises: Premises,
    /// The inputs that the shared plane slopes along.
    pub shared: Vec<usize>,
    /// The shared plane's constant and slopes, and then each rule's.
    pub coefficients: Vec<f64>,
    /// The ridge penalty on the rules' constants, and then on their slopes along each input of the conditions.
    pub ridges: Vec<f64>,
    /// The penalty on the terms' departures from their start.
    pub stiffness: f64,
}

impl Model {
    pub fn new(premises: Premises, shared: &[usize]) -> Self {
        let ridges = vec![0.1; 1 + premises.inputs.len()];
        let mut model =
            Self { premises, shared: shared.to_vec(), coefficients: Vec::new(), ridges, stiffness: 0.0 };
        model.coefficients = vec![0.0; model.linear_size()];
        model
    }

    #[inline]
    pub fn shared_size(&self) -> usize {
        1 + self.shared.len()
    }

    /// How many coefficients there are.
    #[inline]
    pub fn linear_size(&self) -> usize {
        self.shared_size() + self.premises.rules.len() * self.ridges.len()
    }

    /// How many parameters there are: the coefficients, and then the terms'.
    pub fn size(&self) -> usize {
        self.linear_size() + self.premises.size()
    }

    /// Each rule's own coefficients.
    pub fn corrections(&self) -> impl Iterator<Item = &[f64]> {
        self.coefficients[self.shared_size()..].chunks(self.ridges.len())
    }

    /// Writes what each coefficient multiplies. A rule's slopes are about the place where its terms began.
    pub fn regressors(&self, row: &[f64], firing: &mut Firing, numbers: &mut [f64]) {
        self.premises.fire(row, firing);
        let (shared, own) = numbers.split_at_mut(self.shared_size());
        shared[0] = 1.0;
        shared[1..].iter_mut().zip(&self.shared).for_each(|(number, &input)| *number = row[input]);
        let Premises { rules, terms, .. } = &self.premises;
        for (rule, own) in own.chunks_exact_mut(self.ridges.len()).enumerate() {
            let share = firing.shares[rule];
            own[0] = share;
            for (axis, &term) in rules[rule].iter().enumerate() {
                own[1 + axis] = share * (row[terms[term].input] - terms[term].first_center());
            }
        }
    }

    /// Writes the output's derivative by each parameter, and returns the output.
    pub fn derivatives(&self, row: &[f64], firing: &mut Firing, numbers: &mut [f64]) -> f64 {
        let (linear, by_terms) = numbers.split_at_mut(self.linear_size());
        self.regressors(row, firing, linear);
        let (shared, own) = linear.split_at(self.shared_size());
        let (coefficients, width) = (&self.coefficients[shared.len()..], self.ridges.len());
        let correction = dot(own, coefficients);
        // A stronger rule draws the output towards its own conclusion. A term's first number gathers its rules' pulls.
        let size = self.premises.terms.first().map_or(1, |term| term.curve.size());
        by_terms.fill(0.0);
        for (rule, terms) in self.premises.rules.iter().enumerate() {
            let part = rule * width..(rule + 1) * width;
            let pull = dot(&own[part.clone()], &coefficients[part]) - firing.shares[rule] * correction;
            terms.iter().for_each(|&term| by_terms[term * size] += pull);
        }
        for (numbers, term) in by_terms.chunks_exact_mut(size).zip(0..) {
            let (pull, slopes) = (numbers[0], firing.degrees[term].1);
            (0..size).for_each(|parameter| numbers[parameter] = pull * slopes[parameter]);
        }
        dot(shared, &self.coefficients) + correction
    }

    /// The output as a function of a row.
    pub fn predictor(&self) -> impl FnMut(&[f64]) -> f64 {
        let (mut firing, mut numbers) = (Firing::default(), vec![0.0; self.linear_size()]);
        move |row| {
            self.regressors(row, &mut firing, &mut numbers);
            dot(&numbers, &self.coefficients)
        }
    }
}

#[inline]
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..left.len() {
        sum += left[i] * right[i];
    }
    sum
}

#[test]
fn derivatives_agree_with_differences() {
    use super::membership::{Curve, Membership};
    let gaussian = |term: usize| Membership::new(term % 2, Curve::Gaussian, 0.3 * term as f64 - 0.5, 0.4);
    let scattered = Premises::scattered(&[0, 1], (0..6).map(gaussian).collect());
    for premises in [Premises::grid(&[0, 1], &[[-1.0, 1.0]; 2], 3), scattered] {
        let (mut model, row) = (Model::new(premises, &[0, 2]), [0.37, -0.61, 0.2]);
        model.coefficients = (0..model.linear_size()).map(|number| libm::sin(number as f64)).collect();
        let mut found = vec![0.0; model.size()];
        let output = model.derivatives(&row, &mut Firing::default(), &mut found);
        for (parameter, found) in found[model.linear_size()..].iter().enumerate() {
            let mut step = vec![0.0; model.premises.size()];
            step[parameter] = 1e-7;
            let moved = Model { premises: model.premises.moved(&step).unwrap(), ..model.clone() };
            assert!(((moved.predictor()(&row) - output) / 1e-7 - found).abs() < 1e-4, "{parameter}");
        }
    }
}
