//! The choice of method.

/// How a route is found. Every method agrees on whether there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The Euclidean shortest route.
    #[default]
    Shortest,
    /// Budazhapova's multi-zone Lee wave: a little longer, with almost nothing to prepare.
    #[doc(alias = "wavefront", alias = "NavFn")]
    Wave(WaveCosts),
    /// Her first method: a quadtree of free cells, and a standard Lee wave in the lists of them that join the ends.
    Quadtree,
}

/// How a car's steering gets from one notch to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// In one sweep, through any notches between.
    #[default]
    Swept,
    /// As in the thesis: a notch at a time, with an arc at each.
    Thesis,
}

/// What a step of the wave from one zone to the next costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WaveCosts {
    /// Its length.
    #[default]
    Metric,
    /// One, as in the thesis.
    Unit,
}
