//! Segments as clamped NURBS curves.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;
use wayfold_geom::{Bend, Point, Segment, Vector, cross, direction};

/// How far a spline may stray at the places where it is tested, in metres. It leaves room below 1 mm.
const TOLERANCE: f64 = 2.5e-4;

/// How far its curvature may be off at the ends of a span, as a share of the segment's greatest.
const CURVATURE_TOLERANCE: f64 = 0.01;

/// In metres. A shorter part of an edge is left out, since it would only add knots that are nearly equal.
pub(super) const SLIVER: f64 = 1e-7;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Nurbs {
    degree: usize,
    knot_vector: Vec<f64>,
    control_points: Vec<ControlPoint>,
}

#[derive(Serialize)]
struct ControlPoint {
    x: f64,
    y: f64,
    weight: f64,
}

impl Nurbs {
    /// Of segments that follow each other smoothly.
    pub fn of(segments: &[Segment]) -> Self {
        match *segments {
            [line @ Segment { bend: Bend::Constant(0.0) | Bend::Slide(_), .. }] => {
                Self::new(1, &[1.0], [(line.start, 1.0), (line.end(), 1.0)])
            }
            [only @ Segment { bend: Bend::Constant(curvature), .. }] => arc(&only, curvature),
            _ => spline(segments),
        }
    }

    /// The same curve as LIF's schema wants it, with no weight under 1.
    pub fn with_least_weight_1(mut self) -> Self {
        let least = self.control_points.iter().map(|point| point.weight).fold(1.0, f64::min);
        self.control_points.iter_mut().for_each(|point| point.weight /= least);
        self
    }

    /// Of spans with these `lengths`, and a double knot between each and the next.
    fn new(degree: usize, lengths: &[f64], points: impl IntoIterator<Item = (Point, f64)>) -> Self {
        let (whole, mut passed) = (lengths.iter().sum::<f64>(), 0.0);
        let inner = lengths[..lengths.len() - 1].iter().flat_map(|length| {
            passed += length;
            [passed / whole; 2]
        });
        let clamp = |knot| std::iter::repeat_n(knot, degree + 1);
        let control_point = |(point, weight): (Point, f64)| ControlPoint { x: point.x, y: point.y, weight };
        Self {
            degree,
            knot_vector: clamp(0.0).chain(inner).chain(clamp(1.0)).collect(),
            control_points: points.into_iter().map(control_point).collect(),
        }
    }
}

/// The place a `fraction` of the way along, and the direction of travel there.
fn tangent(segment: &Segment, fraction: f64) -> (Point, Vector) {
    (segment.pose_at(fraction).position, direction(segment.course_at(fraction)))
}

/// Exact: each span's middle point is where its tangents meet, weighted by the cosine of half its turn.
fn arc(segment: &Segment, curvature: f64) -> Nurbs {
    let turn = (curvature * segment.length).abs();
    let spans = (turn / FRAC_PI_2).ceil().max(1.0);
    let half_turn = turn / spans / 2.0;
    let points = (0..spans as u32).flat_map(|span| {
        let (start, along) = tangent(segment, f64::from(span) / spans);
        [(start, 1.0), (start + along * (libm::tan(half_turn) / curvature.abs()), libm::cos(half_turn))]
    });
    Nurbs::new(2, &vec![1.0; spans as usize], points.chain([(segment.end(), 1.0)]))
}

fn spline(segments: &[Segment]) -> Nurbs {
    let spans: Vec<_> = segments.iter().filter(|it| it.length > SLIVER).flat_map(cubics).collect();
    // With a double knot, each joint lies between its two neighbouring control points, in the ratio of the spans'
    // lengths. So the joints need not be listed.
    let handles = spans.iter().flat_map(|&(_, [_, out, into, _])| [out, into]);
    let points = [segments[0].start].into_iter().chain(handles).chain([segments[segments.len() - 1].end()]);
    Nurbs::new(3, &spans.iter().map(|span| span.0).collect::<Vec<_>>(), points.map(|point| (point, 1.0)))
}

/// Cubic Hermite spans, each with its length. They match the segment's position and direction at their ends, and are
/// halved until they are within the tolerance.
fn cubics(segment: &Segment) -> Vec<(f64, [Point; 4])> {
    const MOST_SPANS: u32 = 4096;
    let cubic = |part: &Segment| {
        let ([(from, out), (to, into)], handle) =
            ([0.0, 1.0].map(|end| tangent(part, end)), part.length / 3.0);
        [from, from + out * handle, to - into * handle, to]
    };
    let tightest =
        segment.curvature().into_iter().fold(0.0, |most: f64, curvature| most.max(curvature.abs()));
    let keeps_to_it = |part: Segment| {
        // The part is moved to the origin, where rounding errors are too small to look like curvature.
        let part = Segment { start: Point::origin(), heading: 0.0, reverse: false, ..part };
        if matches!(part.bend, Bend::Slide(_)) {
            return true;
        }
        let points @ [a, b, c, d] = cubic(&part);
        let bends = [cross(b - a, c - b), cross(c - b, d - c)].map(|it| 18.0 * it / part.length.powi(3));
        [0.25, 0.5, 0.75]
            .into_iter()
            .all(|at| (bezier(points, at) - part.pose_at(at).position).norm() <= TOLERANCE)
            && bends
                .iter()
                .zip(part.curvature())
                .all(|(own, exact)| (own - exact).abs() <= CURVATURE_TOLERANCE * tightest)
    };
    let parts = |count: u32| {
        (0..count)
            .map(move |i| segment.part(f64::from(i) / f64::from(count), f64::from(i + 1) / f64::from(count)))
    };
    let mut count = 1;
    while count < MOST_SPANS && !parts(count).all(keeps_to_it) {
        count *= 2;
    }
    parts(count).map(|part| (part.length, cubic(&part))).collect()
}

fn bezier([a, b, c, d]: [Point; 4], at: f64) -> Point {
    let rest = 1.0 - at;
    a + (b - a) * (3.0 * rest * rest * at) + (c - a) * (3.0 * rest * at * at) + (d - a) * (at * at * at)
}
