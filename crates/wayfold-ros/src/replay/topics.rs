//! Which of a bag's messages are a node's inputs.

use wayfold_formats::{NodeSetup, SensorMessage};
use wayfold_msgs::{BagError, Clock, Message, PoseStamped, Record, Twist, TwistStamped};

use crate::maps::{FILTER_INFOS, Layer, Role};
use crate::{Input, RosArgs, SensorReading};

pub(super) enum Recorded {
    Input(Input),
    Layer(Box<Layer>),
    Goal(PoseStamped),
    /// What the robot was told at the time.
    Command(Twist),
    Clock(f64),
}

/// None if the node would not have read it.
pub(super) fn recorded(
    record: &Record,
    setup: &NodeSetup,
    args: &RosArgs,
) -> Option<Result<Recorded, BagError>> {
    fn read<M: Message>(
        record: &Record,
        wrap: impl FnOnce(M) -> Recorded,
    ) -> Option<Result<Recorded, BagError>> {
        record.is::<M>().then(|| record.decode().map(wrap))
    }
    let is_on = |name: &str| *record.topic == args.resolve(name);
    if let Some(number) = setup.sensors.iter().position(|sensor| is_on(&sensor.topic)) {
        let reading = |reading| Recorded::Input(Input::Reading(number, reading));
        return match setup.sensors[number].message {
            SensorMessage::LaserScan => read(record, |it| reading(SensorReading::Laser(it))),
            SensorMessage::PointCloud => read(record, |it| reading(SensorReading::Cloud(it))),
            SensorMessage::Range => read(record, |it| reading(SensorReading::Range(it))),
        };
    }
    match () {
        () if is_on(&setup.odometry_topic) => {
            read(record, |it| Recorded::Input(Input::Odometry(Box::new(it))))
        }
        () if is_on("/tf") || is_on("/tf_static") => {
            read(record, |it| Recorded::Input(Input::Transforms(it, is_on("/tf_static"))))
        }
        () if is_on("cmd_vel") => read(record, Recorded::Command)
            .or_else(|| read(record, |it: TwistStamped| Recorded::Command(it.twist))),
        () if is_on("/clock") => read(record, |it: Clock| Recorded::Clock(it.clock.seconds())),
        () if is_on("goal_pose") => read(record, Recorded::Goal),
        () if FILTER_INFOS.into_iter().any(is_on) => {
            read(record, |it| Recorded::Layer(Box::new(Layer::Info(it))))
        }
        () => Role::ALL
            .into_iter()
            .find(|role| is_on(role.topic()))
            .and_then(|role| read(record, |it| Recorded::Layer(Box::new(Layer::Grid(role, it))))),
    }
}
