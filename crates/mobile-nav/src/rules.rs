//! The rule bases of the reactive navigator.

use fuzzy_core::Engine;

/// The rule bases of [`Reactive`](crate::Reactive). Others may take their place if only their terms' numbers differ, as
/// after `fuzzy_core`'s tuning.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// From the turn to be made and the room there, the share of the top speed.
    pub speed: &'a Engine<'a>,
    /// From the nearest surface: the berth, the sight, the distance and pace along a wall, and the patience.
    pub style: &'a Engine<'a>,
}

impl Rules<'static> {
    /// Set by hand. The navigator drives by them.
    pub const PLAIN: Self = Self { speed: &crate::speed::SPEED, style: &crate::style::STYLE };
}
