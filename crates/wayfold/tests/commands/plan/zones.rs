use crate::{Desk, assert_says, list, number};

/// Cells of 2 m from (4, -1): one that is half grey, and one that is white.
const MASK: &str = "image: mask.pgm\nmode: scale\nresolution: 2\norigin: [4, -1, 0]\nnegate: 0\noccupied_thresh: 1\nfree_thresh: 0\n";
const TRIP: &str = "--from 0,0,0 --to 16,0,0";

fn desk(grey: u8) -> Desk {
    let desk = Desk::new();
    desk.write("mask.yaml", MASK);
    desk.write("mask.pgm", &format!("P2 2 1 255\n{grey} 255\n"));
    desk
}

#[test]
fn a_keepout_turns_a_disc_and_a_body_aside() {
    let desk = desk(0);
    for robot in ["--radius 0.5", "--robot car.toml"] {
        let length =
            |options| number(&desk.answer(&format!("open.toml {TRIP} {robot} {options}"), "found")["length"]);
        assert!(length("") < 16.001 && length("--keepout mask.yaml") > 16.2);
    }
    let answer =
        desk.answer("open.toml --from 0,0 --to 5,0 --radius 0.5 --keepout mask.yaml", "goal_blocked");
    assert_says(answer["reason"].as_str().unwrap(), "a keep-out zone");
}

#[test]
fn a_masks_limit_holds_from_when_the_nose_enters_until_the_tail_leaves() {
    for (options, limit) in [("", 1.0), ("--speed-unit m/s --speed-base 0.05 --speed-multiplier 0.005", 0.3)]
    {
        let query = format!("open.toml {TRIP} --robot car.toml --speed-zones mask.yaml {options}");
        let answer = desk(127).answer(&query, "found");
        let speeds = |from, to| {
            let rows =
                list(&answer["profile"]).iter().filter(move |row| (from..=to).contains(&number(&row[0])));
            rows.map(|row| number(&row[1])).fold(0.0, f64::max)
        };
        assert!((speeds(2.5, 6.3) - limit).abs() < 1e-9 && speeds(9.0, 16.0) == 2.0);
    }
}

#[test]
fn speed_zones_are_never_dropped_without_a_word() {
    let desk = desk(127);
    desk.assert_refuses(
        &format!("plan open.toml {TRIP} --radius 1 --speed-zones mask.yaml"),
        "needs --robot",
    );
    let in_metres =
        format!("plan open.toml {TRIP} --robot car.toml --speed-zones mask.yaml --speed-unit m/s");
    desk.assert_refuses(&in_metres, "--speed-base");
    desk.write("slow.toml", "speed_zones = [{ center = [5, 0], radius = 1, percent = 20 }]");
    assert_says(&desk.plan(&format!("slow.toml {TRIP} --radius 1")).stderr, "need --robot");
}

#[test]
fn check_takes_the_same_zones() {
    for (grey, option, rule) in [(127, "--speed-zones", "speed_zone"), (0, "--keepout", "collision")] {
        let desk = desk(grey);
        for (planned_with, expected) in [(format!("{option} mask.yaml"), "ok"), (String::new(), rule)] {
            desk.answer(
                &format!("open.toml {TRIP} --robot car.toml {planned_with} -o r.json -o r.csv"),
                "found",
            );
            for file in ["r.json", "r.csv"] {
                assert_eq!(
                    desk.verdict(&format!("open.toml {file} --robot car.toml {option} mask.yaml")),
                    expected
                );
            }
        }
    }
}
