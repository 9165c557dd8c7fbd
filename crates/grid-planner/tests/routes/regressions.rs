//! Worlds that the property tests once failed on, shrunk.

use grid_planner::{Field, Obstacle, PlanError, Planner, Point};

use crate::properties::{agrees_with_the_oracle, names_the_nearest_free_place, survives};
use crate::world::{Motion, Shapes, World};

fn points(points: &[[f64; 2]]) -> Vec<Point> {
    points.iter().map(|&point| point.into()).collect()
}

#[test]
fn the_seam_between_touching_polygons_does_not_spoil_an_exact_fit() {
    let rings = [[[4.0, 11.0], [4.0, 12.0], [3.0, 12.0]], [[3.0, 6.0], [4.0, 6.0], [4.0, 11.0]]];
    let shapes = Shapes::Rings(rings.iter().map(|ring| points(ring)).collect(), None);
    agrees_with_the_oracle(&World { shapes, radius: 1.0, places: points(&[[0.0, 0.0], [5.0, 11.0]]) })
        .unwrap();
}

#[test]
fn the_free_place_at_the_tip_of_a_sharp_notch_is_on_the_free_side() {
    let rings = [[[3.4, 13.26], [5.63, 13.94], [4.3, 17.4]], [[5.41, 13.98], [1.82, 12.25], [4.8, 8.4]]];
    let shapes = Shapes::Rings(rings.iter().map(|ring| points(ring)).collect(), None);
    names_the_nearest_free_place(&World { shapes, radius: 0.0, places: points(&[[4.8, 14.3]]) }).unwrap();
}

#[test]
fn the_wave_keeps_to_a_wall_that_rounding_has_tilted_against_it() {
    let mut rows = ["#.......", ".###....", "...####.", "....###.", "......#.", ".......#"]
        .map(|row| format!("{row}........"))
        .to_vec();
    rows.resize(16, ".".repeat(16));
    let world =
        World { shapes: Shapes::Cells(rows), radius: 0.0, places: points(&[[11.0, 6.0], [0.5, 1.5]]) };
    survives(
        &world,
        Motion { turn: -0.232_124_712_711_418_35, to: Point::new(0.0, -1_141_248.572_807_621_4) },
    )
    .unwrap();
}

/// The corner at (7, 4) ends the lid that the start lifts, and the next lid leaves it almost back along the same way.
#[test]
fn a_route_from_a_pocket_does_not_slip_under_the_next_lid() {
    let rows = [
        "###########################",
        "######.####################",
        "######.....############....",
        "#######.......#####........",
        "######.....................",
        "#.#........................",
        "#..........................",
        "#..........................",
    ];
    let above = [".".repeat(28), ".".repeat(28)];
    let rows: Vec<_> = above.into_iter().chain(rows.map(|row| format!("{row}."))).collect();
    let mut places = vec![Point::new(0.5, 0.5), Point::new(5.5, 0.5), Point::new(20.5, 0.5)];
    places.extend((7..14).map(|x| Point::new(f64::from(x) + 0.5, 5.5)));
    places.push(Point::new(10.5, 6.5));
    agrees_with_the_oracle(&World { shapes: Shapes::Cells(rows), radius: 0.0, places }).unwrap();
}

/// Rounding makes the outline pass twice through some corners of the fence's joints.
#[test]
fn a_point_does_not_slip_through_a_joint_of_a_fence() {
    let hexagon = [[-9.82, 1.91], [-6.56, -7.55], [3.25, -9.46], [9.82, -1.91], [6.56, 7.55], [-3.25, 9.46]];
    let fence = [[1.99, 4.59], [1.94, 19.91], [-8.58, 28.75], [-19.72, 3.34], [-4.43, 2.31]];
    let obstacles = [Obstacle::polygon(points(&hexagon)), Obstacle::Line(points(&fence))];
    let field = Field::builder().obstacles(obstacles).build().unwrap();
    let route = Planner::new(&field, 0.0).unwrap().route(Point::new(9.82, -1.91), Point::new(-17.15, 4.21));
    assert_eq!(route, Err(PlanError::NoRoute { stop: 0 }));
}

#[test]
fn jagged_fences_shut_a_point_in() {
    for seed in 0..300_u32 {
        let wobble = |i: u32| f64::from((seed * 7919 + i * i * 104_729) % 401) / 100.0;
        let post = |i: u32| {
            let (sin, cos) = (f64::from(i % 40) * 9.0).to_radians().sin_cos();
            Point::new(cos, sin).map(|part| (part * (6.0 + wobble(i % 40)) * 100.0).round() / 100.0)
        };
        let field = Field::builder().obstacle(Obstacle::Line((0..=40).map(post).collect())).build().unwrap();
        let (planner, ends) =
            (Planner::new(&field, 0.0).unwrap(), [Point::new(0.3, 0.2), Point::new(15.0, -12.0)]);
        assert!(
            planner.route(ends[0], ends[1]).is_err() && planner.route(ends[1], ends[0]).is_err(),
            "{seed}"
        );
    }
}
