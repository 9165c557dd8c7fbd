//! Convex shapes: the parts of a body, and of the floor that it sweeps.

use std::f64::consts::PI;

use wayfold_geom::{Bounds, Edge, Footprint, Point, Pose, direction};

/// All that is within `pad` of a convex polygon, a line or a point.
#[derive(Clone, Debug)]
pub(crate) struct Convex {
    /// Anticlockwise.
    corners: Vec<Point>,
    pad: f64,
    /// With the pad.
    pub bounds: Bounds,
}

impl Convex {
    /// The hull of some points, by Andrew's monotone chain. They are put on a fine lattice first, where it is exact: with
    /// rounding, the corners of a side that is nearly upright sort wrongly, and one of them is lost.
    pub fn around(points: impl IntoIterator<Item = Point>, pad: f64) -> Self {
        /// Lattice points in a metre.
        const FINE: f64 = (1 << 24) as f64;
        let mut points: Vec<_> =
            points.into_iter().map(|it| [it.x, it.y].map(|x| (x * FINE).round() as i64)).collect();
        points.sort_unstable();
        points.dedup();
        let turns_left = |a: [i64; 2], b: [i64; 2], c: [i64; 2]| {
            i128::from(b[0] - a[0]) * i128::from(c[1] - a[1])
                > i128::from(b[1] - a[1]) * i128::from(c[0] - a[0])
        };
        let half = |points: &mut dyn Iterator<Item = &[i64; 2]>| {
            let mut chain = Vec::new();
            for &point in points {
                while matches!(chain[..], [.., a, b] if !turns_left(a, b, point)) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            chain
        };
        if points.len() > 2 {
            points = [half(&mut points.iter()), half(&mut points.iter().rev())].concat();
        }
        let corners: Vec<Point> = points.into_iter().map(|it| it.map(|x| x as f64 / FINE).into()).collect();
        Self { bounds: Bounds::around(corners.iter().copied()).grown(pad), corners, pad }
    }

    /// The convex parts of a body, in its own axes. A concave one is cut across at each corner.
    pub fn parts_of(body: &Footprint) -> Vec<Self> {
        let hull = Self::around(body.corners().iter().copied(), body.radius());
        if hull.corners.len() == body.corners().len() {
            return vec![hull];
        }
        let mut cuts: Vec<_> = body.corners().iter().map(|corner| corner.x).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let slab = |&xs: &[f64; 2]| {
            let across = body.edges().filter(|it| it.bounds().min.x <= xs[0] && it.bounds().max.x >= xs[1]);
            let mut sides: Vec<_> =
                across.map(|it| xs.map(|x| it.at((x - it.from.x) / it.step().x))).collect();
            sides.sort_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)));
            Vec::from_iter(sides.chunks(2).map(|pair| Self::around(pair.concat(), 0.0)))
        };
        cuts.array_windows().flat_map(slab).collect()
    }

    /// The hull of this part of a body at all the poses, with `more` added to its pad.
    pub fn at(&self, poses: &[Pose], more: f64) -> Self {
        let placed = poses
            .iter()
            .map(Pose::axes)
            .flat_map(|axes| self.corners.iter().map(move |&it| axes.to_world(it)));
        Self::around(placed, self.pad + more)
    }

    /// The hull of them all.
    pub fn of_all(parts: &[Self]) -> Self {
        let pad = parts.iter().map(|part| part.pad).fold(0.0, f64::max);
        Self::around(parts.iter().flat_map(|part| part.corners.iter().copied()), pad)
    }

    /// A polygon with no pad that holds all that is within `room` of it.
    pub fn grown(&self, room: f64) -> Self {
        let reach = (self.pad + room) / libm::cos(PI / 8.0);
        let around = |&corner: &Point| {
            (0..8).map(move |i| corner + direction((f64::from(i) + 0.5) * PI / 4.0) * reach)
        };
        Self::around(self.corners.iter().flat_map(around), 0.0)
    }

    /// Points round it, with its pad, at most about `spacing` apart.
    pub fn outline(&self, spacing: f64) -> Vec<Point> {
        let along = |edge: Edge| {
            let count = (edge.length() / spacing).ceil().max(1.0) as u32;
            (0..count).map(move |i| edge.at(f64::from(i) / f64::from(count)))
        };
        let round = if self.pad > 0.0 { 32 } else { 1 };
        let padded =
            |point: Point| (0..round).map(move |i| point + direction(f64::from(i) * PI / 16.0) * self.pad);
        self.edges().flat_map(along).flat_map(padded).collect()
    }

    pub fn corners(&self) -> &[Point] {
        &self.corners
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        let next = self.corners[1..].iter().chain(&self.corners[..1]);
        self.corners.iter().zip(next).map(|(&from, &to)| Edge::new(from, to))
    }

    /// Whether the two come nearer than `gap`, which must be above 0.
    pub fn is_within(&self, other: &Self, gap: f64) -> bool {
        if !self.bounds.grown(gap).overlaps(&other.bounds) {
            return false;
        }
        let (reach, mut is_apart) =
            (gap + self.pad + other.pad, self.corners.len().max(other.corners.len()) < 3);
        for (own, far) in [(self, other), (other, self)] {
            for edge in own.edges() {
                let inmost = far.corners.iter().map(|&it| edge.side(it)).fold(f64::MIN, f64::max);
                if inmost < 0.0 && inmost * inmost >= reach * reach * edge.step().norm_squared() {
                    return false;
                }
                is_apart |= inmost < 0.0;
            }
        }
        !is_apart || self.edges().any(|a| other.edges().any(|b| a.is_within(&b, reach)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polygon(corners: &[[f64; 2]]) -> Footprint {
        Footprint::polygon(corners.iter().map(|&it| it.into())).unwrap()
    }

    #[test]
    fn no_corner_is_lost_from_a_side_that_is_upright_but_for_rounding() {
        let corners = [[0.0, 5.0], [1e-16, 0.0], [2e-16, 2.0], [1.0, 0.0], [1.0, 5.0]].map(Point::from);
        let hull = Convex::around(corners, 0.0);
        assert!(corners.iter().all(|&it| hull.is_within(&Convex::around([it], 0.0), 1e-6)));
    }

    #[test]
    fn corners_that_face_each_other_are_measured_along_the_diagonal() {
        let square = &Convex::parts_of(&polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]))[0];
        let other = square.at(&[Pose::new(1.3, 1.4, 0.0)], 0.0);
        assert!(square.is_within(&other, 0.501) && !square.is_within(&other, 0.499));
    }

    #[test]
    fn a_disc_fits_between_the_forks_but_not_on_them() {
        let outline = [
            [0.0, -1.0],
            [3.0, -1.0],
            [3.0, -0.6],
            [1.0, -0.6],
            [1.0, 0.6],
            [3.0, 0.6],
            [3.0, 1.0],
            [0.0, 1.0],
        ];
        let parts = Convex::parts_of(&polygon(&outline));
        let is_hit =
            |x, y| parts.iter().any(|it| it.is_within(&Convex::around([Point::new(x, y)], 0.1), 0.05));
        assert_eq!(
            [is_hit(2.0, 0.0), is_hit(2.0, 0.5), is_hit(0.5, 0.0), is_hit(3.2, 0.8)],
            [false, true, true, false]
        );
    }
}
