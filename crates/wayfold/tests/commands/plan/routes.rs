use serde_json::{Value, json};

use crate::{Desk, assert_near, assert_says};

const THROUGH_DOOR: &str = "rooms.map --from 0.5,0.5 --to 6.5,0.5";

#[test]
fn a_point_grazes_the_door_by_every_method() {
    for method in ["--tolerance 2", "--method wave", "--method wave --wave-costs unit"] {
        let answer = Desk::new().answer(&format!("{THROUGH_DOOR} {method}"), "found");
        assert_near(&answer["length"], 1.0 + 2.0 * 2.5f64.hypot(1.5), 1e-4);
        assert_eq!(answer["passes"][0]["side"], "right");
        assert!(answer["query_us"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn negative_numbers_headings_and_via_points_are_taken() {
    let trip = "yard.toml --from -3,-5,-90 --via -3,-1 --via -3,-1 --to 0,-5,45 --radius 0.3";
    assert_near(&Desk::new().answer(trip, "found")["length"], 4.0 + 5.0, 1e-9);
}

#[test]
fn unknown_cells_block_unless_freed() {
    let (desk, trip) = (Desk::new(), "floor.yaml --from -3,0 --to 3,0 --radius 0.5");
    desk.answer(trip, "no_route");
    assert_near(&desk.answer(&format!("{trip} --unknown free"), "found")["length"], 6.0, 1e-9);
}

#[test]
fn degrees_go_in_and_come_out() {
    let desk = Desk::new();
    let answer = desk
        .answer("block.geojson --from 6.9995,45.0002 --to 7.0015,45.0002 --radius 1 -o r.geojson", "found");
    assert_eq!(answer["origin"], json!([7.0005, 45.0005]));
    let file: Value = serde_json::from_str(&desk.read("r.geojson")).unwrap();
    let line = file["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    assert_eq!((&line[0], &line[line.len() - 1]), (&json!([6.9995, 45.0002]), &json!([7.0015, 45.0002])));
}

#[test]
fn a_named_unit_settles_an_ambiguous_map() {
    let trip = "fence.geojson --map-unit feet --from -10,-10 --to 10,-10 --radius 0.3";
    assert_near(&Desk::new().answer(trip, "found")["length"], 6.096, 1e-9);
}

#[test]
fn every_kind_of_file_is_written() {
    let desk = Desk::new();
    desk.write("r.csv", "old");
    let run = desk.plan(&format!("{THROUGH_DOOR} -o r.svg -o r.PNG -o r.json -o r.csv -o r.geojson"));
    assert_says(&run.stdout, "Found a route of 6.831 cells");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    for (name, words) in [
        ("r.svg", "<svg"),
        ("r.PNG", "IHDR"),
        ("r.json", "segments"),
        ("r.csv", "1,found,6.5,0.5"),
        ("r.geojson", "LineString"),
    ] {
        assert_says(&desk.read(name), words);
        assert_says(&run.stdout, &format!("Wrote {name}"));
    }
}

#[test]
fn cells_are_drawn_on_request() {
    let desk = Desk::new();
    desk.plan(&format!("{THROUGH_DOOR} -o plain.svg"));
    desk.plan(&format!("{THROUGH_DOOR} -o cells.svg --show-cells"));
    assert!(desk.read("cells.svg").len() > desk.read("plain.svg").len());
}
