//! All that a planner has worked out about a field, for robots of one size.

use std::sync::{Arc, OnceLock};

use wayfold_map::{Field, MAX_SPAN, Splice};

use crate::RadiusError;
use crate::inflated::{Inflated, Inflation};
use crate::shortest::{LazyGraph, Meshed};
use crate::zones::Grid;

/// Clones share what either works out.
#[derive(Clone)]
pub(crate) struct Cache {
    pub inflation: Inflation,
    pub methods: Arc<Methods>,
}

#[derive(Default)]
pub(crate) struct Methods {
    pub lazy: OnceLock<LazyGraph>,
    pub meshed: OnceLock<Meshed>,
    pub grid: OnceLock<Grid>,
}

impl Cache {
    pub fn new(field: &Field, radius: f64) -> Result<Self, RadiusError> {
        if !(0.0..=MAX_SPAN).contains(&radius) {
            return Err(RadiusError(radius));
        }
        Ok(Self { inflation: Inflation::new(field, radius), methods: Arc::default() })
    }

    /// Forgets what the changes have made untrue. `None` if a clone still holds it.
    pub fn update(&mut self, field: &Field, splices: &[Splice]) -> Option<()> {
        let renumbered = splices.iter().flat_map(|splice| splice.removed.iter().map(|&(_, bounds)| bounds));
        self.inflation.forget(field.walls(), splices.iter().map(|splice| splice.area).chain(renumbered))?;
        let (inflated, methods) =
            (Inflated::new(field, self.inflation.clone()), Arc::get_mut(&mut self.methods)?);
        methods.meshed.take();
        methods.lazy.get_mut().into_iter().for_each(|lazy| lazy.update(&inflated, splices));
        methods.grid.get_mut().into_iter().for_each(|grid| grid.update(&inflated, splices));
        Some(())
    }
}
