//! Why a field cannot be built.

use crate::{MAX_CORNERS, MAX_RASTER_SIDE, MAX_SPAN};

/// Why a raster, a frame or a field cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// A raster has no cells, or too many.
    #[error("the map has {width} x {height} cells; each side must have from 1 to {MAX_RASTER_SIDE}")]
    RasterSize {
        /// The columns asked for.
        width: usize,
        /// The rows asked for.
        height: usize,
    },
    /// A cell's size is not a usable number.
    #[error("the resolution is {0}; it must be from 0.000001 to 1000 metres a cell")]
    Resolution(f64),
    /// A frame's origin or yaw is not a usable number.
    #[error("the origin must be finite and within 1e9 metres of 0")]
    Origin,
    /// An obstacle or a boundary has a coordinate that is not a usable number.
    #[error("a coordinate is {0}; it must be finite and within 1e9 metres of 0")]
    Coordinate(f64),
    /// A disc's radius is negative or not finite.
    #[error("a disc's radius is {0}; it must be finite and not negative")]
    DiscRadius(f64),
    /// The obstacles lie too far apart.
    #[error("the map is {0:.0} m across; the limit is {MAX_SPAN} m")]
    Span(f64),
    /// The outlines have too many corners.
    #[error("the map's outlines have {0} corners; the limit is {MAX_CORNERS}")]
    Corners(usize),
    /// The system would not give the memory that outlines with this many corners need.
    #[error("there is not enough memory for the map's outlines, which have {0} corners")]
    Memory(usize),
    /// The boundary has no area, or none of it lies on the raster.
    #[error("the boundary encloses no part of the map")]
    EmptyBoundary,
    /// A change names an obstacle that was removed, or that is another field's.
    #[error("the field has no obstacle with that id")]
    NoSuchObstacle,
    /// A patch reaches past the raster's edge, or the field has no raster.
    #[error("the patch does not lie wholly on the field's raster")]
    Patch,
}
