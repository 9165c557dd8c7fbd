//! Where someone may step out from: anything of a person's size that stands, and blind corners.

use wayfold_control::Beam;
use wayfold_geom::{Edge, Point};

use crate::perception::{Echo, Perception, Sweep};
use crate::tracking::Cluster;

/// In metres: the least and the greatest width of a person, from one leg to a wide coat. Anything wider can hide a person.
const PERSON: [f64; 2] = [0.08, 0.8];
/// A corner is blind if the beams go this much farther past it, over this width.
const DEPTH: f64 = 0.6;
const WIDTH: f64 = 0.4;
/// Places this near to each other are one.
const SAME: f64 = 0.3;
/// In seconds: how long a place counts after it was seen, since someone who passes may hide it.
const HELD: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Risk {
    pub at: Point,
    /// Of what may be a person; none for a corner.
    pub radius: Option<f64>,
    /// When it stopped, if it was seen to move before.
    pub stopped: Option<f64>,
    until: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Risks {
    pub all: Vec<Risk>,
    /// The time of the latest sweep that has been looked through.
    seen_until: f64,
}

impl Risks {
    pub fn update(&mut self, perception: &Perception, within: f64, time: f64) {
        self.all.retain(|risk| time < risk.until && risk.stopped.is_none());
        let seen_until = self.seen_until;
        for (sweep, clusters) in perception.sweeps().filter(|(sweep, _)| sweep.time > seen_until) {
            self.seen_until = self.seen_until.max(sweep.time);
            let old = self.all.len();
            for cluster in clusters.iter().filter(|cluster| cluster.0.len() >= 2) {
                self.look_at(perception, sweep, cluster, within, time + HELD);
            }
            // Drop the old places that this sweep found again, or saw to be empty. Then add the new ones.
            let new = self.all.split_off(old);
            self.all.retain(|risk| {
                new.iter().all(|other| (other.at - risk.at).norm() > SAME)
                    && sweep.probe(risk.at, 0.1) < wayfold_control::Probe::Silent
            });
            self.all.extend(new);
        }
        let stops = perception.tracker.stops.iter().filter(|stop| stop.radius < PERSON[1]);
        self.all.extend(stops.map(|stop| Risk {
            at: stop.at,
            radius: Some(stop.radius),
            stopped: Some(stop.time),
            until: time,
        }));
    }

    fn look_at(
        &mut self,
        perception: &Perception,
        sweep: &Sweep,
        cluster: &Cluster,
        within: f64,
        until: f64,
    ) {
        let ([first, last], within) = (cluster.ends(sweep), within.min(sweep.range - DEPTH));
        if first.range.min(last.range) > within || first.is_moving || last.is_moving {
            return;
        }
        let (width, ends) = ((last.at - first.at).norm(), [(first, -1), (last, 1)]);
        let (at, grid) = (Edge::new(first.at, last.at).at(0.5), &perception.costmap.sensed);
        let across = first.range.min(last.range) * sweep.rays.spacing() * cluster.0.len() as f64;
        // A wall looks narrow from its end, and falls into pieces when it is seen at a slant.
        let behind = |depth: f64| at + (at - sweep.origin()).normalize() * depth * PERSON[1];
        let is_wall = across < width / 2.0
            || [0.5, 0.75, 1.0].into_iter().all(|depth| grid.clearance(behind(depth)) < 0.12);
        if is_wall || width > PERSON[1] || cluster.length(sweep) > 1.6 * PERSON[1] {
            let corners =
                ends.into_iter().filter(|&(end, way)| end.range < within && is_open(sweep, end, way, WIDTH));
            self.all.extend(corners.map(|(end, _)| Risk { at: end.at, radius: None, stopped: None, until }));
            return;
        }
        let is_mapped = |echo: &Echo| {
            let layer = perception.costmap.mapped.as_ref();
            layer.is_some_and(|layer| {
                layer.clearance(echo.at) < layer.error + 2.0 * perception.costmap.scale.cell
            })
        };
        // A piece of wall between two nearer things has no outline of its own.
        let has_outline = ends.into_iter().any(|(end, way)| is_open(sweep, end, way, 0.0));
        if across > PERSON[0] && has_outline && !(is_mapped(first) && is_mapped(last)) {
            self.all.push(Risk { at, radius: Some(width / 2.0), stopped: None, until });
        }
    }
}

/// Whether the beams beside an echo, on one side, go well past it over a width.
fn is_open(sweep: &Sweep, echo: &Echo, way: isize, width: f64) -> bool {
    let count = (width / (sweep.rays.spacing() * echo.range)) as isize + 2;
    let mut is_known = false;
    let passes = |on: isize| match sweep.rays.beside(echo.beam, on * way).map(|beam| sweep.beams[beam]) {
        Some(Beam::Echo(range) | Beam::Clear(range)) => {
            is_known = true;
            range > echo.range + if width > 0.0 { DEPTH } else { 0.1 }
        }
        Some(Beam::Unknown) => true,
        None => false,
    };
    (1..=count.min(sweep.beams.len() as isize / 4)).all(passes) && is_known
}
