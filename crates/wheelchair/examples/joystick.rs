//! Shared control: the rider holds the joystick straight ahead, and the chair steers just enough to miss a door's frame.
//!
//!     cargo run -p wheelchair --example joystick

use wayfold_sim::{Scene, Simulation, worlds};
use wheelchair::{Controller, Intent, Observation, Obstacle, Point, Pose, Wheelchair};

fn main() {
    let mut scene = Scene::new(worlds::chair(worlds::ring()), Pose::default(), None);
    // The door is 0.9 m wide, and its middle is 0.2 m to the left of the chair's line.
    for [from, to] in [[-4.0, -0.25], [0.65, 4.0]] {
        scene.obstacles.push(Obstacle::rectangle(Point::new(3.0, from), Point::new(3.1, to)));
    }
    let (mut chair, mut simulation) = (Wheelchair::new(scene.rig.clone()), Simulation::new(&scene));
    for period in 0..200 {
        let intent = Intent::Joystick { forward: 0.7, turn: 0.0 };
        let decision = chair.step(&Observation { intent, ..simulation.observation() });
        if period % 20 == 0 {
            let at = simulation.state().pose.position;
            println!("at {:.2}, {:.2}: {}", at.x, at.y, decision.reason);
        }
        simulation.advance(&decision);
    }
}
