//! What a bag shows of a robot's set-up: rates, ages, zeros, beams on the body, and how late the wheels answer.

use anyhow::Result;
use wayfold_control::{Reading, Scan, Zero};
use wayfold_geom::{Point, Pose};
use wayfold_msgs::Header;

use super::lag::fit_lag;
use super::playback::Listener;
use super::topics::Recorded;
use crate::inputs::Inputs;
use crate::maps::Layers;
use crate::navigation::stay;
use crate::{Input, SensorReading};

/// In seconds: a message that is older than this when it arrives, or a gap that is longer, may stop the robot.
const LATE: f64 = 0.25;

#[derive(Default)]
pub(super) struct Survey {
    pub layers: Layers,
    pub has_goals: bool,
    /// In the frame of the goals.
    pub last_pose: Option<Pose>,
    /// Why no step could be driven on, if none could.
    pub hindrance: String,
    /// The sensors' in their order, and then the odometry's.
    streams: Vec<Stream>,
    /// Each as a time and a speed.
    commands: Vec<[f64; 2]>,
    speeds: Vec<[f64; 2]>,
}

#[derive(Clone, Default)]
struct Stream {
    stamps: Vec<f64>,
    ages: Vec<f64>,
    /// Of a lidar: how many beams there were, and how many of them read under the least range.
    beams: [usize; 2],
    /// For each degree of its scans' angles: the beams, and those of them that ended inside the footprint.
    on_body: Vec<[u32; 2]>,
}

impl Survey {
    pub fn new(sensors: usize) -> Self {
        Self {
            streams: vec![Stream { on_body: vec![[0; 2]; 360], ..Stream::default() }; sensors + 1],
            ..Self::default()
        }
    }

    /// A line for each topic, and then one for each thing that is wrong.
    pub fn report(&self, inputs: &Inputs) -> (Vec<String>, Vec<String>) {
        let (mut facts, mut faults, setup) = (Vec::new(), Vec::new(), &inputs.setup);
        for (stream, topic) in self
            .streams
            .iter()
            .zip(setup.sensors.iter().map(|sensor| sensor.topic.as_str()).chain([&*setup.odometry_topic]))
        {
            let gaps = sorted(stream.stamps.array_windows().map(|[before, after]| after - before));
            let (Some(usual), Some(longest), ages) =
                (gaps.get(gaps.len() / 2), gaps.last(), sorted(stream.ages.iter().copied()))
            else {
                continue;
            };
            let age = ages[ages.len() / 2];
            facts.push(format!(
                "{topic}: {:.1} Hz, longest gap {longest:.2} s, {:.0} ms old on arrival",
                1.0 / usual,
                (age * 1e3).round() + 0.0
            ));
            faults.extend(
                (*longest > LATE.max(2.5 * usual))
                    .then(|| format!("{topic} has a gap of {longest:.2} s, which stops the robot")),
            );
            // A message must do until the next one has come.
            faults.extend((age.abs() + usual > LATE.max(2.5 * usual)).then(|| format!("{topic} is {age:.2} s old on arrival; check the clocks, and record /clock in a simulation")));
        }
        for (stream, sensor) in self.streams.iter().zip(&setup.sensors) {
            let (topic, zeros) =
                (&sensor.topic, 100.0 * stream.beams[1] as f64 / stream.beams[0].max(1) as f64);
            faults.extend((zeros >= 5.0 && sensor.zero == Zero::Invalid).then(|| {
                format!(
                    "{topic}: {zeros:.0}% of its beams read 0. If that means no echo, give zero = \"no_echo\""
                )
            }));
            let sectors = stream.sectors_on_body();
            faults.extend(
                (!sectors.is_empty())
                    .then(|| format!("{topic}: some beams hit the robot; add {sectors:?} to its blind_deg")),
            );
        }
        if let Some([delay, lag]) = fit_lag(&self.commands, &self.speeds) {
            facts.push(format!(
                "The wheels answer cmd_vel with a delay of {delay:.2} s and a lag of {lag:.2} s"
            ));
            let declared = setup.robot.delay + setup.robot.lag();
            faults.extend((delay + lag > declared + 0.08).then(|| format!("The robot's `delay` and `lag` add up to only {declared:.2} s; give delay = {delay:.2} and lag = {lag:.2}")));
        }
        (facts, faults)
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

impl Stream {
    fn note(&mut self, header: &Header, duration: f64, now: f64) {
        self.stamps.push(header.stamp.seconds());
        self.ages.push(now - header.stamp.seconds() - duration);
    }

    /// In whole degrees: where a quarter of the beams or more end inside the footprint.
    fn sectors_on_body(&self) -> Vec<[i32; 2]> {
        let hit = Vec::from_iter(
            (-180..)
                .zip(&self.on_body)
                .filter(|(_, [all, inside])| 4 * inside > *all)
                .map(|(degree, _)| degree),
        );
        hit.chunk_by(|a, b| b - a <= 2).map(|run| [run[0], run[run.len() - 1] + 1]).collect()
    }
}

impl Listener for Survey {
    fn hear(&mut self, inputs: &Inputs, now: f64, message: &Recorded) {
        match message {
            Recorded::Input(Input::Reading(number, reading @ SensorReading::Laser(laser))) => {
                let stream = &mut self.streams[*number];
                stream.note(&laser.header, f64::from(laser.time_increment) * laser.ranges.len() as f64, now);
                stream.beams[0] += laser.ranges.len();
                stream.beams[1] += laser
                    .ranges
                    .iter()
                    .filter(|&&range| range == 0.0 || (0.0..laser.range_min).contains(&range))
                    .count();
                let Some((sensor, Ok(scan))) = inputs.scan_of(*number, reading) else { return };
                for beam in 0..laser.ranges.len() {
                    let degree =
                        (laser.angle_min + laser.angle_increment * beam as f32).to_degrees().floor() as i64;
                    let counts = &mut stream.on_body[(degree + 180).rem_euclid(360) as usize];
                    *counts = [
                        counts[0] + 1,
                        counts[1]
                            + u32::from(
                                end_of(&scan, sensor, beam)
                                    .is_some_and(|end| inputs.setup.robot.footprint.depth(end) > 0.0),
                            ),
                    ];
                }
            }
            Recorded::Input(Input::Reading(number, reading)) => {
                self.streams[*number].note(reading.header(), 0.0, now)
            }
            Recorded::Input(Input::Odometry(odometry)) => {
                self.streams[inputs.setup.sensors.len()].note(&odometry.header, 0.0, now);
                self.speeds.push([now, odometry.twist.twist.linear.x]);
            }
            Recorded::Layer(layer) => self.layers.add(layer.as_ref().clone()),
            Recorded::Command(twist) => self.commands.push([now, twist.linear.x]),
            Recorded::Goal(_) => self.has_goals = true,
            _ => {}
        }
    }

    fn step(&mut self, inputs: &mut Inputs) -> Result<()> {
        match inputs.observe(stay()) {
            Ok(observation) => self.last_pose = observation.raw_pose(),
            Err(failure) => self.hindrance = failure.cause,
        }
        Ok(())
    }
}

/// On the body, if the beam had an echo and is not declared to be blind.
fn end_of(scan: &Scan<'_>, sensor: &wayfold_control::Sensor, beam: usize) -> Option<Point> {
    let Reading::Hit(range) = scan.reading(sensor, beam) else { return None };
    Some(scan.beam(sensor, beam).to_world(Point::new(range, 0.0)))
}
