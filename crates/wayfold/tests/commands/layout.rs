//! `wayfold layout`, and `check` and `plan` on what it writes.

use serde_json::Value;

use crate::{Desk, assert_says, list};

fn site() -> Desk {
    let desk = Desk::new();
    assert_eq!(desk.run("example site").code, 0);
    desk
}

#[test]
fn every_format_passes_the_check_and_gives_an_order_of_the_layouts_nodes() {
    let desk = site();
    let run =
        desk.run("layout site.toml -o site.lif.json -o site.xml -o site.geojson -o site.svg -o site.html");
    assert_says(&run.stdout, "Joined 7 stations");
    assert_says(&desk.read("site.svg"), ">dock1<");
    let lif: Value = serde_json::from_str(&desk.read("site.lif.json")).unwrap();
    let ids = |items: &Value, key: &str| list(items).iter().map(|item| item[key].clone()).collect::<Vec<_>>();
    for file in ["site.lif.json", "site.xml", "site.geojson"] {
        assert_says(&desk.run(&format!("check site.toml {file}")).stdout, "The layout is fine");
        let trip = format!("site.toml --layout {file} --from 9,0.6,-90 --to-station charger");
        desk.answer(&format!("{trip} -o route.json --order order.json --order-version 2.1"), "found");
        assert_eq!(
            [desk.verdict("site.toml route.json"), desk.verdict("site.toml order.json")],
            ["ok", "ok"]
        );
        let order: Value = serde_json::from_str(&desk.read("order.json")).unwrap();
        for (items, key) in [("nodes", "nodeId"), ("edges", "edgeId")] {
            let known = ids(&lif["layouts"][0][items], key);
            assert!(
                list(&order[items]).len() > 3 && ids(&order[items], key).iter().all(|id| known.contains(id))
            );
        }
    }
    desk.assert_refuses(
        "plan site.toml --layout site.xml --from 1,1 --to-station charger",
        "at no node of the layout; the nearest",
    );
    desk.assert_refuses(
        "plan site.toml --layout site.xml --from-station dock9 --to-station charger",
        "no station or node \"dock9\"",
    );

    desk.write("later.toml", "map = 'site.toml'\nobstacles = [{ center = [14, 14.15], radius = 0.2 }]");
    let run = desk.run("check later.toml site.lif.json --robot rover.toml -o faults.svg");
    assert_eq!(run.code, 1);
    assert_says(&run.stdout, "the body hits an obstacle");
    assert_says(&desk.read("faults.svg"), ">fault<");
}

#[test]
fn a_station_that_cannot_be_joined_is_named_and_no_layout_is_written() {
    let desk = site();
    desk.write("site.toml", &desk.read("site.toml").replace("[18, 14.15, 0]", "[18, 13.6, 0]"));
    desk.write("site.lif.json", "as it was");
    let run = desk.run("layout site.toml -o site.lif.json --json");
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, &answer["unjoined"][0]["station"]), (1, &"rack3".into()));
    assert_says(&run.stderr, "does not fit there");
    assert_eq!(desk.read("site.lif.json"), "as it was");
}

#[test]
fn load_states_share_a_vehicle_type_in_lif() {
    let desk = Desk::new();
    desk.write("wide.toml", &desk.read("rover.toml").replace("0.3", "0.6"));
    desk.write(
        "types.toml",
        "obstacles = [{ polygon = [[-1, 0.5], [1, 0.5], [1, 6], [-1, 6]] }, { polygon = [[-1, -0.5], [1, -0.5], [1, -6], [-1, -6]] }]
        vehicle_types = [{ name = 'amr', robot = 'rover.toml', loaded = 'wide.toml' }]
        stations = [{ name = 'a', pose = [-6, 0, 0] }, { name = 'b', pose = [6, 0, 0] }]",
    );
    assert_eq!(desk.run("layout types.toml -o types.json").code, 0);
    assert_says(&desk.read("types.json"), "\"loaded\": false");
    assert_says(&desk.run("check types.toml types.json").stdout, "fine for \"amr (loaded)\"");
    desk.assert_refuses(
        "layout types.toml -o types.xml",
        "--vehicle-type, choose one of the vehicle types \"amr (empty)\"",
    );
}

#[test]
fn bad_stations_are_refused() {
    let desk = Desk::new();
    desk.assert_refuses("layout open.toml --robot rover.toml", "has no `stations`");
    desk.write(
        "twice.toml",
        "stations = [\n{ name = 'a', pose = [0, 0, 0] },\n{ name = 'a', pose = [5, 0, 0] }]",
    );
    desk.assert_refuses("layout twice.toml --robot rover.toml", "line 3");
    desk.write("stations.csv", "name,x,y,heading_deg\na,0,0,0\nb,5,0,\n");
    desk.assert_refuses(
        "layout open.toml --robot rover.toml --stations stations.csv",
        "line 3: a station needs a heading_deg",
    );
}

#[test]
fn a_table_of_trips_is_planned_on_someone_elses_curves() {
    let desk = Desk::new();
    let car = "kind = 'car'\nfootprint = [[-0.3, -0.4], [1.3, -0.4], [1.3, 0.4], [-0.3, 0.4]]\nwheelbase = 1\n\
        max_steer_deg = 35\nsteer_step_deg = 5\nsteer_rate_deg = 30\nmax_speed = 1\nmax_accel = 0.5\nmax_lateral_accel = 0.5";
    desk.write("car.toml", car);
    desk.write(
        "drawn.xml",
        "<model><point name='a' positionX='0' positionY='0'/><point name='b' positionX='5000' positionY='5000'/>
        <path name='ab' sourcePoint='a' destinationPoint='b' maxVelocity='800'><pathLayout connectionType='BEZIER'>
        <controlPoint x='55' y='0'/><controlPoint x='100' y='-45'/></pathLayout></path></model>",
    );
    desk.write("trips.csv", "from,to,to_action\na,b,drop\nb,a,\n");
    desk.write("yard.toml", "robot = 'car.toml'");
    let plan = "plan yard.toml --layout drawn.xml --queries trips.csv";
    let run = desk.run(&format!("{plan} -o routes.json --order orders.json --order-version 2.1"));
    assert_says(&run.stdout, "Answered 2 queries: 1 found");
    assert_says(&desk.read("orders.json"), "\"actionType\":\"drop\"");
    assert_eq!(desk.verdict("yard.toml routes.json"), "ok");
    desk.write("yard.toml", "robot = 'car.toml'\nobstacles = [{ center = [3.5, 1.5], radius = 0.1 }]");
    assert_says(&desk.run("check yard.toml routes.json").stdout, "hits an obstacle");
    desk.write("trips.csv", "from,to\na,c\n");
    desk.assert_refuses(plan, "line 2: there is no station \"c\"");
}
