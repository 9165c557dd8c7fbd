//! Ground truth, which only a simulation has: which things were near the robot, and which touched it.

use std::f64::consts::FRAC_PI_4;

use wayfold_geom::{Bounds, Edge, Footprint, Point, Pose, heading};
use wayfold_map::{Field, Mover, Obstacle};
use wayfold_sim::{FARTHEST_CLEARANCE, Step, Touch};

use super::trip::{Trip, sensor_range};
use crate::draw::Marker;
use crate::draw::replay::Event;
use crate::drive::wording::{Hindrance, STILL};
use crate::words::{fixed, mover_name};

/// Something near the robot.
pub struct Neighbour {
    name: String,
    /// A round mover's middle, or the nearest point of anything else.
    pub at: Point,
    /// From the body.
    gap: f64,
}

impl Neighbour {
    pub fn in_words(&self, pose: Pose, body: &Footprint) -> String {
        format!("{}, {} m {}", self.name, fixed(self.gap, 2), side(pose, body, self.at))
    }
}

pub struct Truth<'a>(pub Trip<'a>);

impl Truth<'_> {
    /// The things near the robot that may have caused a stop, the nearest first.
    pub fn suspects(&self, step: &Step, hindrances: &[Hindrance]) -> Vec<Neighbour> {
        /// In metres. Something fixed that is farther off stops no robot.
        const NEAR: f64 = 1.5;
        let mover = self.nearest_mover(step).filter(|_| hindrances.iter().any(|it| it.may_be_mover));
        let solid = self.nearest_fixed(step.pose);
        let solid = solid.filter(|near| near.gap < NEAR && hindrances.iter().any(|it| it.may_be_fixed));
        let mut near: Vec<_> = mover.into_iter().chain(solid).collect();
        near.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        near
    }

    /// The touches, the narrowest place and the nearest that a mover came.
    pub fn events(&self, touches: &[Touch]) -> Vec<Event> {
        let steps = self.0.steps;
        let closest = self.closest_mover(steps).filter(|_| touches.is_empty());
        touches.iter().map(|touch| self.touch(touch)).chain(closest).chain(self.narrowest(steps)).collect()
    }

    fn nearest_mover(&self, step: &Step) -> Option<Neighbour> {
        let gaps = self.0.movers.iter().enumerate().filter_map(|(index, mover)| {
            let (at, gap) = self.gap_to_mover(mover, step.pose, step.time)?;
            (gap < FARTHEST_CLEARANCE).then_some((index, at, gap))
        });
        let (index, at, gap) = gaps.min_by(|a, b| a.2.total_cmp(&b.2))?;
        Some(Neighbour { name: mover_name(index), at, gap: gap.max(0.0) })
    }

    fn nearest_fixed(&self, pose: Pose) -> Option<Neighbour> {
        let (scene, body) = (&self.0.source.scene, self.body());
        let area = Bounds::around([pose.position]).grown(body.reach() + FARTHEST_CLEARANCE);
        let (mut least, mut nearest) = (FARTHEST_CLEARANCE, None);
        let mut offer = |name: &'static str, edge: Edge, radius: f64| {
            let (point, gap) = nearest_on(body, pose, edge);
            if gap - radius < least {
                let inwards = (point - pose.position).try_normalize(0.0).unwrap_or_default() * radius;
                (least, nearest) = (gap - radius, Some((name, point - inwards)));
            }
        };
        let mut offer_field =
            |name, field: &Field| walls(field, area).for_each(|wall| offer(name, wall, 0.0));
        match (&scene.keepouts, &scene.map) {
            (Some(keepouts), _) => {
                offer_field("an obstacle on the map", &keepouts.rest);
                offer_field("a keep-out", &keepouts.area);
            }
            (None, Some(map)) => offer_field("an obstacle on the map", map),
            (None, None) => {}
        }
        let name = if scene.map.is_some() { "an unmapped obstacle" } else { "an obstacle" };
        for obstacle in &scene.obstacles {
            let mut offer_line = |points: &[Point], is_closed: bool| {
                let ends =
                    points.iter().skip(1).chain(if is_closed { points.first() } else { points.last() });
                points.iter().zip(ends).for_each(|(&from, &to)| offer(name, Edge::new(from, to), 0.0));
            };
            match obstacle {
                Obstacle::Polygon(it) => {
                    it.holes.iter().chain([&it.outline]).for_each(|ring| offer_line(ring, true))
                }
                Obstacle::Line(points) => offer_line(points, false),
                Obstacle::Disc { center, radius } => offer(name, Edge::new(*center, *center), *radius),
            }
        }
        nearest.map(|(name, at)| Neighbour { name: name.to_owned(), at, gap: least.max(0.0) })
    }

    /// The mover that has been at a place in the seconds before `time`, and may have been taken for something fixed.
    pub fn mover_lately_at(&self, place: Point, time: f64) -> Option<String> {
        /// In metres. It allows for the sensor's noise, and for a mover's travel between our samples, which are 0.1 s
        /// apart.
        const SLACK: f64 = 0.15;
        let has_been_there = |mover: &Mover| {
            let mut centers = (0..30).filter_map(|tenths| mover.center_at(time - f64::from(tenths) / 10.0));
            centers.any(|center| (center - place).norm() < mover.radius() + SLACK)
        };
        self.0.movers.iter().position(has_been_there).map(mover_name)
    }

    /// The first place on a route, within the sensor's range, that a mover in range has on its path.
    pub fn first_crossing(&self, route: &[Point], step: &Step) -> Option<(String, Point)> {
        let scene = &self.0.source.scene;
        let is_in_range = |point: Point| (point - step.pose.position).norm() < sensor_range(&scene.rig);
        let half_width = scene.rig.robot().footprint.bounds().size().y / 2.0 + scene.rig.margin();
        let movers = self
            .0
            .movers
            .iter()
            .enumerate()
            .filter(|(_, it)| it.center_at(step.time).is_some_and(is_in_range));
        let paths: Vec<_> = movers.map(|(index, it)| (index, it.path(), it.radius() + half_width)).collect();
        route.iter().filter(|&&point| is_in_range(point)).find_map(|&point| {
            let crossing =
                paths.iter().find(|(_, path, room)| edges(path).any(|edge| edge.is_near(point, *room)));
            crossing.map(|&(index, ..)| (mover_name(index), point))
        })
    }

    /// Where a mover came nearest to the body, if nothing fixed came nearer.
    fn closest_mover(&self, steps: &[Step]) -> Option<Event> {
        let (index, step) =
            steps.iter().enumerate().min_by(|a, b| a.1.clearance.total_cmp(&b.1.clearance))?;
        let mover = self.nearest_mover(step).filter(|it| it.gap > 0.0 && it.gap <= step.clearance + 1e-9)?;
        let text = format!(
            "{:.2} s: the least clearance. Nearest: {}",
            step.time,
            mover.in_words(step.pose, self.body())
        );
        Some(Event { causes: vec![mover.at], ..Event::new(Marker::Closest, index, step.pose.position, text) })
    }

    /// Where the body came nearest to anything fixed.
    fn narrowest(&self, steps: &[Step]) -> Option<Event> {
        let mut order: Vec<_> = (0..steps.len()).collect();
        order.sort_by(|&a, &b| steps[a].clearance.total_cmp(&steps[b].clearance));
        let mut best = None::<(usize, Neighbour)>;
        for index in order {
            // A step's clearance counts movers too, so nothing fixed is nearer than that.
            let least = best.as_ref().map_or(FARTHEST_CLEARANCE, |(_, it)| it.gap);
            if steps[index].clearance >= least - 1e-9 {
                break;
            }
            best = self
                .nearest_fixed(steps[index].pose)
                .filter(|it| it.gap < least)
                .map(|it| (index, it))
                .or(best);
        }
        let (index, nearest) = best?;
        let Step { time, pose, .. } = steps[index];
        let text =
            format!("{time:.2} s: the narrowest place. Nearest: {}", nearest.in_words(pose, self.body()));
        Some(Event { causes: vec![nearest.at], ..Event::new(Marker::Narrowest, index, pose.position, text) })
    }

    /// A touch that begins between two steps is shown at the later.
    fn touch(&self, touch: &Touch) -> Event {
        let steps = self.0.steps;
        let [first, last] =
            [touch.from, touch.to].map(|time| steps.partition_point(|it| it.time < time - 1e-9));
        let step = &steps[first];
        let robot = match step.twist {
            twist if twist.speed.abs() >= STILL => format!("moves at {} m/s", fixed(twist.speed, 2)),
            twist if twist.turn_rate.abs() >= STILL => "turns on the spot".to_owned(),
            _ => "stands".to_owned(),
        };
        let (name, side) = (mover_name(touch.mover), side(step.pose, self.body(), touch.at));
        let text = format!("{:.2} s: touched by {name} {side}, while the robot {robot}", step.time);
        Event {
            marker: Marker::Touch,
            steps: first..=last,
            at: step.pose.position,
            text,
            causes: vec![touch.at],
        }
    }

    fn gap_to_mover(&self, mover: &Mover, pose: Pose, time: f64) -> Option<(Point, f64)> {
        let Some(outline) = mover.footprint() else {
            let (center, limit) = (mover.center_at(time)?, FARTHEST_CLEARANCE + mover.radius());
            return Some((center, self.body().clearance(pose.to_body(center), limit + 1.0) - mover.radius()));
        };
        let placed = mover.pose_at(time)?.axes();
        let sides =
            outline.edges().map(|side| Edge::new(placed.to_world(side.from), placed.to_world(side.to)));
        let (at, gap) =
            sides.map(|side| nearest_on(self.body(), pose, side)).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((at, if outline.depth(placed.to_body(pose.position)) > 0.0 { 0.0 } else { gap }))
    }

    fn body(&self) -> &Footprint {
        &self.0.source.scene.rig.robot().footprint
    }
}

/// The point of an edge that is nearest to a body at `pose`, and how far outside the body that is.
fn nearest_on(body: &Footprint, pose: Pose, edge: Edge) -> (Point, f64) {
    let in_body = Edge::new(pose.to_body(edge.from), pose.to_body(edge.to));
    let points =
        body.corners().iter().map(|&corner| in_body.nearest(corner)).chain([in_body.from, in_body.to]);
    let gaps = points.map(|point| (point, body.clearance(point, f64::INFINITY)));
    let (point, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).expect("an edge has ends");
    (pose.to_world(point), gap)
}

pub fn edges(line: &[Point]) -> impl Iterator<Item = Edge> {
    line.array_windows().map(|&[from, to]| Edge::new(from, to))
}

fn walls(field: &Field, area: Bounds) -> impl Iterator<Item = Edge> {
    let frame = field.frame();
    let walls = field.walls().in_box(Bounds::around(area.corners().map(|corner| frame.to_field(corner))));
    walls.map(|(_, wall)| Edge::new(frame.to_world(wall.from), frame.to_world(wall.to)))
}

/// Which side of the body a place is on.
fn side(pose: Pose, body: &Footprint, place: Point) -> &'static str {
    let bounds = body.bounds().grown(1e-6);
    let bearing = heading((pose.to_body(place) - bounds.center()).component_div(&bounds.size()));
    match bearing.abs() / FRAC_PI_4 {
        ..1.0 => "in front",
        3.0.. => "behind",
        _ if bearing > 0.0 => "on the left",
        _ => "on the right",
    }
}
