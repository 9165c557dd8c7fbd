use wayfold_formats::{Map, MapOptions, ReadError, Source, Unit};

use crate::{assert_near, assert_refused, clearance};

/// A drawing from its blocks and entities, each as codes and values between spaces.
fn read(units: u8, blocks: &str, entities: &str, options: &MapOptions) -> Result<Map, ReadError> {
    let header = format!("9 $ACADVER 1 AC1015 9 $INSUNITS 70 {units}");
    let styles = "0 TABLE 2 DIMSTYLE 0 DIMSTYLE 2 Plain 5 ARCHTICK 0 ENDTAB";
    let sections = [("HEADER", &*header), ("TABLES", styles), ("BLOCKS", blocks), ("ENTITIES", entities)];
    let words =
        sections.map(|(name, content)| format!("0 SECTION 2 {name} {content} 0 ENDSEC ")).concat() + "0 EOF";
    Map::read(
        Source::from_bytes("plan.DXF", words.split_whitespace().collect::<Vec<_>>().join("\r\n")),
        options,
    )
}

fn plain(blocks: &str, entities: &str) -> Result<Map, ReadError> {
    read(6, blocks, entities, &MapOptions::default())
}

#[test]
fn a_closed_outline_is_a_wall_round_a_room_in_the_drawings_unit() {
    let room = "0 LWPOLYLINE 8 Walls 90 4 70 1 10 0 20 0 10 8000 20 0 10 8000 20 6000 10 0 20 6000";
    assert_near(clearance(&read(4, "", room, &MapOptions::default()).unwrap(), 2.0, 3.0), 2.0, 1e-4);
    assert!(read(0, "", room, &MapOptions::default()).unwrap_err().wants_unit());
    let given = MapOptions { unit: Some(Unit::Centimetres), ..MapOptions::default() };
    assert_near(clearance(&read(4, "", room, &given).unwrap(), 20.0, 30.0), 20.0, 1e-4);
}

#[test]
fn arcs_bulge_and_turn_the_right_way() {
    for (entity, [x, y]) in [
        ("0 ARC 10 0 20 0 40 2 50 350 51 10", [3.0, 0.0]),
        ("0 ARC 10 5 20 0 40 2 50 350 51 10 210 0 220 0 230 -1", [-8.0, 0.0]),
        ("0 LWPOLYLINE 90 2 10 -2 20 0 42 1 10 2 20 0", [0.0, -3.0]),
        ("0 LWPOLYLINE 90 2 43 0.4 10 -2 20 0 10 2 20 0", [0.0, 1.2]),
        ("0 ELLIPSE 10 0 20 0 11 4 21 0 40 0.5 41 0 42 3.14159", [0.0, 3.0]),
        (
            "0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 -2 20 0 30 0 10 0 20 2 30 0 10 2 20 0 30 0",
            [0.0, 2.0],
        ),
    ] {
        assert_near(clearance(&plain("", entity).unwrap(), x, y), 1.0, 2e-3);
    }
}

#[test]
fn blocks_are_scaled_turned_and_repeated_on_the_layer_of_their_insert() {
    let post = "0 BLOCK 2 Post 10 1 20 0 0 LINE 8 0 10 1 20 0 11 2 21 0 0 ENDBLK";
    let entities =
        "0 INSERT 8 Racks 2 POST 10 10 20 0 41 3 50 90 70 2 44 20 0 CIRCLE 8 A-Door 10 0 20 0 40 1";
    let map = plain(post, entities).unwrap();
    for (x, y, expected) in [(10.0, 4.0, 1.0), (10.0, 24.0, 1.0), (2.0, 0.0, 1.0)] {
        assert_near(clearance(&map, x, y), expected, 1e-3);
    }
    for options in [
        MapOptions { skip_layers: vec!["a-d*".into()], ..MapOptions::default() },
        MapOptions { layers: vec!["racks".into()], ..MapOptions::default() },
    ] {
        assert_near(clearance(&read(6, post, entities, &options).unwrap(), 2.0, 0.0), 8.0, 1e-3);
    }
    let misspelt = MapOptions { layers: vec!["rack".into()], ..MapOptions::default() };
    assert_refused(read(6, post, entities, &misspelt), &["no layer \"rack\"", "\"RACKS\""]);
}

#[test]
fn what_would_lose_a_wall_is_refused() {
    assert_refused(
        plain("", "0 LINE 8 Grid 11 1 0 HATCH 8 Walls"),
        &["plan.DXF", "\"WALLS\"", "only hatches"],
    );
    assert_refused(plain("", "0 MLINE 8 Walls"), &["\"WALLS\"", "explode"]);
    assert_refused(plain("", "0 INSERT 2 Lost"), &["\"Lost\"", "not defined"]);
    assert_refused(plain("0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK", "0 INSERT 2 A"), &["nested deeper"]);
    assert_refused(plain("0 BLOCK 2 A 0 LINE 11 1 0 ENDBLK", "0 INSERT 2 A 70 30000 71 30000"), &["limit"]);
    assert_refused(
        Map::read(Source::from_bytes("cut.dxf", "0\nSECTION\n2\nENTITIES\n"), &MapOptions::default()),
        &["cut off"],
    );
}
