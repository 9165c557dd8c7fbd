//! The paper's three units: the traversable region Γ, the desired region Ω, and the command that fuses them.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, PI};

use fuzzy_core::angle::{AngleSet, Sector, any_of, bounded_sum_of};

const fn sector(center: f64, core: f64, reach: f64) -> Sector {
    Sector::new(center, core, reach).expect("the core is within the reach")
}

const fn trapezoid(eighths: f64) -> Sector {
    sector(eighths * FRAC_PI_4, FRAC_PI_8, FRAC_PI_4)
}

/// Back, back right, right, front right, front, front left, left and back left.
const AROUND: [Sector; 8] = [
    trapezoid(-4.0),
    trapezoid(-3.0),
    trapezoid(-2.0),
    trapezoid(-1.0),
    trapezoid(0.0),
    trapezoid(1.0),
    trapezoid(2.0),
    trapezoid(3.0),
];

/// The peaks of the five triangles. Each falls to 0 at the next.
const TOWARDS: [f64; 5] = [-PI, -FRAC_PI_2, 0.0, FRAC_PI_2, PI];

/// γ, the mean of the maxima of min(Γ, Ω); nothing if that set is empty.
pub fn turn(fired: impl Iterator<Item = f64> + Clone, bearing: f64) -> Option<f64> {
    traversable(fired).min(desired(bearing)).mean_of_maxima()
}

/// Γ = 1 − max τ, from the angles of the sonars that fire.
fn traversable(fired: impl Iterator<Item = f64> + Clone) -> impl AngleSet {
    any_of(fired.map(forbidden)).complement()
}

/// τ, the bounded sum of the two trapezoids that a sonar's angle excites.
fn forbidden(angle: f64) -> impl AngleSet {
    let before = libm::floor(wayfold_geom::wrap(angle) / FRAC_PI_4 + 4.0) as usize;
    let [first, second] = [before, before + 1].map(|i| AROUND[i % AROUND.len()]);
    first.clipped(first.degree(angle)).bounded_sum(second.clipped(second.degree(angle)))
}

/// Ω, the bounded sum of the triangles that the goal's bearing excites.
fn desired(bearing: f64) -> impl AngleSet {
    let excited = move |peak: f64| {
        // The paper's directions end at ±180°, so the two triangles behind are halves.
        let own_side = sector(peak.clamp(-FRAC_PI_2, FRAC_PI_2), FRAC_PI_2, FRAC_PI_2);
        sector(peak, 0.0, FRAC_PI_2).min(own_side).clipped(1.0 - (bearing - peak).abs() / FRAC_PI_2)
    };
    bounded_sum_of(TOWARDS.into_iter().filter(move |peak| (bearing - peak).abs() < FRAC_PI_2).map(excited))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn_degrees(fired: &[f64], bearing: f64) -> Option<f64> {
        turn(fired.iter().map(|angle| angle.to_radians()), bearing.to_radians()).map(f64::to_degrees)
    }

    #[test]
    fn with_no_echo_the_turn_is_the_goals_bearing() {
        for bearing in [-179.0, -120.0, -90.0, 0.0, 30.0, 150.0] {
            assert!((turn_degrees(&[], bearing).unwrap() - bearing).abs() < 1e-6, "{bearing}");
        }
    }

    #[test]
    fn a_sonar_on_the_right_turns_the_robot_left() {
        // Γ rises as (γ − 22.5°) / 22.5° and Ω falls as 1 − γ / 90°, so they cross at 36°.
        assert!((turn_degrees(&[-5.0], 0.0).unwrap() - 36.0).abs() < 1e-6);
    }

    #[test]
    fn two_equal_gaps_are_averaged_into_the_obstacle() {
        assert!(turn_degrees(&[0.0], 0.0).unwrap().abs() < 1e-6);
    }
}
