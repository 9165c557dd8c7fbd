//! Fields against the rasters and shapes that they were built from.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_geom::Point;
use wayfold_map::{Cell, Field, Frame, MapError, Obstacle, Polygon, Raster};

fn at(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

fn field(obstacles: impl IntoIterator<Item = Obstacle>) -> Field {
    Field::builder().obstacles(obstacles).build().unwrap()
}

/// Some are wider than a word.
fn rasters() -> impl Strategy<Value = Raster> {
    (prop_oneof![1..12usize, 62..67usize, Just(128)], 1..10usize, 0.1..0.9).prop_flat_map(
        |(width, height, density)| {
            prop::collection::vec(prop::bool::weighted(density), width * height).prop_map(move |cells| {
                Raster::from_array(ndarray::ArrayView2::from_shape((height, width), &cells).unwrap()).unwrap()
            })
        },
    )
}

fn cells(raster: &Raster) -> impl Iterator<Item = (Cell, Point)> {
    let cell = |column, row| (Cell { column, row }, at(column as f64 + 0.5, row as f64 + 0.5));
    (0..=raster.height()).flat_map(move |row| (0..=raster.width()).map(move |column| cell(column, row)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn outlines_part_free_cells_from_blocked_ones(raster in rasters(), yaw in -3.0..3.0) {
        let frame = Frame::new(at(-7.0, 300.0), yaw, 0.05).unwrap();
        let with_polygons = Field::builder().raster(raster.clone(), frame).obstacle(Obstacle::Line(vec![at(-20.0, 0.0)]));
        for field in [Field::from_raster(&raster, frame).unwrap(), with_polygons.build().unwrap()] {
            for (cell, middle) in cells(&raster) {
                let clearance = field.clearance(frame.to_world(middle));
                let is_right = if raster.is_blocked(cell) { clearance < -0.0249 } else { clearance > 0.0249 };
                prop_assert!(is_right, "{cell:?}: {clearance}");
                let is_on_raster = cell.column < raster.width() && cell.row < raster.height();
                prop_assert_eq!(field.covers(frame.to_world(middle)), is_on_raster);
            }
        }
    }
}

#[test]
fn holes_are_free_whichever_way_the_rings_wind_unless_something_else_covers_them() {
    let ring = |size: f64| Polygon::rectangle(at(-size, -size), at(size, size)).outline;
    for hole in [ring(2.0), ring(2.0).into_iter().rev().collect()] {
        let yard = Obstacle::Polygon(Polygon { outline: ring(5.0), holes: vec![hole] });
        assert_eq!(field([yard.clone()]).clearance(at(0.0, 0.0)), 2.0);
        assert_eq!(field([yard, Obstacle::polygon(ring(3.0))]).clearance(at(0.0, 0.0)), -5.0);
    }
}

#[test]
fn both_halves_of_a_bow_tie_block_and_so_do_parts_without_width() {
    let bow_tie = field([Obstacle::polygon([at(0.0, 0.0), at(4.0, 2.0), at(4.0, 0.0), at(0.0, 2.0)])]);
    assert!(bow_tie.clearance(at(0.5, 1.0)) < 0.0 && bow_tie.clearance(at(3.5, 1.0)) < 0.0);
    assert_eq!(bow_tie.outlines().count(), 1);
    let spiked = [at(0.0, 0.0), at(1.0, 0.0), at(9.0, 0.0), at(1.0, 0.0), at(0.0, 1.0)];
    for shape in [&spiked[..], &spiked[..3]] {
        assert!(!field([Obstacle::polygon(shape.to_vec())]).is_clear(at(5.0, -1.0), at(5.0, 1.0), 0.0));
    }
}

#[test]
fn a_disc_is_enclosed_closely() {
    let field = field([Obstacle::Disc { center: at(1.0, 1.0), radius: 2.0 }]);
    for angle in (0..1000).map(|i| f64::from(i) * 0.01) {
        let clearance = field.clearance(at(1.0 + 3.0 * angle.cos(), 1.0 + 3.0 * angle.sin()));
        assert!((1.0 - 1e-4..1.0 + 1e-8).contains(&clearance), "{clearance}");
    }
}

#[test]
fn bad_numbers_are_refused() {
    let build = |obstacle| Field::builder().obstacle(obstacle).build().unwrap_err();
    assert!(matches!(build(Obstacle::Line(vec![at(f64::NAN, 0.0)])), MapError::Coordinate(_)));
    assert_eq!(build(Obstacle::Disc { center: at(0.0, 0.0), radius: -1.0 }), MapError::DiscRadius(-1.0));
    assert_eq!(build(Obstacle::Line(vec![at(0.0, 0.0), at(2e6, 0.0)])), MapError::Span(2e6));
    assert_eq!(Raster::blocked(32_769, 1), Err(MapError::RasterSize { width: 32_769, height: 1 }));
    assert_eq!(Frame::new(at(0.0, 0.0), 0.0, 0.0), Err(MapError::Resolution(0.0)));
    assert_eq!(Field::builder().boundary([]).build().unwrap_err(), MapError::EmptyBoundary);
}

#[test]
fn a_sliver_between_polygons_is_no_free_space() {
    let ring = |points: [[f64; 2]; 4]| Obstacle::polygon(points.map(Point::from));
    let field = Field::builder()
        .obstacle(ring([[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [0.0, 2.0]]))
        .obstacle(ring([[0.0, 2.0], [4.0, 2.000_000_1], [4.0, 4.0], [0.0, 4.0]]))
        .build()
        .unwrap();
    assert_eq!(field.outlines().count(), 1);
    assert!((field.clearance(Point::new(2.0, 2.5)) + 1.5).abs() < 1e-6);
}

#[test]
fn both_sides_of_a_needle_are_free_at_its_tip() {
    let needle = Obstacle::polygon([[0.0, 0.0], [1000.0, 0.0], [1000.0, 1e-8]].map(Point::from));
    let field = Field::builder().obstacle(needle).build().unwrap();
    for y in [-1.0, 1.0] {
        assert!((field.clearance(Point::new(1e-7, y)) - 1.0).abs() < 1e-7, "at {y}");
    }
}

#[test]
fn obstacles_can_be_added_to_a_field_with_or_without_an_edge() {
    let square = |x: f64| Obstacle::rectangle(Point::new(x, 0.0), Point::new(x + 2.0, 2.0));
    let open = Field::builder().obstacle(square(0.0));
    for parts in
        [open.clone().boundary([Polygon::rectangle(Point::new(-5.0, -5.0), Point::new(9.0, 9.0))]), open]
    {
        let added = [square(1.0), square(5.0)];
        let (grown, whole) = (
            parts.clone().build().unwrap().with_obstacles(&added).unwrap(),
            parts.obstacles(added).build().unwrap(),
        );
        for place in (0..40).map(|it| Point::new(f64::from(it) * 0.4 - 6.0, 0.7)) {
            assert!((grown.clearance(place) - whole.clearance(place)).abs() < 1e-6, "{place}");
        }
    }
}
