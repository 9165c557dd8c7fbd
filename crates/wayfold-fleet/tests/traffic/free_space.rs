//! Vehicles that each have a goal, with no lanes.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use wayfold_fleet::shift::Status;
use wayfold_fleet::traffic::{Coordinator, End, FleetError, Rules};

use super::*;

fn member(robot: Robot, start: [f64; 3], goal: [f64; 3]) -> Member {
    let mut member = Member::new(&format!("from {start:?}"), robot, pose(start));
    member.goal = Some(pose(goal));
    member
}

#[track_caller]
fn play(site: &Site, members: &[Member], shift: &Shift) -> Outcome {
    let outcome = shift.play(Coordinator::in_free_space(site, members, Rules::default()).unwrap()).unwrap();
    judge(site, members, &outcome);
    outcome
}

fn is_at_goal(members: &[Member], outcome: &Outcome, vehicle: usize) -> bool {
    let step = members[vehicle].goal.unwrap().step_to(outcome.vehicles[vehicle].trace.last().unwrap());
    step.position.coords.norm().max(step.heading.abs()) < 1e-3
}

/// Six of the places of a grid, in any order, each with a heading. So goals often lie on other vehicles' starts.
fn places() -> impl Strategy<Value = Vec<[f64; 3]>> {
    let grid: Vec<_> =
        (0..12).map(|it| [4.0 + 4.0 * f64::from(it % 4), 4.0 + 4.0 * f64::from(it / 4)]).collect();
    let headed = |(places, turns): (Vec<[f64; 2]>, Vec<u8>)| {
        places.iter().zip(turns).map(|(&[x, y], it)| [x, y, 45.0 * f64::from(it)]).collect()
    };
    (subsequence(grid, 6).prop_shuffle(), vec(0..8_u8, 6)).prop_map(headed)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn all_get_to_their_goals_whatever_is_late_or_lost(starts in places(), goals in places(), stalls in vec((0..6_usize, 0.0..30.0, 1.0..50.0), 0..4), seed: u64) {
        let (site, robots) = (hall([20.0, 16.0], &[[9.7, 5.7, 10.3, 6.3]]), [car(), rover(0.45, 0.3), rover(0.7, 0.5)]);
        let members: Vec<_> = (0..6).map(|it| member(robots[it % 3].clone(), starts[it], goals[it])).collect();
        let outcome = play(&site, &members, &disturbed(Shift::new(Vec::new()), &stalls, seed));
        prop_assert_eq!(outcome.status, Status::Done);
        prop_assert!((0..6).all(|it| is_at_goal(&members, &outcome, it)));
    }
}

fn swap() -> [Member; 2] {
    [
        member(rover(0.4, 0.3), [1.0, 0.6, 0.0], [11.0, 0.6, 0.0]),
        member(rover(0.4, 0.3), [11.0, 0.6, 180.0], [1.0, 0.6, 180.0]),
    ]
}

#[test]
fn two_swap_the_ends_of_a_corridor_by_way_of_a_niche() {
    let outcome = play(
        &hall([12.0, 3.0], &[[0.0, 1.2, 5.0, 3.0], [7.0, 1.2, 12.0, 3.0]]),
        &swap(),
        &Shift::new(Vec::new()),
    );
    assert!(
        outcome.status == Status::Done
            && is_at_goal(&swap(), &outcome, 0)
            && is_at_goal(&swap(), &outcome, 1)
    );
}

#[test]
fn with_no_room_to_pass_nothing_moves() {
    let outcome = play(&hall([12.0, 1.2], &[]), &swap(), &Shift::new(Vec::new()));
    assert_eq!((outcome.status, outcome.duration), (Status::NoPlan, 0.0));
}

#[test]
fn one_that_breaks_down_at_a_crossing_is_driven_round() {
    let members = [
        member(rover(0.4, 0.3), [10.0, 5.0, 90.0], [10.0, 19.0, 90.0]),
        member(rover(0.4, 0.3), [1.0, 8.0, 0.0], [19.0, 8.0, 0.0]),
    ];
    let mut shift = Shift::new(Vec::new());
    shift.stalls = vec![Stall { vehicle: 0, from: 2.5, to: f64::INFINITY }];
    let outcome = play(&hall([20.0, 20.0], &[]), &members, &shift);
    assert!(outcome.status == Status::Blocked && is_at_goal(&members, &outcome, 1));
    assert!(outcome.vehicles[1].distance > 18.1, "it was never in the way");
}

#[test]
fn what_is_wrong_with_the_ends_is_named() {
    let site = hall([20.0, 10.0], &[[10.0, 0.0, 11.0, 10.0]]);
    let error = |start, goal| {
        let members = [member(car(), [2.0, 2.0, 0.0], [6.0, 2.0, 0.0]), member(car(), start, goal)];
        Coordinator::in_free_space(&site, &members, Rules::default()).unwrap_err()
    };
    assert!(matches!(error([2.0, 2.83, 0.0], [6.0, 6.0, 0.0]), FleetError::Overlap(_, _, End::Start)));
    assert!(matches!(error([2.0, 6.0, 0.0], [7.0, 2.0, 0.0]), FleetError::Overlap(_, _, End::Goal)));
    assert!(matches!(error([2.0, 6.0, 0.0], [10.0, 6.0, 0.0]), FleetError::Blocked(_, End::Goal)));
    assert!(matches!(error([2.0, 6.0, 0.0], [15.0, 6.0, 0.0]), FleetError::NoWay(_)));
}
