//! Finds round surfaces in a scan. A disc's centre can be tracked, whereas its nearest points slide over it.

use nalgebra::Matrix2;
use wayfold_geom::Vector;

use crate::full::scales::Scales;
use crate::{Arm, Point, Scan};

/// Neighbouring echoes that lie on one circle.
#[derive(Clone, Debug)]
pub(super) struct Arc {
    pub center: Point,
    pub radius: f64,
    pub points: Vec<Point>,
}

/// Each disc once, from the link that has most points of it.
pub(super) fn find(arm: &Arm, scan: &Scan) -> Vec<Arc> {
    let tolerance = Scales::new(arm).tolerance / 2.0;
    let (mut arcs, mut run) = (Vec::new(), Vec::<Point>::new());
    for link in 0..arm.links().len() {
        let mut echoes = scan.echoes(link).peekable();
        while let Some((patch, echo)) = echoes.next() {
            if run.last().is_none_or(|last| (last - echo.point).norm() > 1e-6) {
                run.push(echo.point);
            }
            if echoes.peek().is_none_or(|&(next, _)| next != patch + 1) {
                split(&run, tolerance, &mut arcs);
                run.clear();
            }
        }
    }
    // A larger circle is a wall; one whose centre is nearer than its rim is concave.
    arcs.retain(|arc| {
        let gap = |point| scan.posture().gap(point);
        arc.radius < arm.reach() / 2.0 && arc.points.iter().any(|&point| gap(point) < gap(arc.center))
    });
    arcs.sort_by_key(|arc| std::cmp::Reverse(arc.points.len()));
    let mut distinct: Vec<Arc> = Vec::new();
    for arc in arcs {
        if !distinct.iter().any(|known| known.holds(&arc.points, 2.0 * tolerance)) {
            distinct.push(arc);
        }
    }
    distinct
}

/// Splits a run of points at a wide space near its middle, and repeats until each part fits a circle.
fn split(run: &[Point], tolerance: f64, arcs: &mut Vec<Arc>) {
    if run.len() < 3 {
        return;
    }
    let Some(arc) = Arc::fit(run) else { return };
    if arc.holds(run, tolerance) {
        return arcs.push(arc);
    }
    let merit = |at: usize| (run[at] - run[at - 1]).norm() * (at.min(run.len() - at) as f64).sqrt();
    let at = (1..run.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
    split(&run[..at], tolerance, arcs);
    split(&run[at..], tolerance, arcs);
}

impl Arc {
    /// I. Kåsa's least squares. Points on a line have no circle.
    fn fit(points: &[Point]) -> Option<Self> {
        let count = points.len() as f64;
        let mean = points.iter().map(|point| point.coords).sum::<Vector>() / count;
        let offsets = || points.iter().map(|point| point.coords - mean);
        let spread: Matrix2<f64> = offsets().map(|offset| offset * offset.transpose()).sum();
        let skew: Vector = offsets().map(|offset| offset * offset.norm_squared() / 2.0).sum();
        if spread.determinant() <= 1e-9 * spread.trace() * spread.trace() {
            return None;
        }
        let middle = spread.try_inverse()? * skew;
        let radius = (middle.norm_squared() + spread.trace() / count).sqrt();
        Some(Self { center: (mean + middle).into(), radius, points: points.to_vec() })
    }

    fn holds(&self, points: &[Point], tolerance: f64) -> bool {
        points.iter().all(|point| ((point - self.center).norm() - self.radius).abs() <= tolerance)
    }

    /// The centre, given the radius. It is far less sensitive to noise than a free fit. This is one Gauss-Newton step.
    pub fn center_with(&self, radius: f64) -> Point {
        let normals = || self.points.iter().map(|point| (point - self.center).normalize());
        let spread: Matrix2<f64> = normals().map(|normal| normal * normal.transpose()).sum();
        let pull = normals().sum::<Vector>() * (self.radius - radius);
        self.center + spread.try_inverse().map_or(Vector::zeros(), |inverse| inverse * pull)
    }
}
