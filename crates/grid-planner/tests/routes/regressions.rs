//! Worlds that the property tests once failed on, shrunk.

use grid_planner::{Field, Obstacle, PlanError, Planner, Point, Replan};

use crate::properties::{agrees_with_the_oracle, names_the_nearest_free_place, survives};
use crate::world::{Placement, Shapes, World, square};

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
        Placement { turn: -0.232_124_712_711_418_35, to: Point::new(0.0, -1_141_248.572_807_621_4) },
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

/// Thin walls through the posts of each line.
fn walls(lines: &[&[[f64; 2]]]) -> Vec<Vec<Point>> {
    lines.iter().flat_map(|line| line.windows(2).map(points)).collect()
}

fn fences(lines: &[&[[f64; 2]]]) -> Shapes {
    Shapes::Rings(walls(lines), None)
}

#[test]
fn a_point_gets_round_a_sharp_joint() {
    let shapes =
        fences(&[&[[11.29, 10.39], [13.1, 10.39], [8.53, 11.91]], &[[2.64, 14.09], [10.815, 11.15]]]);
    agrees_with_the_oracle(&World { shapes, radius: 0.0, places: points(&[[3.0, 2.5], [9.5, 13.5]]) })
        .unwrap();
}

#[test]
fn a_prepared_disc_goes_on_from_a_corner_that_hides_the_next() {
    let shapes = fences(&[
        &[[3.0, 6.0], [-1.0, 6.0]],
        &[[13.0, 12.0], [13.0, 10.0]],
        &[[10.0, 14.0], [8.0, 14.0], [5.0, 12.0], [2.0, 12.0]],
        &[[9.0, 14.0], [9.0, 12.0], [14.0, 16.0], [11.0, 16.0], [11.0, 12.0], [10.0, 8.0], [12.0, 5.0]],
        &[[12.0, 10.0], [12.0, 6.0]],
    ]);
    agrees_with_the_oracle(&World { shapes, radius: 0.5, places: points(&[[12.5, 9.5], [8.5, 13.0]]) })
        .unwrap();
}

#[test]
fn a_prepared_disc_does_not_cut_through_a_joint_of_three_walls() {
    let mut rings = walls(&[
        &[[3.0, 13.0], [1.0, 17.0], [-1.0, 21.0], [3.0, 21.0]],
        &[[1.0, 5.0], [-4.0, 5.0], [-7.0, 3.0], [-6.0, 5.0]],
        &[[3.0, 18.0], [10.0, 9.0]],
        &[[-2.0, 5.0], [2.0, 1.0], [1.0, -3.0], [1.0, -4.0], [-3.0, -2.0], [-3.0, 0.0]],
        &[[-3.0, -1.5], [-1.0, 0.0], [-3.0, -2.0]],
    ]);
    rings.extend([3.0, 12.0].map(|y| points(&[[0.0, y], [4.0, y], [4.0, y + 4.0], [0.0, y + 4.0]])));
    let field = Shapes::Rings(rings, None).field(Placement::NONE);
    let mut planner = Planner::new(&field, 0.01).unwrap();
    planner.prepare();
    let length = planner.route(Point::new(3.5, 0.5), Point::new(0.0, 2.0)).unwrap().length();
    assert!((length - 15.2617).abs() < 1e-4, "{length}");
}

#[test]
fn a_point_keeps_a_route_that_runs_along_a_thin_wall() {
    let field =
        fences(&[&[[6.0, 15.0], [3.0, 10.0], [7.0, 14.0], [9.0, 10.0], [7.0, 5.0]]]).field(Placement::NONE);
    let planner = Planner::new(&field, 0.0).unwrap();
    let route = planner.route(Point::new(6.0, 11.0), Point::new(13.5, 16.0)).unwrap();
    assert_eq!(planner.replan(&route, 5.0, 1e9), Ok(Replan::Keep));
}

#[test]
fn a_disc_gets_past_a_corner_that_is_hollow_only_by_rounding() {
    let mut rings = walls(&[
        &[[9.0, 2.0], [13.0, 0.0], [9.0, 0.0], [9.0, 2.0]],
        &[[14.0, 3.0], [9.0, 8.0], [6.0, 9.0], [7.0, 8.0]],
        &[[11.0, 0.0], [7.0, 1.0], [7.0, 0.0], [11.0, 5.0]],
        &[[10.0, 6.0], [11.0, 6.0]],
        &[[10.0 + 1.0 / 3.0, 6.0], [10.0, 2.0]],
    ]);
    rings.push(points(&[[9.0, 1.0], [9.0, 3.0], [5.0, 3.0]]));
    let field = Shapes::Rings(rings, None).field(Placement::NONE);
    let route = Planner::new(&field, 0.01).unwrap().route(Point::new(13.0, 1.5), Point::new(2.0, 2.0));
    assert!((route.unwrap().length() - 12.9047).abs() < 1e-4);
}

/// The posts off to the side are too many for hub labels, so landmarks guide the search.
#[test]
fn a_blocked_line_from_the_start_does_not_cut_off_the_shortest_route() {
    let posts = (0..150).map(|i| [100 + i % 15 * 5 + i * i % 3, i / 15 * 5 + i * 7 % 4, 1, 1]);
    let boxes =
        [[29, 34, 1, 1], [46, 37, 1, 3], [37, 42, 2, 5], [42, 40, 3, 4], [39, 43, 2, 1], [60, 58, 5, 4]];
    let boxes = boxes.into_iter().chain(posts).map(|numbers| {
        let [x, y, width, height] = numbers.map(f64::from);
        Obstacle::rectangle(Point::new(x, y), Point::new(x + width, y + height))
    });
    let triangles = [
        [[36.0, 38.0], [39.0, 40.0], [36.0, 40.0]],
        [[60.0, 41.0], [61.0, 44.0], [60.0, 44.0]],
        [[53.0, 45.0], [53.0, 49.0], [52.0, 49.0]],
    ];
    let triangles = triangles.map(|corners| Obstacle::polygon(points(&corners)));
    let field = Field::builder().obstacles(boxes.chain(triangles)).build().unwrap();
    let mut planner = Planner::new(&field, 0.5).unwrap();
    planner.prepare();
    let length = planner.route(Point::new(25.0, 30.5), Point::new(76.5, 68.0)).unwrap().length();
    assert!((length - 64.81006).abs() < 1e-4, "{length}");
}

/// The islands hold the landmarks, and both ends see them. No tangent joins them to the bump.
#[test]
fn a_route_passes_a_bump_that_no_landmark_reaches() {
    let bump = points(&[[40.0, -1.0], [60.0, -1.0], [60.0, 0.0], [55.0, 1.0], [45.0, 1.0], [40.0, 0.0]]);
    let rings = vec![bump, square(48.0, 30.0, 2.0, 2.0), square(52.0, 40.0, 2.0, 2.0)];
    for radius in [0.0, 0.1] {
        let (shapes, places) =
            (Shapes::Rings(rings.clone(), Some(100.0)), points(&[[38.0, 0.2], [62.0, 0.2]]));
        agrees_with_the_oracle(&World { shapes, radius, places }).unwrap();
    }
}
