//! Finds out whether a query fails only because of cells that Nav2 would pass, such as unknown ones. It tries the map
//! again with those cells free.

use std::sync::OnceLock;

use grid_planner::{PlanError, Stop};
use wayfold_formats::{Caution, LenientReading, Map};

use super::any_planner::AnyPlanner;

#[derive(Clone)]
pub struct Blame {
    /// One for each lenient reading of the map. It is made when a query first has no route, and later queries share it.
    planners: Vec<OnceLock<Option<AnyPlanner>>>,
    /// Whether there are enough queries for preparing those planners to pay.
    pub prepares: bool,
}

impl Blame {
    pub fn new(map: &Map) -> Self {
        Self { planners: map.lenient_readings().iter().map(|_| OnceLock::new()).collect(), prepares: false }
    }

    /// The fewest cautions that `planner` must ignore to avoid this error.
    pub fn cautions<'a>(
        &self,
        map: &'a Map,
        planner: &AnyPlanner,
        stops: &[Stop],
        error: &PlanError,
    ) -> &'a [Caution] {
        let mended =
            map.lenient_readings().iter().zip(&self.planners).find(|(reading, lenient)| match *error {
                PlanError::Blocked { stop, .. } => {
                    reading.field().is_some_and(|field| planner.fits(field, stops[stop]))
                }
                PlanError::NoRoute { .. } => {
                    let lenient = lenient.get_or_init(|| self.planner_for(reading, planner));
                    lenient.as_ref().is_some_and(|lenient| lenient.is_open(stops))
                }
                _ => false,
            });
        mended.map_or(&[], |(reading, _)| reading.dropped())
    }

    fn planner_for(&self, reading: &LenientReading, planner: &AnyPlanner) -> Option<AnyPlanner> {
        let mut lenient = planner.on(reading.field()?)?;
        if self.prepares {
            lenient.prepare();
        }
        Some(lenient)
    }
}
