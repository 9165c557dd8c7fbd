//! The paper's way out of traps: the flag I, and the `Flag` that turns its detection off.

/// The turn on the spot ends once the goal is within this angle of the heading.
const FACING: f64 = 5f64.to_radians();
/// Rounding is not a retreat from the goal.
const GROWTH: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Trap {
    last_distance: Option<f64>,
    /// The paper's I.
    is_trapped: bool,
    /// The paper's `Flag`.
    is_detection_off: bool,
}

impl Trap {
    /// Whether the chair is to turn on the spot in this period.
    pub fn detect(&mut self, distance: f64, bearing: f64) -> bool {
        self.is_trapped |= self.rises(distance);
        self.is_trapped &= bearing.abs() > FACING;
        self.is_trapped
    }

    /// Whether the distance has begun to grow while detection is on, which turns it off.
    pub fn rises(&mut self, distance: f64) -> bool {
        let has_grown = self.last_distance.replace(distance).is_some_and(|last| distance > last + GROWTH);
        has_grown && !core::mem::replace(&mut self.is_detection_off, true)
    }

    /// Turns detection on again. Call it when the network chooses only to seek the goal, without being forced to by I.
    pub fn rearm(&mut self) {
        self.is_detection_off = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_growing_distance_turns_the_chair_once_until_it_seeks_again() {
        let mut trap = Trap::default();
        let mut detect =
            |steps: [(f64, f64); 3]| steps.map(|(distance, bearing)| trap.detect(distance, bearing));
        assert_eq!(detect([(5.0, 1.0), (4.9, 1.6), (5.0, 1.7)]), [false, false, true]);
        assert_eq!(detect([(5.0, 0.5), (5.0, 0.05), (5.1, 2.0)]), [true, false, false]);
        trap.rearm();
        assert!(trap.detect(5.2, 2.0));
    }
}
