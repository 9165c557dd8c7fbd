//! The planners of one field, which share a cache for each radius.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wayfold_map::{Field, Splice};

use crate::cache::Cache;
use crate::{Planner, RadiusError};

/// Clones share the caches. All calls must name the same field, until [`Self::update`].
#[derive(Clone, Default)]
pub(crate) struct PlannerPool(Arc<Mutex<Vec<(f64, Cache)>>>);

impl PlannerPool {
    pub fn planner(&self, field: &Field, radius: f64) -> Result<Planner, RadiusError> {
        let mut caches = self.caches();
        let cache = match caches.iter().find(|(known, _)| *known == radius) {
            Some((_, cache)) => cache.clone(),
            None => caches.push_mut((radius, Cache::new(field, radius)?)).1.clone(),
        };
        Ok(Planner::with_cache(field, cache))
    }

    pub fn forget(&self, radius: f64) {
        self.caches().retain(|(known, _)| *known != radius);
    }

    /// Follows a change of the field; `None` means that it was built afresh. Clones stay with the old field.
    pub fn update(&mut self, field: &Field, splices: Option<&[Splice]>) {
        let mut caches = std::mem::take(&mut *self.caches());
        caches.retain_mut(|(_, cache)| {
            splices.is_some_and(|splices| splices.is_empty() || cache.update(field, splices).is_some())
        });
        *self = Self(Arc::new(caches.into()));
    }

    fn caches(&self) -> MutexGuard<'_, Vec<(f64, Cache)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
