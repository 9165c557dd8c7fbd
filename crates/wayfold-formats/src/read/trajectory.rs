//! Samples the NURBS of an edge, so densely that an arc through each two samples follows the curve.

use serde::Deserialize;
use wayfold_geom::{Point, Pose, Vector, heading, wrap};

/// The work for one place grows with the square of the degree.
const HIGHEST_DEGREE: usize = 15;

/// Between two places: how far the curve's direction may be from the chord's in radians, and the curve from it in metres.
const MOST_BEND: f64 = 0.01;
const MOST_STRAY: f64 = 1e-3;

/// The least and the most times that a span between two knots is halved. Only a cusp needs the most.
const HALVINGS: std::ops::Range<u32> = 2..24;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) struct Trajectory {
    /// Version 2 has it as a float.
    degree: Option<f64>,
    knot_vector: Option<Vec<f64>>,
    control_points: Vec<ControlPoint>,
}

#[derive(Deserialize, PartialEq)]
struct ControlPoint {
    x: f64,
    y: f64,
    weight: Option<f64>,
}

impl Trajectory {
    /// Each control point has its weight. By default the degree is 1, and the knots are clamped and even.
    pub fn new(degree: Option<f64>, knot_vector: Option<Vec<f64>>, points: Vec<(Point, f64)>) -> Self {
        let point = |(at, weight): (Point, f64)| ControlPoint { x: at.x, y: at.y, weight: Some(weight) };
        Self { degree, knot_vector, control_points: points.into_iter().map(point).collect() }
    }

    pub fn line(from: Point, to: Point) -> Self {
        Self::new(None, None, vec![(from, 1.0), (to, 1.0)])
    }

    /// At most about `most` places, each with the direction of travel. A corner has one for each direction.
    pub fn tangents(&self, most: usize) -> Result<Vec<Pose>, String> {
        let degree = self.degree()?;
        let (knots, mut poses) = (self.knots(degree)?, Vec::new());
        for (points, knots) in self.control_points.windows(degree + 1).zip(knots[1..].windows(2 * degree)) {
            let (span, ends) = (Span { points, knots }, [knots[degree - 1], knots[degree]]);
            if ends[0] < ends[1] && points.iter().any(|point| point.place() != points[0].place()) {
                // Where control points coincide, a curve has no direction at the knot itself.
                let inset = (ends[1] - ends[0]) * 1e-9;
                let ends = [ends[0] + inset, ends[1] - inset].map(|at| (at, span.at(at)));
                poses.push(ends[0].1);
                span.fill(ends, 0, &mut poses, most);
            }
        }
        if poses.len() > most {
            return Err("the curves are too long or too winding to judge".to_owned());
        }
        let is_finite = |pose: &Pose| (pose.position.x + pose.position.y + pose.heading).is_finite();
        poses
            .iter()
            .all(is_finite)
            .then_some(poses)
            .ok_or_else(|| "its trajectory's numbers are too large".to_owned())
    }

    fn degree(&self) -> Result<usize, String> {
        let (degree, count) = (self.degree.unwrap_or(1.0), self.control_points.len());
        if !(1.0..=HIGHEST_DEGREE as f64).contains(&degree) || degree.fract() != 0.0 {
            Err(format!("`degree` is {degree}; it must be whole, and from 1 to {HIGHEST_DEGREE}"))
        } else if count <= degree as usize {
            Err(format!("a trajectory of degree {degree} needs more than {count} `controlPoints`"))
        } else if self.control_points.iter().any(|point| point.weight() <= 0.0) {
            Err("each `weight` must be above 0".to_owned())
        } else {
            Ok(degree as usize)
        }
    }

    /// If they are left out, they are clamped and even.
    fn knots(&self, degree: usize) -> Result<Vec<f64>, String> {
        let points = self.control_points.len();
        let count = points + degree + 1;
        match &self.knot_vector {
            None => Ok((0..count).map(|knot| knot.clamp(degree, points) as f64).collect()),
            Some(knots) if knots.len() == count && knots.is_sorted() && knots[degree] < knots[points] => {
                Ok(knots.clone())
            }
            Some(_) => Err(format!("`knotVector` must rise, and have {count} knots")),
        }
    }
}

impl ControlPoint {
    fn place(&self) -> Point {
        Point::new(self.x, self.y)
    }

    fn weight(&self) -> f64 {
        self.weight.unwrap_or(1.0)
    }
}

/// The curve between two knots, with the control points and the knots that shape it.
struct Span<'a> {
    points: &'a [ControlPoint],
    knots: &'a [f64],
}

impl Span<'_> {
    /// By de Boor's algorithm, whose last two points lie on the tangent.
    fn at(&self, at: f64) -> Pose {
        // Working relative to the first point keeps the precision when the map's origin is far away.
        let (origin, degree) = (self.points[0].place(), self.points.len() - 1);
        let mut row: Vec<_> =
            self.points.iter().map(|it| ((it.place() - origin) * it.weight(), it.weight())).collect();
        let mut tangent = Vector::zeros();
        for level in 0..degree {
            tangent = row[1].0 / row[1].1 - row[0].0 / row[0].1;
            for i in 0..degree - level {
                let share = (at - self.knots[i + level]) / (self.knots[i + degree] - self.knots[i + level]);
                let (before, after) = (row[i], row[i + 1]);
                row[i] = (before.0.lerp(&after.0, share), before.1 + (after.1 - before.1) * share);
            }
        }
        Pose { position: origin + row[0].0 / row[0].1, heading: heading(tangent) }
    }

    /// Adds the places after the first of two, up to the second. Each comes with its parameter.
    fn fill(&self, [from, to]: [(f64, Pose); 2], halvings: u32, poses: &mut Vec<Pose>, most: usize) {
        let chord = to.1.position - from.1.position;
        let bend = [from, to]
            .map(|(_, end)| wrap(end.heading - heading(chord)).abs())
            .into_iter()
            .fold(0.0, f64::max);
        // On a chord shorter than the tolerance, the direction may be only rounding error.
        let bend =
            if chord.norm() < MOST_STRAY { wrap(to.1.heading - from.1.heading).abs() / 2.0 } else { bend };
        let is_bent = bend > MOST_BEND || bend * chord.norm() / 2.0 > MOST_STRAY;
        if halvings < if is_bent { HALVINGS.end } else { HALVINGS.start } && poses.len() <= most {
            let middle = from.0.midpoint(to.0);
            let middle = (middle, self.at(middle));
            self.fill([from, middle], halvings + 1, poses, most);
            self.fill([middle, to], halvings + 1, poses, most);
        } else {
            poses.push(to.1);
        }
    }
}
