//! Small cases that navigators trip over.

use mobile_nav::{Controller, Navigator, Point, Reactive, Reason, Rules, Seen};
use wayfold_map::{Mover, Obstacle};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Odometry, Simulation, Status};

use crate::{navigate, post, reasons, slab, trip};

/// A square room of 3 m round (5, 0), with a gap of this width in its near wall.
fn room(gap: f64) -> [Obstacle; 5] {
    [
        slab([3.5, 3.6], [-1.5, -gap / 2.0]),
        slab([3.5, 3.6], [gap / 2.0, 1.5]),
        slab([3.5, 6.5], [1.5, 1.6]),
        slab([3.5, 6.5], [-1.6, -1.5]),
        slab([6.4, 6.5], [-1.5, 1.5]),
    ]
}

#[test]
fn an_obstacle_exactly_on_the_line_is_passed() {
    for obstacle in [post(3.0, 0.0, 0.4), slab([3.0, 3.1], [-1.0, 1.0])] {
        for sensor in [worlds::lidar(), worlds::eight_sonars()] {
            assert_eq!(
                navigate(&trip(worlds::rover(sensor), 6.0, [obstacle.clone()])).status,
                Status::Reached
            );
        }
        let scene = trip(worlds::rover(worlds::lidar()), 6.0, [obstacle]);
        assert_eq!(wayfold_sim::run(&scene, &mut Reactive::new(scene.rig.clone())).status, Status::Reached);
    }
}

#[test]
fn every_trap_is_left() {
    for world in World::TRAPS {
        assert_eq!(
            navigate(&world.scene(&worlds::rover(worlds::ring()), 1)).status,
            Status::Reached,
            "{world:?}"
        );
    }
}

#[test]
fn wall_following_leaves_a_u_and_most_spirals_with_no_memory() {
    let gets_out = |world: World, seed| {
        let scene = world.scene(&worlds::rover(worlds::lidar()), seed);
        let episode = wayfold_sim::run(&scene, &mut Reactive::new(scene.rig.clone()));
        episode.status == Status::Reached && reasons(&episode).any(|reason| reason == Reason::FollowingWall)
    };
    assert!(gets_out(World::U, 1));
    assert!((1..=5).filter(|&seed| gets_out(World::Spiral, seed)).count() >= 3);
}

#[test]
fn a_goal_is_unreachable_just_when_its_gap_is_too_narrow() {
    // The body is 0.43 m wide, and keeps 0.03 m.
    for (gap, status) in [(0.0, Status::Unreachable), (0.44, Status::Unreachable), (0.56, Status::Reached)] {
        assert_eq!(navigate(&trip(worlds::rover(worlds::lidar()), 5.0, room(gap))).status, status, "{gap}");
    }
    let on_sonars = trip(worlds::rover(worlds::eight_sonars()), 5.0, [post(5.0, 0.0, 0.7)]);
    assert_eq!(navigate(&on_sonars).status, Status::Unreachable);
}

#[test]
fn a_goal_inside_something_is_reached_at_the_edge_of_its_tolerance() {
    let mut scene = trip(worlds::rover(worlds::lidar()), 5.0, [post(5.0, 0.0, 1.1)]);
    scene.goal.as_mut().unwrap().tolerance = 1.5;
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn a_robot_that_stands_says_why_at_each_step() {
    let episode = navigate(&trip(worlds::rover(worlds::lidar()), 5.0, room(0.0)));
    let last: Vec<_> = episode.steps.iter().rev().skip(1).take(20).collect();
    assert!(last.iter().all(|step| step.twist.speed == 0.0));
    assert!(
        last.iter()
            .all(|step| matches!(step.decision.unwrap().reason, Reason::Blocked | Reason::Unreachable))
    );
}

#[test]
fn what_has_left_the_doorway_is_forgotten() {
    let mut scene = trip(worlds::rover(worlds::lidar()), 5.0, room(1.0));
    let door = Point::new(3.55, 0.0);
    scene.movers.push(Mover::track([(0.0, door), (1.0, door)], 0.4).unwrap());
    let mut navigator = Navigator::new(scene.rig.clone());
    assert_eq!(wayfold_sim::run(&scene, &mut navigator).status, Status::Reached);
    let memory = navigator.memory();
    assert!(memory.surfaces().all(|point| (point - door).norm() > 0.45));
    assert_eq!([door, Point::new(7.0, 0.0)].map(|point| memory.seen(point)), [Seen::Free, Seen::Unseen]);
}

#[test]
fn a_tail_is_not_swung_into_a_wall_that_was_never_seen() {
    let mut scene = trip(worlds::rover(worlds::lidar()), 0.0, [slab([-0.4, -0.27], [-0.2, 0.2])]);
    scene.goal.as_mut().unwrap().at = Point::new(-3.0, 0.5);
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn missed_echoes_erase_nothing() {
    for (seed, sensor) in (1..).zip([worlds::lidar(), worlds::eight_sonars(), worlds::eight_sonars()]) {
        let mut scene = World::Clutter.scene(&worlds::rover(sensor), seed);
        scene.miss_rate = 0.05;
        let episode = navigate(&scene);
        assert!(episode.status == Status::Reached && episode.metrics.clearance > 0.01, "{seed}");
    }
}

#[test]
fn drifting_odometry_causes_no_collision() {
    for world in [World::Clutter, World::Spiral, World::SideDoor] {
        let mut scene = world.scene(&worlds::rover(worlds::lidar()), 2);
        scene.odometry = Odometry { distance_error: 0.02, turn_error: 0.01, drift: 0.003, noise: 0.003 };
        scene.goal.as_mut().unwrap().tolerance = 2.5;
        assert_eq!(navigate(&scene).status, Status::Reached, "{world:?}");
    }
}

#[test]
fn a_far_goal_and_a_far_origin_are_no_harder() {
    let mut scene = World::U.scene(&worlds::rover(worlds::lidar()), 3);
    (scene.goal.as_mut().unwrap().at, scene.time_limit) = (scene.start.to_world(Point::new(1e5, 0.0)), 25.0);
    let end = navigate(&scene).steps.pop().unwrap();
    assert!(scene.start.to_body(end.pose.position).x > 25.0);

    let mut scene = trip(worlds::rover(worlds::lidar()), 500_006.0, [post(500_003.0, 5e6, 0.4)]);
    (scene.start.position, scene.goal.as_mut().unwrap().at.y) = (Point::new(500_000.0, 5e6), 5e6);
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn a_walker_who_crosses_is_given_way_to() {
    let mut scene = trip(worlds::rover(worlds::ring()), 12.0, []);
    scene
        .movers
        .push(Mover::track([(0.0, Point::new(7.0, 4.8)), (8.0, Point::new(7.0, -4.8))], 0.25).unwrap());
    let episode = navigate(&scene);
    assert_eq!(episode.status, Status::Reached);
    assert!(episode.metrics.clearance > 0.25 && reasons(&episode).any(|reason| reason == Reason::Yielding));
}

#[test]
fn a_clone_goes_on_exactly_as_its_original() {
    let scene = World::DeadEnd.scene(&worlds::rover(worlds::ring()), 1);
    let (mut simulation, mut navigator) = (Simulation::new(&scene), Navigator::new(scene.rig.clone()));
    let mut twin = navigator.clone();
    for step in 0..80 {
        twin = if step % 7 == 0 { navigator.clone() } else { twin };
        let decision = navigator.step(&simulation.observation());
        assert_eq!(twin.step(&simulation.observation()), decision);
        simulation.advance(&decision);
    }
}

#[test]
fn the_reactive_navigator_drives_by_the_rules_that_it_is_given_and_stands_if_they_do_not_fit() {
    let scene = trip(worlds::rover(worlds::lidar()), 6.0, []);
    let speed = |rules| {
        Reactive::new(scene.rig.clone()).step_by(rules, &Simulation::new(&scene).observation()).command.speed
    };
    assert!(speed(Rules::PLAIN) > 0.0);
    assert_eq!(speed(Rules { speed: Rules::PLAIN.style, ..Rules::PLAIN }), 0.0);
}
