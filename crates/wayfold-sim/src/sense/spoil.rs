//! From true ranges to what a driver gives: noise, missed echoes, and a lidar's flaws.

use std::f64::consts::TAU;

use crate::scene::Flaws;
use wayfold_control::{Sensor, SensorKind, Zero};
use wayfold_geom::Footprint;

use crate::random::Random;

pub fn add_noise(ranges: &mut [f64], sensor: &Sensor, miss_rate: f64, random: &mut Random) {
    for range in ranges {
        if *range >= sensor.range() || random.chance(miss_rate) {
            *range = f64::INFINITY;
        } else {
            *range = (*range + random.normal(sensor.noise())).max(0.0);
        }
    }
}

/// Other sensors have none of these.
pub fn add_flaws(ranges: &mut [f64], sensor: &Sensor, body: &Footprint, flaws: &Flaws, random: &mut Random) {
    /// In metres: the steps in range that a beam can straddle.
    const MIXED: std::ops::Range<f64> = 0.1..1.5;
    if sensor.kind() != SensorKind::Lidar {
        return;
    }
    let (mast, mut before) = (body.depth(sensor.mount().position).max(0.02) / 2.0, ranges[0]);
    for (beam, range) in ranges.iter_mut().enumerate() {
        let step = std::mem::replace(&mut before, *range) - *range;
        let angle = sensor.angles().min + sensor.angles().increment * beam as f64;
        let is_between =
            |[from, to]: &[f64; 2]| (angle - from).rem_euclid(TAU) <= (to - from).rem_euclid(TAU);
        if sensor.is_blind_at(angle) || flaws.masts.iter().any(is_between) {
            *range = mast;
        } else if random.chance(flaws.dropouts) {
            *range = if sensor.zero() == Zero::Invalid && random.chance(0.5) { f64::NAN } else { 0.0 };
        } else if MIXED.contains(&step.abs()) && random.chance(flaws.mixed_pixels) {
            *range += step * random.between(0.0, 1.0);
        } else if range.is_infinite() && sensor.zero() == Zero::NoEcho {
            *range = 0.0;
        }
    }
}

/// A depth camera's points, for upright surfaces at these ranges on a level floor.
pub fn cloud(ranges: &[f64], sensor: &Sensor) -> Vec<[f64; 3]> {
    /// In metres above the floor.
    const HEIGHTS: [f64; 2] = [0.15, 0.6];
    let column = |(beam, &range): (usize, &f64)| {
        let along = wayfold_geom::direction(sensor.angles().min + sensor.angles().increment * beam as f64);
        let floor = (0.98 * range.min(sensor.range()), 0.0);
        let seen = HEIGHTS.map(|height| (range, height)).into_iter().chain([floor]);
        seen.filter(|&(range, _)| (sensor.min_range()..sensor.range()).contains(&range))
            .map(move |(range, height)| [along.x * range, along.y * range, height])
    };
    ranges.iter().enumerate().flat_map(column).collect()
}
