//! Joins each station to both tracks of the nearest street that will do, and a car also to those of others nearby.
//!
//! A vehicle that has room to turn on the spot gets a straight spur. Any other gets the planner's own curves.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use grid_planner::{DrivePlanner, Field, Point, Pose, Segment};
use wayfold_geom::{heading, wrap};

use super::bridge::pinned_routes;
use super::fleet::{Fleet, includes, turning_room};
use super::gate::{Gate, STUB};
use super::network::{OFF_TRACK, SAME_PLACE, cost_off_track};
use super::parked::Parked;
use super::tracks::{Cut, Kind, Track, Way};
use crate::driver::Driver;

/// How many streets are tried, the nearest first.
const STREETS: usize = 4;

/// In units of the vehicle's turning room: how much further a second street may be.
const FURTHER: f64 = 2.5;

/// Where a curve may leave a track before the station, or join it after, in units of the vehicle's turning room.
const LEADS: [f64; 8] = [1.0, 1.5, 2.25, 3.25, 0.5, -0.5, -1.0, -1.75];

/// The two ends of a visit.
const IN: usize = 0;
const OUT: usize = 1;

pub(super) fn join(fleet: &Fleet<'_>, tracks: &[Track], gates: &[Gate], parked: &Parked<'_>) -> Vec<Way> {
    let open = Field::builder().build().expect("a field may be empty");
    let docker = |&vehicle: &usize| {
        let driver = &fleet.drivers[vehicle];
        (
            vehicle,
            Docker {
                driver,
                tracks,
                parked,
                planner: DrivePlanner::new(&open, driver.robot),
                room: turning_room(driver),
            },
        )
    };
    let dockers: Vec<_> = fleet.order.iter().map(docker).collect();
    let mut ways = Vec::<Way>::new();
    for (station, gate) in gates.iter().enumerate() {
        let first = ways.len();
        for (_, docker) in dockers.iter().filter(|(vehicle, _)| includes(gate.users, *vehicle)) {
            if ways.len() == first || !ways[first..].iter().all(|way| docker.driver.drives(&way.segments)) {
                ways.extend(docker.ways(gate).into_iter().map(|way| Way { station: Some(station), ..way }));
            }
        }
    }
    ways
}

struct Docker<'a> {
    driver: &'a Driver<'a>,
    tracks: &'a [Track],
    parked: &'a Parked<'a>,
    /// On open ground, so that it never searches, and so that far obstacles cannot change its curves.
    planner: DrivePlanner,
    room: f64,
}

impl Docker<'_> {
    fn ways(&self, gate: &Gate) -> Vec<Way> {
        let (streets, mut ways) = (self.streets_near(gate), Vec::new());
        for end in [IN, OUT] {
            let (mut own, mut furthest) = (Vec::<Way>::new(), f64::INFINITY);
            for &(distance, street) in &streets {
                if distance > furthest || self.driver.can_spin() && !own.is_empty() {
                    break;
                }
                own.extend([street, street + 1].into_iter().filter_map(|track| self.way(gate, track, end)));
                furthest =
                    if own.is_empty() { furthest } else { furthest.min(distance + FURTHER * self.room) };
            }
            ways.append(&mut own);
        }
        ways
    }

    /// The first tracks of the streets that can be seen from the station's entry, each with a weighted distance.
    fn streets_near(&self, gate: &Gate) -> Vec<(f64, usize)> {
        let place = gate.entry().position;
        let weigh = |street: usize| {
            let (track, seen) = (&self.tracks[street], self.tracks[street].locate(place));
            let other = self.tracks[street + 1].locate(place).y;
            // A spur in line with the station needs no turn there.
            let askew =
                2.0 * self.driver.size() * (1.0 - libm::sin(gate.pose.heading - track.heading()).abs());
            let is_seen = || self.driver.site.field.misses_outlines(place, track.pose(seen.x).position, 0.0);
            (track.holds(seen.x) && is_seen()).then_some(())?;
            // A street that is blocked there, by this station or by another, is better left alone.
            let blocked = [street, street + 1].map(|it| {
                let (foot, half) = (self.tracks[it].locate(place).x, self.driver.size() / 2.0);
                self.parked.cost(&[self.tracks[it].line(foot - half, foot + half)], None)
            });
            let distance = seen.y.abs().min(other.abs()) + askew + self.room;
            let weighted = distance * track.cost_at(seen.x) + blocked[0].max(blocked[1]) / OFF_TRACK;
            Some((if is_on(track, gate.entry()) { 0.0 } else { weighted }, street))
        };
        let mut streets: Vec<_> = (0..self.tracks.len()).step_by(2).filter_map(weigh).collect();
        streets.sort_by(|a, b| a.0.total_cmp(&b.0));
        streets.truncate(STREETS);
        streets
    }

    fn way(&self, gate: &Gate, track: usize, end: usize) -> Option<Way> {
        let pose = if end == IN { gate.entry() } else { gate.exit() };
        let spur = self.spur(pose, track, end);
        let kind = if spur.is_some() { Kind::Spur } else { Kind::Planned };
        let (along, segments) = spur.or_else(|| self.curve(gate, pose, &self.tracks[track], end))?;
        let mut cuts = [None; 2];
        cuts[end] = Some(Cut { track, along });
        Some(Way { cuts, segments, kind, station: None, penalty: 0.0 })
    }

    /// In line with the station if that faces the track, and otherwise square to the track.
    fn spur(&self, pose: Pose, index: usize, end: usize) -> Option<(f64, Vec<Segment>)> {
        let faces = libm::sin(pose.heading - self.tracks[index].heading()).abs() > FRAC_1_SQRT_2;
        [faces, false].into_iter().find_map(|is_in_line| {
            let foot =
                |track: &Track| if is_in_line { track.crossing(pose) } else { track.locate(pose.position).x };
            let [track, other] = [index, index ^ 1].map(|it| &self.tracks[it]);
            let (on_track, on_other) = (track.pose(foot(track)), other.pose(foot(other)).position);
            // It has a node where it crosses the street's other lane, and so shares that lane's spur.
            let crosses = (on_other - on_track.position).dot(&(pose.position - on_other)) > SAME_PLACE;
            let ends = if end == IN { [on_track, pose] } else { [pose, on_track] };
            let via = crosses.then_some(on_other);
            let gears = [false, true].into_iter().filter_map(|reverse| self.straight(ends, via, reverse));
            let best = gears.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b)))?;
            track.holds(foot(track)).then(|| (foot(track), best))
        })
    }

    /// A turn on the spot, a line and another turn, each only if it is needed.
    fn straight(&self, [from, to]: [Pose; 2], via: Option<Point>, reverse: bool) -> Option<Vec<Segment>> {
        let step = to.position - from.position;
        let facing = if step.norm() < SAME_PLACE {
            from.heading
        } else {
            wrap(heading(step) + if reverse { PI } else { 0.0 })
        };
        let places: Vec<_> = [from.position].into_iter().chain(via).chain([to.position]).collect();
        let lines = places
            .array_windows()
            .map(|[a, b]| Segment { reverse, ..Segment::line(*a, facing, (b - a).norm()) });
        let spin = |pose: Pose, to: f64| {
            Some(wrap(to - pose.heading))
                .filter(|turn| turn.abs() > SAME_PLACE)
                .map(|turn| self.driver.spin(pose, turn))
        };
        let segments: Vec<_> = spin(from, facing)
            .into_iter()
            .chain(lines.filter(|line| line.length >= SAME_PLACE))
            .chain(spin(Pose { heading: facing, ..to }, to.heading))
            .collect();
        let is_sound = |it: &Segment| {
            if it.is_spin() { self.driver.spins_freely_at(it.start) } else { it.length >= STUB / 2.0 }
        };
        (segments.iter().all(is_sound) && self.driver.drives(&segments)).then_some(segments)
    }

    /// The cheapest of the planner's ways between the station and some places on the track.
    fn curve(&self, gate: &Gate, pose: Pose, track: &Track, end: usize) -> Option<(f64, Vec<Segment>)> {
        let foot = track.locate(pose.position).x;
        let place = |lead: f64| {
            let along = if end == IN { foot - lead } else { foot + lead };
            (OFF_TRACK * (track.pose(along).position - pose.position).norm() - lead, lead, along)
        };
        let (mut places, mut best) = (LEADS.map(|lead| place(lead * self.room)), (f64::INFINITY, None));
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (least, lead, along) in places {
            if least >= best.0 || !track.holds(along) || !self.driver.fits(track.pose(along)) {
                continue;
            }
            let (ends, stubs) = match end {
                IN => ([track.pose(along), pose], [&[STUB], gate.stubs(IN)]),
                _ => ([pose, track.pose(along)], [gate.stubs(OUT), &[STUB]]),
            };
            for segments in pinned_routes(&self.planner, ends, stubs) {
                let cost = self.cost(&segments) - lead;
                if cost < best.0 && self.driver.drives(&segments) {
                    best = (cost, Some((along, segments)));
                }
            }
        }
        best.1
    }

    fn cost(&self, segments: &[Segment]) -> f64 {
        cost_off_track(segments, self.driver.size())
    }
}

/// Whether a pose is on a track, facing along it or against it.
fn is_on(track: &Track, pose: Pose) -> bool {
    track.locate(pose.position).y.abs() < SAME_PLACE
        && libm::sin(pose.heading - track.heading()).abs() < SAME_PLACE
}
