//! `wayfold fleet`.

mod master;

use serde_json::Value;

use crate::{Desk, ROVER, assert_says, list, number};

fn example() -> Desk {
    let desk = Desk::new();
    assert_eq!(desk.run("example fleet").code, 0);
    desk
}

#[test]
fn the_example_is_played_sized_and_drawn() {
    let desk = example();
    desk.write("fleet.toml", &desk.read("fleet.toml").replace("\"v1\"", "\"=<v1>\""));
    let run = desk.run("fleet fleet.toml --sizing --json -o a.html -o a.svg -o a.csv");
    let answer: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!((run.code, &answer["status"], list(&answer["tasks"]).len()), (0, &"done".into(), 12));
    assert!(number(&answer["tasks"][11]["picked"]) > 65.0);
    let rates: Vec<_> = list(&answer["sizes"]).iter().map(|it| number(&it["tasks_an_hour"])).collect();
    assert!(rates.len() == 5 && rates[4] > 2.0 * rates[0], "{rates:?}");
    // It has braked 2.5 s after its stall begins.
    let trace = list(&answer["vehicles"][1]["trace"]);
    assert!(trace[330][0] == 33.0 && list(&trace[330])[1..] == list(&trace[449])[1..]);
    assert_says(&run.stderr, "5 vehicles did 12 tasks");
    assert_says(&desk.read("a.html"), " waits for ");
    assert!(!desk.read("a.html").contains("<v1>") && !desk.read("a.svg").contains("<v1>"));
    assert_says(&desk.read("a.csv"), ",'=<v1>,");
}

#[test]
fn it_drives_on_a_layout_that_was_saved() {
    let desk = example();
    let bays = r#"stations = [{ name = "p1", pose = [9, 0.8, 90] }, { name = "p2", pose = [12, 0.8, 90] },"#;
    let scene = desk.read("fleet.toml");
    desk.write("site.toml", &scene.replace("stations = [", bays));
    assert_eq!(desk.run("layout site.toml -o site.lif.json -o site.xml -o site.geojson").code, 0);
    desk.assert_refuses(
        "fleet fleet.toml --layout site.lif.json",
        r#"the start of the vehicle "v3" is not within 0.1 m of a node"#,
    );
    for layout in ["site.lif.json --whole-lanes", "site.xml", "site.geojson"] {
        let run =
            desk.run(&format!("fleet fleet.toml --without v3 --without v4 --without v5 --layout {layout}"));
        assert_says(&(run.stdout + &run.stderr), "2 vehicles did 12 tasks");
    }
}

#[test]
fn a_shift_that_is_not_finished_exits_1() {
    let desk = example();
    desk.write("short.toml", &desk.read("fleet.toml").replace("dwell = 5", "time_limit = 20\ndwell = 5"));
    let run = desk.run("fleet short.toml");
    assert_eq!(run.code, 1);
    assert_says(&run.stdout, "The time ran out");
}

#[test]
fn mistakes_are_named() {
    let desk = example();
    let cases = [
        ("[12, 0.8, 90]", "[9.6, 0.8, 90]", r#"the vehicles "v1" and "v2" overlap at their starts"#),
        ("from = \"rack2\"", "from = \"rack9\"", "line 33"),
        ("from = \"rack2\"", "from = \"rack9\"", "\"rack9\", but there is no station of that name"),
        ("[10, 9.15, 0]", "[10, 7.7, 0]", r#"The station "rack1" cannot be joined"#),
        ("vehicle = \"v2\"", "vehicle = \"v7\"", "no vehicle of that name"),
        ("to = 45", "to = 20", "must be from 30"),
    ];
    for (old, new, words) in cases {
        desk.write("bad.toml", &desk.read("fleet.toml").replacen(old, new, 1));
        desk.assert_refuses("fleet bad.toml", words);
    }
    desk.assert_refuses("fleet open.toml", "`vehicles` is missing");
    desk.write(
        "pair.toml",
        &format!("vehicles = [{{ name = 'a b', start = [0, 0, 0], goal = [5, 0, 0] }}]\n[robot]\n{ROVER}"),
    );
    desk.assert_refuses("fleet pair.toml --broker mqtt://127.0.0.1", "has no `manufacturer`");
    desk.assert_refuses("fleet pair.toml --broker mqtt://127.0.0.1 --manufacturer m", "serialNumber");
}
