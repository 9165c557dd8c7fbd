use arm_planner::{Point, Reason, SetupError};
use wayfold_geom::Footprint;
use wayfold_map::Mover;
use wayfold_sim::Status;
use wayfold_sim::arm::worlds::{self, Clutter};
use wayfold_sim::arm::{Step, run};

use crate::{arm, disc, end, heavy_arm, planner, play, scene};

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
fn an_arm_at_its_goal_gives_way_to_any_shape_and_comes_back() {
    let outline = |corners: &[[f64; 2]]| Footprint::polygon(corners.iter().map(|&it| it.into())).unwrap();
    let bodies = [
        Footprint::disc(0.06).unwrap(),
        outline(&[[0.08, 0.0], [-0.05, 0.06], [-0.05, -0.06]]),
        outline(&[[0.02, 0.2], [-0.02, 0.2], [-0.02, -0.1], [0.02, -0.1]]),
        outline(&[[0.2, 0.1], [-0.1, 0.1], [-0.1, -0.1], [0.2, -0.1], [0.0, 0.0]]),
    ];
    for (arm, body) in
        [arm(2), heavy_arm(3, 35.0)].into_iter().flat_map(|arm| bodies.clone().map(|it| (arm, it)))
    {
        // The simulator's goal is elsewhere, so that the episode does not end at once.
        let home = scene(arm, &[90.0, 0.0, 0.0], &[90.0, 0.0, 0.0], []);
        let mut scene = scene(arm, &[90.0, 0.0, 0.0], &[-90.0, 0.0, 0.0], []);
        scene.movers.push(track(&[[0.0, 0.7, 0.8], [1.5, -0.7, 0.8]]).with_footprint(body.clone()));
        scene.max_iterations = 1300;
        let episode = run(&scene, &mut planner(&home), |_, _| {});
        assert_eq!((episode.status, end(&episode)), (Status::Stuck, home.start), "{body:?}");
    }
}

#[test]
fn an_arm_with_limits_of_acceleration_crosses_two_slow_lanes() {
    let mut scene = scene(heavy_arm(3, 35.0), &[0.0; 3], &[180.0, 0.0, 0.0], [disc(0.458, 0.764, 0.06)]);
    for (from, to) in [([0.793, 1.03], [0.242, 0.41]), ([0.566, 1.17], [0.077, 0.507])] {
        scene.movers.push(Mover::shuttle(from.into(), to.into(), 0.5, 0.05).unwrap());
    }
    assert_eq!(play(&scene).status, Status::Reached);
}

#[test]
fn an_arm_with_limits_of_acceleration_gets_through_mixed_movers() {
    for seed in 0..10 {
        let scene = worlds::scene(&heavy_arm(2 + seed % 5, 35.0), Clutter::Mixed(2.0), seed as u64);
        assert_eq!(play(&scene).status, Status::Reached, "seed {seed}");
    }
}

#[test]
fn an_arm_that_is_slow_to_stop_does_not_rush_up_to_a_mover_that_rests() {
    let mut scene = scene(heavy_arm(2, 35.0), &[0.0, 0.0], &[180.0, 0.0], []);
    scene.movers.push(track(&[[0.0, 0.0, 0.55], [0.75, 0.0, 0.55], [1.25, 0.9, 0.85]]));
    let episode = play(&scene);
    assert_eq!(episode.status, Status::Reached);
    assert!(episode.steps[..300].iter().all(|step| step.clearance > 0.08));
}

#[test]
fn an_arm_that_a_mover_keeps_from_its_goal_says_that_it_waits() {
    let mut scene = scene(heavy_arm(3, 35.0), &[0.0; 3], &[90.0, 0.0, 0.0], []);
    scene.movers.push(Mover::shuttle(Point::new(0.0, 0.5), Point::new(0.0, 0.8), 0.5, 0.05).unwrap());
    scene.max_iterations = 3000;
    let episode = play(&scene);
    let says = |steps: &[Step]| steps.iter().any(|step| step.reason == Some(Reason::Waiting));
    assert!(episode.status == Status::Stuck && says(&episode.steps) && !says(&episode.steps[..1200]));
}

#[test]
fn a_lower_mover_speed_lets_the_arm_go_faster() {
    let scene = scene(heavy_arm(3, 35.0), &[0.0; 3], &[180.0, 0.0, 0.0], []);
    let [slow, fast] =
        [0.5, 2.0].map(|speed| run(&scene, &mut planner(&scene).with_mover_speed(speed).unwrap(), |_, _| {}));
    assert!(slow.status == Status::Reached && slow.iterations() < fast.iterations() * 9 / 10);
    assert_eq!(planner(&scene).with_mover_speed(-1.0).err(), Some(SetupError::MoverSpeed(-1.0)));
    assert!(planner(&scene).with_mover_speed(f64::NAN).is_err());
}

/// Plays scenes of the benchmark's first row.
fn reaches_among_mixed_movers(seeds: &[usize]) {
    for &seed in seeds {
        let scene =
            worlds::scene(&heavy_arm(2 + seed % 5, 2000_f64.to_radians()), Clutter::Mixed(2.0), seed as u64);
        assert_eq!(play(&scene).status, Status::Reached, "seed {seed}");
    }
}

/// The seeds are of scenes in which a mover is about to cross the goal when the arm could first get there.
#[test]
fn the_arm_does_not_race_a_mover_to_its_goal() {
    reaches_among_mixed_movers(&[1845, 1862]);
}

/// The seeds are of scenes that a slow polygon shuts off unless the arm learns where it turns back.
#[test]
fn a_slow_shuttle_of_any_shape_is_timed() {
    reaches_among_mixed_movers(&[1564, 1582]);
}

/// In the first scene a flat side faces the elbow. In the second, a corner shows between the echoes of a still disc.
#[test]
fn a_wandering_polygon_is_dodged_when_little_of_it_is_in_sight() {
    reaches_among_mixed_movers(&[20265, 20456]);
}

#[test]
fn the_arm_gets_past_wanderers_that_could_pin_it_against_a_box() {
    reaches_among_mixed_movers(&[25, 189]);
}

#[test]
fn a_fast_mover_that_is_long_gone_does_not_keep_the_arm_folded() {
    let mut scene = scene(heavy_arm(3, 35.0), &[0.0; 3], &[180.0, 0.0, 0.0], []);
    let alone = play(&scene).iterations();
    scene.movers.push(track(&[[0.0, 0.6, -0.25], [5.0, 6.0, -7.45]]));
    let episode = play(&scene);
    assert_eq!(episode.status, Status::Reached);
    assert!(episode.iterations() < alone * 3 / 2, "{} against {alone}", episode.iterations());
}

#[test]
fn a_clone_replays_exactly() {
    let scene = worlds::scene(&arm(2), Clutter::Wanderers(1.0), 3);
    let mut first = planner(&scene);
    let [a, b] = [&mut first.clone(), &mut first].map(|planner| run(&scene, planner, |_, _| {}));
    assert!(a.steps == b.steps && a.steps.iter().any(|step| step.reason == Some(Reason::Yielding)));
}
