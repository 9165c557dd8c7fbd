//! The world as seen along one beam.

use wayfold_geom::{Edge, Point, Pose, Vector, cross, direction};

use crate::crowd::Shape;
use crate::nearby::{Disc, NearbyWorld};

/// The world with a beam's start as its origin, and the beam's axis as x.
pub(super) struct FromBeam<'a> {
    origin: Point,
    axis: Vector,
    world: &'a NearbyWorld,
    movers: &'a [Shape],
}

impl<'a> FromBeam<'a> {
    pub fn new(beam: Pose, world: &'a NearbyWorld, movers: &'a [Shape]) -> Self {
        Self { origin: beam.position, axis: direction(beam.heading), world, movers }
    }

    fn place(&self, point: Point) -> Point {
        let offset = point - self.origin;
        Point::new(self.axis.dot(&offset), cross(self.axis, offset))
    }

    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        let moving = self
            .movers
            .iter()
            .filter_map(|shape| if let Shape::Disc(disc) = shape { Some(disc) } else { None });
        self.world.discs.iter().chain(moving).map(|disc| Disc { center: self.place(disc.center), ..*disc })
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let moving = self
            .movers
            .iter()
            .flat_map(|shape| if let Shape::Polygon(sides) = shape { &sides[..] } else { &[] });
        self.world
            .edges
            .iter()
            .chain(moving)
            .map(|edge| Edge::new(self.place(edge.from), self.place(edge.to)))
    }
}

/// How far along a unit `ray` from the origin a disc begins. The origin is outside it.
#[inline]
pub(super) fn hit(ray: Vector, disc: Disc) -> f64 {
    let (along, across) = (ray.dot(&disc.center.coords), cross(ray, disc.center.coords));
    let half_chord_squared = disc.radius * disc.radius - across * across;
    if along > 0.0 && half_chord_squared >= 0.0 { along - half_chord_squared.sqrt() } else { f64::INFINITY }
}
