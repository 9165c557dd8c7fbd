//! Where movers go, as a cost that does not depend on the time.

use wayfold_geom::Edge;

use crate::lattice::{Disc, nearness};
use crate::sight::Tracker;

/// For how many periods a slow mover's way is marked.
const SOON: f64 = 40.0;

/// A line that a mover's middle keeps to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Haunt {
    line: Edge,
    radius: f64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// The lane of a fast mover, whose timing is as well known as it will be.
    Lane,
    /// One whose timing is still to be learnt.
    NewLane,
    /// Where a slow mover is about to be.
    Slow,
}

impl Haunt {
    pub fn all(tracker: &Tracker) -> impl Iterator<Item = Self> {
        tracker.movers().map(|mover| {
            let (line, kind) = match mover.lane() {
                Some((line, is_worth_watching)) => {
                    (line, if is_worth_watching { Kind::NewLane } else { Kind::Lane })
                }
                None => (Edge::new(mover.at(tracker.now()), mover.at(tracker.now() + SOON)), Kind::Slow),
            };
            Self { line, radius: mover.radius(), kind }
        })
    }

    /// What the wave charges for a tick on it.
    pub fn toll(&self) -> f32 {
        match self.kind {
            Kind::Lane | Kind::NewLane => 6.0,
            Kind::Slow => 40.0,
        }
    }

    /// What the search through time charges. With less for a lane than the wave, the arm would be lured onto it; with
    /// more, it waits beside it. A slow mover is left to its forecast.
    pub fn timed_toll(&self) -> f32 {
        match self.kind {
            Kind::Lane => self.toll(),
            Kind::NewLane => 2.5 * self.toll(),
            Kind::Slow => 0.0,
        }
    }

    pub fn is_like(&self, other: &Self, distance: f64) -> bool {
        let (a, b) = (self.line, other.line);
        self.kind == other.kind && (a.from - b.from).norm().max((a.to - b.to).norm()) < distance
    }

    /// Discs that stand in for the mover all along the line.
    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        const MOST: u32 = 40;
        let count = ((self.line.length() / self.radius).ceil() as u32).clamp(1, MOST);
        (0..=count).map(move |at| Disc {
            center: self.line.at(f64::from(at) / f64::from(count)),
            radius: self.radius,
        })
    }
}

/// Adds a toll wherever the gap from a haunt is less than `near`.
pub(crate) fn charge(toll: f32, gaps: &[f32], near: f32, costs: &mut [f32]) {
    costs.iter_mut().zip(gaps).for_each(|(cost, &gap)| *cost += toll * nearness(gap.max(0.0), near));
}
