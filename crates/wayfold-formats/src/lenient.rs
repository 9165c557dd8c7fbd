//! A map as it would be without our cautious rules, to explain why a route was not found.

use std::sync::OnceLock;

use wayfold_map::Field;

use crate::read::map_file::read_map;
use crate::{Caution, Graded, MapOptions, Source, Unknown};

/// A map without some of the cautious rules. It is read only once a failure needs explaining.
#[derive(Clone, Debug)]
pub struct LenientReading {
    dropped: Vec<Caution>,
    source: Source,
    options: MapOptions,
    field: OnceLock<Option<Field>>,
}

impl LenientReading {
    /// One without each of the cautions, then one without them all.
    pub(crate) fn all(source: &Source, options: &MapOptions, cautions: &[Caution]) -> Vec<Self> {
        let together = Some(cautions).filter(|all| all.len() > 1);
        cautions
            .chunks(1)
            .chain(together)
            .map(|dropped| Self::new(source, options.clone(), dropped))
            .collect()
    }

    fn new(source: &Source, mut options: MapOptions, dropped: &[Caution]) -> Self {
        for caution in dropped {
            match caution {
                Caution::ZeroSpeed => options.speed_mask = None,
                Caution::GradedCells => options.graded = Graded::Free,
                Caution::UnknownCells => options.unknown = Unknown::Free,
            }
        }
        Self { dropped: dropped.to_vec(), source: source.clone(), options, field: OnceLock::new() }
    }

    /// The rules that it leaves out.
    pub fn dropped(&self) -> &[Caution] {
        &self.dropped
    }

    /// The first call reads the files again. Nothing if they can no longer be read.
    pub fn field(&self) -> Option<&Field> {
        self.field
            .get_or_init(|| read_map(&self.source, &self.options).ok()?.take_parts().build().ok())
            .as_ref()
    }
}
