//! The exact defuzzifiers against dense sampling on random sets, and on sets whose answers are known.

use fuzzy_core::Defuzzifier::{self, Bisector, Centroid, LargestOfMaxima, MeanOfMaxima, SmallestOfMaxima};
use fuzzy_core::Shape::{self, *};
use fuzzy_core::{Block, Conclusion, Condition, Design, Engine, Gap, Operators, Options, Output, Rule};
use fuzzy_core::{SNorm, Sampling, Slot, TNorm, Term, Variable};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_near, outputs, seeded, with_engine};

const SAMPLES: u32 = 20_000;

/// An output over 0 to 10 whose terms are each concluded by a rule of their own.
#[derive(Clone, Debug)]
struct Case {
    /// With the rule's strength, and whether it concludes the complement.
    terms: Vec<(Term<'static>, f64, bool)>,
    implication: TNorm,
    aggregation: SNorm,
}

impl Case {
    fn plain(terms: &[(Shape<'static>, f64)]) -> Self {
        let terms = terms.iter().map(|&(shape, strength)| (Term::new("", shape), strength, false)).collect();
        Self { terms, implication: TNorm::Minimum, aggregation: SNorm::Maximum }
    }

    fn run<T>(&self, defuzzifier: Defuzzifier, range: [f64; 2], then: impl FnOnce(&Engine<'_>) -> T) -> T {
        let terms: Vec<_> = self.terms.iter().map(|term| term.0).collect();
        let conclusion =
            |term: usize| [Conclusion { is_complement: self.terms[term].2, ..Conclusion::is(0, term) }];
        let conclusions: Vec<_> = (0..terms.len()).map(conclusion).collect();
        let rule = |term: usize| Rule {
            weight: self.terms[term].1,
            ..Rule::new(Condition::All(&[]), &conclusions[term])
        };
        let rules: Vec<_> = (0..terms.len()).map(rule).collect();
        let output = Output {
            aggregation: self.aggregation,
            ..Output::new(defuzzifier, Variable::new("", range, &terms))
        };
        let block = Block::new(Operators { implication: self.implication, ..Operators::MIN_MAX }, &rules);
        with_engine(
            Design {
                name: "",
                inputs: &[Variable::new("", range, &[])],
                outputs: &[output],
                blocks: &[block],
            },
            then,
        )
    }

    fn exact(&self, defuzzifier: Defuzzifier) -> Result<f64, Gap> {
        self.run(defuzzifier, [0.0, 10.0], |engine| outputs(engine, &[0.0])[0])
    }

    fn sampled(&self, defuzzifier: Defuzzifier) -> Result<f64, Gap> {
        let options = Options { sampling: Sampling::Midpoints(SAMPLES), ..Options::default() };
        self.run(defuzzifier, [0.0, 10.0], |engine| {
            engine
                .evaluate_with(&[0.0], &mut vec![Slot::EMPTY; engine.scratch_len()], options)
                .unwrap()
                .output(0)
        })
    }

    /// The set at some places, for the implications and aggregations of [`common_case`].
    fn heights(&self, places: impl Iterator<Item = f64>) -> Vec<f64> {
        self.run(Centroid, [0.0, 10.0], |engine| {
            let mut scratch = vec![Slot::EMPTY; engine.scratch_len()];
            let answer = engine.evaluate(&[0.0], &mut scratch).unwrap();
            let part = |term: usize, x: f64| {
                let (degree, (_, strength, is_complement)) = (answer.degree(1, term, x), self.terms[term]);
                let degree = if is_complement { 1.0 - degree } else { degree };
                if self.implication == TNorm::Minimum { degree.min(strength) } else { degree * strength }
            };
            let join = |a: f64, b: f64| match self.aggregation {
                SNorm::Maximum => a.max(b),
                SNorm::BoundedSum => (a + b).min(1.0),
                SNorm::Probabilistic => a + b - a * b,
                _ => a + b,
            };
            places.map(|x| (0..self.terms.len()).map(|term| part(term, x)).fold(0.0, join)).collect()
        })
    }
}

fn midpoints() -> impl Iterator<Item = f64> {
    (0..SAMPLES).map(|sample| (f64::from(sample) + 0.5) * 10.0 / f64::from(SAMPLES))
}

/// Half are on a lattice, where corners and crossings coincide and edges are upright.
fn shape() -> impl Strategy<Value = Shape<'static>> {
    let lattice = ((-1..10).prop_map(f64::from), [0..3, 0..3, 1..3].prop_map(|gaps| gaps.map(f64::from)));
    (prop_oneof![lattice, (-1.0..9.0, [0.2..3.0, 0.2..3.0, 0.2..3.0])], 0..40_usize).prop_map(
        |((a, [p, q, r]), kind)| {
            let (b, c, d) = (a + p, a + p + q, a + p + q + r);
            let rare = [
                Ramp(a, d),
                Ramp(d, a),
                Discrete(&[[1.0, 0.3], [2.0, 1.0], [2.0, 0.5], [6.0, 0.5], [8.0, 0.0]]),
                Gaussian(b, r / 2.0),
                GaussianProduct(b, r, a + q, r / 2.0),
                Bell(b, r, 1.0 + q),
                Sigmoid(b, 3.0 * r),
                SigmoidDifference(a, 4.0, 2.0 * r, d),
                SigmoidProduct(a, 4.0, -2.0 * r, d),
                SShape(a, c),
                ZShape(a, c),
                PiShape(a, c, b, d),
                Concave(a, d),
                Cosine(b, 2.0 * r),
                Spike(b, 5.0 * r),
                Arc(d, a),
                SemiEllipse(a, d),
            ];
            rare.get(kind).copied().unwrap_or(if kind % 2 == 0 {
                Triangle(a, b, d)
            } else {
                Trapezoid(a, b, c, d)
            })
        },
    )
}

fn case(implications: &'static [TNorm], aggregations: &'static [SNorm]) -> impl Strategy<Value = Case> {
    let term =
        (shape(), select(&[1.0, 1.0, 0.6])).prop_map(|(shape, height)| Term { name: "", shape, height });
    let terms =
        vec((term, prop_oneof![select(&[0.25, 0.5, 1.0]), 0.05..1.0], prop::bool::weighted(0.05)), 1..5);
    (terms, select(implications), select(aggregations)).prop_map(|(terms, implication, aggregation)| Case {
        terms,
        implication,
        aggregation,
    })
}

/// Half are on a lattice, where curves coincide, touch, or cross three at a place.
fn gaussians() -> impl Strategy<Value = Case> {
    let flank = || {
        prop_oneof![
            ((-1..12).prop_map(f64::from), select(&[0.5, 1.0, 2.0])),
            (-2.0..12.0, (-4.0..4.0).prop_map(f64::exp))
        ]
    };
    let shape = (flank(), flank(), 0..4).prop_map(|((a, p), (b, q), kind)| match kind {
        0 => GaussianProduct(a.min(b), p, a.max(b), q),
        _ => Gaussian(a.clamp(-3.0 * p, 10.0 + 3.0 * p), p),
    });
    let term = (shape, select(&[1.0, 1.0, 0.6])).prop_map(|(shape, height)| Term { name: "", shape, height });
    let terms = vec(
        (term, prop_oneof![select(&[0.25, 0.5, 1.0]), (-20.0..0.0).prop_map(f64::exp)], Just(false)),
        1..9,
    );
    (terms, select(&[TNorm::Minimum, TNorm::Product])).prop_map(|(terms, implication)| Case {
        terms,
        implication,
        aggregation: SNorm::Maximum,
    })
}

fn common_case() -> impl Strategy<Value = Case> {
    use SNorm::{BoundedSum, Maximum, Probabilistic, Sum};
    case(&[TNorm::Minimum, TNorm::Product], &[Maximum, Maximum, Maximum, Sum, BoundedSum, Probabilistic])
}

fn rare_case() -> impl Strategy<Value = Case> {
    use TNorm::{BoundedDifference, Einstein, Hamacher, Minimum, Nilpotent};
    let aggregations = &[SNorm::Maximum, SNorm::Einstein, SNorm::Hamacher, SNorm::Nilpotent];
    case(&[BoundedDifference, Einstein, Hamacher, Nilpotent, Minimum], aggregations)
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Terms outside the range change nothing, but so many make the search narrow the range before it sweeps.
    #[test]
    fn maxima_are_the_same_among_many_firings(case in prop_oneof![common_case(), rare_case()]) {
        let mut padded = case.clone();
        padded.terms.extend([(Term::new("", Triangle(20.0, 21.0, 22.0)), 0.5, false); 20]);
        for defuzzifier in [SmallestOfMaxima, MeanOfMaxima, LargestOfMaxima] {
            match case.exact(defuzzifier) {
                Ok(expected) => assert_near(padded.exact(defuzzifier), expected, 1e-5),
                gap => prop_assert_eq!(padded.exact(defuzzifier), gap),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn centroid_bisector_and_maxima_are_those_of_the_set(case in common_case()) {
        let heights = case.heights(midpoints());
        let total: f64 = heights.iter().sum();
        prop_assume!(total > 100.0);
        let centroid = midpoints().zip(&heights).map(|(x, y)| x * y).sum::<f64>() / total;
        assert_near(case.exact(Centroid), centroid, 2e-5);

        let bisector = case.exact(Bisector).unwrap();
        let left: f64 = midpoints().zip(&heights).filter(|(x, _)| *x < bisector).map(|(_, y)| y).sum();
        let top = heights.iter().copied().fold(0.0, f64::max);
        prop_assert!((left - total / 2.0).abs() <= top, "{} of {} is left of {}", left, total, bisector);

        let [first, last] = [SmallestOfMaxima, LargestOfMaxima].map(|defuzzifier| case.exact(defuzzifier).unwrap());
        let beside = |x: f64| case.heights([x - 1e-9, x, x + 1e-9].into_iter()).into_iter().fold(0.0, f64::max);
        prop_assert!(beside(first) >= top - 1e-6 && beside(last) >= top - 1e-6, "{} to {} is below {}", first, last, top);
        let highest = beside(first).max(beside(last)).max(top);
        // A curve that only tends to its top has a plateau of rounding, whose ends mean nothing.
        let is_straight = case.terms.iter().all(|it| matches!(it.0.shape, Triangle(..) | Trapezoid(..) | Ramp(..) | Discrete(_)));
        let is_clipped = (case.implication, case.aggregation) == (TNorm::Minimum, SNorm::Maximum) && case.terms.iter().all(|it| it.1 < 0.6);
        let on_plateaus = midpoints().zip(heights.windows(2)).filter(|(_, pair)| *pair == [highest; 2]);
        prop_assert!(!(is_straight || is_clipped) || on_plateaus.map(|(x, _)| x).all(|x| first - 1e-3 < x && x < last + 1e-3));
    }

    #[test]
    fn the_rarer_norms_agree_with_sampling(case in rare_case()) {
        if let Ok(sampled) = case.sampled(Centroid) {
            assert_near(case.exact(Centroid), sampled, 2e-2);
        }
    }

    /// A faint rectangle outside the range changes nothing, but makes the set go through quadrature.
    #[test]
    fn gaussians_in_closed_form_agree_with_quadrature(case in gaussians()) {
        let mut swept = case.clone();
        swept.terms.push((Term::new("", Trapezoid(20.0, 20.0, 21.0, 21.0)), 1e-9, false));
        match swept.exact(Centroid) {
            Ok(expected) => assert_near(case.exact(Centroid), expected, 1e-6),
            gap => prop_assert_eq!(case.exact(Centroid), gap),
        }
    }

    /// Points are always swept, and trapezoids often are not.
    #[test]
    fn a_trapezoid_and_its_corners_as_points_have_one_centroid(case in common_case()) {
        let mut as_points = case.clone();
        for (term, ..) in &mut as_points.terms {
            let [a, b, c, d] = match term.shape {
                Triangle(a, b, c) => [a, b, b, c],
                Trapezoid(a, b, c, d) => [a, b, c, d],
                _ => continue,
            };
            term.shape = Discrete(Vec::leak(vec![[a, 0.0], [b, 1.0], [c, 1.0], [d, 0.0]]));
        }
        match as_points.exact(Centroid) {
            Ok(expected) => assert_near(case.exact(Centroid), expected, 1e-8),
            gap => prop_assert_eq!(case.exact(Centroid), gap),
        }
    }
}

#[test]
fn a_faint_rule_gives_the_middle_of_its_terms_base() {
    for strength in [1e-9, 1e-17, 1e-300] {
        for defuzzifier in [Centroid, Bisector, MeanOfMaxima] {
            assert_near(Case::plain(&[(Triangle(1.0, 2.0, 7.0), strength)]).exact(defuzzifier), 4.0, 1e-8);
        }
    }
}

#[test]
fn curves_that_are_narrow_or_far_from_zero_are_measured_in_full() {
    let needles = Case::plain(&[(Gaussian(1.234, 1e-7), 1.0), (Gaussian(7.234, 2e-7), 1.0)]);
    assert_near(needles.exact(Centroid), 5.234, 1e-7);
    // Half a Gaussian has its centroid at σ √(2 / π).
    let half = Case::plain(&[(Gaussian(5e6, 0.5), 1.0)])
        .run(Centroid, [5e6, 5e6 + 10.0], |engine| outputs(engine, &[0.0])[0]);
    assert_near(half, 5e6 + 0.5 * (2.0 / std::f64::consts::PI).sqrt(), 1e-8);
}

#[test]
fn a_top_that_is_level_but_for_rounding_is_passed_in_one_step() {
    for strength in [1.0, 1.0_f64.next_down()] {
        // A quarter of an ellipse has its centroid 4 / 3π of the way along.
        let quarter =
            Case::plain(&[(Arc(3.721701999185973, 0.0), strength), (SemiEllipse(12.0, 14.0), strength)]);
        assert_near(quarter.exact(Centroid), 3.721701999185973 * 4.0 / (3.0 * std::f64::consts::PI), 1e-8);
    }
}

#[test]
fn two_peaks_show_how_the_defuzzifiers_differ() {
    let case = Case::plain(&[(Triangle(0.0, 1.0, 2.0), 0.5), (Trapezoid(5.0, 7.0, 7.0, 9.0), 0.5)]);
    // The plateaus are 0.5 to 1.5 and 6 to 8, over areas of 0.75 and 1.5.
    let expected = [
        (MeanOfMaxima, 5.0),
        (SmallestOfMaxima, 0.5),
        (LargestOfMaxima, 8.0),
        (Defuzzifier::BestPeak, 7.0),
        (Bisector, 6.25),
    ];
    expected.into_iter().for_each(|(defuzzifier, value)| assert_near(case.exact(defuzzifier), value, 1e-12));
    let apart = Case::plain(&[(Triangle(0.0, 1.0, 2.0), 0.3), (Triangle(7.0, 8.0, 9.0), 0.3)]);
    assert_near(apart.exact(Bisector), 4.5, 1e-5);
}

#[test]
fn centre_times_area_takes_peaks_and_counts_overlaps_twice() {
    let case = Case::plain(&[(Triangle(0.0, 1.0, 4.0), 0.5), (Trapezoid(2.0, 6.0, 10.0, 10.0), 1.0)]);
    assert_near(case.exact(Defuzzifier::CenterTimesArea), (1.0 * 1.5 + 8.0 * 6.0) / 7.5, 1e-12);
}

#[test]
fn a_set_without_area_in_the_range_has_no_value() {
    for shape in [Triangle(13.0, 13.0, 13.0), Triangle(10.0, 11.0, 12.0), Cosine(20.0, 1.0)] {
        for defuzzifier in [Centroid, Bisector, SmallestOfMaxima, Defuzzifier::CenterTimesArea] {
            assert_eq!(Case::plain(&[(shape, 1.0)]).exact(defuzzifier), Err(Gap::Undefined));
        }
    }
}

#[test]
fn equal_sharp_peaks_count_alike_whatever_rounding_does_to_their_width() {
    let pairs = [
        [Gaussian(3.0, 0.5), Gaussian(6.0, 0.1)],
        [Triangle(0.0, 3.0_f64.next_up(), 6.0), Triangle(3.0, 6.0, 9.0)],
        [Gaussian(3.0, 0.3), Triangle(5.0, 6.0, 9.0)],
    ];
    for pair in pairs {
        for implication in [TNorm::Product, TNorm::Einstein] {
            let case = Case { implication, ..Case::plain(&pair.map(|shape| (shape, 0.7))) };
            assert_near(case.exact(MeanOfMaxima), 4.5, 1e-6);
        }
    }
    // True plateaus keep their weights, however narrow.
    let narrow = [(Triangle(0.0, 1e-5, 2e-5), 0.5), (Triangle(8.0, 8.00003, 8.00006), 0.5)];
    assert_near(Case::plain(&narrow).exact(MeanOfMaxima), 6.0, 1e-4);
}

#[test]
fn a_singleton_has_no_area_but_can_be_the_highest() {
    for needle in [Triangle(3.0, 3.0, 3.0), Discrete(&[[3.0, 0.0], [3.0, 1.0], [3.0, 0.0]])] {
        assert_eq!(Case::plain(&[(needle, 1.0)]).exact(Centroid), Ok(3.0));
        assert_eq!(
            Case::plain(&[(needle, 0.9), (Triangle(5.0, 6.0, 7.0), 0.3)]).exact(MeanOfMaxima),
            Ok(3.0)
        );
        let tied =
            Case::plain(&[(Triangle(10.0, 10.0, 10.0), 1.0), (Triangle(4.0, 5.0, 7.0), 1.0), (needle, 1.0)]);
        let values = [SmallestOfMaxima, MeanOfMaxima, LargestOfMaxima].map(|it| tied.exact(it));
        assert_eq!(values, [Ok(3.0), Ok(6.0), Ok(10.0)]);
        assert_eq!(
            Case::plain(&[(needle, 0.5), (Triangle(1.0, 3.0, 5.0), 0.5)]).exact(LargestOfMaxima),
            Ok(4.0)
        );
    }
}

#[test]
fn a_set_of_spikes_has_their_weighted_mean_and_median() {
    let spikes = [(0.0, 0.1), (2.0, 0.2), (2.0, 0.1), (10.0, 0.3), (11.0, 1.0)];
    let case = Case::plain(&spikes.map(|(x, strength)| (Triangle(x, x, x), strength)));
    assert_near(case.exact(Centroid), (0.4 + 3.0) / 0.6, 1e-12);
    assert_eq!(case.exact(Bisector), Ok(6.0));
    let added = Case { aggregation: SNorm::Sum, ..case };
    assert_near(added.exact(Centroid), (0.6 + 3.0) / 0.7, 1e-12);
    assert_eq!(added.exact(Bisector), Ok(2.0));
    let beside_an_area = [(Triangle(1.0, 1.0, 1.0), 1.0), (Triangle(6.0, 7.0, 8.0), 0.1)];
    assert_near(Case::plain(&beside_an_area).exact(Centroid), 7.0, 1e-12);
}

#[test]
fn a_narrow_peak_is_found_wherever_it_lies() {
    for step in 0..40 {
        let at = 3.0 + 0.0917 * f64::from(step);
        // Two steep bells overlap by a hair, and their sum is highest in the middle of that.
        let bells = [at - 0.999, at + 0.999].map(|center| (Bell(center, 1.0, 4000.0), 0.4));
        let case = Case { implication: TNorm::Product, aggregation: SNorm::Sum, ..Case::plain(&bells) };
        assert_near(case.exact(MeanOfMaxima), at, 1e-5);

        let file = crate::fll(&format!(
            "InputVariable: a\nOutputVariable: y\nrange: 0 10\ndefuzzifier: MeanOfMaximum\n\
             term: t Function x / 20 + 0.6 * exp(0 - ((x - {at}) * 1e6)^2)\nRuleBlock:\nrule: if a is any then y is t"
        ));
        assert_near(outputs(file.engine(), &[0.0])[0], at, 1e-7);
    }
}

#[test]
fn a_level_sum_of_curves_is_one_plateau() {
    let opposites = Case::plain(&[(SShape(2.0, 6.0), 0.5), (ZShape(2.0, 6.0), 0.5)]);
    let level = Case { implication: TNorm::Product, aggregation: SNorm::Sum, ..opposites };
    assert_near(level.exact(MeanOfMaxima), 5.0, 1e-9);
}

#[test]
fn a_steep_bell_is_highest_only_on_its_top() {
    assert_near(Case::plain(&[(Bell(3.0, 1.0, 1e4), 1.0)]).exact(SmallestOfMaxima), 2.0, 1e-2);
}

#[test]
fn a_far_foot_is_as_good_as_a_shoulder() {
    let centroid = |foot| Case::plain(&[(Triangle(3.0, 5.0, foot), 1.0)]).exact(Centroid);
    for foot in [1e15, 1e18, 1e308] {
        assert_near(centroid(foot), centroid(f64::INFINITY).unwrap(), 1e-12);
    }
}

#[test]
fn the_hamacher_sum_keeps_its_digits_near_one() {
    let rising = Case::plain(&[(Sigmoid(2.0, 8.0), 1.0), (Sigmoid(2.2, 8.0), 1.0)]);
    // The odds add, and reach 1e12 here.
    let tie = 2.0 + (1e12 / (1.0 + (-1.6_f64).exp())).ln() / 8.0;
    assert_near(Case { aggregation: SNorm::Hamacher, ..rising }.exact(SmallestOfMaxima), tie, 1e-2);
}

#[test]
fn a_narrow_formula_is_integrated_once_it_is_seen() {
    let file = crate::fll(
        "InputVariable: a\nOutputVariable: y\nrange: 0 10\ndefuzzifier: Centroid\n\
         term: t Function exp(-1000000 * (x - 3.21)^2)\nRuleBlock:\nrule: if a is any then y is t with 0.7",
    );
    assert_near(outputs(file.engine(), &[0.0])[0], 3.21, 1e-8);
}
