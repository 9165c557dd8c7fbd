//! The pieces of floor that vehicles hold, and which of them exclude each other.

use grid_planner::check::MARGIN_SLACK;
use grid_planner::{Movement, Point, Pose, Robot, Segment};
use rustc_hash::FxHashMap;

use super::convex::Convex;

/// In metres: the most that a swept area is padded for the curves between its poses.
const STRAY: f64 = 0.01;

/// The side of the index's cells, in metres.
const CELL: f64 = 3.0;

/// A vehicle's outline, in convex parts.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    parts: Vec<Convex>,
    pub reach: f64,
    pub margin: f64,
}

/// The floor that a body covers as it stands or moves.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    parts: Vec<Convex>,
    pub hull: Convex,
    pub margin: f64,
}

impl Body {
    pub fn of(robot: &Robot) -> Self {
        Self {
            parts: Convex::parts_of(&robot.footprint),
            reach: robot.footprint.reach(),
            margin: robot.margin,
        }
    }

    pub fn at(&self, pose: Pose) -> Area {
        self.area(self.parts.iter().map(|part| part.at(&[pose], 0.0)).collect())
    }

    /// It holds the areas of the body at both `ends`, even if the segments miss those a little.
    pub fn swept(&self, ends: [Pose; 2], segments: impl Iterator<Item = Segment>) -> Area {
        /// In metres: enough that rounding cannot put an end outside.
        const ROUNDING: f64 = 1e-6;
        let (mut spans, mut last) = (Vec::new(), vec![ends[0]]);
        for segment in segments {
            // A point strays from its chord by at most an eighth of its acceleration.
            let [speed, turn, change] = segment.rates();
            let stray = (speed * turn + self.reach * (turn * turn + change)) / 8.0;
            let count = (stray / STRAY).sqrt().max(speed / CELL).ceil().max(1.0);
            last.push(segment.start_pose());
            for i in 1..=count as u32 {
                let pose = segment.pose_at(f64::from(i) / count);
                last.push(pose);
                spans.push((std::mem::replace(&mut last, vec![pose]), stray / (count * count)));
            }
        }
        spans.last_mut().into_iter().for_each(|(poses, _)| poses.push(ends[1]));
        let hulls = |(poses, stray): &(Vec<Pose>, f64)| {
            Vec::from_iter(self.parts.iter().map(|it| it.at(poses, stray + ROUNDING)))
        };
        self.area(spans.iter().flat_map(hulls).collect())
    }

    /// Points of its outline at a pose, at most a tenth of its reach apart.
    pub fn outline(&self, pose: Pose) -> Vec<Point> {
        self.parts.iter().flat_map(|part| part.at(&[pose], 0.0).outline(self.reach / 10.0)).collect()
    }

    fn area(&self, parts: Vec<Convex>) -> Area {
        Area { hull: Convex::of_all(&parts), parts, margin: self.margin }
    }
}

impl Area {
    /// Whether two bodies in them could be nearer than the greater of their margins.
    pub fn excludes(&self, other: &Self) -> bool {
        let gap = (self.margin.max(other.margin) - MARGIN_SLACK).max(1e-9);
        self.hull.is_within(&other.hull, gap)
            && (self.parts.len() + other.parts.len() == 2
                || self.parts.iter().any(|a| other.parts.iter().any(|b| a.is_within(b, gap))))
    }

    /// Whether a point is within `tolerance` of it.
    pub fn is_near(&self, point: Point, tolerance: f64) -> bool {
        let point = Convex::around([point], 0.0);
        self.parts.iter().any(|part| part.is_within(&point, tolerance))
    }

    fn cells(&self) -> Vec<[i32; 2]> {
        let mut cells = Vec::new();
        for bounds in self.parts.iter().map(|part| part.bounds.grown(self.margin)) {
            let [low, high] = [bounds.min, bounds.max].map(|it| it.map(|x| (x / CELL).floor() as i32));
            cells.extend((low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| [x, y])));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

/// Every area of a site, by number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Areas {
    all: Vec<(Area, Option<usize>)>,
    conflicts: Vec<Vec<u32>>,
    index: FxHashMap<[i32; 2], Vec<u32>>,
}

impl Areas {
    /// `user` is the only vehicle that will ever hold it, if there is only one. Such areas need no test against each other.
    pub fn add(&mut self, area: Area, user: Option<usize>) -> u32 {
        let (number, mut near) = (self.all.len() as u32, Vec::new());
        for cell in area.cells() {
            let listed = self.index.entry(cell).or_default();
            near.extend(&*listed);
            listed.push(number);
        }
        near.sort_unstable();
        near.dedup();
        near.retain(|&it: &u32| {
            let (other, other_user) = &self.all[it as usize];
            (user.is_none() || user != *other_user) && area.excludes(other)
        });
        near.iter().for_each(|&other| self.conflicts[other as usize].push(number));
        near.extend(user.is_none().then_some(number));
        self.conflicts.push(near);
        self.all.push((area, user));
        number
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, area: u32) -> &Area {
        &self.all[area as usize].0
    }

    /// In rising order: those that another vehicle may not hold at the same time.
    pub fn conflicts(&self, area: u32) -> &[u32] {
        &self.conflicts[area as usize]
    }

    pub fn conflict(&self, a: u32, b: u32) -> bool {
        self.conflicts(a).binary_search(&b).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use grid_planner::{Bend, Chassis, Differential, Footprint, RobotSpec};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// Most lanes run along the axes, where rounding does the most harm.
        #[test]
        fn a_swept_area_holds_the_body_all_the_way(
            place in [0.0..60.0, 0.0..60.0],
            degrees in prop_oneof![(-4..4_i32).prop_map(|it| f64::from(90 * it)), 0.0..360.0_f64],
            bend in prop_oneof![
                Just(Bend::Constant(0.0)),
                (-2.0..2.0).prop_map(Bend::Constant),
                [-1.0..1.0, -1.0..1.0].prop_map(|steer| Bend::Transition { steer, wheelbase: 0.8 }),
                (-4.0..4.0).prop_map(|turn| Bend::Spin { turn, duration: 1.0 }),
            ],
        ) {
            let outline = [[-1.0, -0.3], [0.0, -0.3], [0.0, -0.5], [1.0, -0.5], [1.0, 0.5], [0.0, 0.5], [0.0, 0.3], [-1.0, 0.3]];
            let (footprint, limits) = (Footprint::polygon(outline.map(Point::from)).unwrap(), Differential { max_turn_rate: 1.0, max_turn_accel: 1.0, max_jerk: None });
            let spec = RobotSpec { footprint, margin: 0.0, max_speed: 1.0, max_accel: 1.0, delay: 0.0, chassis: Chassis::Differential(limits) };
            let (body, line) = (Body::of(&Robot::new(spec).unwrap()), Segment::line(place.into(), degrees.to_radians(), 0.9));
            let segment = Segment { bend, length: if matches!(bend, Bend::Spin { .. }) { 0.0 } else { line.length }, ..line };
            let area = body.swept([segment.start_pose(), segment.end_pose()], [segment].into_iter());
            for pose in (0..=13).map(|it| segment.pose_at(f64::from(it) / 13.0)) {
                prop_assert!(outline.iter().all(|&it| area.is_near(pose.to_world(it.into()), 1e-6)));
            }
        }
    }
}
