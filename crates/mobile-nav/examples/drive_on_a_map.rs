//! Drives a robot across a map in the simulator, and prints why it does what it does.
//!
//!     cargo run -p mobile-nav --features files --example drive_on_a_map -- fixtures/warehouse.yaml fixtures/carrier.toml 2 2 20 12

use std::f64::consts::TAU;
use std::sync::Arc;

use mobile_nav::files::{read_live_map, read_robot};
use mobile_nav::{Controller, Navigator, Point, Pose, Rig, Sensor};
use wayfold_sim::{Scene, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [map, robot, x, y, to_x, to_y] = &arguments[..] else {
        return Err("give a map, a robot, and the x and y of the start and of the goal".into());
    };
    let map = Arc::new(read_live_map(map)?);
    let lidar = Sensor::lidar(Pose::default(), 720, TAU, 10.0)?.with_noise(0.01)?.with_rate(10.0)?;
    let rig = Rig::new(read_robot(robot)?, lidar, 0.05)?;
    let mut navigator = Navigator::on_map(rig.clone(), map.clone());

    // On a robot, the observations come from its drivers, and the commands go to its wheels.
    let mut scene = Scene::new(
        rig,
        Pose::new(x.parse()?, y.parse()?, 0.0),
        Some(Point::new(to_x.parse()?, to_y.parse()?)),
    );
    scene.map = Some(map);
    let (mut simulation, mut last_reason) = (Simulation::new(&scene), None);
    let status = loop {
        if let Some(status) = simulation.status() {
            break status;
        }
        let decision = navigator.step(&simulation.observation());
        if last_reason.replace(decision.reason) != Some(decision.reason) {
            println!("{:6.2} s  {}", simulation.state().time, decision.reason);
        }
        simulation.advance(&decision);
    };
    println!("{:6.2} s  {}", simulation.state().time, status.name());
    Ok(())
}
