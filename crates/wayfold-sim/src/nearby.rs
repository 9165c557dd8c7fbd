//! The part of the fixed world that is near the robot, as discs and edges.

use crate::scene::Scene;
use wayfold_geom::{Bounds, Edge, Point};
use wayfold_map::{Field, LiveField, Obstacle};

/// How far the robot travels before the pieces are gathered again.
const SLACK: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub center: Point,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub struct NearbyWorld {
    pub discs: Vec<Disc>,
    pub edges: Vec<Edge>,
    /// Of keep-outs, which give no echo.
    pub painted: Vec<Edge>,
    horizon: f64,
    anchor: Option<Point>,
}

impl NearbyWorld {
    /// It holds all that is within `horizon` of the place that it last followed.
    pub fn new(horizon: f64) -> Self {
        Self { discs: Vec::new(), edges: Vec::new(), painted: Vec::new(), horizon, anchor: None }
    }

    pub fn follow(&mut self, scene: &Scene, place: Point) {
        if self.anchor.is_some_and(|anchor| (place - anchor).norm() <= SLACK) {
            return;
        }
        let reach = self.horizon + SLACK;
        self.anchor = Some(place);
        self.discs.clear();
        self.edges.clear();
        let is_near = |edge: &Edge| edge.is_near(place, reach);
        for obstacle in &scene.obstacles {
            match *obstacle {
                Obstacle::Disc { center, radius } if (center - place).norm() < reach + radius => {
                    self.discs.push(Disc { center, radius });
                }
                _ => self.edges.extend(edges(obstacle).filter(is_near)),
            }
        }
        let (keepouts, solid) = (scene.keepouts.as_deref(), solid_map(scene));
        self.edges.extend(solid.iter().flat_map(|map| walls(map, place, reach)).filter(is_near));
        self.painted = keepouts.iter().flat_map(|keepouts| walls(&keepouts.area, place, reach)).collect();
    }
}

/// The map without its keep-outs.
pub fn solid_map(scene: &Scene) -> Option<&Field> {
    scene.keepouts.as_deref().map(|keepouts| &keepouts.rest).or(scene.map.as_deref().map(LiveField::field))
}

/// The sides of a polygon or the stretches of a line. A disc has none.
pub fn edges(obstacle: &Obstacle) -> impl Iterator<Item = Edge> {
    let (first, holes, is_closed) = match obstacle {
        Obstacle::Polygon(polygon) => (&polygon.outline[..], &polygon.holes[..], true),
        Obstacle::Line(points) => (&points[..], &[][..], points.len() == 1),
        Obstacle::Disc { .. } => (&[][..], &[][..], false),
    };
    [first].into_iter().chain(holes.iter().map(Vec::as_slice)).flat_map(move |run| {
        let next = run.iter().skip(1).chain(run.first().filter(|_| is_closed));
        run.iter().zip(next).map(|(&from, &to)| Edge::new(from, to))
    })
}

fn walls(map: &Field, place: Point, reach: f64) -> impl Iterator<Item = Edge> {
    let frame = map.frame();
    let area = Bounds::around([frame.to_field(place)]).grown(reach / frame.scale());
    map.walls().in_box(area).map(|(_, wall)| Edge::new(frame.to_world(wall.from), frame.to_world(wall.to)))
}
