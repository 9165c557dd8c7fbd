//! The landmark heuristic for A*, as in Goldberg and Harrelson's ALT.
//!
//! Each node has a row of distances, one from each landmark. No path between two nodes is shorter than the difference
//! of their distances. The lazy graph and the mesh choose and fill their rows differently, since only the lazy graph must repair them.

/// For each landmark, bounds on its distance from the goal.
pub(super) struct GoalRange<const N: usize> {
    low: [f32; N],
    high: [f32; N],
}

impl<const N: usize> GoalRange<N> {
    /// From the row and the length of each of the goal's connectors.
    #[inline]
    pub fn new<'a>(connectors: impl Iterator<Item = (&'a [f32; N], f64)>) -> Self {
        let (mut low, mut high) = ([f32::MAX; N], [f32::MIN; N]);
        for (row, length) in connectors {
            for i in 0..N {
                low[i] = low[i].min(row[i] + length as f32);
                high[i] = high[i].max(row[i] - length as f32);
            }
        }
        Self { low, high }
    }

    /// No route to the goal from a node with this row is shorter.
    #[inline(always)]
    pub fn least(&self, row: &[f32; N]) -> f64 {
        // Unlike `f32::max`, this compiles to one vector instruction.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let mut four = [0.0; 4];
        for i in 0..N {
            four[i % 4] = larger(four[i % 4], larger(self.low[i] - row[i], row[i] - self.high[i]));
        }
        larger(larger(four[0], four[1]), larger(four[2], four[3])).into()
    }
}
