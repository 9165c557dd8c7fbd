use std::f64::consts::PI;

use wayfold_control::Twist;
use wayfold_geom::Point;
use wayfold_sim::{Random, worlds};
use wheelchair::behaviours::{Blend, Ranges, Situation, Weights};

/// The chair's nose is at x = 0.8, and its sides are at y = ±0.325.
fn blend(points: &[[f64; 2]], distance: f64, bearing: f64, weights: Weights) -> Blend {
    let rig = worlds::chair(worlds::ring());
    let mut ranges = Ranges::clear(&rig);
    points.iter().for_each(|&point| ranges.add(Point::from(point)));
    Blend::new(rig.dynamics(), &Situation { ranges, distance, bearing }, weights)
}

#[test]
fn seeking_drives_at_the_goal_turns_on_the_spot_to_it_and_slows_for_it() {
    let seek = |distance, bearing| blend(&[[1.0, 0.0]], distance, bearing, Weights::SEEK).twist;
    assert_eq!(seek(9.0, 0.0), Twist::new(0.9, 0.0));
    assert_eq!(seek(9.0, -2.0), Twist::new(0.0, -35f64.to_radians()));
    assert!(seek(0.4, 0.0).speed < 0.4);
}

#[test]
fn avoiding_stops_short_and_turns_towards_the_room() {
    let avoid = |points: &[[f64; 2]]| blend(points, 9.0, 0.0, Weights::AVOID).twist;
    assert_eq!(avoid(&[]), Twist::new(0.9, 0.0));
    assert_eq!(avoid(&[[1.1, -0.1]]), Twist::new(0.0, 35f64.to_radians()));
    assert!(avoid(&[[1.5, 0.1], [1.5, -0.1]]).turn_rate > 0.5, "a tie is broken");
}

#[test]
fn following_steers_to_a_medium_distance_from_the_wall() {
    let turn = |gap: f64| blend(&[[0.4, 0.325 + gap]], 9.0, 0.0, Weights::FOLLOW).twist.turn_rate;
    assert!(turn(0.2) < -0.2 && turn(0.5).abs() < 0.01 && turn(1.0) > 0.1);
}

#[test]
fn a_behaviour_under_k_has_no_say() {
    let with = |avoid| blend(&[[1.1, 0.1]], 9.0, 0.0, Weights { avoid, ..Weights::SEEK });
    assert_eq!(with(0.009), with(0.0));
    assert!(with(0.011).twist.turn_rate < 0.0);
}

#[test]
fn some_rule_always_fires_and_the_command_keeps_the_limits() {
    let mut random = Random::new(1, 0);
    for _ in 0..5000 {
        let points = [(); 3].map(|()| [random.between(-1.0, 3.5), random.between(-2.5, 2.5)]);
        let (distance, bearing) = (random.between(0.01, 4.0), random.between(-PI, PI));
        for weights in [Weights::SEEK, Weights::AVOID, Weights::FOLLOW] {
            let Twist { speed, turn_rate, .. } = blend(&points, distance, bearing, weights).twist;
            assert!((0.0..0.9 + 1e-9).contains(&speed) && turn_rate.abs() < 35f64.to_radians() + 1e-9);
            assert!(speed > 0.0 || turn_rate != 0.0, "{weights:?} at {points:?}");
        }
    }
}
