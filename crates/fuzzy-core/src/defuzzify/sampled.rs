//! The answers that MATLAB and fuzzylite give, from samples of the set.

use super::set::Set;
use crate::options::FUZZYLITE_EPSILON;
use crate::peaks::{Joiner, Peaks};
use crate::{Defuzzifier, Output, Sampling};

const MATLAB_POINTS: u32 = 101;

#[derive(Clone, Copy)]
pub(super) struct Samples {
    range: [f64; 2],
    count: u32,
    is_matlab: bool,
}

impl Samples {
    pub fn new(sampling: Sampling, output: &Output<'_>) -> Option<Self> {
        let count = match sampling {
            Sampling::Exact => return None,
            Sampling::Matlab => MATLAB_POINTS,
            Sampling::Midpoints(count) => count,
            Sampling::Fuzzylite => output.resolution,
        };
        Some(Self { range: output.variable.range, count, is_matlab: sampling == Sampling::Matlab })
    }

    pub fn centroid(self, set: &Set<'_>) -> f64 {
        let (area, moment) =
            self.of(set).fold((0.0, 0.0), |(area, moment), (x, y)| (area + y, moment + x * y));
        moment / area
    }

    pub fn bisector(self, set: &Set<'_>) -> Option<f64> {
        let total = Some(self.of(set).map(|(_, y)| y).sum::<f64>()).filter(|&total| total > 0.0)?;
        let (mut samples, mut areas, mut reached) = (self.of(set), [0.0; 2], self.range);
        if self.is_matlab {
            return samples.find_map(|(x, y)| {
                areas[0] += y;
                (areas[0] >= total / 2.0).then_some(x)
            });
        }
        // Samples are added from both ends until they meet. The side with less area takes the next one.
        loop {
            let side = usize::from(areas[0] > areas[1] + FUZZYLITE_EPSILON);
            let Some((x, y)) = (if side == 0 { samples.next() } else { samples.next_back() }) else { break };
            (reached[side], areas[side]) = (x, areas[side] + y);
        }
        Some((areas[0] * reached[1] + areas[1] * reached[0]) / total)
    }

    pub fn maximum(self, set: &Set<'_>) -> Option<f64> {
        let top = Some(self.of(set).fold(0.0, |top, (_, y)| y.max(top))).filter(|&top| top > 0.0)?;
        let level = if self.is_matlab { top } else { top - FUZZYLITE_EPSILON };
        let mut highest = self.of(set).filter(|&(_, y)| y >= level).map(|(x, _)| x);
        match set.output.defuzzifier {
            Defuzzifier::SmallestOfMaxima => highest.next(),
            Defuzzifier::LargestOfMaxima => highest.next_back(),
            // Of equals, `min_by` gives the first.
            Defuzzifier::LeastMagnitudeOfMaxima => highest.min_by(|a, b| a.abs().total_cmp(&b.abs())),
            Defuzzifier::GreatestMagnitudeOfMaxima => highest.min_by(|a, b| b.abs().total_cmp(&a.abs())),
            _ => self.middle_of_peaks(set, level),
        }
    }

    fn middle_of_peaks(self, set: &Set<'_>, level: f64) -> Option<f64> {
        // Sample n stands for the interval from n - 0.5 to n + 0.5, so that neighbouring samples join into one peak.
        let (mut peaks, mut joiner) = (Peaks::default(), Joiner::default());
        for (number, _) in (0..self.count).map(f64::from).zip(self.of(set)).filter(|(_, (_, y))| *y >= level)
        {
            match joiner.push([number - 0.5, number + 0.5]) {
                Some(first) if !self.is_matlab && set.output.defuzzifier == Defuzzifier::MeanOfMaxima => {
                    return Some(self.place(first[0].midpoint(first[1])));
                }
                ended => ended.into_iter().for_each(|peak| peaks.add(peak)),
            }
        }
        peaks.add(joiner.open?);
        Some(self.place(match set.output.defuzzifier {
            Defuzzifier::BestPeak => peaks.middle_of_widest()?,
            _ => peaks.mean()?,
        }))
    }

    fn of(self, set: &Set<'_>) -> impl DoubleEndedIterator<Item = (f64, f64)> {
        (0..self.count).map(move |number| self.place(number.into())).map(|x| (x, set.at(x)))
    }

    fn place(self, number: f64) -> f64 {
        let ([min, max], count) = (self.range, f64::from(self.count));
        match self.is_matlab {
            true if number == count - 1.0 => max,
            true => min + number * (max - min) / (count - 1.0),
            false => min + (number + 0.5) * ((max - min) / count),
        }
    }
}
