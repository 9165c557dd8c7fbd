use std::f64::consts::{FRAC_PI_2, PI};
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};
use wayfold_formats::{
    ReadError, Source, read_layout, read_robot, write_lif, write_plant_model, write_route_graph,
};
use wayfold_geom::{Point, Segment};
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Access, Lane, Layout, Node, Rotation, Station, VehicleType};

use crate::{assert_near, assert_refused};

fn read(text: &str) -> Result<Layout, ReadError> {
    read_layout(Source::from_bytes("lanes", text), None)
}

/// A quarter of a circle, and a line in reverse from its end.
fn sample() -> Layout {
    let arc = Segment::arc(Point::new(1.0, 2.0), 0.0, PI, 0.5);
    let back = Segment { reverse: true, ..Segment::line(arc.end(), FRAC_PI_2, 3.0) };
    let node = |(id, position): (&str, _)| Node {
        id: id.into(),
        position,
        heading: None,
        is_waiting_place: id == "c",
    };
    let max_speed = Some(SpeedLimit::MetresASecond(0.75));
    let access = vec![Access {
        vehicle_type: 0,
        max_speed,
        max_turn_rate: None,
        rotation: [Rotation::Left, Rotation::None],
    }];
    let lane = |id: &str, ends, segment| Lane {
        id: id.into(),
        ends,
        segments: vec![segment],
        is_sampled: false,
        single_lane: Some("aisle".into()),
        access: access.clone(),
    };
    Layout {
        vehicle_types: vec![VehicleType::default()],
        nodes: [("a", arc.start), ("b", arc.end()), ("c", back.end())].map(node).to_vec(),
        lanes: vec![lane("ab", [0, 1], arc), lane("bc", [1, 2], back)],
        stations: vec![Station { name: "<\"Süd\" & co>".into(), nodes: vec![1], heading: Some(FRAC_PI_2) }],
    }
}

fn texts(layout: &Layout) -> [String; 3] {
    let keys = "kind = 'differential'\nradius = 0.3\nmax_speed = 1\nmax_accel = 1\nmax_turn_rate_deg = 90\nmax_turn_accel_deg = 90";
    let robot = read_robot(Source::from_bytes("amr.toml", keys)).unwrap();
    let lif = write_lif(layout, "site", "map", UNIX_EPOCH).unwrap();
    [lif, write_plant_model(layout, 0, &robot, "site"), write_route_graph(layout, 0).unwrap()]
}

#[test]
fn each_format_gives_back_what_was_written() {
    let layout = sample();
    for text in texts(&layout) {
        let again =
            read(&format!("\u{feff}{}", text.replace('\n', "\r\n").replace("h\":3.0,", "h\":\"3\",")))
                .unwrap();
        assert_eq!((&again.lanes, &again.stations), (&layout.lanes, &layout.stations));
        for (ours, theirs) in layout.nodes.iter().zip(&again.nodes) {
            assert_eq!((&ours.id, ours.is_waiting_place), (&theirs.id, theirs.is_waiting_place));
            assert_near((ours.position - theirs.position).norm(), 0.0, 1e-3);
        }
    }
}

#[test]
fn without_our_record_the_drawing_says_the_same() {
    for text in texts(&sample()) {
        let lanes = read(&text.replace("\"wayfold\"", "\"other\"")).unwrap().lanes;
        assert!(lanes.iter().all(|lane| lane.is_sampled));
        assert_near(lanes.iter().map(Lane::length).sum(), PI + 3.0, 0.02);
        let back = &lanes[lanes.len() - 1];
        assert!(back.segments[0].reverse);
        assert_near(back.end_pose().heading, FRAC_PI_2, 1e-6);
    }
}

#[test]
fn an_edited_drawing_overrides_our_record_and_a_newer_record_is_refused() {
    let mut lif: Value = serde_json::from_str(&texts(&sample())[0]).unwrap();
    lif["layouts"][0]["edges"][0]["vehicleTypeEdgeProperties"][0]["trajectory"] = Value::Null;
    assert_near(read(&lif.to_string()).unwrap().lanes[0].length(), 8f64.sqrt(), 1e-6);
    lif["layouts"][0]["edges"][1]["wayfold"]["version"] = 2.into();
    assert_refused(read(&lif.to_string()), &["\"bc\"", "newer Wayfold"]);
}

fn typed_by_hand() -> Value {
    let node = |id, x| json!({ "NodeID": id, "nodePosition": { "X": x, "y": "0" } });
    let properties = json!({
        "vehicleTypeId": "tug", "vehicleOrientation": "180", "maxSpeed": "0.5", "rotationAtEndNodeAllowed": "cw",
        "loadRestriction": { "unloaded": "True", "loaded": false },
    });
    let edge =
        json!({ "edgeId": 7, "startNodeId": "1", "endNodeId": 2, "vehicleTypeEdgeProperties": [properties] });
    json!({ "layouts": [{ "layoutId": "ground", "nodes": [node(1, "0.0"), node(2, "4.5")], "edges": [edge] }] })
}

#[test]
fn lif_may_have_strings_for_numbers_and_degrees_for_radians() {
    let layout = read(&typed_by_hand().to_string()).unwrap();
    assert_eq!(
        layout.vehicle_types.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["tug (empty)", "tug (loaded)"]
    );
    let [Lane { segments, access, .. }] = &layout.lanes[..] else { panic!("{layout:?}") };
    assert!(segments.len() == 1 && segments[0].reverse);
    let (max_speed, rotation) = (Some(SpeedLimit::MetresASecond(0.5)), [Rotation::Both, Rotation::Right]);
    assert_eq!(access, &[Access { vehicle_type: 0, max_speed, max_turn_rate: None, rotation }]);
}

#[test]
fn a_fault_in_a_layout_is_named_with_its_place() {
    let with = |pointer: &str, value: Value| {
        let mut lif = typed_by_hand();
        *lif.pointer_mut(pointer).unwrap() = value;
        read(&lif.to_string())
    };
    assert_refused(
        with("/layouts/0/edges/0/endNodeId", 9.into()),
        &["layouts[0].edges[0].endNodeId", "no node"],
    );
    assert_refused(
        with("/layouts/0/nodes/1/nodePosition/X", "4,5".into()),
        &["nodes[1].nodePosition.x", "\"4,5\""],
    );
    assert_refused(with("/layouts/0/nodes/1/nodePosition/X", 0.into()), &["edge \"7\"", "no length"]);
    assert_refused(with("/layouts/0/nodes/1/NodeID", 1.into()), &["node \"1\"", "twice"]);
    let floor = &typed_by_hand()["layouts"][0];
    assert_refused(with("/layouts", json!([floor, floor])), &["choose one", "\"ground\""]);
    assert_refused(read("<model>\n<point name='a' positionX='x'/></model>"), &["line 2", "`positionX`"]);
    assert_refused(read(&"<a>".repeat(100_000)), &["nested deeper"]);
}

#[test]
fn a_bezier_path_of_opentcs_is_in_the_units_of_its_drawing() {
    let layout = read(
        r#"<model><point name="a" xPosition="0" yPosition="0"/><point name="b" xPosition="2000" yPosition="2000"/>
        <path name="p" sourcePoint="a" destinationPoint="b" maxVelocity="900" maxReverseVelocity="300">
        <pathLayout connectionType="BEZIER"><controlPoint x="20" y="0"/><controlPoint x="40" y="-20"/></pathLayout></path></model>"#,
    );
    let [forwards, backwards] = &layout.unwrap().lanes[..] else { panic!("two lanes are wanted") };
    assert_eq!((forwards.ends, backwards.ends), ([0, 1], [1, 0]));
    for pose in [forwards.end_pose(), backwards.start_pose()] {
        assert_near(pose.heading, FRAC_PI_2, 1e-3);
    }
}
