//! What rounding errors may do.

/// How far a robot may reach into an obstacle, in the field's units, so that an exact fit survives rounding.
///
/// Each stage allows a little more than the one before it: a quarter of this at the ends, a half for zones,
/// three quarters for the wave's rough route, and all of it for the taut route.
pub(crate) const TOUCH: f64 = 4e-7;

/// The relative error of a few products and sums. A test of occlusion must allow no more: seen from across the widest
/// field, a thin wall's angle is only ten times this.
pub(crate) const ROUNDING: f64 = 8.0 * f64::EPSILON;
