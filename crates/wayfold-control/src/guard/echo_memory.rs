//! The memory of a guard that runs without a pilot: the nearest echo in each direction, kept until its sensor sees past
//! it.

use core::f64::consts::{PI, TAU};

use wayfold_geom::{Axes, Footprint, Point, Pose, rough_heading};

use crate::{PerSensor, Probe, Rig, Silence, View};

pub(super) const DIRECTIONS: usize = 512;

/// Single precision keeps the guard small, and is ample so near to the body.
#[derive(Clone, Copy, Debug)]
struct Echo {
    at: [f32; 2],
    sensor: u16,
    is_thin: bool,
    /// The scans in a row that were silent there.
    silences: u8,
}

impl Echo {
    fn point(&self) -> Point {
        Point::new(self.at[0].into(), self.at[1].into())
    }
}

#[derive(Clone, Debug)]
pub(super) struct EchoMemory {
    /// As the body saw them from `pose`.
    echoes: [Option<Echo>; DIRECTIONS],
    pose: Pose,
    /// For each sensor: how far its silence can be believed, and whether it looks behind and ahead.
    sensors: PerSensor<(Silence, [bool; 2])>,
}

impl EchoMemory {
    pub fn new(rig: &Rig) -> Self {
        let sensors = rig.sensors().iter().map(|_| Default::default()).collect();
        Self { echoes: [None; DIRECTIONS], pose: Pose::default(), sensors }
    }

    /// As a body at this pose sees them.
    pub fn points(&self, pose: Pose) -> impl Iterator<Item = Point> {
        let before = pose.step_to(&self.pose).axes();
        self.echoes.iter().flatten().map(move |echo| before.to_world(echo.point()))
    }

    /// Whether a sensor looks ahead or, with a `gear` of -1, behind.
    pub fn looks(&self, gear: f64) -> bool {
        self.sensors.iter().any(|(_, looks)| looks[usize::from(gear > 0.0)])
    }

    pub fn update(&mut self, view: &View<'_>, body: &Footprint, pose: Pose) {
        let (silence, looks) = &mut self.sensors[view.number];
        let (beams, axes) = ((0..view.rays.count()).map(|beam| view.beam(beam)), pose.axes());
        if view.sensor.is_sonar() {
            silence.listen_to_sonars(beams)
        } else {
            silence.listen_to_lidar(beams)
        }
        *looks = [-1.0, 1.0].map(|gear| looks_along(view, &axes, gear * body.reach()));
        let (convincing, slack) = (silence.convincing_run().max(3), 0.005 + view.sensor.noise() / 2.0);
        let (old, before) = (core::mem::replace(&mut self.echoes, [None; DIRECTIONS]), self.pose.axes());
        self.pose = pose;
        for mut echo in old.into_iter().flatten() {
            let (place, mut is_gone) = (before.to_world(echo.point()), false);
            if usize::from(echo.sensor) == view.number && (!echo.is_thin || view.rays.runs_through(place)) {
                let probe = view.probe(place, slack);
                echo.silences = if probe == Probe::Silent { echo.silences + 1 } else { 0 };
                is_gone = probe == Probe::Passed || usize::from(echo.silences) >= convincing;
            }
            if !is_gone {
                self.keep(axes.to_body(place), echo, body);
            }
        }
        view.echoes(|beam, place| {
            let echo =
                Echo { at: [0.0; 2], sensor: view.number as u16, is_thin: view.is_thin(beam), silences: 0 };
            self.keep(axes.to_body(place), echo, body);
        });
    }

    fn keep(&mut self, point: Point, echo: Echo, body: &Footprint) {
        let direction = ((rough_heading(point.coords) + PI) / TAU * DIRECTIONS as f64) as usize % DIRECTIONS;
        let held = &mut self.echoes[direction];
        if held.is_none_or(|held| point.coords.norm_squared() < held.point().coords.norm_squared())
            && body.clearance(point, 0.01) > 0.0
        {
            *held = Some(Echo { at: [point.x as f32, point.y as f32], ..echo });
        }
    }
}

/// Whether usable beams point along the body's axis, or nearly, on the side of a place that is this far ahead on it.
fn looks_along(view: &View<'_>, body: &Axes, ahead: f64) -> bool {
    let spread = if view.sensor.is_sonar() { 2.0 } else { 0.2 };
    let probe = |aside: f64| view.probe(body.to_world(Point::new(10.0 * ahead, aside * ahead)), 0.0);
    [-spread, 0.0, spread].into_iter().any(|aside| probe(aside) != Probe::Unknown)
}
