use serde_json::{Value, json};
use wayfold_formats::{Indoor, IndoorRule, Map, MapOptions, ReadError, Role, Source, Unit};
use wayfold_geom::Point;

use crate::{assert_near, assert_refused, clearance};

fn feature(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
}

fn area(properties: Value, [left, low, right, high]: [f64; 4]) -> Value {
    feature(
        properties,
        "Polygon",
        json!([[[left, low], [right, low], [right, high], [left, high], [left, low]]]),
    )
}

fn read(features: &[Value], indoor: Indoor) -> Result<Map, ReadError> {
    let text = json!({ "type": "FeatureCollection", "features": features }).to_string();
    let options = MapOptions { unit: Some(Unit::Metres), indoor: Some(indoor), ..MapOptions::default() };
    Map::read(Source::from_bytes("plan.geojson", text), &options)
}

#[test]
fn a_room_has_walls_that_its_door_opens() {
    let features = [
        area(json!({ "indoor": "room", "level": "0" }), [0.0, 0.0, 4.0, 4.0]),
        area(json!({ "Indoor": "Corridor", "level": 0 }), [4.0, 0.0, 8.0, 4.0]),
        area(json!({ "indoor": "area", "level": "0;1" }), [8.0005, 0.0, 12.0, 4.0]),
        area(json!({ "indoor": "room", "stairs": "yes", "level": "0" }), [10.0, 0.0, 12.0, 2.0]),
        area(json!({ "indoor": "wall", "level": "1" }), [5.0, 0.0, 6.0, 4.0]),
        feature(json!({ "door": "hinged", "width": "1.2", "level": "0" }), "Point", json!([4, 2])),
    ];
    assert_refused(read(&features, Indoor::default()), &["several levels", "\"0\", \"1\""]);
    let map = read(&features, Indoor { level: Some("0".into()), ..Indoor::default() }).unwrap();
    for (x, y, expected) in [
        (2.0, 2.0, 2.0),
        (4.0, 2.0, 0.6),
        (3.9, 0.7, 0.1),
        (8.0, 2.0, 2.0),
        (11.0, 1.5, -0.5),
        (2.0, 5.0, -1.0),
    ] {
        assert_near(clearance(&map, x, y), expected, 2e-3);
    }
}

#[test]
fn rules_name_the_roles_and_a_door_opens_a_thick_wall_but_no_obstacle() {
    let on = |layer: &str| json!({ "layer": layer });
    let features = [
        area(on("slab"), [0.0, 0.0, 10.0, 8.0]),
        area(on("brick"), [4.9, 0.0, 5.1, 8.0]),
        feature(on("leaf"), "LineString", json!([[5, 1], [5, 2]])),
        feature(on("leaf"), "LineString", json!([[5, 5], [5, 6]])),
        area(on("cupboard"), [5.1, 5.0, 5.4, 6.0]),
    ];
    assert_refused(read(&features, Indoor::default()), &["no feature is a floor"]);
    let rule = |(value, role): (&str, _)| IndoorRule { key: "layer".into(), value: value.into(), role };
    let rules = [("slab", Role::Floor), ("brick", Role::Wall), ("leaf", Role::Door)].map(rule).to_vec();
    let field = read(&features, Indoor { rules, level: None }).unwrap().field;
    let passes = |y| field.is_clear(Point::new(2.0, y), Point::new(8.0, y), 0.45);
    assert_eq!([1.5, 3.5, 5.5].map(passes), [true, false, false]);
}

#[test]
fn outlines_ways_and_labels_block_nothing_but_a_column_stands_on_all_its_levels() {
    let features = [
        area(json!({ "shop": "mall" }), [-1.0, -1.0, 21.0, 11.0]),
        area(json!({ "feature_type": "venue", "category": "hospital" }), [-1.0, -1.0, 21.0, 11.0]),
        area(json!({ "indoor": "area", "level": "1" }), [0.0, 0.0, 20.0, 10.0]),
        feature(json!({ "highway": "footway", "level": "1" }), "LineString", json!([[0, 4], [20, 4]])),
        feature(json!({ "shop": "photo", "level": "1" }), "Point", json!([4, 5])),
        area(json!({ "indoor": "column", "level": "-1-2" }), [8.0, 4.0, 9.0, 6.0]),
        feature(json!({ "highway": "steps", "level": [0, 1] }), "LineString", json!([[15, 0], [15, 9]])),
    ];
    let map = read(&features, Indoor { level: Some("1".into()), ..Indoor::default() }).unwrap();
    assert_near(clearance(&map, 5.0, 5.0), 3.0, 2e-3);
    assert_near(clearance(&map, 16.0, 5.0), 1.0, 2e-3);
}
