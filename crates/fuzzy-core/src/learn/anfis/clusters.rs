//! Places rules where the data are: k-means on the inputs and the target together, begun as in k-means++.

use alloc::vec;
use alloc::vec::Vec;

use super::membership::{Curve, Membership};
use super::premises::Premises;
use super::sample::Sample;
use crate::learn::random::Random;

const ROUNDS: usize = 8;
/// The fit moves the terms afterwards, so a rough start will do.
const ROWS_A_CLUSTER: usize = 100;

/// A rule for each of `count` clusters, with a Gaussian on each of the inputs.
pub(super) fn clustered(sample: Sample<'_>, inputs: &[usize], count: usize, random: &mut Random) -> Premises {
    let columns = || inputs.iter().copied().chain([sample.target()]);
    let point = |row: &[f64]| Vec::from_iter(columns().map(|column| row[column]));
    let points = Vec::from_iter(sample.first(ROWS_A_CLUSTER * count).rows().map(point));
    let mut centers = far_apart(&points, count, random);
    for _ in 0..ROUNDS {
        centers = means(&points, &centers, |x, _| x);
    }
    let variances = means(&points, &centers, |x, center| (x - center) * (x - center));
    // Neighbours must overlap, or no row would tell the fit how to move the border between them. Degrees multiply, so
    // with more inputs each term must be wider.
    let (pitch, widening) =
        (libm::pow(count as f64, -1.0 / inputs.len() as f64), (inputs.len() as f64 / 3.0).max(1.0));
    let width = |variance: f64| libm::sqrt(widening * (variance + pitch * pitch));
    let terms = centers.iter().zip(&variances).flat_map(|(center, variances)| {
        let axes = inputs.iter().zip(center).zip(variances);
        axes.map(|((&input, &center), &variance)| {
            Membership::new(input, Curve::Gaussian, center, width(variance))
        })
    });
    Premises::scattered(inputs, terms.collect())
}

/// Each next centre is drawn with odds that grow with the squared distance from those before it.
fn far_apart(points: &[Vec<f64>], count: usize, random: &mut Random) -> Vec<Vec<f64>> {
    let (mut centers, mut odds) = (Vec::new(), vec![1e9; points.len()]);
    for _ in 0..count {
        let mut left = random.share() * odds.iter().sum::<f64>();
        let is_drawn = |odds: &f64| {
            left -= odds;
            left < 0.0
        };
        let center = &points[odds.iter().position(is_drawn).unwrap_or(0)];
        odds.iter_mut()
            .zip(points)
            .for_each(|(odds, point)| *odds = odds.min(squared_distance(point, center)));
        centers.push(center.clone());
    }
    centers
}

/// For each cluster and column, the mean of `of(x, centre)`. The centre counts as a member, so none is empty.
fn means(points: &[Vec<f64>], centers: &[Vec<f64>], of: impl Fn(f64, f64) -> f64) -> Vec<Vec<f64>> {
    let nearest = |point: &Vec<f64>| {
        let distances = centers.iter().map(|center| squared_distance(point, center));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(cluster, _)| cluster)
    };
    let mut members = Vec::from_iter(centers.iter().map(|center| vec![center]));
    points.iter().for_each(|point| members[nearest(point)].push(point));
    let mean = |members: &[&Vec<f64>], column: usize| {
        members.iter().map(|point| of(point[column], members[0][column])).sum::<f64>() / members.len() as f64
    };
    members
        .iter()
        .map(|members| (0..members[0].len()).map(|column| mean(members, column)).collect())
        .collect()
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

#[test]
fn rules_land_on_clumps_of_rows() {
    let rows = (0..90).flat_map(|row| [f64::from(row % 3) * 2.0 + f64::from(row) * 1e-3, 0.0]);
    let rows = Vec::from_iter(rows);
    let premises = clustered(Sample::new(&rows, 2), &[0], 3, &mut Random::new(1));
    let mut centers = Vec::from_iter(premises.terms.iter().map(|term| libm::round(term.center() * 5.0)));
    centers.sort_by(f64::total_cmp);
    assert_eq!(centers, [0.0, 10.0, 20.0]);
}
