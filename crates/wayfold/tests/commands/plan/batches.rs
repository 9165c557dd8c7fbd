use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::{Desk, assert_near, assert_says};

/// Query `i` is `i / count` long, except that every tenth ends in the wall.
fn desk_with_queries(count: u32) -> Desk {
    let end = |i| if i % 10 == 9 { 3.5 } else { 0.5 + f64::from(i) / f64::from(count) };
    let rows: String = (0..count).map(|i| format!("0.5,0.5,{},0.5\n", end(i))).collect();
    let desk = Desk::new();
    desk.write("trips.csv", &format!("from_x,from_y,to_x,to_y\n{rows}"));
    desk
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let desk = desk_with_queries(1001);
    for threads in [1, 3] {
        let run = desk.plan(&format!("rooms.map --queries trips.csv --threads {threads} --json -o all.json"));
        assert_eq!((run.code, run.stdout.lines().count()), (0, 1001));
        for (i, line) in (0..).zip(run.stdout.lines()) {
            let answer: Value = serde_json::from_str(line).unwrap();
            match i % 10 {
                9 => assert_eq!(answer["status"], "goal_blocked"),
                _ => assert_near(&answer["length"], f64::from(i) / 1001.0, 1e-9),
            }
        }
        assert_eq!(desk.read("all.json"), run.stdout);
        assert_says(&run.stderr, "1001 queries: 901 found, 100 goal_blocked.\n  line 11: the goal");
    }
}

#[test]
fn only_a_batch_that_pays_for_it_prepares_the_map() {
    for (count, prepares) in [(4, false), (100, true)] {
        let run = desk_with_queries(count).plan("rooms.map --queries trips.csv");
        assert_eq!(run.stdout.contains("Prepared the map in"), prepares);
    }
}

#[test]
fn a_batch_writes_files_too() {
    let desk = desk_with_queries(20);
    assert_eq!(desk.plan("rooms.map --queries trips.csv -o all.geojson -o all.csv -o all.svg").code, 0);
    let collection: Value = serde_json::from_str(&desk.read("all.geojson")).unwrap();
    assert_eq!(collection["features"][19]["properties"]["query"], 20);
    assert_says(&desk.read("all.csv"), "\n20,goal_blocked,,,,");
    assert_says(&desk.read("all.svg"), "<svg");
}

#[test]
fn a_table_of_one_row_is_explained_and_still_succeeds() {
    let desk = Desk::new();
    desk.write("one.scen", "0 rooms.map 7 5 1 2 5 2 4");
    let run = desk.plan("rooms.map --queries one.scen --radius 0.6 --json");
    assert_eq!(run.code, 0);
    assert_near(&serde_json::from_str::<Value>(&run.stdout).unwrap()["gap"]["width"], 1.0, 1e-6);
}

#[test]
fn a_closed_pipe_ends_cleanly_and_files_are_still_whole() {
    let desk = desk_with_queries(5000);
    for output in ["", "-o all.json"] {
        let mut command = desk.command(&format!("rooms.map --queries trips.csv --json {output}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(desk.read("all.json").lines().count(), 5000);
}
