//! A car's route as closely spaced poses, and steering along it.

use grid_planner::Route;
use wayfold_control::{Car, Dynamics, Motion, Twist};
use wayfold_geom::{Bend, Point, Pose, Segment};

use crate::manoeuvre::correction;

/// The most between two stations, in metres.
const SPACING: f64 = 0.05;

/// The share of the profile's speed that is driven. The rest of the steering rate is for corrections.
const PACE: f64 = 0.9;

/// The wheels must be this near to their angle for the car to set off, and at twice that it stands.
const ALIGNED: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub pose: Pose,
    /// From the start.
    pub distance: f64,
    steer: f64,
    speed: f64,
    /// -1 if it is come to in reverse, or else 1.
    gear: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Follower {
    stations: Vec<Station>,
    /// The next to be reached.
    next: usize,
}

impl Follower {
    pub fn new(route: &Route, car: &Car) -> Self {
        let start = route.segments.first().map_or(Pose::default(), Segment::start_pose);
        let (mut stations, mut begun) =
            (vec![Station { pose: start, distance: 0.0, steer: 0.0, speed: 0.0, gear: 1.0 }], 0.0);
        for segment in route.segments.iter().filter(|segment| segment.length > 0.0) {
            let parts = (segment.length / SPACING) as u32 + 1;
            stations.extend((1..=parts).map(|part| f64::from(part) / f64::from(parts)).map(|fraction| {
                let steer = match segment.bend {
                    Bend::Transition { steer: [first, last], .. } => first + (last - first) * fraction,
                    _ => libm::atan(segment.curvature()[0] * car.wheelbase),
                };
                let (distance, gear) =
                    (begun + segment.length * fraction, if segment.reverse { -1.0 } else { 1.0 });
                Station {
                    pose: segment.pose_at(fraction),
                    distance,
                    steer,
                    speed: PACE * speed_at(route, distance),
                    gear,
                }
            }));
            begun += segment.length;
        }
        Self { stations, next: 1 }
    }

    /// From the last station that was passed.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.stations[self.next - 1..].iter().map(|station| station.pose.position)
    }

    /// Those that are still to be reached.
    pub fn ahead(&self) -> &[Station] {
        &self.stations[self.next..]
    }

    /// Whether the car stops at the next station.
    fn is_at_a_stop(&self) -> bool {
        self.ahead().get(1).is_none_or(|after| after.gear != self.ahead()[0].gear)
    }

    fn left_to_next(&self, pose: Pose) -> f64 {
        -self.ahead()[0].pose.to_body(pose.position).x * self.ahead()[0].gear
    }

    /// Passes the stations that the car has reached, and gives its distance from the route.
    pub fn keep_up(&mut self, pose: Pose, motion: Motion) -> f64 {
        const THERE: f64 = 0.005;
        while let Some(next) = self.ahead().first() {
            let left = self.left_to_next(pose);
            if if self.is_at_a_stop() { left > THERE || motion.twist.speed.abs() > 0.03 } else { left > 0.0 }
            {
                return (next.pose.position - pose.position).norm() - left.min(SPACING);
            }
            self.next += 1;
        }
        0.0
    }

    /// The command that keeps to it, and stops within `open` metres.
    pub fn command(&self, limits: &Dynamics, car: &Car, pose: Pose, motion: Motion, open: f64) -> Twist {
        let Some(next) = self.ahead().first() else { return Twist::steered(0.0, motion.twist.steer) };
        let (left, pace) = (self.left_to_next(pose), motion.twist.speed.abs());
        let run = self.ahead().iter().take_while(|station| station.gear == next.gear);
        let to = |station: &Station| station.distance - next.distance + left;
        let braking = 0.8 * limits.max_accel;
        let within = limits.max_speed * limits.max_speed / braking;
        let allowed = |station: &Station| {
            (station.speed * station.speed + 2.0 * braking * (to(station) - pace * limits.period).max(0.0))
                .sqrt()
        };
        let speed = run
            .clone()
            .take_while(|station| to(station) < within)
            .map(allowed)
            .fold(limits.stopping_speed(0.8 * open), f64::min);

        // The steering holds for a period, so it is set for the middle of that.
        let middle = pace * limits.period / 2.0;
        let (before, after) =
            run.clone().zip(run.skip(1)).find(|(_, after)| to(after) >= middle).unwrap_or((next, next));
        let share = if to(after) > to(before) {
            ((middle - to(before)) / (to(after) - to(before))).max(-1.0)
        } else {
            0.0
        };
        let curvature = libm::tan(before.steer + share * (after.steer - before.steer)) / car.wheelbase;
        let reference = next.pose.then(&Twist::new(1.0, curvature).arc(-left * next.gear));
        let settling = car.wheelbase.max(pace) * 0.8;
        let steer = libm::atan(
            (curvature + correction(reference.step_to(&pose), settling, next.gear)) * car.wheelbase,
        );
        let steer = steer.clamp(-car.max_steer, car.max_steer);
        let lag = ((steer - motion.twist.steer).abs() - car.steer_rate * limits.period) / ALIGNED;
        Twist::steered(speed * next.gear * (1.0 - lag).clamp(0.0, 1.0), steer)
    }
}

/// The square of the speed is linear between a profile's rows.
fn speed_at(route: &Route, distance: f64) -> f64 {
    let after =
        route.profile.partition_point(|row| row.distance < distance).clamp(1, route.profile.len() - 1);
    let [a, b] = [route.profile[after - 1], route.profile[after]];
    let share = ((distance - a.distance) / (b.distance - a.distance)).clamp(0.0, 1.0);
    (a.speed * a.speed + share * (b.speed * b.speed - a.speed * a.speed)).sqrt()
}
