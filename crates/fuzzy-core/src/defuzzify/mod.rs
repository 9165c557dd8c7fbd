//! Defuzzification: from the conclusions of the rules to an output's value.
//!
//! A *firing* is one conclusion about the output, with the strength of its rule. The output's *set* is the aggregate of
//! its firings. A term is straight or smooth between two of its *knots*, and that interval is a *span*. A *sweep*
//! visits the set from left to right, in pieces that are straight or smooth.

mod area;
mod branch_and_bound;
mod firing;
mod gaussians;
mod mass;
mod maxima;
mod quadrature;
mod root;
mod sampled;
mod set;
mod singletons;
mod summits;
mod trapezoids;
mod weighted;

use self::sampled::Samples;
use self::set::Set;
use crate::{Defuzzifier, Gap, Output, Sampling, Slot};

/// `values` are those of the variables, for formulas.
pub(crate) fn defuzzify(
    output: &Output<'_>,
    firings: &mut [Slot],
    values: &[Slot],
    sampling: Sampling,
) -> Result<f64, Gap> {
    if firings.is_empty() {
        return Err(Gap::NoRule);
    }
    let mut set = Set { output, firings, values, level: 0.0 };
    let value = match (output.defuzzifier, Samples::new(sampling, output)) {
        (Defuzzifier::WeightedAverage, _) => Some(set.weighted_average()),
        (Defuzzifier::WeightedSum, _) => Some(set.weighted_sum()),
        (Defuzzifier::SingletonCentroid, _) => Some(set.singleton_centroid()),
        (Defuzzifier::CenterTimesArea, _) => set.center_times_area(),
        (Defuzzifier::Centroid, Some(samples)) => Some(samples.centroid(&set)),
        (Defuzzifier::Bisector, Some(samples)) => samples.bisector(&set),
        (_, Some(samples)) => samples.maximum(&set),
        (Defuzzifier::Centroid, None) => set.centroid(),
        (Defuzzifier::Bisector, None) => set.bisector(),
        (Defuzzifier::MeanOfMaxima, None) => set.peaks().mean(),
        (Defuzzifier::SmallestOfMaxima, None) => set.peaks().smallest,
        (Defuzzifier::LargestOfMaxima, None) => set.peaks().largest,
        (Defuzzifier::LeastMagnitudeOfMaxima, None) => set.peaks().nearest_zero,
        (Defuzzifier::GreatestMagnitudeOfMaxima, None) => set.peaks().farthest_from_zero(),
        (Defuzzifier::BestPeak, None) => set.peaks().middle_of_widest(),
    };
    value.filter(|value| value.is_finite()).ok_or(Gap::Undefined)
}
