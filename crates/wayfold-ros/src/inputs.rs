//! From messages to the navigator's observations, and what to say when they do not suffice.

use std::collections::VecDeque;
use std::sync::Arc;

use grid_planner::LiveField;
use nalgebra::Isometry3;
use wayfold_control::{Intent, Observation, Rig, Scan, Sensor, Twist};
use wayfold_formats::NodeSetup;
use wayfold_geom::{Pose, wrap};
use wayfold_msgs::{Odometry, PoseStamped, TFMessage};

use crate::clock::{SteadyClock, Tick};
use crate::job::{Failure, Problem};
use crate::sensors::{Mounted, SensorReading};
use crate::transforms::{Transforms, age_in_words, flattened, frame_name};

/// In seconds: odometry is carried on by its velocity for no longer than this.
const OLDEST_ODOMETRY: f64 = 0.25;
/// In seconds: how long the robot stays stopped after a malformed message or a jump of the clock.
const HELD: f64 = 1.0;
/// A sensor's rate is measured over so many messages, and no more of them wait for a step.
const QUEUED: usize = 5;

/// Something that has come in.
#[derive(Clone, Debug)]
pub enum Input {
    /// With the sensor's number in the setup.
    Reading(usize, SensorReading),
    /// From `odom`.
    Odometry(Box<Odometry>),
    /// With whether it is from `/tf_static`.
    Transforms(TFMessage, bool),
    /// The map with its masks, or why they cannot be used.
    Map(Result<Arc<LiveField>, String>),
    /// A message could not be decoded, for this reason.
    Malformed(String),
}

pub(crate) struct Inputs {
    pub setup: NodeSetup,
    pub clock: SteadyClock,
    /// Once every sensor is known.
    pub rig: Option<Rig>,
    pub map: Option<Result<Arc<LiveField>, String>>,
    /// A replay does not, since it is given its map beforehand.
    pub waits_for_map: bool,
    transforms: Transforms,
    odometry: Option<Box<Odometry>>,
    channels: Vec<Channel>,
    /// Why the robot is held, and until what steady time.
    held: Option<(String, f64)>,
}

#[derive(Default)]
struct Channel {
    queue: VecDeque<SensorReading>,
    /// With its number in the rig.
    mounted: Option<(Mounted, usize)>,
    /// The stamp of its latest message.
    heard: f64,
}

impl Inputs {
    pub fn new(setup: NodeSetup) -> Self {
        let channels = setup.sensors.iter().map(|_| Channel::default()).collect();
        Self {
            waits_for_map: setup.map_frame.is_some(),
            setup,
            clock: SteadyClock::default(),
            rig: None,
            map: None,
            transforms: Transforms::default(),
            odometry: None,
            channels,
            held: None,
        }
    }

    pub fn take(&mut self, input: Input) {
        match input {
            Input::Reading(number, reading) => {
                let channel = &mut self.channels[number];
                channel.heard = reading.header().stamp.seconds();
                channel.queue.push_back(reading);
                channel.queue.drain(..channel.queue.len().saturating_sub(QUEUED));
            }
            Input::Odometry(mut odometry) => {
                self.odometry.iter().for_each(|before| fill_in_twist(&mut odometry, before));
                self.odometry = Some(odometry);
            }
            Input::Transforms(message, is_static) => {
                for link in &message.transforms {
                    // Other frames may be anyone's. If one of them is needed, it is then missing or stale.
                    let is_ours = [self.odometry_frame(), &self.setup.base_frame]
                        .contains(&frame_name(&link.child_frame_id));
                    self.transforms
                        .add(link, is_static)
                        .err()
                        .filter(|_| is_ours)
                        .into_iter()
                        .for_each(|cause| self.hold(cause));
                }
            }
            Input::Map(map) => self.map = Some(map),
            Input::Malformed(cause) => self.hold(cause),
        }
    }

    fn hold(&mut self, cause: String) {
        self.held = Some((cause, self.clock.steady_now() + HELD));
    }

    /// Begins a step at the ROS time `now`. It fails if the clock has jumped.
    pub fn tick(&mut self, now: f64) -> Result<(), Failure> {
        match self.clock.tick(now, self.setup.period) {
            Tick::Steady => {}
            Tick::Stopped => self.hold("the clock has stopped".to_owned()),
            Tick::Jumped(seconds) => {
                let cause = format!("the clock jumped by {seconds:.1} s");
                self.transforms.forget_moving();
                self.channels.iter_mut().for_each(|channel| channel.queue.clear());
                self.odometry = None;
                self.hold(cause.clone());
                return Err(Problem::Other.because(cause));
            }
        }
        Ok(())
    }

    /// The frame that goals are in, once that is known.
    pub fn goal_frame(&self) -> &str {
        self.setup.map_frame.as_deref().unwrap_or(self.odometry_frame())
    }

    pub fn odometry_frame(&self) -> &str {
        self.odometry.as_ref().map_or("odom", |odometry| frame_name(&odometry.header.frame_id))
    }

    /// In the frame of the goals, by the present transforms. A pose with no frame is taken to be in it.
    pub fn placed(&self, message: &PoseStamped) -> Result<Pose, Failure> {
        let pose = message
            .pose
            .isometry()
            .ok_or_else(|| Problem::InvalidPath.because("a pose is not finite, or has no orientation"))?;
        let frame = Some(message.header.frame_id.as_str())
            .filter(|frame| !frame.is_empty())
            .unwrap_or(self.goal_frame());
        let frame = self.transforms.pose(frame, self.goal_frame(), self.clock.now());
        Ok(flattened(&(frame.map_err(|cause| Problem::Transform.because(cause))? * pose)))
    }

    /// What the robot knows now, or why it must not drive. It makes the rig as soon as it can.
    pub fn observe(&mut self, intent: Intent) -> Result<Observation<'static>, Failure> {
        if self.rig.is_none() {
            self.rig = Some(self.make_rig().map_err(|cause| Problem::Other.because(cause))?);
        }
        let (scans, now) = (self.scans(), self.clock.now());
        self.held.take_if(|(_, until)| self.clock.steady(now) > *until);
        if let Some(cause) = self
            .held
            .as_ref()
            .map(|(cause, _)| cause)
            .or(self.map.as_ref().and_then(|map| map.as_ref().err()))
        {
            return Err(Problem::Other.because(cause));
        }
        let (odometry, velocity) = self.motion().map_err(|cause| Problem::Other.because(cause))?;
        let origin = self.odometry_origin().map_err(|cause| Problem::Transform.because(cause))?;
        let observation = Observation::new(self.clock.steady(now), odometry, velocity, scans, intent);
        Ok(Observation { localised: origin.map(|origin| origin.then(&odometry)), ..observation })
    }

    /// An observation with no odometry, on which a navigator brakes.
    pub fn nothing_known(&self, intent: Intent) -> Observation<'static> {
        let (time, unknown) = (self.clock.steady_now(), Twist::new(f64::NAN, f64::NAN));
        Observation { odometry: None, ..Observation::new(time, Pose::default(), unknown, Vec::new(), intent) }
    }

    /// The topic whose latest message is the most overdue, and what is wrong with that message's stamp.
    pub fn most_overdue(&self) -> String {
        let age = |channel: &Channel| self.clock.now() - channel.heard;
        let overdue = |channel: &Channel| {
            age(channel).abs() * channel.mounted.as_ref().and_then(|(it, _)| it.sensor.rate()).unwrap_or(1.0)
        };
        let worst = self
            .channels
            .iter()
            .zip(&self.setup.sensors)
            .max_by(|a, b| overdue(a.0).total_cmp(&overdue(b.0)));
        worst.map_or(String::new(), |(channel, sensor)| {
            format!("{} is {}", sensor.topic, age_in_words(age(channel)))
        })
    }

    /// An error lists all that is still awaited.
    fn make_rig(&mut self) -> Result<Rig, String> {
        let described: Vec<_> = (0..self.channels.len()).map(|number| self.describe(number)).collect();
        let map = (self.waits_for_map && self.map.is_none()).then(|| "map".to_owned());
        let others = [self.motion().err(), self.odometry_origin().err(), map];
        let awaited = Vec::from_iter(
            described.iter().filter_map(|it| it.clone().err()).chain(others.into_iter().flatten()),
        );
        if !awaited.is_empty() {
            return Err(format!("waiting for: {}", awaited.join("; ")));
        }
        // A rig's first sensor must see ahead, and should be its best.
        let mut sensors: Vec<_> = described.into_iter().flatten().enumerate().collect();
        let rank = |(number, it): &(usize, Mounted)| {
            (self.setup.sensors[*number].message, wrap(it.sensor.mount().heading).abs() as u8)
        };
        sensors.sort_by_key(rank);
        let rig =
            self.setup.rig(sensors[0].1.sensor.clone(), sensors[1..].iter().map(|(_, it)| it.sensor.clone()));
        for (in_rig, (number, mounted)) in sensors.into_iter().enumerate() {
            self.channels[number].mounted = Some((mounted, in_rig));
        }
        rig.map_err(|error| format!("the sensors do not suit the robot: {error}"))
    }

    fn describe(&self, number: usize) -> Result<Mounted, String> {
        let (queue, sensor) = (&self.channels[number].queue, &self.setup.sensors[number]);
        let latest = queue.get(QUEUED - 1).ok_or_else(|| sensor.topic.clone())?;
        let stamps = Vec::from_iter(queue.iter().map(|reading| reading.header().stamp.seconds()));
        let mut gaps = Vec::from_iter(stamps.array_windows().map(|[before, after]| after - before));
        gaps.sort_by(f64::total_cmp);
        let rate = Some(1.0 / gaps[gaps.len() / 2])
            .filter(|rate| rate.is_finite() && *rate > 0.0)
            .ok_or("its stamps do not advance".to_owned());
        let mounted = rate.and_then(|rate| latest.describe(sensor, self.frame_of(latest)?, rate.min(1000.0)));
        mounted.map_err(|cause| format!("{} ({cause})", sensor.topic))
    }

    /// The pose of a message's frame at its time, from the floor under the reference point.
    fn frame_of(&self, reading: &SensorReading) -> Result<Isometry3<f64>, String> {
        let (header, base) = (reading.header(), &self.setup.base_frame);
        let pose_of = |frame: &str| self.transforms.pose(frame, base, header.stamp.seconds());
        let floor = pose_of("base_footprint").map_or(0.0, |floor| floor.translation.z);
        Ok(Isometry3::translation(0.0, 0.0, -floor) * pose_of(&header.frame_id)?)
    }

    fn scans(&mut self) -> Vec<Scan<'static>> {
        let mut scans = Vec::new();
        for number in 0..self.channels.len() {
            while let Some(reading) = self.channels[number].queue.pop_front() {
                match self.scan_of(number, &reading) {
                    Some((_, Err(cause))) => self.hold(format!(
                        "a message on {} cannot be used: {cause}",
                        self.setup.sensors[number].topic
                    )),
                    scan => scans.extend(scan.and_then(|(_, scan)| scan.ok())),
                }
            }
        }
        scans
    }

    /// A sensor and one of its messages as the navigator takes them, once the rig is known.
    pub fn scan_of(
        &self,
        number: usize,
        reading: &SensorReading,
    ) -> Option<(&Sensor, Result<Scan<'static>, String>)> {
        let ((mounted, in_rig), time) =
            (self.channels[number].mounted.as_ref()?, self.clock.steady(reading.header().stamp.seconds()));
        let scan = self
            .frame_of(reading)
            .and_then(|frame| reading.scan(&self.setup.sensors[number], mounted, &frame));
        Some((&mounted.sensor, scan.map(|scan| Scan { sensor: *in_rig, time, ..scan })))
    }

    /// The pose by odometry now, and the velocity.
    fn motion(&self) -> Result<(Pose, Twist), String> {
        let odometry = self.odometry.as_ref().ok_or_else(|| match self.rig {
            None => self.setup.odometry_topic.clone(),
            Some(_) => format!("nothing has come on {} since the clock jumped", self.setup.odometry_topic),
        })?;
        let (stamp, base, twist) =
            (odometry.header.stamp.seconds(), &self.setup.base_frame, &odometry.twist.twist);
        let age = self.clock.now() - stamp;
        if age.abs() > OLDEST_ODOMETRY {
            return Err(format!("{} is {}", self.setup.odometry_topic, age_in_words(age)));
        }
        let child = Some(odometry.child_frame_id.as_str()).filter(|frame| !frame.is_empty()).unwrap_or(base);
        let offset = self.transforms.pose(base, child, stamp)?;
        let velocity = Twist::new(twist.linear.x - twist.angular.z * offset.translation.y, twist.angular.z);
        let pose = odometry
            .pose
            .pose
            .isometry()
            .filter(|_| velocity.is_finite())
            .ok_or("odom holds a number that is not finite")?;
        Ok((flattened(&(pose * offset)).then(&velocity.arc(age)), velocity))
    }

    /// On the map; none without one.
    fn odometry_origin(&self) -> Result<Option<Pose>, String> {
        let origin = self
            .setup
            .map_frame
            .as_ref()
            .map(|map| self.transforms.pose(self.odometry_frame(), map, self.clock.now()));
        Ok(origin.transpose()?.map(|origin| flattened(&origin)))
    }
}

/// Some drivers give only the pose, and leave the twist at 0. The guard would then think that a stop takes no room.
fn fill_in_twist(odometry: &mut Odometry, before: &Odometry) {
    let elapsed = odometry.header.stamp.seconds() - before.header.stamp.seconds();
    let poses = before.pose.pose.isometry().zip(odometry.pose.pose.isometry());
    if let Some((from, to)) = poses.filter(|_| odometry.twist.twist == Default::default() && elapsed > 0.0) {
        let step = flattened(&from).step_to(&flattened(&to));
        odometry.twist.twist =
            wayfold_msgs::Twist::new(step.position.x / elapsed, wrap(step.heading) / elapsed);
    }
}
