use grid_planner::{Bounds, Field, Frame, Method, Point, Raster, Route, WaveCell, WaveZone};
use wayfold_formats::MapOptions;

use super::*;
use crate::plan::Router;
use wayfold_formats::Map;

const ENDS: [Point; 2] = [Point::new(10.0, 30.5), Point::new(190.0, 30.5)];

fn scene(text: &str) -> Map {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.toml");
    std::fs::write(&path, text).unwrap();
    Map::read(path, &MapOptions::default()).unwrap()
}

/// A hall of 200 x 60 m in a wide solid margin, parted by a wall with a door from y = 30 to 31.
fn hall() -> Map {
    let raster = Raster::from_fn(600, 600, |cell| {
        cell.column >= 200 || cell.row >= 60 || (cell.column == 100 && cell.row != 30)
    });
    let mut map = scene("obstacles = []");
    map.field = Field::from_raster(&raster.unwrap(), Frame::IDENTITY).unwrap();
    map
}

/// Hands `look` the picture of one query.
fn picture_of(map: &Map, radius: f64, stops: &[Point], look: impl FnOnce(Picture)) {
    let router = Router::new(map, radius, Method::Shortest).unwrap();
    look(Picture::new("hall", &router, &[router.plan(stops).unwrap()]));
}

#[track_caller]
fn assert_says(picture: &Picture, phrases: &[&str]) {
    let svg = picture.svg();
    for phrase in phrases {
        assert!(svg.contains(phrase), "the picture does not say {phrase:?}");
    }
}

#[test]
fn a_route_has_its_length_band_and_scale_and_no_solid_margin() {
    picture_of(&hall(), 0.4, &ENDS, |picture| {
        let figure = picture.figure();
        assert_eq!(figure.world.size(), Vector::new(208.0, 68.0));
        assert!(Inset::new(&picture, &figure).is_none());
        let band = format!(r#"stroke-width="{:.2}""#, 0.8 * figure.view().scale());
        assert_says(&picture, &["Route of 180 m for a robot of radius 0.4 m", ">20 m<", ">goal<", &band]);
    });
}

#[test]
fn a_grid_counts_in_cells_and_has_y_down() {
    let mut map = hall();
    for is_grid in [false, true] {
        map.is_grid = is_grid;
        picture_of(&map, 0.0, &ENDS, |picture| {
            let view = picture.figure().view();
            assert_eq!(view.pixel(Point::new(0.0, 1.0)).y > view.pixel(Point::origin()).y, is_grid);
            assert_eq!(picture.svg().contains(">20 cells<"), is_grid);
        });
    }
}

#[test]
fn a_small_gap_is_magnified_and_explained() {
    picture_of(&hall(), 0.6, &ENDS, |picture| {
        let inset = Inset::new(&picture, &picture.figure()).unwrap().view;
        assert!(inset.frame().contains(inset.pixel(Point::new(100.5, 30.5))) && inset.scale() > 50.0);
        assert_says(&picture, &[">No route from the start to the goal for", "narrows to 1 m", ">1 m<"]);
    });
}

#[test]
fn a_blocked_goal_has_its_overlap_and_the_nearest_free_place() {
    picture_of(&hall(), 0.4, &[ENDS[0], Point::new(199.9, 30.0)], |picture| {
        assert_says(&picture, &["The goal at 199.9,30 is blocked", "by 0.3 m", ">nearest free place<"]);
    });
}

#[test]
fn of_a_large_batch_only_the_first_are_drawn() {
    let map = hall();
    let router = Router::new(&map, 0.6, Method::Shortest).unwrap();
    let two = [[ENDS[0], Point::new(50.0, 9.0)], ENDS].map(|ends| router.plan(&ends).unwrap());
    let outcomes: Vec<_> = two.iter().cycle().take(50_000).cloned().collect();
    let picture = Picture::new("hall", &router, &outcomes);
    assert_says(&picture, &["250 of the 500 queries shown"]);
    assert!(picture.svg().len() < 250_000);
}

#[test]
fn the_ends_are_in_view_on_any_field_without_an_edge() {
    for map in ["obstacles = []", "obstacles = [{ center = [0, 5], radius = 0.5 }]"].map(scene) {
        for (reach, radius) in [(0.0, 0.0), (0.0, 0.3), (1e-3, 0.0), (9e5, 0.3)] {
            let stops = [Point::new(-reach, 0.0), Point::new(reach, 0.0)];
            picture_of(&map, radius, &stops, |picture| {
                let view = picture.figure().view();
                assert!(stops.iter().all(|&stop| view.frame().grown(-5.0).contains(view.pixel(stop))));
                assert!(picture.png().starts_with(b"\x89PNG"));
            });
        }
    }
}

#[test]
fn a_value_on_a_trace_wins_the_room_from_another() {
    let zone = |value, on_trace| WaveZone { gates: Vec::new(), entry: ENDS[0], value, on_trace };
    let corners = Bounds::around([ENDS[0]]).grown(4.0).corners();
    let cells = vec![WaveCell { corners, zones: vec![zone(111.0, false), zone(222.0, true)] }];
    picture_of(&hall(), 0.4, &ENDS, |picture| {
        let svg = Picture { cells, ..picture }.svg();
        assert!(svg.contains(">222<") && !svg.contains(">111<"));
    });
}

#[test]
fn the_corridor_that_is_drawn_keeps_to_the_true_one_where_that_jumps() {
    let map = scene("obstacles = [{ center = [3, 3.5], radius = 0.1 }, { center = [4, 9], radius = 0.5 }]");
    let arc = grid_planner::Segment::arc(Point::origin(), 0.0, 3.0, 0.5);
    let route = Route::new(vec![arc], Vec::new());
    let rungs: Vec<_> = corridor::by_segment(&map.field, &route).flatten().collect();
    let mut jumps = 0;
    for [a, b] in rungs.array_windows() {
        if b.distance - a.distance < 0.03 {
            jumps += usize::from((a.widths[0] - b.widths[0]).abs() > 1.0);
            continue;
        }
        let truth = map.field.corridor(arc.pose_at(a.distance.midpoint(b.distance) / arc.length));
        assert!((0..2).all(|side| (a.widths[side].midpoint(b.widths[side]) - truth[side]).abs() < 0.025));
    }
    assert!(jumps > 0 && rungs.len() < 40, "{jumps} in {}", rungs.len());
}
