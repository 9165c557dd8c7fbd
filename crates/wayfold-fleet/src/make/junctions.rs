//! Joins tracks: by a turn where they cross, and by a change of lane where one takes over from another.

use grid_planner::Segment;
use wayfold_geom::wrap;

use super::curves::{corners, lane_change};
use super::fleet::Fleet;
use super::scan::{common, length};
use super::tracks::{Cut, Kind, Track, Way};
use crate::driver::Driver;

/// In radians. A sharper turn is nearly a U-turn.
const SHARPEST: f64 = 2.4;

/// In metres. Tracks that are nearer to each other are as good as one.
const LEAST_CHANGE: f64 = 0.02;

/// In body lengths: what a trip must save by a turn on the spot, which holds up those behind.
const SPIN: f64 = 10.0;

/// How many places are tried for a change of lane, half a body length apart.
const PLACES: u8 = 10;

pub(super) fn join(fleet: &Fleet<'_>, tracks: &[Track]) -> Vec<Way> {
    let mut ways = Vec::new();
    let areas: Vec<_> = tracks.iter().map(|it| it.bounds().grown(fleet.size)).collect();
    let pairs = (0..tracks.len()).flat_map(|from| (0..tracks.len()).map(move |to| (from, to)));
    for (from, to) in pairs.filter(|&(from, to)| areas[from].overlaps(&areas[to])) {
        let pair =
            Pair { tracks, ends: [from, to], turn: wrap(tracks[to].heading() - tracks[from].heading()) };
        if from != to && pair.turn.abs() < 1e-9 {
            for is_late in [false, true] {
                add_for_each(fleet, &mut ways, |driver| pair.change(driver, is_late));
            }
        } else if from != to && pair.turn.abs() < SHARPEST {
            add_for_each(fleet, &mut ways, |driver| pair.corner(driver));
            // A station may be so near to the crossing that no curve serves it.
            add_for_each(fleet, &mut ways, |driver| pair.spin(driver));
        }
    }
    ways
}

/// Adds a way for each vehicle that cannot take one that was made for another.
fn add_for_each(fleet: &Fleet<'_>, ways: &mut Vec<Way>, make: impl Fn(&Driver<'_>) -> Option<Way>) {
    let first = ways.len();
    for driver in fleet.order.iter().map(|&it| &fleet.drivers[it]) {
        if !ways[first..].iter().any(|way| driver.drives(&way.segments)) {
            ways.extend(make(driver));
        }
    }
}

struct Pair<'a> {
    tracks: &'a [Track],
    ends: [usize; 2],
    turn: f64,
}

impl Pair<'_> {
    /// How far along each track the two cross, if they do.
    fn crossing(&self) -> Option<[f64; 2]> {
        let [from, to] = self.ends.map(|it| &self.tracks[it]);
        Some([from.crossing(to.pose(0.0)), to.crossing(from.pose(0.0))])
            .filter(|it| from.holds(it[0]) && to.holds(it[1]))
    }

    /// The roomiest curve that fits.
    fn corner(&self, driver: &Driver<'_>) -> Option<Way> {
        let [before, after] = self.crossing()?;
        corners(driver, self.turn).find_map(|curve| {
            let start = before - curve.setback();
            self.way(
                driver,
                [start, after + curve.setback()],
                curve.placed(self.tracks[self.ends[0]].pose(start)),
            )
        })
    }

    fn spin(&self, driver: &Driver<'_>) -> Option<Way> {
        let along = self.crossing()?;
        let pose = Some(self.tracks[self.ends[0]].pose(along[0]))
            .filter(|it| driver.spins_freely_at(it.position))?;
        let way = self.way(driver, along, vec![driver.spin(pose, self.turn)])?;
        Some(Way { penalty: SPIN * driver.size(), ..way })
    }

    /// As early as there is room for it, or as late.
    fn change(&self, driver: &Driver<'_>, is_late: bool) -> Option<Way> {
        let [from, to] = self.ends.map(|it| &self.tracks[it]);
        let (offset, both) = (from.locate(to.pose(0.0).position).y, common(from.span, to.span));
        if !(LEAST_CHANGE..2.0 * driver.size()).contains(&offset.abs()) || length(both) <= 0.0 {
            return None;
        }
        let curve = lane_change(driver, offset);
        let needed = curve.end().position.x;
        (1..=PLACES).map(|step| f64::from(step) * driver.size() / 2.0).find_map(|inset| {
            let start = if is_late { both[1] - inset - needed } else { both[0] + inset };
            self.way(driver, [start, start + needed], curve.placed(from.pose(start)))
        })
    }

    fn way(&self, driver: &Driver<'_>, along: [f64; 2], segments: Vec<Segment>) -> Option<Way> {
        let cuts = [0, 1].map(|end| Cut { track: self.ends[end], along: along[end] });
        let is_sound =
            cuts.iter().all(|cut| self.tracks[cut.track].holds(cut.along)) && driver.drives(&segments);
        is_sound.then(|| Way {
            cuts: cuts.map(Some),
            segments,
            kind: Kind::Turn,
            station: None,
            penalty: 0.0,
        })
    }
}
