//! Where movers are expected at each sample of a rollout.

use wayfold_geom::Edge;

use super::still::CLUSTER;
use crate::Arm;
use crate::full::disc::Disc;
use crate::full::global::Snapshot;
use crate::full::perception::Mover;
use crate::full::scales::Scales;

/// In seconds: a surface that has stood for less may be a mover at rest.
pub(super) const SETTLING: f64 = 1.0;

/// For each sample, the discs that cover some movers then.
pub(super) type Forecast = Vec<Vec<Disc>>;

/// `times` begins with the start, which is not a sample. The arm follows its plan after a `delay`.
pub(super) fn predict(arm: &Arm, movers: &[Mover<'_>], times: &[f64], delay: f64) -> Forecast {
    /// A fast mover is put at up to this many places for a sample, so that it cannot jump over a link.
    const MOST_PLACES: f64 = 4.0;
    let sample = |&[before, time]: &[f64; 2]| {
        let places = movers.iter().flat_map(|mover| {
            let (span, width) = (time - before, mover.radius + arm.link_radius() + Scales::new(arm).unit);
            let count = (mover.speed() * span / width).ceil().clamp(1.0, MOST_PLACES);
            let time = move |place| time + delay + span * ((f64::from(place) + 0.5) / count - 0.5);
            (0..count as u32).map(move |place| Disc { center: mover.at(time(place)), radius: mover.radius })
        });
        places.collect()
    };
    times.array_windows().map(sample).collect()
}

/// Discs that cover the surfaces which may be movers at rest. Each has a weight that falls from 1 to 0 as it settles.
pub(super) fn unsettled(arm: &Arm, snapshot: &Snapshot<'_>) -> Vec<(Disc, f32)> {
    let (mut discs, settling) = (Vec::new(), SETTLING / arm.period());
    for (mut points, age) in snapshot.map.newer_than(settling) {
        let cover = Disc::cover(&mut points, CLUSTER * Scales::new(arm).unit);
        discs.extend(cover.iter().map(|&(disc, _)| (disc, (1.0 - age / settling) as f32)));
    }
    discs
}

/// Discs along the lanes of fast movers. Each has a weight, which is 1 while the lane's timing is still to be learnt.
pub(super) fn lanes(arm: &Arm, movers: &[Mover<'_>]) -> Vec<(Disc, f32)> {
    const MOST: f64 = 24.0;
    let along = |mover: &Mover<'_>, line: Edge, is_new: bool| {
        let radius = mover.radius + 2.0 * Scales::new(arm).unit;
        let count = (line.length() / (1.5 * radius)).ceil().clamp(1.0, MOST);
        let weight = if is_new { 1.0 } else { 0.3 };
        (0..=count as u32).map(move |at| (Disc { center: line.at(f64::from(at) / count), radius }, weight))
    };
    movers
        .iter()
        .filter_map(|mover| mover.lane().map(|(line, is_new)| along(mover, line, is_new)))
        .flatten()
        .collect()
}
