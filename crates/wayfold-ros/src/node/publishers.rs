//! All that a node publishes. A message that cannot be sent is dropped, since a newer one follows.

use anyhow::Result;
use ros2_client::Publisher;
use ros2_client::qos::History;
use wayfold_formats::NodeSetup;
use wayfold_msgs::{
    AckermannDrive, AckermannDriveStamped, DiagnosticArray, Header, MarkerArray, OccupancyGrid, Path, Twist,
    TwistStamped,
};

use super::graph::{Graph, LATCHED, RELIABLE};
use super::log::log;
use crate::{Level, Navigation, Status};

/// In seconds: between the messages that are for people, and between diagnostics that do not change.
const SHOWN_EVERY: f64 = 0.25;
const REPEATED_EVERY: f64 = 1.0;

enum Velocity {
    Plain(Publisher<Twist>),
    Stamped(Publisher<TwistStamped>),
}

pub(super) struct Publishers {
    velocity: Velocity,
    ackermann: Option<Publisher<AckermannDriveStamped>>,
    plan: Publisher<Path>,
    occupancy: Publisher<OccupancyGrid>,
    movers: Publisher<MarkerArray>,
    diagnostics: Publisher<DiagnosticArray>,
    node: String,
    /// The status that was last published, and when, by the wall clock.
    status: Option<Status>,
    reported_at: f64,
    /// When the rest was, by the robot's clock. A simulation may run far ahead of the wall clock.
    shown_at: f64,
}

impl Publishers {
    pub fn new(graph: &mut Graph<'_>, setup: &NodeSetup, is_stamped: bool, node: String) -> Result<Self> {
        let (latest, latched) = (
            RELIABLE.history(History::KeepLast { depth: 1 }),
            LATCHED.history(History::KeepLast { depth: 1 }),
        );
        Ok(Self {
            velocity: match is_stamped {
                true => Velocity::Stamped(graph.publisher("cmd_vel", latest.clone())?),
                false => Velocity::Plain(graph.publisher("cmd_vel", latest.clone())?),
            },
            ackermann: setup
                .robot
                .car()
                .map(|_| graph.publisher("ackermann_cmd", latest.clone()))
                .transpose()?,
            plan: graph.publisher("plan", latest.clone())?,
            occupancy: graph.publisher("local_costmap/costmap", latched)?,
            movers: graph.publisher("movers", latest)?,
            diagnostics: graph.publisher("/diagnostics", RELIABLE)?,
            node,
            status: None,
            reported_at: f64::MIN,
            shown_at: f64::MIN,
        })
    }

    pub fn command(&self, command: wayfold_control::Twist, setup: &NodeSetup, now: f64) {
        let (twist, header) =
            (Twist::new(command.speed, command.turn_rate), Header::new(now, &setup.base_frame));
        match &self.velocity {
            Velocity::Plain(publisher) => _ = publisher.publish(twist),
            Velocity::Stamped(publisher) => {
                _ = publisher.publish(TwistStamped { header: header.clone(), twist })
            }
        }
        if let Some(publisher) = &self.ackermann {
            let (steering_angle, speed) =
                (setup.robot.wheel_angle(command.steer) as f32, command.speed as f32);
            let _ = publisher.publish(AckermannDriveStamped {
                header,
                drive: AckermannDrive { steering_angle, speed, ..AckermannDrive::default() },
            });
        }
    }

    /// Publishes what is due. A status that needs attention is printed too. True if the messages for people were due.
    pub fn show(&mut self, navigation: &Navigation, wall: f64) -> bool {
        let (status, old) = (navigation.status(), self.status.replace(navigation.status().clone()));
        let is_news = old.as_ref() != Some(status);
        let has_recovered =
            old.is_none_or(|old| old.level == Level::Error || old.message.starts_with("waiting for:"));
        if is_news && (status.level == Level::Error || has_recovered) {
            log(&status.message);
        }
        if is_news || wall >= self.reported_at + REPEATED_EVERY {
            self.reported_at = wall;
            let _ = self.diagnostics.publish(navigation.diagnostics_message(&self.node));
        }
        let now = navigation.inputs.clock.steady_now();
        let is_due = now >= self.shown_at + SHOWN_EVERY;
        if is_due {
            self.shown_at = now;
            let _ = (
                self.plan.publish(navigation.plan_message()),
                self.movers.publish(navigation.movers_message()),
            );
            navigation.occupancy_message().into_iter().for_each(|grid| _ = self.occupancy.publish(grid));
        }
        is_due
    }
}
