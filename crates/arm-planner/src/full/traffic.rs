//! A costmap layer for movers: a penalty on the lines that they follow, which does not depend on the time.

use wayfold_geom::Edge;

use crate::full::disc::Disc;
use crate::full::lattice::nearness;
use crate::full::perception::Tracker;

/// For how many periods a slow mover's predicted path is marked.
const SOON: f64 = 40.0;

/// A line that a mover's centre follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traffic {
    line: Edge,
    radius: f64,
    usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Usage {
    /// The lane of a fast mover, whose timing is as well known as it will be.
    Lane,
    /// One whose timing is still to be learnt.
    NewLane,
    /// Where a slow mover is about to be.
    Slow,
}

impl Traffic {
    pub fn all(tracker: &Tracker) -> impl Iterator<Item = Self> {
        tracker.movers().map(|mover| {
            let (line, usage) = match mover.lane() {
                Some((line, is_worth_watching)) => {
                    (line, if is_worth_watching { Usage::NewLane } else { Usage::Lane })
                }
                None => (Edge::new(mover.at(tracker.now()), mover.at(tracker.now() + SOON)), Usage::Slow),
            };
            Self { line, radius: mover.radius, usage }
        })
    }

    /// What the global planner charges for a tick on it.
    pub fn penalty(&self) -> f32 {
        match self.usage {
            Usage::Lane | Usage::NewLane => 6.0,
            Usage::Slow => 40.0,
        }
    }

    /// What the space-time search charges for a tick on it. A new lane costs more than in the global planner, so that
    /// the arm waits beside it. A slow mover costs nothing here, because its forecast already has a cost.
    pub fn timed_penalty(&self) -> f32 {
        match self.usage {
            Usage::Lane => self.penalty(),
            Usage::NewLane => 2.5 * self.penalty(),
            Usage::Slow => 0.0,
        }
    }

    pub fn is_like(&self, other: &Self, distance: f64) -> bool {
        let (a, b) = (self.line, other.line);
        self.usage == other.usage && (a.from - b.from).norm().max((a.to - b.to).norm()) < distance
    }

    /// Discs that stand in for the mover all along the line.
    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        const MOST: u32 = 40;
        let count = ((self.line.length() / self.radius.max(f64::MIN_POSITIVE)).ceil() as u32).clamp(1, MOST);
        (0..=count).map(move |at| Disc {
            center: self.line.at(f64::from(at) / f64::from(count)),
            radius: self.radius,
        })
    }
}

/// Adds a penalty wherever the gap from some traffic is less than `near`.
pub(crate) fn charge(penalty: f32, gaps: &[f32], near: f32, costs: &mut [f32]) {
    costs.iter_mut().zip(gaps).for_each(|(cost, &gap)| *cost += penalty * nearness(gap.max(0.0), near));
}
