//! `wayfold fleet --broker`: joins a master control to MQTT, the journal and the console.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use serde::Deserialize;
use serde_json::Value;

use super::journal::Journal;
use super::mqtt::{Mqtt, MqttArgs, News};
use crate::cli::console;
use crate::cli::map_args::map_id;
use crate::fleet::master::{Event, Master, Protocol, Settings};
use crate::fleet::{Fleet, Task};

/// How often timers are looked at when nothing arrives.
const TICK: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(next_help_heading = "Real vehicles, by VDA 5050")]
pub struct BrokerArgs {
    /// Be the master control, through this MQTT broker: mqtt://HOST[:PORT], or mqtts:// for TLS
    #[arg(long, value_name = "URL", conflicts_with = "outputs")]
    broker: Option<String>,
    /// The version of VDA 5050
    #[arg(long, value_enum, value_name = "VERSION", default_value = "2.1", requires = "broker")]
    order_version: Version,
    /// Of each vehicle that names none; its name is its serial number
    #[arg(long, value_name = "NAME", requires = "broker")]
    manufacturer: Option<String>,
    /// The vehicles' name for the map [default: the scene's file name without its extension]
    #[arg(long, value_name = "ID", requires = "broker")]
    map_id: Option<String>,
    /// The first levels of each topic [default: uagv/v2, or vda5050/v3]
    #[arg(long, value_name = "LEVELS", requires = "broker", value_parser = topic_prefix)]
    topic_prefix: Option<String>,
    /// A parameter of every pick and drop, as in loadType=EPAL; repeat it for several
    #[arg(long, value_name = "KEY=VALUE", requires = "broker", value_parser = parameter)]
    action_parameter: Vec<(String, Value)>,
    /// Where the tasks are kept for a restart [default: the scene's name, ending in .journal]
    #[arg(long, value_name = "FILE", requires = "broker")]
    journal: Option<PathBuf>,
    /// Take more tasks from standard input until it ends, each a line like {"from": "rack1", "to": "dock2"}
    #[arg(long, requires = "broker")]
    listen: bool,
    #[command(flatten)]
    mqtt: MqttArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Version {
    #[value(name = "2.0", alias = "2.0.0")]
    V2_0,
    #[value(name = "2.1", alias = "2.1.0")]
    V2_1,
    #[value(name = "3.0", alias = "3.0.0", alias = "3")]
    V3_0,
}

enum Input {
    Broker(News),
    Line(String),
    End,
}

impl BrokerArgs {
    pub fn is_wanted(&self) -> bool {
        self.broker.is_some()
    }

    fn settings(&self, fleet: &Fleet, scene: &Path) -> Result<Settings> {
        if let (None, Some(vehicle)) =
            (&self.manufacturer, fleet.scene().vehicles.iter().find(|it| it.manufacturer.is_none()))
        {
            bail!(
                "{}: the vehicle {:?} has no `manufacturer`; give it one, or use --manufacturer NAME",
                scene.display(),
                vehicle.name
            );
        }
        let protocol = match self.order_version {
            Version::V2_0 => Protocol::V2_0,
            Version::V2_1 => Protocol::V2_1,
            Version::V3_0 => Protocol::V3_0,
        };
        Ok(Settings {
            protocol,
            topic_prefix: self.topic_prefix.clone().unwrap_or_else(|| protocol.topic_prefix().to_owned()),
            manufacturer: self.manufacturer.clone().unwrap_or_default(),
            map_id: self.map_id.clone().unwrap_or_else(|| map_id(scene)),
            action_parameters: self.action_parameter.clone(),
        })
    }
}

pub fn run(args: &BrokerArgs, fleet: &Fleet, scene: &Path, is_json: bool) -> Result<ExitCode> {
    let (settings, url) = (args.settings(fleet, scene)?, args.broker.as_deref().unwrap_or_default());
    let (begun, clock, (sender, inputs)) = (SystemTime::now(), Instant::now(), channel());
    let path = args.journal.clone().unwrap_or_else(|| scene.with_extension("journal"));
    let (mut journal, ledger, mut events) = Journal::open(&path, fleet, begun)?;
    let mut master =
        Master::new(fleet, settings, ledger, begun).with_context(|| scene.display().to_string())?;
    let from_broker = sender.clone();
    let mqtt = Mqtt::connect(url, &args.mqtt, move |news| from_broker.send(Input::Broker(news)).is_ok())?;
    if args.listen {
        listen(sender)
    } else {
        master.close()
    }
    while !master.is_done() {
        for input in inputs.recv_timeout(TICK).into_iter().chain(inputs.try_iter().take(1000)) {
            let time = clock.elapsed().as_secs_f64();
            match input {
                Input::Broker(News::Message(topic, payload)) => master.receive(&topic, &payload, time),
                Input::Broker(News::Connected) => {
                    mqtt.subscribe(master.topics());
                    master.set_connected(true, time);
                    events.push(Event::Notice { text: format!("Connected to {url}") });
                }
                Input::Broker(News::Lost(cause)) => {
                    master.set_connected(false, time);
                    events.push(Event::Notice {
                        text: format!("The broker is lost ({cause}); nothing is released until it is back"),
                    });
                }
                Input::Line(line) => {
                    let refusal = task(fleet, &line).and_then(|task| Ok(master.submit(task)?)).err();
                    events.extend(
                        refusal.map(|error| Event::Notice { text: format!("A task is refused: {error}") }),
                    );
                }
                Input::End => master.close(),
            }
        }
        let output = master.poll(clock.elapsed().as_secs_f64());
        events.extend(output.events);
        journal.append(&events)?;
        output.messages.into_iter().for_each(|(topic, payload)| mqtt.publish(topic, payload));
        console::print(|stdout| {
            events
                .drain(..)
                .try_for_each(|it| writeln!(stdout, "{}", if is_json { it.json() } else { it.to_string() }))
        })?;
    }
    journal.remove().map(|()| if master.is_short_of_goals() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn listen(sender: Sender<Input>) {
    std::thread::spawn(move || {
        let lines = std::io::stdin()
            .lock()
            .split(b'\n')
            .map_while(Result::ok)
            .map(|it| String::from_utf8_lossy(&it).into_owned());
        lines
            .filter(|it| !it.trim().is_empty())
            .map(Input::Line)
            .chain([Input::End])
            .try_for_each(|it| sender.send(it))
            .ok()
    });
}

fn task(fleet: &Fleet, line: &str) -> Result<Task> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Named {
        from: String,
        to: String,
    }
    let Named { from, to } = serde_json::from_str(line.trim_start_matches('\u{feff}'))?;
    let station =
        |name: String| fleet.station(name.trim()).with_context(|| format!("there is no station {name:?}"));
    Ok(Task { from: station(from)?, to: station(to)? })
}

/// A value that is JSON, such as a number, is sent as that. Any other is text.
fn parameter(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').filter(|it| !it.0.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn topic_prefix(text: &str) -> Result<String, &'static str> {
    let is_sound = !text.is_empty() && !text.contains(['+', '#']);
    is_sound.then(|| text.trim_end_matches('/').to_owned()).ok_or("it may not be empty, nor have + or #")
}
