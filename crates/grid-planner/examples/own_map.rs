//! Loads a ROS, Moving AI or GeoJSON map, and prints the shortest route for a round robot.
//!
//!     cargo run -p grid-planner --features files --example own_map -- fixtures/warehouse.yaml 0.3 X Y X Y

use grid_planner::files::{Map, MapOptions};
use grid_planner::{PlanError, Planner, Point};

const USAGE: &str = "usage: own_map MAP RADIUS FROM_X FROM_Y TO_X TO_Y";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let map = Map::read(arguments.next().ok_or(USAGE)?, &MapOptions::default())?;
    let numbers: Vec<f64> = arguments.map(|text| text.parse()).collect::<Result<_, _>>()?;
    let [radius, from_x, from_y, to_x, to_y] = numbers[..] else { return Err(USAGE.into()) };

    // A map in longitude and latitude is planned on a plane in metres. For other maps this changes nothing.
    let on_plane = |x, y| map.coordinates.to_plane(Point::new(x, y)).ok_or("a place is far from the map");
    let (from, to) = (on_plane(from_x, from_y)?, on_plane(to_x, to_y)?);
    let planner = Planner::new(&map.field, radius)?;
    match planner.route(from, to) {
        Ok(route) => {
            println!("{:.2} m, through:", route.length());
            for point in route.points(0.01).into_iter().map(|point| map.coordinates.to_map(point)) {
                println!("{},{}", point.x, point.y);
            }
        }
        Err(PlanError::NoRoute { .. }) => println!("No route: {:?}", planner.blockage(from, to)),
        Err(error) => return Err(error.to_string().into()),
    }
    Ok(())
}
