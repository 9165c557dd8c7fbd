//! What a chair tells of its last step is what it did.

use wayfold_sim::Simulation;
use wayfold_sim::worlds::{self, World};
use wheelchair::fuzzy_core::Slot;
use wheelchair::paper::{Coordination, PaperChair};
use wheelchair::{Controller, Observation};

#[test]
fn the_tables_and_weights_give_the_command_again() {
    let scene = World::Posts.scene(&worlds::chair(worlds::chair_sonars()), 1);
    let mut chair = PaperChair::new(scene.rig.clone(), Coordination::Fusion);
    let mut simulation = Simulation::new(&scene);
    for _ in 0..200 {
        let (decision, mut turn) = (chair.step(&simulation.observation()), 0.0);
        chair.explain(|name, engine, inputs| {
            let (_, weight) = chair.weights().unwrap().named().into_iter().find(|it| it.0 == name).unwrap();
            let mut scratch = vec![Slot::EMPTY; engine.scratch_len()];
            turn += weight * engine.evaluate(inputs, &mut scratch).unwrap().output(1).unwrap();
        });
        assert!((turn * scene.rig.dynamics().max_turn_rate - decision.command.turn_rate).abs() < 1e-9);
        simulation.advance(&decision);
    }
    chair.step(&Observation { odometry: None, ..simulation.observation() });
    chair.explain(|name, _, _| panic!("{name} did not run, as the position is lost"));
}
