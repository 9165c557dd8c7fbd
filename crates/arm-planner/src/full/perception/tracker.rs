//! Multi-object tracking: matches each scan with the scans before, and finds what moves. A disc is tracked by its
//! centre, which a few echoes give exactly. Any other shape is tracked by its outline.

use super::body::Body;
use super::outline::Outline;
use super::shuttle::Shuttles;
use super::track::Track;
use super::{Mover, ObstacleMap, discs};
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// Bounds the work of a step. Beyond it, new things count as still.
const MOST_TRACKS: usize = 48;
/// In units: an outline is of a body that was expected within this distance.
const GATE: f64 = 6.0;
/// In seconds: a surface that has stood for this long is not taken for a part of a mover beside it.
const SETTLED: f64 = 0.25;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker {
    tracks: Vec<Track>,
    bodies: Vec<Body>,
    shuttles: Shuttles,
    /// Periods since the start.
    now: f64,
    /// The centre of each mover now, and a radius that holds its echoes.
    extents: Vec<(Point, f64)>,
    has_changed: bool,
}

impl Tracker {
    pub fn now(&self) -> f64 {
        self.now
    }

    /// The discs that cover all movers.
    pub fn movers(&self) -> impl Iterator<Item = Mover<'_>> {
        self.things().flatten()
    }

    /// The same, grouped by the thing that they cover.
    pub fn things(&self) -> impl Iterator<Item = Vec<Mover<'_>>> {
        let recognise = |mover| self.shuttles.recognise(mover);
        let discs = self.moving_discs().map(move |track| vec![recognise(track.mover())]);
        let bodies = self.bodies.iter().filter(|body| body.is_moving());
        let bodies = bodies.map(move |body| body.parts().map(recognise).collect());
        discs.chain(bodies).chain(self.shuttles.hidden(self.now))
    }

    pub fn has_movers(&self) -> bool {
        self.things().next().is_some()
    }

    /// The movers that may come back into sight at any time, on the line by which they left.
    pub fn absent(&self, arm: &Arm) -> impl Iterator<Item = Vec<Mover<'_>>> {
        self.shuttles.absent(arm, self.now)
    }

    /// A circle that was fitted to the corner of a moving body is left out: its velocity is not the body's.
    fn moving_discs(&self) -> impl Iterator<Item = &Track> {
        let is_corner = |track: &Track| {
            let disc = track.mover();
            let touches =
                |part: Mover<'_>| (part.center - disc.center).norm() < 2.0 * (part.radius + disc.radius);
            !track.is_round() && self.bodies.iter().flat_map(Body::parts).any(touches)
        };
        self.tracks.iter().filter(move |track| track.is_moving() && !is_corner(track))
    }

    /// Whether the last scan changed what is expected of some mover.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Whether a point is on a mover.
    pub fn is_on_mover(&self, point: Point) -> bool {
        self.extents.iter().any(|&(center, radius)| (point - center).norm_squared() < radius * radius)
    }

    /// Takes in a scan. Points of an obstacle that turns out to move are removed from `map`.
    pub fn update(&mut self, arm: &Arm, scan: &Scan, map: &mut ObstacleMap) {
        const LOOK_AHEAD: f64 = 16.0;
        self.now += 1.0;
        let (now, scales) = (self.now, Scales::new(arm));
        let snapshot =
            |tracker: &Self| tracker.movers().map(|it| it.at(now + LOOK_AHEAD)).collect::<Vec<_>>();
        let before = snapshot(self);
        self.follow_discs(arm, scan, map);
        self.follow_bodies(arm, scan, map);
        let discs =
            self.tracks.iter().filter(|it| it.is_moving() && it.is_steady(now)).map(|it| vec![it.mover()]);
        let bodies = self.bodies.iter().filter(|it| it.is_steady(now)).map(|it| it.parts().collect());
        self.shuttles.update(discs.chain(bodies), arm, scan, now);
        let after = snapshot(self);
        let has_moved =
            before.iter().zip(&after).any(|(a, b)| (a - b).norm() > scales.unit + scales.tolerance);
        self.has_changed = has_moved || before.len() != after.len();
        let extent =
            |mover: Mover<'_>| (mover.at(now), mover.radius + 2.0 * scales.tolerance + mover.speed());
        self.extents = self.movers().map(extent).collect();
    }

    fn follow_bodies(&mut self, arm: &Arm, scan: &Scan, map: &mut ObstacleMap) {
        let (now, Scales { unit, tolerance, .. }) = (self.now, Scales::new(arm));
        let round = self.moving_discs().filter(|track| track.is_round()).map(Track::mover);
        let round: Vec<_> =
            round.map(|disc| (disc.at(now), disc.radius + 2.0 * tolerance + disc.speed())).collect();
        let is_on_disc =
            |point: Point| round.iter().any(|(center, radius)| (point - center).norm() < *radius);
        let is_settled = |point| map.age_at(arm, point).is_some_and(|age| age * arm.period() > SETTLED);
        let outlines = Outline::all(arm, scan, |point| !is_on_disc(point) && !is_settled(point));
        let old = std::mem::take(&mut self.bodies);
        let mut is_seen = vec![false; old.len()];
        for outline in outlines.into_iter().take(MOST_TRACKS) {
            let near = (0..old.len()).map(|index| (index, old[index].distance(&outline, now)));
            let near: Vec<_> = near.filter(|it| it.1 < GATE * unit + tolerance).collect();
            near.iter().for_each(|it| is_seen[it.0] = true);
            let rank = |it: &(usize, f64)| it.1 - if old[it.0].is_moving() { GATE * unit } else { 0.0 };
            let Some(&(index, _)) = near.iter().min_by(|a, b| rank(a).total_cmp(&rank(b))) else {
                self.bodies.push(Body::new(outline, scan, now));
                continue;
            };
            let body = old[index].seen_as(outline, arm, scan, now);
            if body.is_moving() && !old[index].is_moving() {
                map.forget(|point| {
                    body.parts().any(|it| (point - it.at(now)).norm() < it.radius + unit + tolerance)
                });
            }
            self.bodies.push(body);
        }
        let is_disproved = |point| is_on_disc(point) || scan.is_clear(point, tolerance);
        let unseen = old.into_iter().zip(is_seen).filter(|it| !it.1).map(|it| it.0);
        self.bodies.extend(unseen.filter(|body| body.may_be_hidden(arm, now, is_disproved)));
        self.bodies.truncate(MOST_TRACKS);
    }

    fn follow_discs(&mut self, arm: &Arm, scan: &Scan, map: &mut ObstacleMap) {
        let (now, scales) = (self.now, Scales::new(arm));
        for arc in discs::find(arm, scan) {
            let unseen = self.tracks.iter().enumerate().filter(|(_, track)| !track.is_seen_at(now));
            let matches = unseen.filter_map(|(index, track)| Some((index, track.mismatch(&arc, arm, now)?)));
            match matches.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((index, _)) => {
                    let track = &mut self.tracks[index];
                    if let Some(way) = track.see(&arc, arm, scan, now) {
                        map.forget(|point| {
                            way.is_near(point, track.mover().radius + scales.tolerance + scales.unit)
                        });
                    }
                    self.learn(index, arm);
                }
                None if self.tracks.len() < MOST_TRACKS => self.tracks.push(Track::new(arc, scan, now)),
                None => {}
            }
        }
        self.tracks.retain_mut(|track| track.age(arm, scan, now));
    }

    fn learn(&mut self, mut index: usize, arm: &Arm) {
        if !self.tracks[index].is_moving() {
            return;
        }
        let tolerance = Scales::new(arm).tolerance;
        let lost = (0..self.tracks.len()).find(|&other| {
            self.tracks
                .get_disjoint_mut([index, other])
                .is_ok_and(|[track, lost]| track.inherit(lost, tolerance))
        });
        if let Some(lost) = lost {
            self.tracks.remove(lost);
            index -= usize::from(lost < index);
        }
        self.tracks[index].learn(arm);
    }
}
