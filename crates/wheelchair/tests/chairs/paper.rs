use wayfold_control::{Decision, Reason};
use wayfold_geom::{Point, Pose};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Scene, Simulation, run_noting};
use wheelchair::behaviours::{Rules, Weights};
use wheelchair::paper::{Coordination, PaperChair};

fn decisions(scene: &Scene, coordination: Coordination) -> Vec<(Decision, Weights)> {
    let (episode, weights) =
        run_noting(scene, &mut PaperChair::new(scene.rig.clone(), coordination), PaperChair::weights);
    episode
        .steps
        .iter()
        .zip(weights)
        .map(|(step, weights)| (step.decision.unwrap(), weights.unwrap()))
        .collect()
}

fn active((_, weights): &(Decision, Weights)) -> usize {
    weights.named().iter().filter(|(_, weight)| *weight > 0.0).count()
}

#[test]
fn in_the_open_the_network_runs_one_behaviour_and_fusion_all_three() {
    let scene =
        Scene::new(worlds::chair(worlds::chair_sonars()), Pose::default(), Some(Point::new(6.0, 3.0)));
    assert!(
        decisions(&scene, Coordination::Network)
            .iter()
            .all(|it| it.0.reason == Reason::Seeking && active(it) == 1)
    );
    assert!(decisions(&scene, Coordination::Fusion).iter().all(|decision| active(decision) == 3));
}

#[test]
fn in_a_trap_the_chair_turns_on_the_spot_with_avoiding_off() {
    let scene = World::U.scene(&worlds::chair(worlds::chair_sonars()), 1);
    let all = decisions(&scene, Coordination::Network);
    let turning: Vec<_> = all.iter().filter(|(decision, _)| decision.reason == Reason::Turning).collect();
    assert!(turning.len() > 10 && all.iter().any(|decision| active(decision) > 1));
    assert!(turning.iter().all(|(it, weights)| it.command.speed == 0.0 && weights.seek == 1.0));
    assert!(decisions(&scene, Coordination::Priority).iter().all(|decision| active(decision) == 1));
}

#[test]
fn it_drives_by_the_rules_that_it_is_given_and_stands_if_they_do_not_fit() {
    let scene =
        Scene::new(worlds::chair(worlds::chair_sonars()), Pose::default(), Some(Point::new(6.0, 0.0)));
    let speed = |rules| {
        let mut chair = PaperChair::new(scene.rig.clone(), Coordination::Network);
        chair.step_by(rules, &Simulation::new(&scene).observation()).command.speed
    };
    assert_eq!([speed(Rules::PLAIN), speed(Rules { seek: Rules::PLAIN.avoid, ..Rules::PLAIN })], [0.9, 0.0]);
}
