//! What a robot's limits mean for a route: its series of radii, and the room that its turns take.
//!
//! A differential robot cannot change its curvature at once either, so it is planned for as a car with a notional
//! steering, which may also turn on the spot. A car that may hold any angle gets notional notches too.

use wayfold_control::{Differential, HitchAngles, Robot, Stretch};
use wayfold_geom::{Bend, Pose, Segment, Vector, direction, wrap};
use wayfold_map::{Body, SteadyMove};

use super::path::Piece;
use crate::Smoothing;

/// Lines and arcs keep trailers within this share of their angles, which leaves room for the transitions.
pub(super) const ANGLE_SHARE: f64 = 0.97;

const NOTIONAL_WHEELBASE: f64 = 1.0;

/// The curvatures of notional notches, as shares of that at the lock.
const NOTIONAL_SERIES: [f64; 9] = [0.002, 0.008, 0.03, 0.07, 0.14, 0.25, 0.45, 0.7, 1.0];

/// In radians. An arc with the wheels turned further is better made on the spot.
const MOST_STEER: f64 = 1.49;

/// The notches that turns hold, at most. A finer series is thinned out.
const MOST_CHOICES: i32 = 9;

/// The share of a ramp in which the wheels turn. The thesis' smoothing holds an arc at each notch in the rest.
#[inline]
pub(super) fn steering_share(smoothing: Smoothing) -> f64 {
    if smoothing == Smoothing::Thesis { 0.6 } else { 1.0 }
}

#[derive(Clone, Copy, Debug)]
struct Notch {
    steer: f64,
    curvature: f64,
    /// The speed and the acceleration that it allows, forwards.
    limits: [f64; 2],
    /// For each gear: the length of a ramp to this notch, for each radian of steering.
    ramp_lengths: [f64; 2],
    /// How far it can be held forwards before a trailer jackknifes.
    longest_arc: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Vehicle {
    pub robot: Robot,
    pub body: Body,
    pub smoothing: Smoothing,
    pub wheelbase: f64,
    /// The cost of a metre at top speed: forwards, and in reverse.
    pub costs_per_metre: [f64; 2],
    series: Vec<Notch>,
    /// The notch at the lock.
    pub lock: i32,
    /// The notches that turns hold, from the gentlest to the lock.
    pub choices: Vec<i32>,
    /// The tightest of those that can be held for any distance. With trailers it may be short of the lock.
    pub steady_lock: i32,
    pub spin: Option<Differential>,
    /// For each size of turn, the place in `choices` of the notch that loses the least time.
    pub quickest: Vec<usize>,
    /// The room that a brisk right-angle turn takes: the scale of this robot's manoeuvres.
    pub scale: f64,
    /// The room beyond its margin that it keeps where it can, and needs for its top speed.
    pub preferred_clearance: f64,
}

impl Vehicle {
    pub fn new(robot: &Robot, smoothing: Smoothing) -> Self {
        let (car, reach) = (robot.car(), robot.footprint.reach());
        let wheelbase = car.map_or(NOTIONAL_WHEELBASE, |car| car.wheelbase);
        let notched = car.filter(|car| car.notches() > 0);
        let angles: Vec<_> = match notched {
            Some(car) => (1..=car.notches()).map(|n| f64::from(n) * car.steer_step).collect(),
            None => {
                let lock = car.map_or(libm::atan(wheelbase / reach), |car| car.max_steer).min(1.4);
                NOTIONAL_SERIES.map(|share| libm::atan(share * libm::tan(lock))).to_vec()
            }
        };
        let smoothing = if notched.is_some() { smoothing } else { Smoothing::Swept };
        let steering_share = steering_share(smoothing);
        let notch = |steer: f64| {
            let curvature = libm::tan(steer) / wheelbase;
            let limits = robot.limits_on(Stretch { curvature, ..Stretch::default() });
            let ramp_length = |reverse| {
                let ramp = Stretch::transition(reverse, curvature, 1.0 / steering_share, wheelbase);
                robot.transition_length(ramp, limits[0].min(robot.top_speed(reverse)))
            };
            Notch {
                steer,
                curvature,
                limits,
                ramp_lengths: [false, true].map(ramp_length),
                longest_arc: f64::INFINITY,
            }
        };
        let series: Vec<_> =
            [0.0].into_iter().chain(angles).filter(|&it| it < MOST_STEER).map(notch).collect();
        let mut vehicle = Self {
            robot: robot.clone(),
            body: Body::from(&robot.footprint),
            smoothing,
            costs_per_metre: Self::costs_per_metre_of(robot),
            wheelbase,
            lock: series.len() as i32 - 1,
            series,
            choices: Vec::new(),
            steady_lock: 0,
            spin: robot.spin_limits(),
            quickest: Vec::new(),
            scale: 0.0,
            preferred_clearance: (robot.footprint.bounds().size().y / 3.0).min(0.5),
        };
        vehicle.choices = vehicle.thinned_series();
        vehicle.limit_arcs();
        vehicle.quickest = vehicle.quickest_notches();
        let (radius, ramp) =
            (vehicle.radius(vehicle.steady_lock), vehicle.ramp_length([0, vehicle.steady_lock], false));
        vehicle.scale = (radius + ramp.min(radius) / 2.0).max(reach);
        vehicle
    }

    /// Finds how far each of the choices can be held by a train that begins in line.
    fn limit_arcs(&mut self) {
        /// Within this many of its lengths, a train either settles at steady angles or jackknifes.
        const SETTLING: f64 = 5.0;
        const STEPS: u8 = 100;
        let length = SETTLING * self.robot.train_reach() / f64::from(STEPS);
        for notch in self.choices.clone().into_iter().filter(|_| self.has_trailers()).collect::<Vec<_>>() {
            let (step, mut angles) =
                (self.after(Pose::default(), Piece::Roll { notch, travel: length }), HitchAngles::default());
            let folding = (1..=STEPS).find(|_| {
                angles = self.robot.tow([Pose::default(), step], angles);
                self.robot.jackknife(HitchAngles(angles.0.map(|angle| angle / ANGLE_SHARE))).is_some()
            });
            self.series[notch as usize].longest_arc =
                folding.map_or(f64::INFINITY, |steps| f64::from(steps) * length);
        }
        let steady = self.choices.iter().take_while(|&&notch| self.notch(notch).longest_arc.is_infinite());
        self.steady_lock = *steady.last().unwrap_or(&self.choices[0]);
    }

    /// Whether trailers that begin in line would jackknife on this piece.
    #[inline]
    pub fn folds_on(&self, piece: &Piece) -> bool {
        piece.amount() > self.notch(piece.notch()).longest_arc
    }

    fn thinned_series(&self) -> Vec<i32> {
        if self.lock <= MOST_CHOICES {
            return (1..=self.lock).collect();
        }
        let (least, most) = (self.curvature(1), self.curvature(self.lock));
        let curvature = |i| least * libm::pow(most / least, f64::from(i) / f64::from(MOST_CHOICES - 1));
        let mut notches: Vec<_> = (0..MOST_CHOICES).map(|i| self.notch_near(curvature(i))).collect();
        notches.dedup();
        notches
    }

    /// The notch to the left whose curvature is nearest to this.
    pub fn notch_near(&self, curvature: f64) -> i32 {
        let off = |notch: &i32| (self.curvature(*notch) - curvature).abs();
        (1..=self.lock).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(self.lock)
    }

    #[inline]
    fn notch(&self, notch: i32) -> &Notch {
        &self.series[notch.unsigned_abs() as usize]
    }

    #[inline]
    pub fn steer(&self, notch: i32) -> f64 {
        self.notch(notch).steer * f64::from(notch.signum())
    }

    #[inline]
    pub fn curvature(&self, notch: i32) -> f64 {
        self.notch(notch).curvature * f64::from(notch.signum())
    }

    /// The series: wheelbase / tan(notch · step). It is negative to the right.
    #[inline]
    pub fn radius(&self, notch: i32) -> f64 {
        1.0 / self.curvature(notch)
    }

    /// The highest speed and acceleration on a piece.
    #[inline]
    pub fn limits(&self, notch: i32, reverse: bool) -> [f64; 2] {
        let [speed, accel] = self.notch(notch).limits;
        [speed.min(self.robot.top_speed(reverse)), accel]
    }

    /// A ramp of this length between two notches, as far as speed depends on it.
    #[inline]
    pub fn ramp(&self, [from, to]: [i32; 2], length: f64, reverse: bool) -> Stretch {
        let share = steering_share(self.smoothing);
        let curvature = self.notch(from).curvature.max(self.notch(to).curvature);
        let steering = (self.steer(to) - self.steer(from)).abs() / (share * length);
        Stretch::transition(reverse, curvature, steering, self.wheelbase)
    }

    /// The shortest ramp that does not slow the robot below the speed of the tighter notch.
    #[inline]
    pub fn ramp_length(&self, notches: [i32; 2], reverse: bool) -> f64 {
        let tighter = self.notch(notches[0].abs().max(notches[1].abs()));
        tighter.ramp_lengths[usize::from(reverse)] * (self.steer(notches[1]) - self.steer(notches[0])).abs()
    }

    #[inline]
    pub fn steady(&self, piece: Piece) -> SteadyMove {
        match piece {
            Piece::Roll { notch, travel } => {
                SteadyMove { travel: Vector::new(travel, 0.0), turn: self.curvature(notch) * travel }
            }
            Piece::Spin(turn) => SteadyMove { travel: Vector::zeros(), turn },
            Piece::Slide { angle, length } => SteadyMove { travel: direction(angle) * length, turn: 0.0 },
        }
    }

    #[inline]
    pub fn after(&self, from: Pose, piece: Piece) -> Pose {
        from.then(&self.steady(piece).end())
    }

    pub fn segment(&self, from: Pose, piece: Piece) -> Segment {
        let (bend, reverse) = match piece {
            Piece::Roll { notch, travel } => (Bend::Constant(self.curvature(notch)), travel < 0.0),
            Piece::Spin(turn) => (Bend::Spin { turn, duration: self.spin_duration(turn) }, false),
            Piece::Slide { angle, .. } => (Bend::Slide(angle), false),
        };
        Segment { start: from.position, heading: wrap(from.heading), length: piece.length(), bend, reverse }
    }

    #[inline]
    pub fn spin_duration(&self, turn: f64) -> f64 {
        self.spin.map_or(f64::INFINITY, |limits| limits.spin_duration(turn))
    }

    pub fn has_trailers(&self) -> bool {
        !self.robot.trailers().is_empty()
    }

    /// The share of its top speed at which it may pass an obstacle with this much room beyond its margin.
    #[inline]
    pub fn share_of_speed(&self, room: f64) -> f64 {
        /// The share where the robot only just fits.
        const SQUEEZING: f64 = 0.3;
        if room >= self.preferred_clearance {
            return 1.0;
        }
        SQUEEZING + (1.0 - SQUEEZING) * (room / self.preferred_clearance).max(0.0)
    }
}

/// From the origin, with the steering going evenly from one notch to another, or holding one.
pub(super) fn transition(vehicle: &Vehicle, [from, to]: [i32; 2], travel: f64) -> Segment {
    let held = vehicle.segment(Pose::default(), Piece::Roll { notch: from, travel });
    let steer = [from, to].map(|notch| vehicle.steer(notch));
    if from == to {
        held
    } else {
        Segment { bend: Bend::Transition { steer, wheelbase: vehicle.wheelbase }, ..held }
    }
}
