//! The chair drives itself among posts on its sonars, and shows how its network weighs the three behaviours.
//!
//!     cargo run -p wheelchair --example to_a_goal

use wayfold_sim::worlds::{self, World};
use wheelchair::Wheelchair;

fn main() {
    let scene = World::Posts.scene(&worlds::chair(worlds::chair_sonars()), 1);
    let (episode, weights) =
        wayfold_sim::run_noting(&scene, &mut Wheelchair::new(scene.rig.clone()), Wheelchair::weights);
    for (step, weights) in episode.steps.iter().zip(weights).step_by(40) {
        match weights {
            Some(it) => println!(
                "{:4.0} s: seek {:.2}, avoid {:.2}, follow {:.2}",
                step.time, it.seek, it.avoid, it.follow
            ),
            None => println!("{:4.0} s: the behaviours do not steer", step.time),
        }
    }
    println!("{}, with an acceleration of {:.2} m/s² RMS", episode.status.name(), episode.metrics.rms_accel);
}
