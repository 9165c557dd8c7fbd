//! Whether to keep to a route after the field has changed.

use wayfold_geom::{Bounds, Edge, Point, Route, Segment, Vector, cross, direction, left_of};
use wayfold_map::SEAM;

use crate::inflated::{Inflated, TOUCH};
use crate::{PlanError, Planner};

/// A route that was planned clear may come this much nearer to a wall than the robot's radius, once it is drawn.
const GRAZE: f64 = 4.0 * TOUCH;

/// More than rounding, and less than half the thickness of a line.
const BESIDE: f64 = 1e-8;

/// What to do about the route that a robot is on.
#[derive(Clone, Debug, PartialEq)]
pub enum Replan {
    /// Go on: it is clear, and no other is clearly better.
    Keep,
    /// It is blocked. This one leads from the robot's place to the same goal.
    Blocked(Route),
    /// It is clear, but this one is shorter by more than was asked for.
    Better(Route),
}

impl Planner {
    /// Judges the rest of a route for this radius, from `travelled` metres along it. Another is better only if it is
    /// shorter by more than the share `gain`, such as 0.05, so that a robot does not dither between near equals.
    /// An error means that the route is blocked, and that no other was found.
    pub fn replan(&self, present: &Route, travelled: f64, gain: f64) -> Result<Replan, PlanError> {
        let rest = rest_of(present, travelled);
        let (Some(first), Some(last)) = (rest.first(), rest.last()) else { return Ok(Replan::Keep) };
        let (ends, length) =
            ([first.start, last.end()], rest.iter().map(|segment| segment.length).sum::<f64>());
        let route = self.route(ends[0], ends[1]);
        if !self.inflated.can_follow(&rest, ends) {
            return route.map(Replan::Blocked);
        }
        let least_gain = (gain.max(0.0) * length).max(SEAM * self.inflated.field.frame().scale());
        Ok(route
            .ok()
            .filter(|route| route.length() < length - least_gain)
            .map_or(Replan::Keep, Replan::Better))
    }
}

fn rest_of(route: &Route, mut travelled: f64) -> Vec<Segment> {
    let rest = route.segments.iter().filter_map(|segment| {
        let done = travelled.max(0.0) / segment.length;
        travelled -= segment.length;
        (done < 1.0).then(|| segment.part(done, 1.0))
    });
    rest.collect()
}

impl Inflated {
    fn can_follow(&self, segments: &[Segment], ends: [Point; 2]) -> bool {
        let frame = self.field.frame();
        let is_clear = |segment: &Segment| {
            let chord = Edge::new(frame.to_field(segment.start), frame.to_field(segment.end()));
            let is_free = self
                .walls
                .nearest(chord.from)
                .map_or(!self.field.is_bounded(), |near| near.clearance > -GRAZE);
            is_free
                && match segment.curvature()[0] * frame.scale() {
                    _ if self.is_point() => self.point_passes(chord, ends.map(|end| frame.to_field(end))),
                    0.0 => self.walls.is_clear(chord, self.radius - GRAZE),
                    curvature => {
                        let center =
                            chord.from + frame.turn_to_field(left_of(direction(segment.heading))) / curvature;
                        self.disc_rolls(center, [chord.from - center, chord.to - center], curvature.signum())
                    }
                }
        };
        // A long arc is halved, so that each part is less than half a turn.
        let halves = |segment: &Segment| [segment.part(0.0, 0.5), segment.part(0.5, 1.0)];
        segments.iter().all(|segment| {
            if segment.curvature()[0] == 0.0 {
                is_clear(segment)
            } else {
                halves(segment).iter().all(is_clear)
            }
        })
    }

    /// A point may graze walls, but at no place have them on both sides, other than at the route's `ends`.
    fn point_passes(&self, line: Edge, ends: [Point; 2]) -> bool {
        let Some(along) = line.step().try_normalize(GRAZE) else { return true };
        // For each wall that is touched: from where to where along the line, and whether it has the obstacle on the left.
        let mut touches = Vec::new();
        for (_, wall) in self.walls.along(line, GRAZE).filter(|(_, wall)| wall.is_within(&line, GRAZE)) {
            let [from, to] = [wall.from, wall.to]
                .map(|end| Vector::new(along.dot(&(end - line.from)), cross(along, end - line.from)));
            let at = match [from, to].map(|end| end.y.abs() < GRAZE) {
                [true, true] if wall.length() < 2.0 * GRAZE => continue,
                [true, true] => {
                    // The far side of a thin wall faces away from the line.
                    let offset = from.y.midpoint(to.y);
                    let is_left = if offset.abs() > BESIDE { offset > 0.0 } else { to.x < from.x };
                    touches.push((from.x.min(to.x), from.x.max(to.x), is_left));
                    continue;
                }
                [true, false] => from.x,
                [false, true] => to.x,
                [false, false] => from.x + (to.x - from.x) * from.y / (from.y - to.y),
            };
            if !ends.iter().any(|&end| (line.from + along * at - end).norm() < GRAZE) {
                touches.extend(
                    [from, to].iter().filter(|end| end.y.abs() >= GRAZE).map(|end| (at, at, end.y > 0.0)),
                );
            }
        }
        let side = |is_left: bool| touches.iter().filter(move |touch| touch.2 == is_left);
        let is_free = self.walls.nearest(line.at(0.5)).is_none_or(|near| near.clearance > -GRAZE);
        is_free
            && !side(true)
                .any(|left| side(false).any(|right| left.0 < right.1 + GRAZE && right.0 < left.1 + GRAZE))
    }

    /// Whether a disc keeps clear along the arc between two spokes, which turns the `way` of this sign.
    fn disc_rolls(&self, center: Point, [first, last]: [Vector; 2], way: f64) -> bool {
        let (reach, least) = (first.norm(), self.radius - GRAZE);
        self.walls.in_box(Bounds::around([center]).grown(reach + least)).all(|(_, wall)| {
            // The arc is nearest to a wall at one of its ends, towards one of the wall's, or square to the wall.
            let square = left_of(wall.step());
            let spokes = [wall.from - center, wall.to - center, square, -square].into_iter();
            let on_arc =
                spokes.filter(|&spoke| way * cross(first, spoke) > 0.0 && way * cross(spoke, last) > 0.0);
            let mut nearest = on_arc.map(|spoke| spoke.normalize() * reach).chain([first, last]);
            !wall.crosses(&Edge::new(center + first, center + last))
                && nearest.all(|spoke| !wall.is_near(center + spoke, least))
        })
    }
}
