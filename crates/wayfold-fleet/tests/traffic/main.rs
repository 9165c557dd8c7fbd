//! Traffic control, judged from the vehicles' poses by geometry of the tests' own.

mod free_space;
mod lanes;
#[path = "../layouts/sites.rs"]
mod sites;

use sites::{car, hall, rover};
use wayfold_fleet::grid_planner::*;
use wayfold_fleet::shift::{Outcome, PERIOD, Radio, Shift, Stall};
use wayfold_fleet::traffic::Member;

fn pose([x, y, degrees]: [f64; 3]) -> Pose {
    Pose::new(x, y, degrees.to_radians())
}

fn are_apart(a: (&Robot, Pose), b: (&Robot, Pose)) -> bool {
    let outline = |(robot, pose): (&Robot, Pose)| {
        Vec::from_iter(
            robot.footprint.edges().map(|it| Edge::new(pose.to_world(it.from), pose.to_world(it.to))),
        )
    };
    let gap = a.0.margin.max(b.0.margin) - 1e-3;
    (a.1.position - b.1.position).norm() > a.0.footprint.reach() + b.0.footprint.reach() + gap
        || outline(a).iter().all(|own| outline(b).iter().all(|other| !own.is_within(other, gap)))
}

/// In every period the bodies are clear of the walls and of each other, and keep their limits.
#[track_caller]
fn judge(site: &Site, members: &[Member], outcome: &Outcome) {
    for (a, (member, record)) in members.iter().zip(&outcome.vehicles).enumerate() {
        let (robot, trace) = (&member.robot, &record.trace);
        assert!(
            trace.iter().all(|&it| site.field.fits(&robot.footprint, it, robot.margin - 1e-3)),
            "{a} is too near a wall"
        );
        let speeds: Vec<_> = trace
            .array_windows()
            .map(|[from, to]| from.to_body(to.position).x / PERIOD)
            .chain([0.0])
            .collect();
        assert!(speeds.iter().all(|it| it.abs() <= robot.max_speed * 1.001), "{a} is too fast");
        assert!(
            speeds.array_windows().all(|[from, to]| (to - from).abs() / PERIOD <= robot.max_accel * 1.05),
            "{a} accelerates too hard"
        );
        if let Some(car) = robot.car() {
            let steer = |[from, to]: &[Pose; 2]| {
                let step = from.step_to(to);
                (step.position.x.abs() > 0.01)
                    .then(|| (step.heading / step.position.x * car.wheelbase).atan())
            };
            let steering: Vec<_> = trace.array_windows().map(steer).collect();
            let mut rates =
                steering.array_windows().filter_map(|[from, to]| Some(((*to)? - (*from)?).abs() / PERIOD));
            assert!(rates.all(|it| it < car.steer_rate * 1.1), "{a} steers too quickly");
        }
        for (other, record) in members.iter().zip(&outcome.vehicles).take(a) {
            assert!(
                trace
                    .iter()
                    .zip(&record.trace)
                    .all(|(&own, &far)| are_apart((robot, own), (&other.robot, far))),
                "{a} meets {}",
                other.name
            );
        }
    }
}

/// Stalls of a vehicle, from a time and for so long, with a radio that does all that can go wrong.
fn disturbed(mut shift: Shift, stalls: &[(usize, f64, f64)], seed: u64) -> Shift {
    shift.stalls =
        stalls.iter().map(|&(vehicle, from, length)| Stall { vehicle, from, to: from + length }).collect();
    (shift.radio, shift.time_limit) = (Radio { lost: 0.3, repeated: 0.3, delay: 2.0, seed }, 5000.0);
    shift
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap());
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
