//! Common tangents and arcs: from the corners that a taut route touches to its segments.

use wayfold_geom::{Pass, Point, Route, Segment, Side, Vector, cross, heading, left_of};
use wayfold_map::Field;

use crate::inflated::TOUCH;

/// A turn below this many radians is rounding, not a bend, unless the lines are so long that leaving it out would cut
/// the corner.
const STRAIGHT: f64 = 1e-10;

/// An arc of fewer radians than this is not drawn, since rounding may have turned it round.
pub(crate) const SLIGHT: f64 = 1e-6;

/// A corner that a route touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub corner: u32,
    /// Unit vectors from the corner to a disc's center, as it arrives and as it leaves. A point needs neither.
    pub enter: Vector,
    pub leave: Vector,
}

impl Contact {
    /// For a robot that goes the other way.
    pub fn reversed(self) -> Self {
        Self { enter: self.leave, leave: self.enter, ..self }
    }
}

/// A line that touches two circles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tangent {
    pub direction: Vector,
    pub length: f64,
}

impl Tangent {
    /// Between circles whose centers are `step` apart. `shift` is how much further to the left of the line the
    /// second center lies than the first. Circles that overlap by rounding count as touching.
    #[inline]
    pub fn new(step: Vector, shift: f64) -> Self {
        let apart = step.norm_squared();
        let squared = apart - shift * shift;
        if squared <= 0.0 {
            return Self { direction: left_of(step) * (-shift.signum() / apart.sqrt()), length: 0.0 };
        }
        let length = squared.sqrt();
        Self { direction: (step * length - left_of(step) * shift) * (1.0 / apart), length }
    }
}

/// The unit vector from a corner on `side` to a robot that passes it in `direction`.
#[inline]
pub(crate) fn normal(direction: Vector, side: Side) -> Vector {
    left_of(direction) * -side.sign()
}

/// The angle from one vector to another, positive to the left.
#[inline]
pub(crate) fn turn(from: Vector, to: Vector) -> f64 {
    heading(Vector::new(from.dot(&to), cross(from, to)))
}

/// The route, in the world, that runs from `from` round the contacts to `to`. The inputs are in the field's units.
pub(crate) fn route(field: &Field, radius: f64, from: Point, contacts: &[Contact], to: Point) -> Route {
    let segments = Vec::with_capacity(contacts.len() * (1 + usize::from(radius > 0.0)) + 1);
    let route = Route::new(segments, Vec::with_capacity(contacts.len()));
    let mut pen = Pen { field, at: from, onward: Vector::zeros(), route };
    for (i, contact) in contacts.iter().enumerate() {
        let next = contacts.get(i + 1).map_or(to, |next| field.walls().corner(next.corner));
        if radius == 0.0 {
            pen.bend(contact.corner, next);
        } else {
            pen.wrap(contact, radius);
        }
    }
    let is_all_of_it = pen.route.segments.is_empty();
    pen.line_to(to, if is_all_of_it { 0.0 } else { 2.0 * TOUCH });
    pen.route
}

struct Pen<'a> {
    field: &'a Field,
    at: Point,
    /// The way that the last segment ends, at any length.
    onward: Vector,
    route: Route,
}

impl Pen<'_> {
    #[inline]
    fn bend(&mut self, corner: u32, next: Point) {
        let place = self.field.walls().corner(corner);
        let (before, after) = (place - self.at, next - place);
        let sine = cross(before, after);
        if sine.abs() > STRAIGHT * before.dot(&after).abs()
            || sine.abs() > TOUCH * (next - self.at).abs().sum()
        {
            self.line_to(place, 2.0 * TOUCH);
            // The next line must leave from the corner even if this one was left out, or it would cut into a thin wall.
            self.at = place;
            self.pass(corner, sine);
        }
    }

    fn wrap(&mut self, contact: &Contact, radius: f64) {
        let angle = turn(contact.enter, contact.leave);
        let center = self.field.walls().corner(contact.corner);
        let (start, direction) = (center + contact.enter * radius, left_of(contact.enter) * angle.signum());
        if angle.abs() < SLIGHT {
            // Only a long line would cut the corner if it went straight on.
            return self.line_to(center + contact.leave * radius, TOUCH / 4.0 / angle.abs());
        }
        // Where lengths tie within rounding, a route may step very slightly backwards along an arc. Only such a tiny
        // arc is left out, since leaving out a longer one would draw an unchecked line.
        let is_tiny = angle.abs() < 0.01 || angle.abs() * radius < 1e-4;
        let step = start - self.at;
        let arriving = if step.norm_squared() > 4.0 * TOUCH * TOUCH { step } else { self.onward };
        if is_tiny && arriving.dot(&direction) < 0.0 {
            return;
        }
        self.line_to(start, 2.0 * TOUCH);
        let frame = self.field.frame();
        let radius_in_world = radius * frame.scale();
        self.route.segments.push(Segment::arc(
            frame.to_world(start),
            heading(frame.turn_to_world(direction)),
            angle.abs() * radius_in_world,
            angle.signum() / radius_in_world,
        ));
        self.at = center + contact.leave * radius;
        self.onward = left_of(contact.leave) * angle.signum();
        self.pass(contact.corner, angle);
    }

    /// Draws a line unless it is no longer than `least`, when its heading would be noise.
    #[inline]
    fn line_to(&mut self, to: Point, least: f64) {
        let (frame, step) = (self.field.frame(), to - self.at);
        let length = step.norm_squared().sqrt();
        if length > least {
            let heading = heading(frame.turn_to_world(step));
            self.route.segments.push(Segment::line(frame.to_world(self.at), heading, length * frame.scale()));
            (self.at, self.onward) = (to, step);
        }
    }

    #[inline]
    fn pass(&mut self, corner: u32, turn: f64) {
        let walls = self.field.walls();
        let (obstacle, side) = (walls.outline_of(corner), if turn > 0.0 { Side::Left } else { Side::Right });
        if self.route.passes.last().is_none_or(|last| (last.obstacle, last.side) != (obstacle, side)) {
            self.route.passes.push(Pass {
                obstacle,
                side,
                at: self.field.frame().to_world(walls.corner(corner)),
            });
        }
    }
}
