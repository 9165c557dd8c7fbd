//! The node on a network: one control loop, which steps as soon as a scan comes.

mod actions;
mod environment;
mod graph;
mod log;
mod nav2;
mod publishers;
mod subscriptions;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use wayfold_control::Twist;
use wayfold_formats::{NodeMode, NodeSetup};

use crate::{Ending, Input, Job, Navigation, RosArgs, Ticket};
use actions::{Serve, Server};
use environment::Environment;
use graph::Graph;
use log::log;
use publishers::Publishers;
use subscriptions::{Event, Events};

/// In seconds of the wall clock: a simulated clock that stands for this long has stopped.
const CLOCK_STOPPED: f64 = 0.5;

/// The node hears its own diagnostics every second, so after this long without any message DDS is dead.
const DEAF: Duration = Duration::from_secs(3);
/// For DDS to send the last messages, which it does from another thread.
const LINGER: Duration = Duration::from_millis(200);

/// Why a node has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It was asked to, and has commanded a stop.
    Asked,
    /// Its DDS threads have ended, as RustDDS's do when the process is paused. Start it again.
    Deaf,
    /// It was not ready in the time that it was given. Discovery fails now and then, so start it again.
    NotReady,
}

/// Runs a node until `stop` is set and the robot is at rest, or until it must be started again. It prints each fault and each
/// goal's end on standard error. A signal that is delivered to one of its threads ends DDS, so block signals first.
pub fn run(setup: NodeSetup, args: &RosArgs, stop: &AtomicBool, ready_within: Duration) -> Result<Exit> {
    let environment = Environment::read(|name| std::env::var(name).ok())?;
    let is_stamped = setup.is_stamped.unwrap_or(environment.stamps_velocities());
    let mut graph = Graph::join(&environment, args, "")?;
    let mut maps = setup.map_frame.as_ref().map(|_| Graph::join(&environment, args, "_maps")).transpose()?;
    let events = subscriptions::subscribe(&mut graph, maps.as_mut(), &setup, is_stamped, args.use_sim_time)?;
    let publishers = Publishers::new(&mut graph, &setup, is_stamped, args.resolve("~"))?;
    let servers =
        if setup.mode == NodeMode::Guard { Vec::new() } else { start_servers(&mut graph, &environment)? };
    let kind = if is_stamped { "TwistStamped" } else { "Twist" };
    let (name, domain, topic) = (args.resolve("~"), environment.domain, args.resolve("cmd_vel"));
    log(format_args!("{name} is in domain {domain}, and sends {kind} on {topic}"));
    log(setup.summary());
    let clock = if args.use_sim_time { Clock::Simulated(None) } else { Clock::System };
    let exit = ControlLoop {
        navigation: Navigation::new(setup),
        publishers,
        servers,
        clock,
        last_ticket: 0,
        began: Instant::now(),
    }
    .run(&events, stop, ready_within);
    if exit != Exit::Asked {
        log(format_args!(
            "{}; joining the ROS graph again",
            if exit == Exit::Deaf { "DDS has stopped" } else { "still waiting" }
        ));
    }
    std::thread::sleep(LINGER);
    Ok(exit)
}

/// Nav2 changes its actions from release to release, and a client cannot read another release's.
fn start_servers(
    graph: &mut Graph<'_>,
    &Environment { mapping, ref release, .. }: &Environment,
) -> Result<Vec<Box<dyn Serve>>> {
    if release != "jazzy" {
        log(format_args!(
            "ROS_DISTRO is {release}, and the actions are Jazzy's, so they are not offered. Send goals on goal_pose"
        ));
        return Ok(Vec::new());
    }
    let starts = [
        Server::<nav2::NavigateToPose>::start,
        Server::<nav2::NavigateThroughPoses>::start,
        Server::<nav2::ComputePathToPose>::start,
        Server::<nav2::FollowPath>::start,
    ];
    starts.into_iter().map(|start| start(graph, mapping)).collect()
}

enum Clock {
    System,
    /// The latest time on `/clock`, and when by the wall clock it last changed.
    Simulated(Option<(f64, Instant)>),
}

impl Clock {
    /// The ROS time if there is one, and whether it has stopped.
    fn read(&self) -> Option<(f64, bool)> {
        match self {
            Self::System => Some((SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs_f64(), false)),
            Self::Simulated(latest) => {
                latest.map(|(time, changed)| (time, changed.elapsed().as_secs_f64() > CLOCK_STOPPED))
            }
        }
    }
}

struct ControlLoop {
    navigation: Navigation,
    publishers: Publishers,
    servers: Vec<Box<dyn Serve>>,
    clock: Clock,
    last_ticket: Ticket,
    began: Instant,
}

/// Even a panic must not leave the robot with its last command.
impl Drop for ControlLoop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let inputs = &self.navigation.inputs;
            self.publishers.command(Twist::STOP, &inputs.setup, inputs.clock.now());
            std::thread::sleep(LINGER);
        }
    }
}

impl ControlLoop {
    fn run(&mut self, events: &Events, stop: &AtomicBool, ready_within: Duration) -> Exit {
        let period = self.navigation.inputs.setup.period;
        let (mut stepped, mut has_news, mut heard) = (Instant::now(), false, Instant::now());
        loop {
            // Without an event, it wakes when a step is due by the wall clock.
            let wait = (period * if has_news { 0.06 } else { 1.16 } - stepped.elapsed().as_secs_f64())
                .max(period / 25.0);
            let first = events.recv_timeout(Duration::from_secs_f64(wait));
            heard = if first.is_ok() { Instant::now() } else { heard };
            match (
                heard.elapsed() > DEAF,
                self.navigation.navigator.is_none() && self.began.elapsed() > ready_within,
            ) {
                _ if stop.load(Ordering::Relaxed) => {}
                (true, _) => return Exit::Deaf,
                (_, true) => return Exit::NotReady,
                _ => {}
            }
            for event in first.into_iter().chain(events.try_iter().take(100)) {
                has_news |= self.take(event.unwrap_or_else(|cause| Event::Input(Input::Malformed(cause))));
            }
            let (time, is_late) = (self.clock.read(), stepped.elapsed().as_secs_f64() >= period);
            let is_due = |&(now, has_stopped): &(f64, bool)| {
                (has_stopped && is_late) || self.navigation.inputs.clock.is_due(now, period, has_news)
            };
            let now = time.filter(is_due).map(|(now, _)| now);
            if now.is_none() && (time.is_some() || !is_late) {
                continue;
            }
            (stepped, has_news) = (Instant::now(), false);
            let is_stopping = stop.load(Ordering::Relaxed);
            if !self.step(now, is_stopping) && is_stopping {
                return Exit::Asked;
            }
        }
    }

    /// True if the event calls for a step at once.
    fn take(&mut self, event: Event) -> bool {
        let is_urgent = matches!(event, Event::Input(Input::Reading(0, _)) | Event::Wish(_));
        match event {
            Event::Diagnostics => {}
            Event::Input(input) => self.navigation.take(input),
            Event::Wish(twist) => self.navigation.wish(Twist::new(twist.linear.x, twist.angular.z)),
            Event::Goal(pose) => {
                self.last_ticket += 1;
                self.navigation.begin(self.last_ticket, Job::Navigate(vec![pose]));
            }
            Event::Clock(time) if self.clock.read().is_some_and(|(old, _)| old == time) => {}
            Event::Clock(time) => self.clock = Clock::Simulated(Some((time, Instant::now()))),
        }
        is_urgent
    }

    /// The command goes out first. True if there was one.
    fn step(&mut self, now: Option<f64>, is_stopping: bool) -> bool {
        let Self { navigation, publishers, servers, last_ticket, .. } = self;
        if is_stopping {
            navigation.shut_down();
        }
        let command = now.and_then(|now| {
            navigation
                .step(now)
                .inspect(|&command| publishers.command(command, &navigation.inputs.setup, now))
        });
        servers.iter_mut().for_each(|server| server.poll(navigation, last_ticket));
        for (ticket, ending) in navigation.take_endings() {
            servers.iter_mut().for_each(|server| server.finish(ticket, &ending));
            match ending {
                Ending::Arrived => log(format_args!("goal {ticket}: reached")),
                Ending::Cancelled => log(format_args!("goal {ticket}: cancelled")),
                Ending::Failed(failure) => log(format_args!("goal {ticket}: {}", failure.cause)),
                Ending::Planned(..) => {}
            }
        }
        navigation.take_notices().iter().for_each(log);
        if let Some((ticket, progress)) = publishers
            .show(navigation, self.began.elapsed().as_secs_f64())
            .then(|| navigation.progress())
            .flatten()
        {
            servers.iter().for_each(|server| server.feed_back(ticket, &progress));
        }
        command.is_some()
    }
}
