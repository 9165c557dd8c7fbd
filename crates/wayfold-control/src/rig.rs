//! All that a controller knows of its own robot.

use crate::error::{RobotError, check};
use crate::{Car, Chassis, Differential, Dynamics, MAX_SENSORS, PerSensor, Robot, Sensor};

/// The most periods that a robot's delay may last.
pub(crate) const MAX_DELAY_PERIODS: usize = 40;

/// A robot with its sensors, in a control loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    robot: Robot,
    sensors: PerSensor<Sensor>,
    dynamics: Dynamics,
    clear_at_start: f64,
    least_width: f64,
    has_people: bool,
}

impl Rig {
    /// Checks that the parts suit each other. `period` is the usual time from one command to the next.
    pub fn new(robot: Robot, sensor: Sensor, period: f64) -> Result<Self, RobotError> {
        /// The guard works through a stop period by period, so a stop must not last for ever.
        const LONGEST_STOP: f64 = 60.0;
        // Hitch angles are estimated from the odometry. In reverse their errors grow, so a train only goes forwards.
        let max_reverse_speed = if robot.trailers().is_empty() { robot.max_reverse_speed() } else { 0.0 };
        let (limits, car) = match robot.chassis {
            Chassis::Differential(limits) => (limits, None),
            Chassis::Car(car) => {
                // The motion model rolls, so it has no turn on the spot at a lock of 90°.
                let max_steer = car.max_steer.min(85f64.to_radians());
                let car = Car { max_steer, reverse: max_reverse_speed > 0.0, ..car };
                // The limits of turning that its steering gives at the top speed.
                let max_turn_rate = robot.max_speed * libm::tan(car.max_steer) / car.wheelbase;
                let max_turn_accel = max_turn_rate
                    * (robot.max_accel / robot.max_speed
                        + 2.0 * car.steer_rate / libm::sin(2.0 * car.max_steer));
                (Differential { max_turn_rate, max_turn_accel, max_jerk: None }, Some(car))
            }
        };
        check("period", period, 0.005..=0.5)?;
        check("delay", robot.delay, 0.0..=MAX_DELAY_PERIODS as f64 * period)?;
        let ramps = limits.max_jerk.map_or(0.0, |jerk| robot.max_accel / jerk);
        let stop =
            (robot.max_speed / robot.max_accel + ramps).max(limits.max_turn_rate / limits.max_turn_accel);
        check("the time to stop from full speed", stop, 0.0..=LONGEST_STOP)?;
        let dynamics = Dynamics {
            period,
            delay_periods: libm::ceil(robot.delay / period - 1e-9) as usize,
            lags: [robot.lag(); 2],
            max_speed: robot.max_speed,
            max_reverse_speed,
            max_accel: robot.max_accel,
            max_jerk: limits.max_jerk,
            max_turn_rate: limits.max_turn_rate,
            max_turn_accel: limits.max_turn_accel,
            car,
        };
        let (least_width, sensors) = (Self::LEAST_WIDTH, PerSensor::new());
        Self { robot, sensors, dynamics, clear_at_start: 0.0, least_width, has_people: true }
            .with_sensor(sensor)
            .and_then(Self::check_range)
    }

    /// Unless another is given: thinner than a child's ankle.
    pub const LEAST_WIDTH: f64 = 0.05;

    /// In metres: what the guard adds to the margin of a trailer, whose place is estimated and not measured.
    pub const TRAILER_MARGIN: f64 = 0.03;

    /// The same rig with one more sensor. Scans name their sensors by number, counted from 0 in the order of adding.
    /// Without the feature `alloc` there may be four.
    pub fn with_sensor(mut self, sensor: Sensor) -> Result<Self, RobotError> {
        check("the number of sensors", self.sensors.len() as f64 + 1.0, 1.0..=MAX_SENSORS as f64)?;
        self.sensors.push(sensor);
        Ok(self)
    }

    /// The first sensor must see past the front of the body.
    fn check_range(self) -> Result<Self, RobotError> {
        let sensor = self.sensor();
        let blind = sensor.range() - self.sight_of(sensor, 1.0, sensor.range());
        check("the sensor's range", sensor.range(), libm::ceil(blind * 100.0 + 1.0) / 100.0..=1000.0)?;
        Ok(self)
    }

    /// The same rig, with the promise that nothing is within this distance of the body at the start, except what its
    /// sensors or its map show. Without it, a robot with blind sides cannot turn or reverse until it has driven forwards.
    pub fn with_clear_at_start(self, clear_at_start: f64) -> Result<Self, RobotError> {
        check("clear_at_start", clear_at_start, 0.0..=5.0)?;
        Ok(Self { clear_at_start, ..self })
    }

    /// The same rig, which drives slowly enough for a beam to meet anything of this width in time to stop.
    pub fn with_least_width(self, least_width: f64) -> Result<Self, RobotError> {
        check("least_width", least_width, 0.001..=10.0)?;
        Ok(Self { least_width, ..self })
    }

    /// The same rig for a site that is closed to people. It does not slow for blind corners or for what may be a
    /// standing person. It still stops for what it sees moving.
    #[must_use]
    pub fn without_people(self) -> Self {
        Self { has_people: false, ..self }
    }

    /// See [`with_clear_at_start`](Self::with_clear_at_start).
    pub fn clear_at_start(&self) -> f64 {
        self.clear_at_start
    }

    /// See [`with_least_width`](Self::with_least_width).
    pub fn least_width(&self) -> f64 {
        self.least_width
    }

    /// See [`without_people`](Self::without_people).
    pub fn has_people(&self) -> bool {
        self.has_people
    }

    /// How far the body can safely drive if a sensor shows free space up to `range`. `gear` is 1 for forwards and -1 for
    /// backwards.
    pub(crate) fn sight_of(&self, sensor: &Sensor, gear: f64, range: f64) -> f64 {
        let body = self.robot.footprint.bounds();
        let lead = if gear < 0.0 { -body.min.x } else { body.max.x };
        let mounted = sensor.mounts().map(|mount| gear * mount.x).fold(f64::MIN, f64::max);
        // The body's corners reach an obstacle sooner than its middle does, and an echo near the range's limit may be lost
        // to noise.
        let short = self.margin() + (body.size().y / 4.0).min(range / 4.0) + 3.0 * sensor.noise();
        range + mounted - lead - short
    }

    /// The body and its margin.
    #[inline]
    pub fn robot(&self) -> &Robot {
        &self.robot
    }

    /// The first sensor, which is the only one that the papers' baselines read.
    #[inline]
    pub fn sensor(&self) -> &Sensor {
        &self.sensors[0]
    }

    /// The usual time between two of the first sensor's scans, as a controller gets them.
    pub fn scan_interval(&self) -> f64 {
        self.scan_interval_of(self.sensor())
    }

    pub(crate) fn scan_interval_of(&self, sensor: &Sensor) -> f64 {
        sensor.rate().map_or(0.0, f64::recip).max(self.dynamics.period)
    }

    /// All that it sees with.
    #[inline]
    pub fn sensors(&self) -> &[Sensor] {
        &self.sensors
    }

    /// Whether some sensor's field takes in a bearing from the body's heading.
    pub fn looks_towards(&self, bearing: f64) -> bool {
        self.sensors.iter().any(|sensor| sensor.faces(bearing))
    }

    /// Whether it has only sonars, which tell roughly where a surface is and leave gaps between their cones.
    #[inline]
    pub fn is_coarse(&self) -> bool {
        self.sensors.iter().all(Sensor::is_sonar)
    }

    /// How far the guard keeps the body from what is sensed: the robot's margin, but at least 1 cm and one and a half
    /// times the noise, and with only sonars more, since they do not tell where in a cone a surface is.
    #[inline]
    pub fn margin(&self) -> f64 {
        let for_cones = if self.is_coarse() { 0.015 + self.noise() } else { 0.0 };
        (self.robot.margin.max(0.01) + for_cones).max(self.blur())
    }

    fn noise(&self) -> f64 {
        self.sensors.iter().map(Sensor::noise).fold(0.0, f64::max)
    }

    /// A measured gap that is smaller than this may be only noise.
    #[inline]
    pub(crate) fn blur(&self) -> f64 {
        1.5 * self.noise()
    }

    /// A turn rate for tracking a direction that changes. Turning at the limit would overshoot and oscillate.
    pub fn steady_turn_rate(&self, angle: f64) -> f64 {
        /// Per second: small errors die away at this rate.
        const GAIN: f64 = 4.0;
        // On sonars the direction swings on purpose, and must be followed in full.
        let most = if self.is_coarse() { f64::MAX } else { GAIN * angle.abs() };
        self.dynamics.turn_rate_for(0.7 * angle).clamp(-most, most)
    }

    /// How it moves.
    #[inline]
    pub fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }
}
