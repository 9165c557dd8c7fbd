//! Each stage of planning, on a generated town. `cargo xtask bench plan` measures map files.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use grid_planner::{Cell, Field, Frame, Method, Obstacle, Planner, Point, Raster, WaveCosts};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The town is a square of lots, each with one turned building. Sizes are in metres, which are also cells.
const LOTS_ACROSS: usize = 16;
const LOT: usize = 32;
const SIDE: usize = LOTS_ACROSS * LOT;
const RADIUS: f64 = 1.5;

fn fraction(random: &mut Pcg64) -> f64 {
    f64::from(random.next_u32()) / 2f64.powi(32)
}

fn buildings() -> Vec<Obstacle> {
    let mut random = Pcg64::seed_from_u64(1);
    let building = |lot: usize| {
        let [x, y] = [lot % LOTS_ACROSS, lot / LOTS_ACROSS].map(|index| (index * LOT + LOT / 2) as f64);
        let [length, width] = [(); 2].map(|()| 5.0 + 8.0 * fraction(&mut random));
        let (sin, cos) = libm::sincos(std::f64::consts::PI * fraction(&mut random));
        let corners = [(length, width), (-length, width), (-length, -width), (length, -width)];
        Obstacle::polygon(corners.map(|(u, v)| Point::new(x + u * cos - v * sin, y + u * sin + v * cos)))
    };
    (0..LOTS_ACROSS * LOTS_ACROSS).map(building).collect()
}

fn rasterised(field: &Field) -> Raster {
    let center = |cell: Cell| Point::new(cell.column as f64 + 0.5, cell.row as f64 + 0.5);
    Raster::from_fn(SIDE, SIDE, |cell| field.clearance(center(cell)) < 0.0).unwrap()
}

fn prepared(field: &Field, radius: f64, method: Method) -> Planner {
    let mut planner = Planner::new(field, radius).unwrap().with_method(method);
    planner.prepare();
    planner
}

/// Ends between which the disc has a route, and so the point too.
fn trips(field: &Field) -> Vec<[Point; 2]> {
    let (planner, mut random) = (prepared(field, RADIUS, Method::Shortest), Pcg64::seed_from_u64(2));
    let mut place = || Point::new(fraction(&mut random), fraction(&mut random)) * SIDE as f64;
    let drawn = std::iter::repeat_with(|| [place(), place()]);
    drawn.filter(|&[from, to]| planner.route(from, to).is_ok()).take(1000).collect()
}

fn stages(criterion: &mut Criterion) {
    let polygons = Field::builder().obstacles(buildings());
    let raster = rasterised(&polygons.clone().build().unwrap());
    let from_raster = || Field::from_raster(black_box(&raster), Frame::IDENTITY).unwrap();
    criterion.bench_function("field/polygons", |bench| bench.iter(|| polygons.clone().build().unwrap()));
    criterion.bench_function("field/raster", |bench| bench.iter(from_raster));

    let field = from_raster();
    let mut trips = trips(&field).into_iter().cycle();
    let mut next_route = |planner: &Planner| trips.next().map(|[from, to]| planner.route(from, to).unwrap());
    for (robot, radius) in [("point", 0.0), ("disc", RADIUS)] {
        let mut group = criterion.benchmark_group(robot);
        group.bench_function("first route", |bench| {
            bench.iter(|| next_route(&Planner::new(&field, radius).unwrap()));
        });
        group.bench_function("prepare", |bench| bench.iter(|| prepared(&field, radius, Method::Shortest)));
        for (name, method) in [("query", Method::Shortest), ("wave", Method::Wave(WaveCosts::Metric))] {
            let planner = prepared(&field, radius, method);
            group.bench_function(name, |bench| bench.iter(|| next_route(&planner)));
        }
        group.finish();
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
