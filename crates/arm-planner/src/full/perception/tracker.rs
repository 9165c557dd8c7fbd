//! Matches the discs of each scan with those of the scans before, and tells which of them move.

use super::{Memory, Track, discs};
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// Bounds the work of a step. Beyond it, new discs count as still.
const MOST_TRACKS: usize = 48;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker {
    tracks: Vec<Track>,
    /// Periods since the start.
    now: f64,
    /// The middle of each mover now, and a radius that holds its echoes.
    outlines: Vec<(Point, f64)>,
    has_news: bool,
}

impl Tracker {
    pub fn now(&self) -> f64 {
        self.now
    }

    pub fn movers(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| track.is_moving())
    }

    /// Whether the last scan changed what is expected of some mover.
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// Whether a point is on a mover.
    pub fn explains(&self, point: Point) -> bool {
        self.outlines.iter().any(|&(center, radius)| (point - center).norm_squared() < radius * radius)
    }

    /// What `memory` took for still, and turns out to move, it is told to forget.
    pub fn update(&mut self, arm: &Arm, scan: &Scan, memory: &mut Memory) {
        const OUTLOOK: f64 = 16.0;
        self.now += 1.0;
        let (now, scales) = (self.now, Scales::new(arm));
        let outlook = |tracker: &Self| tracker.movers().map(|it| it.at(now + OUTLOOK)).collect::<Vec<_>>();
        let before = outlook(self);
        for arc in discs::find(arm, scan) {
            let unseen = self.tracks.iter().enumerate().filter(|(_, track)| !track.is_seen_at(now));
            let matches = unseen.filter_map(|(index, track)| Some((index, track.mismatch(&arc, arm, now)?)));
            match matches.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((index, _)) => {
                    let track = &mut self.tracks[index];
                    if let Some(way) = track.see(&arc, arm, scan, now) {
                        memory
                            .forget(|point| way.is_near(point, track.radius() + scales.slack + scales.unit));
                    }
                    self.learn(index, arm);
                }
                None if self.tracks.len() < MOST_TRACKS => self.tracks.push(Track::new(arc, scan, now)),
                None => {}
            }
        }
        self.tracks.retain_mut(|track| track.age(arm, scan, now));
        let after = outlook(self);
        let has_moved = before.iter().zip(&after).any(|(a, b)| (a - b).norm() > scales.unit + scales.slack);
        self.has_news = has_moved || before.len() != after.len();
        let outline = |track: &Track| (track.at(now), track.radius() + 2.0 * scales.slack + track.speed());
        self.outlines = self.movers().map(outline).collect();
    }

    fn learn(&mut self, mut index: usize, arm: &Arm) {
        if !self.tracks[index].is_moving() {
            return;
        }
        let slack = Scales::new(arm).slack;
        let lost = (0..self.tracks.len()).find(|&other| {
            self.tracks.get_disjoint_mut([index, other]).is_ok_and(|[track, lost]| track.inherit(lost, slack))
        });
        if let Some(lost) = lost {
            self.tracks.remove(lost);
            index -= usize::from(lost < index);
        }
        self.tracks[index].learn(arm);
    }
}
