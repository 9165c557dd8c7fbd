//! Beats: the stretches that movers pace to and fro on. One that is too short to cross between two passes is driven round.

use wayfold_control::Rig;
use wayfold_geom::{Edge, Point, Pose};

use super::track::Track;

/// In seconds: how long a beat is kept after a mover was last seen on it.
const LASTING: f64 = 15.0;
/// In metres: a mover this near to a line is on it, and a beat is given this much room.
const ON_LINE: f64 = 0.4;
const BERTH: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Beat {
    pub line: Edge,
    /// Of the mover, with its berth.
    pub radius: f64,
}

impl Beat {
    /// Negative inside it.
    pub fn clearance(&self, point: Point) -> f64 {
        self.line.distance_squared(point).sqrt() - self.radius
    }

    /// Whether the body at a pose is within `gap` of it.
    pub fn is_near(&self, rig: &Rig, pose: Pose, gap: f64) -> bool {
        let (body, line) =
            (&rig.robot().footprint, Edge::new(pose.to_body(self.line.from), pose.to_body(self.line.to)));
        body.edges().any(|side| side.is_within(&line, self.radius + body.radius() + gap))
    }
}

/// What one mover has lately done.
#[derive(Clone, Copy, Debug)]
pub(super) enum Habit {
    /// It has kept to this line.
    Straight(Edge),
    /// It has turned back along it.
    Pacing(Edge),
    /// It has just left the line that it paced, at this place.
    Leaving(Point),
}

impl Habit {
    pub fn after(self, place: Point, has_turned_back: bool) -> Self {
        match self {
            Self::Pacing(line) if !line.is_near(place, ON_LINE) => Self::Leaving(place),
            Self::Straight(line) | Self::Pacing(line) if line.is_near(place, ON_LINE) => {
                let is_pacing = has_turned_back || matches!(self, Self::Pacing(_));
                (if is_pacing { Self::Pacing } else { Self::Straight })(lengthened(line, place))
            }
            _ => Self::Straight(Edge::new(place, place)),
        }
    }
}

/// A track is often lost and begun again, so beats are kept apart from tracks, and go by their place.
#[derive(Clone, Debug, Default)]
pub(super) struct Beats(Vec<Known>);

#[derive(Clone, Copy, Debug)]
struct Known {
    beat: Beat,
    speed: f64,
    unseen_for: f64,
}

impl Beats {
    pub fn update(&mut self, tracks: &[Track], period: f64) {
        self.0.iter_mut().for_each(|known| known.unseen_for += period);
        self.0.retain(|known| known.unseen_for < LASTING);
        for track in tracks.iter().filter(|track| track.moving_for > 0.0 && track.unseen_for == 0.0) {
            let (speed, radius) = (track.fastest.norm(), track.radius + BERTH);
            match (
                self.0.iter_mut().find(|known| known.beat.line.is_near(track.center, ON_LINE)),
                track.habit,
            ) {
                (_, Habit::Leaving(place)) => {
                    self.0.retain(|known| !known.beat.line.is_near(place, 2.0 * ON_LINE))
                }
                (Some(known), _) => {
                    known.beat.line = lengthened(known.beat.line, track.center);
                    (known.speed, known.unseen_for) = (known.speed.max(speed), 0.0);
                }
                (None, Habit::Pacing(line)) => {
                    self.0.push(Known { beat: Beat { line, radius }, speed, unseen_for: 0.0 })
                }
                (None, Habit::Straight(_)) => {}
            }
        }
    }

    /// The parts that the robot could not get across, from rest and ready to stop, while the mover is away. It is away
    /// longest from a place near an end.
    pub fn impassable(&self, rig: &Rig, top_speed: f64) -> impl Iterator<Item = Beat> {
        let (size, limits) = (rig.robot().footprint.bounds().size(), rig.dynamics());
        self.0.iter().filter_map(move |&Known { beat, speed, .. }| {
            let across = size.x + 2.0 * beat.radius;
            let peak = top_speed.min((across * limits.max_accel).sqrt());
            let needed = across / top_speed + 1.5 * peak / limits.max_accel + 2.0 * limits.lag();
            let share = (needed * speed + size.y + 2.0 * beat.radius) / beat.line.length() - 1.0;
            let end = |side: f64| beat.line.at(0.5 + side * share.min(1.0) / 2.0);
            (share > 0.0).then(|| Beat { line: Edge::new(end(-1.0), end(1.0)), ..beat })
        })
    }
}

/// The line, with an end moved to a point that lies beyond it.
fn lengthened(line: Edge, point: Point) -> Edge {
    let longer = [Edge::new(line.from, point), Edge::new(point, line.to)];
    longer.into_iter().fold(line, |best, other| if other.length() > best.length() { other } else { best })
}
