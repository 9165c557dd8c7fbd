//! Pulls a rough route taut, which lists the corners that it passes and the side of each.
//!
//! The free end of a string is led along the rough route. Along one line of it the string's last stretch turns
//! steadily one way: it catches on corners on that side, and comes off corners on the other. The string never
//! passes through an obstacle, so it is clear at the end.

use wayfold_geom::{Bounds, Edge, Point, Side, Vector, cross};

use crate::inflated::{Arc, Inflated, TOUCH};
use crate::taut::{Contact, Tangent, normal, turn};

/// A corner that rounding has put this far past the string, or that share of its distance if it is far along,
/// still catches it.
const ON_STRING: f64 = 1e-10;

/// A corner that the string is wound round.
#[derive(Clone, Copy)]
struct Peg {
    corner: u32,
    side: Side,
    /// The direction in which the string comes to it.
    arrival: Vector,
}

struct TautString<'a> {
    inflated: &'a Inflated,
    /// A little less than the rough route's clearance, so that the free end never touches an inflated obstacle.
    radius: f64,
    start: Point,
    pegs: Vec<Peg>,
    /// Of the last stretch.
    direction: Vector,
}

pub(crate) fn tighten(inflated: &Inflated, rough: &[Point]) -> Vec<Contact> {
    let &[start, second, ..] = rough else { return Vec::new() };
    let radius = (inflated.radius - TOUCH).max(0.0);
    let mut string =
        TautString { inflated, radius, start, pegs: Vec::new(), direction: (second - start).normalize() };
    for &[from, to] in rough[1..].array_windows() {
        string.lead(Edge::new(from, to));
    }
    let departures = string.pegs.iter().skip(1).map(|peg| peg.arrival).chain([string.direction]);
    let contact = |(peg, departure): (&Peg, Vector)| Contact {
        corner: peg.corner,
        enter: normal(peg.arrival, peg.side),
        leave: normal(departure, peg.side),
    };
    string.pegs.iter().zip(departures).map(contact).collect()
}

impl TautString<'_> {
    /// Where the last stretch turns about, and how far to the left of the stretch that is.
    fn pivot(&self) -> (Point, f64) {
        let on_peg = |peg: &Peg| (self.inflated.walls.corner(peg.corner), peg.side.sign() * self.radius);
        self.pegs.last().map_or((self.start, 0.0), on_peg)
    }

    fn lead(&mut self, line: Edge) {
        let side = if cross(self.direction, line.step()) > 0.0 { Side::Left } else { Side::Right };
        loop {
            let (pivot, offset) = self.pivot();
            let last = Tangent::new(line.to - pivot, -offset).direction;
            let angle_to = |direction| side.sign() * turn(self.direction, direction);
            let whole = angle_to(last);
            let release =
                self.pegs.last().filter(|peg| peg.side != side).map(|peg| (angle_to(peg.arrival), *peg));
            let release = release.filter(|&(angle, _)| angle < whole);
            if let Some(peg) = self.first_catch(line, side, release.map_or(whole, |(angle, _)| angle)) {
                self.pegs.push(peg);
                self.direction = peg.arrival;
            } else if let Some((_, peg)) = release {
                self.pegs.pop();
                self.direction = peg.arrival;
            } else {
                self.direction = last;
                return;
            }
        }
    }

    /// The first corner that the string meets as it turns to `side` by less than `limit`.
    fn first_catch(&self, line: Edge, side: Side, mut limit: f64) -> Option<Peg> {
        let (walls, (pivot, offset)) = (&*self.inflated.walls, self.pivot());
        let mut best = None;
        for (corner, wall) in
            walls.matching(near_triangle([pivot, line.from, line.to], 2.0 * self.radius + TOUCH))
        {
            if wall.from == pivot {
                continue;
            }
            let tangent = Tangent::new(wall.from - pivot, side.sign() * self.radius - offset);
            let normal = normal(tangent.direction, side);
            let is_beyond_line = side.sign() * line.side(wall.from + normal * self.radius) <= 0.0;
            if is_beyond_line || !Arc::of_corner(walls, corner, self.inflated.radius).contains(normal) {
                continue;
            }
            let angle = side.sign() * turn(self.direction, tangent.direction);
            let least = -ON_STRING / (wall.from - pivot).norm().min(10.0);
            if (least..limit).contains(&angle) {
                (limit, best) = (angle, Some(Peg { corner, side, arrival: tangent.direction }));
            }
        }
        best
    }
}

/// A test that passes every box within `margin` of a triangle.
fn near_triangle([a, b, c]: [Point; 3], margin: f64) -> impl Fn(&Bounds) -> bool + Copy {
    let area = Bounds::around([a, b, c]).grown(margin);
    let [b, c] = if Edge::new(a, b).side(c) < 0.0 { [c, b] } else { [b, c] };
    let sides =
        [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)].map(|edge| (edge, margin * edge.length()));
    move |bounds| {
        let half = bounds.size() / 2.0;
        let reaches = |(edge, margin): &(Edge, f64)| {
            let thickness = (edge.step().x * half.y).abs() + (edge.step().y * half.x).abs();
            edge.side(bounds.center()) + thickness + margin >= 0.0
        };
        bounds.overlaps(&area) && sides.iter().all(reaches)
    }
}
