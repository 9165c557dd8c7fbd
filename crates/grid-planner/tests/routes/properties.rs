//! What holds in every world. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` run more worlds, or others.

use grid_planner::{Blockage, Field, Method, PlanError, Planner, Point, WaveCosts};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::oracle::Oracle;
use crate::world::{Placement, World, continuous, fenced, large, lattice};

/// Lengths agree to this. It allows for the seams that polygons are closed with.
const SAME_LENGTH: f64 = 2e-4;

/// Every way of planning, with its name and whether it promises the shortest route.
pub fn planners(field: &Field, radius: f64) -> [(&str, Planner, bool); 6] {
    let planner = |method| Planner::new(field, radius).unwrap().with_method(method);
    let [mut prepared, mut unlabelled] = [Method::Shortest; 2].map(planner);
    prepared.prepare();
    unlabelled.prepare_without_labels();
    [
        ("shortest", planner(Method::Shortest), true),
        ("prepared", prepared, true),
        ("unlabelled", unlabelled, true),
        ("wave", planner(Method::Wave(WaveCosts::Metric)), false),
        ("quadtree", planner(Method::Quadtree), false),
        ("unit wave", planner(Method::Wave(WaveCosts::Unit)), false),
    ]
}

/// The places where the robot fits. A point on an outline is left to the small cases.
pub fn free_places(world: &World, oracle: &Oracle) -> Vec<Point> {
    let fits =
        |place: &Point| !world.shapes.contains(*place) && oracle.clearance(*place) >= world.radius.max(1e-4);
    world.places.iter().copied().filter(fits).collect()
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |i| (0..count).map(move |j| (i, j)))
}

/// Every pair is planned both ways round, so this also shows that swapping the ends changes nothing.
pub fn agrees_with_the_oracle(world: &World) -> Result<(), TestCaseError> {
    let (oracle, field) = (Oracle::new(&world.shapes, world.radius), world.shapes.field(Placement::NONE));
    let places = free_places(world, &oracle);
    let lengths = oracle.lengths(&places);
    for (name, planner, is_exact) in planners(&field, world.radius) {
        let table = is_exact.then(|| planner.distances(&places).unwrap());
        for (i, j) in pairs(places.len()) {
            let (from, to, shortest) = (places[i], places[j], lengths[i][j]);
            let query = format!("{name} from {from:?} to {to:?}, shortest {shortest}");
            if let Some(table) = &table {
                let length = table.between(i, j).unwrap_or(f64::INFINITY);
                prop_assert!(
                    length == shortest || (length - shortest).abs() < SAME_LENGTH,
                    "{query}: {length} in a table"
                );
            }
            match planner.route(from, to) {
                Ok(route) => {
                    prop_assert_eq!(oracle.fault(&route, from, to), None, "{}", query);
                    let excess = route.length() - shortest;
                    prop_assert!(
                        excess > -SAME_LENGTH && (excess < SAME_LENGTH || !is_exact),
                        "{query}: {route:?}"
                    );
                }
                Err(error) => {
                    prop_assert!(
                        shortest.is_infinite() && error == PlanError::NoRoute { stop: 0 },
                        "{query}: {error}"
                    )
                }
            }
        }
    }
    Ok(())
}

pub fn survives(world: &World, motion: Placement) -> Result<(), TestCaseError> {
    let oracle = Oracle::new(&world.shapes, world.radius);
    let (field, moved_field) = (world.shapes.field(Placement::NONE), world.shapes.field(motion));
    let (places, reference) = (free_places(world, &oracle), Planner::new(&field, world.radius).unwrap());
    for (name, planner, is_exact) in planners(&moved_field, world.radius) {
        for &[from, to] in places.array_windows() {
            let before = reference.route(from, to).map(|route| route.length());
            let after = planner.route(motion.apply(from), motion.apply(to)).map(|route| route.length());
            let is_same = is_as_good(before, after, is_exact);
            prop_assert!(is_same, "{name} from {from:?} to {to:?}: {before:?}, then {after:?}");
        }
    }
    Ok(())
}

fn names_the_gap_that_blocks(world: &World) -> Result<(), TestCaseError> {
    let (oracle, field) = (Oracle::new(&world.shapes, world.radius), world.shapes.field(Placement::NONE));
    let planner = Planner::new(&field, world.radius).unwrap();
    for &[from, to] in free_places(world, &oracle).array_windows() {
        let passes = |radius| Oracle::new(&world.shapes, radius).lengths(&[from, to])[0][1].is_finite();
        let blockage = planner.blockage(from, to);
        prop_assert_eq!(blockage.is_some(), planner.route(from, to).is_err(), "{:?} to {:?}", from, to);
        match blockage {
            Some(Blockage::Gap(gap)) if gap.width() > 0.0 => {
                let largest = gap.largest_radius().unwrap();
                prop_assert!(gap.between.iter().all(|&end| oracle.clearance(end) < 2e-5), "{gap:?}");
                prop_assert!(
                    passes(largest - 2e-5) && !passes(largest + 2e-5),
                    "{from:?} to {to:?}: {gap:?}"
                );
                prop_assert!(Planner::new(&field, largest).unwrap().route(from, to).is_ok(), "{gap:?}");
            }
            Some(closed) => prop_assert!(!passes(0.0), "{from:?} to {to:?}: {closed:?}"),
            None => {}
        }
    }
    Ok(())
}

pub fn names_the_nearest_free_place(world: &World) -> Result<(), TestCaseError> {
    let (oracle, field) = (Oracle::new(&world.shapes, world.radius), world.shapes.field(Placement::NONE));
    let planner = Planner::new(&field, world.radius).unwrap();
    let fits = |place: Point| !world.shapes.contains(place) && oracle.clearance(place) > world.radius + 2e-5;
    let probes = pairs(33).map(|(x, y)| Point::new(x as f64 * 0.499, y as f64 * 0.499));
    let probes: Vec<_> = probes.filter(|&probe| fits(probe)).collect();
    for &place in world.places.iter().filter(|&&place| field.covers(place)) {
        let Err(PlanError::Blocked { obstruction, .. }) = planner.route(place, place) else {
            let clearance = oracle.clearance(place) * if world.shapes.contains(place) { -1.0 } else { 1.0 };
            prop_assert!(clearance > world.radius - 1e-6, "{place:?} is not refused");
            continue;
        };
        prop_assert!(!fits(place) && obstruction.overlap > 0.0, "{place:?} is refused");
        if !world.shapes.contains(place) {
            prop_assert!((obstruction.overlap + oracle.clearance(place) - world.radius).abs() < 2e-5);
        }
        let reach = obstruction.nearest_free.map_or(f64::INFINITY, |free| (free - place).norm());
        prop_assert!(
            probes.iter().all(|probe| (probe - place).norm() > reach - 2e-5),
            "{place:?}: {obstruction:?}"
        );
        if let Some(free) = obstruction.nearest_free {
            prop_assert!(
                planner.route(free, free).is_ok() && !world.shapes.contains(free),
                "{obstruction:?}"
            );
            prop_assert!(oracle.clearance(free) >= world.radius - 1e-7, "{obstruction:?}");
        }
    }
    Ok(())
}

/// Too large for the oracle's lengths, and large enough for landmarks and for trips on a part of the field.
fn methods_agree(world: &World) -> Result<(), TestCaseError> {
    let (oracle, field) = (Oracle::new(&world.shapes, world.radius), world.shapes.field(Placement::NONE));
    let planners = planners(&field, world.radius);
    for &[from, to] in free_places(world, &oracle).array_windows() {
        let fresh = Planner::new(&field, world.radius).unwrap().route(from, to).map(|route| route.length());
        for (name, planner, is_exact) in &planners {
            let route = planner.route(from, to);
            let fault = route.as_ref().ok().and_then(|route| oracle.fault(route, from, to));
            let length = route.map(|route| route.length());
            let agrees = fault.is_none() && is_as_good(fresh, length, *is_exact);
            prop_assert!(agrees, "{name} from {from:?} to {to:?}: {length:?} for {fresh:?}, {fault:?}");
        }
    }
    Ok(())
}

pub fn is_as_good(shortest: Result<f64, PlanError>, found: Result<f64, PlanError>, is_exact: bool) -> bool {
    match (shortest, found) {
        (Ok(shortest), Ok(found)) => {
            found > shortest - SAME_LENGTH && (found < shortest + SAME_LENGTH || !is_exact)
        }
        _ => shortest == found,
    }
}

pub fn any_world() -> impl Strategy<Value = World> {
    prop_oneof![lattice(), continuous(), fenced()]
}

fn motion() -> impl Strategy<Value = Placement> {
    (-3.2..3.2, -5e6..5e6, -5e6..5e6).prop_map(|(turn, x, y)| Placement { turn, to: Point::new(x, y) })
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn all_methods_agree_on_large_worlds(world in large()) {
        methods_agree(&world)?;
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn routes_among_thin_walls_are_clear_and_shortest(world in fenced()) {
        agrees_with_the_oracle(&world)?;
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn routes_on_the_lattice_are_clear_and_shortest(world in lattice()) {
        agrees_with_the_oracle(&world)?;
    }

    #[test]
    fn routes_off_the_lattice_are_clear_and_shortest(world in continuous()) {
        agrees_with_the_oracle(&world)?;
    }

    #[test]
    fn moving_and_turning_the_world_changes_nothing(world in any_world(), motion in motion()) {
        survives(&world, motion)?;
    }

    #[test]
    fn no_route_names_the_largest_robot_that_passes(world in any_world()) {
        names_the_gap_that_blocks(&world)?;
    }

    #[test]
    fn a_blocked_end_names_the_nearest_free_place(world in any_world()) {
        names_the_nearest_free_place(&world)?;
    }
}
