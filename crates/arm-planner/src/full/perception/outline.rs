//! The sensed surface of one thing of any shape, and its registration with an earlier one.

use nalgebra::{Matrix3, UnitComplex, Vector3};
use wayfold_control::arm::PATCHES;
use wayfold_geom::{Edge, Vector, cross, left_of};

use crate::full::disc::Disc;
use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// In units: echoes that are nearer to each other than this are of one thing.
const JOIN: f64 = 7.0;
/// Registration and comparison use at most this many points of an outline.
const SAMPLES: usize = 24;
/// In metres: a shorter distance is an error of rounding.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    pub points: Vec<Point>,
    /// Between the echoes of neighbouring patches.
    sides: Vec<Edge>,
    /// The echoes at corners. Unlike the others, they do not slide over the surface.
    corners: Vec<Point>,
}

impl Outline {
    /// Clusters the echoes that are `wanted`, by single linkage.
    pub fn all(arm: &Arm, scan: &Scan, wanted: impl Fn(Point) -> bool) -> Vec<Self> {
        let Scales { unit, noise_bound, .. } = Scales::new(arm);
        let (join, mut runs) = (JOIN * unit + noise_bound, Vec::<Self>::new());
        for link in 0..arm.links().len() {
            let mut last: Option<(usize, Point)> = None;
            for (patch, echo) in scan.echoes(link).filter(|(_, echo)| wanted(echo.point)) {
                let before = last.replace((patch, echo.point)).filter(|last| last.0 + 1 == patch);
                match (before.map(|before| Edge::new(before.1, echo.point)), runs.last_mut()) {
                    // The direction of a shorter side is mostly noise.
                    (Some(side), _) if side.length() <= ROUNDING + noise_bound => {
                        last = Some((patch, side.from))
                    }
                    (Some(side), Some(run)) if side.length() < join => {
                        run.points.push(side.to);
                        run.sides.push(side);
                    }
                    _ => runs.push(Self { points: vec![echo.point], ..Self::default() }),
                }
                if is_corner(scan, link, patch, echo.point, noise_bound)
                    && let Some(run) = runs.last_mut()
                {
                    run.corners.push(echo.point);
                }
            }
        }
        let mut outlines: Vec<Self> = Vec::new();
        for mut run in runs {
            let is_joined = |other: &mut Self| other.distance(&run, Vector::zeros()) < join;
            for other in outlines.extract_if(.., is_joined).collect::<Vec<_>>() {
                run.points.extend(other.points);
                run.sides.extend(other.sides);
                run.corners.extend(other.corners);
            }
            outlines.push(run);
        }
        outlines
    }

    pub fn samples(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied().step_by(self.points.len().div_ceil(SAMPLES))
    }

    /// To another outline, once this one is moved by `shift`.
    pub fn distance(&self, other: &Self, shift: Vector) -> f64 {
        let pairs = self.samples().flat_map(|a| other.samples().map(move |b| (a + shift - b).norm_squared()));
        pairs.fold(f64::INFINITY, f64::min).sqrt()
    }

    pub fn centroid(&self) -> Point {
        (self.points.iter().map(|point| point.coords).sum::<Vector>() / self.points.len() as f64).into()
    }

    /// How far the centroid of this outline has moved since an `earlier` one, and by what small angle it has turned.
    /// This is Y. Chen and G. Medioni's iterative closest point (ICP). Motion along a straight side shows only at
    /// its corners. Without one, it stays as in `guess`. Points may be wrong by `tolerance`.
    pub fn motion_from(&self, earlier: &Self, guess: Vector, tolerance: f64) -> (Vector, f64) {
        /// The weight of the guess, against 1 for a point.
        const PRIOR: f64 = 0.02;
        /// In tolerances: corners that are farther apart are not matched.
        const SAME_CORNER: f64 = 80.0;
        // The turn is scaled by this length. With noise, a turn then needs more evidence.
        let (lever, centroid) = (100.0 * tolerance, self.centroid());
        let guess = guess.push(0.0);
        let mut motion = guess;
        // Cauchy's weights narrow, so that a cut corner or a newly seen side counts less in each round.
        for scale in [32.0, 16.0, 8.0, 3.0].map(|times| times * tolerance) {
            let (mut information, mut pull) = (Matrix3::identity() * PRIOR, (guess - motion) * PRIOR);
            let back = UnitComplex::new(-motion.z / lever);
            let mut pull_towards = |offset: Vector, normal: Vector, error: f64, squared: f64| {
                let (weight, row) =
                    (1.0 / (1.0 + squared / (scale * scale)), normal.push(cross(offset, normal) / lever));
                information += row * row.transpose() * weight;
                pull += row * (error * weight);
            };
            let moved_back = |point: Point| {
                let offset = back * (point - centroid);
                (offset, centroid - motion.xy() + offset)
            };
            for (offset, point) in self.samples().map(moved_back) {
                let Some((side, squared)) = earlier.nearest_side(point) else { continue };
                let normal = left_of(side.step()) / side.length();
                pull_towards(offset, normal, normal.dot(&(point - side.from)), squared);
            }
            for (offset, point) in self.corners.iter().copied().map(moved_back) {
                let errors = earlier.corners.iter().map(|corner| point - corner);
                let nearest = errors.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
                if let Some(error) = nearest.filter(|error| error.norm() < SAME_CORNER * tolerance) {
                    pull_towards(offset, Vector::x(), error.x, error.norm_squared());
                    pull_towards(offset, Vector::y(), error.y, error.norm_squared());
                }
            }
            motion += information.try_inverse().map_or(Vector3::zeros(), |inverse| inverse * pull);
        }
        (motion.xy(), motion.z / lever)
    }

    fn nearest_side(&self, point: Point) -> Option<(&Edge, f64)> {
        self.sides.iter().map(|side| (side, side.distance_squared(point))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Discs of at most this radius that hold all its points.
    pub fn cover(&self, radius: f64) -> Vec<Disc> {
        Disc::cover(&mut self.points.clone(), radius).into_iter().map(|(disc, _)| disc).collect()
    }
}

/// Whether an echo is at a corner. A straight side is nearest at a border of the patch, or else where it faces the link
/// squarely. Both of those slide along it.
fn is_corner(scan: &Scan, link: usize, patch: usize, point: Point, noise_bound: f64) -> bool {
    let is_off_border = |border: usize| {
        let (root, outwards) = scan.border(link, border);
        cross(outwards, point - root).abs() > ROUNDING
    };
    let outwards = (point - scan.posture().axis(link).nearest(point)).normalize();
    let is_square = |next: usize| {
        scan.echo(link, next)
            .is_some_and(|it| (it.point - point).dot(&outwards).abs() <= ROUNDING + noise_bound)
    };
    (1..PATCHES - 1).contains(&patch)
        && is_off_border(patch)
        && is_off_border(patch + 1)
        && !is_square(patch - 1)
        && !is_square(patch + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corner(at: nalgebra::Isometry2<f64>, spacing: f64) -> Outline {
        let along = |count: i32| f64::from(count.max(0)) * spacing;
        let points: Vec<_> = (-5..=5).map(|count| at * Point::new(along(count), along(-count))).collect();
        Outline {
            sides: points.array_windows().map(|&[from, to]| Edge::new(from, to)).collect(),
            points,
            corners: Vec::new(),
        }
    }

    /// The corners that are found if these points are sensed beyond the tip of a stretched arm.
    fn corners_among(points: &[[f64; 2]]) -> Vec<Point> {
        let arm = &Arm::new(crate::ArmSpec::PAPER).unwrap();
        let mut scan = Scan::new(arm, crate::Joints::zeros());
        for &[bearing, distance] in points {
            scan.record(1, Point::new(0.9, 0.0) + wayfold_geom::direction(bearing.to_radians()) * distance);
        }
        Outline::all(arm, &scan, |_| true).into_iter().flat_map(|outline| outline.corners).collect()
    }

    #[test]
    fn the_nearest_point_of_a_straight_side_is_no_corner() {
        let on_side = |bearing: f64| [bearing, 0.2 / (bearing - 3.0).to_radians().cos()];
        assert_eq!(corners_among(&[3.0, 7.5, 15.0].map(on_side)), []);
    }

    #[test]
    fn a_corner_is_found_between_other_echoes() {
        assert_eq!(corners_among(&[[0.0, 0.22], [3.0, 0.2], [7.5, 0.22]]).len(), 1);
    }

    #[test]
    fn registration_finds_the_shift_and_the_turn_though_the_echoes_slide() {
        for turn in [0.0, 0.15] {
            let motion = nalgebra::Isometry2::new(Vector::new(0.012, -0.005), turn);
            let (earlier, later) = (corner(Default::default(), 0.02), corner(motion, 0.017));
            let shift = later.centroid() - motion.inverse() * later.centroid();
            let found = later.motion_from(&earlier, Vector::zeros(), 0.0005);
            assert!((found.0 - shift).norm() < 3e-4 && (found.1 - turn).abs() < 0.01, "{found:?}");
        }
    }
}
