//! The first stages of the pipeline: scans, alignment, occupancy and tracks.
//!
//! All that they keep is in the pilot's own frame: that of the odometry, corrected by scan matching.

mod alignment;
mod localisation;
mod start;
mod sweep;

use wayfold_control::{Guard, Observation, Probe, Rig, SensorKind, Tracked, View};
use wayfold_geom::{Bounds, Point, Pose};

use crate::costmap::{Costmap, Seen, SonarHistory};
use crate::scale::Scale;
use crate::tracking::{Cluster, Tracker, clusters};
use localisation::Localisation;
pub(crate) use start::StartLane;
pub(crate) use sweep::{Echo, Sweep};

/// The steering is told of the surfaces within this many times the body's reach.
const NEARBY: f64 = 4.0;

/// In circumscribed radii: sonar arcs are marked within this range.
const ARCS_WITHIN: f64 = 3.5;

#[derive(Clone, Debug)]
pub(crate) struct Perception {
    pub costmap: Costmap,
    pub tracker: Tracker,
    pub localisation: Localisation,
    /// The robot's pose, and the poses of the origins of the odometry and of the map.
    pub pose: Pose,
    pub odometry_origin: Pose,
    pub map_origin: Pose,
    /// Until this time, wide sonar arcs are left out of the grid.
    pub only_sharp_until: f64,
    /// What is round the body, in the body's frame.
    pub near: Near,
    sensors: Vec<Channel>,
    /// The sweeps that have come in this step, still in the frame of the odometry.
    incoming: Vec<Sweep>,
    /// Points just outside the body's outline at the start that no beam has passed yet; none before the first scans.
    first_outline: Option<Vec<Point>>,
    /// None once the train has left it, or without trailers.
    pub start_lane: Option<StartLane>,
    /// In metres and radians: how far the robot has gone and turned in all.
    travelled: [f64; 2],
}

/// What is kept for one sensor.
#[derive(Clone, Debug, Default)]
struct Channel {
    latest: Option<Sweep>,
    clusters: Vec<Cluster>,
    /// How far the robot had travelled at the latest sweep, and the number of sweeps so far.
    travelled: [f64; 2],
    count: usize,
    /// The robot's mean speed and turn rate between the latest two sweeps, without their signs.
    pace: [f64; 2],
    cones: SonarHistory,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Near {
    /// The latest raw echoes, then the grid's surfaces, then the map's walls; and where the second and third begin.
    points: Vec<Point>,
    splits: [usize; 2],
    /// The edge of what has not been seen, where no sensor looks now.
    pub unseen: Vec<Point>,
    pub movers: Vec<Tracked>,
}

impl Near {
    pub fn all(&self) -> &[Point] {
        &self.points
    }

    pub fn echoes(&self) -> &[Point] {
        &self.points[..self.splits[0]]
    }

    pub fn sensed(&self) -> &[Point] {
        &self.points[..self.splits[1]]
    }

    /// The grid's and the map's.
    pub fn remembered(&self) -> &[Point] {
        &self.points[self.splits[0]..]
    }

    pub fn walls(&self) -> &[Point] {
        &self.points[self.splits[1]..]
    }
}

impl Perception {
    pub fn new(rig: &Rig) -> Self {
        Self {
            costmap: Costmap::new(Scale::of(rig)),
            tracker: Tracker::new(rig),
            localisation: Localisation::default(),
            pose: Pose::default(),
            odometry_origin: Pose::default(),
            map_origin: Pose::default(),
            only_sharp_until: 0.0,
            near: Near::default(),
            sensors: vec![Channel::default(); rig.sensors().len()],
            incoming: Vec::new(),
            first_outline: None,
            start_lane: None,
            travelled: [0.0; 2],
        }
    }

    /// Keeps a scan for [`update`](Self::update). Its `time` is relative to now.
    pub fn receive(&mut self, view: &View<'_>, time: f64) {
        let latest = self.incoming.iter().rfind(|sweep| sweep.sensor == view.number);
        let silence = latest.or(self.sensors[view.number].latest.as_ref()).map(|sweep| sweep.silence);
        self.incoming.push(Sweep::new(view, time, silence.unwrap_or_default()));
    }

    /// Brings all that it knows up to `time`.
    pub fn update(&mut self, guard: &Guard, observation: &Observation<'_>, time: f64) {
        let (rig, elapsed) = (guard.rig(), guard.monitor().elapsed());
        if let Some(odometry) = observation.usable_odometry() {
            let step = self.pose.step_to(&self.odometry_origin.then(&odometry));
            self.travelled[0] += step.position.coords.norm().min(rig.robot().max_speed * elapsed * 2.0);
            self.travelled[1] += step.heading.abs();
            self.pose = self.odometry_origin.then(&odometry);
            for mut sweep in std::mem::take(&mut self.incoming) {
                sweep.time += time;
                self.align(rig, &mut sweep, odometry);
                self.integrate(guard, sweep);
            }
            self.localisation.update(self.pose, odometry, observation, elapsed);
        }
        self.map_origin = self.localisation.map_origin(self.odometry_origin);
        let (costmap, position) = (&mut self.costmap, self.pose.position);
        costmap.sensed.odometry_origin = self.odometry_origin;
        costmap.sensed.refresh(elapsed, position);
        if let Some(layer) = &mut costmap.mapped {
            costmap.one_way = costmap.one_way.placed(self.map_origin);
            costmap.map_changes +=
                u64::from(layer.update(self.map_origin, self.localisation.wall_error(), position));
        }
        if self.first_outline.is_none() && self.sensors.iter().all(|channel| channel.latest.is_some()) {
            let covers =
                |point| self.sensors.iter().flat_map(|it| &it.latest).any(|sweep| sweep.covers(point));
            self.first_outline = Some(start::begin(&mut self.costmap, rig, self.pose, covers));
            self.start_lane = StartLane::new(rig, self.pose);
        }
        self.start_lane.take_if(|_| self.travelled[0] > rig.robot().train_reach() + rig.clear_at_start());
        self.tracker.expire(time);
        self.gather(guard, time);
    }

    /// Places a sweep in the pilot's frame. The first lidar's sweeps correct that frame.
    fn align(&mut self, rig: &Rig, sweep: &mut Sweep, odometry: Pose) {
        sweep.place(self.odometry_origin);
        let channel = &mut self.sensors[sweep.sensor];
        let since = [0, 1].map(|part| self.travelled[part] - channel.travelled[part]);
        channel.travelled = self.travelled;
        let first_lidar = rig.sensors().iter().position(|sensor| sensor.kind() == SensorKind::Lidar);
        if let Some(reference) = channel.latest.as_ref().filter(|_| first_lidar == Some(sweep.sensor)) {
            let pace = since.map(|moved| moved / (sweep.time - reference.time).max(rig.dynamics().period));
            let jolt = [0, 1].map(|part| (pace[part] - channel.pace[part]).abs());
            channel.pace = pace;
            let correction = alignment::align(sweep, reference, self.pose.position, since, jolt);
            sweep.place(correction);
            self.odometry_origin = correction.then(&self.odometry_origin);
            self.pose = self.odometry_origin.then(&odometry);
        }
    }

    fn integrate(&mut self, guard: &Guard, mut sweep: Sweep) {
        let (channel, grid) = (&mut self.sensors[sweep.sensor], &mut self.costmap.sensed);
        let (body, axes) = (&guard.rig().robot().footprint, self.pose.axes());
        if sweep.is_sonar() {
            self.tracker.update_sonars(&sweep, grid);
            grid.clear_cones(&sweep, &mut channel.cones);
            let (within, only_sharp) =
                (ARCS_WITHIN * self.costmap.scale.circumscribed, sweep.time < self.only_sharp_until);
            grid.add_arcs(&sweep, within, only_sharp, |point| {
                body.clearance(axes.to_body(point), 0.01) > 0.0
            });
        } else {
            channel.clusters = clusters(&sweep);
            self.tracker.update(&mut sweep, &channel.clusters, self.travelled[1]);
            let near = Bounds::around([self.pose.position]).grown(guard.horizon().max(2.0 * body.reach()));
            grid.clear_passed(&sweep, near, channel.count);
            grid.add_echoes(&sweep, self.tracker.has_seen_movers_lately(sweep.time));
            grid.add_free(&sweep, guard.horizon().max(3.0 * body.reach()), channel.count);
            if let Some(outline) = &mut self.first_outline {
                outline.retain(|&point| sweep.probe(point, 0.0) < Probe::Silent);
            }
        }
        (channel.latest, channel.count) = (Some(sweep), channel.count + 1);
    }

    /// Whether there have been too few scans to tell what moves.
    pub fn is_new(&self) -> bool {
        self.sensors[0].count < 6
    }

    /// The latest sweep of each sensor, with its clusters.
    pub fn sweeps(&self) -> impl Iterator<Item = (&Sweep, &[Cluster])> {
        self.sensors.iter().filter_map(|channel| Some((channel.latest.as_ref()?, &channel.clusters[..])))
    }

    /// Whether a lidar or a camera looks towards a place now.
    pub fn covers(&self, point: Point) -> bool {
        self.sweeps().any(|(sweep, _)| !sweep.is_sonar() && sweep.covers(point))
    }

    /// As [`covers`](Self::covers), but a few bad beams do not count.
    pub fn looks_towards(&self, point: Point) -> bool {
        let aside = wayfold_geom::left_of(point - self.pose.position) * 0.05;
        [point, point + aside, point - aside].into_iter().any(|point| self.covers(point))
    }

    /// Whether a place is in a narrow blind sector, such as a mast's, that sweeps past it as soon as the robot moves.
    fn is_in_passing_shadow(&self, point: Point) -> bool {
        let (seen, aside) = (
            self.pose.to_body(point),
            wayfold_geom::left_of(point - self.pose.position) * 2.0 * start::NARROW,
        );
        seen.y.abs() > 0.5 * seen.x.abs() && self.covers(point + aside) && self.covers(point - aside)
    }

    fn gather(&mut self, guard: &Guard, time: f64) {
        let (rig, horizon, axes) = (guard.rig(), guard.horizon(), self.pose.axes());
        let (body, mut near) = (&rig.robot().footprint, std::mem::take(&mut self.near));
        let around = |distance| Bounds::around([self.pose.position]).grown(distance);
        let area = around(horizon.max(NEARBY * body.reach()));
        near.points.clear();
        let working =
            self.sweeps().filter(|(sweep, _)| guard.monitor().fault_of(rig, sweep.sensor).is_none());
        for (sweep, _) in working {
            self.for_each_echo(sweep, area, |point| {
                near.points
                    .extend(Some(axes.to_body(point)).filter(|&point| body.clearance(point, 0.01) > 0.0));
            });
        }
        near.splits[0] = near.points.len();
        near.points.extend(self.costmap.sensed.surfaces_in(area).map(|point| axes.to_body(point)));
        near.splits[1] = near.points.len();
        near.points.extend(self.costmap.walls_in(area).map(|point| axes.to_body(point)));
        near.unseen.clear();
        let blind_area = if rig.is_coarse() { area } else { around(horizon) };
        self.for_each_unseen(rig, blind_area, |point| near.unseen.push(axes.to_body(point)));
        near.movers.clear();
        near.movers.extend(self.tracker.discs(time).map(|disc| Tracked {
            center: axes.to_body(disc.center),
            velocity: axes.to_body(self.pose.position + disc.velocity).coords,
            ..disc
        }));
        self.near = near;
    }

    /// A sonar gives its whole arc, unless the grid has placed a surface on it.
    fn for_each_echo(&self, sweep: &Sweep, area: Bounds, mut each: impl FnMut(Point)) {
        const ON_THE_ARC: f64 = 0.06;
        for echo in sweep.echoes.iter().filter(|echo| area.contains(echo.at)) {
            if !sweep.is_sonar() {
                each(echo.at);
                continue;
            }
            let arc = sweep.rays.arc(echo.beam, echo.range);
            if arc.clone().all(|point| self.costmap.sensed.clearance(point) > ON_THE_ARC) {
                arc.for_each(&mut each);
            }
        }
    }

    /// The frontier of unseen space, where the body could reach it before a sensor shows it.
    pub fn for_each_unseen(&self, rig: &Rig, area: Bounds, mut each: impl FnMut(Point)) {
        let (Costmap { sensed, cell_grid, .. }, axes) = (&self.costmap, self.pose.axes());
        let half = cell_grid.cell / 2.0;
        self.first_outline.iter().flatten().copied().for_each(&mut each);
        sensed.frontier_in(area, |cell| {
            let center = cell_grid.center(cell);
            // A surface may be anywhere in an unseen cell, so a lidar takes the cell's nearest point. Sonars take its
            // centre, since their wider margin covers the rest.
            let point = Bounds::around([center])
                .grown(if rig.is_coarse() { 0.0 } else { half })
                .nearest(self.pose.position);
            // Unseen space right behind a surface does not matter, since the body cannot get there.
            let is_blind = || {
                sensed.clearance_in(cell) > 3.0 * half
                    && !self.covers(point)
                    && !self.is_in_passing_shadow(point)
            };
            if (rig.is_coarse() || is_blind())
                && rig.robot().footprint.clearance(axes.to_body(point), half) > 0.0
            {
                each(point);
            }
        });
    }

    /// The sensed surfaces in an area. The grid keeps one point a cell, so it may fall short of a door's jamb. The
    /// ends and corners of the latest sweeps do not.
    pub fn sharp_surfaces(&self, area: Bounds) -> Vec<Point> {
        let mut surfaces: Vec<_> = self.costmap.sensed.surfaces_in(area).collect();
        for (sweep, _) in self.sweeps().filter(|(sweep, _)| !sweep.is_sonar()) {
            let is_corner = |[a, b, c]: &&[Echo; 3]| {
                let (before, after) = (b.at - a.at, c.at - b.at);
                area.contains(b.at)
                    && ((before + after).norm() > self.costmap.scale.cell
                        || before.dot(&after) < 0.9 * before.norm() * after.norm())
                    && self.costmap.sensed.seen_at(b.at) == Seen::Occupied
            };
            surfaces.extend(sweep.echoes.array_windows().filter(is_corner).map(|three| three[1].at));
        }
        surfaces
    }

    /// Whether the body stands so near to space that it has not seen that it could not turn.
    pub fn is_hemmed_in(&self, rig: &Rig) -> bool {
        let room = 2.5 * self.costmap.scale.cell;
        self.near.unseen.iter().any(|&point| rig.robot().footprint.clearance(point, room) < room)
    }
}
