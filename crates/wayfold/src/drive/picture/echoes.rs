//! What each sensor last saw.

use wayfold_control::{Beam, Monitor, Observation, Rig, View};
use wayfold_geom::{Point, Pose, direction};
use wayfold_render::{Shape, Viewport};

/// The number of chords in the arc across a sonar's cone.
const PARTS: u8 = 6;

/// The echoes as a navigator takes them in: de-skewed, and without the beams that are invalid or hit the robot.
pub struct Echoes<'a> {
    rig: &'a Rig,
    monitor: Monitor,
    /// For each sensor, in the world. A sonar's echo is the points of its arc.
    latest: Vec<Vec<Point>>,
}

impl<'a> Echoes<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        Self { rig, monitor: Monitor::new(rig), latest: vec![Vec::new(); rig.sensors().len()] }
    }

    /// An upper estimate of the dots that one moment's echoes add to a page.
    pub fn most(rig: &Rig) -> usize {
        rig.sensors().iter().map(|sensor| sensor.beams() * if sensor.is_sonar() { 4 } else { 1 }).sum()
    }

    /// Takes in the scans of a robot that is at `pose` in the world. A sensor that has none keeps its last.
    pub fn note(&mut self, observation: &Observation<'_>, pose: Pose) {
        for scan in observation.scans.iter() {
            self.latest.get_mut(scan.sensor).into_iter().for_each(Vec::clear);
        }
        let (world, odometry) = (pose.axes(), observation.odometry.unwrap_or_default().axes());
        // Faults are ignored here, since the navigator reports them.
        let _ = self.monitor.observe(self.rig, observation, |view| {
            let placed = points(view).into_iter().map(|point| world.to_world(odometry.to_body(point)));
            self.latest[view.number] = placed.collect();
        });
    }

    /// One for each sensor: an arc across each sonar's cone, or a dot for each beam.
    pub fn shapes(&self, view: &Viewport) -> impl Iterator<Item = Shape> {
        self.rig.sensors().iter().zip(&self.latest).map(|(sensor, points)| {
            let pixels: Vec<_> = points.iter().map(|&point| view.pixel(point)).collect();
            match sensor.is_sonar() {
                true => Shape::Lines(pixels.chunks(usize::from(PARTS) + 1).map(Vec::from).collect()),
                false => Shape::dots(pixels),
            }
        })
    }
}

fn points(view: &View<'_>) -> Vec<Point> {
    let mut points = Vec::new();
    let Some(cone) = view.sensor.cone() else {
        view.echoes(|_, point| points.push(point));
        return points;
    };
    for sonar in 0..view.rays.count() {
        let Beam::Echo(range) = view.beam(sonar) else { continue };
        let angles = (0..=PARTS).map(|part| cone * (f64::from(part) / f64::from(PARTS) - 0.5));
        points.extend(angles.map(|angle| view.rays.axes(sonar).to_world((direction(angle) * range).into())));
    }
    points
}
