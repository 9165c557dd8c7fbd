//! Forklifts, trains and omnidirectional robots, through every output and back into `check`.

use crate::{CAR, Desk, ROVER, assert_says, list, number};

const CART: &str = "hitch = -0.45, length = 1.5, max_angle_deg = 70, footprint = [[-0.4, -0.4], [1, -0.4], [1, 0.4], [-0.4, 0.4]]";

fn with_starters() -> Desk {
    let desk = Desk::new();
    assert!(
        ["map", "forklift", "train", "omni"]
            .iter()
            .all(|name| desk.run(&format!("example {name}")).code == 0)
    );
    desk
}

#[test]
fn every_kind_of_vehicle_passes_check_in_every_format() {
    let desk = with_starters();
    let trips = [
        "3,6,90 --to 27,17,0",
        "12,16,-90 --to 12,3,-90 --depart 1 --approach 1",
        "20,4,0 --to 20,6,180",
        "12,10,0 --to 12,11,0",
    ];
    for (robot, trip) in
        ["forklift", "train", "omni"].into_iter().flat_map(|robot| trips.map(|trip| (robot, trip)))
    {
        if robot == "train" && trip.starts_with("12,10") {
            continue;
        }
        let outputs = "-o r.json -o r.csv -o r.svg --order order.json --order-version 2.1";
        desk.answer(&format!("map.toml --robot {robot}.toml --from {trip} {outputs}"), "found");
        for file in ["r.json", "r.csv", "order.json"] {
            assert_eq!(
                desk.verdict(&format!("map.toml {file} --robot {robot}.toml")),
                "ok",
                "{robot} {trip} {file}"
            );
        }
    }
}

#[test]
fn the_table_has_the_trailers_the_slide_and_the_rear_wheels_angle() {
    let desk = with_starters();
    desk.answer("open.toml --robot train.toml --from 0,0,0 --to 9,0,0 -o r.csv", "found");
    let [x, last] = ["x", "trailer2_x"].map(|name| desk.column("r.csv", name));
    assert!(x.iter().zip(last).all(|(x, last)| (x - last - 3.2).abs() < 1e-5));

    let answer = desk.answer("open.toml --robot omni.toml --from 0,0,0 --to 0,1,0 -o r.csv", "found");
    assert!((number(&list(&answer["segments"])[0]["slide"]) - desk.column("r.csv", "slide")[9]).abs() < 1e-5);

    desk.answer("open.toml --robot forklift.toml --from 0,0,0 --to 6,6,90 -o r.csv", "found");
    assert!(
        ["steer", "curvature"].map(|name| desk.column("r.csv", name).iter().sum::<f64>() > 0.0)
            == [false, true]
    );
}

#[test]
fn a_vehicle_that_cannot_exist_is_refused_by_its_key() {
    let desk = Desk::new();
    for (robot, words) in [
        (format!("{CAR}trailers = [{{ {} }}]", CART.replace("1.5", "0")), "length"),
        (format!("{CAR}trailers = [{{ {} }}]", CART.replace("-0.45", "0.9")), "hitch"),
        (format!("{CAR}trailers = [{{ {} }}]", CART.replace("70", "180")), "max_angle_deg"),
        (format!("{CAR}max_reverse_speed = 3"), "max_reverse_speed"),
        (format!("{CAR}steered_axle = 'both'"), "steered_axle"),
        (format!("{}trailers = [{{ {CART} }}]", ROVER.replace("differential", "omni")), "trailers"),
    ] {
        desk.write("bad.toml", &robot);
        desk.assert_refuses("plan open.toml --robot bad.toml --from 0,0 --to 5,0", words);
    }
    desk.write("forwards.toml", &format!("{ROVER}reverse = false"));
    desk.assert_refuses(
        "plan open.toml --robot forwards.toml --from 0,0 --to 5,0 --approach -1",
        "may not reverse",
    );
}

#[test]
fn the_other_vehicles_are_driven_within_their_limits() {
    let desk = with_starters();
    desk.write("forwards.toml", &format!("{ROVER}reverse = false"));
    desk.write("slow.toml", &format!("{CAR}max_reverse_speed = 0.3"));
    let sensor = "sensor = { kind = 'lidar', beams = 360, field_deg = 360, range = 8 }";
    let bay =
        "obstacles = [{ polygon = [[0, 1], [6, 1], [6, -1], [0, -1], [0, -2], [7, -2], [7, 2], [0, 2]] }]";
    for (robot, least) in [("forklift", -1.0), ("omni", -1.2), ("forwards", 0.0), ("slow", -0.3)] {
        let trip = "start = [3, 0, 0]\ngoal = [-8, 3]\ntime_limit = 200\nclear_at_start = 1";
        desk.write("trip.toml", &format!("robot = '{robot}.toml'\n{trip}\n{sensor}\n{bay}"));
        let run = desk.run("drive trip.toml -o run.csv");
        assert_eq!(run.code, 0, "{robot}: {}{}", run.stdout, run.stderr);
        assert!(desk.column("run.csv", "speed").iter().all(|&speed| speed >= least - 1e-6), "{robot}");
    }
}

#[test]
fn one_way_zones_and_keep_outs_come_from_a_scene() {
    let desk = Desk::new();
    desk.write(
        "lane.toml",
        "one_way = [{ polygon = [[2, -1], [8, -1], [8, 1], [2, 1]], direction_deg = 180 }]",
    );
    desk.answer(
        "open.toml --robot rover.toml --from 0,0 --to 10,0 -o straight.json -o straight.csv",
        "found",
    );
    assert!(
        ["json", "csv"]
            .iter()
            .all(|it| desk.verdict(&format!("lane.toml straight.{it} --robot rover.toml")) == "one_way")
    );
    assert!(
        number(&desk.answer("lane.toml --robot rover.toml --from 0,0 --to 10,0", "found")["length"]) > 10.2
    );

    desk.write("zone.toml", "keepout = [{ polygon = [[4, 0.2], [6, 0.2], [6, 3], [4, 3]] }]");
    assert_says(
        &desk.plan("zone.toml --robot rover.toml --from 5,0,0 --to 10,-2,0 -o r.json -o r.csv").stdout,
        "keep-out zone",
    );
    assert!(
        ["json", "csv"]
            .iter()
            .all(|it| desk.verdict(&format!("zone.toml r.{it} --robot rover.toml")) == "ok")
    );
    desk.answer("zone.toml --robot rover.toml --from 10,-2,0 --to 5,0,0", "goal_blocked");
}
