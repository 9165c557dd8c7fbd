//! An episode of a wheeled robot, as an outcome.

use wayfold_control::{Decision, Observation};
use wayfold_sim::{Scene, Simulation};

use super::outcome::{Outcome, crowding};

/// `comfortable` is the clearance under which the robot counts as crowded.
pub fn drive(
    mut scene: Scene,
    time_limit: f64,
    comfortable: f64,
    mut step: impl FnMut(&Observation<'_>) -> Decision,
) -> Outcome {
    scene.time_limit = time_limit;
    let goal = scene.goal.expect("every world has a goal").at;
    let mut simulation = Simulation::new(&scene);
    let whole_way = (goal - simulation.state().pose.position).norm();
    let (mut nearest, mut crowded, mut steps) = (whole_way, 0.0, 0.0);
    loop {
        let state = simulation.state();
        nearest = nearest.min((goal - state.pose.position).norm());
        (crowded, steps) = (crowded + crowding(state.clearance, comfortable), steps + 1.0);
        if let Some(status) = simulation.status() {
            return Outcome {
                status,
                time: state.time,
                time_limit,
                shortfall: nearest / whole_way,
                crowding: crowded / steps,
            };
        }
        let decision = step(&simulation.observation());
        simulation.advance(&decision);
    }
}
