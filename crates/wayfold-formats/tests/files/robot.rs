use wayfold_control::{Chassis, Robot};
use wayfold_formats::{ReadError, read_robot, read_scene_robot};

use crate::{Folder, assert_refused, utf16};

pub const CAR: &str = "kind = 'car'
footprint = [[0, -0.4], [1, -0.4], [1, 0.4], [0, 0.4]]
wheelbase = 0.8
max_steer_deg = 30
steer_step_deg = 6
steer_rate_deg = 45
max_speed = 2
max_accel = 1
max_lateral_accel = 0.7
";

const ROVER: &str = "{ kind = 'differential', radius = 0.3, max_speed = 1, max_accel = 1, max_turn_rate_deg = 90, max_turn_accel_deg = 180 }";

pub fn read(content: impl AsRef<[u8]>) -> Result<Robot, ReadError> {
    read_robot(Folder::new().write("robot.toml", content))
}

#[test]
fn a_car_has_its_angles_in_radians_and_its_defaults() {
    let robot = read(CAR).unwrap();
    assert!(
        matches!(robot.chassis, Chassis::Car(car) if car.max_steer == 30f64.to_radians() && !car.reverse)
    );
    assert_eq!(robot.margin, 0.03);
    let retyped = format!("version = 1\n{CAR}").replace('\n', "\r\n").replace("car", "Car");
    assert_eq!(read(utf16(&retyped)).unwrap(), robot);
}

#[test]
fn an_impossible_robot_is_refused_with_the_key_and_its_line() {
    for (from, to, words) in [
        ("wheelbase = 0.8", "", "robot.toml: `wheelbase` is missing"),
        ("wheelbase = 0.8", "wheelbase = 0", "line 3: `wheelbase` is 0"),
        ("wheelbase = 0.8", "wheelbase = nan", "line 3: `wheelbase` is NaN"),
        ("wheelbase = 0.8", "wheelbase = '0.8 m'", "line 3: `wheelbase` must be a number"),
        ("wheelbase", "wheelbsae", "line 3: \"wheelbsae\" is not a key"),
        ("= 30", "= 32", "line 4: `max_steer_deg` must be a whole multiple"),
        ("[1, -0.4], [1, 0.4]", "[1, 0.4], [1, -0.4]", "line 2: `footprint` cannot be used: it crosses"),
        ("[1, -0.4]", "[1]", "line 2: row 2 of `footprint` must be [x, y]"),
        ("max_speed", "max_jerk = 1\nmax_speed", "line 7: `max_jerk` is for kind = \"differential\""),
        ("max_speed", "radius = 1\nmax_speed", "line 7: `radius` and `footprint`"),
        ("max_speed", "reverse = 'yes'\nmax_speed", "line 7: `reverse` must be true or false"),
        ("'car'", "'boat'", "line 1: `kind` is \"boat\""),
        ("kind", "version = 2\nkind", "line 1: `version` is 2"),
    ] {
        assert_refused(read(CAR.replace(from, to)), &[words]);
    }
}

#[test]
fn a_scene_names_its_robot_or_holds_it() {
    let folder = Folder::new();
    folder.write("robots/car.toml", CAR);
    let robot = |scene: &str| read_scene_robot(folder.write("scenes/scene.toml", scene));
    assert_eq!(robot("robot = '../robots/car.toml'").unwrap(), read(CAR).ok());
    assert_eq!(robot(&format!("[robot]\n{CAR}")).unwrap(), read(CAR).ok());
    assert_eq!(robot(&format!("robot = {ROVER}")).unwrap().unwrap().footprint.radius(), 0.3);
    assert_eq!(robot("seed = 1").unwrap(), None);
    let lacking = format!("seed = 1\nrobot = {}", ROVER.replace("max_speed = 1,", ""));
    assert_refused(robot(&lacking), &["scene.toml: line 2: `max_speed` is missing"]);
}
