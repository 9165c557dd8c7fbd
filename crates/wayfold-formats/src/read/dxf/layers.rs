//! Which layers of a drawing are obstacles.

use std::collections::BTreeSet;

use dxf::Drawing;

use crate::MapOptions;
use crate::error::{ParseError, quoted};

pub(super) struct Layers<'a> {
    options: &'a MapOptions,
    /// In capitals, as all names here are.
    switched_off: BTreeSet<String>,
    all: BTreeSet<String>,
}

impl<'a> Layers<'a> {
    pub fn new(drawing: &Drawing, options: &'a MapOptions) -> Self {
        let switched_off =
            drawing.layers().filter(|it| !it.is_layer_on).map(|it| it.name.to_uppercase()).collect();
        let entities = drawing.entities().chain(drawing.blocks().flat_map(|block| &block.entities));
        let names = drawing.layers().map(|it| &it.name).chain(entities.map(|it| &it.common.layer));
        Self { options, switched_off, all: names.map(|name| name.to_uppercase()).collect() }
    }

    pub fn is_skipped(&self, layer: &str) -> bool {
        self.options.skip_layers.iter().any(|pattern| matches(pattern, layer))
    }

    /// Unless layers are named, all that are switched on are wanted. Defpoints is never plotted.
    pub fn is_wanted(&self, layer: &str) -> bool {
        let is_chosen = match &self.options.layers[..] {
            [] => !self.switched_off.contains(layer) && layer != "DEFPOINTS",
            patterns => patterns.iter().any(|pattern| matches(pattern, layer)),
        };
        is_chosen && !self.is_skipped(layer)
    }

    /// Refuses a choice that would lose walls unseen. `drawn` has the layers that gave obstacles.
    pub fn check(&self, drawn: &BTreeSet<String>) -> Result<(), ParseError> {
        let names = || self.all.iter().take(40).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
        let mut patterns = self.options.layers.iter().chain(&self.options.skip_layers);
        if let Some(unknown) = patterns.find(|pattern| !self.all.iter().any(|name| matches(pattern, name))) {
            Err(ParseError::new(format!("it has no layer {}, but {}", quoted(unknown), names())))
        } else if drawn.is_empty() {
            Err(ParseError::new(format!("nothing is drawn on the chosen layers; its layers are {}", names())))
        } else {
            Ok(())
        }
    }
}

/// A pattern may end in `*`.
fn matches(pattern: &str, name: &str) -> bool {
    let pattern = pattern.trim().to_uppercase();
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}
