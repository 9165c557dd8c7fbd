//! The master control, with vehicles that follow VDA 5050 and a broker that is a list.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use wayfold::fleet::master::{Event, Ledger, Master, Protocol, Settings};
use wayfold::fleet::{Fleet, Options, read_fleet_scenes};
use wayfold::{MapOptions, Source};

use crate::{list, number};

static FLEET: LazyLock<Fleet> = LazyLock::new(|| {
    let scene = Source::from_bytes("fleet.toml", include_str!("../../../src/cli/example/fleet.toml"));
    Fleet::new(read_fleet_scenes(scene, &MapOptions::default(), None).unwrap().remove(0), Options::default())
        .unwrap()
});

/// It takes a step to get to a node, and another to do an action there.
#[derive(Default)]
struct Vehicle {
    name: String,
    order: (String, u64),
    at: Value,
    ahead: Vec<Value>,
    actions: Vec<(Value, bool)>,
    request: Value,
    is_silent: bool,
    /// It has a fatal error, and does not move.
    is_broken: bool,
}

impl Vehicle {
    fn take(&mut self, order: &Value) {
        let (id, nodes) = (
            (order["orderId"].as_str().unwrap().to_owned(), order["orderUpdateId"].as_u64().unwrap()),
            list(&order["nodes"]),
        );
        assert_eq!(list(&order["edges"]).len() + 1, nodes.len());
        if id.0 != self.order.0 {
            assert!(self.ahead.is_empty() && self.actions.iter().all(|it| it.1), "a new order came too soon");
            assert!(distance(&self.at, &nodes[0]) < 0.01);
            (self.at, self.actions) = (
                nodes[0].clone(),
                Vec::from_iter(list(&nodes[0]["actions"]).iter().map(|it| (it["actionId"].clone(), false))),
            );
        } else if id.1 <= self.order.1 {
            return;
        }
        self.ahead.retain(|it| it["released"] == true);
        let end = self.ahead.last().unwrap_or(&self.at);
        assert_eq!(
            (&end["nodeId"], &end["sequenceId"]),
            (&nodes[0]["nodeId"], &nodes[0]["sequenceId"]),
            "the update does not stitch"
        );
        self.ahead.extend_from_slice(&nodes[1..]);
        self.order = id;
    }

    /// Returns the id of an action that it finishes.
    fn step(&mut self) -> Option<Value> {
        if let Some(action) = self.actions.iter_mut().find(|it| !it.1) {
            action.1 = true;
            return Some(action.0.clone());
        } else if self.ahead.first()?["released"] == true {
            self.at = self.ahead.remove(0);
            self.actions.extend(list(&self.at["actions"]).iter().map(|it| (it["actionId"].clone(), false)));
        }
        None
    }

    fn state(&self, protocol: Protocol) -> Vec<u8> {
        let action = |(id, is_done): &(Value, bool)| json!({ "actionId": id, "actionStatus": if *is_done { "FINISHED" } else { "RUNNING" } });
        let [position, localized] = if protocol == Protocol::V3_0 {
            ["mobileRobotPosition", "localized"]
        } else {
            ["agvPosition", "positionInitialized"]
        };
        let mut state = json!({
            "orderId": self.order.0, "orderUpdateId": self.order.1, "lastNodeId": self.at["nodeId"], "lastNodeSequenceId": self.at["sequenceId"],
            "nodeStates": self.ahead, "actionStates": Vec::from_iter(self.actions.iter().map(action)), "instantActionStates": [self.request],
            "driving": false, "operatingMode": "AUTOMATIC", position: self.at["nodePosition"],
        });
        state[position][localized] = true.into();
        state["errors"] = self
            .is_broken
            .then(|| json!({ "errorType": "drive", "errorLevel": "FATAL" }))
            .into_iter()
            .collect();
        state.to_string().into_bytes()
    }

    fn held(&self) -> impl Iterator<Item = &Value> {
        self.ahead.iter().filter(|it| it["released"] == true).chain([&self.at])
    }
}

fn distance(a: &Value, b: &Value) -> f64 {
    let [x, y] = ["x", "y"].map(|it| number(&a["nodePosition"][it]) - number(&b["nodePosition"][it]));
    x.hypot(y)
}

struct Plant {
    master: Master<'static>,
    protocol: Protocol,
    vehicles: Vec<Vehicle>,
    journal: String,
    notices: String,
    finished: Vec<Value>,
    /// How many orders have been sent.
    orders: usize,
    tick: u32,
    /// For the messages that are lost.
    random: u64,
}

fn master(protocol: Protocol, ledger: Ledger, tick: u32) -> Master<'static> {
    let (topic_prefix, manufacturer, map_id) = (protocol.topic_prefix().into(), "acme".into(), "hall".into());
    let settings = Settings { protocol, topic_prefix, manufacturer, map_id, action_parameters: Vec::new() };
    let mut master =
        Master::new(&FLEET, settings, ledger, SystemTime::UNIX_EPOCH + Duration::from_secs(tick.into()))
            .unwrap();
    master.set_connected(true, f64::from(tick));
    master.close();
    master
}

impl Plant {
    fn new(protocol: Protocol) -> Self {
        let vehicle = |it: &wayfold::fleet::SceneVehicle| {
            let place = json!({ "x": it.start.position.x, "y": it.start.position.y, "theta": it.start.heading, "mapId": "hall" });
            Vehicle {
                name: it.name.clone(),
                at: json!({ "nodeId": "", "sequenceId": 0, "nodePosition": place }),
                ..Vehicle::default()
            }
        };
        let (ledger, events) = Ledger::begin(&FLEET, SystemTime::UNIX_EPOCH);
        let (vehicles, journal) = (
            FLEET.scene().vehicles.iter().map(vehicle).collect(),
            events.iter().map(|it| it.json() + "\n").collect(),
        );
        Self {
            master: master(protocol, ledger, 0),
            protocol,
            vehicles,
            journal,
            notices: String::new(),
            finished: Vec::new(),
            orders: 0,
            tick: 0,
            random: 1,
        }
    }

    fn restart(&mut self) {
        self.master = master(self.protocol, Ledger::read(&FLEET, &self.journal).unwrap(), self.tick);
    }

    /// A second, in which a fifth of the messages are lost.
    fn step(&mut self) {
        self.tick += 1;
        let (time, random) = (f64::from(self.tick), &mut self.random);
        let mut arrives = || {
            *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            !(*random >> 40).is_multiple_of(5)
        };
        let output = self.master.poll(time);
        for event in output.events {
            match event {
                Event::Notice { text } => self.notices += &(text + "\n"),
                event => self.journal += &(event.json() + "\n"),
            }
        }
        for (topic, payload) in output.messages {
            let message: Value = serde_json::from_str(&payload).unwrap();
            let vehicle = self.vehicles.iter_mut().find(|it| message["serialNumber"] == it.name).unwrap();
            self.orders += usize::from(topic.ends_with("/order"));
            match arrives() && !vehicle.is_silent {
                true if topic.ends_with("/order") => vehicle.take(&message),
                true if message["actions"][0]["actionType"] == "cancelOrder" => vehicle.ahead.clear(),
                true => vehicle.request = message["actions"][0].clone(),
                false => {}
            }
        }
        for vehicle in self.vehicles.iter_mut().filter(|it| !it.is_silent) {
            self.finished.extend((!vehicle.is_broken).then(|| vehicle.step()).flatten());
            if arrives() {
                let topic = format!("{}/acme/{}/state", self.protocol.topic_prefix(), vehicle.name);
                self.master.receive(&topic, &vehicle.state(self.protocol), time);
            }
        }
        for (i, a) in self.vehicles.iter().enumerate() {
            let is_apart =
                |b: &Vehicle| a.held().all(|own| b.held().all(|other| distance(own, other) > 0.649));
            assert!(self.vehicles[..i].iter().all(is_apart), "{} was given the floor of another", a.name);
        }
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    /// Each load must have been picked up and dropped once.
    #[track_caller]
    fn finish(mut self) -> String {
        while !self.master.is_done() {
            assert!(self.tick < 3000, "{}", self.notices);
            self.step();
        }
        assert!((1..self.finished.len()).all(|i| !self.finished[..i].contains(&self.finished[i])));
        assert_eq!(self.finished.len(), 24);
        self.notices
    }
}

#[test]
fn a_shift_is_finished_in_each_version_though_messages_are_lost() {
    for protocol in [Protocol::V2_0, Protocol::V2_1, Protocol::V3_0] {
        assert!(!Plant::new(protocol).finish().contains("nothing is released"));
    }
}

#[test]
fn restarts_neither_repeat_nor_forget_a_task() {
    let mut plant = Plant::new(Protocol::V2_1);
    for ticks in [9, 23, 31, 2, 40, 37, 29] {
        plant.run(ticks);
        plant.restart();
    }
    assert!(plant.finish().contains("has not come to the end of its base"));
}

#[test]
fn nothing_is_released_until_every_vehicle_has_answered() {
    for is_restart in [false, true] {
        let mut plant = Plant::new(Protocol::V3_0);
        plant.run(25);
        if is_restart {
            plant.restart()
        } else {
            plant.master.set_connected(true, 25.0)
        }
        plant.vehicles[2].is_silent = true;
        let orders = plant.orders;
        plant.run(50);
        assert_eq!(plant.orders, orders);
        plant.vehicles[2].is_silent = false;
        assert!(plant.finish().contains("has not answered a stateRequest"));
    }
}

#[test]
fn one_that_is_offline_is_routed_round_until_it_is_back() {
    let mut plant = Plant::new(Protocol::V2_1);
    plant.run(8);
    for (state, ticks) in [("CONNECTIONBROKEN", 200), ("ONLINE", 0)] {
        plant.vehicles[0].is_silent = ticks > 0;
        plant.master.receive(
            "uagv/v2/acme/v1/connection",
            json!({ "connectionState": state }).to_string().as_bytes(),
            plant.tick.into(),
        );
        plant.run(ticks);
    }
    assert!(plant.finished.len() >= 4);
    assert!(plant.finish().contains("\"v1\" is offline; it is routed round"));
}

#[test]
fn one_that_stands_beside_its_lane_is_an_obstacle_until_it_is_put_back() {
    let mut plant = Plant::new(Protocol::V2_1);
    plant.run(30);
    let own = plant.vehicles[1].at.clone();
    let (place, heading) = (&mut plant.vehicles[1].at["nodePosition"], number(&own["nodePosition"]["theta"]));
    (place["x"], place["y"]) = (
        (number(&place["x"]) - 0.15 * heading.sin()).into(),
        (number(&place["y"]) + 0.15 * heading.cos()).into(),
    );
    plant.vehicles[1].is_broken = true;
    plant.run(150);
    assert!(
        plant.notices.contains("more than its margin off the floor")
            && plant.notices.contains("\"v2\" stands off its lanes"),
        "{}",
        plant.notices
    );
    (plant.vehicles[1].at, plant.vehicles[1].is_broken) = (own, false);
    plant.restart();
    plant.finish();
}

#[test]
fn after_a_restart_the_order_of_a_broken_vehicle_is_cancelled_and_the_rest_go_on() {
    let mut plant = Plant::new(Protocol::V3_0);
    plant.run(8);
    let broken = plant.vehicles.iter().position(|it| it.held().count() > 2).unwrap();
    plant.vehicles[broken].is_broken = true;
    plant.restart();
    plant.run(200);
    assert!(plant.vehicles[broken].ahead.is_empty() && plant.finished.len() >= 4, "{}", plant.notices);
    plant.vehicles[broken].is_broken = false;
    plant.finish();
}

#[test]
fn a_journal_of_other_tasks_is_refused() {
    let journal = Plant::new(Protocol::V2_1).journal;
    let error = |text: &str| Ledger::read(&FLEET, text).unwrap_err().to_string();
    assert_eq!(error(&journal.replacen("dock1", "dock2", 1)), "line 2: it does not have the scene's task 1");
    assert!(
        error(&journal.replace("\"version\":1", "\"version\":2")).starts_with("line 1: its version is 2")
    );
}
