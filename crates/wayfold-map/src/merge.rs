//! Unions and differences of areas. The only module that knows `i_overlay`.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use wayfold_geom::{Edge, Point, Vector, left_of};

use crate::obstacle::enclosing_ring;
use crate::outlines::{Outlines, area};
use crate::{Frame, Obstacle, Polygon, SEAM};

/// Lattice steps in a metre. A power of two, so that round coordinates stay exact.
const STEPS: f64 = (1u64 << 28) as f64;

/// Half the thickness given to a line: enough to survive the lattice, too little to spoil an exact fit.
const HAIR: f64 = 4.0 / STEPS;

type Ring = Vec<IntPoint<i64>>;

/// An area as rings on the lattice, each with the area on its left. Parts may overlap.
#[derive(Clone, Default)]
pub(crate) struct Area(Vec<Ring>);

impl Area {
    /// From rings, in field coordinates, that already have the area on their left.
    pub fn of_rings(rings: impl IntoIterator<Item = impl IntoIterator<Item = Point>>) -> Self {
        Self(rings.into_iter().map(snap).collect())
    }

    /// Adds a ring, in field coordinates, that already has the area on its left.
    pub fn add_ring(&mut self, ring: impl IntoIterator<Item = Point>) {
        self.0.push(snap(ring));
    }

    pub fn add_obstacle(&mut self, obstacle: &Obstacle, frame: &Frame) {
        match obstacle {
            Obstacle::Polygon(polygon) => {
                // Parts without width, such as a spike or a collapsed ring, still block.
                if self.add_polygon(polygon, frame) {
                    self.add_line(polygon.outline.iter().chain(polygon.outline.first()), frame);
                }
            }
            Obstacle::Disc { center, radius } if *radius > SEAM => {
                self.add_ring(
                    enclosing_ring(*center, *radius).into_iter().map(|point| frame.to_field(point)),
                );
            }
            Obstacle::Disc { center, .. } => self.add_line([center], frame),
            Obstacle::Line(points) => self.add_line(points, frame),
        }
    }

    /// Returns whether a part of the outline bounds no area.
    pub fn add_polygon(&mut self, polygon: &Polygon, frame: &Frame) -> bool {
        let ring = |points: &[Point]| Self(vec![snap(points.iter().map(|&point| frame.to_field(point)))]);
        let outline = ring(&polygon.outline);
        let mut area = outline.merged();
        let has_lost_edges = area.0.is_empty() || area.perimeter() < outline.perimeter() - SEAM;
        if !polygon.holes.is_empty() {
            area = area.without(&Self(polygon.holes.iter().flat_map(|hole| ring(hole).merged().0).collect()));
        }
        self.0.extend(area.0);
        has_lost_edges
    }

    fn add_line<'a>(&mut self, points: impl IntoIterator<Item = &'a Point>, frame: &Frame) {
        let points: Vec<_> = points.into_iter().map(|&point| frame.to_field(point)).collect();
        for (i, &to) in points.iter().enumerate().skip(usize::from(points.len() > 1)) {
            self.add_hair(Edge::new(points[i.saturating_sub(1)], to));
        }
    }

    /// Adds a thin wall, in field coordinates.
    pub fn add_hair(&mut self, Edge { from, to }: Edge) {
        let along = (to - from).try_normalize(0.0).unwrap_or(Vector::x()) * HAIR;
        let across = left_of(along);
        self.add_ring([
            from - along - across,
            to + along - across,
            to + along + across,
            from - along + across,
        ]);
    }

    pub fn merged(&self) -> Self {
        self.combine(&Self::default(), OverlayRule::Subject)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, OverlayRule::Difference)
    }

    pub fn within(&self, other: &Self) -> Self {
        self.combine(other, OverlayRule::Intersect)
    }

    fn combine(&self, other: &Self, rule: OverlayRule) -> Self {
        let mut overlay = Overlay::from_subj_and_clip(&self.0, &other.0);
        // A sliver that touches a ring is then a ring of its own, and can be dropped.
        overlay.options.ogc = true;
        Self(overlay.overlay(rule, FillRule::NonZero).into_iter().flatten().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn perimeter(&self) -> f64 {
        self.0.iter().map(perimeter).sum()
    }

    /// Drops the parts that are thinner than a seam, as rounding leaves between polygons that abut.
    pub fn without_slivers(mut self) -> Self {
        self.0.retain(|ring| {
            let area = area(ring.iter().map(unsnap));
            area < 0.0 || area > perimeter(ring) * SEAM / 4.0
        });
        self
    }

    /// The same rings, with the area on their right.
    pub fn reversed(mut self) -> Self {
        self.0.iter_mut().for_each(|ring| ring.reverse());
        self
    }

    pub fn outlines(&self) -> Outlines {
        self.0.iter().map(|ring| ring.iter().map(unsnap)).collect()
    }
}

fn perimeter(ring: &Ring) -> f64 {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    edges.map(|(from, to)| Edge::new(unsnap(from), unsnap(to)).length()).sum()
}

/// The point of the lattice that merging would move `point` to.
pub(crate) fn snapped(point: Point) -> Point {
    point.map(|value| (value * STEPS).round() / STEPS)
}

fn snap(points: impl IntoIterator<Item = Point>) -> Ring {
    let step = |value: f64| (value * STEPS).round() as i64;
    points.into_iter().map(|point| IntPoint::new(step(point.x), step(point.y))).collect()
}

fn unsnap(point: &IntPoint<i64>) -> Point {
    Point::new(point.x as f64 / STEPS, point.y as f64 / STEPS)
}
