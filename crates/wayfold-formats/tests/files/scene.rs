use crate::geojson::square;
use crate::{Folder, assert_near, assert_refused, clearance};

#[test]
fn fixed_obstacles_count_and_movers_do_not() {
    let scene = r#"
        version = 1
        start = [0, 0, 90]
        goal = [0, 10]
        goal_tolerance = 0.3
        time_limit = 100
        seed = 1
        robot = "chair.toml"
        sensor = { kind = "lidar", beams = 720 }
        obstacles = [
          { center = [1, 2], radius = 0.1 },
          { polygon = [[0, 4], [2, 4], [2, 5]] },
          { center = [0, 6], to = [3, 6], speed = 1, radius = 0.3 },
          { track = [[0, 1, 8], [4, 5, 8]], radius = 0.25 },
        ]"#;
    let map = Folder::new().map("scene.toml", scene).unwrap();
    assert_eq!(map.field.outlines().count(), 2);
    assert_near(clearance(&map, 0.0, 2.0), 0.9, 1e-4);
    assert_near(clearance(&map, 1.0, 3.5), 0.5, 1e-9);
}

#[test]
fn the_map_is_found_from_the_scene_and_lends_its_coordinates() {
    let folder = Folder::new();
    folder.write("maps/site.geojson", square(7.01, 45.0, 0.001).to_string());
    let scene = "map = '../maps/site.geojson'\n[[obstacles]]\ncenter = [7.001, 45]\nradius = 8";
    let map = folder.map("scenes/scene.toml", scene).unwrap();
    assert_near(clearance(&map, 7.0, 45.0), 78.847 - 8.0, 2e-3);
    assert_eq!((map.field.outlines().count(), map.files.len()), (2, 2));
}

#[test]
fn a_scene_adds_to_another_that_is_its_map() {
    let folder = Folder::new();
    folder.write(
        "maps/yard.toml",
        "obstacles = [{ center = [0, 3], radius = 1 }]\nkeepout = [{ center = [9, 0], radius = 1 }]",
    );
    let map = folder
        .map("scene.toml", "map = 'maps\\yard.toml'\nobstacles = [{ center = [0, -9], radius = 1 }]")
        .unwrap();
    assert_near(clearance(&map, 0.0, 0.0), 2.0, 1e-3);
    assert_eq!((map.field.outlines().count(), map.keepout.is_some(), map.files.len()), (3, true, 2));
}

#[test]
fn a_bad_scene_is_refused_with_its_line() {
    for (second_line, cause) in [
        ("obstacle = []", "did you mean `obstacles`?"),
        ("obstacles = [{ centre = [0, 0], radius = 1 }]", "did you mean `center`?"),
        ("obstacles = [{ center = [0, 0], radius = -1 }]", "`radius` is -1"),
        ("obstacles = [{ center = [nan, 0], radius = 1 }]", "not finite"),
        ("obstacles = [{ center = [1, 5, 2, 5], radius = 1 }]", "has 4 numbers; write decimals with a point"),
        ("obstacles = [{ polygon = [[0, 0], [1, true]] }]", "item 2 of row 2 of `polygon` must be a number"),
        ("time_limit = 10,5", "10,5 has a decimal comma; write it as 10.5"),
        ("obstacles = [{ radius = 0,3, center = [1,2] }]", "write it as 0.3"),
        (r#"map = "C:\Users\me\site.yaml""#, "write a path with /"),
        (r#"map = "maps\new.yaml""#, "write a path with /"),
        (r#"robot = "robots\tug.toml""#, "write a path with /"),
        ("obstacles = [{ center = [0, 0], radius = 1, speed = 1 }]", "an obstacle is"),
        ("obstacles = [{ polygon = [[0, 0], [1, 1]] }]", "three corners"),
        ("obstacles = [{ center = [0,", "unclosed"),
        (&format!("start = {}", "[".repeat(100_000)), "recurs"),
        ("time_limit\u{a0}= 9", "no-break spaces"),
        (&format!("{}a = 1", "a.".repeat(100_000)), "is not a key"),
        ("goal = [1, 1]\rstart = [0, 0]", "bare CR"),
        ("seed = 2", "defined multiple times"),
        ("map = ''", "must name a .map"),
        ("version = 2", "reads version 1"),
        ("map = 'scene.toml'", "is one its own map?"),
    ] {
        let result = Folder::new().map("scene.toml", format!("seed = 1\n{second_line}"));
        assert_refused(result, &["scene.toml: line 2", cause]);
    }
    assert_refused(Folder::new().map("scene.toml", "map = 'absent.yaml'"), &["absent.yaml"]);
}
