//! The coder, the table of 256 situations, the network that has learnt it, and the decoder.
//!
//! The paper prints four rows. The others, and the numbers of the codes, are ours.

use super::weights::NETWORK;

/// How a joint is to move: the paper's Dθ. Left is counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointMove {
    /// On to the left.
    Left,
    /// On to the right.
    Right,
    /// One last step to the left.
    StepLeft,
    /// One last step to the right.
    StepRight,
}

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    /// Of each joint.
    pub moves: [JointMove; 2],
    /// For each link, whether something is sensed on its left and on its right.
    pub present: [[bool; 2]; 2],
}

/// The gaps on the left and on the right of each link.
pub(super) type Sides = [[Option<f64>; 2]; 2];

impl Situation {
    /// The coder, from what each joint has left to turn.
    pub(super) fn new(errors: [f64; 2], max_steps: [f64; 2], sides: &Sides) -> Self {
        let motion = |joint: usize| match (errors[joint].abs() <= max_steps[joint], errors[joint] >= 0.0) {
            (false, true) => JointMove::Left,
            (false, false) => JointMove::Right,
            (true, true) => JointMove::StepLeft,
            (true, false) => JointMove::StepRight,
        };
        Self { moves: [0, 1].map(motion), present: sides.map(|link| link.map(|gap| gap.is_some())) }
    }

    /// The row whose bits are, from the highest, the paper's Dθ1, Dθ2, D1R, D1L, D2R and D2L.
    pub fn row(number: u8) -> Self {
        const MOVES: [JointMove; 4] =
            [JointMove::Left, JointMove::Right, JointMove::StepLeft, JointMove::StepRight];
        Self {
            moves: [6, 4].map(|shift| MOVES[usize::from(number >> shift & 3)]),
            present: [[2, 3], [0, 1]].map(|link| link.map(|shift| number >> shift & 1 == 1)),
        }
    }

    /// The network's inputs: the paper's six columns, each scaled to run from -1 to 1.
    pub fn inputs(&self) -> [f32; 6] {
        let [first, second] = self.moves.map(|motion| f32::from(motion as u8) / 1.5 - 1.0);
        let [[left1, right1], [left2, right2]] =
            self.present.map(|link| link.map(|is_present| if is_present { 1.0 } else { -1.0 }));
        [first, second, right1, left1, right2, left2]
    }

    /// The table's two codes, which the network is trained on. The planner never reads them.
    ///
    /// The sign is the side that the joint turns to, positive for left. For the first joint, 1 is nothing on that
    /// side, 2 something beside link 1, 3 beside link 2, 4 beside both, and 5 one step. For the second, 1 is
    /// nothing, 2 something beside link 2, and 3 one step.
    pub fn codes(&self) -> [i8; 2] {
        let code = |joint: usize, one_step: i8| {
            let ahead = |side: usize| {
                let [first, second] = self.present.map(|link| i8::from(link[side]));
                1 + if joint == 0 { first + 2 * second } else { second }
            };
            match self.moves[joint] {
                JointMove::Left => ahead(0),
                JointMove::Right => -ahead(1),
                JointMove::StepLeft => one_step,
                JointMove::StepRight => -one_step,
            }
        };
        [code(0, 5), code(1, 3)]
    }

    /// What the network gives, which rounds to the codes.
    pub fn outputs(&self) -> [f32; 2] {
        let mut scratch = [0.0; NETWORK.scratch_len()];
        let outputs = NETWORK.run(&self.inputs(), &mut scratch).expect("every row has finite outputs");
        [outputs[0], outputs[1]]
    }
}

/// The decoder: for each joint the paper's modified distance, positive on the left, or none for one step.
pub fn decode(codes: [i8; 2], sides: &[[Option<f64>; 2]; 2], range: f64) -> [Option<f64>; 2] {
    core::array::from_fn(|joint| {
        // A gap of 0 would lose its side.
        let gap = |link: usize| sides[link][usize::from(codes[joint] < 0)].unwrap_or(range).max(1e-9);
        let distance = match (joint, codes[joint].abs()) {
            (_, 1) => range,
            (0, 2) => gap(0),
            (0, 3) | (1, 2) => gap(1),
            (0, 4) => gap(0).min(gap(1)),
            _ => return None,
        };
        Some(distance.copysign(codes[joint].into()))
    })
}
