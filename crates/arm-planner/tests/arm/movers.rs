use arm_planner::{Controller, Point, Reason, Scan};
use wayfold_map::Mover;
use wayfold_sim::Status;
use wayfold_sim::arm::run;
use wayfold_sim::arm::worlds::{self, Clutter};

use crate::{arm, end, heavy_arm, planner, play, scene};

fn track(rows: &[[f64; 3]]) -> Mover {
    Mover::track(rows.iter().map(|&[time, x, y]| (time, Point::new(x, y))), 0.06).unwrap()
}

#[test]
fn a_fast_lane_that_cannot_be_gone_round_is_timed() {
    for links in [2, 3] {
        let mut scene = scene(arm(links), &[0.0; 3], &[180.0, 0.0, 0.0], []);
        scene.movers.push(Mover::shuttle(Point::new(0.0, 0.35), Point::new(0.0, 1.5), 10.0, 0.05).unwrap());
        assert_eq!(play(&scene).status, Status::Reached, "{links} links");
    }
}

#[test]
fn a_mover_that_stops_in_the_way_is_waited_for() {
    let mut scene = scene(arm(2), &[0.0, 0.0], &[180.0, 0.0], []);
    scene.movers.push(track(&[[0.0, 0.1, 0.6], [0.25, 0.1, 0.3], [1.5, 0.1, 0.3], [2.5, 0.1, 1.3]]));
    let episode = play(&scene);
    assert!(episode.status == Status::Reached && episode.iterations() > 600, "{:?}", episode.status);
}

#[test]
fn what_was_taken_for_still_is_forgotten_when_it_leaves() {
    let mut scene = scene(arm(2), &[0.0, 0.0], &[180.0, 0.0], []);
    scene.movers.push(track(&[[0.0, 0.1, 0.3], [0.3, 0.1, 0.3], [1.0, 0.1, 1.3]]));
    assert_eq!(play(&scene).status, Status::Reached);
}

#[test]
fn an_arm_at_its_goal_gives_way_and_comes_back() {
    /// Hides the arrival from the simulator, whose goal is elsewhere.
    struct Stays(arm_planner::Planner, Vec<Reason>);

    impl Controller for Stays {
        fn step(&mut self, scan: &Scan) -> arm_planner::Command {
            let command = self.0.step(scan);
            self.1.push(command.reason);
            command
        }
    }

    let home = scene(arm(2), &[90.0, 0.0], &[90.0, 0.0], []);
    let mut scene = scene(arm(2), &[90.0, 0.0], &[-90.0, 0.0], []);
    (scene.movers, scene.max_iterations) = (vec![track(&[[0.0, 0.5, 0.75], [1.5, -0.7, 0.75]])], 900);
    let mut stays = Stays(planner(&home), Vec::new());
    let episode = run(&scene, &mut stays, |_, _| {});
    assert_eq!((episode.status, end(&episode)), (Status::Stuck, home.start));
    assert!(stays.1.contains(&Reason::Yielding));
}

#[test]
fn an_arm_that_is_slow_to_stop_does_not_rush_up_to_a_mover_that_rests() {
    for (speed, seed) in [(1.0, 174), (2.0, 1167)] {
        assert_eq!(
            play(&worlds::scene(&heavy_arm(), Clutter::Wanderers(speed), seed)).status,
            Status::Reached
        );
    }
}

#[test]
fn a_clone_replays_exactly() {
    let scene = worlds::scene(&arm(2), Clutter::Wanderers(1.0), 3);
    let mut first = planner(&scene);
    let [a, b] = [&mut first.clone(), &mut first].map(|planner| run(&scene, planner, |_, _| {}));
    assert!(a.steps == b.steps && a.steps.iter().any(|step| step.reason == Some(Reason::Yielding)));
}
