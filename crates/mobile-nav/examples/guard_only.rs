//! Puts the guard, a collision monitor, behind a controller of your own. This one drives at a wall at full speed.
//!
//!     cargo run -p mobile-nav --example guard_only

use mobile_nav::{Controller, Decision, Guard, Observation, Obstacle, Point, Pose, Reason, Twist};
use wayfold_sim::{Scene, worlds};

struct FullAhead(Guard);

impl Controller for FullAhead {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        let wanted = Decision::new(Twist::new(2.0, 0.0), Reason::Other("full ahead"));
        self.0.pass(wanted, observation)
    }
}

fn main() {
    let mut scene = Scene::new(worlds::rover(worlds::lidar()), Pose::default(), None);
    scene.obstacles.push(Obstacle::rectangle(Point::new(6.0, -3.0), Point::new(6.2, 3.0)));
    scene.time_limit = 6.0;
    let episode = wayfold_sim::run(&scene, &mut FullAhead(Guard::new(scene.rig.clone())));
    for step in episode.steps.iter().step_by(10) {
        println!("{:.1} s: {:.2} m/s, {:.2} m from the wall", step.time, step.twist.speed, step.clearance);
    }
}
