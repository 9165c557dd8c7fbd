//! Chooses a heading from fuzzy sets of directions: towards the goal, and not towards any obstacle.

use fuzzy_core::angle::{AngleSet, Sector, any_of};

/// Fully true within `core` degrees of `center`, and falling to false at `edge` degrees from it.
fn sector(center: f64, core: f64, edge: f64) -> Sector {
    Sector::new(center.to_radians(), core.to_radians(), edge.to_radians()).expect("the angles are in order")
}

fn main() {
    let obstacles = [sector(5.0, 10.0, 20.0), sector(50.0, 15.0, 25.0)];
    for goal in [-60.0, 0.0, 30.0, 180.0] {
        let good = any_of(&obstacles).complement().min(sector(goal, 0.0, 90.0));
        // Of equally good headings, take the nearest to the present one, which is 0.
        match good.best_peak(0.0) {
            Some(peak) => println!("goal at {goal:4}°: head for {:4.0}°", peak.direction.to_degrees()),
            None => println!("goal at {goal:4}°: every way is blocked"),
        }
    }
}
