//! What the sensors report, each at its own rate: true ranges, then noise, flaws and outages.

mod from_beam;
mod lidar;
mod sonar;
mod spoil;

use crate::scene::{OutageKind, Scene};
use wayfold_control::{Scan, Sensor, SensorKind};
use wayfold_geom::{Vector, direction, wrap};

use crate::crowd::{Crowd, Shape};
use crate::locating::last_tick;
use crate::nearby::NearbyWorld;
use crate::plant::Plant;
use crate::random::{Random, Stream};
use from_beam::FromBeam;

/// The true world at the end of a period.
#[derive(Clone, Copy)]
pub struct Truth<'a> {
    pub scene: &'a Scene,
    pub world: &'a NearbyWorld,
    pub crowd: &'a Crowd,
    pub plant: &'a Plant,
    pub time: f64,
}

#[derive(Clone, Debug)]
pub struct Sensing {
    /// Each sensor's beams, as its first beam sees them.
    directions: Vec<Vec<Vector>>,
    /// Those that the controller has not been given yet.
    pub scans: Vec<Scan<'static>>,
    random: Random,
}

impl Sensing {
    pub fn new(scene: &Scene) -> Self {
        let directions = scene.rig.sensors().iter().map(|sensor| {
            (0..sensor.beams()).map(|i| direction(sensor.beam(i).heading - sensor.beam(0).heading)).collect()
        });
        Self { directions: directions.collect(), scans: Vec::new(), random: Stream::Ranges.of(scene.seed) }
    }

    /// Adds the latest scan of each sensor that ended one in this period.
    pub fn measure(&mut self, truth: Truth<'_>) {
        let (Truth { scene, time, .. }, period) = (truth, truth.scene.rig.dynamics().period);
        if scene.suffers(OutageKind::StaleScan, time) && time > 0.0 {
            return;
        }
        for (number, sensor) in scene.rig.sensors().iter().enumerate() {
            let Some(end) = sensor.rate().map_or(Some(time), |rate| last_tick(rate, time, period)) else {
                continue;
            };
            let sweeps = scene.flaws.sweep && sensor.kind() == SensorKind::Lidar;
            let duration = if sweeps { sensor.rate().map_or(period, f64::recip) } else { 0.0 };
            let mut ranges = true_ranges(truth, sensor, &self.directions[number], [end - duration, end]);
            spoil::add_noise(&mut ranges, sensor, scene.miss_rate_of(number), &mut self.random);
            spoil::add_flaws(
                &mut ranges,
                sensor,
                &scene.rig.robot().footprint,
                &scene.flaws,
                &mut self.random,
            );
            if scene.suffers(OutageKind::NanReadings, time) {
                ranges.fill(f64::NAN);
            } else if scene.suffers(OutageKind::MissingReadings, time) {
                ranges.clear();
            }
            let time_increment = duration / sensor.beams() as f64;
            self.scans.push(match sensor.kind() {
                SensorKind::DepthCamera { .. } => Scan::of_points(number, end, spoil::cloud(&ranges, sensor)),
                _ => Scan { sensor: number, time_increment, ..Scan::new(end - duration, ranges) },
            });
        }
    }
}

/// Of a scan that is taken between two times.
fn true_ranges(truth: Truth<'_>, sensor: &Sensor, directions: &[Vector], [start, end]: [f64; 2]) -> Vec<f64> {
    /// A sweep is taken in parts. In one, the robot moves by no more than this, in metres and radians together.
    const PART: f64 = 0.008;
    let pose_at = |time: f64| truth.plant.pose_ago(truth.time - time, truth.scene.rig.dynamics().period);
    let (moved, count) = (pose_at(start).step_to(&pose_at(end)), sensor.beams());
    let parts = ((moved.position.coords.norm() / 2.0 + wrap(moved.heading).abs()) / PART) as usize + 1;
    let beams = if sensor.is_sonar() { 1 } else { count.div_ceil(parts.min(45)) };
    let mut ranges = vec![f64::INFINITY; count];
    for (first, part) in (0..).step_by(beams).zip(ranges.chunks_mut(beams)) {
        let time = start + (end - start) * (first as f64 + part.len() as f64 / 2.0) / count as f64;
        let trailers = truth.scene.rig.robot().bodies(pose_at(time), truth.plant.hitch).skip(1);
        let movers = truth.crowd.at(truth.scene, time).map(|(_, shape)| shape);
        let movers: Vec<_> = movers.chain(trailers.map(|(body, pose)| Shape::of(body, pose))).collect();
        let seen = FromBeam::new(pose_at(time).then(&sensor.beam(first)), truth.world, &movers);
        match sensor.cone() {
            Some(cone) => part[0] = sonar::nearest(&seen, cone),
            None => lidar::paint(
                &seen,
                &directions[..part.len()],
                sensor.angles().increment,
                sensor.range(),
                part,
            ),
        }
    }
    ranges
}
