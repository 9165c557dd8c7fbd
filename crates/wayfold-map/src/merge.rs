//! Unions and differences of areas. The only module that knows `i_overlay`.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use wayfold_geom::{Edge, Point};

use crate::lattice::STEPS;
use crate::obstacle::enclosing_ring;
use crate::outlines::{Outlines, area};
use crate::snap_round::added_corners;
use crate::{Frame, MapError, Obstacle, Polygon, SEAM, Walls, stroke, thin};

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

    /// What is within a polygon's outline and none of its holes.
    pub fn of_polygon(polygon: &Polygon, frame: &Frame) -> Self {
        let within =
            |ring: &[Point]| Self(vec![snap(ring.iter().map(|&point| frame.to_field(point)))]).merged();
        let area = within(&polygon.outline);
        if polygon.holes.is_empty() {
            return area;
        }
        area.without(&Self(polygon.holes.iter().flat_map(|hole| within(hole).0).collect()))
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn add_obstacle(&mut self, obstacle: &Obstacle, frame: &Frame) -> Result<(), MapError> {
        match obstacle {
            Obstacle::Polygon(polygon) => self.add_polygon(polygon, frame)?,
            Obstacle::Disc { center, radius } if *radius > SEAM => {
                self.add_ring(enclosing_ring(*center, *radius).map(|point| frame.to_field(point)));
            }
            Obstacle::Disc { center, .. } => self.add_line(&[*center], frame),
            Obstacle::Line(points) => self.add_line(points, frame),
        }
        Ok(())
    }

    fn add_polygon(&mut self, polygon: &Polygon, frame: &Frame) -> Result<(), MapError> {
        let edges: Vec<_> = thin::edges(polygon, frame).collect();
        if polygon.holes.is_empty() && thin::is_plain(&edges) {
            let corners = edges.iter().map(|edge| edge.from);
            self.0.push(if area(corners.clone()) > 0.0 { snap(corners) } else { snap(corners.rev()) });
            return Ok(());
        }
        let area = Self::of_polygon(polygon, frame);
        let walls = Walls::new(area.outlines())?;
        self.add(area);
        edges
            .into_iter()
            .filter(|&edge| !thin::is_backed(edge, &walls))
            .for_each(|edge| self.add_thin_wall(edge));
        Ok(())
    }

    fn add_line(&mut self, points: &[Point], frame: &Frame) {
        let points: Vec<_> = points.iter().map(|&point| frame.to_field(point)).collect();
        let ends = points.iter().enumerate().skip(usize::from(points.len() > 1));
        let edges: Vec<_> = ends.map(|(i, &to)| Edge::new(points[i.saturating_sub(1)], to)).collect();
        edges.chunk_by(stroke::can_join).for_each(|run| self.add_ring(stroke::ring(run)));
    }

    /// Adds a thin wall, in field coordinates.
    pub fn add_thin_wall(&mut self, edge: Edge) {
        self.add_ring(stroke::ring(&[edge]));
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
        let rings = snap_rounded(self.0.iter().chain(&other.0));
        let (subject, clip) = rings.split_at(self.0.len());
        let mut overlay = Overlay::from_subj_and_clip(subject, clip);
        drop(rings);
        // A sliver that touches a ring is then a ring of its own, and can be dropped.
        overlay.options.ogc = true;
        Self(overlay.overlay(rule, FillRule::NonZero).into_iter().flatten().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops the parts that are thinner than a seam, as rounding leaves between polygons that abut, with their holes.
    pub fn without_slivers(mut self, seam: f64) -> Result<Self, MapError> {
        let is_sliver =
            |ring: &mut Ring| (0.0..=perimeter(ring) * seam / 4.0).contains(&area(ring.iter().map(unsnap)));
        let slivers = Walls::new(Self(self.0.extract_if(.., is_sliver).collect()).outlines())?;
        // Rings share corners, but no part of an edge.
        let is_within = |ring: &Ring| {
            let middle = Edge::new(unsnap(&ring[0]), unsnap(&ring[1])).at(0.5);
            slivers.nearest(middle).is_some_and(|nearest| nearest.clearance > 0.0)
        };
        self.0.retain(|ring| !is_within(ring));
        Ok(self)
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

fn snap_rounded<'a>(rings: impl Iterator<Item = &'a Ring> + Clone) -> Vec<Ring> {
    let edges = rings.clone().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let edges: Vec<_> = edges.map(|(from, to)| [[from.x, from.y], [to.x, to.y]]).collect();
    let (mut added, mut edge) = (added_corners(&edges).into_iter().peekable(), 0);
    drop(edges);
    let bent = |ring: &Ring| {
        let mut corners = Vec::with_capacity(ring.len());
        for &corner in ring {
            corners.push(corner);
            while let Some((_, [x, y])) = added.next_if(|&(on, _)| on == edge) {
                corners.push(IntPoint::new(x, y));
            }
            edge += 1;
        }
        corners
    };
    rings.map(bent).collect()
}

fn perimeter(ring: &Ring) -> f64 {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    edges.map(|(from, to)| Edge::new(unsnap(from), unsnap(to)).length()).sum()
}

fn snap(points: impl IntoIterator<Item = Point>) -> Ring {
    let step = |value: f64| (value * STEPS).round() as i64;
    points.into_iter().map(|point| IntPoint::new(step(point.x), step(point.y))).collect()
}

fn unsnap(point: &IntPoint<i64>) -> Point {
    Point::new(point.x as f64 / STEPS, point.y as f64 / STEPS)
}
