//! Small cases that users of other planners trip over, for every method.

use std::f64::consts::PI;

use grid_planner::{
    Blockage, Field, Frame, Method, Obstacle, PlanError, Planner, Point, Raster, Side, WaveCosts,
};

use crate::oracle::Oracle;
use crate::properties::planners;
use crate::world::{Placement, Shapes};

fn at(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

fn cells(rows: &[&str]) -> Shapes {
    Shapes::Cells(rows.iter().map(ToString::to_string).collect())
}

pub fn boxes(boxes: &[[f64; 4]], side: Option<f64>) -> Shapes {
    let ring = |&[a, b, c, d]: &[f64; 4]| vec![at(a, b), at(c, b), at(c, d), at(a, d)];
    Shapes::Rings(boxes.iter().map(ring).collect(), side)
}

/// A wall across a 16 m hall at y = 8, with doors of 0.8, 1.2 and 2 m at x = 2, 7 and 13.
fn doors() -> Shapes {
    boxes(&[[0.0, 1.6], [2.4, 6.4], [7.6, 12.0], [14.0, 16.0]].map(|[a, b]| [a, 8.0, b, 8.2]), Some(16.0))
}

#[test]
fn a_trip_of_no_length_or_a_millimetre_is_never_a_loop() {
    let field = doors().field(Placement::NONE);
    for radius in [0.0, 0.3] {
        let touching = at(4.0, 8.0 - radius);
        for (name, planner, _) in planners(&field, radius) {
            for start in [at(3.0, 3.0), touching] {
                assert_eq!(planner.route(start, start).unwrap().segments, [], "{name}");
                let length = planner.route(start, at(start.x + 1e-3, start.y)).unwrap().length();
                assert!((length - 1e-3).abs() < 1e-9, "{name}: {length}");
            }
            let twice =
                planner.route_through(&[at(1.0, 1.0), at(4.0, 5.0), at(4.0, 5.0), at(7.0, 1.0)]).unwrap();
            assert_eq!((twice.segments.len(), twice.length()), (2, 10.0), "{name}");
        }
    }
}

#[test]
fn an_end_on_an_edge_or_corner_has_a_route_and_one_inside_says_how_far() {
    let block = ["......", "......", "..##..", "..##..", "......", "......"];
    for shapes in [cells(&block), boxes(&[[2.0, 2.0, 4.0, 4.0]], Some(6.0))] {
        let (field, goal) = (shapes.field(Placement::NONE), at(5.0, 5.2));
        for radius in [0.0, 0.4] {
            let oracle = Oracle::new(&shapes, radius);
            for (name, planner, _) in planners(&field, radius) {
                for (on_outline, outwards) in [(at(2.0, 3.0), at(-1.0, 0.0)), (at(2.0, 2.0), at(-0.6, -0.8))]
                {
                    let start = |off: f64| on_outline + outwards.coords * (radius + off);
                    for start in [start(0.0), start(1e-3)] {
                        let route = planner.route(start, goal).unwrap();
                        assert_eq!(oracle.fault(&route, start, goal), None, "{name}");
                    }
                    let Err(PlanError::Blocked { stop: 0, obstruction, .. }) =
                        planner.route(start(-1e-3), goal)
                    else {
                        panic!("{name} accepts {:?}", start(-1e-3));
                    };
                    assert!((5e-4..1.001e-3).contains(&obstruction.overlap), "{name}: {obstruction:?}");
                }
            }
        }
    }
}

#[test]
fn a_goal_walled_in_on_a_huge_map_names_its_door() {
    let is_wall = |x: usize, y: usize| {
        x.abs_diff(3000).max(y.abs_diff(3000)) == 20 && (x > 3000 || y.abs_diff(3000) > 4)
    };
    let is_pillar = |x: usize, y: usize| x % 100 / 4 == 12 && y % 100 / 4 == 12;
    let raster =
        Raster::from_fn(4096, 4096, |c| is_wall(c.column, c.row) || is_pillar(c.column, c.row)).unwrap();
    let field = Field::from_raster(&raster, Frame::new(Point::origin(), 0.0, 0.05).unwrap()).unwrap();
    let (start, goal) = (at(1.0, 1.0), at(150.0, 150.0));
    for method in [Method::Shortest, Method::Wave(WaveCosts::Metric)] {
        let planner = Planner::new(&field, 0.3).unwrap().with_method(method);
        assert_eq!(planner.route(start, goal), Err(PlanError::NoRoute { stop: 0 }));
        let Some(Blockage::Gap(gap)) = planner.blockage(start, goal) else { panic!("no gap is named") };
        assert!((gap.largest_radius().unwrap() - 0.225).abs() < 1e-9, "{gap:?}");
        assert!((gap.center() - at(149.025, 150.025)).norm() < 0.03, "{gap:?}");
        // The wave from inside fills the room, and the rest of the map is never looked at.
        assert!(planner.wave_cells(goal, start).len() <= 4);
    }
}

#[test]
fn a_scene_far_from_the_origin_has_the_same_route() {
    let (motion, ends) =
        (Placement { turn: 0.0, to: at(500_000.0, 5_000_000.0) }, [at(1.3, 1.1), at(3.7, 14.9)]);
    let (near, far) = (doors().field(Placement::NONE), doors().field(motion));
    for ((name, near, _), (_, far, _)) in planners(&near, 0.45).iter().zip(&planners(&far, 0.45)) {
        let here = near.route_through(&ends).unwrap().points(1e-4);
        let there = far.route_through(&ends.map(|end| motion.apply(end))).unwrap().points(1e-4);
        assert_eq!(here.len(), there.len(), "{name}");
        assert!(here.iter().zip(&there).all(|(&a, b)| (motion.apply(a) - b).norm() < 1e-6), "{name}");
    }
}

#[test]
fn a_diagonal_wall_of_single_cells_is_not_crossed() {
    let field = cells(&["...#", "..#.", ".#..", "#..."]).field(Placement::NONE);
    let (start, goal) = (at(0.5, 0.5), at(3.5, 3.5));
    for radius in [0.0, 1e-9, 0.01] {
        for (name, planner, _) in planners(&field, radius) {
            assert_eq!(planner.route(start, goal), Err(PlanError::NoRoute { stop: 0 }), "{name}");
            let Some(Blockage::Gap(gap)) = planner.blockage(start, goal) else { panic!("no gap is named") };
            assert_eq!((gap.center(), gap.largest_radius()), (at(2.0, 2.0), None));
        }
    }
}

#[test]
fn one_field_sends_each_robot_through_the_nearest_door_that_it_fits() {
    let field = doors().field(Placement::NONE);
    for (radius, door) in [(0.3, 2.0), (0.4, 2.0), (0.5, 7.0), (0.6, 7.0), (0.9, 13.0), (1.0, 13.0)] {
        // The quadtree's smallest cells hide a door that is only just wide enough, if there is a wider one.
        for (name, planner, _) in
            planners(&field, radius).into_iter().filter(|(name, ..)| *name != "quadtree")
        {
            let points = planner.route(at(1.5, 4.0), at(1.5, 12.0)).unwrap().points(1e-3);
            let crossing = points.iter().find(|point| point.y > 7.99).unwrap();
            assert!((crossing.x - door).abs() < 0.5, "{name} with radius {radius} crosses at {crossing:?}");
        }
    }
}

#[test]
fn a_gap_far_narrower_than_any_cell_is_found() {
    let line = |points: [Point; 2]| Obstacle::Line(points.to_vec());
    let walls = [line([at(-1.0, 300.0), at(400.0, 513.0)]), line([at(400.0, 513.600_01), at(1001.0, 700.0)])];
    let boundary = grid_planner::Polygon::rectangle(at(0.0, 0.0), at(1000.0, 1000.0));
    let field = Field::builder().obstacles(walls).boundary([boundary]).build().unwrap();
    let width = Planner::new(&field, 1.0).unwrap().blockage(at(900.0, 9.0), at(9.0, 900.0));
    let Some(Blockage::Gap(gap)) = width else { panic!("no gap is named") };
    for (radius, passes) in [(gap.width() / 2.0 - 1e-6, true), (gap.width() / 2.0 + 1e-6, false)] {
        for (name, planner, _) in planners(&field, radius) {
            assert_eq!(planner.route(at(900.0, 9.0), at(9.0, 900.0)).is_ok(), passes, "{name}");
        }
    }
}

#[test]
fn a_disc_turns_round_the_end_of_a_wall_on_a_true_arc() {
    let field =
        Field::builder().obstacle(Obstacle::Line(vec![at(0.0, 0.0), at(-50.0, 0.0)])).build().unwrap();
    for (name, planner, _) in planners(&field, 2.0) {
        let route = planner.route(at(-5.0, -2.0), at(-5.0, 2.0)).unwrap();
        assert!((route.length() - 10.0 - 2.0 * PI).abs() < 1e-6, "{name}: {route:?}");
        assert!(route.segments.iter().all(|segment| [0.0, 0.5].contains(&segment.curvature()[0])), "{name}");
        let [pass] = route.passes[..] else { panic!("{name}: {:?}", route.passes) };
        assert!(pass.side == Side::Left && pass.at.coords.norm() < 1e-6, "{name}: {pass:?}");
    }
}

#[test]
fn the_nearest_free_place_may_be_an_exact_fit() {
    let field = cells(&["####", "....", "####"]).field(Placement::NONE);
    let Err(PlanError::Blocked { obstruction, .. }) =
        Planner::new(&field, 0.5).unwrap().route(at(1.3, 1.2), at(3.0, 1.5))
    else {
        panic!("the start is accepted");
    };
    assert_eq!(obstruction.nearest_free, Some(at(1.3, 1.5)));
}

#[test]
fn bad_numbers_and_empty_or_solid_fields_are_answered() {
    let (field, empty) = (doors().field(Placement::NONE), Field::builder().build().unwrap());
    for radius in [-0.1, f64::NAN, f64::INFINITY] {
        assert!(Planner::new(&field, radius).is_err());
    }
    for (_, planner, _) in planners(&field, 0.3) {
        for outside in [at(17.0, 1.0), at(f64::NAN, 1.0), at(1e300, f64::NEG_INFINITY)] {
            assert!(matches!(
                planner.route(at(1.0, 1.0), outside),
                Err(PlanError::OutsideMap { stop: 1, .. })
            ));
        }
    }
    for (_, planner, _) in planners(&empty, 0.3) {
        assert_eq!(planner.route(at(5e6, 0.0), at(5e6, 7.0)).unwrap().length(), 7.0);
    }
    for (field, radius) in [(&cells(&["##"]).field(Placement::NONE), 0.0), (&field, 1000.0)] {
        for (_, planner, _) in planners(field, radius) {
            let error = planner.route(at(0.5, 0.5), at(1.5, 0.5)).unwrap_err();
            assert!(
                matches!(error, PlanError::Blocked { obstruction, .. } if obstruction.nearest_free.is_none())
            );
        }
    }
}

#[test]
fn threads_can_share_a_planner() {
    let field = doors().field(Placement::NONE);
    for (_, planner, _) in planners(&field, 0.5) {
        let route = || planner.route(at(1.5, 4.0), at(1.5, 12.0)).unwrap();
        let routes =
            std::thread::scope(|scope| [scope.spawn(route), scope.spawn(route)].map(|t| t.join().unwrap()));
        assert_eq!(routes, [route(), route()]);
    }
}
