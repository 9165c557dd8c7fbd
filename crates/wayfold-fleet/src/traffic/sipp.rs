//! Finds a vehicle's way through the gaps that the others leave: Phillips and Likhachev, *SIPP: Safe Interval Path
//! Planning for Dynamic Environments*.
//!
//! Our departures: a way has several legs, and each is finished before the one before it is tried differently. Driving
//! costs more than waiting, so that no vehicle wanders about to pass the time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::roadmap::{FOREVER, Roadmap, SOON, Time};
use super::schedule::{Act, Entry, Place, Schedule};
use super::work::Work;

/// A second of driving costs a second, and this part of one more.
const DRIVING: Time = 4;

/// The heuristic is raised by this part. Plans get a little longer, but far fewer ways of nearly equal length are tried.
const GREED: Time = 8;

/// The way to one stop.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    /// Any of them will do.
    pub spots: Vec<u32>,
    /// From each spot to the first of those.
    pub times: Arc<[u32]>,
    /// What is done there, and for how long. With nothing to do, the vehicle stays for ever.
    pub work: Option<(Work, Time)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NoWay {
    /// The first that could not be finished.
    pub leg: usize,
    /// The spots that the vehicle can get to.
    pub reached: FxHashSet<u32>,
}

/// What a plan costs: when it ends, and a share of how long it drives.
pub(crate) fn cost<'a>(entries: impl Iterator<Item = &'a Entry>) -> Time {
    let (end, driven) = entries
        .fold((0, 0), |(_, driven), it| (it.finish(), driven + it.time * Time::from(it.work().is_none())));
    end + driven / DRIVING
}

#[derive(Clone, Copy)]
struct Node {
    spot: u32,
    leg: usize,
    arrival: Time,
    /// The end of the safe interval that it is in.
    until: Time,
    driven: Time,
    /// The node before, with what was done since and when that began.
    from: Option<(usize, Act, Time)>,
}

pub(crate) struct Sipp<'a> {
    schedule: &'a Schedule,
    roadmap: &'a Roadmap,
    vehicle: usize,
    legs: &'a [Leg],
    /// Whether the others' claims count as for ever, as if each had locked its whole route.
    avoids_claims: bool,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(usize, Time, Time, usize)>>,
    /// The least arrival and the least cost at each spot, leg and interval. Keeping both makes the search complete.
    best: FxHashMap<(u32, usize, Time), [Time; 2]>,
    /// The safe intervals of the areas that have been asked for.
    known: FxHashMap<u32, Range<usize>>,
    intervals: Vec<[Time; 2]>,
    busy: Vec<[Time; 2]>,
}

impl<'a> Sipp<'a> {
    pub fn new(
        schedule: &'a Schedule,
        roadmap: &'a Roadmap,
        vehicle: usize,
        legs: &'a [Leg],
        avoids_claims: bool,
    ) -> Self {
        let (nodes, open, best, known, intervals, busy) = Default::default();
        Self { schedule, roadmap, vehicle, legs, avoids_claims, nodes, open, best, known, intervals, busy }
    }

    /// The moves after the vehicle's released ones, if there is a way.
    pub fn run(mut self) -> Result<Vec<Entry>, NoWay> {
        let (Place { spot, .. }, arrival) = self.schedule.plans()[self.vehicle].base_end();
        let mut farthest = 0;
        self.offer(Node { spot, leg: 0, arrival, until: 0, driven: 0, from: None });
        while let Some(Reverse((.., number))) = self.open.pop() {
            let node = self.nodes[number];
            let [arrival, cost] = self.best[&(node.spot, node.leg, node.until)];
            if node.arrival > arrival && node.arrival + node.driven / DRIVING > cost {
                continue;
            }
            farthest = farthest.max(node.leg);
            let leg = &self.legs[node.leg];
            match leg.work.filter(|it| node.arrival + it.1 <= node.until) {
                _ if !leg.spots.contains(&node.spot) => {}
                Some((work, time)) => {
                    let from = Some((number, Act::Work(work), node.arrival));
                    self.offer(Node { leg: node.leg + 1, arrival: node.arrival + time, from, ..node });
                }
                None if node.until == FOREVER => return Ok(self.entries(node)),
                None => {}
            }
            self.expand(number, node);
        }
        Err(NoWay { leg: farthest, reached: self.nodes.iter().map(|it| it.spot).collect() })
    }

    fn expand(&mut self, number: usize, node: Node) {
        for &id in &self.roadmap.spot(node.spot).steps[0] {
            let step = self.roadmap.step(id);
            for interval in self.safe(step.area) {
                let [opens, closes] = self.intervals[interval];
                let start = node.arrival.max(opens);
                if start > node.until.min(SOON) {
                    break;
                } else if start + step.time <= closes {
                    let (arrival, driven) = (start + step.time, node.driven + step.time);
                    self.offer(Node {
                        spot: step.ends[1],
                        arrival,
                        driven,
                        from: Some((number, Act::Step(id), start)),
                        ..node
                    });
                }
            }
        }
    }

    fn offer(&mut self, mut node: Node) {
        let leg = &self.legs[node.leg];
        let (to_go, safe) = (leg.times[node.spot as usize], self.safe(self.roadmap.spot(node.spot).area));
        let interval =
            self.intervals[safe].iter().find(|it| it[1] >= node.arrival).filter(|it| it[0] <= node.arrival);
        let Some(&[_, until]) = interval.filter(|_| to_go < u32::MAX) else { return };
        let (cost, to_go) = (node.arrival + node.driven / DRIVING, Time::from(to_go));
        let best = self.best.entry((node.spot, node.leg, until)).or_insert([FOREVER; 2]);
        if node.arrival >= best[0] && cost >= best[1] {
            return;
        }
        (*best, node.until) = ([best[0].min(node.arrival), best[1].min(cost)], until);
        // It cannot finish before the stop is free for long enough. Without this, a queue would flood the whole roadmap.
        let (earliest, stay) = (node.arrival + to_go, leg.work.map(|it| it.1));
        let gaps = self.safe(self.roadmap.spot(leg.spots[0]).area);
        let fits = |gap: &&[Time; 2]| {
            gap[1] == FOREVER || stay.is_some_and(|stay| earliest.max(gap[0]) + stay <= gap[1])
        };
        let finish = self.intervals[gaps].iter().find(fits).map_or(earliest, |gap| earliest.max(gap[0]));
        let estimate = finish.min(SOON) + (node.driven + to_go) / DRIVING + to_go / GREED;
        self.open.push(Reverse((self.legs.len() - node.leg, estimate, to_go, self.nodes.len())));
        self.nodes.push(node);
    }

    /// Where the safe intervals of an area are listed, in order.
    fn safe(&mut self, area: u32) -> Range<usize> {
        let find = || {
            let (first, headway, mut free) = (self.intervals.len(), self.schedule.headway, -FOREVER);
            self.busy.clear();
            let claims = self.schedule.against(self.vehicle, area);
            claims.for_each(|it| {
                self.busy.push(if self.avoids_claims { [-FOREVER, FOREVER] } else { it.span })
            });
            self.busy.sort_unstable_by_key(|it| it[0]);
            for &[from, to] in &self.busy {
                self.intervals.extend((from - headway >= free).then_some([free, from - headway]));
                free = free.max(to + headway);
            }
            self.intervals.extend((free < FOREVER).then_some([free, FOREVER]));
            first..self.intervals.len()
        };
        self.known.entry(area).or_insert_with(find).clone()
    }

    fn entries(&self, mut node: Node) -> Vec<Entry> {
        let mut entries = Vec::new();
        while let Some((before, act, start)) = node.from {
            let end = Place { spot: node.spot, area: self.roadmap.spot(node.spot).area };
            let area = if let Act::Step(step) = act { self.roadmap.step(step).area } else { end.area };
            entries.push(Entry { act, area, end, start, time: node.arrival - start });
            node = self.nodes[before];
        }
        entries.reverse();
        entries
    }
}

/// What the legs would cost from a place and time, with no other traffic.
pub(crate) fn least_cost((Place { mut spot, .. }, mut cost): (Place, Time), legs: &[Leg]) -> Time {
    for leg in legs {
        let driven = Time::from(leg.times[spot as usize]);
        cost += driven + driven / DRIVING + leg.work.map_or(0, |it| it.1);
        spot = leg.spots.first().copied().unwrap_or(spot);
    }
    cost
}
