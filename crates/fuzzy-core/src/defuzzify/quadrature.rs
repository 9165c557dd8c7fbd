//! Adaptive quadrature by the two Kronrod extensions of the four-point Lobatto rule, with 7 and 13 points.
//!
//! Both rules include the ends of the interval, so a corner or a steep flank near an end cannot go unseen.

use super::mass::Mass;

/// How far the two rules may differ on an interval, as a share of the set's area.
const TOLERANCE: f64 = 1e-9;
/// Each level is at most 0.45 times as wide as the last, so this resolves a jump to 1e-12 of a piece.
const MOST_LEVELS: u32 = 35;
/// The limit for one piece. A corner takes about 8 splits and a jump 20. Only a formula like `sin(1 / x)` reaches it.
const MOST_SPLITS: u32 = 5000;

const POINTS: usize = 13;
/// From the end to the middle: a node, its weight among the 13, and its weight among the 7.
const HALF_RULE: [[f64; 3]; 7] = [
    [1.0, 0.015827191973480183, 11.0 / 210.0],
    [0.9428824156954797, 0.09427384021885005, 0.0],
    [0.816496580927726, 0.1550719873365854, 72.0 / 245.0],
    [0.6418533423457813, 0.18882157396018245, 0.0],
    [0.4472135954999579, 0.19977340522685852, 125.0 / 294.0],
    [0.2363831996621499, 0.22492646533333954, 0.0],
    [0.0, 0.24261107190140774, 16.0 / 35.0],
];
/// The nodes at which an interval is split.
const SPLITS: [usize; 4] = [0, 4, 8, 12];

/// Visits parts of the interval from left to right, each with its mass. `area_scale` is about the
/// area of the whole set. Nothing if the tolerance was not met.
pub(super) fn integrate(
    height: &dyn Fn(f64) -> f64,
    ends: [f64; 2],
    area_scale: f64,
    visit: &mut dyn FnMut([f64; 2], Mass),
) -> Option<()> {
    let whole = Panel::over(height, ends);
    let tolerance = TOLERANCE * area_scale + f64::MIN_POSITIVE;
    Refiner { height, visit, tolerance, splits_left: MOST_SPLITS }.refine(&whole, 0)
}

/// The area by one panel. It is accurate only where the function is smooth.
pub(super) fn rough_area(height: &dyn Fn(f64) -> f64, ends: [f64; 2]) -> f64 {
    Panel::over(height, ends).mass.area
}

struct Panel {
    /// `[x, y]` at each of the [`SPLITS`].
    splits: [[f64; 2]; 4],
    mass: Mass,
    error: f64,
}

impl Panel {
    fn new(height: &dyn Fn(f64) -> f64, first: [f64; 2], last: [f64; 2]) -> Self {
        let (middle, half) = (first[0].midpoint(last[0]), (last[0] - first[0]) / 2.0);
        let (mut points, mut sums, mut misses) = ([first; POINTS], [0.0; 2], [0.0; 2]);
        points[POINTS - 1] = last;
        for (number, point) in points.iter_mut().enumerate() {
            let [node, fine, coarse] = HALF_RULE[number.min(POINTS - 1 - number)];
            let node = if number < POINTS / 2 { -node } else { node };
            if node.abs() < 1.0 {
                *point = [middle + half * node, height(middle + half * node)];
            }
            for (moment, term) in [point[1], node * point[1]].into_iter().enumerate() {
                sums[moment] += half * fine * term;
                misses[moment] += half * (fine - coarse) * term;
            }
        }
        // Far from 0 the nodes themselves are rounded, and no refinement can beat the noise of that.
        let variation: f64 = points.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs()).sum();
        let noise = 4.0 * f64::EPSILON * middle.abs() * variation;
        // The error uses both the area and the moment. At a corner, one of the two differences could be 0 by chance.
        let error = misses[0].abs() + misses[1].abs() - noise;
        let mass = Mass { area: sums[0], moment: middle * sums[0] + half * sums[1] };
        Self { splits: SPLITS.map(|number| points[number]), mass, error }
    }

    fn over(height: &dyn Fn(f64) -> f64, [from, to]: [f64; 2]) -> Self {
        Self::new(height, [from, height(from)], [to, height(to)])
    }
}

struct Refiner<'a> {
    height: &'a dyn Fn(f64) -> f64,
    visit: &'a mut dyn FnMut([f64; 2], Mass),
    tolerance: f64,
    splits_left: u32,
}

impl Refiner<'_> {
    fn refine(&mut self, panel: &Panel, level: u32) -> Option<()> {
        // The panel's own area counts too, since the estimate of the scale may have missed a narrow peak of a formula.
        if panel.error <= self.tolerance.max(TOLERANCE * panel.mass.area) || level == MOST_LEVELS {
            (self.visit)([panel.splits[0][0], panel.splits[3][0]], panel.mass);
            return Some(());
        }
        self.splits_left = self.splits_left.checked_sub(1)?;
        panel
            .splits
            .windows(2)
            .try_for_each(|ends| self.refine(&Panel::new(self.height, ends[0], ends[1]), level + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::Panel;

    #[test]
    fn the_rules_are_exact_to_their_degrees() {
        for degree in 0..=19 {
            let panel = Panel::over(&|x| libm::pow(x, degree.into()), [0.0, 1.0]);
            assert!((panel.mass.area * f64::from(degree + 1) - 1.0).abs() < 1e-14, "degree {degree}");
            assert_eq!(panel.error < 1e-14, degree <= 8, "degree {degree}");
        }
    }
}
