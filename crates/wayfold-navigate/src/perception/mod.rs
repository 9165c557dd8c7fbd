//! Taking in one scan: the memory, the movers, and what the guard must be told.

mod locator;
mod misses;
mod movers;
mod start;
mod vicinity;

use wayfold_control::{Rig, Silence, Surroundings, Tracked, View};
use wayfold_geom::{Bounds, Point, Pose, Vector};

use crate::memory::{Memory, Seen, Sonars, TILE};
use crate::now::Now;
use crate::scale::Scale;
pub(crate) use locator::Locator;
use misses::Misses;
use movers::Tracker;
pub(crate) use movers::{Beat, TRACKED_WITHIN};
pub(crate) use vicinity::{Vicinity, clearance};

/// Free space is marked along one lidar beam in this many each step, and along the others in their turn.
const BEAMS_IN_TURN: usize = 16;

/// A controller is told of the surfaces within this many times the body's reach.
const NEARBY: f64 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Perception {
    pub memory: Memory,
    sonars: Sonars,
    misses: Misses,
    tracker: Tracker,
    /// The parts of the body's outline at the start that a lidar has not yet seen past.
    first_outline: Vec<Point>,
    scans: usize,
    /// In seconds: since a mover was seen, and since the view was broken.
    without_movers: f64,
    unbroken_for: f64,
    /// As the body sees them.
    pub near: Vicinity,
    pub movers: Vec<Tracked>,
    /// The movers, and where there are any, whatever else could be a person. These are for the guard.
    people: Vec<Tracked>,
}

impl Perception {
    pub fn new(scale: Scale) -> Self {
        let (sonars, tracker, first_outline, near, movers, people) = Default::default();
        Self {
            memory: Memory::new(scale),
            sonars,
            misses: Misses::default(),
            tracker,
            first_outline,
            scans: 0,
            without_movers: f64::MAX,
            unbroken_for: 0.0,
            near,
            movers,
            people,
        }
    }

    pub fn has_seen_movers_lately(&self) -> bool {
        const LATELY: f64 = 30.0;
        self.without_movers < LATELY
    }

    /// Whether driving on a little would leave no room to turn, for what has not been seen.
    pub fn is_nearing_unseen(&self, now: &Now<'_>) -> bool {
        let (body, scale, speed) = (&now.rig.robot().footprint, self.memory.scale(), now.motion.twist.speed);
        let soon = Vector::new(speed * speed.abs() / now.rig.dynamics().max_accel, 0.0);
        let is_exposed = |point: Point| self.memory.clearance(now.pose.to_world(point)) > 2.0 * scale.cell;
        let room = now.rig.margin() + 2.0 * scale.cell;
        self.near.unseen.iter().any(|&point| body.clearance(point - soon, room) < room && is_exposed(point))
    }

    /// Whether the body stands so near to space that it has not seen that it could not turn.
    pub fn is_hemmed_in(&self, rig: &Rig) -> bool {
        let room = 2.5 * self.memory.scale().cell;
        self.near.unseen.iter().any(|&point| rig.robot().footprint.clearance(point, room) < room)
    }

    /// This period's scan without its missed echoes.
    pub fn mended<'a>(&'a self, view: &View<'a>) -> View<'a> {
        self.misses.mended(view)
    }

    /// A period goes by with no scan that can be used.
    pub fn miss_scan(&mut self, period: f64) {
        self.tracker.coast(period);
        self.unbroken_for = 0.0;
    }

    /// Whether people are about, or something near could be one, and the tracker has not yet had time to tell how they
    /// move: at the start, or after its view was broken.
    pub fn is_dazzled(&self, pose: Pose) -> bool {
        /// In seconds, and the metres that a walker covers in those and a short stop.
        const FINDING: f64 = 0.7;
        const WALKED: f64 = 2.0;
        let is_near = |thing: Tracked| thing.center.coords.norm() < self.memory.scale().turning + WALKED;
        self.unbroken_for < FINDING
            && (self.has_seen_movers_lately() || self.tracker.bystanders(pose).any(is_near))
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            remembered: &self.near.surfaces,
            unseen: &self.near.unseen,
            movers: &self.people,
            movers_keep_their_line: false,
        }
    }

    /// `horizon` is the guard's. With `only_sure`, doubtful sonar arcs are left out.
    pub fn take_in(
        &mut self,
        rig: &Rig,
        view: &View<'_>,
        pose: Pose,
        speed: f64,
        horizon: f64,
        only_sure: bool,
    ) {
        if self.scans == 0 {
            self.first_outline = start::begin(&mut self.memory, rig, view, pose);
        }
        let around = |distance| Bounds::around([pose.position]).grown(distance);
        let area = around(horizon.max(NEARBY * rig.robot().footprint.reach()));
        if view.sensor().is_sonar() {
            self.sonars.add(&mut self.memory, view, pose, only_sure);
        } else {
            self.take_in_lidar(rig, view, pose, area);
        }
        if self.scans.is_multiple_of(4) {
            self.memory.refresh(12);
            self.memory.trim(pose.position);
        }
        self.scans += 1;
        // Someone who passes close by a robot that stands hides much of the street from it.
        let hides = |mover: &Tracked| speed == 0.0 && mover.center.coords.norm() < 3.0 * mover.radius;
        self.unbroken_for =
            if self.movers.iter().any(hides) { 0.0 } else { self.unbroken_for + rig.dynamics().period };
        let (axes, Vicinity { surfaces, unseen }) = (pose.axes(), &mut self.near);
        surfaces.clear();
        surfaces.extend(self.memory.surfaces_in(area).map(|point| axes.to_body(point)));
        unseen.clear();
        unseen.extend(self.first_outline.iter().map(|&point| axes.to_body(point)));
        if view.sensor().is_sonar() {
            self.list_blind_spots(rig, view, pose, area);
        } else if !view.sensor().sees_all_round() {
            // Under way with a wide view ahead, only the swing of the tail can meet what is not in it.
            let (turning, is_under_way) = (
                self.memory.scale().turning,
                speed > 2.0 * rig.dynamics().max_accel * (rig.dynamics().delay() + rig.dynamics().period),
            );
            let sees_sides =
                [1.0, -1.0].into_iter().all(|side| view.covers(Point::new(-0.5 * turning, side * turning)));
            self.list_blind_spots(
                rig,
                view,
                pose,
                around(if is_under_way && sees_sides { 1.5 * turning } else { horizon }),
            );
        }
    }

    /// Has the memory bar the beats that cannot be crossed at this speed.
    pub fn mark_beats(&mut self, rig: &Rig, pose: Pose, top_speed: f64) {
        // A car could plan no route out of one that it is already on.
        let is_avoidable = |beat: &Beat| rig.dynamics().car.is_none() || !beat.is_near(rig, pose, 0.02);
        self.memory.set_beats(self.tracker.impassable_beats(rig, top_speed).filter(is_avoidable).collect());
    }

    fn take_in_lidar(&mut self, rig: &Rig, view: &View<'_>, pose: Pose, area: Bounds) {
        // Two jobs take turns, until there are people about.
        let (is_even, is_peopled) = (self.scans.is_multiple_of(2), self.has_seen_movers_lately());
        self.misses.mend(view);
        self.tracker.coast(rig.dynamics().period);
        if is_even || is_peopled {
            self.tracker.update(rig, view, &self.misses.mended(view), pose);
        }
        self.movers.clear();
        self.movers.extend(self.tracker.movers(pose));
        self.without_movers =
            if self.movers.is_empty() { self.without_movers + rig.dynamics().period } else { 0.0 };
        self.people.clone_from(&self.movers);
        if is_peopled {
            self.people.extend(self.tracker.bystanders(pose));
        }
        if !is_even || is_peopled {
            self.memory.forget_gone(view, pose, &self.movers, area);
            self.memory.forget_gone(view, pose, &self.movers, self.far_area_in_turn(view, pose));
        }
        self.memory.add_echoes(view, pose, &self.movers, is_peopled);
        // Seven shares no factor with the count, and spreads the beams of steps in a row.
        let first = self.scans * 7 % BEAMS_IN_TURN;
        self.memory.add_free(view, pose, (first..view.sensor().beams()).step_by(BEAMS_IN_TURN));
        let axes = pose.axes();
        self.first_outline.retain(|&point| !view.sees_past(axes.to_body(point), 0.0, &Silence::default()));
    }

    /// In its turn, each part of all that is in sight.
    fn far_area_in_turn(&self, view: &View<'_>, pose: Pose) -> Bounds {
        let side = 2.0 * TILE as f64 * self.memory.scale().cell;
        let across = (2.0 * self.memory.sight(view) / side) as usize + 1;
        let offset = |part: usize| ((part % across) as f64 - (across - 1) as f64 / 2.0) * side;
        Bounds::around([Point::new(
            pose.position.x + offset(self.scans / 2),
            pose.position.y + offset(self.scans / 2 / across),
        )])
        .grown(side / 2.0)
    }

    fn list_blind_spots(&mut self, rig: &Rig, view: &View<'_>, pose: Pose, area: Bounds) {
        let (axes, is_sonar, half) = (pose.axes(), view.sensor().is_sonar(), self.memory.scale().cell / 2.0);
        let body = &rig.robot().footprint;
        self.memory.frontier_in(area, |center| {
            // Sonars have a wider margin for this. A lidar's cell may hide a surface anywhere in it.
            let point = axes.to_body(if is_sonar {
                center
            } else {
                Bounds::around([center]).grown(half).nearest(pose.position)
            });
            if (is_sonar || !view.covers(point)) && body.clearance(point, half) > 0.0 {
                self.near.unseen.push(point);
            }
        });
    }

    /// All that is known within a distance, with the present scan at its full sharpness.
    pub fn vicinity(&mut self, view: &View<'_>, pose: Pose, within: f64) -> Vicinity {
        let (area, mut unseen) = (Bounds::around([pose.position]).grown(within), self.first_outline.clone());
        if !view.sensor().is_sonar() {
            self.memory.add_free(view, pose, 0..view.sensor().beams());
        }
        // What lies right behind a surface is out of reach anyway.
        let is_exposed = |point: Point| self.memory.clearance(point) > 1.5 * self.memory.scale().cell;
        self.memory.frontier_in(area, |point| unseen.extend(is_exposed(point).then_some(point)));
        Vicinity { surfaces: self.surfaces(view, pose, within), unseen }
    }

    /// The memory keeps one point a cell, so it may fall short of a door's jamb. The scan's own ends do not.
    pub fn surfaces(&self, view: &View<'_>, pose: Pose, within: f64) -> Vec<Point> {
        let mut surfaces: Vec<_> =
            self.memory.surfaces_in(Bounds::around([pose.position]).grown(within)).collect();
        let (axes, mut echoes) = (pose.axes(), Vec::new());
        view.echoes(if !view.sensor().is_sonar() { within } else { 0.0 }, |_, point| {
            echoes.push(axes.to_world(point))
        });
        echoes.retain(|&point| self.memory.seen(point) == Seen::Occupied);
        let is_corner = |[a, b, c]: &[Point; 3]| {
            (b - a).normalize().dot(&(c - b).normalize()) < 0.9 || (c - a).norm() > self.memory.scale().cell
        };
        surfaces.extend(echoes.array_windows().filter(|three| is_corner(three)).map(|three| three[1]));
        surfaces
    }
}
