//! Tolerances, tables of distances, budgets, observers and threads.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use grid_planner::{
    Field, Frame, Method, Obstacle, PlanError, Planner, Point, Raster, WaveCosts, Work, Workspace,
};
use proptest::prelude::*;

use crate::oracle::Oracle;
use crate::properties::{any_world, free_places, is_as_good, seeded};
use crate::world::{Placement, World, large};

fn table_and_tolerance_agree_with_routes(world: &World) -> Result<(), TestCaseError> {
    let (oracle, field) = (Oracle::new(&world.shapes, world.radius), world.shapes.field(Placement::NONE));
    let (places, planner) = (free_places(world, &oracle), || Planner::new(&field, world.radius).unwrap());
    let table = planner().with_threads(NonZeroUsize::new(2).unwrap()).distances(&places).unwrap();
    let (mut exact, hasty) = (planner(), planner().with_tolerance(0.1));
    exact.prepare();
    let prepared_table = exact.distances(&places).unwrap();
    for (i, j) in (0..places.len()).flat_map(|i| (0..places.len()).step_by(3).map(move |j| (i, j))) {
        let (from, to) = (places[i], places[j]);
        let shortest = exact.route(from, to).map(|route| route.length());
        for listed in
            [&table, &prepared_table].map(|table| table.between(i, j).ok_or(PlanError::NoRoute { stop: 0 }))
        {
            prop_assert!(
                is_as_good(shortest, listed, true),
                "{from:?} to {to:?}: {listed:?} for {shortest:?}"
            );
        }
        let route = hasty.route(from, to);
        prop_assert_eq!(route.is_ok(), shortest.is_ok());
        if let (Ok(route), Ok(shortest)) = (route, shortest) {
            prop_assert!(
                route.length() < 1.1 * shortest + 1e-4 && oracle.fault(&route, from, to).is_none(),
                "{route:?}"
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn tables_are_exact_and_tolerances_are_kept(world in prop_oneof![20 => any_world(), 1 => large()]) {
        table_and_tolerance_agree_with_routes(&world)?;
    }
}

/// Posts in staggered rows, with a walled room round (10.5, 10.5).
fn orchard(side: usize) -> Raster {
    let is_post = |x: usize, y: usize| (x + y / 7 * 3) % 7 < 3 + x / 7 % 2 && y % 7 < 2 + (x / 5 + y / 7) % 3;
    Raster::from_fn(side, side, |cell| match cell.column.abs_diff(10).max(cell.row.abs_diff(10)) {
        0..3 => false,
        3 => true,
        _ => is_post(cell.column, cell.row) && (2..side - 2).contains(&cell.row),
    })
    .unwrap()
}

fn far_ends(side: usize) -> [Point; 2] {
    [Point::new(0.5, 0.5), Point::new(side as f64 - 0.5, side as f64 - 0.5)]
}

#[test]
fn a_budget_or_an_observer_stops_every_method() {
    let (field, [from, to]) = (Field::from_raster(&orchard(300), Frame::IDENTITY).unwrap(), far_ends(300));
    for method in [Method::Shortest, Method::Wave(WaveCosts::Metric), Method::Quadtree] {
        let planner = || Planner::new(&field, 0.0).unwrap().with_method(method);
        assert_eq!(planner().with_budget(40).route(from, to), Err(PlanError::Stopped));
        assert_eq!(planner().with_budget(1_000_000).route(from, to), Ok(planner().route(from, to).unwrap()));
        let impatient = |work| {
            if matches!(work, Work::Searching(1..)) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        assert_eq!(planner().with_observer(impatient).route(from, to), Err(PlanError::Stopped));
    }
    assert_eq!(
        Planner::new(&field, 0.0).unwrap().with_budget(40).distances(&[from, to]),
        Err(PlanError::Stopped)
    );
}

#[test]
fn a_short_trip_or_a_walled_in_goal_takes_no_more_search_on_a_larger_field() {
    for side in [100, 1000] {
        let field = Field::from_raster(&orchard(side), Frame::IDENTITY).unwrap();
        let (planner, from, room) = (
            Planner::new(&field, 0.2).unwrap().with_budget(600),
            Point::new(0.5, 0.5),
            Point::new(10.5, 10.5),
        );
        let to = Point::new(40.5, 41.5);
        assert!(planner.route(from, to).is_ok());
        assert_eq!(planner.route(from, room), Err(PlanError::NoRoute { stop: 0 }));
        let table = planner.with_budget(4000).distances(&[from, room, to]).unwrap();
        assert!(table.between(0, 1).is_none() && table.between(0, 2).is_some());
    }
}

#[test]
fn preparing_reports_its_progress_and_may_be_broken_off() {
    // A change keeps the field from being meshed, so it is prepared as a large one is.
    let mut hall = Workspace::new(Field::builder().raster(orchard(200), Frame::IDENTITY)).unwrap();
    hall.add(Obstacle::rectangle(Point::new(90.2, 90.2), Point::new(99.0, 99.0))).unwrap();
    let [from, to] = far_ends(200);
    let shortest = Planner::new(hall.field(), 0.3).unwrap().route(from, to).unwrap().length();
    for limit in [0.3, 1.0] {
        let furthest = Arc::new(Mutex::new(0.0));
        let reported = furthest.clone();
        let observer = move |work| match work {
            Work::Preparing(done) if done > limit => ControlFlow::Break(()),
            Work::Preparing(done) => {
                *reported.lock().unwrap() = done;
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Continue(()),
        };
        let mut planner =
            hall.planner(0.3).unwrap().with_observer(observer).with_threads(NonZeroUsize::new(2).unwrap());
        planner.prepare();
        assert!((limit - 0.15..=limit).contains(&*furthest.lock().unwrap()));
        assert!((planner.route(from, to).unwrap().length() - shortest).abs() < 1e-4);
    }
}
