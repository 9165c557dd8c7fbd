use std::collections::BTreeSet;

use arm_planner::paper::{Rules, Situation, final_step, trial_step};
use arm_planner::{Controller, Goal, PaperPlanner, Point, Scan, SetupError};
use wayfold_sim::Status;
use wayfold_sim::arm::run;

use crate::{arm, degrees, disc, end, scene};

#[test]
fn the_table_has_52_answers() {
    assert_eq!((0..=255).map(|row| Situation::row(row).codes()).collect::<BTreeSet<_>>().len(), 52);
}

#[test]
fn the_blocks_give_answers_worked_by_hand() {
    // Near and far are each 1/2. Cut there, "small" has an area of 0.225 round 0.3, and "step" 0.2375 round 0.8.
    assert!((trial_step(5.0, 1.0) - (0.225 * 0.3 + 0.2375 * 0.8) / 0.4625).abs() < 1e-12);
    // Near on the left, heading left and closing fast: three steps to the right.
    assert!((final_step(0.02, 1.0, -0.1) + 0.8125).abs() < 1e-12);
    assert!((final_step(0.09, 0.4, 0.013) + final_step(-0.09, -0.4, -0.013)).abs() < 1e-12);
}

#[test]
fn it_backs_from_what_is_ahead_and_is_blind_behind_and_beyond() {
    let arm = arm(2);
    let step = |point: Point| {
        let mut scan = Scan::new(&arm, degrees(&arm, &[0.0, 0.0]));
        (0..2).for_each(|link| scan.record(link, point));
        PaperPlanner::new(&arm, &degrees(&arm, &[90.0, 0.0])).unwrap().step(&scan).angles[0]
    };
    let free = step(Point::new(5.0, 5.0));
    assert!(free > 0.0 && step(Point::new(0.7, 0.04)) < 0.0);
    assert_eq!([step(Point::new(0.7, -0.04)), step(Point::new(0.93, 0.03))], [free; 2]);
}

#[test]
fn it_arrives_exactly() {
    let scene = scene(arm(2), &[0.0, 35.0], &[190.0, -60.0], []);
    let Goal::Angles(goal) = scene.goal else { unreachable!() };
    let episode = run(&scene, &mut PaperPlanner::new(&scene.arm, &goal).unwrap(), |_, _| {});
    assert_eq!((end(&episode), episode.refusals), (goal, 0));
}

#[test]
fn it_is_for_two_links() {
    assert_eq!(
        PaperPlanner::new(&arm(3), &degrees(&arm(3), &[0.0; 3])).err(),
        Some(SetupError::NotTwoLinks(3))
    );
}

#[test]
fn our_variant_folds_its_elbow_past_a_post_that_stalls_the_papers() {
    let mut scene = scene(arm(2), &[0.0, 0.0], &[170.0, 0.0], [disc(0.0, 0.8, 0.05)]);
    scene.max_iterations = 1000;
    let Goal::Angles(goal) = scene.goal else { unreachable!() };
    let play =
        |rules| run(&scene, &mut PaperPlanner::new(&scene.arm, &goal).unwrap().with_rules(rules), |_, _| {});
    let tuned = play(Rules::TUNED);
    assert_eq!(
        (play(Rules::PAPER).status, tuned.status, tuned.refusals),
        (Status::Stuck, Status::Reached, 0)
    );
    assert!(tuned.steps.iter().any(|step| step.angles[1] < -1.0));
}

#[test]
fn the_third_block_changes_nothing_in_the_open_or_if_it_is_the_wrong_engine() {
    let (arm, third) = (arm(2), Rules::PLAIN.third.unwrap());
    let (start, goal) = (degrees(&arm, &[0.0, 0.0]), degrees(&arm, &[90.0, 0.0]));
    let rules = Rules { third: Some(Rules::PAPER.second), ..Rules::PAPER };
    let step = |rules| PaperPlanner::new(&arm, &goal).unwrap().step_by(rules, &Scan::new(&arm, start));
    assert_eq!(step(rules), step(Rules::PAPER));
    assert_eq!(step(Rules { third: Some(third), ..Rules::PAPER }), step(Rules::PAPER));
}
