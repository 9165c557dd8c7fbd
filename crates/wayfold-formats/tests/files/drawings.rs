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
fn a_hatch_is_a_wall_along_its_boundary() {
    for (path, [x, y]) in [
        ("92 2 72 1 73 1 93 2 10 -2 20 0 42 1 10 2 20 0 42 0", [0.0, -3.0]),
        ("92 1 93 1 72 1 10 0 20 0 11 4 21 0", [2.0, 1.0]),
        ("92 1 93 1 72 2 10 0 20 0 40 2 50 80 51 100 73 0", [0.0, -3.0]),
        ("92 1 93 1 72 3 10 0 20 0 11 4 21 0 40 0.5 50 45 51 135 73 1", [0.0, 3.0]),
        ("92 1 93 1 72 4 94 2 40 0 40 0 40 0 40 1 40 1 40 1 10 -2 20 0 10 0 20 2 10 2 20 0", [0.0, 2.0]),
    ] {
        // The elevation and the seed are points too, but no corners.
        let hatch = format!("0 HATCH 10 0 20 0 2 SOLID 91 1 {path} 97 0 75 0 98 1 10 {x} 20 {y}");
        let map = plain(&format!("0 BLOCK 2 A {hatch} 0 ENDBLK"), "0 INSERT 2 A 10 10").unwrap();
        assert_near(clearance(&map, x + 10.0, y), 1.0, 2e-3);
    }
}

#[test]
fn a_binary_drawing_has_its_layers_in_its_code_page() {
    let text = |code: u16, value: &[u8]| [&code.to_le_bytes()[..], value, b"\0"].concat();
    let header = [text(0, b"SECTION"), text(2, b"HEADER"), text(9, b"$DWGCODEPAGE"), text(3, b"ANSI_1251")];
    let entities =
        [text(0, b"ENDSEC"), text(0, b"SECTION"), text(2, b"ENTITIES"), text(0, b"CIRCLE"), text(8, b"\xc6")];
    let radius = [&40u16.to_le_bytes()[..], &2f64.to_le_bytes()].concat();
    let rest = [radius, text(0, b"ENDSEC"), text(0, b"EOF")];
    let bytes = [b"AutoCAD Binary DXF\r\n\x1a\0".to_vec(), header.concat(), entities.concat(), rest.concat()]
        .concat();
    let options = MapOptions { unit: Some(Unit::Metres), layers: vec!["ж".into()], ..MapOptions::default() };
    let read = |bytes: &[u8]| Map::read(Source::from_bytes("plan.dxf", bytes.to_vec()), &options);
    assert_near(clearance(&read(&bytes).unwrap(), 3.0, 0.0), 1.0, 2e-3);
    assert_refused(read(&bytes[..bytes.len() - 20]), &["cut off"]);
}

#[test]
fn what_would_lose_a_wall_is_refused() {
    assert_refused(plain("", "0 LINE 11 1 0 AEC_WALL 8 Walls"), &["plan.DXF", "\"WALLS\"", "\"AEC_WALL\""]);
    assert_refused(plain("", "0 TEXT 10 x 0 LINE 11 one"), &["line 50", "\"one\"", "a number"]);
    assert_refused(plain("", "0 LINE 11 1 0 LINE 85 1"), &["only 1 of its 2"]);
    assert_refused(plain("", "0 LINE 85 1 0 LINE 11 2"), &["near line 48", "not valid DXF"]);
    assert_refused(plain("", "0 MLINE 8 Walls"), &["\"WALLS\"", "explode"]);
    assert_refused(plain("", "0 INSERT 2 Lost"), &["\"Lost\"", "not defined"]);
    assert_refused(plain("0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK", "0 INSERT 2 A"), &["nested deeper"]);
    assert_refused(plain("0 BLOCK 2 A 0 LINE 11 1 0 ENDBLK", "0 INSERT 2 A 70 30000 71 30000"), &["limit"]);
    assert_refused(
        Map::read(Source::from_bytes("cut.dxf", "0\nSECTION\n2\nENTITIES\n"), &MapOptions::default()),
        &["cut off"],
    );
}
