//! The joint space of two links, cut into cells so that the goal is the middle of one.

use std::f64::consts::PI;
use std::ops::Range;

use wayfold_geom::{Vector, cross, direction};

use crate::full::disc::Disc;
use crate::full::lattice::Node;
use crate::full::steps::{AT_POSTURE, periods};
use crate::{Arm, Joints};

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub arm: Arm,
    pub goal: Node,
    goal_angles: Joints,
    /// A cell's size along each joint.
    pub sides: Joints,
    pub size: Node,
    /// The direction of link 1 in each column.
    headings: Vec<Vector>,
    /// The cosine and the sine of joint 2 in each row.
    bends: [Vec<f32>; 2],
}

impl Cells {
    /// At a `fineness` of 1, either joint moves the tip a thirtieth of the reach across a cell: 1.8° by 3.6° for
    /// the paper's arm, or two of its steps.
    pub fn new(arm: &Arm, goal_angles: &Joints, fineness: u8) -> Self {
        let levers = [1.0, (arm.links()[1].length / arm.reach()).max(0.25)];
        let sides = arm.each(|joint, _| PI / 100.0 / levers[joint] / f64::from(fineness));
        let count = |joint: usize, limit: usize| {
            ((arm.links()[joint].limits[limit] - goal_angles[joint]).abs() / sides[joint]).ceil() as usize
        };
        let (goal, size) = ([0, 1].map(|it| count(it, 0)), [0, 1].map(|it| count(it, 0) + count(it, 1) + 1));
        let (headings, bends) = Default::default();
        let mut cells = Self { arm: *arm, goal, goal_angles: *goal_angles, sides, size, headings, bends };
        cells.headings = (0..size[0]).map(|column| direction(cells.angles([column, 0])[0])).collect();
        cells.bends = [0, 1]
            .map(|axis| (0..size[1]).map(|row| direction(cells.angles([0, row])[1])[axis] as f32).collect());
        cells
    }

    pub fn count(&self) -> usize {
        self.size[0] * self.size[1]
    }

    #[inline]
    pub fn index(&self, [column, row]: Node) -> usize {
        column * self.size[1] + row
    }

    /// The periods that it takes to cross a cell.
    pub fn tick(&self) -> usize {
        (periods(&self.arm, &self.sides) - 1e-6).ceil().max(1.0) as usize
    }

    /// The outermost cells stand at the joints' limits.
    pub fn angles(&self, node: Node) -> Joints {
        let offset =
            self.arm.each(|joint, _| (node[joint] as f64 - self.goal[joint] as f64) * self.sides[joint]);
        self.arm.within_limits(&(self.goal_angles + offset))
    }

    pub fn nearest(&self, angles: &Joints) -> Node {
        [0, 1].map(|joint| (self.place(angles, joint).round() as usize).min(self.size[joint] - 1))
    }

    /// The cells on the line between two postures, sampled twice in each. The ends are left out.
    pub fn between(&self, from: &Joints, to: &Joints) -> impl Iterator<Item = Node> {
        let [from, to] = [from, to].map(|angles| Vector::new(self.place(angles, 0), self.place(angles, 1)));
        let count = ((to - from).amax() * 2.0).ceil();
        (1..count as u32).map(move |at| {
            let place = from + (to - from) * (f64::from(at) / count);
            let index = |joint: usize| ((place[joint] + 0.5) as usize).min(self.size[joint] - 1);
            [index(0), index(1)]
        })
    }

    pub fn around(&self, angles: &Joints) -> [Range<usize>; 2] {
        const SIDE: f64 = 1.0 + AT_POSTURE / 2.0;
        [0, 1].map(|joint| {
            let place = self.place(angles, joint);
            (place - SIDE).ceil() as usize..((place + SIDE) as usize + 1).min(self.size[joint])
        })
    }

    /// A node and those next to it.
    #[inline]
    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> + use<> {
        let [columns, rows] = [0, 1].map(|it| node[it].saturating_sub(1)..(node[it] + 2).min(self.size[it]));
        columns.flat_map(move |column| rows.clone().map(move |row| [column, row]))
    }

    /// Lowers `gaps`, which are for the rows of a column from `first_row` on, to the gaps between the arm and a disc.
    /// It returns false, and changes nothing, if every gap in the column is more than `within`.
    pub fn lower_gaps(
        &self,
        column: usize,
        first_row: usize,
        disc: Disc,
        within: f32,
        gaps: &mut [f32],
    ) -> bool {
        let [upper, lower] = [0, 1].map(|link| self.arm.links()[link].length as f32);
        let (heading, center) = (self.headings[column], disc.center.coords);
        // From the elbow, along link 1 and across it.
        let (x, y) = (heading.dot(&center) as f32 - upper, cross(heading, center) as f32);
        let thickness = (disc.radius + self.arm.link_radius()) as f32;
        let beyond = x - x.clamp(-upper, 0.0);
        let to_upper = beyond * beyond + y * y;
        if to_upper.sqrt().min((x * x + y * y).sqrt() - lower) > thickness + within {
            return false;
        }
        let bends = self.bends[0][first_row..].iter().zip(&self.bends[1][first_row..]);
        // Unlike `min`, this is one vector instruction.
        let least = |a: f32, b: f32| if a < b { a } else { b };
        for (gap, (cos, sin)) in gaps.iter_mut().zip(bends) {
            let along = -least(-least(x * cos + y * sin, lower), 0.0);
            let (dx, dy) = (x - along * cos, y - along * sin);
            *gap = least(least(dx * dx + dy * dy, to_upper).sqrt() - thickness, *gap);
        }
        true
    }

    /// Lowers the gap of every cell to its gap from a disc, wherever that is `within`.
    pub fn stamp(&self, disc: Disc, within: f32, gaps: &mut [f32]) {
        for (column, gaps) in gaps.chunks_mut(self.size[1]).enumerate() {
            self.lower_gaps(column, 0, disc, within, gaps);
        }
    }

    fn place(&self, angles: &Joints, joint: usize) -> f64 {
        let place = self.goal[joint] as f64 + (angles[joint] - self.goal_angles[joint]) / self.sides[joint];
        place.clamp(0.0, (self.size[joint] - 1) as f64)
    }
}
