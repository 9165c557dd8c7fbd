//! An indoor plan in GeoJSON, whose properties say which features are floor, room, wall or door.

mod roles;

use std::collections::BTreeSet;

use wayfold_geom::{Bounds, Edge, Point, cross, left_of};
use wayfold_map::{Field, FieldBuilder, Obstacle, Polygon};

use crate::error::{ParseError, quoted};
use crate::{Indoor, Role};
pub(super) use roles::as_area;
use roles::{Properties, check_level, levels_of, role, text};

/// In metres, for a door that is a point with no `width`.
const DOOR_WIDTH: f64 = 0.9;
const WIDEST_DOOR: f64 = 20.0;

/// In metres. Floors that are meant to touch are joined across a crack of twice this width.
const CRACK: f64 = 1e-3;

/// `features` has each one's properties, and its shapes on the plane.
pub(super) fn field<'a>(
    features: impl Iterator<Item = (&'a Properties, &'a [Obstacle])>,
    indoor: &Indoor,
) -> Result<FieldBuilder, ParseError> {
    let (mut floor, mut walls, mut doors, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut levels = BTreeSet::new();
    for (number, (properties, shapes)) in (1..).zip(features) {
        let own = levels_of(properties);
        let is_on_level = own.is_empty() || indoor.level.as_ref().is_none_or(|level| own.contains(level));
        levels.extend(own);
        for shape in shapes.iter().filter(|_| is_on_level) {
            match (role(properties, shape, indoor), as_area(shape)) {
                (Role::Door, _) => {
                    doors.push(door(shape, properties).map_err(|it| it.at(format_args!("feature {number}")))?)
                }
                (Role::Floor, Some(area)) => floor.push(area),
                (Role::Room, Some(area)) => {
                    walls.extend(rings(&area).map(Obstacle::Line));
                    floor.push(area);
                }
                // A floor or a room that is only a point is its label.
                (Role::Ignored | Role::Floor | Role::Room, _) => {}
                (Role::Wall, _) => walls.push(shape.clone()),
                (Role::Obstacle, _) => others.push(shape.clone()),
            }
        }
    }
    check_level(indoor.level.as_ref(), &levels)?;
    if floor.is_empty() && walls.is_empty() {
        return Err(ParseError::new(
            "no feature is a floor, a room or a wall; give rules for the file's own properties",
        ));
    }
    for wall in walls {
        others.extend(with_openings(wall, &doors)?);
    }
    let parts = Field::builder().obstacles(others);
    let seams: Vec<_> = floor.iter().flat_map(rings).flat_map(|ring| strips(&ring, CRACK)).collect();
    let thresholds = doors.iter().map(Door::polygon);
    Ok(if floor.is_empty() {
        parts
    } else {
        parts.boundary(floor.into_iter().chain(seams).chain(thresholds))
    })
}

/// Each ends where it begins.
fn rings(area: &Polygon) -> impl Iterator<Item = Vec<Point>> {
    area.holes.iter().chain([&area.outline]).map(|ring| ring.iter().chain(ring.first()).copied().collect())
}

/// A rectangle along each edge of a line, which reaches `half` beyond it on all sides.
pub(super) fn strips(line: &[Point], half: f64) -> Vec<Polygon> {
    let strip = |&[from, to]: &[Point; 2]| {
        let along = (to - from).try_normalize(0.0)? * half;
        let (from, to, across) = (from - along, to + along, left_of(along));
        Some(Polygon::new([from - across, to - across, to + across, from + across]))
    };
    line.array_windows().filter_map(strip).collect()
}

/// A round opening in the walls.
struct Door {
    center: Point,
    radius: f64,
}

fn door(shape: &Obstacle, properties: &Properties) -> Result<Door, ParseError> {
    let places = match shape {
        Obstacle::Polygon(polygon) => &polygon.outline[..],
        Obstacle::Line(places) => places,
        Obstacle::Disc { center, .. } => std::slice::from_ref(center),
    };
    let drawn = match (shape, places) {
        (Obstacle::Line(_), [first, .., last]) if first != last => (last - first).norm(),
        _ => places.array_windows().map(|[a, b]| (b - a).norm()).fold(0.0, f64::max),
    };
    let stated = || {
        text(properties, "width")
            .map_or(Ok(DOOR_WIDTH), |it| it.trim_end_matches(['m', ' ']).parse().map_err(|_| it))
    };
    match if drawn > 0.0 { Ok(drawn) } else { stated() } {
        Ok(width) if width > 0.0 && width <= WIDEST_DOOR => {
            Ok(Door { center: Bounds::around(places.iter().copied()).center(), radius: width / 2.0 })
        }
        wrong => {
            let width = wrong.map_or_else(|text| quoted(&text), |width| width.to_string());
            Err(ParseError::new(format!(
                "the door's width is {width}; it must be from 0 to {WIDEST_DOOR} metres"
            )))
        }
    }
}

impl Door {
    fn polygon(&self) -> Polygon {
        Polygon::new((0..32).map(|i| {
            self.center + wayfold_geom::direction(f64::from(i) * std::f64::consts::TAU / 32.0) * self.radius
        }))
    }

    /// What is left of a wall.
    fn cut(&self, wall: Edge) -> Vec<Edge> {
        let (length, to_center) = (wall.length(), self.center - wall.from);
        let (along, off) = (to_center.dot(&wall.step()) / length, cross(wall.step(), to_center) / length);
        if length == 0.0 || !wall.is_near(self.center, self.radius) {
            return vec![wall];
        }
        let half = (self.radius * self.radius - off * off).max(0.0).sqrt();
        let parts = [[0.0, (along - half) / length], [(along + half) / length, 1.0]];
        parts
            .into_iter()
            .filter(|[from, to]| from < to)
            .map(|[from, to]| Edge::new(wall.at(from), wall.at(to)))
            .collect()
    }
}

fn with_openings(wall: Obstacle, doors: &[Door]) -> Result<Vec<Obstacle>, ParseError> {
    let near = |places: &[Point]| {
        let area = Bounds::around(places.iter().copied());
        doors.iter().filter(|door| area.grown(door.radius).contains(door.center)).collect::<Vec<_>>()
    };
    match &wall {
        Obstacle::Line(line) if line.len() > 1 => {
            let edges = line.array_windows().map(|&[from, to]| Edge::new(from, to)).collect();
            let cut =
                |edges: Vec<Edge>, door: &Door| edges.into_iter().flat_map(|edge| door.cut(edge)).collect();
            Ok(near(line)
                .into_iter()
                .fold(edges, cut)
                .iter()
                .map(|it| Obstacle::Line(vec![it.from, it.to]))
                .collect())
        }
        Obstacle::Polygon(area) if !near(&area.outline).is_empty() => {
            // The free space of a field within the wall, with the doors for obstacles, is the wall without them.
            let openings = near(&area.outline).into_iter().map(|door| Obstacle::Polygon(door.polygon()));
            let rest = Field::builder().boundary([area.clone()]).obstacles(openings).build()?;
            let is_outer = |ring: &Vec<Point>| {
                ring.array_windows().map(|[a, b]| cross(a - ring[0], b - ring[0])).sum::<f64>() > 0.0
            };
            let (outer, holes): (Vec<_>, Vec<_>) = rest.outlines().partition(is_outer);
            let polygon = |outline: Vec<Point>| {
                let bounds = Bounds::around(outline.iter().copied());
                let holes =
                    holes.iter().filter(|hole| hole.iter().all(|&it| bounds.contains(it))).cloned().collect();
                Obstacle::Polygon(Polygon { outline, holes })
            };
            Ok(outer.into_iter().map(polygon).collect())
        }
        _ => Ok(vec![wall]),
    }
}
