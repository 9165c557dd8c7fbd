//! What a page says of each moment, against the CSV row of that moment.

use std::collections::HashMap;

use serde_json::Value;
use wayfold_geom::{Bounds, Point, Vector};

use crate::{Desk, assert_says, list, number};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

type Row = HashMap<String, String>;

/// The data in a command's page, its CSV and its JSON.
pub struct Page {
    pub show: Value,
    rows: Vec<Row>,
    answer: Value,
}

impl Page {
    /// An `@` stands for the folder of fixtures.
    fn of(desk: &Desk, command: &str) -> Self {
        let words = command.split(' ').map(|word| word.replace('@', FIXTURES));
        let output = desk
            .program("")
            .args(words)
            .args(["--json", "-o", "run.html", "-o", "run.csv"])
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        let answer = serde_json::from_slice(&output.stdout).expect(&complaint);
        let csv = desk.read("run.csv");
        let rows = csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
        Self { rows, answer, ..Self::read(desk) }
    }

    /// Of `run.html` alone.
    pub fn read(desk: &Desk) -> Self {
        let html = desk.read("run.html");
        let json = html.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
        Self { show: serde_json::from_str(json).unwrap(), rows: Vec::new(), answer: Value::Null }
    }

    /// Where in the world the corners of a layer's paths and the middles of its circles are, at a moment.
    pub fn points(&self, layer: &str, moment: usize) -> Vec<Point> {
        let pair = |value: &Value| Point::new(number(&value[0]), number(&value[1]));
        let (top_left, scale) = (pair(&self.show["coordinates"]["rows"][0][0]), number(&self.show["scale"]));
        let pixels = self.marks(layer, moment).flat_map(|mark| match mark[2].as_str() {
            Some(path) => corners(path),
            None => Vec::from_iter(mark[2].is_array().then(|| pair(&mark[2]))),
        });
        pixels.map(|pixel| top_left + Vector::new(pixel.x, -pixel.y) / scale).collect()
    }

    fn marks(&self, layer: &str, moment: usize) -> impl Iterator<Item = &Value> {
        let is_shown = move |group: &&Value| {
            group["from"].as_u64().is_none_or(|from| from <= moment as u64)
                && group["until"].as_u64().is_none_or(|until| (moment as u64) < until)
        };
        let marks =
            list(&self.show["groups"]).iter().filter(is_shown).flat_map(|group| list(&group["marks"]));
        marks.filter(move |mark| self.show["layers"][number(&mark[0]) as usize] == layer)
    }

    /// Each moment with the row of its time.
    fn moments(&self) -> impl Iterator<Item = (&Value, &Row)> {
        list(&self.show["moments"]).iter().map(|moment| {
            let time = number(&moment["time"]);
            let row = &self.rows[self.rows.partition_point(|row| cell(row, "time") < time - 1e-6)];
            assert!((cell(row, "time") - time).abs() < 1e-6, "no row has the time {time}");
            (moment, row)
        })
    }

    fn line(&self, reference: &Value) -> &str {
        text(&self.show["lines"][number(reference) as usize])
    }

    pub fn fact<'a>(&self, moment: &'a Value, name: &str) -> &'a str {
        text(&list(&moment["facts"]).iter().find(|fact| self.line(&fact[0]) == name).expect(name)[1])
    }

    fn notes(&self, moment: &Value) -> String {
        list(&moment["notes"]).iter().map(|note| self.line(&note[0])).collect::<Vec<_>>().join("\n")
    }

    /// The text of each event that has these words, and the row at which it begins.
    fn events(&self, words: &str) -> Vec<(&str, &Row)> {
        let row = |event: &Value| self.moments().nth(number(&event["first"]) as usize).unwrap().1;
        let events = list(&self.show["events"]).iter().filter(|event| text(&event["text"]).contains(words));
        events.map(|event| (text(&event["text"]), row(event))).collect()
    }

    fn least(&self, value: impl Fn(&Row) -> f64) -> f64 {
        self.rows.iter().map(value).fold(f64::INFINITY, f64::min)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn corners(path: &str) -> Vec<Point> {
    let mut at = Point::origin();
    let corner = |(start, letter): (usize, &str)| {
        let numbers = path[start + 1..].split(char::is_alphabetic).next().unwrap().split(' ');
        let numbers: Vec<f64> = numbers.map(|number| number.parse().unwrap()).collect();
        at = match letter {
            "M" => Point::new(numbers[0], numbers[1]),
            "l" => at + Vector::new(numbers[0], numbers[1]),
            "h" => at + Vector::x() * numbers[0],
            _ => at + Vector::y() * numbers[0],
        };
        at
    };
    path.match_indices(['M', 'l', 'h', 'v']).map(corner).collect()
}

fn cell(row: &Row, name: &str) -> f64 {
    row[name].parse().expect(name)
}

fn numerals(words: &str) -> Vec<&str> {
    let parts = words.split(|letter: char| !(letter.is_ascii_digit() || "-.".contains(letter)));
    parts.map(|part| part.trim_end_matches('.')).filter(|part| part.parse::<f64>().is_ok()).collect()
}

/// The words have these numbers and no others, each rounded to the decimals that it shows.
#[track_caller]
fn assert_gives(words: &str, expected: &[f64]) {
    assert_eq!(numerals(words).len(), expected.len(), "{words:?} against {expected:?}");
    for (numeral, expected) in numerals(words).into_iter().zip(expected) {
        let half_a_digit = 0.5 / 10_f64.powi(numeral.split('.').nth(1).map_or(0, str::len) as i32);
        let value: f64 = numeral.parse().unwrap();
        assert!(
            (value - expected).abs() <= half_a_digit + 1e-4 * half_a_digit.max(0.01),
            "{words:?} for {expected}"
        );
        assert!(value != 0.0 || !numeral.starts_with('-'), "{words:?}");
    }
}

#[track_caller]
fn assert_gives_the_heading(page: &Page, moment: &Value, row: &Row) {
    let shown: f64 = numerals(page.fact(moment, "Heading"))[0].parse().unwrap();
    let off = wayfold_geom::wrap(shown.to_radians() - cell(row, "heading")).to_degrees();
    assert!(off.abs() < 0.051, "{moment} against {row:?}");
}

#[test]
fn a_plans_captions_are_the_rows_of_its_csv() {
    let desk = Desk::new();
    desk.write("far.toml", "obstacles = [{ center = [400, 1], radius = 5 }]");
    for command in [
        "@/yard.toml --robot @/tractor.toml --from 3,3,0 --to 28,10,180",
        "bay.toml --robot car.toml --from 4,0,0 --to -5,4,90",
        "bay.toml --robot rover.toml --from 4,0,0 --to 4,3,90",
        // It has more rows than a page has moments.
        "far.toml --robot rover.toml --from 0,0,0 --to 800,0,0",
    ] {
        let page = Page::of(&desk, &format!("plan {command}"));
        let (mut distance, mut distances) = (0.0, HashMap::from([(&page.rows[0]["time"], 0.0)]));
        for [a, b] in page.rows.array_windows() {
            distance += (cell(b, "x") - cell(a, "x")).hypot(cell(b, "y") - cell(a, "y"));
            distances.insert(&b["time"], distance);
        }
        for (moment, row) in page.moments() {
            let (caption, of_row) = (text(&moment["caption"]), |name| cell(row, name));
            let along: f64 = numerals(caption)[1].parse().unwrap();
            assert!((along - distances[&row["time"]]).abs() < 0.007, "{caption}");
            let [time, speed, curvature, left, right] =
                ["time", "speed", "curvature", "left", "right"].map(of_row);
            assert_gives(caption, &[time, along, speed, curvature, left, right]);
            assert_gives(page.fact(moment, "Position x,y"), &["x", "y"].map(of_row));
            assert_gives_the_heading(&page, moment, row);
        }
        assert_eq!(page.moments().last().unwrap().1, page.rows.last().unwrap());
        let (words, row) = page.events("narrowest")[0];
        assert_gives(words, &["time", "left", "right"].map(|name| cell(row, name)));
        let width = |row: &Row| cell(row, "left") + cell(row, "right");
        assert!(width(row) < page.least(width) + 1e-5);
    }
}

#[test]
fn a_plan_says_why_the_robot_stops() {
    let desk = Desk::new();
    let car = Page::of(&desk, "plan bay.toml --robot car.toml --from 4,0,0 --to -5,4,180");
    let gears: Vec<_> =
        car.rows.iter().map(|row| cell(row, "speed")).filter(|&it| it != 0.0).map(f64::signum).collect();
    let changes = gears.array_windows().filter(|[a, b]| a != b).count();
    assert!(changes > 0);
    assert_eq!(car.events("changes gear").len(), changes);
    assert!(car.events("stops").iter().all(|(_, row)| cell(row, "speed").abs() < 0.05));
    let rover = Page::of(&desk, "plan open.toml --robot rover.toml --from 0,0,90 --to 0.5,0,0");
    assert_says(rover.events("stops")[0].0, "turns on the spot, 90° to the right");
}

#[test]
fn the_narrowest_place_of_a_disc_or_a_point_is_in_the_door() {
    let desk = Desk::new();
    desk.write("door.toml", "obstacles = [{ polygon = [[0, 0], [9, 0], [9, -9], [0, -9]] }, { polygon = [[4, 1], [5, 1], [5, 30], [4, 30]] }]");
    for radius in [0.0, 0.3] {
        let page = Page::of(&desk, &format!("plan door.toml --radius {radius} --from -5,-3 --to 14,-3"));
        let event = &page.show["events"][0];
        let moment = &page.show["moments"][number(&event["first"]) as usize];
        assert_gives(text(&event["text"]).split(':').nth(1).unwrap(), &[1.0 - radius, radius]);
        assert!(page.fact(moment, "Position x,y").starts_with("4."), "{moment}");
    }
}

#[test]
fn a_drives_captions_are_the_rows_of_its_csv_and_always_say_what_decides() {
    let mut has_braked = false;
    for command in [
        "faults.toml",
        "walkers.toml --navigator wheelchair",
        "errand.toml",
        "clutter.toml --navigator fuzzy-paper",
        "joystick.toml --navigator wheelchair",
    ] {
        let page = Page::of(&Desk::empty(), &format!("drive @/drive/{command}"));
        for (moment, row) in page.moments() {
            let (caption, notes, of_row) =
                (text(&moment["caption"]), page.notes(moment), |name| cell(row, name));
            assert_gives(page.fact(moment, "Position x,y"), &["x", "y"].map(of_row));
            assert_gives(page.fact(moment, "Clearance"), &[of_row("clearance")]);
            assert_gives_the_heading(&page, moment, row);
            if row["guard"].is_empty() {
                continue;
            }
            assert_gives(&caption.replace(&row["reason"], ""), &["time", "speed"].map(of_row));
            assert_says(caption, &row["reason"]);
            let command = [of_row("command_speed"), of_row("command_turn_rate").to_degrees()];
            assert_gives(notes.lines().next().unwrap(), &command);
            assert!(notes.contains("Rules of") != notes.contains("No rule decides"), "{notes}");
            assert!(!caption.contains("stopped") && !notes.contains("stopped"), "{caption}");
            if row["guard"] == "stopped" {
                let is_moving = of_row("speed").abs().max(of_row("turn_rate").abs()) >= 0.005;
                assert_says(caption, if is_moving { "the guard is braking" } else { "at rest" });
                has_braked |= is_moving;
            }
        }
    }
    assert!(has_braked);
}

#[test]
fn each_fault_is_the_cause_of_a_stop() {
    let page = Page::of(&Desk::empty(), "drive @/drive/faults.toml");
    for (cause, from) in
        [("the scan is stale", 3.0), ("readings are invalid", 10.0), ("the position is lost", 17.0)]
    {
        let [(_, row)] = page.events(cause)[..] else { panic!("{}", page.show["events"]) };
        assert!(cell(row, "speed") < 0.005 && (from..from + 4.0).contains(&cell(row, "time")));
    }
    let (words, row) = page.events("narrowest")[0];
    assert_gives(words, &[cell(row, "time"), page.least(|row| cell(row, "clearance"))]);
}

#[test]
fn the_nearest_that_a_mover_comes_is_the_least_clearance() {
    let page = Page::of(&Desk::empty(), "drive @/drive/walkers.toml");
    let (words, row) = page.events("least clearance")[0];
    let mover = numerals(words)[1].parse().unwrap();
    assert_gives(words, &[cell(row, "time"), mover, page.least(|row| cell(row, "clearance"))]);
    assert!(page.events("narrowest").is_empty() && page.events("touched").is_empty());
}

#[test]
fn every_touch_is_listed_though_it_be_between_two_steps() {
    let desk = Desk::new();
    let scene = "start = [0, 0, 0]
        joystick = [[0, 0, 0]]
        time_limit = 9
        robot = 'rover.toml'
        sensor = { kind = 'lidar', beams = 90, field_deg = 360, range = 4 }
        obstacles = [
            { center = [0.35, -2], to = [0.35, 2], speed = 1, radius = 0.1 },
            { track = [[3.9, -0.35, -6.25], [4.15, -0.35, 6.25]], radius = 0.1 },
            { center = [0, 1], radius = 0.2 },
        ]";
    desk.write("crowd.toml", scene);
    let page = Page::of(&desk, "drive crowd.toml --navigator wheelchair");
    assert_eq!(page.answer["excused_contacts"], 3);
    let touches = page.events("touched");
    assert_eq!(touches.iter().map(|(words, _)| numerals(words)[1]).collect::<Vec<_>>(), ["1", "2", "1"]);
    assert_says(touches[1].0, "4.05 s: touched by mover 2");
    assert!(cell(touches[1].1, "clearance") > 0.4);
    assert_says(page.events("narrowest")[0].0, "an obstacle, 0.50 m on the left");
}

#[test]
fn vehicles_and_pedestrians_are_shown_and_judged_where_they_really_are() {
    let desk = Desk::new();
    let scene = "start = [0, 0, 0]
        joystick = [[0, 0, 0]]
        time_limit = 12
        robot = 'rover.toml'
        sensor = { kind = 'lidar', beams = 90, field_deg = 360, range = 4 }
        obstacles = [
            { track = [[0, 3, 0.1], [6, -3, 0.1]], radius = 0.25, gives_way = true },
            { track = [[6, 0.6, -3], [12, 0.6, 3]], footprint = [[-1, -0.2], [1, -0.2], [1, 0.2], [-1, 0.2]] },
        ]";
    desk.write("yard.toml", scene);
    let page = Page::of(&desk, "drive yard.toml --navigator wheelchair -o run.svg -o run.gif");
    assert!(page.answer["excused_contacts"] == 0 && page.events("touched").is_empty());
    let (words, row) = page.events("least clearance")[0];
    assert_gives(words, &[cell(row, "time"), 2.0, 0.1]);
    // What is drawn at a moment and not at the start, but for the robot.
    let movers = |moment| {
        let still = page.points("", 0);
        Vec::from_iter(page.points("", moment).into_iter().filter(|point| !still.contains(point)))
    };
    let [pedestrian] = movers(70)[..] else { panic!("{:?}", movers(70)) };
    assert!((pedestrian.coords.norm() - 0.55 - cell(&page.rows[70], "clearance")).abs() < 0.005);
    assert!(pedestrian.y > 0.3);
    let Bounds { min, max } = Bounds::around(movers(180));
    assert!((min - Point::new(0.4, -1.0)).norm() + (max - Point::new(0.8, 1.0)).norm() < 0.01);

    desk.write("yard.toml", &scene.replace("0.6", "0.45"));
    let page = Page::of(&desk, "drive yard.toml --navigator wheelchair");
    let [(words, _)] = page.events("touched")[..] else { panic!("{}", page.show["events"]) };
    assert_says(words, "7.85 s: touched by mover 2 in front, while the robot stands");
    assert_eq!(page.answer["excused_contacts"], 1);
}

/// A wall at x = 6, and hardware whose odometry has a frame of its own.
const FLAWED: &str = "start = [2, 1, 20]
    goal = [5, 2]
    robot = 'rover.toml'
    obstacles = [{ polygon = [[6, -9], [7, -9], [7, 9], [6, 9]] }]
    flaws = { late_steps = 0.2, sweep = true, sideslip = 0.03, jumps = 0.05, masts_deg = [[100, 110]] }
";

#[test]
fn each_sensors_echoes_stay_on_the_page_until_its_next_scan() {
    let desk = Desk::new();
    let sensors = "sensors = [
        { name = 'top', kind = 'lidar', beams = 360, field_deg = 360, range = 6, rate = 5 },
        { name = 'back', kind = 'sonar', angles_deg = [180], cone_deg = 10, range = 9, rate = 7 },
        { name = 'eye', kind = 'depth_camera', mount = [0, 0, -90], height = 0.5, field_deg = 60, range = 12 },
    ]";
    let far = "{ center = [-4, -1], radius = 1.5 }, { polygon = [[-9, -6], [5.9, -6], [0, -7]] }, { polygon";
    desk.write("all.toml", &format!("{}{sensors}", FLAWED.replace("{ polygon", far)));
    let page = Page::of(&desk, "drive all.toml");
    for moment in 0..20 {
        let echoes = page.points("readings", moment);
        let count = |is_there: fn(&&Point) -> bool| echoes.iter().filter(is_there).count();
        let counts = [
            count(|echo| (echo.x - 6.0).abs() < 0.03),
            count(|echo| (**echo - Point::new(-4.0, -1.0)).norm() < 2.0),
            count(|echo| (echo.y + 6.0).abs() < 0.1),
        ];
        assert!(counts[0] > 100 && counts[1] >= 7 && counts[2] > 10, "{moment}: {counts:?}");
        assert_eq!(count(|echo| (-2.0..5.9).contains(&echo.x) && echo.y > -5.9), 0, "{moment}");
    }
}

#[test]
fn a_flawed_drive_is_played_again_as_it_went_and_its_memory_is_stored_once() {
    let desk = Desk::new();
    let sensor =
        "sensor = { kind = 'lidar', beams = 360, field_deg = 360, range = 6, rate = 10, noise = 0.01 }";
    desk.write("hall.toml", "obstacles = [{ center = [0, 9], radius = 1 }]");
    desk.write("late.toml", &format!("{FLAWED}{sensor}\nmap = 'hall.toml'"));
    let page = Page::of(&desk, "drive late.toml -o run.svg");
    assert_eq!(page.answer["status"], "reached");
    assert_eq!(page.events("hit the robot itself").len(), 1);
    assert!((page.points("planned route", 20).last().unwrap() - Point::new(5.0, 2.0)).norm() < 0.1);
    let layer = list(&page.show["layers"]).iter().position(|name| name == "memory").unwrap();
    let marks = list(&page.show["groups"]).iter().flat_map(|group| list(&group["marks"]));
    let dots = |mark: &Value| text(&mark[2]).matches("h0.2M").count();
    let stored: usize = marks.filter(|mark| mark[0] == layer).map(dots).sum();
    let last: usize = page.marks("memory", page.rows.len() - 1).map(dots).sum();
    assert!(last > 50 && stored < 3 * last, "{stored} for {last}");
}

#[test]
fn a_new_route_has_its_cause_and_the_old_route_beside_it() {
    let desk = Desk::new();
    // The pallet shuts the gate in a long wall.
    let wall = "obstacles = [
        { polygon = [[12, -40], [12.2, -40], [12.2, -1], [12, -1]] },
        { polygon = [[12, 1], [12.2, 1], [12.2, 20], [12, 20]] },
    ]";
    desk.write("hall.toml", wall);
    let scene = "map = 'hall.toml'
        start = [0, 0, 0]
        goal = [20, 0]
        robot = 'car.toml'
        sensor = { kind = 'lidar', beams = 360, field_deg = 360, range = 7, mount = [0.6, 0, 0] }
        obstacles = [{ center = [12, 0], radius = 0.5 }]";
    desk.write("pallet.toml", scene);
    let page = Page::of(&desk, "drive pallet.toml");
    assert_eq!(page.events("first route").len(), 1);
    let (words, row) = page.events("new route")[0];
    assert_says(words, "an unmapped obstacle on the old route");
    let [.., x, y] = numerals(words)[..] else { panic!("{words}") };
    let [x, y]: [f64; 2] = [x, y].map(|it| it.parse().unwrap());
    assert!(((x - 12.0).hypot(y) - 0.5).abs() < 0.1, "{words}");
    assert_eq!(routes_shown(&page, row), 2);
    assert_eq!(routes_shown(&page, page.events("first route")[0].1), 1);
    assert_says(page.events("stops")[0].0, "It plans anew, since it sensed an unmapped obstacle");
}

fn routes_shown(page: &Page, row: &Row) -> usize {
    page.marks("planned route", page.moments().position(|(_, other)| other == row).unwrap()).count()
}

#[test]
fn an_arms_values_are_the_rows_of_its_csv() {
    for command in ["shelf.toml", "shuttles.toml", "paper.toml --planner paper"] {
        let page = Page::of(&Desk::empty(), &format!("arm @/arm/{command}"));
        for (moment, row) in page.moments() {
            let angles = (1..=6).filter_map(|joint| row[&format!("angle_{joint}")].parse().ok());
            assert_gives(page.fact(moment, "Joint angles"), &angles.map(f64::to_degrees).collect::<Vec<_>>());
            assert_gives(page.fact(moment, "Tip x,y"), &[cell(row, "tip_x"), cell(row, "tip_y")]);
            assert_gives(page.fact(moment, "Time"), &[cell(row, "time")]);
            assert_gives(page.fact(moment, "Clearance"), &Vec::from_iter(row["clearance"].parse()));
            if row != page.rows.last().unwrap() {
                assert_eq!(moment["caption"], format!("Iteration {}: {}", row["iteration"], row["reason"]));
                let notes = page.notes(moment);
                assert!(notes.contains("Rules of") || notes.contains("No rule decides"), "{notes}");
            }
        }
    }
}

#[test]
fn an_arm_tells_of_its_narrowest_place_a_new_way_and_a_touch() {
    const ARM: &str = "links = [0.45, 0.45]
        link_radius = 0.02
        joint_limits_deg = [[-90, 270], [-162, 162]]
        start_deg = [0, 0]
        goal_deg = [180, 0]
    ";
    let desk = Desk::empty();
    desk.write("post.toml", &format!("{ARM}obstacles = [{{ center = [0, 0.7], radius = 0.1 }}]"));
    let page = Page::of(&desk, "arm post.toml");
    let (words, row) = page.events("narrowest")[0];
    assert_gives(words, &[cell(row, "iteration"), page.least(|row| cell(row, "clearance"))]);
    let (words, row) = page.events("new path")[0];
    assert_says(words, "it sensed something on the old path");
    assert_eq!(routes_shown(&page, row), 2);
    assert!(page.events("touched").is_empty());

    let dart = "obstacles = [{ center = [0.1, -1.5], to = [0.1, 1.5], speed = 10, radius = 0.1 }]";
    desk.write("dart.toml", &format!("{ARM}{dart}"));
    let page = Page::of(&desk, "arm dart.toml");
    assert_eq!(page.answer["status"], "collided");
    assert_eq!(page.events("touched by mover 1")[0].1, page.rows.last().unwrap());
}
