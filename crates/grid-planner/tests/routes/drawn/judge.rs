//! Every way of answering a query, against the shapes as they were drawn.

use std::cell::LazyCell;

use grid_planner::{Method, Obstacle, PlanError, Planner, Point, WaveCosts, Workspace};

use crate::oracle::Oracle;
use crate::world::{Placement, Shapes, World};

/// A gap that is this near to the robot's width, on each side, may be passed or not. For a point that is a seam.
const DOUBT: f64 = 2.5e-6;

/// The quadtree takes time by the square of the cells across a site.
const MOST_CELLS_ACROSS: f64 = 40.0;

/// Fine detail makes for many cells on a small site too. A trip that takes more steps is not judged.
const QUADTREE_BUDGET: usize = 2_000_000;

/// Returns the number of queries. The changed workspace begins with the `decoys`, which are then replaced or removed.
pub fn judge(world: &World, decoys: &[Obstacle]) -> Result<usize, String> {
    let World { shapes, radius, .. } = world;
    let (field, size) = (shapes.field(Placement::NONE), shapes.size());
    let oracle = Oracle::new(shapes, *radius);
    let mut places = Vec::new();
    for &place in &world.places {
        let expected = if shapes.contains(place) { 0.0 } else { oracle.clearance(place) };
        let clearance = field.clearance(place).max(0.0);
        if clearance != expected && (clearance - expected).abs() > 2.0 * DOUBT {
            return Err(format!("clearance: {clearance} for {expected} at {place:?}"));
        }
        places.extend((expected >= radius.max(4.0 * DOUBT)).then_some(place));
    }

    let lengths = |radius| Oracle::new(shapes, radius).lengths(&places);
    let most = lengths(radius.max(DOUBT));
    let least = LazyCell::new(|| lengths(radius - DOUBT));
    // Stored distances are rounded in proportion to the field's size, and each corner may add a little doubt.
    let slack = 20.0 * DOUBT + 1e-6 * (size + radius);
    let check = |name: &str, (i, j): (usize, usize), length: f64, is_exact: bool| {
        let is_too_long = length > most[i][j] + slack && (is_exact || length.is_infinite());
        if is_too_long || (length < most[i][j] - slack && length < least[i][j] - slack) {
            return Err(format!(
                "{name}: {length} for {} from {:?} to {:?}",
                most[i][j], places[i], places[j]
            ));
        }
        Ok(())
    };

    let planner = |method| Planner::new(&field, *radius).unwrap().with_method(method);
    let (mut prepared, workspace) = (planner(Method::Shortest), changed(world, decoys, &places));
    let mut unlabelled = planner(Method::Shortest);
    prepared.prepare();
    unlabelled.prepare_without_labels();
    let mut planners = vec![
        ("single", planner(Method::Shortest), true),
        ("prepared", prepared, true),
        ("unlabelled", unlabelled, true),
        ("changed", workspace.planner(*radius).unwrap(), true),
        ("wave", planner(Method::Wave(WaveCosts::Metric)), false),
    ];
    if size < MOST_CELLS_ACROSS * if *radius > 0.0 { *radius } else { 1.0 } {
        planners.push(("quadtree", planner(Method::Quadtree).with_budget(QUADTREE_BUDGET), false));
    }
    let table = planner(Method::Shortest).distances(&places).map_err(|error| format!("table: {error}"))?;
    let pairs = (0..places.len()).flat_map(|i| (0..places.len()).map(move |j| (i, j)));
    let pairs: Vec<_> = pairs.filter(|&(i, j)| places[i] != places[j]).collect();
    for &(i, j) in &pairs {
        let (from, to) = (places[i], places[j]);
        for (name, planner, is_exact) in &planners {
            let length = match planner.route(from, to) {
                Ok(route) => oracle.fault(&route, from, to).map_or(Ok(route.length()), Err),
                Err(PlanError::NoRoute { .. }) => Ok(f64::INFINITY),
                Err(PlanError::TooManyCells(_) | PlanError::Stopped) if *name == "quadtree" => {
                    continue;
                }
                Err(error) => Err(error.to_string()),
            };
            let length = length.map_err(|fault| format!("{name}: {fault}, from {from:?} to {to:?}"))?;
            check(name, (i, j), length, *is_exact)?;
        }
        check("table", (i, j), table.between(i, j).unwrap_or(f64::INFINITY), true)?;
    }
    for (i, &[from, to]) in places.array_windows().enumerate() {
        let blockage = planners[0].1.blockage(from, to);
        if blockage.is_some() == table.between(i, i + 1).is_some() {
            return Err(format!("blockage: {blockage:?} from {from:?} to {to:?}"));
        }
    }
    Ok(pairs.len())
}

/// A workspace that has come to the world's shapes by changes, and has planned between them.
fn changed(World { shapes, radius, .. }: &World, decoys: &[Obstacle], places: &[Point]) -> Workspace {
    let Shapes::Drawn(obstacles, boundary) = shapes else { panic!("only drawn shapes are changed") };
    let (first, later) = obstacles.split_at(obstacles.len() / 2);
    let parts = Shapes::Drawn([decoys, first].concat(), boundary.clone()).builder(Placement::NONE);
    let mut workspace = Workspace::new(parts).unwrap();
    let mut decoys: Vec<_> = workspace.obstacles().map(|(id, _)| id).take(decoys.len()).collect();
    for obstacle in later {
        drop(workspace.planner(*radius).unwrap().route_through(&places[..places.len().min(3)]));
        match decoys.pop_if(|_| later.len() % 2 == 0) {
            Some(decoy) => workspace.replace(decoy, obstacle.clone()).unwrap(),
            None => drop(workspace.add(obstacle.clone()).unwrap()),
        }
        // A changed field is prepared as a large one is, with no mesh.
        if obstacles.len() % 2 == 1 {
            workspace.planner(*radius).unwrap().prepare();
        }
    }
    decoys.into_iter().for_each(|decoy| workspace.remove(decoy).unwrap());
    workspace
}
