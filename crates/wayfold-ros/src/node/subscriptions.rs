//! All that a node reads, as one stream of events.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::Result;
use ros2_client::qos::History;
use wayfold_formats::{NodeMode, NodeSetup, SensorMessage};
use wayfold_msgs::{Clock, DiagnosticArray, PoseStamped, Twist, TwistStamped};

use super::graph::{Graph, LATCHED, RELIABLE, STREAM};
use super::log::log;
use crate::maps::{FILTER_INFOS, Layer, Layers, Role};
use crate::{Input, SensorReading};

/// When so many events wait, DDS drops the oldest messages.
const QUEUED: usize = 64;

pub(super) enum Event {
    Input(Input),
    Goal(PoseStamped),
    Wish(Twist),
    /// Anyone's, this node's included. They show that DDS still works.
    Diagnostics,
    /// In seconds.
    Clock(f64),
}

pub(super) type Events = Receiver<Result<Event, String>>;

/// `maps` is another node, since a large map would hold up the scans of its own DDS participant.
pub(super) fn subscribe(
    graph: &mut Graph<'_>,
    maps: Option<&mut Graph<'_>>,
    setup: &NodeSetup,
    is_stamped: bool,
    use_sim_time: bool,
) -> Result<Events> {
    let (sender, events) = sync_channel(QUEUED);
    for (number, sensor) in setup.sensors.iter().enumerate() {
        let (name, qos) = (&sensor.topic, STREAM.history(History::KeepLast { depth: 2 }));
        let event = move |reading| Event::Input(Input::Reading(number, reading));
        match sensor.message {
            SensorMessage::LaserScan => {
                graph.subscribe(name, qos, &sender, move |it| event(SensorReading::Laser(it)))?
            }
            SensorMessage::PointCloud => {
                graph.subscribe(name, qos, &sender, move |it| event(SensorReading::Cloud(it)))?
            }
            SensorMessage::Range => {
                graph.subscribe(name, qos, &sender, move |it| event(SensorReading::Range(it)))?
            }
        }
    }
    graph.subscribe("/diagnostics", STREAM, &sender, |_: DiagnosticArray| Event::Diagnostics)?;
    graph.subscribe(&setup.odometry_topic, STREAM, &sender, |it| {
        Event::Input(Input::Odometry(Box::new(it)))
    })?;
    graph.subscribe("/tf", STREAM, &sender, |it| Event::Input(Input::Transforms(it, false)))?;
    graph.subscribe("/tf_static", LATCHED, &sender, |it| Event::Input(Input::Transforms(it, true)))?;
    if use_sim_time {
        graph.subscribe("/clock", STREAM, &sender, |it: Clock| Event::Clock(it.clock.seconds()))?;
    }
    if setup.mode != NodeMode::Guard {
        graph.subscribe("goal_pose", RELIABLE, &sender, Event::Goal)?;
    }
    match (setup.mode, if setup.mode == NodeMode::Guard { "cmd_vel_in" } else { "cmd_vel_teleop" }) {
        (NodeMode::Fuzzy, _) => {}
        (_, name) if is_stamped => {
            graph.subscribe(name, STREAM, &sender, |it: TwistStamped| Event::Wish(it.twist))?
        }
        (_, name) => graph.subscribe(name, STREAM, &sender, Event::Wish)?,
    }
    graph.listen();
    maps.into_iter().try_for_each(|maps| build_maps(maps, setup.clone(), sender.clone()))?;
    Ok(events)
}

/// On a thread of its own, so that the robot drives on while a map is built.
fn build_maps(
    graph: &mut Graph<'_>,
    setup: NodeSetup,
    events: SyncSender<Result<Event, String>>,
) -> Result<()> {
    let ((sender, arrivals), qos) = (sync_channel(0), LATCHED.history(History::KeepLast { depth: 1 }));
    for role in Role::ALL {
        graph.subscribe(role.topic(), qos.clone(), &sender, move |grid| Layer::Grid(role, grid))?;
    }
    FILTER_INFOS.into_iter().try_for_each(|name| graph.subscribe(name, LATCHED, &sender, Layer::Info))?;
    graph.listen();
    std::thread::spawn(move || {
        let (mut layers, mut said) = (Layers::waiting_for_masks(), String::new());
        for layer in arrivals {
            let added = layer.map(|layer| layers.add(layer));
            let Some(map) = added.map_or_else(|cause| Some(Err(cause)), |()| layers.build(&setup)) else {
                continue;
            };
            let summary = Some(layers.summary()).filter(|summary| map.is_ok() && *summary != said);
            if events.send(Ok(Event::Input(Input::Map(map)))).is_err() {
                break;
            }
            if let Some(summary) = summary {
                log(&summary);
                said = summary;
            }
        }
    });
    Ok(())
}
