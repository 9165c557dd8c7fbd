//! Checking observations: the clock, the odometry, and whether every sensor has lately given a usable scan.

use core::f64::consts::TAU;

use wayfold_geom::Pose;

use super::mask::Mask;
use super::sensor::{MAX_BEAMS, WIDEST_SPACING};
use super::trail::Trail;
use super::{Beam, Reading, Scan, Sensor, SensorKind, View};
use crate::{Fault, HitchAngles, Notice, Observation, PerSensor, Rig};

/// A sensor is stale once it has given nothing for this many seconds, and for this many of its usual intervals.
const STALE_AFTER: f64 = 0.25;
const STALE_INTERVALS: f64 = 2.5;

/// This many observations in a row may have the same time.
const MOST_REPEATS: u32 = 1;
/// A lidar's scan with a smaller share of usable beams than this is dropped.
const LEAST_USABLE: f64 = 0.1;

/// In metres: echoes inside the footprint that are narrower than this in all are stray beams, or a cable. More is a leg.
const INTRUDER: f64 = 0.08;

/// A post's edges flicker, so this angle beside one is masked too.
const MASK_PADDING: f64 = 0.5f64.to_radians();

/// A beam is unmasked once it has not hit the robot in this many scans in a row. What it hit was someone standing close.
const WINDOW: u64 = 10;
/// Masts hide less of the view than this. A wider mask must persist for three windows before the robot drives.
const MASTS: f64 = 45f64.to_radians();

/// Keeps watch on a rig's sensors, and turns their scans into [`View`]s. It needs no allocator.
#[derive(Clone, Debug)]
#[doc(alias = "laser filter")]
pub struct Monitor {
    trail: Trail,
    /// The latest odometry, and the trailers' angles there.
    towed: (Option<Pose>, HitchAngles),
    time: Option<f64>,
    elapsed: f64,
    /// The observations in a row whose time has hardly advanced.
    repeats: u32,
    sensors: PerSensor<Health>,
    notice: Option<Notice>,
}

#[derive(Clone, Debug)]
struct Health {
    /// Declared, and found in the first scan and ever since.
    mask: Mask,
    /// What has been found in the present window of scans, and how many lidar scans there have been.
    found: Mask,
    scans: u64,
    /// Of the latest scan that was usable: when it ended, and the angle between its beams.
    heard: Option<(f64, f64)>,
    /// What was wrong with the latest scan.
    fault: Option<Fault>,
}

impl Monitor {
    /// For a rig that has sensed nothing yet.
    pub fn new(rig: &Rig) -> Self {
        let health = |sensor: &Sensor| Health {
            mask: sensor.blind(),
            found: Mask::default(),
            scans: 0,
            heard: None,
            fault: None,
        };
        let (sensors, elapsed) = (rig.sensors().iter().map(health).collect(), rig.dynamics().period);
        Self {
            trail: Trail::default(),
            towed: Default::default(),
            time: None,
            elapsed,
            repeats: 0,
            sensors,
            notice: None,
        }
    }

    /// Takes in an observation, and calls `each` with every usable scan. One bad scan is no fault until its sensor is stale.
    pub fn observe(
        &mut self,
        rig: &Rig,
        observation: &Observation<'_>,
        mut each: impl FnMut(&View<'_>),
    ) -> Result<(), Fault> {
        self.keep_time(rig, observation.time)?;
        let odometry = observation.usable_odometry().ok_or(Fault::Lost)?;
        self.trail.add(observation.time, odometry);
        let before = self.towed.0.replace(odometry).unwrap_or(odometry);
        self.towed.1 = rig.robot().tow([before, odometry], self.towed.1);
        for scan in observation.scans.iter() {
            let sensor = rig.sensors().get(scan.sensor).ok_or(Fault::Missing)?;
            let fault = self.take_in(rig, sensor, scan, observation.time, &mut each).err();
            // Only a usable scan shows that what was too near has gone.
            let known = &mut self.sensors[scan.sensor].fault;
            *known = if fault.is_some() && *known == Some(Fault::TooNear) { *known } else { fault };
        }
        let is_plausible = observation.velocity.is_finite() && observation.velocity.speed.abs() < 1e4;
        let fault = (0..self.sensors.len()).find_map(|sensor| self.fault_of(rig, sensor));
        if is_plausible { fault.map_or(Ok(()), Err) } else { Err(Fault::Lost) }
    }

    /// What keeps a sensor from being relied on now.
    pub fn fault_of(&self, rig: &Rig, sensor: usize) -> Option<Fault> {
        let fault = self.sensors[sensor].fault;
        let is_stale = self.age(sensor) > stale_after(rig, &rig.sensors()[sensor]);
        if is_stale { fault.or(Some(Fault::Stale)) } else { fault.filter(|&fault| fault == Fault::TooNear) }
    }

    /// The trailers' angles, estimated from the odometry. They are taken to start in line.
    pub fn hitch_angles(&self) -> HitchAngles {
        self.towed.1
    }

    /// The time since the observation before, or the usual period if the clock cannot be trusted.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The time since a sensor's latest usable scan ended.
    pub(crate) fn age(&self, sensor: usize) -> f64 {
        self.time
            .zip(self.sensors[sensor].heard)
            .map_or(f64::INFINITY, |(now, (then, _))| (now - then).max(0.0))
    }

    /// The angle between the beams of that scan; 0 for sonars.
    pub(crate) fn spacing(&self, sensor: usize) -> f64 {
        self.sensors[sensor].heard.map_or(0.0, |(_, spacing)| spacing)
    }

    pub(crate) fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }

    fn keep_time(&mut self, rig: &Rig, time: f64) -> Result<(), Fault> {
        let period = rig.dynamics().period;
        self.elapsed = period;
        if !time.is_finite() {
            return Err(Fault::Clock);
        }
        let elapsed = self.time.replace(time).map(|before| time - before);
        // If the clock stood still, no scan would become stale and no braking would take effect.
        let is_repeat = elapsed.is_some_and(|elapsed| (0.0..period / 50.0).contains(&elapsed));
        self.repeats = if is_repeat { self.repeats.saturating_add(1) } else { 0 };
        match elapsed {
            _ if self.repeats > MOST_REPEATS => return Err(Fault::Clock),
            Some(elapsed) if elapsed < 0.0 => {
                // The clock has been set back, so no earlier stamp means anything.
                self.trail = Trail::default();
                self.sensors.iter_mut().for_each(|health| health.heard = None);
                return Err(Fault::Clock);
            }
            // Stamps of a steady loop differ by rounding, which must not show in the commands.
            Some(elapsed) if (elapsed - period).abs() > 1e-6 => self.elapsed = elapsed,
            _ => {}
        }
        Ok(())
    }

    fn take_in(
        &mut self,
        rig: &Rig,
        sensor: &Sensor,
        scan: &Scan<'_>,
        now: f64,
        each: &mut impl FnMut(&View<'_>),
    ) -> Result<(), Fault> {
        check_shape(sensor, scan)?;
        let age = now - scan.end_time();
        if !scan.time_increment.is_finite() || age.is_nan() || age < -stale_after(rig, sensor) {
            return Err(Fault::Clock);
        } else if age > stale_after(rig, sensor) {
            return Err(Fault::Stale);
        }
        let (health, body) = (&mut self.sensors[scan.sensor], &rig.robot().footprint);
        if sensor.kind() == SensorKind::Lidar && (health.scans == 0 || health.mask != sensor.blind()) {
            let found = self_hits(&View::new(sensor, body, scan, &sensor.blind(), |_| Default::default()))?;
            (health.found, health.scans) = (health.found.union(found), health.scans + 1);
            if health.scans == 1 {
                health.mask = found;
                self.notice =
                    (found != sensor.blind()).then_some(Notice::MaskedBeams(scan.sensor)).or(self.notice);
            } else if health.scans.is_multiple_of(WINDOW) {
                health.mask = health.mask.intersection(core::mem::take(&mut health.found));
            }
            if health.scans < 3 * WINDOW && health.mask.width() - sensor.blind().width() > MASTS {
                return Err(Fault::TooNear);
            }
        }
        let view = View::new(sensor, body, scan, &health.mask, |time| self.trail.at(time))
            .with_trailers(rig.robot(), self.towed.1);
        check_beams(&view)?;
        each(&view);
        health.heard = Some((view.time, if sensor.is_sonar() { 0.0 } else { view.rays.spacing() }));
        Ok(())
    }
}

fn stale_after(rig: &Rig, sensor: &Sensor) -> f64 {
    STALE_AFTER.max(STALE_INTERVALS * rig.scan_interval_of(sensor))
}

fn check_shape(sensor: &Sensor, scan: &Scan<'_>) -> Result<(), Fault> {
    let count = scan.ranges.len();
    let is_whole = match (sensor.kind(), scan.angles) {
        (SensorKind::DepthCamera { .. }, angles) => !scan.points.is_empty() && count == 0 && angles.is_none(),
        (SensorKind::Lidar, Some(angles)) => {
            (2..=MAX_BEAMS).contains(&count)
                && angles.min.abs() <= 2.0 * TAU
                && (1e-6..=WIDEST_SPACING.to_radians() * 1.02).contains(&angles.increment.abs())
                && angles.increment.abs() * (count as f64) < 1.5 * TAU
        }
        _ => count == sensor.beams(),
    };
    is_whole.then_some(()).ok_or(Fault::Missing)
}

/// The sensor's mask, with the beams that end inside the footprint. At the start, they are taken to hit the robot.
fn self_hits(view: &View<'_>) -> Result<Mask, Fault> {
    let (mut mask, mut inside, mut usable) = (view.sensor.blind(), 0, 0);
    let padding = MASK_PADDING + view.rays.spacing() / 2.0;
    for beam in (0..view.rays.count()).filter(|&beam| view.reading(beam) != Reading::Invalid) {
        usable += 1;
        if view.range_inside(beam).is_some() {
            mask.add(view.angle(beam) - padding, view.angle(beam) + padding);
            inside += 1;
        }
    }
    match () {
        () if usable == 0 => Err(Fault::Invalid),
        // So many beams end inside the footprint that something must be covering the sensor.
        () if inside * 3 > usable * 2 => Err(Fault::TooNear),
        () => Ok(mask),
    }
}

fn check_beams(view: &View<'_>) -> Result<(), Fault> {
    let count = view.rays.count();
    if matches!(view.sensor.kind(), SensorKind::DepthCamera { .. }) {
        return (0..count).any(|beam| view.beam(beam) != Beam::Unknown).then_some(()).ok_or(Fault::Invalid);
    }
    let (mut usable, mut inside, mut width) = (0, 0, 0.0);
    for beam in (0..count).filter(|&beam| view.reading(beam) != Reading::Invalid) {
        usable += 1;
        if let Some(range) = view.range_inside(beam) {
            (inside, width) = (inside + 1, width + range * view.rays.spacing());
        }
    }
    match () {
        () if f64::from(usable) < LEAST_USABLE * count as f64 => Err(Fault::Invalid),
        () if width > INTRUDER || inside * 4 > usable || (inside > 0 && view.sensor.is_sonar()) => {
            Err(Fault::TooNear)
        }
        () => Ok(()),
    }
}
