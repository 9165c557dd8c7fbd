//! Fleets with tasks, on lanes.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use wayfold_fleet::shift::Status;
use wayfold_fleet::traffic::{Coordinator, FleetError, Locking, Rules, Task, lay_out_for};
use wayfold_fleet::{Brief, Layout, Workplace};

use super::*;

struct Floor {
    site: Site,
    members: Vec<Member>,
    layout: Layout,
    coordinator: Coordinator,
}

const STATIONS: [[f64; 3]; 5] =
    [[6.0, 19.0, 90.0], [20.0, 19.0, 90.0], [10.0, 10.15, 0.0], [16.0, 10.15, 0.0], [25.0, 10.0, 0.0]];

fn rules() -> Rules {
    let mut rules = Rules::default();
    rules.dwell = 2.0;
    rules
}

/// Two racks with a single lane between them, in which two of the stations lie.
fn floor(robots: &[Robot]) -> Floor {
    let site = hall([27.0, 21.0], &[[7.0, 8.0, 19.0, 9.5], [7.0, 10.8, 19.0, 12.3]]);
    let member = |(i, robot): (usize, &Robot)| {
        Member::new(&format!("v{i}"), robot.clone(), pose([5.0 + 3.5 * i as f64, 1.0, 90.0]))
    };
    let mut members: Vec<_> = robots.iter().enumerate().map(member).collect();
    let stations =
        STATIONS.iter().enumerate().map(|(i, &it)| Workplace::new(&format!("s{i}"), pose(it))).collect();
    let layout = lay_out_for(&site, &mut members, Brief::new(Vec::new(), stations)).unwrap();
    Floor {
        coordinator: Coordinator::on_lanes(&site, &layout, &members, rules()).unwrap(),
        site,
        members,
        layout,
    }
}

/// The widest cannot enter the single lane.
static MIXED: LazyLock<Floor> =
    LazyLock::new(|| floor(&[rover(0.45, 0.3), rover(0.7, 0.65), rover(0.45, 0.3), car(), rover(0.3, 0.25)]));
static ALIKE: LazyLock<Floor> = LazyLock::new(|| floor(&[(); 5].map(|()| rover(0.45, 0.3))));

fn tasks() -> impl Strategy<Value = Vec<(Task, f64)>> {
    vec(
        (0..5_usize, 0..5_usize, 0.0..100.0).prop_map(|(from, to, release)| (Task { from, to }, release)),
        1..14,
    )
}

proptest! {
    #![proptest_config(seeded(12))]

    /// A stall of over 30 s counts as a breakdown until it ends.
    #[test]
    fn a_mixed_fleet_finishes_whatever_is_late_or_lost(tasks in tasks(), stalls in vec((0..5_usize, 0.0..200.0, 1.0..70.0), 0..8), seed: u64) {
        let Floor { site, members, coordinator, .. } = &*MIXED;
        let outcome = disturbed(Shift::new(tasks.clone()), &stalls, seed).play(coordinator.clone()).unwrap();
        prop_assert_eq!(outcome.status, Status::Done);
        judge(site, members, &outcome);
        for ((task, release), record) in tasks.iter().zip(&outcome.tasks) {
            let trace = &outcome.vehicles[record.vehicle.unwrap()].trace;
            prop_assert!(record.picked.unwrap() >= release + 2.0);
            for (station, time) in [(task.from, record.picked), (task.to, record.dropped)] {
                let step = pose(STATIONS[station]).step_to(&trace[((time.unwrap() - 1.0) / PERIOD) as usize]);
                prop_assert!(step.position.coords.norm().max(step.heading.abs()) < 1e-3);
            }
        }
    }

    /// With no clock at all: at each turn any one vehicle may move, break down or recover.
    #[test]
    fn the_invariant_holds_in_any_order_of_events(tasks in tasks(), events in vec((0..5_usize, 0..40_u8), 2000)) {
        let mut coordinator = ALIKE.coordinator.clone();
        for (task, _) in &tasks {
            coordinator.submit(*task).unwrap();
        }
        let (mut dropped, calm) = (0, (0..5).map(|it| (it, 1)).chain((0..20_000).map(|it| (it % 5, 9))));
        for (vehicle, event) in events.into_iter().chain(calm) {
            match event {
                0 => coordinator.break_down(vehicle),
                1..4 => coordinator.recover(vehicle),
                4 | 5 => coordinator.set_held(vehicle, event == 4),
                _ => {
                    let done = coordinator.base(vehicle).next().map_or(0, |it| it.number + 1);
                    dropped += coordinator.report(vehicle, done).unwrap().iter().filter(|it| it.is_drop).count();
                }
            }
            if !coordinator.update().is_empty() || event == 0 {
                prop_assert!(coordinator.is_sound());
                let (robot, held) = (coordinator.robot(0), |it| Vec::from_iter(coordinator.base(it).map(|it| it.end.pose).chain([coordinator.position(it).pose])));
                for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (held(a), held(b)))) {
                    prop_assert!(a.iter().all(|&own| b.iter().all(|&far| are_apart((robot, own), (robot, far)))));
                }
            }
        }
        prop_assert_eq!(dropped, tasks.len());
        prop_assert!(coordinator.is_at_rest() && (0..5).all(|it| !coordinator.is_stranded(it)));
    }
}

fn round_trips(count: usize) -> Shift {
    Shift::new((0..count).map(|it| (Task { from: [0, 1, 4][it % 3], to: [1, 4, 0][it % 3] }, 0.0)).collect())
}

#[test]
fn a_vehicle_that_breaks_down_for_good_is_routed_round_and_its_task_is_given_to_another() {
    let Floor { site, members, coordinator, .. } = &*ALIKE;
    let mut shift = round_trips(9);
    shift.stalls = vec![Stall { vehicle: 0, from: 9.0, to: f64::INFINITY }];
    let outcome = shift.play(coordinator.clone()).unwrap();
    assert_eq!(outcome.status, Status::Done);
    assert!(outcome.vehicles[0].distance > 1.0 && outcome.tasks.iter().all(|it| it.vehicle != Some(0)));
    judge(site, members, &outcome);
}

#[test]
fn a_load_on_a_vehicle_that_never_moves_again_is_not_reported_as_done() {
    let (mut shift, coordinator) = (round_trips(1), &ALIKE.coordinator);
    let record = shift.play(coordinator.clone()).unwrap().tasks[0];
    shift.stalls = vec![Stall {
        vehicle: record.vehicle.unwrap(),
        from: record.picked.unwrap() + 3.0,
        to: f64::INFINITY,
    }];
    let outcome = shift.play(coordinator.clone()).unwrap();
    assert_eq!((outcome.status, outcome.dropped()), (Status::Blocked, 0));
}

#[test]
fn locking_whole_routes_is_safe_but_slower() {
    let (Floor { site, members, layout, coordinator }, mut rules) = (&*ALIKE, rules());
    rules.locking = Locking::WholeRoutes;
    let locked = round_trips(9).play(Coordinator::on_lanes(site, layout, members, rules).unwrap()).unwrap();
    assert_eq!(locked.status, Status::Done);
    judge(site, members, &locked);
    assert!(round_trips(9).play(coordinator.clone()).unwrap().duration < 0.7 * locked.duration);
}

#[test]
fn whole_lanes_end_on_the_layouts_own_nodes() {
    let (Floor { site, members, layout, .. }, mut rules) = (&*ALIKE, rules());
    rules.whole_lanes = true;
    let mut coordinator = Coordinator::on_lanes(site, layout, members, rules).unwrap();
    assert_eq!(round_trips(6).play(coordinator.clone()).unwrap().status, Status::Done);
    coordinator.submit(Task { from: 2, to: 0 }).unwrap();
    let vehicle = coordinator.update()[0];
    assert!(coordinator.base(vehicle).chain(coordinator.horizon(vehicle)).all(|it| it.end.node.is_some()));
}

#[test]
fn vehicles_end_at_their_goals_after_the_tasks_even_on_each_others_starts() {
    let (Floor { site, layout, .. }, mut members) = (&*ALIKE, ALIKE.members.clone());
    (members[0].goal, members[1].goal, members[2].goal) =
        (Some(members[1].start), Some(members[0].start), Some(pose(STATIONS[2])));
    let outcome =
        round_trips(3).play(Coordinator::on_lanes(site, layout, &members, rules()).unwrap()).unwrap();
    assert_eq!(outcome.status, Status::Done);
    judge(site, &members, &outcome);
    for (member, record) in members.iter().zip(&outcome.vehicles).take(3) {
        assert!((record.trace.last().unwrap().position - member.goal.unwrap().position).norm() < 1e-3);
    }
}

#[test]
fn a_start_in_the_way_needs_a_place_to_park() {
    let (site, mut members, mut layout) = (&ALIKE.site, ALIKE.members.clone(), ALIKE.layout.clone());
    members[1].start = pose(STATIONS[2]);
    assert_eq!(
        round_trips(3).play(Coordinator::on_lanes(site, &layout, &members, rules()).unwrap()).unwrap().status,
        Status::Done
    );
    layout.nodes.iter_mut().for_each(|it| it.is_waiting_place = false);
    let error = Coordinator::on_lanes(site, &layout, &members, rules()).unwrap_err().to_string();
    assert!(
        error.contains(r#""v1" has no place to park, as its start blocks the way to the station "s2""#),
        "{error}"
    );
}

#[test]
fn a_task_that_no_vehicle_can_do_is_refused() {
    let Floor { site, members, layout, .. } = &*MIXED;
    let mut widest = Coordinator::on_lanes(site, layout, &members[1..2], rules()).unwrap();
    assert!(matches!(widest.submit(Task { from: 0, to: 2 }), Err(FleetError::Unreachable(..))));
    assert!(matches!(widest.submit(Task { from: 0, to: 5 }), Err(FleetError::UnknownStation(5))));
    assert!(matches!(widest.report(0, 1), Err(FleetError::Overrun(_))));
}

#[test]
fn one_that_is_adrift_stops_only_those_that_it_shuts_in() {
    let (Floor { site, layout, .. }, mut members) = (&*ALIKE, ALIKE.members.clone());
    // Both ends of the single lane are closed, with a third vehicle between them.
    members[0].pose = Some(pose([8.0, 10.35, 0.0]));
    members[1].pose = Some(pose([18.0, 10.35, 0.0]));
    members[2].pose = Some(pose(STATIONS[3]));
    let coordinator = Coordinator::on_lanes(site, layout, &members, rules()).unwrap();
    assert_eq!([0, 1, 2].map(|it| coordinator.is_adrift(it)), [true, true, false]);
    let outcome = round_trips(3).play(coordinator).unwrap();
    assert_eq!(outcome.status, Status::Done);
    assert!(outcome.vehicles[..3].iter().all(|it| it.distance == 0.0));
}
