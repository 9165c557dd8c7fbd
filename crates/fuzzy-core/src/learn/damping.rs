//! The step of Levenberg and Marquardt: Gauss and Newton's, damped until it lowers the cost.

use nalgebra::{DMatrix, DVector};

/// In so many tries the damping grows by over 1e10.
const MOST_TRIES: usize = 8;
/// A step that gains less than this share of the cost is a small one.
const SMALL_GAIN: f64 = 1e-3;

/// Damping under this level hardly shortens a step.
const SLIGHT: f64 = 1e-4;

/// The normal equations of a least-squares problem at some point.
pub(super) struct Linearised {
    /// JᵀJ, with any penalty on its diagonal.
    pub curvature: DMatrix<f64>,
    /// Jᵀ times the residuals, less the penalty's gradient: the way downhill.
    pub descent: DVector<f64>,
    pub cost: f64,
}

pub(super) struct Damping {
    /// As a share of the mean curvature of the parameters that are damped.
    level: f64,
    small_gains: usize,
}

impl Damping {
    pub fn new() -> Self {
        Self { level: 0.03, small_gains: 0 }
    }

    /// Gives `attempt` shorter and shorter steps, until it answers with a lower cost. The first `undamped` parameters
    /// are linear ones, which follow the others exactly; they are left out of the step.
    pub fn step<T>(
        &mut self,
        at: &Linearised,
        undamped: usize,
        mut attempt: impl FnMut(&[f64]) -> Option<(f64, T)>,
    ) -> Option<T> {
        let damped = undamped..at.descent.len();
        let scale = damped.clone().map(|i| at.curvature[(i, i)]).sum::<f64>() / damped.len() as f64;
        for tries in 0..MOST_TRIES {
            let mut curvature = at.curvature.clone();
            damped.clone().for_each(|i| curvature[(i, i)] += self.level * scale);
            let step = curvature.cholesky().map(|factor| factor.solve(&at.descent));
            let found = step.and_then(|step| attempt(&step.as_slice()[undamped..]));
            if let Some((cost, found)) = found.filter(|(cost, _)| *cost < at.cost) {
                self.note_gain((at.cost - cost) / at.cost, tries > 0);
                return Some(found);
            }
            self.level *= f64::from(4 << tries.min(3));
        }
        None
    }

    /// A small gain shows that the end is near only if it was not the damping that made it small.
    fn note_gain(&mut self, gain: f64, was_cut_back: bool) {
        let (is_small, is_free) = (gain < SMALL_GAIN, was_cut_back || self.level < SLIGHT);
        self.small_gains = if is_small { self.small_gains + usize::from(is_free) } else { 0 };
        if !was_cut_back {
            self.level /= if is_small { 30.0 } else { 4.0 };
        }
    }

    /// Whether steps have stopped gaining.
    pub fn has_settled(&self) -> bool {
        self.small_gains >= 2
    }
}

#[test]
fn it_follows_rosenbrocks_valley_to_its_end() {
    let residuals = |[x, y]: [f64; 2]| DVector::from_column_slice(&[10.0 * (x * x - y), 1.0 - x]);
    let (mut point, mut damping) = ([-1.2, 1.0], Damping::new());
    for _ in 0..60 {
        let jacobian = DMatrix::from_row_slice(2, 2, &[-20.0 * point[0], 10.0, 1.0, 0.0]);
        let (misses, curvature) = (residuals(point), jacobian.tr_mul(&jacobian));
        let at = Linearised { curvature, descent: jacobian.tr_mul(&misses), cost: misses.norm_squared() };
        let attempt = |step: &[f64]| {
            let next = [point[0] + step[0], point[1] + step[1]];
            Some((residuals(next).norm_squared(), next))
        };
        point = damping.step(&at, 0, attempt).unwrap_or(point);
    }
    assert!(residuals(point).norm() < 1e-9, "{point:?}");
}
