//! A pallet is dropped on a robot's route, and is later taken away. Each change redoes only the walls near it.

use grid_planner::{Field, Obstacle, Point, Replan, Workspace};

const RADIUS: f64 = 0.4;

/// A new route must be this much shorter, or the robot keeps the one that it has.
const GAIN: f64 = 0.02;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rack = |y| Obstacle::rectangle(Point::new(4.0, y), Point::new(16.0, y + 1.0));
    let mut hall = Workspace::new(Field::builder().obstacles([rack(-2.0), rack(1.0)]))?;
    let mut route = hall.planner(RADIUS)?.route(Point::new(0.0, 0.0), Point::new(20.0, 0.0))?;
    println!("Along the aisle: {:.1} m", route.length());

    let pallet = hall.add(Obstacle::rectangle(Point::new(9.0, -0.6), Point::new(10.0, 0.6)))?;
    if let Replan::Blocked(detour) = hall.planner(RADIUS)?.replan(&route, 1.0, GAIN)? {
        println!("After 1 m the aisle is blocked. Round the rack: {:.1} m", detour.length());
        route = detour;
    }

    hall.remove(pallet)?;
    if let Replan::Better(direct) = hall.planner(RADIUS)?.replan(&route, 0.5, GAIN)? {
        println!("The pallet is gone. Along the aisle again: {:.1} m", direct.length());
    }
    Ok(())
}
