//! Finding movers of any size and shape in the sweeps, and following them.
//!
//! A run of echoes that are somewhere new starts a track. The track becomes a mover once its own echoes have shifted, in
//! several sweeps, by more than the pose can be wrong. Silence proves nothing. No mover ever erases a mark of the grid.

mod change;
mod cluster;
mod sonar;
#[cfg(test)]
mod tests;
mod track;

use std::collections::VecDeque;
use std::ops::Range;

use wayfold_control::{Probe, Rig, Tracked};
use wayfold_geom::{Edge, Point, Vector};

use crate::costmap::OccupancyGrid;
use crate::perception::Sweep;
use change::{Reference, pose_error};
pub(crate) use cluster::{Cluster, clusters};
use sonar::Approaches;
use track::{COASTING, Proof, Track, circle_round, nearest_on};

/// In seconds: the time between reference sweeps, which new sweeps are compared with; and the age of the oldest, which
/// shows slow movers.
const BETWEEN_REFERENCES: f64 = 0.14;
const OLDEST_REFERENCE: f64 = 1.5;

/// In seconds: a track is kept for this long while its place is hidden.
const HIDDEN: f64 = 2.5;
/// In seconds: for how long a mover that has stopped still counts as moving, and for how long it is remembered.
const LINGERING: f64 = 1.0;
const REMEMBERED: f64 = 30.0;

/// In seconds: false alarms are counted over about this time.
const AVERAGED: f64 = 5.0;
/// The rates of false alarms, each second, at which `clutter` begins to rise from 0 and at which it reaches 1.
const CLUTTER: [f64; 2] = [1.0, 3.0];
/// The same two levels for the share of surfaces that flicker, and the weight of one sweep in that share's average.
const FLICKER: [f64; 2] = [0.04, 0.15];
const FLICKER_GAIN: f64 = 0.1;
/// In metres: the spacing of the echoes that are sampled; and how much of a cluster on each side of a change joins its
/// segment.
const SAMPLED_EVERY: f64 = 0.06;
const TAKEN_WITH: f64 = 0.4;

/// An obstacle that a navigator tracks as moving.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// Of a circle round the side that is seen.
    pub center: Point,
    /// Of that circle.
    pub radius: f64,
    /// Over the ground.
    pub velocity: Vector,
}

#[derive(Clone, Debug)]
pub(crate) struct Tracker {
    tracks: Vec<Track>,
    /// For each sensor, the oldest first.
    references: Vec<VecDeque<Reference>>,
    approaches: Vec<Approaches>,
    pub stops: Vec<Stop>,
    last_mover: f64,
    /// The recent rate of tracks that ended without becoming movers. The higher it is, the more proof a mover needs.
    false_alarms: f64,
    time: f64,
    /// The share of the surfaces that go silent for a while and come back.
    flicker: f64,
}

/// Where a mover has stopped, and has not been seen to leave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub at: Point,
    pub radius: f64,
    pub time: f64,
}

/// The part of a cluster that may be moving.
struct Segment {
    echoes: Range<usize>,
    outline: Vec<Point>,
    has_changed: bool,
    range: f64,
    /// The middle of the changed echoes; none if they are seen at such a slant that they may not be new.
    tip: Option<Point>,
}

impl Tracker {
    pub fn new(rig: &Rig) -> Self {
        let count = rig.sensors().len();
        let (references, approaches) = (vec![VecDeque::new(); count], vec![Approaches::default(); count]);
        Self {
            tracks: Vec::new(),
            references,
            approaches,
            stops: Vec::new(),
            last_mover: f64::MIN,
            false_alarms: 0.0,
            flicker: 0.0,
            time: 0.0,
        }
    }

    fn moving(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| track.moved_at.is_some())
    }

    fn heard(&self) -> impl Iterator<Item = Tracked> {
        self.approaches.iter().flat_map(|ring| &ring.coming).map(|&(.., mover)| mover)
    }

    pub fn movers(&self, time: f64) -> impl Iterator<Item = Mover> {
        let seen = self.moving().map(move |track| (track.center_at(time), track.radius, track.velocity));
        let heard = self.heard().map(|disc| (disc.center, disc.radius, disc.velocity));
        seen.chain(heard).map(|(center, radius, velocity)| Mover { center, radius, velocity })
    }

    /// Discs that cover the movers.
    pub fn discs(&self, time: f64) -> impl Iterator<Item = Tracked> {
        self.moving().flat_map(move |track| track.discs(time)).chain(self.heard())
    }

    /// The stretch that each mover who paces to and fro has moved on, and its radius.
    pub fn spans(&self) -> impl Iterator<Item = (Edge, f64)> {
        self.moving().filter(|track| track.is_pacing()).map(|track| (track.span, track.radius))
    }

    pub fn has_seen_movers_lately(&self, time: f64) -> bool {
        time < self.last_mover + REMEMBERED
    }

    pub fn expire(&mut self, time: f64) {
        self.false_alarms *= 1.0 - ((time - std::mem::replace(&mut self.time, time)) / AVERAGED).min(1.0);
        self.drop_tracks(|track| time >= track.time + track.patience(HIDDEN).max(COASTING));
        self.stops.retain(|stop| time < stop.time + REMEMBERED);
        self.approaches.iter_mut().for_each(|ring| ring.expire(time));
        if self.discs(time).next().is_some() {
            self.last_mover = time;
        }
    }

    fn drop_tracks(&mut self, is_over: impl FnMut(&mut Track) -> bool) {
        let dropped = self.tracks.extract_if(.., is_over);
        self.false_alarms += dropped.filter(|track| track.moved_at.is_none()).count() as f64 / AVERAGED;
    }

    /// From 0 to 1. In clutter, a surface that comes and goes looks like a mover for a while.
    pub fn clutter(&self) -> f64 {
        let scaled = |value: f64, [least, most]: [f64; 2]| (value - least) / (most - least);
        scaled(self.false_alarms, CLUTTER).max(scaled(self.flicker, FLICKER)).clamp(0.0, 1.0)
    }

    pub fn update_sonars(&mut self, sweep: &Sweep, grid: &OccupancyGrid) {
        self.approaches[sweep.sensor].update(sweep, grid);
    }

    /// Also flags the echoes of movers. The robot has `turned` this far in all.
    pub fn update(&mut self, sweep: &mut Sweep, clusters: &[Cluster], turned: f64) {
        let (mut segments, mut samples) = (Vec::new(), Vec::new());
        for cluster in clusters.iter().filter(|cluster| cluster.0.len() >= 3) {
            self.find_segments(sweep, cluster, turned, &mut samples, &mut segments);
        }
        let (time, count) = (sweep.time, sweep.echoes.len());
        if let Some(share) = change::flicker(&self.references[sweep.sensor], sweep) {
            self.flicker += (share - self.flicker) * FLICKER_GAIN;
        }
        for echoes in self.assign(segments, time, sweep.noise) {
            echoes.for_each(|number| sweep.echoes[number % count].is_moving = true);
        }
        let mut stops = Vec::new();
        self.drop_tracks(|track| {
            let has_stopped = track.moved_at.is_some_and(|moved| track.time > moved + LINGERING);
            stops.extend(has_stopped.then_some(Stop { at: track.center, radius: track.radius, time }));
            let (center, aside) = (track.center_at(time), track.velocity.cap_magnitude(0.4));
            let is_in_view = |place: Point| sweep.probe(place, 0.3) >= Probe::Hit;
            let is_lost =
                time > track.time + COASTING && [center, center - aside].into_iter().all(is_in_view);
            has_stopped || is_lost || track.is_spent()
        });
        self.stops.retain(|stop| sweep.probe(stop.at, stop.radius) < Probe::Silent);
        self.stops.append(&mut stops);
        let kept = &mut self.references[sweep.sensor];
        kept.retain(|reference| reference.sweep.time > time - OLDEST_REFERENCE);
        if kept.back().is_none_or(|last| time >= last.sweep.time + BETWEEN_REFERENCES) {
            kept.push_back(Reference { sweep: sweep.clone(), turned });
        }
    }

    /// `samples` is scratch space: the numbers of echoes, whether each has changed, and whether it is on a track.
    fn find_segments(
        &self,
        sweep: &Sweep,
        cluster: &Cluster,
        turned: f64,
        samples: &mut Vec<(usize, bool, bool)>,
        segments: &mut Vec<Segment>,
    ) {
        let (kept, time) = (&self.references[sweep.sensor], sweep.time);
        let recent =
            kept.iter().rposition(|reference| reference.sweep.time <= time - BETWEEN_REFERENCES / 2.0);
        let is_long = cluster.length(sweep) > 2.0 * TAKEN_WITH;
        // A long, slow thing changes only at its tip, so it is compared with the oldest reference.
        let oldest = kept.iter().position(|old| is_long || old.sweep.time > time - OLDEST_REFERENCE / 2.0);
        let references = [recent, oldest.filter(|&at| recent > Some(at))].map(|at| at.map(|at| &kept[at]));
        let (at, mut last) = (|number| Cluster::echo(sweep, number), Point::new(f64::MAX, 0.0));
        let is_changed = |echo| references.iter().flatten().any(|old| old.has_changed(sweep, echo, turned));
        samples.clear();
        for number in cluster.0.clone() {
            let echo = at(number);
            if (echo.at - last).norm_squared() > SAMPLED_EVERY * SAMPLED_EVERY || number + 1 == cluster.0.end
            {
                // Along a still wall, every other sample will do.
                let is_skipped = is_long && samples.len() % 2 == 1 && !samples[samples.len() - 1].1;
                let has_changed = !is_skipped && is_changed(echo);
                if let Some(before) = samples.last_mut().filter(|before| has_changed && is_long && !before.1)
                {
                    before.1 = is_changed(at(before.0));
                }
                samples.push((
                    number,
                    has_changed,
                    self.tracks.iter().any(|track| is_on(track, echo.at, time)),
                ));
                last = echo.at;
            }
        }
        let (reach, mut end) = ((TAKEN_WITH / SAMPLED_EVERY) as usize, 0);
        let is_flagged = |sample: &(usize, bool, bool)| sample.1 || sample.2;
        while let Some(first) = samples[end..].iter().position(is_flagged).map(|on| end + on) {
            end = first + 1;
            while let Some(on) = samples[end..].iter().take(2 * reach).position(is_flagged) {
                end += on + 1;
            }
            let has_changed = samples[first..end].iter().filter(|sample| sample.1).count() >= 2;
            // A small thing is taken whole. Of a large one, the rest may be the wall that a mover is passing.
            let part = if samples.len() <= end - first + 2 * reach { 0..samples.len() } else { first..end };
            if has_changed || samples[first..end].iter().any(|sample| sample.2) {
                let new = samples[first..end].iter().filter(|sample| sample.1).map(|sample| at(sample.0).at);
                let tip =
                    Point::from(new.clone().map(|point| point.coords).sum::<Vector>() / new.count() as f64);
                let along = at(samples[(end + 2).min(samples.len() - 1)].0).at
                    - at(samples[first.saturating_sub(2)].0).at;
                let ray = tip - sweep.origin();
                segments.push(Segment {
                    tip: (has_changed && is_long && along.dot(&ray).abs() < 0.87 * along.norm() * ray.norm())
                        .then_some(tip),
                    echoes: samples[part.start].0..samples[part.end - 1].0 + 1,
                    outline: samples[part.clone()].iter().map(|sample| at(sample.0).at).collect(),
                    has_changed,
                    range: at(samples[first].0).range,
                });
                end = end.max(part.end);
            }
        }
    }

    /// Gives each segment to the nearest track, or to a new one. Returns the echoes of those that are movers.
    fn assign(&mut self, segments: Vec<Segment>, time: f64, noise: f64) -> Vec<Range<usize>> {
        let (mut pairs, clutter) = (Vec::new(), self.clutter());
        for (number, segment) in segments.iter().enumerate() {
            let (center, _) = circle_round(&segment.outline);
            let overlaps =
                |(_, track): &(usize, &Track)| segment.outline.iter().any(|&at| is_on(track, at, time));
            let tracks = self.tracks.iter().enumerate().filter(overlaps);
            pairs.extend(
                tracks.map(|(track, known)| ((known.center_at(time) - center).norm(), track, number)),
            );
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut segments, mut moving) = (Vec::from_iter(segments.into_iter().map(Some)), Vec::new());
        let mut is_taken = vec![false; self.tracks.len()];
        for &(_, track, number) in &pairs {
            if let Some(segment) =
                segments[number].take_if(|_| !std::mem::replace(&mut is_taken[track], true))
            {
                let track = &mut self.tracks[track];
                let proof = Proof::needed(pose_error(segment.range, 0.0) + 2.0 * noise, clutter);
                track.follow_tip(segment.tip);
                track.correct(segment.outline, time, noise, segment.has_changed, proof);
                moving.extend(track.moved_at.map(|_| segment.echoes));
            }
        }
        for (number, segment) in segments.into_iter().enumerate() {
            let Some(segment) = segment.filter(|segment| segment.has_changed) else { continue };
            let parent = pairs.iter().find(|pair| pair.2 == number).map(|pair| &self.tracks[pair.1]);
            let track = match parent {
                Some(parent) if clutter < 0.5 => parent.split_off(segment.outline, time),
                _ => Track::new(segment.outline, time),
            };
            moving.extend(track.moved_at.map(|_| segment.echoes));
            self.tracks.push(track);
        }
        moving
    }
}

/// Whether a point is near to where a track's outline is expected to be.
fn is_on(track: &Track, point: Point, time: f64) -> bool {
    let (then, gate) = (point - track.velocity * (time - track.time), track.gate(time));
    (then - track.center).norm_squared() < (track.radius + gate).powi(2)
        && (nearest_on(&track.outline, then) - then).norm_squared() < gate * gate
}
