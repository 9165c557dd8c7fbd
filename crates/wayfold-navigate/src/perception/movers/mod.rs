//! Finding movers in raw lidar scans, and following them.
//!
//! Every thing of about a person's size is tracked. Parts of still things seem to move as the view of them changes,
//! so a track counts as a mover only on proof: it is where an earlier scan saw nothing, or has left where it was.

mod beats;
mod blobs;
mod track;

use wayfold_control::{Intent, Observation, Rig, Scan, Silence, Tracked, Twist, View};
use wayfold_geom::{Point, Pose, Vector, left_of};

pub(crate) use beats::Beat;
use beats::Beats;
use blobs::{Blob, blobs};
use track::Track;

/// Things farther off than this are not tracked.
pub(crate) const TRACKED_WITHIN: f64 = 8.5;

/// In seconds: between the scans that are kept for proof; that a lost mover is carried on for, and one whose place is
/// hidden; and that one which has stopped still counts.
const BETWEEN_KEPT: f64 = 0.2;
const COASTING: f64 = 1.5;
const HIDDEN: f64 = 4.0;
const LINGERING: f64 = 1.5;

/// Slower than this is standing.
const CREEP: f64 = 0.15;

/// A scan and where it was taken.
#[derive(Clone, Debug, Default)]
struct Kept {
    ranges: Vec<f64>,
    pose: Pose,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker {
    tracks: Vec<Track>,
    beats: Beats,
    /// The older first.
    kept: [Kept; 2],
    since_kept: f64,
    echoes: Vec<Point>,
}

impl Tracker {
    /// What is moving, as a body at this pose sees it.
    pub fn movers(&self, pose: Pose) -> impl Iterator<Item = Tracked> {
        let axes = pose.axes();
        self.tracks.iter().filter(|track| track.moving_for > 0.0).map(move |track| track.as_seen(&axes))
    }

    /// What stands, but could be a person who is about to set off.
    pub fn bystanders(&self, pose: Pose) -> impl Iterator<Item = Tracked> {
        let (axes, could_be) =
            (pose.axes(), |track: &&Track| track.moving_for <= 0.0 && (0.12..0.45).contains(&track.radius));
        self.tracks.iter().filter(could_be).map(move |track| Tracked {
            velocity: Vector::zeros(),
            // One that has not moved lately may as well be a pillar, so it slows the robot but does not narrow the way.
            radius: track.radius - if track.fastest.norm() > CREEP { 0.0 } else { Tracked::ELBOW_ROOM },
            ..track.as_seen(&axes)
        })
    }

    pub fn impassable_beats(&self, rig: &Rig, top_speed: f64) -> impl Iterator<Item = Beat> {
        self.beats.impassable(rig, top_speed)
    }

    /// Carries the tracks on by one period, and drops those that have been out of sight for too long.
    pub fn coast(&mut self, period: f64) {
        self.beats.update(&self.tracks, period);
        let has_moved = |track: &Track| track.moving_for > 0.0 || track.fastest.norm() > CREEP;
        self.tracks.retain(|track| track.unseen_for < if has_moved(track) { HIDDEN } else { 3.5 * period });
        self.tracks.iter_mut().for_each(|track| track.predict(period));
        self.since_kept += period;
    }

    /// Things are found in the scan as it came, and shown to move by the `mended` one.
    pub fn update(&mut self, rig: &Rig, view: &View<'_>, mended: &View<'_>, pose: Pose) {
        let (axes, mut echoes) = (pose.axes(), std::mem::take(&mut self.echoes));
        echoes.clear();
        view.echoes(TRACKED_WITHIN, |_, point| echoes.push(axes.to_world(point)));
        let sensor = axes.to_world(view.beam(0).position);
        if view.sensor().sees_all_round() {
            // A thing straight behind is at both ends of the scan.
            let first_gap = echoes.array_windows().position(|[a, b]| (b - a).norm() > 0.3);
            echoes.rotate_left(first_gap.map_or(0, |at| at + 1));
        }

        let mut found = Vec::new();
        blobs(&echoes, sensor, view.sensor().noise(), &mut |blob| found.push(blob));
        let suspects = self.assign(&found, sensor, view.sensor().noise());
        self.prove(rig, mended, pose, &suspects);
        self.tracks
            .retain(|track| track.unseen_for < COASTING || may_be_hidden(mended, axes.to_body(track.center)));

        if self.since_kept >= BETWEEN_KEPT - 1e-9 {
            self.kept.swap(0, 1);
            mended.ranges().clone_into(&mut self.kept[1].ranges);
            (self.kept[1].pose, self.since_kept) = (pose.then(&view.taken_at()), 0.0);
            self.tracks.iter_mut().for_each(|track| track.was_at = [track.was_at[1], Some(track.is_at)]);
        }
        self.echoes = echoes;
    }

    /// Gives each blob to its nearest track, or to a new one. Returns the tracks that seem to move, with their blobs.
    fn assign<'a>(&mut self, found: &[Blob<'a>], sensor: Point, noise: f64) -> Vec<(usize, Blob<'a>)> {
        let mut pairs = Vec::new();
        for (track, known) in self.tracks.iter().enumerate() {
            let reach = known.gate() + known.radius;
            for (blob, seen) in found
                .iter()
                .enumerate()
                .filter(|(_, seen)| (seen.samples()[1] - known.center).norm_squared() < reach * reach)
            {
                let middle = seen.samples()[1];
                pairs.push((
                    (middle + (middle - sensor).normalize() * known.radius - known.center).norm(),
                    track,
                    blob,
                ));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut is_taken, mut suspects) = (vec![false; found.len()], Vec::new());
        for (distance, number, blob) in pairs {
            let (track, seen) = (&mut self.tracks[number], found[blob]);
            if is_taken[blob] || track.unseen_for == 0.0 || distance > track.gate() {
                continue;
            }
            is_taken[blob] = true;
            let radius = seen.width() / 2.0;
            if (radius > track.radius || !seen.is_cut) && (radius - track.radius).abs() > 0.01 {
                // A new size moves the centre, which is no sign of speed.
                let before = seen.center(sensor, track.radius);
                track.radius += (radius - track.radius) * if radius > track.radius { 0.3 } else { 0.05 };
                track.center += seen.center(sensor, track.radius) - before;
            }
            track.correct(seen.center(sensor, track.radius), noise + if seen.is_cut { 0.05 } else { 0.025 });
            track.is_at = seen.samples()[1];
            if track.velocity.norm() > CREEP {
                suspects.push((number, seen));
            }
        }
        for (seen, _) in found.iter().zip(is_taken).filter(|&(_, is_taken)| !is_taken) {
            let radius = seen.width() / 2.0;
            self.tracks.push(Track::new(seen.center(sensor, radius), radius, seen.samples()[1]));
        }
        suspects
    }

    fn prove(&mut self, rig: &Rig, view: &View<'_>, pose: Pose, suspects: &[(usize, Blob<'_>)]) {
        if suspects.is_empty() {
            return;
        }
        let (old, intent) = (&self.kept[0], Intent::Joystick { forward: 0.0, turn: 0.0 });
        let scan = Scan { ranges: &old.ranges, age: 0.0 };
        let Ok(old_view) = View::new(
            rig,
            &Observation { pose: Some(old.pose), velocity: Twist::STOP, scan, fix: None, intent },
        ) else {
            return;
        };
        for (number, seen) in suspects {
            let track = &mut self.tracks[*number];
            if track.was_at[0].is_some_and(|point| is_empty(view, pose.to_body(point)))
                || seen.samples().into_iter().any(|point| is_empty(&old_view, old.pose.to_body(point)))
            {
                track.confirm(LINGERING);
            }
        }
    }
}

/// Whether a scan saw past a point, and past either side of it, in case the odometry is a little off.
fn is_empty(view: &View<'_>, point: Point) -> bool {
    let (aside, slack) = (left_of(point.coords).normalize() * 0.03, 0.06 + 3.0 * view.sensor().noise());
    [point, point + aside, point - aside]
        .into_iter()
        .all(|point| view.sees_past(point, slack, &Silence::default()))
}

/// Whether the scan does not show a place, or one beside it that a mover could have strayed to.
fn may_be_hidden(view: &View<'_>, place: Point) -> bool {
    let aside = left_of(place.coords).normalize() * 0.4;
    [place, place + aside, place - aside]
        .into_iter()
        .any(|place| !view.sees_past(place, 0.0, &Silence::default()))
}
